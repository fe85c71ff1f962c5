//! Grades a class folder, and writes the grades and the feedback.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use umatobi_build::list_files;
use umatobi_commands::tournament::require_two_seeds;
use umatobi_results::Shard;
use umatobi_system::text::{counted, joined, listed, quoted};
use umatobi_system::{Console, Digest, Error, Result, Session, bail, files, parallel};

use crate::adjustments::{self, Adjustments};
use crate::collect::collect;
use crate::enrolment::Enrolment;
use crate::exam::{Grader, Store};
use crate::folder::{ADJUSTMENTS, Class, RUBRIC, TOURNAMENT};
use crate::grade_rows::{self, Grade};
use crate::grade_student::{Entered, Marked, enter, mark};
use crate::gradebook::Gradebook;
use crate::intake::Layout;
use crate::ranks::ranks;
use crate::roster::Student;
use crate::rubric::Rubric;
use crate::{exports, feedback, groups, handback, outputs, similar};

/// How often grading starts, if the teacher's files change each time.
const MOST_PASSES: usize = 10;

/// The arguments of `class grade`.
pub struct GradeRequest<'a> {
    pub class: &'a Path,
    /// The teacher's export, with the heading of the column that takes the grades, and its encoding.
    pub gradebook: Option<&'a Path>,
    pub column: Option<&'a str>,
    pub encoding: Option<&'static Encoding>,
    /// Whether every bot plays again.
    pub fresh: bool,
    /// The students to grade again, by id or name. If there are none, everyone is graded.
    pub only: &'a [String],
}

/// The outcome of one pass over the class, of which only the feedback has been written.
struct Pass {
    rubric: Rubric,
    gradebook: Option<Gradebook>,
    terms: String,
    /// The grades of those whom `--only` does not name.
    kept: Vec<Grade>,
    marked: Vec<Marked>,
    played: usize,
    /// What this machine lacks for some bot.
    lack: Option<Error>,
}

pub fn grade(request: &GradeRequest, session: &Session) -> Result<()> {
    let mut class = Class::open(request.class)?;
    let outcome = collect(&mut class, session.console)
        .and_then(|()| grade_latest(&mut class, request, session))
        .and_then(|pass| publish(&class, pass, request.only.is_empty(), session.console));
    outputs::warn_of_edits(&class, session.console);
    outcome
}

/// Plays the games of every so-manyth student, and grades nobody.
pub fn play_shard(path: &Path, shard: Shard, session: &Session) -> Result<()> {
    let class = &Class::open_shared(path)?;
    let rubric = class.rubric()?;
    let session = &session.for_course(&rubric.course);
    let mut grader = Grader::new(&rubric, &class.private(""), session)?;
    let students = class.roster.students.iter().skip(shard.index as usize - 1).step_by(shard.count as usize);
    let entered = students
        .map(|student| enter(class, student, &rubric, false, &mut grader))
        .collect::<Result<Vec<_>>>()?;
    let played = counted(grader.play()? as u64, "bot");
    session.console.note(&format!(
        "Shard {shard} is complete; {played} had to play. Once all {} are, grade the class without --shard.",
        shard.count
    ));
    entered.iter().find_map(Entered::lack).map_or(Ok(()), Err)
}

/// A teacher goes on working while the bots play. Games are stored, so a pass with what was saved meanwhile is quick.
fn grade_latest(class: &mut Class, request: &GradeRequest, session: &Session) -> Result<Pass> {
    let mut played = 0;
    for number in 0..MOST_PASSES {
        adjustments::write_blank(class, &class.rubric()?)?;
        let before = hash_inputs(class, request)?;
        let pass = grade_once(class, request, number == 0, session)?;
        played += pass.played;
        if hash_inputs(class, request)? == before {
            return Ok(Pass { played, ..pass });
        }
        session
            .console
            .note("Your files changed while the class was graded, so the grades are worked out again.");
    }
    Err(Error::input(
        "the class's files keep changing while it is graded; stop what writes to them, and grade again",
    ))
}

/// A hash of all that the teacher may edit, and that grades depend on.
fn hash_inputs(class: &Class, request: &GradeRequest) -> Result<String> {
    let rubric = class.rubric()?;
    let mut paths = Vec::from([RUBRIC, TOURNAMENT, ADJUSTMENTS, groups::FILE].map(|name| class.file(name)));
    paths.extend(
        request
            .gradebook
            .into_iter()
            .chain(rubric.bot_paths())
            .chain(rubric.game_paths())
            .chain(rubric.course.adapter.as_deref())
            .map(PathBuf::from),
    );
    paths.extend(class.roster.students.iter().map(|student| class.bot_folder(student)));
    let mut digest = Digest::new("umatobi inputs");
    for path in paths {
        let inner = list_files(&path).into_iter().map(|file| path.join(file));
        for file in inner.chain([path.clone()]).filter(|file| file.is_file()) {
            let content = Digest::new("file").file(&file).map(Digest::hex).unwrap_or_default();
            digest = digest.field(file.as_os_str().as_encoded_bytes()).field(content);
        }
    }
    Ok(digest.hex())
}

/// Only the first pass plays a bot whose games are stored.
fn grade_once(class: &mut Class, request: &GradeRequest, is_first: bool, session: &Session) -> Result<Pass> {
    let console = session.console;
    groups::apply(&class.file(groups::FILE), &mut class.roster)?;
    let rubric = class.rubric()?;
    let session = &session.for_course(&rubric.course);
    require_two_seeds(&class.file(TOURNAMENT), &class.file(RUBRIC))?;
    let read = |path| Gradebook::read(path, request.column, request.encoding, class, &rubric);
    let gradebook = request.gradebook.map(read).transpose()?;
    let class = &*class;
    let adjustments = Adjustments::read(class, &rubric)?;
    let knows_lateness = class.roster.layout == Layout::Canvas || Enrolment::of(class)?.is_some();
    if rubric.late_penalty > 0.0 && !knows_lateness && !adjustments.has_late_penalty() {
        bail!(
            "the rubric has a `late_penalty`, but only Canvas's downloads say who is late; enter each late student's \
             penalty in {}, or set the rubric's to 0",
            class.file(ADJUSTMENTS).display()
        );
    }
    let students = select(class, request.only)?;
    warn_of_strangers(class, session);
    if rubric.tournament > 0.0 && !request.only.is_empty() {
        bail!(
            "with points by rank, one bot changes everyone's grade; drop --only, as only what has changed is played"
        );
    }
    let store = class.private("");
    if request.fresh && is_first {
        Store::clear(&store);
    }
    let mut grader = Grader::new(&rubric, &store, session)?;
    let terms = grader.terms();
    let kept = if request.only.is_empty() { Vec::new() } else { others_grades(class, &students, &terms)? };
    for setup in grader.setups.iter().filter(|setup| !setup.game.varies()) {
        console.warn(&format!(
            "every round of {} has the same deal, so two bots that take no chances play the same two games over and over; for varied deals, add `opening=N` to that game in the rubric",
            quoted(&setup.label)
        ));
    }
    let again = is_first && !request.only.is_empty();
    let entered = students.into_iter().map(|student| enter(class, student, &rubric, again, &mut grader));
    let entered = entered.collect::<Result<Vec<_>>>()?;
    let lack = entered.iter().find_map(Entered::lack);
    let played = grader.play()?;
    let ranks = if rubric.tournament > 0.0 { ranks(class, session)? } else { HashMap::new() };

    files::make_folder(&class.file(feedback::FOLDER))?;
    let marked = session.stage("Writing feedback", entered.len() as u64, || {
        let mark = |entered: Entered| {
            let rank = ranks.get(&entered.student.slug).copied();
            mark(class, entered, &grader, rank, &adjustments).inspect(|_| console.advance(1))
        };
        parallel::map(entered, session.jobs, mark)
    })?;
    drop(grader);
    Ok(Pass { rubric, gradebook, terms, kept, marked, played, lack })
}

fn publish(class: &Class, pass: Pass, is_whole_class: bool, console: &dyn Console) -> Result<()> {
    let Pass { rubric, gradebook, terms, kept, marked, played, lack } = pass;
    let new: Vec<Grade> = marked.iter().flat_map(|marked| marked.grades.clone()).collect();
    let mut all = [kept, new.clone()].concat();
    all.sort_by_cached_key(|grade| {
        class.roster.students.iter().position(|student| student.slug == grade.slug)
    });
    grade_rows::save(class, &terms, &all)?;

    console.print(&grade_rows::to_table(&new))?;
    console.note(&format!(
        "\nGraded {} out of {} points; {} had to play.",
        counted(new.len() as u64, "student"),
        rubric.points,
        counted(played as u64, "bot")
    ));
    grade_rows::warn_of_zeros(&new, console);
    warn_of_the_rubric(&rubric, &marked, console);
    let obstacles = obstacles(&marked);
    exports::write_grades(class, &all)?;
    let mut written = vec!["grades.csv", "feedback/"];
    if is_whole_class {
        let likenesses = marked.into_iter().filter_map(|marked| marked.likeness).collect();
        written.extend(similar::report(class, &rubric, likenesses, console)?);
    }
    written.extend(handback::write(class, &rubric, [&new, &all], gradebook.as_ref(), console)?);
    console.note(&format!(
        "Wrote {} in {}. Your own entries go in {ADJUSTMENTS} there.",
        joined(written, ", "),
        class.path.display()
    ));
    lack.or(obstacles).map_or(Ok(()), Err)
}

/// Names the students for whom the rubric's scale or rounds are too short.
fn warn_of_the_rubric(rubric: &Rubric, marked: &[Marked], console: &dyn Console) {
    let names = |applies: fn(&Marked) -> bool| {
        let people = marked.iter().filter(|marked| applies(marked)).flat_map(|marked| &marked.grades);
        Some(joined(people.map(|grade| grade.person.full_name()), ", ")).filter(|names| !names.is_empty())
    };
    if let Some(names) = names(|marked| marked.passes_top) {
        console.warn(&format!("the top of the rubric's [scale] is passed by {names}, and a better bot earns no more there; to tell such bots apart, choose a stronger top"));
    }
    if let (Some(names), Some(precision)) = (names(|marked| marked.is_imprecise), rubric.precision) {
        let rounds = counted(rubric.rounds.into(), "round");
        console.warn(&format!("after the rubric's {rounds}, the grade is not yet within {precision} points for {names}; raise `rounds`, and only the new ones are played"));
    }
}

/// Names every student whom the teacher's own code leaves without a grade.
fn obstacles(marked: &[Marked]) -> Option<Error> {
    let found: Vec<_> = marked.iter().filter_map(|marked| marked.obstacle.as_ref()).collect();
    let remedies: BTreeSet<&str> = found.iter().map(|(_, remedy)| *remedy).collect();
    (!found.is_empty()).then(|| {
        let students = joined(found.iter().map(|(student, _)| student), "\n  ");
        Error::input(format!("these have no grade yet; {}\n  {students}", joined(remedies, "; and ")))
    })
}

/// Gives the submissions to grade.
fn select<'a>(class: &'a Class, only: &[String]) -> Result<Vec<&'a Student>> {
    let slugs = only
        .iter()
        .map(|typed| class.roster.find_typed(typed).map(|student| &student.slug).map_err(Error::Input));
    let slugs = slugs.collect::<Result<Vec<_>>>()?;
    let is_wanted = |student: &&Student| only.is_empty() || slugs.contains(&&student.slug);
    Ok(class.roster.students.iter().filter(is_wanted).collect())
}

/// Gives the earlier grades of everyone but these students.
fn others_grades(class: &Class, students: &[&Student], terms: &str) -> Result<Vec<Grade>> {
    let mut kept = grade_rows::load(class, terms).ok_or_else(|| {
        Error::input(
            "--only keeps everyone else's grade, but those were not earned by the rubric, its games and its bots as they \
             are now; grade the whole class first",
        )
    })?;
    kept.retain(|grade| {
        students.iter().all(|student| student.slug != grade.slug)
            && class.roster.students.iter().any(|student| student.slug == grade.slug)
    });
    Ok(kept)
}

fn warn_of_strangers(class: &Class, session: &Session) {
    let is_stranger = |name: &String| {
        !name.starts_with('.') && class.roster.students.iter().all(|student| student.slug != *name)
    };
    let mut strangers: Vec<String> = files::readable_names(&class.file("bots")).filter(is_stranger).collect();
    strangers.sort();
    if !strangers.is_empty() {
        session.console.warn(&format!(
            "{} in bots/ is in no row of submissions.csv, and gets no grade; to enter a student, add their work to the \
             download under a name like the others', and import again",
            listed(strangers)
        ));
    }
}
