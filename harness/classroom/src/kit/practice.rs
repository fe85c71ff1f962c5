//! The part of a kit that plays with Python alone.

use std::path::Path;

use serde_json::json;
use toml::Table;
use umatobi_agents::Builtin;
use umatobi_build::Language;
use umatobi_game::{Forecast, GameSetup, solved};
use umatobi_sdk::Outcome;
use umatobi_sdk::source::{PYTHON_FOR_KITS, PYTHON_PACKAGE};
use umatobi_system::{Result, files};

use crate::public_rubric;
use crate::rubric::{Anchor, DEFAULT_PANEL, Measure, Rubric};

pub(super) const SOLVER: &str = "opponents/perfect_play.py";
/// The value of `umatobi.DRAW` in Python.
const DRAW: usize = 2;

pub(super) fn add_module(root: &Path, with_solver: bool) -> Result<()> {
    for (path, text) in PYTHON_PACKAGE.into_iter().chain(PYTHON_FOR_KITS) {
        files::write(&root.join(path), text)?;
    }
    if with_solver {
        files::write(&root.join(SOLVER), include_str!("../../templates/kit/perfect_play.py"))?;
    }
    Ok(())
}

/// Writes `play.py`, and the public rubric as JSON with what else `_assignment.py` lists.
pub(super) fn add_script(
    root: &Path,
    mut public: Table,
    rubric: &Rubric,
    setups: &[GameSetup],
) -> Result<()> {
    public.entry("panel").or_insert_with(|| public_rubric::panel_of(&DEFAULT_PANEL).into());
    let mut data = json!(public);
    let starter = setups.iter().map(|setup| setup.game.starter()).max().unwrap_or_default();
    data["starter"] = starter.code(Language::Python).1.into();
    // A game that starts lost is not graded, and `play.py` must know which those are without a solver.
    for setup in setups.iter().filter(|setup| setup.game.is_solved()) {
        let forecasts =
            (1..=rubric.rounds).filter(|_| setup.game.has_forecasts()).map(|round| forecast(setup, round));
        data["forecasts"][&setup.label] = forecasts.collect::<Result<Vec<_>>>()?.into();
    }
    if rubric.has_perfect_top(setups) {
        data["scale"]["top"] = json!([Builtin::DpOptimal.name()]);
    }
    files::write(&root.join("umatobi/_assignment.json"), format!("{data}\n"))?;
    files::write(&root.join("play.py"), include_str!("../../templates/kit/play.py"))
}

fn forecast(setup: &GameSetup, round: u32) -> Result<usize> {
    Ok(match solved(&*setup.rules.round(round)?.position)?.forecast {
        Forecast::Outcome(Outcome::Win(seat)) => seat.index(),
        _ => DRAW,
    })
}

/// Whether some of the grade rests on perfect play.
pub(super) fn needs_solver(rubric: &Rubric) -> bool {
    let anchors = rubric.scale.iter().flatten().filter_map(|anchor| match anchor {
        Anchor::Bot { source, .. } => Some(source),
        _ => None,
    });
    let mut bots = rubric.panel.iter().map(|opponent| &opponent.value).chain(anchors);
    bots.any(|bot| bot.agent().is_some_and(Builtin::needs_solution))
        || rubric.parts.iter().any(|&(measure, _)| measure == Measure::Accuracy)
}
