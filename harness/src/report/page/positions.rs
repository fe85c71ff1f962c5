//! The positions of one game, as the page's drawings take them.

use super::DRAWINGS;
use crate::games::Hosted;

/// Shorter lists are not worth abbreviating.
const LONG_LIST: usize = 12;

pub(super) struct Positions {
    start: String,
    /// Whether the page can draw this game. If not, it shows the terminal's drawing.
    drawn: bool,
}

impl Positions {
    pub fn new<G: Hosted>(start: &G) -> Positions {
        let drawn = DRAWINGS.contains(&format!("drawings.{} =", G::NAME));
        Positions { start: if drawn { json(start) } else { start.draw() }, drawn }
    }

    pub fn start(self) -> String {
        self.start
    }

    pub fn text<G: Hosted>(&self, position: &G) -> String {
        if self.drawn { abbreviated(&json(position), &self.start) } else { position.draw() }
    }
}

fn json<G: Hosted>(position: &G) -> String {
    let mut json = Vec::new();
    position.write_json(&mut json);
    String::from_utf8(json).expect("JSON is text")
}

/// Writes a first list that is the end of the start's as `{"last":LENGTH}`. Without that, a game
/// with a long row would grow with the square of its length.
fn abbreviated(position: &str, start: &str) -> String {
    fn first_list(json: &str) -> Option<[&str; 3]> {
        let (before, rest) = json.split_once('[')?;
        let (list, after) = rest.split_once(']')?;
        (!list.starts_with('[')).then_some([before, list, after])
    }
    match (first_list(position), first_list(start)) {
        (Some([before, list, after]), Some([_, whole, _]))
            if list.len() > LONG_LIST && whole.strip_suffix(list).is_some_and(|gone| gone.ends_with(',')) =>
        {
            format!("{before}{{\"last\":{}}}{after}", 1 + list.bytes().filter(|&byte| byte == b',').count())
        }
        _ => position.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_true_end_of_the_list_is_abbreviated() {
        let start = r#"{"a":[5,-10,10,10,10,10],"b":[0]}"#;
        assert_eq!(abbreviated(r#"{"a":[-10,10,10,10,10],"b":[5]}"#, start), r#"{"a":{"last":5},"b":[5]}"#);
        let unsigned = r#"{"a":[10,10,10,10,10],"b":[5]}"#;
        assert_eq!(abbreviated(unsigned, start), unsigned);
    }
}
