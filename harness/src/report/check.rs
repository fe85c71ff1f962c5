//! What `check` found, step by step.

use std::rc::Rc;

use umatobi_agents::Builtin;

use super::game::{criticism, described, drawing, letter, quote, seed_flag};
use super::style::{BAD, BOLD, GOOD, WARNING, decimals, indented, paint, percent, table};
use crate::analysis::mistakes::closest_defeats;
use crate::analysis::tally::{Forfeits, Tally};
use crate::arena::Usage;
use crate::bots::tidy_trace;
use crate::error::{BotError, Fault, Result};
use crate::games::{Ending, Ply, Position, Proof, Record, Records};
use crate::text::{argument, counted, excerpt, grouped, printable, printable_lines};
use crate::tournament::{GameRef, GameSetup, names};

const MARGIN: &str = "        ";
/// How many of the games that a bot did not win are searched for mistakes, where nothing is solved.
const SEARCHED_GAMES: usize = 4;

/// How one bot fared in one game against the built-in agents.
pub struct Findings<'a> {
    /// The bot as the user typed it, and its name.
    pub source: &'a str,
    pub name: &'a str,
    pub setup: &'a GameSetup,
    /// What `match` needs to play under the same limits, each flag after a space.
    pub flags: &'a str,
    pub reproducible: bool,
    pub usage: Usage,
    /// The first failure that did not happen again in a fresh worker.
    pub first_retry: Option<BotError>,
    /// The agents, and the games and the tally against each. In a `GameRef`, the bot is number 0
    /// and the agents follow.
    pub agents: Vec<Builtin>,
    pub games: Vec<Records>,
    pub tallies: Vec<Tally>,
    pub total: Tally,
    /// What the bot printed on the turn of its first forfeit, with its stack trace.
    pub trace: String,
}

pub fn passed(text: &str) -> String {
    format!("  {}    {text}\n", paint(GOOD, "ok"))
}

pub fn warned(text: &str) -> String {
    format!("  {}  {text}\n", paint(WARNING, "note"))
}

pub fn failed(text: &str) -> String {
    format!("  {}  {text}\n", paint(BAD, "FAIL"))
}

pub fn title(text: &str) -> String {
    paint(BOLD, excerpt(text, 100)) + "\n"
}

/// Says why a bot does not build or load.
pub fn cannot_play(error: &BotError) -> String {
    let explained = printable_lines(&error.to_string());
    let (reason, output) = explained.split_once('\n').unwrap_or((&explained, ""));
    let advice = match error.fault {
        Fault::Timeout => advice(Ending::Timeout),
        // A reason without output ends with its own remedy.
        _ if output.is_empty() => "",
        _ => "Start with the first error, at the line that it names.",
    };
    failed(reason) + &indented(output, "    ") + &indented(advice, MARGIN)
}

fn advice(ending: Ending) -> &'static str {
    match ending {
        Ending::Illegal => {
            "Return a legal move on every path. Moves count from 1, and there can be fewer near the end."
        }
        Ending::Timeout => "Look for a loop that never ends, or search less deeply.",
        Ending::Memory => "Look for a list or a table that grows without end.",
        _ => "Look at the line that failed, and print the values that it uses.",
    }
}

impl Findings<'_> {
    pub fn steps(&self) -> Result<String> {
        let limits = self.setup.limits;
        let setup_ms = self.usage.setup_ns as f64 / 1e6;
        let mut text =
            measured(&format!("loads in {} ms", decimals(setup_ms, 0)), setup_ms, limits.setup_ms, "ms");
        if let Some(forfeit) = self.total.forfeits.first() {
            return Ok(text + &self.forfeit(forfeit)?);
        }
        text += &passed(&format!("plays legally in {}", counted(self.total.score().played(), "game")));
        if let (Some(mean), Some(worst)) = (self.usage.mean_ms(), self.usage.worst_ms()) {
            let time =
                format!("takes {} ms a move, and {} ms at most", decimals(mean, 2), decimals(worst, 2));
            text += &measured(&time, worst, limits.move_ms + limits.bank_ms, "ms");
        }
        text += &match self.usage.peak_mb() {
            Some(peak) => measured(&format!("uses {} MB", decimals(peak, 0)), peak, limits.memory_mb, "MB"),
            None => warned("its memory cannot be measured on this system"),
        };
        if let Some(BotError { reason, output, .. }) = &self.first_retry {
            let times = counted(self.usage.retries, "time");
            let advice = "It lost no game by this, as it was asked again in a fresh process and did not fail there.\n\
                          Look for something that it keeps from game to game, such as a global table or counter.";
            text += &warned(&format!("failed {times} after playing earlier games: it {}", printable(reason)));
            text += &(indented(&quote(&tidy_trace(output)), "  ") + &indented(advice, MARGIN));
        }
        if self.reproducible && self.first_retry.is_none() {
            text += &passed("is reproducible");
        } else if !self.reproducible {
            let advice = "It may play, but the commands below can show other games. Take chances only from the\n\
                          SDK's random stream (in Python, `random`), and keep nothing from game to game.";
            text += &warned("is not reproducible: a clock, its own generator or earlier games steer it");
            text += &indented(advice, MARGIN);
        }
        Ok(text + &indented(&self.scores(), MARGIN))
    }

    fn forfeit(&self, Forfeits { ending, first: game, detail, .. }: &Forfeits) -> Result<String> {
        let (place, position) = self.scene(*game, self.record(*game).moves.len())?;
        let mut text = failed(&format!("forfeits ({ending}): {}", printable(detail)));
        text += &indented(&quote(&self.trace), "  ");
        text += &format!("{MARGIN}{place}:\n{}", indented(&drawing(&*position), "      "));
        let names = names::distinct(game.number.seated([self.name, self.opponent(*game)]));
        let name = argument(&names[game.number.seat(0).index()]);
        let advice = match ending {
            Ending::Illegal if self.setup.spec.course_game().is_some() => {
                "Return one of the turn's legal moves on every path."
            }
            _ => advice(*ending),
        };
        let command = self.command(*game);
        let help =
            format!("{advice}\nTo see the game, and with --debug {name} to step through it:\n    {command}");
        Ok(text + &indented(&help, MARGIN))
    }

    fn scores(&self) -> String {
        let rows = self.agents.iter().zip(&self.tallies).map(|(agent, tally)| {
            let [wins, draws, losses] = tally.score().counts().map(grouped);
            vec![spec_of(*agent), wins, draws, losses, tally.score().share().map(percent).unwrap_or_default()]
        });
        let scores = table(&["against", "won", "drawn", "lost", "score"], &[0], rows);
        if !self.setup.spec.is_solved() {
            return scores;
        }
        let accuracy = self.total.accuracy;
        let mistakes = counted(accuracy.mistakes, "mistake");
        let decisions = counted(accuracy.decisions, "decision");
        let accuracy =
            accuracy.share().map_or("no accuracy, as it had no decision to make".to_owned(), |share| {
                format!("{}: {mistakes} in {decisions}", paint(BOLD, format!("accuracy {}", percent(share))))
            });
        scores + &accuracy
    }

    /// Finds the most instructive mistakes.
    pub fn find_mistakes(&self, most: usize) -> Result<Vec<(GameRef, Ply)>> {
        let review = |game: GameRef| {
            let round = self.setup.rules.round(game.number.round())?;
            Result::<_>::Ok(
                round.review(self.record(game).moves, Proof::THOROUGH)?.split_off(round.deal.opening.len()),
            )
        };
        if self.setup.spec.is_solved() {
            let kept = self.total.mistakes.kept.iter().take(most);
            return kept
                .map(|mistake| Ok((mistake.game, review(mistake.game)?.swap_remove(mistake.place))))
                .collect();
        }
        let mut found = Vec::new();
        for game in closest_defeats(0, &self.games).into_iter().take(SEARCHED_GAMES) {
            let is_own_mistake =
                |ply: &Ply| ply.proof.mistake.is_some() && ply.before.status().to_move == game.number.seat(0);
            found.extend(review(game)?.into_iter().rfind(is_own_mistake).map(|ply| (game, ply)));
            if found.len() == most {
                break;
            }
        }
        Ok(found)
    }

    /// Shows a mistake as a drawn position.
    pub fn mistake(&self, game: GameRef, ply: &Ply) -> String {
        format!(
            "\n  {}:\n{}  It played {}, a mistake:\n  {}.\n      {}\n",
            self.place(game, ply.index),
            drawing(&*ply.before),
            described(&*ply.before, ply.choice),
            criticism(ply).unwrap_or_default(),
            self.command(game)
        )
    }

    fn opponent(&self, game: GameRef) -> &'static str {
        self.agents[game.pair[1] - 1].name()
    }

    fn record(&self, game: GameRef) -> Record<'_> {
        self.games[game.pair[1] - 1].get(game.number.0 as usize).expect("the game was counted")
    }

    /// Where the bot stood after so many of a game's moves: in words, and as a position.
    fn scene(&self, game: GameRef, moves: usize) -> Result<(String, Rc<dyn Position>)> {
        let round = self.setup.rules.round(game.number.round())?;
        let place = self.place(game, round.deal.opening.len() + moves);
        Ok((place, round.position.after(&self.record(game).moves[..moves])?))
    }

    fn place(&self, game: GameRef, plies: usize) -> String {
        let name = self.setup.spec.game();
        format!(
            "In {name}, as {} against {}, on move {}",
            letter(game.number.seat(0)),
            self.opponent(game),
            plies + 1
        )
    }

    fn command(&self, game: GameRef) -> String {
        let opponent = spec_of(self.agents[game.pair[1] - 1]);
        let [first, second] = game.number.seated([self.source, &opponent]).map(argument);
        let spec = argument(&self.setup.spec.brief());
        let seed = seed_flag(&self.setup.seed);
        format!("umatobi match {spec} {first} {second} {seed} --round {}{}", game.number.round(), self.flags)
    }
}

/// Only the agents that search are on the panel with other options than their defaults.
fn spec_of(agent: Builtin) -> String {
    if agent.searches() { agent.to_string() } else { agent.name().to_owned() }
}

fn measured(finding: &str, used: f64, limit: u32, unit: &str) -> String {
    let text = format!("{finding}; the limit is {} {unit}", grouped(limit.into()));
    if 2.0 * used > f64::from(limit) {
        warned(&format!("{text}, which leaves little to spare"))
    } else {
        passed(&text)
    }
}

pub fn conclusion(name: &str, is_ready: bool) -> String {
    let name = excerpt(name, 60);
    match is_ready {
        true => paint(GOOD, format!("{name} is ready for a tournament.")) + "\n",
        false => {
            paint(BAD, format!("{name} is not ready for a tournament."))
                + " Mend the first failure, and check again.\n"
        }
    }
}
