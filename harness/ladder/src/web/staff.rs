//! The staff's view of the class, and what only the teacher may change.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use askama::Template;
use axum::extract::Path;
use umatobi_classroom::term::Term;
use umatobi_classroom::uploads::Handin;
use umatobi_system::parallel::lock;
use umatobi_system::text::{joined, printable};
use umatobi_web::http::new_token;

use super::blocking;
use super::page::{Answer, Refusal, redirect};
use super::standings::Place;
use super::visitor::{Staff, Teacher, with_cookie};
use crate::accounts::{Account, Role};
use crate::queue::{Job, Task};

const LISTED_JOBS: usize = 20;

#[derive(Template)]
#[template(path = "staff.html")]
struct Overview<'a> {
    root: &'a str,
    term: &'a Term,
    rows: Vec<Row<'a>>,
    troubles: BTreeMap<String, String>,
    running: Jobs,
    waiting: Jobs,
    is_teacher: bool,
    is_closed: bool,
    /// Whether the closed ladder's tables have been written.
    is_published: bool,
}

struct Jobs {
    count: usize,
    first: Vec<String>,
}

struct Row<'a> {
    id: String,
    name: String,
    members: String,
    alias: &'a str,
    handin: Handin,
    is_late: bool,
    extension: Option<String>,
    place: Option<Place>,
}

impl Overview<'_> {
    fn without_bot(&self) -> Vec<&Row<'_>> {
        self.rows.iter().filter(|row| row.handin.playing.is_none()).collect()
    }
}

pub async fn overview(Staff(visitor): Staff) -> Answer {
    blocking(move || {
        let (calendar, snapshot) = (visitor.calendar(), lock(&visitor.snapshot).clone());
        let row = |index: usize| {
            let (team, deadline, handin) =
                (&visitor.teams[index], calendar.deadlines[index], visitor.handin(index));
            let members = team.members.iter().filter(|_| team.is_group).map(|member| &member.name);
            let extension = deadline.filter(|_| deadline != calendar.term.deadline);
            Row {
                id: if team.is_group { String::new() } else { printable(&team.id) },
                name: printable(&team.name),
                members: printable(&joined(members, ", ")),
                alias: &team.alias,
                is_late: handin.graded.as_ref().is_some_and(|upload| upload.is_late(deadline)),
                extension: extension.map(|deadline| calendar.term.show(deadline.last_second())),
                place: snapshot.as_ref().and_then(|snapshot| Place::of(snapshot, &team.alias)),
                handin,
            }
        };
        let describe = |job: &Job| {
            let task = if job.task == Task::Check { "upload" } else { "challenge" };
            printable(&format!("{}, {task} {}", visitor.teams[job.team].name, job.number))
        };
        let [running, waiting] = visitor.queue.jobs().map(|jobs| Jobs {
            count: jobs.len(),
            first: jobs.iter().take(LISTED_JOBS).map(describe).collect(),
        });
        let (is_closed, troubles) = (visitor.is_closed(), lock(&visitor.troubles).clone());
        let is_published = visitor.is_published.load(Ordering::Relaxed);
        let mut page = visitor.page("Class");
        page.is_waiting = is_closed && !is_published;
        page.show(&Overview {
            root: &visitor.site.root,
            term: &calendar.term,
            rows: (0..visitor.teams.len()).map(row).collect(),
            running,
            waiting,
            is_teacher: visitor.account.role == Role::Teacher,
            troubles,
            is_closed,
            is_published,
        })
    })
    .await
}

pub async fn open_or_close(Teacher(visitor): Teacher, Path(action): Path<String>) -> Answer {
    blocking(move || match &*action {
        "open" | "close" => {
            visitor.set_closed(action == "close")?;
            redirect(&visitor, "/staff")
        }
        _ => Err(Refusal::not_found()),
    })
    .await
}

#[derive(Template)]
#[template(path = "links.html")]
struct Links<'a> {
    root: &'a str,
    /// Each with its link, unless that is revoked.
    accounts: Vec<(Account, Option<String>)>,
}

pub async fn links(Teacher(visitor): Teacher) -> Answer {
    blocking(move || {
        let with_link = |account: &Account| {
            (account.clone(), account.token.as_ref().map(|token| visitor.site.link(token)))
        };
        let accounts = lock(&visitor.accounts).all.iter().map(with_link).collect();
        visitor.page("Links").show(&Links { root: &visitor.site.root, accounts })
    })
    .await
}

/// The teacher's own link cannot be revoked, and a new one signs them in at once.
pub async fn change_link(Teacher(visitor): Teacher, Path((index, action)): Path<(usize, String)>) -> Answer {
    blocking(move || {
        let (mut accounts, is_own) = (lock(&visitor.accounts), index == visitor.account.index);
        let token = match &*action {
            "renew" if index < accounts.all.len() => Some(new_token()?),
            "revoke" if index < accounts.all.len() && !is_own => None,
            _ => return Err(Refusal::not_found()),
        };
        accounts.set_token(index, token.clone(), &visitor.site)?;
        if is_own {
            with_cookie(&visitor, token.as_deref())
        } else {
            redirect(&visitor, &format!("/staff/links?changed={index}#account-{index}"))
        }
    })
    .await
}
