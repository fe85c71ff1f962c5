//! Takes an upload in, and says how one stands. The form and the API share this.

use std::fs::File;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::multipart::MultipartError;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::StatusCode;
use axum::http::header::CONTENT_LENGTH;
use jiff::Timestamp;
use umatobi_classroom::uploads::{Draft, Handin, Upload};
use umatobi_system::Context;
use umatobi_system::text::{counted, quoted};

use super::blocking;
use super::page::Refusal;
use super::visitor::{Member, Visitor};
use crate::ladder::Ladder;
use crate::queue::{Job, Task};

pub const MOST_BYTES: usize = 50 << 20;
pub const TOO_LARGE: &str = "This is past the limit of 50 MiB or 100 files, so your earlier upload stands. Send only the source, as one zip.";
const MOST_FILES: usize = 100;
const LONGEST_NAME: usize = 200;
/// An upload counts from when it began, so a slow line makes nobody late. But it cannot be held open to gain more than this.
const GRACE: Duration = Duration::from_secs(120);
const LONGEST_TRANSFER: Duration = Duration::from_secs(900);

impl From<MultipartError> for Refusal {
    fn from(error: MultipartError) -> Refusal {
        match error.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => Refusal::new(status, TOO_LARGE),
            _ => bad("The upload was cut short, so your earlier one stands. Send it again."),
        }
    }
}

fn bad(message: impl Into<String>) -> Refusal {
    Refusal::new(StatusCode::BAD_REQUEST, message)
}

/// The upload is on the disk when this returns.
pub async fn receive(Member(visitor, team): Member, request: Request) -> Result<(Visitor, Upload), Refusal> {
    let began = Timestamp::now();
    let length =
        request.headers().get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    if length > Some(MOST_BYTES as u64) {
        return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, TOO_LARGE));
    }
    let transfer = async {
        // The door stays shut for as long as a thread works on the draft, even if the sender has gone.
        let door = Arc::clone(&visitor.doors[team]).lock_owned().await;
        let server = Arc::clone(&visitor.server);
        let (draft, door) = blocking(move || {
            let uploads = server.uploads(team);
            uploads_left(&server, &uploads.list()?, began)?;
            Ok((uploads.draft()?, door))
        })
        .await?;
        write_files(request, &draft).await.map(|()| (draft, door))
    };
    let too_slow = |_| {
        Refusal::new(
            StatusCode::REQUEST_TIMEOUT,
            "The upload took over 15 minutes, so your earlier one stands.",
        )
    };
    let (draft, door) = tokio::time::timeout(LONGEST_TRANSFER, transfer).await.map_err(too_slow)??;
    let at = began.max(Timestamp::now() - GRACE);
    blocking(move || {
        visitor.calendar();
        let upload = visitor.change(team, |uploads| uploads.accept(draft, at, &visitor.account.name))?;
        visitor.queue.add(Job { team, task: Task::Check, number: upload.number });
        drop(door);
        Ok((visitor, upload))
    })
    .await
}

/// How many more a team may send on this day, or why it may send none.
pub fn uploads_left(ladder: &Ladder, uploads: &[Upload], now: Timestamp) -> Result<u32, Refusal> {
    if ladder.is_closed() {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "The ladder is closed, and takes no more uploads."));
    }
    let term = &ladder.calendar().term;
    let sent = uploads.iter().filter(|upload| term.are_one_day(upload.at, now)).count() as u32;
    let left = term.uploads_per_day.saturating_sub(sent);
    let limit = counted(term.uploads_per_day.into(), "upload");
    let message = format!(
        "You have reached the limit of {limit} a day, so your earlier upload stands. There are more from midnight."
    );
    if left > 0 { Ok(left) } else { Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message)) }
}

async fn write_files(request: Request, draft: &Draft) -> Result<(), Refusal> {
    const NO_FILE: &str =
        "No file came with this. Choose your bot's file or zip, or give curl `-F file=@bot.zip`.";
    let mut form = Multipart::from_request(request, &()).await.map_err(|_| bad(NO_FILE))?;
    let mut count = 0;
    while let Some(mut field) = form.next_field().await? {
        // A name may come with the sender's folders.
        let name = field.file_name().and_then(|name| name.rsplit(['/', '\\']).next()).unwrap_or_default();
        let path = draft.files().join(name);
        if name.is_empty() {
            continue;
        } else if name.len() > LONGEST_NAME
            || name.contains(char::is_control)
            || name.trim_matches('.').is_empty()
        {
            return Err(bad(format!("{} cannot be a file's name here. Rename it.", quoted(name))));
        } else if path.exists() {
            return Err(bad(format!("Two files are called {}. Send their folder as one zip.", quoted(name))));
        } else if count == MOST_FILES {
            return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, TOO_LARGE));
        }
        let mut file = File::create_new(&path).or_cannot_write(&draft.files())?;
        while let Some(chunk) = field.chunk().await? {
            file.write_all(&chunk).or_cannot_write(&draft.files())?;
        }
        count += 1;
    }
    if count > 0 { Ok(()) } else { Err(bad(NO_FILE)) }
}

/// Lets a late upload replace the one that is graded.
pub fn confirm(ladder: &Ladder, team: usize, number: u32) -> Result<(), Refusal> {
    if ladder.is_closed() {
        return Err(Refusal::new(
            StatusCode::FORBIDDEN,
            "The ladder is closed, so what is graded stays as it is.",
        ));
    }
    ladder.calendar();
    if ladder.handin(team).unconfirmed.is_none_or(|upload| upload.number != number) {
        return Err(Refusal::new(
            StatusCode::CONFLICT,
            "Only your latest late upload that has passed can be confirmed, and only once.",
        ));
    }
    Ok(ladder.change_upload(team, number, |upload| upload.is_confirmed = true)?)
}

pub fn find(ladder: &Ladder, team: usize, number: u32) -> Result<Upload, Refusal> {
    let uploads = ladder.uploads(team);
    if uploads.folder(number).exists() { Ok(uploads.get(number)?) } else { Err(Refusal::not_found()) }
}

/// What a team is told of one upload.
#[derive(serde::Serialize)]
pub struct Version {
    pub number: u32,
    pub at: Timestamp,
    pub by: String,
    /// One of `waiting`, `passed` and `failed`.
    pub status: &'static str,
    pub late: bool,
    pub graded: bool,
    pub needs_confirmation: bool,
}

impl Version {
    pub fn all(ladder: &Ladder, team: usize, uploads: &[Upload]) -> Vec<Version> {
        let deadline = ladder.calendar().deadlines[team];
        let Handin { graded, unconfirmed, .. } = ladder.handin(team);
        let version = |upload: &Upload| Version {
            number: upload.number,
            at: upload.at,
            by: upload.by.clone(),
            status: upload.passed.map_or("waiting", |passed| if passed { "passed" } else { "failed" }),
            late: upload.is_late(deadline),
            graded: graded.as_ref().is_some_and(|graded| graded.number == upload.number),
            needs_confirmation: unconfirmed.as_ref().is_some_and(|late| late.number == upload.number),
        };
        uploads.iter().map(version).collect()
    }

    pub fn of(ladder: &Ladder, team: usize, upload: Upload) -> Version {
        Version::all(ladder, team, &[upload]).remove(0)
    }

    /// One of the texts about it, once that has been written.
    pub fn text(&self, ladder: &Ladder, team: usize, name: &str) -> Option<String> {
        std::fs::read_to_string(ladder.uploads(team).folder(self.number).join(name))
            .ok()
            .filter(|_| self.status != "waiting")
    }
}
