//! What `check` found, step by step.

use umatobi_agents::Builtin;
use umatobi_sdk::Seat;

use super::game::{argument, criticism, described, drawing, letter, quote, seed_flag};
use super::style::{BAD, BOLD, GOOD, WARNING, decimals, indented, paint, percent, table};
use crate::analysis::checkup::{Checkup, Forfeit, Game};
use crate::analysis::marks::Examiner;
use crate::arena::GameSetup;
use crate::error::BotError;
use crate::games::{Dealer, Ending, Hosted};
use crate::text::{counted, excerpt, folded, grouped, printable, printable_lines};
use crate::tournament::GameNumber;

const MARGIN: &str = "        ";

/// A bot in one game, as the user named it.
pub struct Subject<'a> {
    pub source: &'a str,
    pub name: &'a str,
    pub event: &'a GameSetup,
    /// What `match` needs to play under the same terms, each flag after a space.
    pub flags: &'a str,
}

pub fn passed(text: &str) -> String {
    format!("  {}    {text}\n", paint(GOOD, "ok"))
}

pub fn warned(text: &str) -> String {
    format!("  {}  {text}\n", paint(WARNING, "note"))
}

fn failed(text: &str) -> String {
    format!("  {}  {text}\n", paint(BAD, "FAIL"))
}

pub fn title(text: &str) -> String {
    paint(BOLD, excerpt(text, 100)) + "\n"
}

/// Why a bot does not build or load.
pub fn unfit(unfit: &BotError) -> String {
    let explained = printable_lines(&unfit.to_string());
    let (reason, output) = explained.split_once('\n').unwrap_or((&explained, ""));
    // Other reasons end with their own remedy.
    let advice = if ["timed out", "(setup_ms)"].iter().any(|sign| reason.contains(sign)) {
        advice(Ending::Timeout)
    } else if output.is_empty() {
        ""
    } else {
        "Start with the first error, at the line that it names."
    };
    failed(reason) + &indented(output, "    ") + &indented(advice, MARGIN)
}

/// For a failure that an earlier game has shown in full.
pub fn same_failure() -> String {
    failed("for the same reason")
}

fn advice(ending: Ending) -> &'static str {
    match ending {
        Ending::Illegal => {
            "Return a legal move on every path. Moves count from 1, and there can be fewer near the end."
        }
        Ending::Timeout => "Look for a loop that never ends, or search less deeply.",
        Ending::Memory => "Look for a list or a table that grows without end.",
        Ending::Crash | Ending::Played => "Look at the line that failed, and print the values that it uses.",
    }
}

impl Subject<'_> {
    pub fn steps<G: Hosted>(&self, checkup: &Checkup) -> String {
        let (usage, limits) = (checkup.usage, self.event.limits);
        let setup_ms = usage.setup_ns as f64 / 1e6;
        let mut text =
            measured(&format!("loads in {} ms", decimals(setup_ms, 0)), setup_ms, limits.setup_ms, "ms");
        if let Some(forfeit) = &checkup.forfeit {
            return text + &self.forfeit::<G>(forfeit);
        }
        text += &passed(&format!("plays legally in {}", counted(checkup.games(), "game")));
        if let (Some(mean), Some(worst)) = (usage.mean_ms(), usage.worst_ms()) {
            let time =
                format!("takes {} ms a move, and {} ms at most", decimals(mean, 2), decimals(worst, 2));
            text += &measured(&time, worst, limits.move_ms, "ms");
        }
        text += &match usage.peak_mb() {
            Some(peak) => measured(&format!("uses {} MB", decimals(peak, 0)), peak, limits.memory_mb, "MB"),
            None => warned("its memory cannot be measured on this system"),
        };
        text += &match checkup.reproducible {
            true => passed("is reproducible"),
            false => {
                let advice = "It may play, but the commands below can show other games. Take chances only from the\n\
                              SDK's random stream (in Python, `random`), and keep nothing from game to game.";
                warned("is not reproducible: a clock, its own generator or earlier games steer it")
                    + &indented(advice, MARGIN)
            }
        };
        text + &indented(&results(checkup), MARGIN)
    }

    fn forfeit<G: Hosted>(&self, Forfeit { game, ending, detail, printed }: &Forfeit) -> String {
        let (place, position) = self.scene::<G>(game, game.moves.len());
        let mut text = failed(&format!("forfeits ({ending}): {}", printable(detail)));
        text += &indented(&quote(printed), "  ");
        text += &format!("{MARGIN}{place}:\n{}", indented(&drawing(&position), "      "));
        let (command, debug) = (self.command(game), argument(&self.name_in(game)));
        text + &indented(
            &format!(
                "{}\nTo see the game, and with --debug {debug} to step through it:\n    {command}",
                advice(*ending)
            ),
            MARGIN,
        )
    }

    /// The most instructive mistakes, each as a drawn position.
    pub fn lessons<G: Hosted>(&self, checkup: &Checkup, most: usize) -> String {
        let examiner = Examiner::<G>::new(self.event);
        let mut text = String::new();
        for (lesson, game) in checkup.lessons.iter().take(most) {
            let ((place, position), choice) =
                (self.scene::<G>(game, lesson.place), game.moves[lesson.place].into());
            text += &format!(
                "\n  {place}:\n{}  It played {}, a mistake:\n  {}.\n      {}\n",
                drawing(&position),
                described(&position, choice),
                criticism(&examiner.round(game.round).solver, &position, choice).unwrap_or_default(),
                self.command(game)
            );
        }
        text
    }

    /// Where the bot stood after so many of a game's moves: in words, and as a position.
    fn scene<G: Hosted>(&self, game: &Game, moves: usize) -> (String, G) {
        let GameSetup { spec, seed, label, .. } = self.event;
        let deal = Dealer::<G>::new(spec, seed, label).deal(game.round);
        let position =
            game.moves[..moves].iter().fold(deal.position, |position, &choice| position.after(choice.into()));
        let (number, opponent) = (deal.opening.len() + moves + 1, game.opponent.name());
        (format!("In {}, as {} against {opponent}, on move {number}", G::NAME, letter(game.seat)), position)
    }

    /// As `match` names the bot.
    fn name_in(&self, game: &Game) -> String {
        let gives_way = game.seat == Seat::Second && folded(self.name) == game.opponent.name();
        format!("{}{}", self.name, if gives_way { "-2" } else { "" })
    }

    fn command(&self, game: &Game) -> String {
        let number = GameNumber::new(game.round, game.seat == Seat::Second);
        let [first, second] = number.seated([self.source, game.opponent.name()]).map(argument);
        let (spec, seed) = (argument(&self.event.spec.brief()), seed_flag(&self.event.seed));
        format!("umatobi match {spec} {first} {second} {seed} --round {}{}", game.round, self.flags)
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

fn results(checkup: &Checkup) -> String {
    let rows = Builtin::ALL.iter().zip(checkup.scores).map(|(agent, score)| {
        let [wins, draws, losses] = [score.wins, score.draws, score.losses].map(grouped);
        vec![agent.name().to_owned(), wins, draws, losses, score.share().map(percent).unwrap_or_default()]
    });
    let scores = table(&["against", "won", "drawn", "lost", "score"], &[0], rows);
    let (mistakes, decisions) = (checkup.accuracy.mistakes, checkup.accuracy.decisions);
    scores
        + &match checkup.accuracy.share() {
            Some(share) => format!(
                "{}: {} in {}",
                paint(BOLD, format!("accuracy {}", percent(share))),
                counted(mistakes, "mistake"),
                counted(decisions, "decision")
            ),
            None => "no accuracy, as it had no decision to make".to_owned(),
        }
}

pub fn conclusion(name: &str, is_fit: bool) -> String {
    let name = excerpt(name, 60);
    match is_fit {
        true => paint(GOOD, format!("{name} is ready for a tournament.")) + "\n",
        false => {
            paint(BAD, format!("{name} is not ready for a tournament."))
                + " Mend the first failure, and check again.\n"
        }
    }
}
