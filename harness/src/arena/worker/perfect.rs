//! dp-optimal and noisy-optimal in a course's game. They read their moves from the solution that the
//! harness has made, and never run the game.

use std::path::Path;

use rand_chacha::rand_core::Rng;
use umatobi_agents::{Builtin, Noise};
use umatobi_sdk::{Move, Random, abi};
use umatobi_solver::Graph;

use super::crash_report;
use super::plugin::Game;
use crate::games::Deal;
use crate::games::course::read_solution;

pub struct Perfect {
    graph: Graph,
    max_plies: u32,
    noise: Option<Noise>,
}

impl Perfect {
    pub fn load(agent: Option<Builtin>, solution: &Path, max_plies: u32) -> Perfect {
        let graph = read_solution(solution);
        let graph = graph.unwrap_or_else(|| {
            crash_report::give_up(abi::FAILED, "cannot be loaded: its solution is damaged")
        });
        let noise = if let Some(Builtin::NoisyOptimal(noise)) = agent { Some(noise) } else { None };
        Perfect { graph, max_plies, noise }
    }

    pub fn choose(&self, game: &mut Game, move_count: Move) -> Move {
        let start = self.graph.start(Deal::number_of(&game.deal), self.max_plies);
        let position = start.and_then(|start| start.follow(&game.history));
        let Some(position) = position.filter(|position| position.move_count() == move_count) else {
            crash_report::blame_game(
                "",
                "plays otherwise than when it was solved; let every field that matters count in comparing positions",
            );
        };
        match self.noise {
            None => position.best(),
            Some(noise) => {
                let mut bits = || game.stream.next_u32();
                noise.choose(
                    &mut Random::new(&mut bits),
                    move_count,
                    || position.best(),
                    || position.mistakes().collect(),
                )
            }
        }
    }
}
