//! What a student is told of an upload. It goes by the public part of the rubric and the practice seed, as
//! `umatobi check` does in a kit, so it gives nothing away.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use umatobi_agents::Builtin;
use umatobi_build::find::kit::STARTER;
use umatobi_build::{BotSource, Origin, list_files};
use umatobi_commands::check::{self, CheckRequest};
use umatobi_game::{GameSetup, GameSpec, Seed};
use umatobi_results::report::check::{cannot_play, warned};
use umatobi_system::text::printable;
use umatobi_system::{BotError, Context, Digest, Error, Result, Session, files};

use crate::exam::{Grader, Pause, load_games};
use crate::grade_file::SingleGrade;
use crate::intake::Submission;
use crate::{Rubric, public_rubric};

const SEED: &str = "1";
const SCALE: &str = "scale";
/// A slow bot plays fewer rounds, as its classmates wait. Its first is played however long that takes.
const TIME_TO_CHECK: Duration = Duration::from_secs(1);
const TIME_TO_GRADE: Duration = Duration::from_secs(20);
const TIME_AT_ONCE: Duration = Duration::from_secs(3);

pub struct Practice {
    pub rubric: Rubric,
    /// A hash of what a grade to expect depends on, apart from the bot.
    pub terms: String,
    setups: Vec<GameSetup>,
    /// It holds the public rubric, and the games of the bots of its scale.
    folder: PathBuf,
}

/// A grade to expect, while it is being worked out.
pub struct Estimate {
    pub spent: Duration,
    rounds: u32,
    store: PathBuf,
    /// The store lasts as long as this.
    _session: Session,
}

impl Estimate {
    pub fn new(session: &Session) -> Result<Estimate> {
        let session = session.for_task()?;
        Ok(Estimate {
            spent: Duration::ZERO,
            rounds: 1,
            store: session.host.folder()?.keep(),
            _session: session,
        })
    }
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
        files::write(&folder.join("public.toml"), &text)?;

        let mut public = read_public(&folder, check::ROUNDS)?;
        public.file.clone_from(&rubric.file);
        public.rounds = check::ROUNDS;
        let setups = load_games(&public, session)?;
        let grader = Grader::in_games(&public, setups.clone(), &folder.join(SCALE), session)?;
        grader.check_crates()?;
        grader.check_packages()?;
        let terms = Digest::new("umatobi practice").field(text).field(grader.terms()).hex();
        drop(grader);
        Ok(Practice { rubric: public, terms, setups, folder })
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

    /// Plays for a few seconds more, and gives the text of the grade to expect if that is then known. It is for one
    /// thread at a time.
    pub fn grade(&self, upload: &Path, estimate: &mut Estimate, session: &Session) -> Result<Option<String>> {
        let pause = Pause { at: Instant::now() + TIME_AT_ONCE, has_come: false.into() };
        loop {
            let started = Instant::now();
            let text = self.grade_once(upload, estimate, &pause, session);
            estimate.spent += started.elapsed();
            if pause.has_come.load(Ordering::Relaxed) {
                return Ok(None);
            }
            // After a few rounds, the ends of a sound scale may be the wrong way round.
            let goes_on = 2 * estimate.spent < TIME_TO_GRADE || matches!(text, Err(Error::Input(_)));
            let rubric =
                read_public(&self.folder, if goes_on { 2 * estimate.rounds } else { estimate.rounds })?;
            if rubric.rounds <= estimate.rounds {
                return text.map(Some);
            }
            estimate.rounds = rubric.rounds;
        }
    }

    fn grade_once(
        &self,
        upload: &Path,
        estimate: &Estimate,
        pause: &Pause,
        session: &Session,
    ) -> Result<String> {
        let (rubric, scale) = (read_public(&self.folder, estimate.rounds)?, self.folder.join(SCALE));
        let grader = |folder: &Path| {
            let mut grader = Grader::in_games(&rubric, self.setups.clone(), folder, session)?;
            grader.pause = Some(pause);
            grader.with_scale()
        };
        // The bots of the scale play once for all students.
        grader(&scale)?;
        for file in list_files(&scale) {
            files::write(
                &estimate.store.join(&file),
                std::fs::read(scale.join(&file)).or_cannot_read(&scale)?,
            )?;
        }
        SingleGrade::by(grader(&estimate.store)?, &rubric, upload).map(|grade| grade.to_text())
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
