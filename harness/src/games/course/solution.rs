//! The solution of a course's game that is small enough: its file, and what it says of games and positions.

use std::path::Path;

use umatobi_agents::Builtin;
use umatobi_sdk::{Move, Outcome, Seat};
use umatobi_solver::{Graph, GraphPosition, Mark, Odds, worth_for};

use super::boards::{MOST_OPENINGS, opening_move};
use crate::error::Result;
use crate::files;
use crate::games::marks::GameMarks;
use crate::games::record::Record;
use crate::games::rules::{Solution, too_many_steps};
use crate::games::seed::opening_stream;

/// An empty graph stands for a game that is too large.
pub fn write_solution(file: &Path, graph: &Graph) -> Result<()> {
    files::write(file, graph.to_bytes())
}

pub fn read_solution(file: &Path) -> Option<Graph> {
    Graph::from_bytes(&std::fs::read(file).ok()?)
}

/// Plays a deal's opening as the referee's boards do, but without the game's process.
pub(super) fn after_opening(start: GraphPosition, deal: u64, plies: u32) -> Option<GraphPosition> {
    if plies == 0 {
        return Some(start);
    }
    let mut stream = opening_stream(deal);
    (0..MOST_OPENINGS).find_map(|_| {
        (0..plies).try_fold(start, |position, _| {
            Some(position.after(opening_move(&mut stream, position.move_count())))
                .filter(|after| after.outcome().is_none())
        })
    })
}

/// Marks a game from the end of its opening. Returns `None` if it does not fit the graph.
pub(super) fn mark(mut position: GraphPosition, record: Record) -> Option<GameMarks> {
    let mut marks = GameMarks::unsolved(record.scores);
    marks.forecast = Some(position.forecast());
    for (place, &choice) in record.moves.iter().enumerate() {
        let after = position.follow(&[choice])?;
        marks.add(position.to_move(), place, position.mark(choice));
        position = after;
    }
    marks.end(record, position.outcome())
}

impl Solution for GraphPosition<'_> {
    fn forecast(&self) -> Outcome {
        GraphPosition::forecast(*self)
    }

    fn forecast_after(&self, choice: Move) -> Outcome {
        self.after(choice).forecast()
    }

    fn best(&self) -> Move {
        GraphPosition::best(*self)
    }

    fn worth(&self, choice: Move) -> i32 {
        GraphPosition::worth(*self, choice)
    }

    fn counts_points(&self) -> bool {
        false
    }

    fn mark(&self, choice: Move) -> Mark {
        GraphPosition::mark(*self, choice)
    }

    fn lead(&self) -> i32 {
        worth_for(Seat::First, GraphPosition::forecast(*self))
    }

    fn remaining(&self) -> Option<u32> {
        None
    }

    fn odds(&self, random_moves: u32, agents: [Builtin; 2]) -> Result<Odds> {
        let policy = |position: Self, chances: &mut _| {
            agents[position.to_move().index()].chances_in_graph(position, chances)
        };
        GraphPosition::odds(*self, random_moves, policy).map_err(too_many_steps)
    }
}
