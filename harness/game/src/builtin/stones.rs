//! Stones' settings, deal and drawing.

use serde::Serialize;
use serde_json::{Value, json};
use umatobi_sdk::{Game, Move, Random, Seat, Stones};
use umatobi_system::text::{counted, joined};

use super::rules::{BuiltinGame, rules};
use super::settings::{Classic, Info, Key};

/// The most balls that one drawing shows, unless a move can reach further.
const WINDOW: usize = 20;

pub const INFO: Info = Info {
    name: Stones::NAME,
    keys: &[Key { name: "max_take", default: 10, most: 100 }],
    row: Some(Key { name: "balls", default: 20, most: 10_000 }),
    varied: "stones",
    how_to_play: "Move k takes the next k balls, up to the bar, and scores their sum. The higher score wins.",
    worth: "the points that the mover still collects with perfect play",
    classics: &[
        Classic {
            name: "saiou-2",
            spec: "stones:balls=112,deal=2",
            against: "noisy-optimal:epsilon=0.1",
            story: "Saiou II: always the same row, against a bot that sometimes errs.\n\
                    The original's row and error rate are unpublished, so these are stand-ins.",
        },
        Classic {
            name: "saiou-3",
            spec: "stones:balls=112",
            against: "dp-optimal",
            story: "Saiou III: a new row each time, against a bot that never errs.",
        },
    ],
    plies: |settings| settings.get("balls").div_ceil(settings.get("max_take"))..=settings.get("balls"),
    rules: rules::<Stones>,
};

impl BuiltinGame for Stones {
    #[inline]
    fn draw_ball(random: &mut Random) -> i32 {
        *random.pick(&[10, 1, 0, -1, -10])
    }

    fn remaining(&self) -> Option<u32> {
        Some(self.row().len() as u32)
    }

    fn to_json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Json<'a> {
            row: &'a [i32],
            scores: [i32; 2],
        }
        Json { row: self.row(), scores: Seat::BOTH.map(|seat| self.score(seat)) }
    }

    /// With the row in every scene, a page would grow with the square of its length.
    fn scene(&self) -> Option<Value> {
        Some(json!({ "left": self.row().len(), "scores": self.scores() }))
    }

    /// A bar stands after the last ball within reach.
    fn draw(&self) -> String {
        let (reach, rest) = self.row().split_at(self.move_count() as usize);
        let beyond = &rest[..rest.len().min(WINDOW.saturating_sub(reach.len()))];
        let row = match (reach, rest.len() - beyond.len()) {
            ([], _) => "(no balls left)".to_owned(),
            (_, 0) => format!("{} | {}", joined(reach, " "), joined(beyond, " ")),
            (_, hidden) => format!("{} | {} … and {hidden} more", joined(reach, " "), joined(beyond, " ")),
        };
        format!("{}\nscores: A {}, B {}", row.trim_end(), self.score(Seat::First), self.score(Seat::Second))
    }

    fn describe(&self, take: Move) -> String {
        format!("takes {} for {}", counted(take.into(), "ball"), self.sum(take))
    }
}
