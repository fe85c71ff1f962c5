//! Stones' settings, deal and drawing.

use umatobi_sdk::{Game, Move, Random, Seat, Stones};

use super::{Classic, Hosted, Key, Spec, write_numbers};
use crate::text::{counted, joined};

/// The most balls that one drawing shows, unless a move can reach further.
const WINDOW: usize = 20;

impl Hosted for Stones {
    const RULES: &[Key] = &[Key { name: "max_take", default: 10, most: 100 }];
    const ROW: Option<Key> = Some(Key { name: "balls", default: 20, most: 10_000 });
    const VARIED: &str = "stones";
    const HOW_TO_PLAY: &str = "Move k takes the next k balls, up to the bar, and scores their sum. \
                               The higher score wins.";
    const WORTH: &str = "the points that the mover still collects with perfect play";
    const CLASSICS: &[Classic] = &[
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
    ];

    fn shortest(spec: &Spec) -> u32 {
        spec.setting("balls").div_ceil(spec.setting("max_take"))
    }

    fn longest(spec: &Spec) -> u32 {
        spec.setting("balls")
    }

    #[inline]
    fn draw_ball(random: &mut Random) -> i32 {
        *random.pick(&[10, 1, 0, -1, -10])
    }

    fn remaining(&self) -> Option<u32> {
        Some(self.row().len() as u32)
    }

    fn write_json(&self, json: &mut Vec<u8>) {
        json.extend(b"{\"row\":[");
        write_numbers(json, self.row().iter().copied(), b',');
        json.extend(b"],\"scores\":[");
        write_numbers(json, Seat::BOTH.map(|seat| self.score(seat)), b',');
        json.extend(b"]}");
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
