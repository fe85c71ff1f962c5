//! Checks a course's game thoroughly, and says what kind of game it is.

use umatobi_sdk::{Outcome, Random, Seat, testing};

use super::load::load_course_game;
use super::session::Session;
use super::solution::solve_if_small;
use crate::error::Result;
use crate::games::course::check::Effort;
use crate::games::course::explore::{self, Playout};
use crate::games::course::{CourseGame, Line};
use crate::games::{Round, Seed};
use crate::report::check::{passed, title, warned};
use crate::report::style::{BOLD, indented, paint, percent, table};
use crate::report::{Csv, game};
use crate::text::{argument, counted, grouped};
use crate::tournament::{CourseSource, GameSetup, Limits};

/// Counts sequences up to `depth` plies. With `as_csv`, prints those counts and nothing else.
pub fn check_game(
    source: &CourseSource,
    depth: usize,
    seed: &Seed,
    as_csv: bool,
    session: &Session,
) -> Result<()> {
    let effort = if as_csv { Effort::QUICK } else { Effort::THOROUGH };
    let (spec, playouts) = load_course_game(source, None, Limits::default(), effort, session)?;
    let game = spec.course_game().expect("it was loaded as one");
    let setup = GameSetup::unlabelled(&spec, seed, Limits::default());
    let round = setup.rules.round(1)?;
    let line = Line { deal: round.deal.number(), moves: round.deal.opening.clone() };
    let console = session.console;
    let count = || {
        session.stage("Counting", 0, || {
            explore::count_sequences(game, &line, depth, &|steps| console.advance(steps))
        })
    };
    if as_csv {
        let mut csv = Csv::new(["depth", "sequences"]);
        (1..)
            .zip(count()?)
            .for_each(|(depth, count)| csv.row([depth, count].map(|number| number.to_string())));
        return console.print(&csv.into_text());
    }

    console.print(&(title(&spec.to_string()) + &random_play(game, &playouts)))?;
    console.print(&format!("\n{}\n{}", paint(BOLD, "A random game"), sample(&round)?))?;
    let rows = (1..).zip(count()?).map(|(depth, count)| vec![grouped(depth), grouped(count)]);
    console.print(&format!(
        "\n{}\n{}",
        paint(BOLD, "Sequences of moves"),
        indented(&table(&["plies", "sequences"], &[], rows), "  ")
    ))?;
    solve_if_small(&setup, 1..=1, session)?;
    let size = size(game, line.deal);
    console.print(&format!(
        "\n{size}\nTo watch two bots: umatobi match {} random random\n",
        argument(&spec.brief())
    ))
}

/// Says whether the game is solved, and what its solution shows.
fn size(game: &CourseGame, deal: u64) -> String {
    let (Some(solved), Some(start)) = (game.solved(), game.solved_start(deal)) else {
        return format!(
            "It passes the budget of {} positions, so it is too large to solve.",
            grouped(game.budget() as u64)
        );
    };
    let positions = counted(solved.graph.position_count() as u64, "position");
    let subject = if game.dealt { "This deal" } else { "It" };
    let mut text = format!(
        "{subject} has {positions}, so it is small enough to solve. Perfect play ends in {}.",
        game::result(start.forecast())
    );
    // With a weight of 1 on every move, the odds count whole games. Floats do that exactly below 2⁵³.
    let counts = start
        .odds(0, |_, weights| weights.fill(1.0))
        .map(|games| [games.win(Seat::First), games.loss(Seat::First), games.draw()]);
    if let Some(counts) = counts.ok().filter(|counts| counts.iter().sum::<f64>() < 9e15) {
        let all = counted(counts.iter().sum::<f64>() as u64, "possible game");
        let [wins, losses, draws] = counts.map(|count| grouped(count as u64));
        text += &format!("\nOf its {all}, the first player wins {wins}, loses {losses} and draws {draws}.");
    }
    text
}

fn random_play(game: &CourseGame, playouts: &[Playout]) -> String {
    let count =
        |outcome: Option<Outcome>| playouts.iter().filter(|playout| playout.outcome == outcome).count();
    let share = |games: usize| percent(games as f64 / playouts.len() as f64);
    let [wins, losses] = Seat::BOTH.map(|seat| share(count(Some(Outcome::Win(seat)))));
    let draws = share(count(Some(Outcome::Draw)) + count(None));
    let mean =
        playouts.iter().map(|playout| playout.positions.len()).sum::<usize>() as f64 / playouts.len() as f64;
    let games = counted(playouts.len() as u64, "random game");
    let mut text =
        passed(&format!("no fault in {games}, of {mean:.1} plies on average and {} at most", game.longest));
    text +=
        &passed(&format!("in random play the first player wins {wins}, loses {losses} and draws {draws}"));
    if game.lower_wins {
        text += &passed("the lower score wins, so the default estimate favours it");
    }
    if count(None) > 0 {
        text += &warned(&format!(
            "{} of the games reached max_plies={}, and count as draws",
            share(count(None)),
            game.max_plies
        ));
    }
    text
}

/// Plays one random game, and draws its start, its middle and its end.
fn sample(round: &Round) -> Result<String> {
    let mut bits = testing::bits(round.deal.number());
    let mut position = round.position.clone();
    let mut moves = Vec::new();
    while position.status().outcome.is_none() {
        moves.push(1 + Random::new(&mut bits).below(position.status().move_count));
        position = position.after(&moves[moves.len() - 1..])?;
    }
    let plies = round.follow(&moves)?;
    let mut text = game::drawing(&*round.start) + "\n";
    let mut shown = vec![0, plies.len() / 2, plies.len() - 1];
    shown.dedup();
    for ply in shown.into_iter().map(|index| &plies[index]) {
        text += &format!("{}{}\n", game::move_line(ply), game::drawing_after(ply));
    }
    let outcome = position.status().outcome.map(game::result).unwrap_or_default();
    Ok(format!("{text}It ends in {outcome}.\n"))
}
