//! Copies an agent crate and its path dependencies into one folder that builds by itself.
//!
//! Each manifest is rewritten from the parts that a library needs. So the hash covers all that
//! is compiled, the build reads nothing of the user's, and no `.cargo/config.toml`,
//! `rust-toolchain.toml` or profile of a bot's affects the build.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use toml::{Table, Value};
use umatobi_system::text::{decode, quoted};
use umatobi_system::{Error, Result, files};

use crate::copy::{copy_file, copy_folder, unreadable};
use crate::find::SDK_CRATE;

pub(crate) const LIBRARY_ROOT: &str = "src/lib.rs";
/// The folder for path dependencies. Hidden files are never copied, so no bot has one of this name.
pub(crate) const DEPENDENCIES: &str = ".deps";
const OWN_SDK: &str = "sdk";
const MOST_CRATES: usize = 64;

/// Copies the crate at `root` into `folder`. Returns whether it needs anything from a registry. `library`
/// is the crate's root file, unless its manifest names one. `games` are the crates of the games that are
/// played, which take the place of any copies of them among the dependencies.
pub(crate) fn copy_crate(
    root: &Path,
    library: &str,
    games: &[PathBuf],
    folder: &Path,
    skip: &dyn Fn(&Path) -> bool,
) -> Result<bool> {
    let mut graph = CrateGraph::read(root, library, &[], false)?;
    let copies = game_copies(&graph.crates[1..], games);
    if !copies.is_empty() {
        graph = CrateGraph::read(root, library, &copies, false)?;
    }
    // Cargo refuses two copies of the SDK, such as a bot's and that of the game it depends on. Either
    // may be too old for the other crate, so ours replaces both.
    if graph.sdk_copies.len() > 1 {
        graph = CrateGraph::read(root, library, &copies, true)?;
    }
    for (index, (path, manifest)) in graph.crates.iter().zip(&graph.manifests).enumerate() {
        let copy = folder.join(if index == 0 { String::new() } else { format!("{DEPENDENCIES}/{index}") });
        let is_left_out = |inner: &Path| inner.join("Cargo.toml").is_file() || inner.ends_with("Cargo.lock");
        copy_folder(path, &copy, &|inner| skip(inner) || is_left_out(inner))?;
        files::write(&copy.join("Cargo.toml"), super::manifest::to_text(manifest))?;
    }

    let lock = Crate::read(root)?.workspace_folder.join("Cargo.lock");
    if graph.uses_registry && lock.is_file() {
        copy_file(&lock, &folder.join("Cargo.lock"))?;
    }
    Ok(graph.uses_registry)
}

/// A dependency that is a copy of a game's crate. Its rules may be older than those that are played.
#[derive(Clone)]
struct GameCopy {
    copy: PathBuf,
    game: PathBuf,
}

/// A copy is known by its package's name, unless several of the games have that name.
fn game_copies(dependencies: &[PathBuf], games: &[PathBuf]) -> Vec<GameCopy> {
    let name = |folder: &Path| table(&read_manifest(folder).ok()?, "package")?.get("name").cloned();
    let mut copies = Vec::new();
    for copy in dependencies {
        let namesakes: Vec<&PathBuf> = games.iter().filter(|game| name(game) == name(copy)).collect();
        if let [game] = namesakes[..] {
            copies.push(GameCopy { copy: copy.clone(), game: game.clone() });
        }
    }
    copies
}

/// The manifest of Rust files that have none. It names the SDK without a path, and so gets ours.
pub fn default_manifest() -> Table {
    toml::toml! {
        [package]
        name = "bot"
        version = "0.0.0"
        edition = "2024"
        [dependencies]
        umatobi-sdk = "*"
    }
}

/// Adds our SDK to a copied crate. It comes after the hash, so that a new release of umatobi does
/// not make every bot a changed one.
pub(crate) fn add_sdk(copy: &Path) -> Result<()> {
    write_sdk(&copy.join(DEPENDENCIES).join(OWN_SDK))
}

/// Writes this program's own copy of the SDK as a crate.
pub fn write_sdk(folder: &Path) -> Result<()> {
    umatobi_sdk::source::RUST.iter().try_for_each(|(path, text)| files::write(&folder.join(path), text))
}

/// A manifest, with the workspace that it may inherit from.
struct Crate {
    folder: PathBuf,
    manifest: Table,
    workspace: Table,
    workspace_folder: PathBuf,
}

impl Crate {
    fn read(folder: &Path) -> Result<Crate> {
        let has_manifest = folder.join("Cargo.toml").symlink_metadata().is_ok();
        let manifest = if has_manifest { read_manifest(folder)? } else { default_manifest() };
        let workspace = |folder: &Path| {
            Some((table(&read_manifest(folder).ok()?, "workspace")?.clone(), folder.to_owned()))
        };
        let (workspace, workspace_folder) =
            folder.ancestors().find_map(workspace).unwrap_or((Table::new(), folder.to_owned()));
        Ok(Crate { folder: folder.to_owned(), manifest, workspace, workspace_folder })
    }

    /// The workspace's value for a key that says `workspace = true`.
    fn inherited(&self, section: &str, key: &str, value: &Value) -> Result<Option<&Value>> {
        if value.get("workspace").is_none() {
            return Ok(None);
        }
        let found = self.workspace.get(section).and_then(|section| section.get(key));
        let missing = || {
            Error::bot(format!(
                "its Cargo.toml takes {} from a workspace that is not there; spell it out",
                quoted(key)
            ))
        };
        found.map(Some).ok_or_else(missing)
    }
}

fn read_manifest(folder: &Path) -> Result<Table> {
    let path = folder.join("Cargo.toml");
    if !path.metadata().is_ok_and(|file| file.is_file() && file.len() <= 1 << 20) {
        return Err(Error::bot("its Cargo.toml is not a file of at most 1 MiB"));
    }
    let text = decode(&std::fs::read(&path).map_err(|error| unreadable(&path, &error))?, None)
        .map_err(|cause| Error::bot(format!("its Cargo.toml {cause}; save it as UTF-8")))?;
    text.parse().map_err(|error: toml::de::Error| {
        let line = 1 + text
            .bytes()
            .take(error.span().map_or(0, |span| span.start))
            .filter(|&byte| byte == b'\n')
            .count();
        Error::bot(format!("Cargo.toml:{line} is not valid TOML: {}", error.message().trim_end()))
    })
}

fn table<'a>(parent: &'a Table, key: &str) -> Option<&'a Table> {
    parent.get(key)?.as_table()
}

fn pick(from: Option<&Table>, keys: &[&str]) -> Table {
    keys.iter().filter_map(|&key| Some((key.to_owned(), from?.get(key)?.clone()))).collect()
}

/// The bot's crate and the path dependencies found so far. Crate number N is copied to `.deps/N`.
#[derive(Default)]
struct CrateGraph {
    crates: Vec<PathBuf>,
    /// The rewritten manifest of each crate.
    manifests: Vec<Table>,
    uses_registry: bool,
    /// The folders in `.deps` that hold an SDK.
    sdk_copies: BTreeSet<String>,
    replaces_sdk: bool,
    game_copies: Vec<GameCopy>,
    /// The root file of the bot's crate.
    library: String,
}

impl CrateGraph {
    fn read(root: &Path, library: &str, game_copies: &[GameCopy], replaces_sdk: bool) -> Result<CrateGraph> {
        let mut graph = CrateGraph {
            crates: vec![root.to_owned()],
            replaces_sdk,
            game_copies: game_copies.to_vec(),
            library: library.to_owned(),
            ..CrateGraph::default()
        };
        while let Some(path) = graph.crates.get(graph.manifests.len()) {
            let manifest = graph.rewrite(&Crate::read(path)?, graph.manifests.is_empty())?;
            graph.manifests.push(manifest);
        }
        Ok(graph)
    }

    fn rewrite(&mut self, original: &Crate, is_bot: bool) -> Result<Table> {
        let manifest = &original.manifest;
        if table(manifest, "package").is_none() {
            return Err(Error::bot(
                "its Cargo.toml has no [package]; name the folder of the bot's own crate",
            ));
        }
        let mut package = pick(table(manifest, "package"), &["name", "version", "edition", "build", "links"]);
        for (key, value) in &mut package {
            if let Some(inherited) = original.inherited("package", key, value)? {
                *value = inherited.clone();
            }
        }
        package.extend(
            ["autobins", "autoexamples", "autotests", "autobenches"]
                .map(|key| (key.to_owned(), false.into())),
        );

        let mut library = pick(table(manifest, "lib"), &["name", "path", "proc-macro"]);
        let mut rewritten = pick(Some(manifest), &["features"]);
        if is_bot {
            if self.library != LIBRARY_ROOT {
                library.entry("path").or_insert(self.library.as_str().into());
            }
            if !library.contains_key("path") && !original.folder.join(LIBRARY_ROOT).is_file() {
                return Err(Error::bot(
                    "its crate has no src/lib.rs; a bot is a library, so move the code there",
                ));
            }
            library.extend(toml::toml! { name = "umatobi_bot" crate-type = ["cdylib"] });
            rewritten.extend(toml::toml! { [workspace] resolver = "3" });
        }
        rewritten.extend([("package".to_owned(), package.into()), ("lib".to_owned(), library.into())]);
        rewritten.extend(self.rewrite_sections(original, manifest, is_bot)?);

        let mut targets = Table::new();
        for (target, sections) in table(manifest, "target").into_iter().flatten() {
            let sections = sections.as_table().cloned().unwrap_or_default();
            targets.insert(target.clone(), self.rewrite_sections(original, &sections, is_bot)?.into());
        }
        rewritten.insert("target".to_owned(), targets.into());
        Ok(rewritten)
    }

    fn rewrite_sections(&mut self, original: &Crate, parent: &Table, is_bot: bool) -> Result<Table> {
        let mut sections = Table::new();
        for section in ["dependencies", "build-dependencies"] {
            let mut rewritten = Table::new();
            for (name, dependency) in table(parent, section).into_iter().flatten() {
                rewritten.insert(
                    name.clone(),
                    self.rewrite_dependency(original, name, dependency, is_bot)?.into(),
                );
            }
            sections.insert(section.to_owned(), rewritten.into());
        }
        Ok(sections)
    }

    fn rewrite_dependency(
        &mut self,
        original: &Crate,
        name: &str,
        value: &Value,
        is_bot: bool,
    ) -> Result<Table> {
        let in_full = |value: &Value| match value {
            Value::Table(table) => table.clone(),
            version => Table::from_iter([("version".to_owned(), version.clone())]),
        };
        let mut dependency = in_full(value);
        let mut base = &original.folder;
        if let Some(inherited) = original.inherited("dependencies", name, value)? {
            let features = [inherited, value]
                .map(|from| from.get("features").and_then(Value::as_array).cloned().unwrap_or_default());
            dependency = in_full(inherited);
            base = &original.workspace_folder;
            dependency.extend(pick(value.as_table(), &["optional"]));
            dependency.insert("features".to_owned(), features.concat().into());
        }

        let path = dependency.get("path").and_then(Value::as_str).map(|path| base.join(path).canonicalize());
        let package = dependency.get("package").and_then(Value::as_str).unwrap_or(name);
        let is_sdk = package.replace('_', "-") == SDK_CRATE;
        let copy = match path.filter(|_| !(is_sdk && self.replaces_sdk)) {
            Some(Ok(path)) if path.join("Cargo.toml").is_file() => self.index_of(path)?.to_string(),
            _ if is_sdk => {
                dependency = Table::from_iter([("package".to_owned(), SDK_CRATE.into())]);
                OWN_SDK.to_owned()
            }
            Some(_) => {
                return Err(Error::bot(format!(
                    "the path of its dependency {} leads to no crate; correct it",
                    quoted(name)
                )));
            }
            None if ["git", "registry", "registry-index"].iter().any(|&key| dependency.contains_key(key)) => {
                return Err(Error::bot(format!(
                    "its dependency {} is neither a path nor on crates.io; copy it into the bot's folder",
                    quoted(name)
                )));
            }
            None => {
                self.uses_registry = true;
                return Ok(dependency);
            }
        };
        if is_sdk {
            self.sdk_copies.insert(copy.clone());
        }
        dependency.remove("version");
        dependency
            .insert("path".to_owned(), format!("{}/{copy}", if is_bot { DEPENDENCIES } else { ".." }).into());
        Ok(dependency)
    }

    /// The played game's own crate, for one that is a copy of the game or of its SDK.
    fn original(&self, path: &Path) -> Option<PathBuf> {
        self.game_copies.iter().find_map(|GameCopy { copy, game }| {
            let original = game.join(path.strip_prefix(copy).ok()?);
            // Of the crates in the game's folder, only its SDK is meant for bots. Another may be a solution.
            (original == *game || original == game.join(OWN_SDK) && original.is_dir()).then_some(original)
        })
    }

    fn index_of(&mut self, path: PathBuf) -> Result<usize> {
        let path = self.original(&path).unwrap_or(path);
        if let Some(index) = self.crates.iter().position(|known| *known == path) {
            return Ok(index);
        }
        if self.crates.len() > MOST_CRATES {
            return Err(Error::bot(format!("it is past the limit of {MOST_CRATES} path dependencies")));
        }
        self.crates.push(path);
        Ok(self.crates.len() - 1)
    }
}
