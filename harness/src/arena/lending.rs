//! How a plugin's worker reaches the rules of a course's game.

use std::os::fd::AsRawFd;

use umatobi_agents::Builtin;

use super::player::Player;
use super::wire::{CourseGame, CourseRules};
use crate::bots::Program;
use crate::error::{BotError, Fault, Result};
use crate::system::Process;

/// For a Python game, this also starts the worker's own copy of it.
pub fn lend_rules(player: &Player) -> Result<Option<(CourseGame, Option<Process>)>> {
    let Some(game) = player.setup.spec.course_game() else { return Ok(None) };
    let code = game.code()?;
    let is_plugin = matches!(player.bot.program, Program::Plugin { .. } | Program::Builtin { .. });
    let mut copy = None;
    let rules = if player.plays_from_solution() {
        let unsolved = || {
            let remedy = "use lookahead:depth=N or mcts:playouts=N instead";
            BotError::new(
                Fault::Unsupported,
                format!("needs a solved game, and {}; {remedy}", game.why_unsolved()),
            )
        };
        CourseRules::Solution(game.solved().ok_or_else(unsolved)?.file.clone())
    } else if !is_plugin || player.bot.agent() == Some(Builtin::Random) {
        CourseRules::NotNeeded
    } else if code.is_python() {
        let copy = copy.insert(game.start(false)?.into_process());
        CourseRules::Pipes { to_game: copy.input.as_raw_fd(), from_game: copy.output.as_raw_fd() }
    } else {
        CourseRules::Library { file: code.launch.folder.join(&code.file), lower_wins: code.lower_wins }
    };
    Ok(Some((CourseGame { settings: game.settings_text(), max_plies: game.max_plies, rules }, copy)))
}
