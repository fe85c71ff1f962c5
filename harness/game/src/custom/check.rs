//! Looks for the faults that would make a game's results wrong, or impossible to reproduce. The
//! game's own process checks what it can see in one position; these checks need several.

use std::sync::Arc;
use std::time::Duration;

use umatobi_sdk::{Outcome, Random, Seat, testing};
use umatobi_system::Result;
use umatobi_system::text::grouped;

use super::engine::Engine;
use super::explore::{Playout, playouts};
use super::process::{Code, GameProcess, Line};
use super::reply::{MIXED, Texts};
use super::{secrets, size, wire};
use crate::rules::Status;

/// How thoroughly a game is checked.
#[derive(Clone, Copy)]
pub struct Thoroughness {
    /// The number of plies that are played twice and compared.
    pub compared_plies: usize,
    pub random_games: usize,
    /// Slow rules get fewer of both, to keep the random games to about this much of their processor time.
    pub patience: Duration,
    /// Whether all the random games are played even so.
    pub is_exact: bool,
}

/// These games are always played. All that a game's identity or its solving depends on comes from counts like
/// this, and never from a clock.
const FIRST_GAMES: usize = 4;
/// Rules that take longer than this for a ply are slow.
const SLOW_PLY: Duration = Duration::from_micros(800);

impl Thoroughness {
    /// This is spent before every command, so it must be quick.
    pub const QUICK: Thoroughness = Thoroughness {
        compared_plies: 120,
        random_games: 32,
        patience: Duration::from_secs(1),
        is_exact: false,
    };
    pub const THOROUGH: Thoroughness = Thoroughness {
        compared_plies: 2000,
        random_games: 1000,
        patience: Duration::from_secs(6),
        is_exact: false,
    };
}

/// What the checks learnt about a game that passed them.
pub struct CheckedGame {
    pub has_named_moves: bool,
    /// Whether the game has no estimate of its own, and the lower score wins.
    pub lower_wins: bool,
    /// The hash of the packages that it imported on the way, or nothing if there were none.
    pub imports: String,
    pub is_slow: bool,
    pub is_plainly_large: bool,
    pub has_chance: bool,
    pub has_guess: bool,
    /// Random games, of deal 0, 1, 2 and so on.
    pub playouts: Vec<Playout>,
}

/// With `may_not_end`, a game that random play never finishes is accepted.
pub fn check(
    game: &Engine,
    effort: Thoroughness,
    may_not_end: bool,
    advance: &dyn Fn(u64),
) -> Result<CheckedGame> {
    let code = game.code()?;
    let (has_named_moves, has_chance) = compare(game, code, effort)?;
    let (mut process, traits) = game.start_from(code, true)?;
    let play = |process: &mut GameProcess, games: usize, advance| {
        let lines: Vec<Line> = (0..games as u64).map(|deal| Line { deal, moves: Vec::new() }).collect();
        playouts(process, &lines, game.max_plies, 1, advance)
    };
    let started = process.time();
    let mut playouts = play(&mut process, FIRST_GAMES, &|_| {})?;
    let time = process.time() - started;
    let is_slow =
        time > SLOW_PLY * playouts.iter().map(|playout| playout.positions.len() as u32).sum::<u32>();
    process.texts(0, true)?;
    process.ask(wire::IMPORTS, 0);
    let imports = process.run(|reply| reply.text().map(str::to_owned))?;
    let is_plainly_large =
        game.solve.is_none() && !game.has_secrets && size::is_plainly_large(game, &mut process, &playouts)?;

    let (lower, higher) = wins_by_score(&playouts);
    let may_be_won_by_less = traits.scores && !traits.estimate && (lower > 0.0 || higher == 0.0);
    let is_undecided = may_be_won_by_less || playouts.iter().all(|playout| playout.outcome.is_none());
    let affordable = if effort.is_exact {
        usize::MAX
    } else {
        (FIRST_GAMES as f64 * effort.patience.div_duration_f64(time)) as usize
    };
    let games = affordable.min(effort.random_games).max(if is_undecided {
        Thoroughness::QUICK.random_games
    } else {
        0
    });
    if games > FIRST_GAMES {
        playouts = play(&mut process, games, advance)?;
    }
    if !may_not_end && playouts.iter().all(|playout| playout.outcome.is_none()) {
        let plies = grouped(game.max_plies.into());
        let message = format!(
            "never ends: none of {} random games had a winner or a draw within {plies} plies; let `winner` say when it is over, or add max_plies=N if random play is only slow to finish",
            playouts.len()
        );
        return Err(process.fault(0, "winner", message));
    }
    // A Rust game cannot say that it has an estimate of its own, but that shows in the numbers.
    let has_estimate = traits.estimate || playouts.iter().any(|playout| playout.estimate != playout.lead);
    // An estimate from the mover's side is wrong only where the second seat is to move.
    let is_reversed = || {
        favours_the_loser(playouts.iter())
            || favours_the_loser(playouts.iter().filter(|playout| playout.to_move == Seat::Second))
    };
    if has_estimate && is_reversed() {
        let message = "has an estimate that favours the loser; make it higher where the position is better for the first player, whoever is to move";
        return Err(process.fault(0, "estimate", message));
    }
    let lower_wins = may_be_won_by_less && !has_estimate && is_won_by_the_lower_score(&playouts);
    let has_chance = has_chance || playouts.iter().any(|playout| playout.has_chance);
    let plies = if is_slow { effort.compared_plies / 10 } else { effort.compared_plies };
    let has_guess = game.has_secrets && secrets::check(game, &mut process, plies)?;
    Ok(CheckedGame {
        has_named_moves,
        lower_wins,
        imports,
        is_slow,
        is_plainly_large,
        has_chance,
        has_guess,
        playouts,
    })
}

/// Plays random moves, each twice in one process and once in another, and compares all that the
/// game says. Returns whether its moves are names, and whether chance made any.
fn compare(game: &Engine, code: &Arc<Code>, effort: Thoroughness) -> Result<(bool, bool)> {
    let process = &mut game.start_from(code, true)?.0;
    // The order of a Python set depends on this seed, as it does on the version of Python.
    let mut twin_code = Code::clone(code);
    twin_code.launch.environment.push(("PYTHONHASHSEED", "1".into()));
    let (mut twin, _) = game.start_from(&Arc::new(twin_code), true)?;

    let mut bits = testing::bits(0);
    let mut random = Random::new(&mut bits);
    let mut has_named_moves = None;
    let mut has_chance = false;
    let mut deals = 0..;
    let mut current: Option<(Status, Texts)> = None;
    let started = process.time();
    for ply in 0..effort.compared_plies {
        if ply > FIRST_GAMES && process.time() - started > effort.patience / 4 {
            break;
        }
        // The position is in slot 0, and the move is first tried out in slot 1.
        let (own, others) = match current.filter(|(status, _)| status.outcome.is_none()) {
            None => {
                let deal = deals.next().expect("the deals never end");
                (start(process, 0, deal)?, [start(process, 1, deal)?, start(&mut twin, 0, deal)?])
            }
            Some((status, before)) => {
                let choice = 1 + random.below(status.move_count);
                let tried = play(process, 1, choice)?;
                if comparable(process.texts(0, true)?) != before {
                    let message = "changes a position in place; let `after` leave its position as it is, and copy any list before changing it";
                    return Err(process.fault(0, "after", message));
                }
                (play(process, 0, choice)?, [tried, play(&mut twin, 0, choice)?])
            }
        };
        if let Some(other) = others.iter().find(|other| **other != own) {
            let is_start = process.line(0).is_some_and(|line| line.moves.is_empty());
            let (method, message) = describe_difference(&own.1, &other.1, is_start);
            return Err(process.fault(0, method, message));
        }
        has_chance |= own.0.is_chance;
        if process.weights(&[(0, own.0)])? != twin.weights(&[(0, own.0)])? {
            return Err(process.fault(0, "weights", UNSTEADY));
        }
        if own
            .1
            .has_named_moves
            .filter(|_| game.shows_kind_of_moves(own.0))
            .is_some_and(|are_names| are_names != *has_named_moves.get_or_insert(are_names))
        {
            return Err(process.fault(0, "legal_moves", MIXED));
        }
        if own.0.outcome.is_some() && process.line(0).is_some_and(|line| line.moves.is_empty()) {
            return Err(process.fault(
                0,
                "winner",
                "is over before the first move; return no winner while the game goes on",
            ));
        }
        process.ask(wire::ESTIMATE, 0);
        process.run(|reply| reply.estimate())?;
        current = Some(own);
    }
    Ok((has_named_moves.unwrap_or_default(), has_chance))
}

/// The text of a position may list a set in any order, and no result depends on it.
fn comparable(texts: Texts) -> Texts {
    Texts { drawing: String::new(), ..texts }
}

fn start(process: &mut GameProcess, slot: usize, deal: u64) -> Result<(Status, Texts)> {
    process.start(slot, deal);
    process.ask_texts(slot, true);
    process.run(|reply| Ok((reply.status()?, comparable(reply.texts(true)?))))
}

/// Plays a move from slot 0 into this slot.
fn play(process: &mut GameProcess, slot: usize, choice: u32) -> Result<(Status, Texts)> {
    process.after(slot, 0, choice);
    process.ask_texts(slot, true);
    process.run(|reply| Ok((reply.played()?.0, comparable(reply.texts(true)?))))
}

/// Names the method and the fault, given two views of what should be one position.
fn describe_difference(one: &Texts, other: &Texts, is_start: bool) -> (&'static str, &'static str) {
    let [moves, other_moves] =
        [one, other].map(|texts| texts.moves.iter().collect::<std::collections::BTreeSet<_>>());
    if one.moves != other.moves && moves == other_moves {
        return (
            "legal_moves",
            "lists its moves in an order that varies; sort them, and do not take them from a set or a hash map",
        );
    }
    let method = match (one.json == other.json, moves == other_moves) {
        (true, false) => "legal_moves",
        (true, true) if one.grid != other.grid => "grid",
        (true, true) if one.picture != other.picture => "picture",
        (true, true) if one.scores != other.scores => "scores",
        (true, true) => "winner",
        (false, _) if is_start => "start",
        (false, _) => "after",
    };
    (method, UNSTEADY)
}

const UNSTEADY: &str = "gives another result when the same moves are played again, so a clock, its own generator or the order of a set steers it; take chances only from the `random` that `start` is given, or let chance move";

/// Whether winners never have the higher score, or have the lower one clearly more often: a sign test at
/// three standard deviations. `practice` decides alike, in the Python module's `_rules.py`.
fn is_won_by_the_lower_score(playouts: &[Playout]) -> bool {
    let (lower, higher) = wins_by_score(playouts);
    lower > higher && (higher == 0.0 || lower - higher > 3.0 * f64::sqrt(lower + higher))
}

/// How many games were won with the lower score, and how many with the higher.
fn wins_by_score(playouts: &[Playout]) -> (f64, f64) {
    let (mut lower, mut higher) = (0.0, 0.0);
    for playout in playouts {
        if let Some(Outcome::Win(seat)) = playout.outcome {
            let lead = if seat == Seat::First { playout.lead } else { -playout.lead };
            lower += f64::from(lead < 0.0);
            higher += f64::from(lead > 0.0);
        }
    }
    (lower, higher)
}

/// Whether games that the first seat won end with clearly lower estimates than those that it lost.
/// This is Mann and Whitney's test, at three standard deviations.
fn favours_the_loser<'a>(playouts: impl Iterator<Item = &'a Playout> + Clone) -> bool {
    let [won, lost] = Seat::BOTH.map(|seat| {
        let games = playouts.clone().filter(|playout| playout.outcome == Some(Outcome::Win(seat)));
        games.map(|playout| playout.estimate).collect::<Vec<_>>()
    });
    let pairs = (won.len() * lost.len()) as f64;
    let reversed: f64 = won
        .iter()
        .flat_map(|won| lost.iter().map(move |lost| f64::from(won < lost) - f64::from(won > lost)))
        .sum();
    reversed > 0.6 * pairs && reversed > 3.0 * (pairs * (won.len() + lost.len() + 1) as f64 / 3.0).sqrt()
}
