//! Pages of HTML, each a single file that needs no server and no network. Their templates, styles
//! and scripts are in this crate's `templates/page`.

mod bracket;
mod facts;
mod figures;
mod sample;
mod scenes;
pub mod standings;
mod viewer;

use askama::Template;
use serde::Serialize;
use umatobi_game::{GameSetup, Proof};
use umatobi_system::text::printable;
use umatobi_system::{Context, Error, Result};
pub use viewer::{Shown, ViewerData};

use self::facts::Facts;
use self::figures::Figures;
use self::standings::Table;
use super::commands::{public_seed_flag, seed_flag};
use super::game::Match;
use super::privacy::published_record;
use super::summary::{Block, Summary};
use crate::Results;

/// The name of the results page in a results folder.
pub const FILE: &str = "report.html";

macro_rules! asset {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!("../../../templates/page/", $file))),+)
    };
}

const STYLE: &str = asset!("page.css", "tables.css", "viewer.css", "pictures.css", "bracket.css");
const VIEWER: &str = asset!(
    "dom.js",
    "names.js",
    "place.js",
    "unpack.js",
    "prose.js",
    "viewer.js",
    "drawings.js",
    "pictures.js"
);

/// What `base.html` puts round every page.
pub struct Shell {
    pub title: String,
    pub style: &'static str,
    pub data: String,
    pub script: String,
}

impl Shell {
    /// Makes the shell of a page that shows games wherever it has an element with `data-game`.
    pub fn showing(title: String, games: &ViewerData) -> Result<Shell> {
        Shell::new(title, games, asset!("inline.js"))
    }

    /// Renders the page round HTML that another crate's templates have made.
    pub fn around(&self, title: &str, header: String, body: String) -> Result<String> {
        render(&FilledPage { shell: self, title, header, body })
    }

    /// `script` may use all that the viewer defines.
    pub fn new(title: String, data: &impl Serialize, script: &str) -> Result<Shell> {
        // Without a `<`, no text can end the element that holds it.
        let data = serde_json::to_string(data).or_cannot("describe a page")?.replace('<', "\\u003c");
        Ok(Shell { title, style: STYLE, data, script: [VIEWER, script].concat() })
    }
}

#[derive(Template)]
#[template(path = "page/filled.html")]
struct FilledPage<'a> {
    shell: &'a Shell,
    title: &'a str,
    header: String,
    body: String,
}

pub fn render(page: &impl Template) -> Result<String> {
    page.render().map_err(|error| Error::machine(format!("cannot render a page: {error}")))
}

#[derive(Template)]
#[template(path = "page/results.html")]
struct ResultsPage {
    shell: Shell,
    facts: Facts,
    tables: Vec<Table>,
    /// There are none unless it is a knockout.
    stages: Vec<bracket::Stage>,
    /// A bot's view joins rows of all the tables, so all have this column or none has. Some may hide it.
    has_accuracy: bool,
}

/// `setups` has each label's game. `warn` is told why a game's drawings are left out, if they are.
pub fn results(
    results: &Results,
    setups: &[GameSetup],
    summary: &Summary,
    warn: &dyn Fn(&Error),
) -> Result<String> {
    let (figures, tables) =
        (Figures::gather(results, setups, summary)?, standings::tables(&results.manifest, summary));
    for cause in figures.sample.games.undrawn.values() {
        warn(cause);
    }
    let script = asset!("standings.js", "heatmap.js", "games.js", "bot.js", "bracket.js", "router.js");
    let shell = Shell::new("Tournament results".into(), &figures, script)?;
    let has_accuracy = summary.blocks.iter().any(Block::has_accuracy);
    render(&ResultsPage {
        shell,
        facts: Facts::new(&results.manifest, summary, &figures),
        tables,
        stages: results.manifest.contest.bracket().map(bracket::stages).unwrap_or_default(),
        has_accuracy,
    })
}

#[derive(Template)]
#[template(path = "page/game.html")]
struct GamePage<'a> {
    shell: Shell,
    setup: &'a GameSetup,
    again: Reproduction,
    warning: Option<String>,
}

/// A command that shows a game again, and where to give it.
pub struct Reproduction {
    pub directions: &'static str,
    pub command: String,
}

/// A page for one game. An `anonymous` one withholds the bots' own words.
pub fn game(game: &Match, anonymous: bool, again: Reproduction, warn: &dyn Fn(&Error)) -> Result<String> {
    let Match { setup, id, .. } = game;
    let mut games =
        ViewerData::new(id.names.iter().map(String::as_str), std::slice::from_ref(setup), Proof::THOROUGH);
    games.add(Shown::new(0, id.round, [0, 1], published_record(game.record(), anonymous)));
    for cause in games.undrawn.values() {
        warn(cause);
    }
    let shell = Shell::showing(printable(&id.to_string()), &games)?;
    let command =
        again.command.replace(&seed_flag(&setup.seed), &public_seed_flag(&setup.seed, setup.game.has_luck()));
    render(&GamePage {
        shell,
        setup,
        again: Reproduction { command, ..again },
        warning: game.irreproducible(),
    })
}
