//! `rubric.toml`: what is played for a grade, and what each part of it is worth.

use std::path::{Path, PathBuf};

use umatobi_agents::Builtin;
use umatobi_build::{BotSource, Origin};
use umatobi_commands::tournament::{
    Document, Value, Weighted, read_course, read_limits, read_seed, read_weighted_bots, read_weighted_games,
};
use umatobi_game::{GameSetup, GameSpec, Limits, Seed};
use umatobi_system::text::{folded, keyword, quoted};
use umatobi_system::{Course, Digest, Result, names};

use crate::intake::Expectations;
use crate::term::Term;

/// The opponents of a rubric that names none, from the weakest. Each can be a part of its own.
pub(crate) const DEFAULT_PANEL: [Builtin; 4] = {
    let [random, greedy, perfect, noisy] = Builtin::EXACT;
    [random, greedy, noisy, perfect]
};

const KEYS: [&str; 21] = [
    "title",
    "remark",
    "points",
    "seed",
    "rounds",
    "late_penalty",
    "packages",
    "precision",
    "panel_forfeits",
    "games",
    "panel",
    "weights",
    "scale",
    "manual",
    "limits",
    "crates",
    "ladder",
    "extensions",
    "adapter",
    "submission",
    "python",
];

/// The columns of `adjustments.csv`, which no manual part may be named like.
pub(crate) const ADJUSTMENT_COLUMNS: [&str; 6] =
    ["id", "name", "late_penalty", "override", "reason", "notes"];

/// The key under `[weights]`, and the column in `grades.csv`, of the part that goes by rank.
pub(crate) const TOURNAMENT_PART: &str = "tournament";

/// What a part of the grade is earned by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    /// The score against the default panel's agent at this index.
    Against(usize),
    /// The score against the whole panel.
    Strength,
    Accuracy,
    NoForfeits,
}

impl Measure {
    pub const ALL: [Measure; 7] = {
        use Measure::*;
        [Against(0), Against(1), Against(2), Against(3), Strength, Accuracy, NoForfeits]
    };

    /// Its key under `[weights]`, and its column in `grades.csv`.
    pub fn key(self) -> &'static str {
        match self {
            Measure::Against(agent) => DEFAULT_PANEL[agent].name(),
            Measure::Strength => "strength",
            Measure::Accuracy => "accuracy",
            Measure::NoForfeits => "no_forfeits",
        }
    }
}

/// One thing that stands at an end of the scale.
pub(crate) enum Anchor {
    Score(f64),
    Bot {
        name: String,
        source: BotSource,
    },
    /// The Python bot that `umatobi new` writes.
    Starter,
    /// A bot that always plays the first legal move, which is a strategy of sorts in some games.
    FirstMove,
}

/// What a game counts as if one of the panel forfeits it. Unless the rubric says, its student has no grade.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PanelForfeits {
    Win,
    LeftOut,
}

impl PanelForfeits {
    pub const KEYS: [&str; 2] = ["win", "left-out"];
}

pub struct Rubric {
    pub title: String,
    /// What `check --rubric` tells a student along with the grade.
    pub(crate) remark: String,
    pub points: f64,
    pub games: Vec<Weighted<GameSpec>>,
    pub limits: Limits,
    pub course: Course,
    pub term: Term,
    /// The real path of the file, which no copy of a game or a bot may include.
    pub file: Option<PathBuf>,
    pub(crate) seed: Seed,
    /// Whether the seed is its own, and not one to practise with.
    pub(crate) has_own_seed: bool,
    /// With `precision`, these are the most rounds.
    pub rounds: u32,
    /// A bot plays until its grade is known to within so many points.
    pub(crate) precision: Option<f64>,
    pub(crate) panel_forfeits: Option<PanelForfeits>,
    pub panel: Vec<Weighted<BotSource>>,
    pub(crate) has_own_panel: bool,
    /// The parts that the games decide, and those that the teacher marks, each with its points.
    pub(crate) parts: Vec<(Measure, f64)>,
    pub(crate) manual: Vec<(String, f64)>,
    /// The points that go by rank in the class's tournament.
    pub(crate) tournament: f64,
    /// What earns nothing, and what earns everything. Of several, the best counts.
    pub(crate) scale: [Vec<Anchor>; 2],
    pub late_penalty: f64,
    /// The modules that a Python bot may count on.
    pub(crate) packages: Vec<String>,
    /// The dependencies that a Rust bot may have, as a manifest gives them.
    pub(crate) crates: toml::Table,
}

impl Rubric {
    /// `spare_seed` serves a rubric from which the teacher has removed the seed.
    pub fn read(path: &Path, spare_seed: Option<&Seed>) -> Result<Rubric> {
        Document::read(path)?.parse(|root| {
            let rubric = Rubric { file: path.canonicalize().ok(), ..Rubric::from_root(&root, spare_seed)? };
            let Some(name) = rubric.exposed_game() else { return Ok(rubric) };
            Err(root.key_error(format!(
                "every bot may read the folder of the game {}, and this rubric or one of its bots is in there; \
                 keep them apart",
                quoted(name)
            )))
        })
    }

    /// With chance or payoffs, not even perfect play earns everything. So unless the scale has a top, it stands there.
    pub(crate) fn has_perfect_top(&self, setups: &[GameSetup]) -> bool {
        self.scale[1].is_empty()
            && setups.iter().any(|setup| setup.game.is_solved() && !setup.game.has_forecasts())
    }

    fn from_root(root: &Value, spare_seed: Option<&Seed>) -> Result<Rubric> {
        let [
            title,
            remark,
            points,
            seed,
            rounds,
            late_penalty,
            packages,
            precision,
            panel_forfeits,
            sections @ ..,
        ] = root.fields(KEYS)?;
        let [games, panel, weights, scale, manual, limits, crates, ladder, extensions, course @ ..] =
            sections;
        let lacks = |what: &str| root.key_error(format!("the rubric lacks {what}"));
        let points =
            points.ok_or_else(|| lacks("its points; add `points = 100` at the top"))?.number(0.01..=1e6)?;
        let has_own_seed = seed.is_some();
        let seed = seed.map(|seed| read_seed(&seed)).transpose()?.or(spare_seed.cloned());
        let seed = seed.ok_or_else(|| lacks("a seed; add `seed = \"a long secret phrase\"` at the top"))?;
        let rounds =
            rounds.ok_or_else(|| lacks("its rounds; add `rounds = 20` at the top"))?.whole(1..=10_000)?;
        let games = games.map_or(Ok(Vec::new()), |games| read_weighted_games(&games))?;
        if games.is_empty() {
            return Err(lacks("games; add a line `label = \"spec\"` under [games]"));
        }
        let weights = weights
            .ok_or_else(|| lacks("[weights]; add that line, and under it one such as `strength = 1`"))?;
        let manual = manual.map_or(Ok(Vec::new()), |manual| read_manual(&manual, points))?;
        let played_points = points - manual.iter().map(|(_, worth)| worth).sum::<f64>();
        let (parts, tournament) = read_parts(&weights, panel.is_some(), played_points)?;
        let crates = crates.map_or(Ok(Vec::new()), |crates| crates.entries())?;
        let game_crates = games.iter().filter_map(|game| game_crate(&game.value).map(Ok));
        let packages = packages.map_or(Ok(Vec::new()), |names| names.items())?;
        let has_own_panel = panel.is_some();
        let panel = panel.map_or(Ok(default_panel()), |panel| read_panel(&panel))?;
        let opponents: Vec<&str> = panel.iter().map(|opponent| opponent.name.as_str()).collect();
        Ok(Rubric {
            term: Term::read(ladder, extensions, &opponents)?,
            title: title.map_or(Ok("Bot tournament".to_owned()), |title| read_title(&title))?,
            remark: remark.map_or(Ok(""), |remark| remark.text())?.trim().to_owned(),
            points,
            limits: limits.map_or(Ok(Limits::default()), |limits| read_limits(&limits))?,
            file: None,
            seed,
            has_own_seed,
            rounds,
            precision: precision.map(|precision| precision.number(0.0001..=points)).transpose()?,
            panel_forfeits: panel_forfeits.map(read_panel_forfeits).transpose()?,
            course: read_course(course)?,
            parts,
            tournament,
            has_own_panel,
            panel,
            manual,
            scale: scale.map_or(Ok(Default::default()), |scale| read_scale(&scale))?,
            late_penalty: late_penalty.map_or(Ok(0.0), |penalty| penalty.number(0.0..=points))?,
            packages: packages.iter().map(read_package).collect::<Result<_>>()?,
            crates: crates.iter().map(read_crate).chain(game_crates).collect::<Result<_>>()?,
            games,
        })
    }

    pub(crate) fn expectations(&self) -> Result<Expectations<'_>> {
        Expectations::new(&self.crates, &self.course)
    }

    /// Adds every number that turns games into points.
    pub(crate) fn add_numbers(&self, mut digest: Digest) -> Digest {
        let mut numbers = vec![
            self.points,
            self.late_penalty,
            self.tournament,
            self.rounds.into(),
            self.precision.unwrap_or(0.0),
        ];
        numbers.push(self.panel_forfeits.map_or(0.0, |choice| f64::from(1 + choice as u8)));
        numbers.extend(
            self.games
                .iter()
                .map(|game| game.weight)
                .chain(self.panel.iter().map(|opponent| opponent.weight)),
        );
        for end in &self.scale {
            let scores =
                end.iter().map(|anchor| if let Anchor::Score(score) = anchor { *score } else { -1.0 });
            numbers.push(scores.fold(-1.0, f64::max));
        }
        let manual = self.manual.iter().map(|(name, worth)| (name.as_str(), *worth));
        for (name, worth) in manual.chain(self.parts.iter().map(|&(measure, worth)| (measure.key(), worth))) {
            digest = digest.field(name);
            numbers.push(worth);
        }
        numbers.into_iter().map(f64::to_le_bytes).fold(digest, Digest::field)
    }

    /// Makes it quick enough for a student to wait for: a few rounds, in place of as many as its precision takes.
    pub fn shorten(&mut self) {
        if self.precision.take().is_some() {
            self.rounds = self.rounds.min(20);
        }
    }

    /// The points that the games decide.
    pub(crate) fn played_points(&self) -> f64 {
        self.parts.iter().map(|(_, worth)| worth).sum()
    }

    /// The paths of the teacher's own bots.
    pub(crate) fn bot_paths(&self) -> impl Iterator<Item = &Path> {
        let anchors = self.scale.iter().flatten().filter_map(|anchor| match anchor {
            Anchor::Bot { source, .. } => Some(source),
            _ => None,
        });
        self.panel.iter().map(|opponent| &opponent.value).chain(anchors).filter_map(|bot| match &bot.origin {
            Origin::Path(path) | Origin::Command { dir: Some(path), .. } => Some(path.as_path()),
            _ => None,
        })
    }

    pub(crate) fn game_paths(&self) -> impl Iterator<Item = &Path> {
        self.games.iter().filter_map(|game| game.value.path())
    }

    /// Finds a game whose folder holds something that students must not read.
    fn exposed_game(&self) -> Option<&str> {
        let secrets: Vec<&Path> = self.bot_paths().chain(self.file.as_deref()).collect();
        let holds_one = |folder: &Path| secrets.iter().any(|secret| secret.starts_with(folder));
        self.games
            .iter()
            .map(|game| &game.value)
            .find(|game| game.path().is_some_and(holds_one))
            .map(GameSpec::name)
    }
}

fn read_title(value: &Value) -> Result<String> {
    let title = value.text()?.trim();
    names::check("title", &title.replace('/', " ")).map_err(|error| value.error(error))?;
    Ok(title.to_owned())
}

fn default_panel() -> Vec<Weighted<BotSource>> {
    DEFAULT_PANEL
        .map(|agent| Weighted { name: agent.name().into(), value: BotSource::builtin(agent), weight: 1.0 })
        .into()
}

fn read_panel(section: &Value) -> Result<Vec<Weighted<BotSource>>> {
    let panel = read_weighted_bots(section)?;
    match panel.len() {
        1..=20 => Ok(panel),
        _ => Err(section
            .key_error("a panel has 1 to 20 opponents; write a line such as `greedy = \"greedy\"` for each")),
    }
}

fn read_panel_forfeits(value: Value) -> Result<PanelForfeits> {
    match keyword(value.text()?, PanelForfeits::KEYS) {
        Some("win") => Ok(PanelForfeits::Win),
        Some(_) => Ok(PanelForfeits::LeftOut),
        None => {
            Err(value
                .error("give \"win\" to count such a game for the student, or \"left-out\" to leave it out"))
        }
    }
}

/// Shares the points out by the weights. A part that is not listed counts for nothing. The tournament's share
/// comes apart from those that a bot earns alone.
fn read_parts(section: &Value, has_own_panel: bool, points: f64) -> Result<(Vec<(Measure, f64)>, f64)> {
    let keys: [&str; 8] =
        std::array::from_fn(|index| Measure::ALL.get(index).map_or(TOURNAMENT_PART, |measure| measure.key()));
    let [measures @ .., tournament] = section.fields(keys)?;
    let mut weights = Vec::new();
    for (measure, value) in Measure::ALL.into_iter().zip(measures) {
        let Some(value) = value else { continue };
        if has_own_panel && matches!(measure, Measure::Against(_)) {
            return Err(value.key_error(
                "with a [panel], weigh each opponent there, and the whole panel here as `strength`",
            ));
        }
        weights.push((measure, value.number(0.0..=1e6)?));
    }
    weights.retain(|&(_, weight)| weight > 0.0);
    let tournament = tournament.map_or(Ok(0.0), |weight| weight.number(0.0..=1e6))?;
    let total = weights.iter().map(|(_, weight)| weight).sum::<f64>() + tournament;
    if total == 0.0 {
        return Err(section.key_error("nothing counts; give at least one part a weight above 0"));
    }
    let parts = weights.into_iter().map(|(measure, weight)| (measure, weight / total * points));
    Ok((parts.collect(), tournament / total * points))
}

fn read_manual(section: &Value, points: f64) -> Result<Vec<(String, f64)>> {
    let mut parts: Vec<(String, f64)> = Vec::new();
    for entry in section.entries()? {
        names::check("part", entry.key).map_err(|error| entry.key_error(error))?;
        let is_taken = parts.iter().any(|(name, _)| folded(name) == folded(entry.key));
        if is_taken || keyword(entry.key, ADJUSTMENT_COLUMNS).is_some() {
            return Err(entry.key_error(
                "adjustments.csv has a column of this name already; call the part something else",
            ));
        }
        parts.push((entry.key.to_owned(), entry.number(0.01..=points)?));
    }
    if parts.iter().map(|(_, worth)| worth).sum::<f64>() < points {
        Ok(parts)
    } else {
        Err(section
            .key_error(format!("these parts take all of the {points} points; leave some for the games")))
    }
}

fn read_scale(section: &Value) -> Result<[Vec<Anchor>; 2]> {
    let anchor = |value: &Value| {
        let Ok(text) = value.text() else {
            let wrong = |_| value.error("give a bot in quotes, or a score from 0 to 1, such as 0.6 for 60%");
            return value.number(0.0..=1.0).map(Anchor::Score).map_err(wrong);
        };
        match keyword(text, ["starter", "first-move"]).filter(|_| !value.base().join(text.trim()).exists()) {
            Some("starter") => return Ok(Anchor::Starter),
            Some(_) => return Ok(Anchor::FirstMove),
            None => {}
        }
        let source = BotSource::parse(text, "", value.base()).map_err(|error| value.error(error))?;
        Ok(Anchor::Bot { name: text.trim().to_owned(), source })
    };
    let end = |end: Option<Value>| {
        end.map_or(Vec::new(), |end| end.items().unwrap_or(vec![end]))
            .iter()
            .map(anchor)
            .collect::<Result<_>>()
    };
    let [bottom, top] = section.fields(["bottom", "top"])?;
    Ok([end(bottom)?, end(top)?])
}

fn read_package(value: &Value) -> Result<String> {
    let name = value.text()?.trim();
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if name.split('.').all(is_word) {
        Ok(name.to_owned())
    } else {
        Err(value.error("give the name that follows `import`, such as \"sklearn\", without a version"))
    }
}

fn read_crate(entry: &Value) -> Result<(String, toml::Value)> {
    if entry.key.is_empty()
        || !entry.key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    {
        return Err(entry.key_error(format!(
            "{} is not a crate's name; write a line such as `rand = \"0.9\"`",
            quoted(entry.key)
        )));
    }
    let [version, features] =
        if entry.is_table() { entry.fields(["version", "features"])? } else { [Some(entry.clone()), None] };
    let version = version.ok_or_else(|| entry.error("give the crate's `version` too"))?.text()?;
    let features =
        features.map_or(Ok(Vec::new()), |features| features.items()?.iter().map(Value::text).collect())?;
    Ok((entry.key.to_owned(), toml::toml! { version = version features = features }.into()))
}

/// A Rust bot may depend on the crate of a game in Rust, which then is the teacher's own.
fn game_crate(game: &GameSpec) -> Option<(String, toml::Value)> {
    let manifest: toml::Table =
        std::fs::read_to_string(game.path()?.join("Cargo.toml")).ok()?.parse().ok()?;
    let path = game.path()?.to_str()?;
    Some((manifest.get("package")?.get("name")?.as_str()?.to_owned(), toml::toml! { path = path }.into()))
}
