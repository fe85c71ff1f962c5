//! Brings a class folder up to date with a download.

use std::fs;
use std::path::Path;

use encoding_rs::Encoding;

use super::class_file::{self, Lines};
use super::folder::{RUBRIC, TOURNAMENT};
use super::intake::{Download, Submission};
use super::roster::{Roster, Student};
use super::rubric::PANEL;
use super::{Class, aliases, sheets};
use crate::digest::{Digest, file_name};
use crate::error::{Context, Error, Result};
use crate::files;
use crate::games::{Seed, Spec};
use crate::runs::Progress;
use crate::text::{counted, folded, printable};
use crate::tournament::MOST_BOTS;

pub struct Request<'a> {
    pub download: &'a Path,
    pub out: &'a Path,
    pub aliases: bool,
    /// For a new class. With none, it plays every game.
    pub games: &'a [Spec],
    pub encoding: Option<&'static Encoding>,
}

/// Returns the class, and an account of the import that is safe to print.
pub fn import(request: &Request, progress: &dyn Progress) -> Result<(Class, String)> {
    let download = Download::open(request.download, request.encoding)?;
    download.warnings.iter().for_each(|warning| progress.warn(warning));
    let mut class = open(request, &download, progress)?;
    let (crates, mut lines) = (class.rubric()?.crates, Lines::read(&class.file(TOURNAMENT))?);

    let (mut absent, mut changes) = (std::mem::take(&mut class.roster.students), Vec::new());
    let is_first = absent.is_empty();
    progress.begin("Importing", download.student_count() as u64);
    for (identity, submission) in download.submissions(&crates) {
        let known = absent.iter().position(|student| student.identity.id == identity.id);
        let mut student = known.map(|place| absent.remove(place)).unwrap_or_default();
        if student.identity.name != identity.name && class.roster.alias_seed.is_none() {
            student.bot.clear();
        }
        student.identity = identity;
        if known.is_none() {
            student.slug = file_name(&student.full_name());
        }
        let change = take(&class, &mut student, submission)?;
        changes
            .extend(change.filter(|_| !is_first).map(|change| format!("{}: {change}", student.full_name())));
        class.roster.students.push(student);
        progress.advance(1);
    }
    progress.end();
    changes.extend(
        absent.iter().map(|student| format!("{}: not in this download, and kept", student.full_name())),
    );
    if !is_first && changes.is_empty() {
        changes.push("Nobody's submission has changed.".to_owned());
    }
    class.roster.students.extend(absent);
    class
        .roster
        .students
        .sort_by_cached_key(|student| (folded(&student.identity.name), student.identity.id.clone()));

    name_and_enter(&mut class, &mut lines, request.aliases)?;
    files::replace(&class.file(TOURNAMENT), lines.into_text().as_bytes())?;
    class.save_roster()?;
    sheets::write_submissions(&class)?;
    let account = account(&class, changes);
    Ok((class, account))
}

/// The class folder, with its settings in place.
fn open(request: &Request, download: &Download, progress: &dyn Progress) -> Result<Class> {
    let Request { out, games, .. } = *request;
    let nearest =
        std::path::absolute(out).or_cannot_read(out)?.ancestors().find_map(|above| above.canonicalize().ok());
    if nearest
        .zip(request.download.canonicalize().ok())
        .is_some_and(|(out, download)| out.starts_with(download))
    {
        return Err(Error::input(
            "--out is inside the download, where it would be taken for a student; choose another folder",
        ));
    }
    if download.student_count() + PANEL.len() > MOST_BOTS {
        return Err(Error::input(
            "the download and the four agents are past the limit of 2,000 bots; import one section at a time",
        ));
    }
    let mut class = Class::open_or_create(
        out,
        Roster { layout: download.layout, alias_seed: None, students: Vec::new() },
    )?;
    if class.roster.layout != download.layout {
        let (was, is) = (class.roster.layout.describe(), download.layout.describe());
        return Err(Error::input(format!(
            "{} came from {was}, but this is {is}, whose ids are other people's; choose another folder with --out",
            out.display()
        )));
    }
    if !class.file(RUBRIC).exists() {
        let games = if games.is_empty() { &Spec::varied() } else { games };
        files::replace(&class.file(RUBRIC), class_file::new_rubric(games)?.as_bytes())?;
    } else if !games.is_empty() {
        progress
            .warn(&format!("--game is for a new class; to change the games, edit {RUBRIC} and {TOURNAMENT}"));
    }
    if !class.file(TOURNAMENT).exists() {
        let games: Vec<Spec> = class.rubric()?.events.into_iter().map(|event| event.spec).collect();
        files::replace(
            &class.file(TOURNAMENT),
            class_file::new_tournament(&games, download.student_count())?.as_bytes(),
        )?;
        class.roster.students.iter_mut().for_each(|student| student.listed = false);
    }
    Ok(class)
}

/// Puts a submission in place, unless it is the same as last time. Says what changed.
fn take(class: &Class, student: &mut Student, submission: Submission) -> Result<Option<String>> {
    let Submission { files, found, notes } = submission;
    let hash = Digest::new("umatobi import").field(files.hash()).field([u8::from(found.is_ok())]).hex();
    let (is_new, is_same) = (student.hash.is_empty(), student.hash == hash);
    (student.language, student.unusable) = (found.clone().unwrap_or_default().to_owned(), found.err());
    (student.hash, student.notes) = (hash, notes);
    let (bot, unusable) = (class.bot_folder(student), class.file("unusable").join(&student.slug));
    if is_same && (bot.exists() || student.unusable.is_some()) {
        return Ok(None);
    }

    // The files arrive in one step, so that an interruption leaves no half of a bot.
    let draft = class.private("draft");
    let _ = fs::remove_dir_all(&draft);
    files::make_folder(&draft)?;
    files.write(&draft)?;
    let mut change = if is_new {
        "new"
    } else if is_same {
        "restored"
    } else {
        "changed"
    }
    .to_owned();
    for old in [&bot, &unusable].into_iter().filter(|old| old.exists()) {
        let mut names = (1..).map(|version| format!("replaced/{}-{version}", student.slug));
        let kept = names.find(|name| !class.file(name).exists()).expect("the names never end");
        move_folder(old, &class.file(&kept))?;
        change += &format!("; what was there, with any edits of yours, is now in {kept}");
    }
    move_folder(&draft, if student.unusable.is_none() { &bot } else { &unusable })?;
    Ok(Some(change))
}

fn move_folder(from: &Path, to: &Path) -> Result<()> {
    to.parent().map_or(Ok(()), files::make_folder)?;
    fs::rename(from, to).or_cannot_write(to)
}

fn name_and_enter(class: &mut Class, lines: &mut Lines, aliases: bool) -> Result<()> {
    if aliases && class.roster.alias_seed.is_none() {
        class.roster.alias_seed = Some(Seed::draw()?);
        class.roster.students.iter_mut().for_each(|student| student.bot.clear());
    }
    if class.roster.alias_seed.is_some() {
        lines.make_anonymous();
    }
    let unnamed: Vec<bool> = class.roster.students.iter().map(|student| student.bot.is_empty()).collect();
    aliases::name_bots(&mut class.roster);
    for (place, was_unnamed) in unnamed.into_iter().enumerate() {
        let student = &class.roster.students[place];
        if was_unnamed {
            lines.rename(student);
        }
        if class.bot_folder(student).is_dir() {
            lines.enter(student);
            class.roster.students[place].listed = true;
        } else {
            lines.set_aside(student);
        }
    }
    Ok(())
}

fn account(class: &Class, changes: Vec<String>) -> String {
    let Roster { students, layout, .. } = &class.roster;
    let lacking = students.iter().filter_map(|student| Some((student, class.lack(student)?)));
    let lacking: Vec<String> =
        lacking.map(|(student, lack)| format!("  {}: {}", student.full_name(), lack.reason)).collect();
    let (all, usable) = (counted(students.len() as u64, "student"), students.len() - lacking.len());
    let heading = format!(
        "{all} ({}): {usable} with a bot, {} without{}",
        layout.describe(),
        lacking.len(),
        if lacking.is_empty() { "." } else { ":" }
    );
    changes.iter().chain([&heading]).chain(&lacking).map(|line| printable(line) + "\n").collect()
}
