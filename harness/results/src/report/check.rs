//! What `check` found, step by step.

use std::rc::Rc;
use std::time::Duration;

use umatobi_build::{BotSource, tidy_trace};
use umatobi_game::{
    Ending, GameId, GameRef, GameSetup, Ply, Position, Proof, Record, Records, Usage, seen_by,
};
use umatobi_system::text::{argument, counted, excerpt, grouped, joined, printable, printable_lines};
use umatobi_system::{BotError, Fault, Result, names};

use super::board::{drawing, drawing_before};
use super::commands::MatchCommand;
use super::game::{criticism, letter, played, quote};
use super::style::{BAD, BOLD, GOOD, WARNING, amount, decimals, indented, paint, percent, table};
use crate::analysis::mistakes::closest_defeats;
use crate::analysis::score::PairScore;
use crate::analysis::tally::{Forfeits, Tally};

/// What may make a bot's games differ from one try to the next.
pub const IRREPRODUCIBLE: &str = "a clock, its own generator or earlier games steer it, or it asks for LOCKSTEP and keeps a game in globals";

const MARGIN: &str = "        ";
/// How many of the games that a bot did not win are searched for mistakes, where nothing is solved.
const SEARCHED_GAMES: usize = 4;

/// One of the bots that a checked bot plays against.
pub struct Opponent {
    pub name: String,
    /// The bot as a command names it.
    pub typed: String,
    pub source: BotSource,
}

/// How one bot fared in one game against its opponents.
pub struct Findings<'a> {
    /// The bot as the user typed it, and its name.
    pub source: &'a str,
    pub name: String,
    pub setup: &'a GameSetup,
    /// What a command needs to play as this one did.
    pub flags: String,
    pub reproducible: bool,
    pub usage: Usage,
    /// The first failure that did not happen again in a fresh worker.
    pub first_retry: Option<BotError>,
    /// The first failure on being told a result.
    pub failure_at_end: Option<BotError>,
    /// What it did in a build that stops at arithmetic that overflows, if it crashed there.
    pub overflow: Option<String>,
    /// The game and the ply of its slowest move, and that move's time, if it was slow.
    pub slowest: Option<((GameRef, usize), Duration)>,
    /// The opponents, and the games and the tally against each. In a `GameRef`, the bot is number 0
    /// and the opponents follow.
    pub opponents: Vec<Opponent>,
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
        Fault::Adapter => advice(Ending::Adapter),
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
        Ending::Adapter => {
            "That line is in the course's adapter. See that your code gives what the course asks for, or tell its staff."
        }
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
        if let Some(((game, ply), time)) = self.slowest {
            let (situation, position) = self.scene(game, ply - self.setup.game.opening as usize)?;
            let drawing = indented(&drawing(&*position), "      ");
            let time = grouped(time.as_millis() as u64);
            text += &format!("{MARGIN}Its slowest move here took {time} ms. {situation}:\n{drawing}");
            text += &format!("{MARGIN}    {}\n", self.command(game));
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
        if let Some(BotError { reason, output, .. }) = &self.failure_at_end {
            text += &warned(&format!(
                "failed when it was told a result, which costs no game: it {}",
                printable(reason)
            ));
            text += &indented(&quote(&tidy_trace(output)), "  ");
        }
        if let Some(reason) = &self.overflow {
            let advice = "A tournament's build lets the number wrap round in silence, so the bot may play wrongly.\n\
                          Use a wider type, or say what you mean with `saturating_…` or `wrapping_…`.";
            text += &warned(&format!(
                "stops where arithmetic is checked, as in a debug build: it {}",
                printable(reason)
            ));
            text += &indented(advice, MARGIN);
        }
        if self.reproducible && self.first_retry.is_none() {
            text += &passed(if self.usage.was_tried_briefly {
                "is reproducible in its first moves"
            } else {
                "is reproducible"
            });
        } else if !self.reproducible {
            let advice = "It may play, but the commands below can show other games. Take chances only from the\n\
                          SDK's random stream (in Python, `random`), and keep nothing from game to game.\n\
                          For NumPy, use `np.random.default_rng(turn[\"seed\"])`.";
            text += &warned(&format!("is not reproducible: {IRREPRODUCIBLE}"));
            text += &indented(advice, MARGIN);
        }
        Ok(text + &self.repeats() + &indented(&self.scores(), MARGIN))
    }

    /// Says against whom every round was the same two games.
    fn repeats(&self) -> String {
        let repeats = |games: &Records| {
            !self.setup.game.has_secrets() && PairScore::of(games, self.setup.game.varies()).repeats()
        };
        let opponents = self.opponents.iter().zip(&self.games).filter(|(_, games)| repeats(games));
        match joined(opponents.map(|(opponent, _)| excerpt(&opponent.name, 32)), ", ") {
            names if names.is_empty() => names,
            names => {
                let advice = "For varied deals, add `opening=N` to the game, and drop `deal=N`.";
                warned(&format!("played the same two games in every round against {names}"))
                    + &indented(advice, MARGIN)
            }
        }
    }

    fn forfeit(&self, Forfeits { ending, first: game, detail, .. }: &Forfeits) -> Result<String> {
        let (situation, position) = self.scene(*game, self.record(*game).moves.len())?;
        let mut text = failed(&format!("forfeits ({ending}): {}", printable(detail)));
        text += &indented(&quote(&self.trace), "  ");
        text += &format!("{MARGIN}{situation}:\n{}", indented(&drawing(&*position), "      "));
        let name = argument(&self.names(*game)[game.number.seat(0).index()]);
        let advice = match ending {
            Ending::Illegal if position.names().is_some() => {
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
        let has_payoffs = self.setup.game.payoff_range().is_some();
        let rows = self.opponents.iter().zip(&self.tallies).map(|(opponent, tally)| {
            let [wins, draws, losses] = tally.score().counts().map(grouped);
            vec![
                excerpt(&opponent.typed, 40),
                wins,
                draws,
                losses,
                if has_payoffs {
                    tally.payoffs.mean().map(amount)
                } else {
                    tally.score().share().map(percent)
                }
                .unwrap_or_default(),
            ]
        });
        let scores = table(
            &["against", "won", "drawn", "lost", if has_payoffs { "mean payoff" } else { "score" }],
            &[0],
            rows,
        );
        if !self.setup.game.is_solved() {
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
            let round = self.setup.rules.game(game.number.round(), self.record(game).secret_deal())?;
            Result::<_>::Ok(
                round.review(self.record(game).moves, Proof::THOROUGH)?.split_off(round.deal.opening.len()),
            )
        };
        if self.setup.game.is_solved() {
            let kept = self.total.mistakes.kept.iter().take(most);
            return kept
                .map(|mistake| Ok((mistake.game, review(mistake.game)?.swap_remove(mistake.ply))))
                .collect();
        }
        let mut found = Vec::new();
        for game in closest_defeats(0, &self.games)
            .into_iter()
            .take(SEARCHED_GAMES)
            .filter(|_| self.setup.game.has_proofs())
        {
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
            self.situation(game, ply.index),
            drawing_before(ply),
            played(ply),
            criticism(ply).unwrap_or_default(),
            self.command(game)
        )
    }

    fn opponent(&self, game: GameRef) -> &Opponent {
        &self.opponents[game.pair[1] - 1]
    }

    /// The names by seat, on which the bots' chances depend.
    fn names(&self, game: GameRef) -> [String; 2] {
        names::distinct(game.number.seated([&self.name, &self.opponent(game).name]))
    }

    fn record(&self, game: GameRef) -> Record<'_> {
        self.games[game.pair[1] - 1].get(game.number.0 as usize).expect("the game was counted")
    }

    /// Where the bot stood after so many of a game's moves: in words, and as a position.
    fn scene(&self, game: GameRef, moves: usize) -> Result<(String, Rc<dyn Position>)> {
        let round = self.setup.rules.game(game.number.round(), self.record(game).secret_deal())?;
        let situation = self.situation(game, round.deal.opening.len() + moves);
        let position = round.position.after(&self.record(game).moves[..moves])?;
        Ok((situation, seen_by(&position, Some(game.number.seat(0)))?))
    }

    fn situation(&self, game: GameRef, plies: usize) -> String {
        let name = self.setup.game.name();
        format!(
            "In {name}, as {} against {}, on move {}",
            letter(game.number.seat(0)),
            excerpt(&self.opponent(game).name, 32),
            plies + 1
        )
    }

    fn command(&self, game: GameRef) -> String {
        let opponent = self.opponent(game);
        let command = MatchCommand {
            setup: self.setup,
            spec: &self.setup.game.brief(),
            id: &GameId {
                label: self.setup.label.clone(),
                round: game.number.round(),
                names: self.names(game),
            },
            sources: game.number.seated([self.source, &opponent.typed]),
            usual_names: names::distinct(game.number.seated([&self.name, &opponent.source.default_name()])),
            flags: &self.flags,
        };
        command.text()
    }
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
    if is_ready {
        paint(GOOD, format!("{name} is ready for a tournament.")) + "\n"
    } else {
        paint(BAD, format!("{name} is not ready for a tournament."))
            + " Mend the first failure, and check again.\n"
    }
}
