//! Count's settings and drawing.

use umatobi_sdk::{Count, Game, Move};

use super::{Hosted, Key, Spec, write_numbers};
use crate::text::joined;

/// The most numbers that one drawing shows on either side of the bar.
const WINDOW: u32 = 10;

impl Hosted for Count {
    const RULES: &[Key] =
        &[Key { name: "target", default: 10, most: 10_000 }, Key { name: "max_say", default: 3, most: 100 }];
    const VARIED: &str = "count:target=21,opening=3";
    const HOW_TO_PLAY: &str = "Move k says the next k numbers. Whoever says the last one loses.";

    fn shortest(spec: &Spec) -> u32 {
        spec.setting("target").div_ceil(spec.setting("max_say"))
    }

    fn longest(spec: &Spec) -> u32 {
        spec.setting("target")
    }

    fn remaining(&self) -> Option<u32> {
        Some(self.left())
    }

    fn write_json(&self, json: &mut Vec<u8>) {
        json.extend(b"{\"said\":");
        write_numbers(json, [self.said()], b',');
        json.push(b'}');
    }

    /// A bar stands after the last number said, and the target is in brackets.
    fn draw(&self) -> String {
        let (said, target) = (self.said(), self.rules().target);
        let (first, last) = (said.saturating_sub(WINDOW) + 1, target.min(said + WINDOW));
        let number = |number: u32| if number == target { format!("[{number}]") } else { number.to_string() };
        let before = (first > 1).then(|| "…".to_owned()).into_iter().chain((first..=said).map(number));
        let after = (said + 1..=last).map(number).chain((last < target).then(|| format!("… [{target}]")));
        joined(before.chain(["|".to_owned()]).chain(after), " ")
    }

    fn describe(&self, say: Move) -> String {
        let (first, last) = (self.said() + 1, self.said() + say);
        match say {
            1..=3 => format!("says {}", joined(first..=last, ", ")),
            _ => format!("says {first} to {last}"),
        }
    }
}
