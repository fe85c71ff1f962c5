//! Reads a TOML file that a person wrote, so that every error about it can show the line.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use umatobi_system::text::{NotText, decode, grouped, keyword, quoted, unknown};
use umatobi_system::{Error, Result, files};

const MOST_BYTES: u64 = 1 << 20;
/// The parser needs a few hundred bytes for each value, so their number is limited too.
const MOST_VALUES: usize = 60_000;

/// The text of a tournament file or a rubric, kept so that errors can quote it.
pub struct Document {
    path: PathBuf,
    text: String,
    line_starts: Vec<usize>,
}

/// One value of a [`Document`], or the whole of it, with its key and its position for error messages.
#[derive(Clone)]
pub struct Value<'a> {
    document: &'a Document,
    pub key: &'a str,
    key_span: Range<usize>,
    value: &'a Spanned<DeValue<'a>>,
}

impl Document {
    pub fn read(path: &Path) -> Result<Document> {
        let shown = path.display();
        let refuse = |problem: &str| Error::input(format!("{shown} {problem}"));
        let bytes = files::read_at_most(path, MOST_BYTES)
            .map_err(|error| {
                Error::input(format!("cannot read {shown}: {error}; give the path of a .toml file"))
            })?
            .ok_or_else(|| refuse("is larger than the limit of 1 MiB; is it the right file?"))?;
        let text = decode(&bytes, None).map_err(|cause| match cause {
            NotText::Malformed(line) => {
                Error::input(format!("{shown}:{line}: this is not UTF-8 or UTF-16; save the file as UTF-8"))
            }
            NotText::ZeroBytes => refuse(&format!("{cause}; save the file as UTF-8")),
        })?;
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let settings = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        if settings.flat_map(str::bytes).filter(|byte| b"=.,[{".contains(byte)).count() > MOST_VALUES {
            return Err(refuse(
                "holds more than the limit of 60,000 keys and values; \
                 a tournament has at most 2,000 bots and 64 games",
            ));
        }
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Ok(Document { path: path.to_owned(), text, line_starts })
    }

    /// Parses the file, and calls `read` with its top-level table.
    pub fn parse<T>(&self, read: impl FnOnce(Value) -> Result<T>) -> Result<T> {
        let table = DeTable::parse(&self.text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let line = self.text.lines().nth(self.line(span.start) - 1).unwrap_or_default();
            let message = error.message().trim_end();
            self.error(span, format!("{message}{}", syntax_remedy(message, line)))
        })?;
        let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        read(Value { document: self, key: "the file", key_span: 0..0, value: &root })
    }

    /// The number of the line that holds this byte, counting from 1.
    fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    fn error(&self, span: Range<usize>, message: impl Display) -> Error {
        let number = self.line(span.start);
        let start = self.line_starts[number - 1];
        let line = self.text[start..].lines().next().unwrap_or_default();
        let within = |offset: usize| (offset - start).min(line.len());
        let snippet = Snippet::source(line)
            .line_start(number)
            .path(self.path.to_string_lossy())
            .annotation(AnnotationKind::Primary.span(within(span.start)..within(span.end)));
        let report = [Level::ERROR.no_name().primary_title(message.to_string()).element(snippet)];
        if line.len() > 400 || line.is_empty() {
            return Error::input(format!("{message}\n --> {}:{number}", self.path.display()));
        }
        Error::Input(Renderer::plain().render(&report))
    }
}

fn syntax_remedy(message: &str, line: &str) -> &'static str {
    if line.contains(['“', '”', '‘', '’']) {
        "; use straight quotes (\")"
    } else if line.contains(['\u{a0}', '\u{3000}', '\u{200b}']) {
        "; this line holds an unusual blank: retype its spaces"
    } else if message.contains("duplicate") {
        "; keep one, or rename the other"
    } else if line.contains('\\') {
        "; write paths with `/`"
    } else {
        "; write `key = \"text\"` or `key = 12`, and put quotes round a key that is not plain ASCII"
    }
}

impl<'a> Value<'a> {
    pub fn error(&self, message: impl Display) -> Error {
        self.document.error(self.value.span(), message)
    }

    pub fn key_error(&self, message: impl Display) -> Error {
        self.document.error(self.key_span.clone(), message)
    }

    /// Where the key stands, as `file:line`.
    pub fn location(&self) -> String {
        format!("{}:{}", self.document.path.display(), self.document.line(self.key_span.start))
    }

    /// The folder that the file's paths are relative to.
    pub fn base(&self) -> &'a Path {
        self.document.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn expected(&self, kind: &str) -> Error {
        self.error(format!("{} must be {kind}", quoted(self.key)))
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn is_text(&self) -> bool {
        self.value.get_ref().is_str()
    }

    /// A table's values, in the file's order.
    pub fn entries(&self) -> Result<Vec<Value<'a>>> {
        let table = self.value.get_ref().as_table();
        let table = table.ok_or_else(|| self.expected("a section of `key = value` lines"))?;
        let entry = |(key, value): (&'a Spanned<std::borrow::Cow<'a, str>>, _)| Value {
            document: self.document,
            key: key.get_ref().trim(),
            key_span: key.span(),
            value,
        };
        let mut entries: Vec<_> = table.iter().map(entry).collect();
        entries.sort_by_key(|entry| entry.key_span.start);
        Ok(entries)
    }

    /// A table's values in the order of `keys`, which are all that it may hold.
    pub fn fields<const N: usize>(&self, keys: [&str; N]) -> Result<[Option<Value<'a>>; N]> {
        let mut fields = [const { None }; N];
        for entry in self.entries()? {
            let index = keys.iter().position(|&key| keyword(entry.key, [key]).is_some());
            let index = index.ok_or_else(|| entry.key_error(unknown("key", entry.key, keys)))?;
            if fields[index].replace(entry.clone()).is_some() {
                return Err(entry.key_error(format!("`{}` is given twice; keep one", keys[index])));
            }
        }
        Ok(fields)
    }

    pub fn items(&self) -> Result<Vec<Value<'a>>> {
        let items =
            self.value.get_ref().as_array().ok_or_else(|| self.expected("a list, as in [\"a\", \"b\"]"))?;
        Ok(items.iter().map(|value| Value { value, ..self.clone() }).collect())
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn boolean(&self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false, without quotes"))
    }

    /// Text as it is, or a whole number of any size in decimal.
    pub fn text_or_digits(&self) -> Result<String> {
        match self.value.get_ref() {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(number) => match i128::from_str_radix(number.as_str(), number.radix()) {
                Ok(number) => Ok(number.to_string()),
                Err(_) if number.radix() == 10 => Ok(number.as_str().trim_start_matches('+').to_owned()),
                Err(_) => Err(self.expected("written in decimal, or put in quotes")),
            },
            _ => Err(self.expected("a whole number, or text in quotes")),
        }
    }

    /// A version such as `3.10`, which a person may have typed without quotes.
    pub fn version(&self) -> Result<&'a str> {
        if let DeValue::Float(number) = self.value.get_ref() {
            Ok(number.as_str())
        } else {
            self.text().map(str::trim)
        }
    }

    /// A date or a time, which a person may have typed without quotes.
    pub fn moment(&self) -> Result<String> {
        match self.value.get_ref() {
            DeValue::Datetime(moment) => Ok(moment.to_string()),
            _ => self.text().map(|text| text.trim().to_owned()),
        }
    }

    pub fn whole(&self, range: RangeInclusive<u32>) -> Result<u32> {
        let number = self.text_or_digits().ok().and_then(|digits| digits.trim().parse().ok());
        let kind = || format!("a whole number from {} to {}", range.start(), grouped((*range.end()).into()));
        number.filter(|number| range.contains(number)).ok_or_else(|| self.expected(&kind()))
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64> {
        let digits = match self.value.get_ref() {
            DeValue::Float(number) => Some(number.as_str().to_owned()),
            _ => self.text_or_digits().ok(),
        };
        let number =
            digits.and_then(|digits| digits.trim().parse().ok()).filter(|number| range.contains(number));
        number.ok_or_else(|| self.expected(&format!("a number from {} to {}", range.start(), range.end())))
    }
}
