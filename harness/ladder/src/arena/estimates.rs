//! Works out the grades to expect, a few seconds at a time.

use std::time::Duration;

use umatobi_classroom::practice::Estimate;
use umatobi_results::report::style::unpainted;
use umatobi_system::{Error, Result, files};

use super::Arena;

/// A team that has had so many seconds more than another lets that one go first.
const TURN_SECONDS: u64 = 30;
const NO_GRADE: &str =
    "There is no grade to expect, through no fault of your bot's. The staff have been told why.";

impl Arena<'_> {
    /// Of each team, only the last upload that passed is worth it. The one that has waited longest is next.
    pub(super) fn next_to_grade(&self) -> Option<(usize, u32)> {
        let lacking = |team: usize| {
            let handin = self.ladder.handin(team);
            let upload = handin.unconfirmed.or(handin.playing)?;
            let turns =
                self.estimates.get(&team).map_or(0, |(_, estimate)| estimate.spent.as_secs() / TURN_SECONDS);
            let is_graded =
                self.ladder.uploads(team).folder(upload.number).join(self.ladder.grade_file()).exists();
            (!is_graded).then_some((turns, upload.at, team, upload.number))
        };
        (0..self.ladder.teams.len()).filter_map(lacking).min().map(|(.., team, upload)| (team, upload))
    }

    pub(super) fn grade(&mut self, team: usize, upload: u32) -> Result<()> {
        let (ladder, uploads) = (self.ladder, self.ladder.uploads(team));
        let mut estimate = match self.estimates.remove(&team) {
            Some((begun, estimate)) if begun == upload => estimate,
            _ => Estimate::new(&self.session)?,
        };
        let grade = ladder.practice.grade(&uploads.files(upload), &mut estimate, &self.session.for_task()?);
        let text = match grade.transpose() {
            None => {
                self.estimates.insert(team, (upload, estimate));
                return Ok(());
            }
            Some(Err(error @ Error::Machine(_))) => {
                // The failure may be this team's alone, so the others go first.
                estimate.spent += Duration::from_secs(TURN_SECONDS);
                self.estimates.insert(team, (upload, estimate));
                return Err(error);
            }
            // A fault of the course's own code is for the staff to read.
            Some(grade) => {
                ladder.report(&format!("{} has no grade to expect", ladder.teams[team].name), grade)
            }
        };
        files::replace(
            &uploads.folder(upload).join(ladder.grade_file()),
            unpainted(text.as_deref().unwrap_or(NO_GRADE)).as_bytes(),
        )
    }
}
