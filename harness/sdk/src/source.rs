//! The SDK is on no registry, so the `umatobi` program carries it and writes it beside new bots.

macro_rules! files {
    ($($path:literal,)+ [$($module:ident: $game:ty),+]) => {
        &[
            ("Cargo.toml", include_str!("../Cargo.toml.in")),
            // The copy has no need to copy itself.
            ("src/source.rs", "//! Empty in this copy of the SDK.\n"),
            $((concat!("src/", $path), include_str!($path)),)+
            $((
                concat!("src/games/", stringify!($module), ".rs"),
                include_str!(concat!("games/", stringify!($module), ".rs")),
            ),)+
        ]
    };
}

/// The files of a stand-alone copy of this crate, by path.
pub const RUST: &[(&str, &str)] = crate::all_games!(files {
    "abi.rs",
    "agent.rs",
    "custom/any_game.rs",
    "custom/game.rs",
    "custom/json.rs",
    "custom/mod.rs",
    "custom/picture.rs",
    "custom/rules.rs",
    "custom/settings.rs",
    "custom/table.rs",
    "custom/typed.rs",
    "game.rs",
    "games/mod.rs",
    "lib.rs",
    "plugin/mod.rs",
    "plugin/panics.rs",
    "plugin/playable.rs",
    "random.rs",
    "testing.rs",
});

/// `umatobi.h`, the SDK for C.
pub const C: &str = include_str!("../umatobi.h");

/// The rules for Python. This is the package's main file, which also works alone as `umatobi.py`.
pub const PYTHON: &str = include_str!("../umatobi/__init__.py");

macro_rules! python {
    ($($name:literal),+) => {
        [$((concat!("umatobi/", $name), include_str!(concat!("../umatobi/", $name)))),+]
    };
}

/// The package `umatobi` for Python as bots get it, by path.
pub const PYTHON_PACKAGE: [(&str, &str); 15] = python!(
    "__init__.py",
    "_assignment.py",
    "_clock.py",
    "_course.py",
    "_pictures.py",
    "_players.py",
    "_practice.py",
    "_referee.py",
    "_results.py",
    "_rules.py",
    "_streams.py",
    "_values.py",
    "_views.py",
    "_workspace.py",
    "py.typed"
);

/// The rest of the package, which a kit has too. It holds the opponents' code, so no bot gets it.
pub const PYTHON_FOR_KITS: [(&str, &str); 4] = python!("_agents.py", "_grade.py", "_kit.py", "_watch.py");

/// The package `umatobi` for Java, by path.
pub const JAVA: [(&str, &str); 3] = [
    ("umatobi/Json.java", include_str!("../java/umatobi/Json.java")),
    ("umatobi/Runner.java", include_str!("../java/umatobi/Runner.java")),
    ("umatobi/Turn.java", include_str!("../java/umatobi/Turn.java")),
];
