//! The one page that tells a student what to do with the kit.

use serde_json::json;
use umatobi_build::Language;
use umatobi_build::find::Found;
use umatobi_game::{Game, Limits};
use umatobi_system::text::{grouped, joined};

use crate::rubric::Rubric;

/// `playable` is the label of a game that `play.py` plays, if there is one.
pub(super) fn text(rubric: &Rubric, games: &[Game], starter: &Found, playable: Option<&str>) -> String {
    let games: String =
        games.iter().map(|game| format!("**`{}`.** {}\n\n", game.brief(), game.how_to_play())).collect();
    let version = rubric.course.python.as_deref();
    let practice = playable.map_or(String::new(), |label| {
        include_str!("../../templates/kit/practice.md")
            .replace("{version}", version.unwrap_or("3.9 or newer"))
            .replace("{label}", &json!(label).to_string())
    });
    let mut notes = String::new();
    if starter.language() == Some(Language::Python) {
        if let Some(version) = version {
            notes += &format!("It is graded under Python {version}.\n");
        }
        notes += &match &rubric.packages[..] {
            [] => "Import only from Python's standard library, and `umatobi`.\n".to_owned(),
            packages => format!(
                "Besides Python's standard library and `umatobi`, it may import {}.\n",
                joined(packages, ", ")
            ),
        };
        if rubric.course.adapter.is_none() {
            let time = if rubric.limits.move_ms > 0 {
                "when the time for the move is up"
            } else {
                "when a twentieth of what is left of its budget is spent"
            };
            notes += &format!(
                "In place of watching the clock, `choose` may `yield` its best move so far. The last one is played {time}.\n"
            );
        }
    }
    let adapter = rubric.course.adapter.as_deref().and_then(|path| path.file_name()).map(|name| {
        format!(
            "The course's `{}` calls your code. Grading uses the teacher's copy of it, so leave it as it is.\n",
            name.to_string_lossy()
        )
    });
    include_str!("../../templates/kit/README.md")
        .replace("{time}", &time(rubric.limits))
        .replace("{setup_ms}", &grouped(rubric.limits.setup_ms.into()))
        .replace("{memory_mb}", &grouped(rubric.limits.memory_mb.into()))
        .replace("{notes}\n", &notes)
        .replace("{practice}", &(adapter.unwrap_or_default() + &practice))
        .replace("{file}", &starter.path())
        .replace("{games}\n", &games)
        .replace("{title}", &rubric.title)
}

fn time(limits: Limits) -> String {
    let [per_move, bank] = [limits.move_ms, limits.bank_ms].map(|limit| grouped(limit.into()));
    match (limits.move_ms, limits.bank_ms) {
        (0, _) => format!("{bank} ms of processor time for all its moves in a game"),
        (_, 0) => format!("{per_move} ms of processor time for each move"),
        _ => format!("{per_move} ms of processor time for each move with a bank of {bank} ms a game"),
    }
}
