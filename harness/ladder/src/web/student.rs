//! A team's own pages: its bot, each upload, and what the bot has printed.

use askama::Template;
use axum::extract::{Path, Request};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use jiff::Timestamp;
use umatobi_classroom::LADDER;
use umatobi_classroom::term::Term;
use umatobi_results::{Admission, Logs};
use umatobi_system::parallel::lock;
use umatobi_system::text::{joined, printable};
use umatobi_system::{Context, files};

use super::blocking;
use super::chart::Chart;
use super::intake::{self, Version};
use super::page::{Answer, Refusal, redirect};
use super::standings::Place;
use super::visitor::{Insider, Member, Visitor};
use crate::ladder::CHECK;
use crate::queue::Task;

#[derive(Template)]
#[template(path = "bot.html")]
struct BotPage<'a> {
    root: &'a str,
    alias: &'a str,
    members: String,
    term: &'a Term,
    deadline: Option<String>,
    is_late: bool,
    penalty: f64,
    /// From the latest back.
    versions: Vec<Version>,
    /// How many uploads are left today, or why there are none. The staff have no form.
    allowance: Option<Result<u32, String>>,
    place: Option<Place>,
    left_out: Option<String>,
    chart: Option<Chart>,
}

impl BotPage<'_> {
    fn graded(&self) -> Option<&Version> {
        self.versions.iter().find(|version| version.graded)
    }
}

/// The heading of a team's page, which the staff see under the team's name.
pub fn heading(visitor: &Visitor, team: usize, own: &str) -> String {
    if visitor.is_staff() {
        format!(
            "{}: {}",
            printable(&visitor.teams[team].name),
            own.trim_start_matches("Your ").to_lowercase()
        )
    } else {
        own.to_owned()
    }
}

pub async fn bot(Insider(visitor, team): Insider) -> Answer {
    blocking(move || {
        let (calendar, now, own) = (visitor.calendar(), Timestamp::now(), &visitor.teams[team]);
        let (uploads, snapshot) = (visitor.uploads(team).list()?, lock(&visitor.snapshot).clone());
        let mut points = visitor.history(team).points();
        points.extend(snapshot.as_ref().and_then(|snapshot| snapshot.point(&own.alias)));
        let record = snapshot.as_ref().and_then(|snapshot| snapshot.results.manifest.bots.get(&own.alias));
        let left_out =
            record.into_iter().flat_map(|record| record.games.values()).find_map(
                |admission| match admission {
                    Admission::LeftOut { reason } => Some(printable(reason)),
                    Admission::Ok { .. } => None,
                },
            );
        let allowance = || intake::uploads_left(&visitor, &uploads, now).map_err(|refusal| refusal.message);
        visitor.page(&heading(&visitor, team, "Your bot")).show(&BotPage {
            root: &visitor.site.root,
            alias: &own.alias,
            members: printable(&joined(own.members.iter().map(|member| &member.name), ", ")),
            term: &calendar.term,
            deadline: calendar.deadlines[team].map(|deadline| calendar.term.show(deadline.last_second())),
            is_late: calendar.deadlines[team].is_some_and(|deadline| deadline.is_missed_at(now)),
            penalty: visitor.calendar().late_penalty,
            versions: Version::all(&visitor, team, &uploads).into_iter().rev().collect(),
            allowance: (!visitor.is_staff()).then(allowance),
            place: snapshot.as_ref().and_then(|snapshot| Place::of(snapshot, &own.alias)),
            left_out,
            chart: Chart::new(&points, &calendar.term),
        })
    })
    .await
}

pub async fn send(member: Member, request: Request) -> Answer {
    let team = member.1;
    let (visitor, upload) = intake::receive(member, request).await?;
    redirect(&visitor, &format!("/bots/{}/uploads/{}", visitor.teams[team].alias, upload.number))
}

pub async fn confirm(Member(visitor, team): Member, Path(number): Path<u32>) -> Answer {
    blocking(move || intake::confirm(&visitor, team, number).and_then(|()| redirect(&visitor, "/"))).await
}

#[derive(Template)]
#[template(path = "upload.html")]
struct UploadPage<'a> {
    root: &'a str,
    alias: &'a str,
    term: &'a Term,
    version: Version,
    is_own: bool,
    penalty: f64,
    /// The number of the upload that is graded.
    graded: Option<u32>,
    files: Vec<String>,
    check: Option<String>,
    grade: Option<String>,
    /// How many uploads are being checked or are waiting.
    queued: usize,
    expects_grade: bool,
}

pub async fn upload(Insider(visitor, team): Insider, Path((_, number)): Path<(String, u32)>) -> Answer {
    blocking(move || {
        let (version, handin) =
            (Version::of(&visitor, team, intake::find(&visitor, team, number)?), visitor.handin(team));
        let [check, grade] = [CHECK, &visitor.grade_file()].map(|name| version.text(&visitor, team, name));
        let expects_grade = grade.is_none()
            && handin.unconfirmed.or(handin.playing).is_some_and(|last| last.number == number);
        let heading = heading(&visitor, team, &format!("Upload {number}"));
        let mut page = visitor.page(&heading);
        page.is_waiting = check.is_none();
        page.show(&UploadPage {
            root: &visitor.site.root,
            alias: &visitor.teams[team].alias,
            term: &visitor.calendar().term,
            is_own: !visitor.is_staff(),
            penalty: visitor.calendar().late_penalty,
            graded: handin.graded.map(|graded| graded.number),
            files: file_names(&visitor, team, number)?.iter().map(|name| printable(name)).collect(),
            queued: visitor.queue.jobs().concat().iter().filter(|job| job.task == Task::Check).count(),
            version,
            check,
            grade,
            expects_grade,
        })
    })
    .await
}

fn file_names(visitor: &Visitor, team: usize, number: u32) -> Result<Vec<String>, Refusal> {
    let names =
        files::sorted_names(&visitor.uploads(team).files(number)).map_err(|_| Refusal::not_found())?;
    Ok(names.iter().map(|name| files::name_as_text(name, None)).collect())
}

/// A file is only ever saved, so that no browser runs a student's text as a page of this site.
pub async fn file(
    Insider(visitor, team): Insider,
    Path((_, number, index)): Path<(String, u32, usize)>,
) -> Answer {
    blocking(move || {
        let name =
            file_names(&visitor, team, number)?.into_iter().nth(index).ok_or_else(Refusal::not_found)?;
        let path = visitor.uploads(team).files(number).join(&name);
        let encoded: String = name.bytes().map(|byte| format!("%{byte:02X}")).collect();
        let headers = [
            (CONTENT_TYPE, "application/octet-stream".to_owned()),
            (CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{encoded}")),
        ];
        Ok((headers, std::fs::read(&path).or_cannot_read(&path)?).into_response())
    })
    .await
}

#[derive(Template)]
#[template(path = "output.html")]
struct OutputPage {
    text: String,
}

pub async fn output(Insider(visitor, team): Insider) -> Answer {
    blocking(move || {
        let log = visitor.class.join(LADDER).join(Logs::file(&visitor.teams[team].alias));
        let text = String::from_utf8_lossy(&std::fs::read(log).unwrap_or_default()).into_owned();
        visitor.page(&heading(&visitor, team, "Your bot’s output")).show(&OutputPage { text })
    })
    .await
}
