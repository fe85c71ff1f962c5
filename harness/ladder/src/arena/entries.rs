//! Puts each team's playing version on the ladder, as `run --update` would.

use std::collections::HashMap;

use umatobi_build::BotSource;
use umatobi_commands::run::{Admitted, RunRequest, admit};
use umatobi_results::{Logs, Usages};
use umatobi_system::{Error, Result, files};

use super::Arena;
use crate::ladder::Entry;

/// Games are played after so many trials, so that a crowd of newcomers does not leave everyone unrated.
const AT_ONCE: usize = 8;

impl Arena<'_> {
    /// Returns whether anything has changed. The first time, all bots are entered, the staff's too.
    pub(super) fn enter_new_versions(&mut self) -> Result<bool> {
        let (ladder, is_first) = (self.ladder, self.manifest.is_none());
        let newcomer = |team: usize| {
            let (alias, upload) = (&ladder.teams[team].alias, ladder.handin(team).playing?.number);
            (self.bots.get(alias).and_then(|entry| entry.upload) != Some(upload))
                .then_some((alias, (team, upload)))
        };
        let mut waiting: Vec<_> = (0..ladder.teams.len()).filter_map(newcomer).collect();
        waiting.sort_by_cached_key(|&(_, (team, _))| ladder.handin(team).playing.map(|upload| upload.at));
        let newcomers: HashMap<_, _> =
            waiting.into_iter().take(if is_first { usize::MAX } else { AT_ONCE }).collect();
        if newcomers.is_empty() && !is_first {
            return Ok(false);
        }

        let session = self.session.for_task()?;
        let (sources, logs) = (session.host.folder()?, Logs::new(&self.folder));
        let mut tournament = ladder.tournament.clone();
        tournament.bots.retain(|_, _| is_first);
        for (&alias, &(team, upload)) in &newcomers {
            let folder = sources.path().join(alias);
            files::make_folder(&folder)?;
            // Files that hold no bot any more leave an empty folder, which is left out like any other.
            let bot = match ladder.practice.unpack(&ladder.uploads(team).files(upload), &folder) {
                Err(error @ Error::Machine(_)) => return Err(error),
                unpacked => ladder.report(&format!("{} is left out", ladder.teams[team].name), unpacked),
            };
            let bot = bot.and_then(|(bot, _)| bot.ok());
            tournament.bots.insert(alias.clone(), bot.unwrap_or(BotSource::path(folder, "")));
            if !is_first {
                // The log is that of the playing version alone.
                let _ = std::fs::remove_file(logs.path(alias));
            }
        }
        let request = RunRequest {
            tournament: &tournament,
            out: self.folder.path(),
            update: true,
            shard: None,
            for_excel: false,
        };
        let earlier = self.folder.earlier.as_ref().filter(|_| is_first);
        let Admitted { mut manifest, mut bots, mut measured } =
            admit(&request, &ladder.setups, earlier, &self.folder, &logs, &session)?;
        for (name, record) in self.manifest.iter().flat_map(|known| &known.bots) {
            manifest.bots.entry(name.clone()).or_insert_with(|| record.clone());
        }
        if is_first {
            ladder.setups.iter().try_for_each(|setup| setup.game.store(&self.folder.game_copies()))?;
        }
        measured.absorb(self.usages.clone());
        let mut usages = Usages::default();
        for schedule in manifest.schedules() {
            for key in schedule.playing.iter().map(|&bot| schedule.bot_key(bot)) {
                *usages.entry(key) = measured.get(key);
            }
        }
        usages.save(&self.folder)?;
        self.folder.write_manifest(&manifest)?;

        for name in tournament.bots.into_keys() {
            let upload = newcomers.get(&name).map(|&(_, upload)| upload);
            let entry = Entry { upload, built: bots.remove(&name), session: session.clone() };
            self.bots.insert(name, entry);
        }
        (self.manifest, self.usages) = (Some(manifest), usages);
        Ok(true)
    }
}
