//! Checks a course's game thoroughly, and says what kind of game it is.

use umatobi_sdk::{Outcome, Random, Seat, testing};

use super::load::load_course_game;
use super::session::Session;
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
    let round = GameSetup::unlabelled(&spec, seed, Limits::default()).rules.round(1)?;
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
    let size = match session.stage("Counting positions", 0, || {
        explore::within_budget(game, &line, &|steps| console.advance(steps))
    })? {
        Some(graph) => format!(
            "It has {}, so it is small enough to solve.",
            counted(graph.statuses.len() as u64, "position")
        ),
        None => format!(
            "It has more than {} positions, so it is too large to solve.",
            grouped(game.budget() as u64)
        ),
    };
    console.print(&format!(
        "\n{size}\nTo watch two bots: umatobi match {} random random\n",
        argument(&spec.brief())
    ))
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
