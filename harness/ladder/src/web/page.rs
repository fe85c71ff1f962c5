//! What every page has round it, and what is said when there is no page.

use askama::Template;
use axum::Extension;
use axum::http::StatusCode;
use axum::http::header::REFRESH;
use axum::response::{Html, IntoResponse, Redirect, Response};
use umatobi_results::report::page::{Shell, ViewerData, render};
use umatobi_system::Error;
use umatobi_system::text::printable;

use crate::accounts::{Account, Role};
use crate::ladder::Ladder;

pub type Answer = Result<Response, Refusal>;

/// The guard makes a page or JSON of this.
#[derive(Clone)]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
    /// A failure of the server's own, which only the staff may read.
    pub cause: Option<Error>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Refusal {
        Refusal { status, message: message.into(), cause: None }
    }

    pub fn not_found() -> Refusal {
        let message = "There is nothing at this address. A game goes when one of its two bots is replaced.";
        Refusal::new(StatusCode::NOT_FOUND, message)
    }
}

impl From<Error> for Refusal {
    fn from(cause: Error) -> Refusal {
        let message = "The server has failed, through no fault of yours, and your earlier uploads stand. Try again, and tell the staff if it goes on.";
        Refusal { cause: Some(cause), ..Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message) }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Extension(self)).into_response()
    }
}

#[derive(Template)]
#[template(path = "header.html")]
struct Header<'a> {
    title: &'a str,
    root: &'a str,
    name: Option<String>,
}

#[derive(Template)]
#[template(path = "layout.html")]
struct Layout<'a> {
    root: &'a str,
    heading: &'a str,
    /// Each tab's text and path.
    tabs: Vec<(&'static str, String)>,
    body: String,
}

/// One page, before it is rendered.
pub struct Page<'a> {
    pub ladder: &'a Ladder,
    pub account: Option<&'a Account>,
    /// A tab of the same text is marked as the current one.
    pub heading: &'a str,
    pub games: ViewerData,
    /// Whether it shows something that will soon be over, and so loads itself again.
    pub is_waiting: bool,
}

impl Page<'_> {
    pub fn show(self, body: &impl Template) -> Answer {
        let Page { ladder, account, heading, games, is_waiting } = self;
        let (root, title) = (&*ladder.site.root, ladder.title());
        let mut tabs = Vec::new();
        if let Some(account) = account {
            if let Some(team) = account.team {
                let own = format!("/bots/{}", ladder.teams[team].alias);
                tabs.extend([("Your bot", own.clone()), ("Games", own + "/games")]);
            } else {
                tabs.push(("Class", "/staff".to_owned()));
            }
            tabs.extend([("Standings", "/standings".to_owned()), ("Play", "/play".to_owned())]);
            if account.role == Role::Teacher {
                tabs.push(("Links", "/staff/links".to_owned()));
            }
        }
        let header = render(&Header { title, root, name: account.map(|account| printable(&account.name)) })?;
        let body = render(&Layout { root, heading, tabs, body: render(body)? })?;
        let html =
            Shell::showing(String::new(), &games)?.around(&format!("{heading} · {title}"), header, body)?;
        Ok((is_waiting.then_some([(REFRESH, "2")]), Html(html)).into_response())
    }
}

pub fn redirect(ladder: &Ladder, path: &str) -> Answer {
    Ok(Redirect::to(&format!("{}{path}", ladder.site.root)).into_response())
}
