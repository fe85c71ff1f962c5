//! One board, as a server holds it. Its games are played on a thread of its own.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;

use askama::Template;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tokio::sync::watch;
use umatobi_results::report::page::{Shell, ViewerData, render};
use umatobi_system::{Context, Result};

use crate::state::{Line, Published, Request};
use crate::table::Table;

/// A proxy may end a request that waits much longer.
const LONGEST_WAIT: Duration = Duration::from_secs(25);
const MOST_WAITING_REQUESTS: usize = 8;

/// The table closes when the last copy of this is dropped.
#[derive(Clone)]
pub struct Board {
    requests: SyncSender<Request>,
    states: watch::Receiver<Published>,
}

/// The query of a page that waits for news.
#[derive(Deserialize)]
pub struct Poll {
    after: u64,
}

#[derive(Template)]
#[template(path = "board.html")]
struct Page<'a> {
    back: Option<&'a str>,
}

#[derive(Template)]
#[template(source = "<h1><bdi>{{ title }}</bdi></h1>", ext = "html")]
struct Header<'a> {
    title: &'a str,
}

impl Board {
    pub fn open(table: Table) -> Result<Board> {
        let (requests, received) = sync_channel(MOST_WAITING_REQUESTS);
        let (published, states) = watch::channel((0, r#"{"version":0,"is_busy":true,"moves":[]}"#.into()));
        let play = move || table.host(&Line { requests: received, states: published, version: 0.into() });
        std::thread::Builder::new().spawn(play).or_cannot("open a board")?;
        Ok(Board { requests, states })
    }

    /// The page asks for `state` and posts to `action`, which lie beside it. `back` is where its link leads.
    pub fn page(title: &str, back: Option<&str>) -> Result<String> {
        let shell =
            Shell::new(title.to_owned(), &ViewerData::default(), include_str!("../templates/board.js"))?;
        shell.around(title, render(&Header { title })?, render(&Page { back })?)
    }

    /// Waits for a state that the page has not seen, but not for long.
    pub async fn state(mut self, Poll { after }: Poll) -> Response {
        let _ =
            tokio::time::timeout(LONGEST_WAIT, self.states.wait_for(|&(version, _)| version != after)).await;
        ([(CONTENT_TYPE, "application/json")], self.states.borrow().1.to_string()).into_response()
    }

    pub fn act(&self, request: Request) {
        // A request that finds no room is about a state that has passed.
        let _ = self.requests.try_send(request);
    }
}
