//! What the results page says about the run: how to reproduce it, and what it lacks.

use umatobi_system::text::{counted, excerpt, grouped, joined, printable};

use super::figures::Figures;
use crate::report::Summary;
use crate::report::commands::{public_seed_flag, sandbox_flag};
use crate::report::privacy::published;
use crate::{Contest, Manifest};

/// The page shows at most this many remarks. `bots.csv` has them all.
const MOST_REMARKS: usize = 1000;

/// The text round the results page's tables.
pub(super) struct Facts {
    pub headline: String,
    pub partial: Option<String>,
    /// Which games and pairs the page holds.
    pub sample: String,
    pub settings: Vec<(&'static str, String)>,
    pub games: Vec<(String, String)>,
    /// A ladder has no tournament file to run again.
    pub command: Option<String>,
    pub remarks: Vec<Remark>,
    pub more_remarks: usize,
}

/// Why a bot is left out of some labels, or that it is not reproducible there.
pub(super) struct Remark {
    pub bot: usize,
    pub name: String,
    pub labels: String,
    pub text: String,
}

impl Facts {
    pub fn new(manifest: &Manifest, summary: &Summary, figures: &Figures) -> Facts {
        let Manifest { seed, rounds, limits, sandbox, .. } = manifest;
        let has_luck = manifest.games.values().any(|game| game.has_luck());
        let is_ladder = manifest.contest == Contest::Ladder;
        let withheld =
            "Withheld, as it would give away games that are yet to be played. It is in tournament.json";
        let who = match manifest.contest {
            Contest::RoundRobin => "each played by every pair",
            Contest::Ladder => "of which each pair that meets plays a few",
            Contest::Knockout(_) => "each played in every match",
        };
        let mut settings = vec![
            ("Seed", if has_luck || is_ladder { withheld.to_owned() } else { seed.to_string() }),
            ("Rounds", format!("{}, {who} from both seats", grouped((*rounds).into()))),
            ("Time for a move", format!("{} ms", limits.move_ms)),
            ("Time to set up", format!("{} ms", limits.setup_ms)),
            ("Memory", format!("{} MB", limits.memory_mb)),
            (
                "Sandbox",
                if sandbox.wanted { sandbox.in_force.to_string() } else { "off (--no-sandbox)".into() },
            ),
            ("Program", format!("umatobi {}", excerpt(&manifest.program, 40))),
        ];
        if limits.bank_ms > 0 {
            settings.push(("Time bank for a game", format!("{} ms", limits.bank_ms)));
        }
        settings.extend(
            manifest
                .opponents
                .map(|count| ("Opponents", format!("About {count} for each bot, drawn from the seed"))),
        );
        let gauntlet = excerpt(&joined(&manifest.gauntlet, ", "), 1000);
        if !gauntlet.is_empty() {
            settings.push(("Only the pairs with", gauntlet));
        }
        let bots = counted(summary.overall().standings.len() as u64, "bot");
        Facts {
            headline: format!(
                "{bots} · {} · {}",
                counted(summary.played, "game"),
                if manifest.contest.is_round_robin() {
                    counted((*rounds).into(), "round")
                } else {
                    manifest.contest.name().to_owned()
                }
            ),
            partial: summary.partial(),
            sample: sample(summary, figures),
            settings,
            games: manifest
                .games
                .iter()
                .map(|(label, game)| (printable(label), excerpt(&game.to_string(), 1000)))
                .collect(),
            command: (!is_ladder).then(|| {
                format!(
                    "umatobi run FILE {} --rounds {rounds}{}",
                    public_seed_flag(seed, has_luck),
                    sandbox_flag(sandbox.wanted)
                )
            }),
            more_remarks: remarks(manifest).skip(MOST_REMARKS).count(),
            remarks: remarks(manifest).take(MOST_REMARKS).collect(),
        }
    }
}

fn sample(summary: &Summary, figures: &Figures) -> String {
    let (held, played) = (figures.sample.games.count() as u64, counted(summary.played, "game"));
    let games = if held == summary.played {
        format!("This page holds all {played}.")
    } else {
        format!(
            "This page holds a sample: {} of the {played}, chosen for forfeits, upsets, each bot’s worst mistakes and each pair’s first rounds.",
            grouped(held)
        )
    };
    let pairs = figures
        .paired
        .map(|best| format!(" It has the pairs among the best {best} bots; pairings.csv has them all."));
    games + &pairs.unwrap_or_default()
}

fn remarks(manifest: &Manifest) -> impl Iterator<Item = Remark> {
    manifest.bots.iter().enumerate().flat_map(move |(bot, (name, record))| {
        record.remarks().into_iter().map(move |(reason, labels)| Remark {
            bot,
            name: printable(name),
            labels: excerpt(&joined(labels, ", "), 200),
            text: reason.map_or("Not reproducible: its games may not replay.".into(), |reason| {
                format!("Left out: {}", excerpt(published(reason, manifest.anonymous), 600))
            }),
        })
    })
}
