//! Brings a class folder up to date with a download.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use encoding_rs::Encoding;

use super::class_file::{self, TournamentFile};
use super::folder::{RUBRIC, TOURNAMENT};
use super::intake::{Download, Layout, Submission};
use super::roster::{Roster, Student};
use super::rubric::DEFAULT_PANEL;
use super::{Class, aliases, exports, outputs};
use crate::digest::{Digest, file_name};
use crate::error::{Context, Error, Result};
use crate::files;
use crate::games::Seed;
use crate::runs::Console;
use crate::text::{counted, folded, printable};
use crate::tournament::{GameSource, MOST_BOTS};

/// The arguments of `class import`.
pub struct Request<'a> {
    pub download: &'a Path,
    pub out: &'a Path,
    pub aliases: bool,
    /// The games of a new class. If there are none, it plays the built-in ones.
    pub games: &'a [GameSource],
    pub encoding: Option<&'static Encoding>,
}

/// Returns the class, and a summary of the import that is safe to print.
pub fn import(request: &Request, console: &dyn Console) -> Result<(Class, String)> {
    let download = Download::open(request.download, request.encoding)?;
    download.warnings.iter().for_each(|warning| console.warn(warning));
    let mut class = open(request, &download, console)?;
    let crates = class.rubric()?.crates;
    TournamentFile::read(&class.file(TOURNAMENT))?;

    // Students move back to the roster as they are found in the download.
    let mut absent = std::mem::take(&mut class.roster.students);
    let mut changes = Vec::new();
    let is_first = absent.is_empty();
    console.begin("Importing", download.student_count() as u64);
    for handed in download.submissions(&crates) {
        let (identity, submission) = handed?;
        let known = absent.iter().position(|student| student.identity.id == identity.id);
        let mut student = known.map(|place| absent.remove(place)).unwrap_or_default();
        if student.identity.name != identity.name && class.roster.alias_seed.is_none() {
            student.bot.clear();
        }
        student.identity = identity;
        if known.is_none() {
            student.slug = file_name(&student.full_name());
        }
        let change = store(&class, &mut student, submission)?;
        if !is_first {
            changes.extend(change.map(|change| format!("{}: {change}", student.full_name())));
        }
        class.roster.students.push(student);
        console.advance(1);
    }
    console.end();
    // It is read anew, as the teacher may have saved it while the submissions were unpacked.
    let mut tournament = TournamentFile::read(&class.file(TOURNAMENT))?;
    // Gradescope's groups can change, and nobody may be left with two submissions.
    let present: HashSet<String> = class.roster.people().map(|(_, person)| person.id).collect();
    let is_regrouped = |student: &mut Student| {
        class.roster.layout == Layout::Gradescope
            && student.people().iter().any(|person| present.contains(&person.id))
    };
    for student in absent.extract_if(.., is_regrouped) {
        tournament.comment_out(&student);
        let bot = class.bot_folder(&student);
        let kept = bot.exists().then(|| set_aside(&class, &student, &bot)).transpose()?;
        changes.push(format!(
            "{}: has handed in again with other members{}",
            student.full_name(),
            kept.unwrap_or_default()
        ));
    }
    for student in &absent {
        changes.push(format!("{}: not in this download, and kept", student.full_name()));
    }
    if !is_first && changes.is_empty() {
        changes.push("Nobody's submission has changed.".to_owned());
    }
    let students = &mut class.roster.students;
    students.extend(absent);
    students.sort_by_cached_key(|student| (folded(&student.identity.name), student.identity.id.clone()));

    update_tournament(&mut class, &mut tournament, request.aliases)?;
    files::replace(&class.file(TOURNAMENT), tournament.into_text().as_bytes())?;
    class.save_roster()?;
    exports::write_submissions(&class)?;
    outputs::warn_of_edits(&class, console);
    let summary = summary(&class, changes);
    Ok((class, summary))
}

/// Opens or creates the class folder, and writes the rubric and the tournament file if they are missing.
fn open(request: &Request, download: &Download, console: &dyn Console) -> Result<Class> {
    let Request { out, games, .. } = *request;
    let absolute = std::path::absolute(out).or_cannot_read(out)?;
    let existing = absolute.ancestors().find_map(|above| above.canonicalize().ok());
    if existing.zip(request.download.canonicalize().ok()).is_some_and(|(out, top)| out.starts_with(top)) {
        return Err(Error::input(
            "--out is inside the download, where it would be taken for a student; choose another folder",
        ));
    }
    if download.student_count() + DEFAULT_PANEL.len() > MOST_BOTS {
        return Err(Error::input(
            "the download and the four agents are past the limit of 2,000 bots; import one section at a time",
        ));
    }
    let empty = Roster { layout: download.layout, alias_seed: None, students: Vec::new() };
    let mut class = Class::open_or_create(out, empty)?;
    if class.roster.layout != download.layout {
        return Err(Error::input(format!(
            "{} came from {}, but this is {}, whose ids are other people's; choose another folder with --out",
            out.display(),
            class.roster.layout.describe(),
            download.layout.describe()
        )));
    }
    if !class.file(RUBRIC).exists() {
        files::replace(&class.file(RUBRIC), class_file::new_rubric(games, out)?.as_bytes())?;
    } else if !games.is_empty() {
        console.warn(&format!("--game is for a new class; to change the games, edit {RUBRIC}"));
    }
    if !class.file(TOURNAMENT).exists() {
        let text = class_file::new_tournament(&class.rubric()?, download.student_count())?;
        // The roster is saved first. Otherwise, after an interruption, the new file would look like one
        // from which the teacher had removed every bot.
        class.roster.students.iter_mut().for_each(|student| student.listed = false);
        class.save_roster()?;
        files::replace(&class.file(TOURNAMENT), text.as_bytes())?;
    }
    Ok(class)
}

/// Writes a submission to the class folder, unless it is the same as last time. Returns what changed.
fn store(class: &Class, student: &mut Student, submission: Submission) -> Result<Option<String>> {
    student.language = submission.language().to_owned();
    let Submission { files, found, notes } = submission;
    let hash = Digest::new("umatobi import").field(files.hash()).field([u8::from(found.is_ok())]).hex();
    let is_same = student.hash == hash;
    let mut change = String::from(match is_same {
        true => "restored",
        false if student.hash.is_empty() => "new",
        false => "changed",
    });
    student.unusable = found.err();
    student.hash = hash;
    student.notes = notes;
    let bot = class.bot_folder(student);
    let unusable = class.file("unusable").join(&student.slug);
    if is_same && (bot.exists() || student.unusable.is_some()) {
        return Ok(None);
    }

    // The files arrive in one step, so that an interruption leaves no half of a bot.
    let draft = class.private("draft");
    let _ = fs::remove_dir_all(&draft);
    files::make_folder(&draft)?;
    files.write(&draft)?;
    let target = if student.unusable.is_none() { &bot } else { &unusable };
    // An import that was interrupted before it saved the roster may have put these very files there.
    let is_in_place = files::are_equal(&draft, target);
    for old in [&bot, &unusable].into_iter().filter(|&old| old.exists() && !(is_in_place && old == target)) {
        change += &set_aside(class, student, old)?;
    }
    if is_in_place {
        fs::remove_dir_all(&draft).or_cannot_write(&draft)?;
    } else {
        target.parent().map_or(Ok(()), files::make_folder)?;
        fs::rename(&draft, target).or_cannot_write(target)?;
    }
    Ok(Some(change))
}

/// Moves a folder to `replaced/`, and returns words that say so.
fn set_aside(class: &Class, student: &Student, folder: &Path) -> Result<String> {
    let kept = outputs::set_aside(class, folder, &student.slug, "")?;
    Ok(format!("; what was there, with any edits of yours, is now in {kept}"))
}

/// Names the bots, and brings each student's line in the tournament file up to date.
fn update_tournament(class: &mut Class, tournament: &mut TournamentFile, aliases: bool) -> Result<()> {
    if aliases && class.roster.alias_seed.is_none() {
        class.roster.alias_seed = Some(Seed::draw()?);
        class.roster.students.iter_mut().for_each(|student| student.bot.clear());
    }
    if class.roster.alias_seed.is_some() {
        tournament.make_anonymous();
    }
    let unnamed: Vec<bool> = class.roster.students.iter().map(|student| student.bot.is_empty()).collect();
    aliases::name_bots(&mut class.roster);
    for (place, was_unnamed) in unnamed.into_iter().enumerate() {
        let student = &class.roster.students[place];
        if was_unnamed {
            tournament.rename(student);
        }
        if class.bot_folder(student).is_dir() {
            tournament.add(student);
            class.roster.students[place].listed = true;
        } else {
            tournament.comment_out(student);
        }
    }
    Ok(())
}

fn summary(class: &Class, changes: Vec<String>) -> String {
    let Roster { students, layout, .. } = &class.roster;
    let without_bot =
        |student: &Student| Some(format!("  {}: {}", student.full_name(), class.lack(student)?.reason));
    let without: Vec<String> = students.iter().filter_map(without_bot).collect();
    let heading = format!(
        "{} ({}): {} with a bot, {} without{}",
        counted(students.len() as u64, "student"),
        layout.describe(),
        students.len() - without.len(),
        without.len(),
        if without.is_empty() { "." } else { ":" }
    );
    let noted = students.iter().filter(|student| !student.notes.is_empty()).count() as u64;
    let notes = (noted > 0).then(|| {
        format!("submissions.csv has notes on how the files of {} were read.", counted(noted, "student"))
    });
    changes
        .iter()
        .chain([&heading])
        .chain(&without)
        .chain(&notes)
        .map(|line| printable(line) + "\n")
        .collect()
}
