//! What a student is told of an upload. It goes by the public part of the rubric and the practice seed, as
//! `umatobi check` does in a kit, so it gives nothing away.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use umatobi_agents::Builtin;
use umatobi_build::find::kit::STARTER;
use umatobi_build::{BotSource, Origin, list_files};
use umatobi_commands::check::{self, CheckRequest};
use umatobi_game::{GameSetup, GameSpec, Seed};
use umatobi_results::report::check::{cannot_play, warned};
use umatobi_system::text::printable;
use umatobi_system::{BotError, Context, Result, Session, files};

use crate::exam::{Grader, load_games};
use crate::grade_file::SingleGrade;
use crate::intake::Submission;
use crate::{Rubric, public_rubric};

const SEED: &str = "1";
/// A slow bot plays fewer rounds, as its classmates wait. Its first is played however long that takes.
const TIME_TO_CHECK: Duration = Duration::from_secs(1);
const TIME_TO_GRADE: Duration = Duration::from_secs(20);

pub struct Practice {
    pub rubric: Rubric,
    setups: Vec<GameSetup>,
    /// It holds the public rubric, and the games of the bots of its scale.
    folder: PathBuf,
}

impl Practice {
    /// Fails if the machine lacks what the rubric promises, for which no student must be blamed.
    pub fn new(rubric: &Rubric, session: &Session) -> Result<Practice> {
        let shared = rubric.panel.iter().filter(|opponent| rubric.term.shared.contains(&opponent.name));
        let shared = shared.filter_map(|opponent| match &opponent.value.origin {
            Origin::Path(path) => Some(path.as_path()),
            _ => None,
        });
        let paths = shared.chain(rubric.game_paths()).chain(rubric.course.adapter.as_deref());
        let in_place = paths.map(|path| (path.to_owned(), path.display().to_string())).collect();
        let folder = session.host.folder()?.keep();
        let text = public_rubric::to_text(&public_rubric::to_table(rubric, &in_place).0);
        files::write(&folder.join("public.toml"), text)?;

        let mut public = read_public(&folder, check::ROUNDS)?;
        public.file.clone_from(&rubric.file);
        public.rounds = check::ROUNDS;
        let setups = load_games(&public, session)?;
        let grader = Grader::in_games(&public, setups.clone(), &folder.join("scale"), session)?;
        grader.check_crates()?;
        grader.check_packages()?;
        drop(grader);
        Ok(Practice { rubric: public, setups, folder })
    }

    /// Writes an upload's bot into a folder, and gives notes on how its files were read.
    pub fn unpack(&self, upload: &Path, folder: &Path) -> Result<(Result<BotSource, BotError>, Vec<String>)> {
        let Submission { files, found, notes, .. } = Submission::read(upload, &self.rubric.expectations()?)?;
        let folder = folder.join(STARTER);
        if found.is_ok() {
            files.write(&folder)?;
        }
        Ok((found.map(|_| BotSource::path(folder, "")), notes))
    }

    /// Prints what `check` would, and returns whether the bot is ready to play. It is unpacked into `folder`.
    pub fn check(&self, upload: &Path, folder: &Path, session: &Session) -> Result<bool> {
        let (bot, notes) = self.unpack(upload, folder)?;
        for note in notes {
            session.console.print(&warned(&printable(&note)))?;
        }
        let bot = match bot {
            Ok(bot) => bot.origin.to_text(),
            Err(error) => return session.console.print(&cannot_play(&error)).map(|()| false),
        };
        let games: Vec<GameSpec> = self.rubric.games.iter().map(|game| game.value.clone()).collect();
        let request = CheckRequest {
            bot: &bot,
            games: &games,
            against: &[Builtin::Random.name().to_owned()],
            rounds: None,
            patience: TIME_TO_CHECK / games.len() as u32,
            seed: &Seed::fixed(SEED),
            limits: self.rubric.limits,
        };
        request.run_in(&self.setups, session)
    }

    /// The text of the grade to expect. It is for one thread at a time.
    pub fn grade(&self, upload: &Path, session: &Session) -> Result<String> {
        let (scale, store) = (self.folder.join("scale"), session.host.folder()?);
        let whole = read_public(&self.folder, check::ROUNDS)?;
        Grader::in_games(&whole, self.setups.clone(), &scale, session)?.with_scale()?;
        for file in list_files(&scale) {
            files::write(
                &store.path().join(&file),
                std::fs::read(scale.join(&file)).or_cannot_read(&scale)?,
            )?;
        }
        let grade = |rounds: u32| {
            let rubric = read_public(&self.folder, rounds)?;
            let grader =
                Grader::in_games(&rubric, self.setups.clone(), store.path(), session)?.with_scale()?;
            SingleGrade::by(grader, &rubric, upload).map(|grade| grade.to_text())
        };
        let (mut rounds, started) = (1, Instant::now());
        loop {
            let text = grade(rounds);
            let affordable = (f64::from(rounds) * TIME_TO_GRADE.div_duration_f64(started.elapsed())) as u32;
            // After a few rounds, the ends of a sound scale may be the wrong way round.
            let next = if text.is_ok() { affordable } else { affordable.max(2 * rounds) }.min(whole.rounds);
            if next <= rounds {
                return text;
            }
            rounds = next;
        }
    }

    /// The folders that the student's own commands would not name.
    pub fn private_folders(&self) -> impl Iterator<Item = &Path> {
        self.rubric.game_paths().chain(self.rubric.course.adapter.as_deref()).filter_map(Path::parent)
    }
}

fn read_public(folder: &Path, most_rounds: u32) -> Result<Rubric> {
    let rubric = Rubric::read(&folder.join("public.toml"), Some(&Seed::fixed(SEED)))?;
    Ok(Rubric { rounds: rubric.rounds.min(most_rounds).min(check::ROUNDS), precision: None, ..rubric })
}
