//! The languages that bots are built from.

use umatobi_system::files::extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    C,
    Cpp,
    Python,
    Java,
}

impl Language {
    pub const ALL: [Language; 5] =
        [Language::Rust, Language::C, Language::Cpp, Language::Python, Language::Java];

    /// The language of a file that can be a bot's main one. A notebook is in Python.
    pub fn of(path: &str) -> Option<Language> {
        match &*extension(path) {
            "rs" => Some(Language::Rust),
            "c" => Some(Language::C),
            "cpp" | "cc" | "cxx" => Some(Language::Cpp),
            "py" | "ipynb" => Some(Language::Python),
            "java" => Some(Language::Java),
            _ => None,
        }
    }

    /// The word for it in `--lang` and in CSV files.
    pub fn keyword(self) -> &'static str {
        ["rust", "c", "cpp", "python", "java"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Rust", "C", "C++", "Python", "Java"][self as usize]
    }

    /// The extensions of its source files.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Language::Rust => &["rs"],
            Language::C => &["c", "h"],
            Language::Cpp => &["cpp", "cc", "cxx", "c", "h", "hpp"],
            Language::Python => &["py"],
            Language::Java => &["java"],
        }
    }
}

/// Whether a file is code or a manifest, and not data.
pub fn is_source(path: &str) -> bool {
    let extension = extension(path);
    ["toml", "ipynb"].contains(&&*extension)
        || Language::ALL.iter().any(|language| language.extensions().contains(&&*extension))
}
