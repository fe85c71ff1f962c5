//! A position as it is shown to people.

use crate::Picture;

/// All its text is safe to print.
pub enum Drawing {
    Board(Picture),
    /// The names and values of its fields, where a game draws nothing itself.
    Fields(Vec<(String, String)>),
    Text(String),
}

impl Drawing {
    /// Takes apart what Python and Rust write for a class by default: `Pile(coins=3)` or `Pile { coins: 3 }`.
    pub(crate) fn of_text(text: String) -> Drawing {
        let python = || fields(text.strip_suffix(')')?.split_once('(')?, "=");
        let rust = || fields(text.strip_suffix(" }")?.split_once(" { ")?, ": ");
        python().or_else(rust).filter(|_| !text.contains('\n')).map_or(Drawing::Text(text), Drawing::Fields)
    }

    pub fn board(&self) -> Option<&Picture> {
        if let Drawing::Board(picture) = self { Some(picture) } else { None }
    }
}

fn fields((class, list): (&str, &str), sign: &str) -> Option<Vec<(String, String)>> {
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    let is_divider = |c: char| {
        match (std::mem::take(&mut is_escaped), quote, c) {
            (true, ..) => {}
            (_, Some(_), '\\') => is_escaped = true,
            (_, Some(open), _) => quote = Some(open).filter(|&open| open != c),
            (_, None, '"' | '\'') => quote = Some(c),
            (_, None, '(' | '[' | '{') => depth += 1,
            (_, None, ')' | ']' | '}') => depth -= 1,
            (_, None, _) => return c == ',' && depth == 0,
        }
        false
    };
    let field = |field: &str| {
        let (name, value) = field.trim().split_once(sign).filter(|(name, _)| is_name(name))?;
        Some((name.to_owned(), value.to_owned()))
    };
    list.split(is_divider).map(field).collect::<Option<_>>().filter(|_| is_name(class))
}

#[test]
fn the_default_text_of_a_class_is_taken_apart() {
    let fields = |text: &str| match Drawing::of_text(text.into()) {
        Drawing::Fields(fields) => fields.iter().map(|(name, value)| format!("{name}|{value}")).collect(),
        _ => Vec::new(),
    };
    assert_eq!(fields("Nim(heaps=(1, 2), word='a, \\'b)')"), ["heaps|(1, 2)", "word|'a, \\'b)'"]);
    assert_eq!(fields("Nim { heaps: [1, 2], to_move: First }"), ["heaps|[1, 2]", "to_move|First"]);
    assert!(fields("3 coins (2 to take)").is_empty());
}
