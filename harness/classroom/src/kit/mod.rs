//! Packs what a teacher hands out. Nothing goes in but what is named here, so no seed, private bot or
//! student's work can.

mod archive;
mod practice;
mod readme;

use std::path::{Path, PathBuf};

use umatobi_agents::Builtin;
use umatobi_build::adapter::Adapter;
use umatobi_build::find::kit::{ASSIGNMENT, OPPONENTS, STARTER};
use umatobi_build::find::{Found, Sources, find, stray_in_bot};
use umatobi_build::{BotSource, Language, Origin, copy_file, copy_folder};
use umatobi_commands::prepare::copy_all;
use umatobi_game::{Game, GameSetup, GameSpec, Seed, Terms};
use umatobi_system::text::{joined, listed, printable, quoted};
use umatobi_system::{Context, Error, Result, Session, bail, files};

use self::archive::{is_unchanged_kit, to_zip};
use crate::folder::{RUBRIC, TOURNAMENT, WRITTEN};
use crate::public_rubric::{self, Copies};
use crate::rubric::Rubric;

/// The arguments of `class kit`.
pub struct KitRequest<'a> {
    pub class: &'a Path,
    pub out: &'a Path,
    /// The bots to hand out, each by its name in the panel or by its path. A perfect agent brings the solver.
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
    let (perfect, own): (Vec<_>, Vec<_>) = request.share.iter().partition(|typed| is_perfect(typed, rubric));
    let shared = own.iter().map(|typed| shared_path(typed, rubric)).collect::<Result<Vec<_>>>()?;
    let adapter = Adapter::of(&rubric.course)?;
    if adapter.is_some() && request.starter.is_none() {
        bail!(
            "the rubric has an adapter, so our starter would not fit your course; write one with your own interface, and add --starter PATH"
        );
    }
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
    practice::add_module(kit.root, !perfect.is_empty())?;
    for path in rubric.game_paths().chain(rubric.course.adapter.as_deref()) {
        kit.add(path, "")?;
    }
    for path in &shared {
        kit.add(path, &format!("{OPPONENTS}/"))?;
    }
    let setups = kit.load_games(session)?;
    let games: Vec<Game> = setups.iter().map(|setup| setup.game.clone()).collect();
    kit.add_starter(starter.as_deref(), request.language, &games)?;
    let bot = kit.find_starter(adapter.as_ref())?;
    kit.check_bots(session)?;

    let (public, is_partial) = public_rubric::to_table(rubric, &kit.copies);
    files::write(&kit.root.join(ASSIGNMENT), public_rubric::to_text(&public))?;
    let playable = setups.iter().find(|setup| setup.game.runs_in_python());
    let playable = playable.filter(|_| files::extension(&bot.file) == "py").map(|setup| setup.label.as_str());
    if playable.is_some() {
        practice::add_script(kit.root, public, rubric, &setups)?;
    }
    files::write(&kit.root.join("README.md"), readme::text(rubric, &games, &bot, playable))?;
    let name = request.out.file_stem().map_or("kit".into(), |stem| stem.to_string_lossy());
    let zip = to_zip(kit.root, &name, rubric.seed.as_str())?;
    if request.out.exists() && !is_unchanged_kit(request.out) {
        bail!(
            "{} is there already, and is not a kit as this command left it; delete it, or choose another name with --out",
            request.out.display()
        );
    }
    files::replace(request.out, &zip)?;

    if playable.is_none() {
        session.console.warn("students need the program for this kit, as only a Python bot in a Python or built-in game plays without it");
    }
    if playable.is_some() && perfect.is_empty() && practice::needs_solver(rubric) {
        session.console.note("The solver is left out, so play.py cannot give the part of the grade that rests on perfect play. --share dp-optimal hands it out, as Python that students can read.");
    }
    if is_partial {
        session.console.note("The rubric's private bots are left out, so students are told that their real grade may differ. --share NAME hands one out.");
    }
    let mut names: Vec<String> = files::readable_names(kit.root).filter(|name| name != OPPONENTS).collect();
    names.extend(kit.copies.values().filter(|path| path.starts_with(OPPONENTS)).cloned());
    if !perfect.is_empty() {
        names.push(practice::SOLVER.to_owned());
    }
    names.sort();
    Ok(printable(&format!("Wrote {} with {}.", request.out.display(), joined(names, ", "))) + "\n")
}

fn existing(path: &Path, flag: &str) -> Result<PathBuf> {
    path.canonicalize().map_err(|error| {
        Error::input(format!("{flag} names {}, which cannot be read: {error}", path.display()))
    })
}

/// Whether `--share` names an agent that plays from the solution.
fn is_perfect(typed: &str, rubric: &Rubric) -> bool {
    let in_panel = rubric.panel.iter().find(|opponent| opponent.name == typed);
    in_panel
        .map_or(Builtin::named(typed), |opponent| opponent.value.agent())
        .is_some_and(Builtin::needs_solution)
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

    /// Loads the kit's own copies, which shows that they need nothing from outside. They are dealt as for
    /// `umatobi check`, and never from the rubric's seed.
    fn load_games(&self, session: &Session) -> Result<Vec<GameSetup>> {
        let seed = Seed::fixed("1");
        let mut setups = Vec::new();
        for game in &self.rubric.games {
            let copy =
                GameSpec::parse(&public_rubric::spec(&game.value, &self.copies), self.root, String::new());
            let terms = Terms::new(&seed, self.rubric.limits, 1..=self.rubric.rounds);
            let terms = Terms { label: Some(&game.name), ..terms };
            setups.push(GameSetup::load(&copy.map_err(Error::Input)?, terms, session)?);
        }
        Ok(setups)
    }

    fn add_starter(&self, own: Option<&Path>, language: Language, games: &[Game]) -> Result<()> {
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
        Ok(())
    }

    /// The file that students edit.
    fn find_starter(&self, adapter: Option<&Adapter>) -> Result<Found> {
        let sources = Sources::of_folder(&self.root.join(STARTER));
        let found = match adapter {
            Some(adapter) => adapter
                .find(&sources)
                .transpose()
                .unwrap_or_else(|| find(&sources).map_err(|error| adapter.explain(error))),
            None => find(&sources),
        };
        found.map_err(|error| Error::Bot(error).naming_bot("the starter"))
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
}
