//! The one part of a grade that depends on classmates: the rank in the class's tournament.

use std::collections::HashMap;

use umatobi_build::Origin;
use umatobi_commands::run::{RunRequest, run};
use umatobi_commands::tournament::Tournament;
use umatobi_system::text::listed;
use umatobi_system::{Result, Session};

use crate::Class;
use crate::exam::Rank;
use crate::folder::{RESULTS, TOURNAMENT};

/// Plays what the tournament still lacks, and gives each student's rank by their slug. The teacher's bots play too,
/// but take no rank.
pub(crate) fn ranks(class: &Class, session: &Session) -> Result<HashMap<String, Rank>> {
    let tournament = &Tournament::read(&class.file(TOURNAMENT))?;
    let request =
        RunRequest { tournament, out: &class.file(RESULTS), update: true, shard: None, for_excel: false };
    let summary = run(&request, session)?.expect("a whole tournament has standings");
    let mut standings = Vec::new();
    let mut absent = Vec::new();
    for student in &class.roster.students {
        let Ok(folder) = class.bot_folder(student).canonicalize() else { continue };
        let is_theirs = |origin: &Origin| matches!(origin, Origin::Path(path) if path.starts_with(&folder));
        let Some(bot) = tournament.bots.values().position(|bot| is_theirs(&bot.origin)) else {
            absent.push(student.full_name());
            continue;
        };
        let standing = summary.overall().standings.iter().find(|standing| standing.bot == bot);
        standings.extend(standing.map(|standing| (&student.slug, standing.rank)));
    }
    if !absent.is_empty() {
        session
            .console
            .warn(&format!("{TOURNAMENT} has no line for {}, who so earn no points by rank", listed(absent)));
    }
    let bots = standings.len();
    let rank = |&(slug, own): &(&String, usize)| {
        let above = standings.iter().filter(|(_, other)| *other < own).count();
        let level = standings.iter().filter(|(_, other)| *other == own).count() - 1;
        let share = 1.0 - (above as f64 + level as f64 / 2.0) / (bots - 1).max(1) as f64;
        (slug.clone(), Rank { rank: above + 1, bots, share })
    };
    Ok(standings.iter().map(rank).collect())
}
