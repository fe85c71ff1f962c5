//! Follows Python's strings and brackets from line to line, to tell where a statement starts.

#[derive(Default)]
pub(super) struct Lexer {
    /// The quotes that will end the string that is open.
    quotes: Option<&'static str>,
    brackets: usize,
    has_backslash: bool,
}

impl Lexer {
    pub fn is_in_string(&self) -> bool {
        self.quotes.is_some()
    }

    pub fn is_between_statements(&self) -> bool {
        !self.is_in_string() && self.brackets == 0 && !self.has_backslash
    }

    /// Returns the line without its comment, and with each string cut down to one `"`.
    pub fn read(&mut self, line: &str) -> String {
        let mut code = String::new();
        let mut rest = line;
        while let Some(next) = rest.chars().next() {
            let mut length = next.len_utf8();
            if let Some(quotes) = self.quotes {
                if rest.starts_with(quotes) {
                    (self.quotes, length) = (None, quotes.len());
                } else if next == '\\' {
                    length += rest[1..].chars().next().map_or(0, char::len_utf8);
                }
            } else if let Some(quotes) =
                ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quotes| rest.starts_with(quotes))
            {
                (self.quotes, length) = (Some(quotes), quotes.len());
                code.push('"');
            } else {
                match next {
                    '#' => break,
                    '(' | '[' | '{' => self.brackets += 1,
                    ')' | ']' | '}' => self.brackets = self.brackets.saturating_sub(1),
                    _ => {}
                }
                code.push(next);
            }
            rest = &rest[length..];
        }
        self.has_backslash = code.ends_with('\\');
        code.trim().to_owned()
    }
}
