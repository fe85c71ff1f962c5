//! Packs what a teacher hands out. Nothing goes in but what is named here, so no seed, private bot or
//! student's work can.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use umatobi_build::find::kit::{ASSIGNMENT, OPPONENTS, STARTER};
use umatobi_build::find::{Found, Sources, find, stray_in_bot};
use umatobi_build::{BotSource, Language, Origin, copy_file, copy_folder, list_files};
use umatobi_commands::prepare::copy_all;
use umatobi_game::{Game, GameSetup, GameSpec, Seed, Terms};
use umatobi_system::text::{grouped, joined, listed, printable, quoted};
use umatobi_system::{Context, Digest, Error, Result, Session, bail, files};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::folder::{RUBRIC, TOURNAMENT, WRITTEN};
use crate::public_rubric::{self, Copies};
use crate::rubric::Rubric;

const SEAL: &str = "umatobi kit";
/// A shorter seed could stand in any file by chance.
const SHORTEST_SOUGHT_SEED: usize = 8;

/// The arguments of `class kit`.
pub struct KitRequest<'a> {
    pub class: &'a Path,
    pub out: &'a Path,
    /// The bots to hand out, each by its name in the panel or by its path.
    pub share: &'a [String],
    /// The teacher's own starter, in place of ours in `language`.
    pub starter: Option<&'a Path>,
    pub language: Language,
}

/// A kit while it is put together in scratch space.
struct Kit<'a> {
    rubric: &'a Rubric,
    class: PathBuf,
    root: &'a Path,
    /// The paths of the rubric's bots that are not shared.
    private: Vec<&'a Path>,
    copies: Copies,
}

/// Writes the zip, and returns an account of it that is safe to print.
pub fn pack(request: &KitRequest, session: &Session) -> Result<String> {
    let rubric = &Rubric::read(&request.class.join(RUBRIC), Some(&Seed::draw()?))?;
    let session = &session.for_course(&rubric.course);
    let shared = request.share.iter().map(|typed| shared_path(typed, rubric)).collect::<Result<Vec<_>>>()?;
    let starter = request.starter.map(|path| existing(path, "--starter")).transpose()?;
    let scratch = session.host.folder()?;
    let mut kit = Kit {
        rubric,
        class: request.class.canonicalize().or_cannot_read(request.class)?,
        root: scratch.path(),
        private: rubric
            .bot_paths()
            .filter(|path| !shared.iter().chain(&starter).any(|own| own == path))
            .collect(),
        copies: Copies::new(),
    };
    for (path, text) in umatobi_sdk::source::PYTHON_PACKAGE {
        files::write(&kit.root.join(path), text)?;
    }
    for path in rubric.game_paths().chain(rubric.course.adapter.as_deref()) {
        kit.add(path, "")?;
    }
    for path in &shared {
        kit.add(path, &format!("{OPPONENTS}/"))?;
    }
    let games = kit.load_games(session)?;
    let bot = kit.add_starter(starter.as_deref(), request.language, &games)?;
    kit.check_bots(session)?;

    let (assignment, is_partial) = public_rubric::to_text(rubric, &kit.copies);
    files::write(&kit.root.join(ASSIGNMENT), assignment)?;
    let practice = kit.add_practice(&bot, &games)?;
    files::write(&kit.root.join("README.md"), readme(rubric, &games, &bot, practice.as_deref()))?;
    let name = request.out.file_stem().map_or("kit".into(), |stem| stem.to_string_lossy());
    let zip = kit.to_zip(&name)?;
    if request.out.exists() && !is_unchanged_kit(request.out) {
        bail!(
            "{} is there already, and is not a kit as this command left it; delete it, or choose another name with --out",
            request.out.display()
        );
    }
    files::replace(request.out, &zip)?;

    if practice.is_none() {
        session.console.warn("students need the program for this kit, as only a Python bot in a Python or built-in game plays without it");
    }
    if is_partial {
        session.console.note("The rubric's private bots are left out, so students are told that their real grade may differ. --share NAME hands one out.");
    }
    let mut names: Vec<String> = files::readable_names(kit.root).filter(|name| name != OPPONENTS).collect();
    names.extend(kit.copies.values().filter(|path| path.starts_with(OPPONENTS)).cloned());
    names.sort();
    Ok(printable(&format!("Wrote {} with {}.", request.out.display(), joined(names, ", "))) + "\n")
}

/// A kit's zip has a hash of its entries for a comment, so that it is replaced only if nobody has edited it.
fn is_unchanged_kit(path: &Path) -> bool {
    let Some(mut zip) = std::fs::File::open(path).ok().and_then(|file| ZipArchive::new(file).ok()) else {
        return false;
    };
    let mut seal = Digest::new(SEAL);
    for index in 0..zip.len() {
        let Ok(entry) = zip.by_index_raw(index) else { return false };
        seal = seal.field(entry.name_raw()).field(entry.crc32().to_le_bytes());
    }
    zip.comment() == seal.hex().as_bytes()
}

fn existing(path: &Path, flag: &str) -> Result<PathBuf> {
    path.canonicalize().map_err(|error| {
        Error::input(format!("{flag} names {}, which cannot be read: {error}", path.display()))
    })
}

fn shared_path(typed: &str, rubric: &Rubric) -> Result<PathBuf> {
    match rubric.panel.iter().find(|opponent| opponent.name == typed).map(|opponent| &opponent.value.origin) {
        Some(Origin::Path(path)) => Ok(path.clone()),
        Some(_) => Err(Error::input(format!(
            "{} has no files to share: a built-in agent needs none, and a command needs a folder with umatobi.toml",
            quoted(typed)
        ))),
        None => existing(Path::new(typed), "--share").map_err(|error| {
            Error::input(format!(
                "{error}; give a path, or one of {}",
                listed(rubric.panel.iter().map(|opponent| &opponent.name))
            ))
        }),
    }
}

impl Kit<'_> {
    /// Copies a game or an opponent into a folder of the kit, under its own name.
    fn add(&mut self, path: &Path, folder: &str) -> Result<()> {
        if self.copies.contains_key(path) {
            return Ok(());
        }
        let copy = format!("{folder}{}", path.file_name().unwrap_or_default().to_string_lossy());
        if self.root.join(&copy).exists() || [STARTER, OPPONENTS, "play.py", "umatobi.py"].contains(&&*copy) {
            bail!("the kit has a {} already; rename {}", quoted(&copy), path.display());
        }
        self.copy(path, &self.root.join(&copy))?;
        self.copies.insert(path.to_owned(), copy);
        Ok(())
    }

    fn copy(&self, path: &Path, to: &Path) -> Result<()> {
        let is_students = |name: &&str| path.starts_with(self.class.join(name));
        let secret = if self.class.starts_with(path)
            || WRITTEN.iter().chain(&[RUBRIC, TOURNAMENT, ".umatobi"]).any(is_students)
        {
            "the class's own files, or a student's work"
        } else if self.private.iter().any(|private| private.starts_with(path)) {
            "one of the rubric's bots that is not shared"
        } else {
            let copied = if path.is_dir() { copy_folder(path, to, &|_| false) } else { copy_file(path, to) };
            return copied.map_err(|error| error.naming_bot(&path.to_string_lossy()));
        };
        Err(Error::input(format!(
            "{} holds {secret}, so it cannot go in a kit; keep what you hand out apart",
            path.display()
        )))
    }

    /// Loads the kit's own copies, which shows that they need nothing from outside.
    fn load_games(&self, session: &Session) -> Result<Vec<Game>> {
        let load = |game: &GameSpec| {
            let copy = GameSpec::parse(&public_rubric::spec(game, &self.copies), self.root, String::new());
            let terms = Terms::new(&self.rubric.seed, self.rubric.limits, Terms::NO_ROUNDS);
            Ok(GameSetup::load(&copy.map_err(Error::Input)?, terms, session)?.game)
        };
        self.rubric.games.iter().map(|game| load(&game.value)).collect()
    }

    fn add_starter(&mut self, own: Option<&Path>, language: Language, games: &[Game]) -> Result<Found> {
        let folder = &self.root.join(STARTER);
        let starter = games.iter().map(Game::starter).max().unwrap_or_default();
        match own {
            Some(own) => {
                let to = if own.is_dir() {
                    folder.clone()
                } else {
                    folder.join(own.file_name().unwrap_or_default())
                };
                self.copy(own, &to)?;
            }
            // The module lies beside it, and the kit has a README of its own.
            _ if language == Language::Python => {
                files::write(&folder.join("bot.py"), starter.code(language).1)?
            }
            None => {
                starter.write(folder, language)?;
                std::fs::remove_file(folder.join("README.md")).or_cannot_write(folder)?;
            }
        }
        find(&Sources::of_folder(folder)).map_err(|error| Error::Bot(error).naming_bot("the starter"))
    }

    fn check_bots(&self, session: &Session) -> Result<()> {
        for path in self
            .copies
            .values()
            .filter(|path| path.starts_with(OPPONENTS))
            .map(String::as_str)
            .chain([STARTER])
        {
            let copy = copy_all(&[&BotSource::path(self.root.join(path), "")], None, session)?.remove(0);
            copy.map_err(|error| Error::Bot(error).naming_bot(path))?;
            let sources = Sources::of_folder(&self.root.join(path));
            if let Some(stray) = find(&sources).ok().and_then(|bot| stray_in_bot(&sources, &bot.path())) {
                bail!(
                    "the kit's {} would also hand out {stray}; move that out of the bot's folder",
                    quoted(path)
                );
            }
        }
        Ok(())
    }

    /// Writes `play.py` if anything plays with Python alone, and returns the arguments of its first call.
    fn add_practice(&self, starter: &Found, games: &[Game]) -> Result<Option<String>> {
        let games: Vec<String> =
            games.iter().filter(|game| game.runs_in_python()).map(|game| game.brief()).collect();
        if games.is_empty() || files::extension(&starter.file) != "py" {
            return Ok(None);
        }
        let runs_in_python = |path: &&String| {
            path.starts_with(OPPONENTS)
                && (path.ends_with(".py") || self.root.join(path).join("bot.py").is_file())
        };
        let opponents: Vec<&str> = ["random"]
            .into_iter()
            .chain(self.copies.values().filter(runs_in_python).map(String::as_str))
            .collect();
        let bot = if starter.path() == "bot.py" {
            STARTER.to_owned()
        } else {
            format!("{STARTER}/{}", starter.path())
        };
        // Python reads JSON's strings and lists as they are.
        let script = include_str!("../templates/kit/play.py")
            .replace("\"my-bot\"", &serde_json::json!(bot).to_string())
            .replace("OPPONENTS: list[str] = []", &format!("OPPONENTS = {}", serde_json::json!(opponents)))
            .replace("GAMES: list[str] = []", &format!("GAMES = {}", serde_json::json!(games)));
        files::write(&self.root.join("play.py"), script)?;
        Ok(Some(format!("{}, \"random\", {}", serde_json::json!(bot), serde_json::json!(games[0]))))
    }

    fn to_zip(&self, name: &str) -> Result<Vec<u8>> {
        let seed = self.rubric.seed.as_str();
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let mut seal = Digest::new(SEAL);
        for path in list_files(self.root) {
            let file = self.root.join(&path);
            let bytes = std::fs::read(&file).or_cannot_read(&file)?;
            if seed.len() >= SHORTEST_SOUGHT_SEED && String::from_utf8_lossy(&bytes).contains(seed) {
                bail!(
                    "the kit's {} would give away the rubric's seed; take it out of that file",
                    quoted(&path)
                );
            }
            let entry = format!("{name}/{path}");
            seal = seal.field(&entry).field(crc32fast::hash(&bytes).to_le_bytes());
            zip.start_file(entry, SimpleFileOptions::DEFAULT).or_cannot("pack the kit")?;
            zip.write_all(&bytes).or_cannot("pack the kit")?;
        }
        zip.set_comment(seal.hex()).or_cannot("pack the kit")?;
        Ok(zip.finish().or_cannot("pack the kit")?.into_inner())
    }
}

/// `practice` is the arguments of a call to `umatobi.practice`, if one works.
fn readme(rubric: &Rubric, games: &[Game], starter: &Found, practice: Option<&str>) -> String {
    let limits = rubric.limits;
    let number = |number: u32| grouped(number.into());
    let games: String =
        games.iter().map(|game| format!("**`{}`.** {}\n\n", game.brief(), game.how_to_play())).collect();
    let bank = (limits.bank_ms > 0).then(|| format!(" with a bank of {} ms a game", number(limits.bank_ms)));
    let packages = (starter.language() == Some(Language::Python)).then(|| match &rubric.packages[..] {
        [] => "Import only from Python's standard library, and `umatobi`.\n".to_owned(),
        packages => format!(
            "Besides Python's standard library and `umatobi`, it may import {}.\n",
            joined(packages, ", ")
        ),
    });
    let practice = practice
        .map(|arguments| include_str!("../templates/kit/practice.md").replace("{arguments}", arguments));
    include_str!("../templates/kit/README.md")
        .replace("{move_ms}", &number(limits.move_ms))
        .replace("{bank}", &bank.unwrap_or_default())
        .replace("{setup_ms}", &number(limits.setup_ms))
        .replace("{memory_mb}", &number(limits.memory_mb))
        .replace("{packages}\n", &packages.unwrap_or_default())
        .replace("{practice}", &practice.unwrap_or_default())
        .replace("{file}", &starter.path())
        .replace("{games}\n", &games)
        .replace("{title}", &rubric.title)
}
