//! The two files of settings in a class folder. They are written once; after that they are the
//! teacher's, and only the students' lines in the tournament file are touched.

use std::path::Path;

use super::roster::Student;
use super::rubric::{DEFAULT_PANEL, Rubric};
use crate::error::{Context, Error, Result};
use crate::games::{Seed, Spec};
use crate::text::decode;
use crate::tournament::GameSource;

/// A tournament of about this many games takes a class's bots a few minutes. A course's game is far slower.
const GAMES: usize = 150_000;
const COURSE_GAMES: usize = 2000;
const NO_BOT_COMMENT: &str = "# no usable bot: ";
const ANONYMOUS: &str =
    "anonymous = true   # keeps the bots' own words, which may name a student, out of the results";

/// Without `games`, the rubric has the three built-in ones. `folder` is where it will lie.
pub(super) fn new_rubric(games: &[GameSource], folder: &Path) -> Result<String> {
    let builtin: Vec<GameSource> = Spec::varied().into_iter().map(GameSource::Builtin).collect();
    let games = if games.is_empty() { &builtin } else { games };
    let folder = folder.canonicalize().or_cannot_read(folder)?;
    let line = |(place, game): (usize, &GameSource)| {
        let earlier = games[..place].iter().filter(|other| other.name() == game.name()).count();
        let suffix = if earlier == 0 { String::new() } else { format!("-{}", earlier + 1) };
        let spec = match game {
            GameSource::Builtin(spec) => spec.to_string(),
            GameSource::Course(game) => {
                let path = pathdiff::diff_paths(&game.path, &folder).unwrap_or(game.path.clone());
                format!("{}:{}", path.display(), game.settings).trim_end_matches(':').to_owned()
            }
        };
        toml::Table::from_iter([(format!("{}{suffix}", game.name()), spec.into())]).to_string()
    };
    let grading = match games.iter().all(|game| matches!(game, GameSource::Builtin(_))) {
        true => include_str!("../../templates/class/solved.toml.in"),
        false => include_str!("../../templates/class/course.toml.in"),
    };
    Ok(include_str!("../../templates/class/rubric.toml.in")
        .replace("{seed}", Seed::draw()?.as_str())
        .replace("{grading}", grading)
        .replace("{games}", &games.iter().enumerate().map(line).collect::<String>()))
}

/// It gets a seed of its own, as that is published and the rubric's must stay secret.
pub(super) fn new_tournament(rubric: &Rubric, students: usize) -> Result<String> {
    let (agents, games) = if rubric.has_course_game() {
        (&DEFAULT_PANEL[..2], COURSE_GAMES)
    } else {
        (&DEFAULT_PANEL[..], GAMES)
    };
    let bots = students + agents.len();
    let rounds = (games / (bots * (bots - 1) * rubric.games.len())).clamp(2, 50);
    let agents: String = agents.iter().map(|agent| format!("{0} = \"{0}\"\n", agent.name())).collect();
    Ok(include_str!("../../templates/class/class.toml.in")
        .replace("{seed}", Seed::draw()?.as_str())
        .replace("{rounds}", &rounds.to_string())
        .replace("{agents}\n", &agents))
}

/// The lines of `class.toml`. It is edited as text, so that the teacher's comments and layout survive.
pub(super) struct TournamentFile(Vec<String>);

impl TournamentFile {
    pub fn read(path: &Path) -> Result<TournamentFile> {
        let refuse = |problem: &str| {
            Error::input(format!(
                "{} {problem}, or delete the file to have a new one written",
                path.display()
            ))
        };
        let text = decode(&std::fs::read(path).or_cannot_read(path)?, None)
            .map_err(|cause| refuse(&format!("{cause}; save it as UTF-8")))?;
        let lines = TournamentFile(text.lines().map(str::to_owned).collect());
        lines.bots_heading().ok_or_else(|| refuse("has no line `[bots]`; add it"))?;
        Ok(lines)
    }

    fn bots_heading(&self) -> Option<usize> {
        let setting = |line: &String| line.split('#').next().unwrap_or_default().replace([' ', '\t'], "");
        self.0.iter().position(|line| setting(line).eq_ignore_ascii_case("[bots]"))
    }

    fn lines_of<'a>(&'a mut self, student: &Student) -> impl Iterator<Item = &'a mut String> + use<'a> {
        let path = student.bot_path();
        self.0.iter_mut().filter(move |line| line.contains(&path))
    }

    /// Makes sure that the student's bot plays, unless the teacher took it out.
    pub fn add(&mut self, student: &Student) {
        let mut mentioned = student.listed;
        for line in self.lines_of(student) {
            *line = line.trim_start_matches(NO_BOT_COMMENT).to_owned();
            mentioned = true;
        }
        if !mentioned {
            let start = 1 + self.bots_heading().expect("it was there when the file was read");
            let section = self.0[start..].iter().take_while(|line| !line.trim_start().starts_with('['));
            let section = &self.0[start..start + section.count()];
            let end = section.iter().rposition(|line| !line.trim().is_empty()).map_or(0, |last| last + 1);
            self.0.insert(start + end, bot_line(student));
        }
    }

    pub fn comment_out(&mut self, student: &Student) {
        self.lines_of(student)
            .filter(|line| !line.trim_start().starts_with('#'))
            .for_each(|line| line.insert_str(0, NO_BOT_COMMENT));
    }

    /// Gives the student's line its bot's name, whatever it was called.
    pub fn rename(&mut self, student: &Student) {
        for line in self.lines_of(student) {
            let comment = [NO_BOT_COMMENT, "#"].into_iter().find(|mark| line.trim_start().starts_with(mark));
            *line = format!("{}{}", comment.unwrap_or_default(), bot_line(student));
        }
    }

    pub fn make_anonymous(&mut self) {
        self.0.retain(|line| line.split('=').next().is_none_or(|key| key.trim() != "anonymous"));
        let top = self.0.iter().take_while(|line| line.starts_with('#')).count();
        self.0.insert(top, ANONYMOUS.to_owned());
    }

    pub fn into_text(self) -> String {
        self.0.join("\n") + "\n"
    }
}

/// The student's line under `[bots]`. A name has no control character, so JSON's quoting suits TOML too.
fn bot_line(student: &Student) -> String {
    format!("{} = \"{}\"", serde_json::Value::from(student.bot.as_str()), student.bot_path())
}
