//! Brings a class folder up to date with a download.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use encoding_rs::Encoding;
use umatobi_game::{GameSpec, MOST_BOTS, Seed};
use umatobi_system::digest::file_name;
use umatobi_system::text::{counted, folded, printable};
use umatobi_system::{Console, Context, Digest, Result, Session, bail, files};

use crate::folder::TOURNAMENT;
use crate::intake::{Download, Layout, Submission};
use crate::roster::{Roster, Student};
use crate::rubric::DEFAULT_PANEL;
use crate::tournament_file::{self, Listing};
use crate::{Class, aliases, class_file, exports, outputs};

/// The arguments of `class import`.
pub struct ImportRequest<'a> {
    pub download: &'a Path,
    pub out: &'a Path,
    pub aliases: bool,
    /// Opens a session, in case a new rubric has to know what kind its games are.
    pub session: &'a dyn Fn() -> Result<Session>,
    /// The games of a new class. If there are none, it plays the built-in ones.
    pub games: &'a [GameSpec],
    pub encoding: Option<&'static Encoding>,
}

/// Returns the class, and a summary of the import that is safe to print.
pub fn import(request: &ImportRequest, console: &dyn Console) -> Result<(Class, String)> {
    let download = Download::open(request.download, request.encoding)?;
    for warning in &download.warnings {
        console.warn(warning);
    }
    let mut class = open(request, &download, console)?;
    let rubric = class.rubric()?;
    let expected = rubric.expectations()?;
    // A tournament file that cannot be updated stops the import before anything has changed.
    tournament_file::updated(&class.file(TOURNAMENT), &[], false)?;

    // Students move back to the roster as they are found in the download.
    let mut absent = std::mem::take(&mut class.roster.students);
    let mut changes = Vec::new();
    let is_first = absent.is_empty();
    console.begin("Importing", download.student_count() as u64);
    for handed in download.submissions(&expected) {
        let (identity, submission) = handed?;
        let known = absent.iter().position(|student| student.identity.id == identity.id);
        let mut student = known.map(|index| absent.remove(index)).unwrap_or_default();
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
    // Gradescope's groups can change, and nobody may be left with two submissions.
    let present: HashSet<String> = class.roster.people().map(|(_, person)| person.id).collect();
    let is_regrouped = |student: &mut Student| {
        class.roster.layout == Layout::Gradescope
            && student.people().iter().any(|person| present.contains(&person.id))
    };
    let regrouped: Vec<Student> = absent.extract_if(.., is_regrouped).collect();
    for student in &regrouped {
        let bot = class.bot_folder(student);
        let kept = bot.exists().then(|| set_aside(&class, student, &bot)).transpose()?;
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

    update_tournament(&mut class, &regrouped, &[], request.aliases)?;
    class.save_roster()?;
    exports::write_submissions(&class)?;
    outputs::warn_of_edits(&class, console);
    let summary = summary(&class, changes);
    Ok((class, summary))
}

/// Opens or creates the class folder, and writes the rubric and the tournament file if they are missing.
fn open(request: &ImportRequest, download: &Download, console: &dyn Console) -> Result<Class> {
    let ImportRequest { out, games, .. } = *request;
    let absolute = std::path::absolute(out).or_cannot_read(out)?;
    let existing = absolute.ancestors().find_map(|above| above.canonicalize().ok());
    if existing.zip(request.download.canonicalize().ok()).is_some_and(|(out, top)| out.starts_with(top)) {
        bail!("--out is inside the download, where it would be taken for a student; choose another folder");
    }
    if download.student_count() + DEFAULT_PANEL.len() > MOST_BOTS {
        bail!(
            "the download and the four agents are past the limit of 2,000 bots; import one section at a time"
        );
    }
    let empty = Roster { layout: download.layout, alias_seed: None, students: Vec::new() };
    let mut class = Class::open_or_create(out, empty)?;
    if class.roster.layout != download.layout {
        bail!(
            "{} came from {}, but this is {}, whose ids are other people's; choose another folder with --out",
            out.display(),
            class.roster.layout.describe(),
            download.layout.describe()
        );
    }
    class_file::ensure_rubric(&class, games, request.session, console)?;
    ensure_tournament(&mut class, download.student_count())?;
    Ok(class)
}

pub(crate) fn ensure_tournament(class: &mut Class, students: usize) -> Result<()> {
    if !class.file(TOURNAMENT).exists() {
        let text = class_file::new_tournament(&class.rubric()?, students)?;
        // The roster is saved first. Otherwise, after an interruption, the new file would look like one
        // from which the teacher had removed every bot.
        for student in &mut class.roster.students {
            student.listed = false;
        }
        class.save_roster()?;
        files::replace(&class.file(TOURNAMENT), text.as_bytes())?;
    }
    Ok(())
}

/// Writes a submission to the class folder, unless it is the same as last time. Returns what changed.
pub(crate) fn store(class: &Class, student: &mut Student, submission: Submission) -> Result<Option<String>> {
    student.language = submission.language().to_owned();
    let Submission { files, found, notes, .. } = submission;
    let hash = Digest::new("umatobi import").field(files.hash()).field([u8::from(found.is_ok())]).hex();
    let is_same = student.hash == hash;
    let mut change = String::from(if is_same {
        "restored"
    } else if student.hash.is_empty() {
        "new"
    } else {
        "changed"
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
pub(crate) fn set_aside(class: &Class, student: &Student, folder: &Path) -> Result<String> {
    let kept = outputs::set_aside(class, folder, &student.slug, "")?;
    Ok(format!("; what was there, with any edits of yours, is now in {kept}"))
}

/// Names the bots, and brings each student's entry in the tournament file up to date. `renamed` has the slugs of
/// those who have been given another name already.
pub(crate) fn update_tournament(
    class: &mut Class,
    regrouped: &[Student],
    renamed: &[String],
    aliases: bool,
) -> Result<()> {
    if aliases && class.roster.alias_seed.is_none() {
        class.roster.alias_seed = Some(Seed::draw()?);
        for student in &mut class.roster.students {
            student.bot.clear();
        }
    }
    let unnamed: Vec<bool> = class
        .roster
        .students
        .iter()
        .map(|student| student.bot.is_empty() || renamed.contains(&student.slug))
        .collect();
    aliases::name_bots(&mut class.roster);
    let mut listings = Vec::new();
    for (student, is_renamed) in class.roster.students.iter().zip(unnamed) {
        listings.push(Listing { student, has_bot: class.bot_folder(student).is_dir(), is_renamed });
    }
    listings.extend(regrouped.iter().map(|student| Listing { student, has_bot: false, is_renamed: false }));
    let path = class.file(TOURNAMENT);
    let text = tournament_file::updated(&path, &listings, class.roster.alias_seed.is_some())?;
    files::replace(&path, text.as_bytes())?;
    let have_bots: Vec<bool> = listings.iter().map(|listing| listing.has_bot).collect();
    for (student, has_bot) in class.roster.students.iter_mut().zip(have_bots) {
        student.listed |= has_bot;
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
