//! Boards on which a visitor plays a bot of the ladder by clicking. Each visitor has at most one.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::extract::Query;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use axum::{Form, Json};
use umatobi_sdk::Seat;
use umatobi_system::parallel::lock;
use umatobi_system::text::printable;
use umatobi_web::{Board, Opponent, Poll, Request, Table};

use super::games::Choice;
use super::page::{Answer, Refusal, redirect};
use super::visitor::Visitor;

/// Each holds a bot's process, with all its memory.
const MOST_BOARDS: usize = 40;
const LONGEST_PAUSE: Duration = Duration::from_secs(15 * 60);

/// They are filed by their visitors' accounts.
#[derive(Default)]
pub struct Boards(Mutex<HashMap<usize, OpenBoard>>);

struct OpenBoard {
    board: Board,
    title: String,
    used_at: Instant,
}

impl Boards {
    fn with<T>(&self, work: impl FnOnce(&mut HashMap<usize, OpenBoard>) -> T) -> T {
        let mut boards = lock(&self.0);
        boards.retain(|_, open| open.used_at.elapsed() < LONGEST_PAUSE);
        work(&mut boards)
    }
}

fn with_own<T>(visitor: &Visitor, work: impl FnOnce(&mut OpenBoard) -> T) -> Result<T, Refusal> {
    let closed = || Refusal::new(StatusCode::NOT_FOUND, "This board is closed. Open another under Play.");
    visitor.boards.with(|boards| boards.get_mut(&visitor.account.index).map(work).ok_or_else(closed))
}

pub async fn open(visitor: Visitor, Form(choice): Form<Choice>) -> Answer {
    let snapshot = visitor.snapshot()?;
    let (entry, setup) = (choice.entry(&snapshot)?, visitor.setups[choice.label].clone());
    let title = printable(&format!("{} against {}", setup.label, choice.opponent));
    let table = Table {
        round: Choice::any_round(&visitor),
        seat: Seat::BOTH[usize::from(choice.moves_second)],
        opponent: entry.built.clone().map(|bot| Opponent {
            is_own: visitor.is_staff() || visitor.own_alias() == Some(&choice.opponent),
            name: choice.opponent,
            bot,
        }),
        session: entry.session.for_task()?,
        load: Box::new(move |_| Ok(setup.clone())),
    };
    visitor.boards.with(|boards| {
        boards.remove(&visitor.account.index);
        if boards.len() >= MOST_BOARDS {
            return Err(Refusal::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "All boards are in use. Try again in a few minutes.",
            ));
        }
        boards.insert(
            visitor.account.index,
            OpenBoard { board: Board::open(table)?, title, used_at: Instant::now() },
        );
        redirect(&visitor, "/board/")
    })
}

pub async fn page(visitor: Visitor) -> Answer {
    let title = with_own(&visitor, |open| open.title.clone())?;
    Ok(Html(Board::page(&title, Some(&format!("{}/play", visitor.site.root)))?).into_response())
}

pub async fn state(visitor: Visitor, Query(poll): Query<Poll>) -> Answer {
    Ok(with_own(&visitor, |open| open.board.clone())?.state(poll).await)
}

pub async fn act(visitor: Visitor, Json(request): Json<Request>) -> Result<(), Refusal> {
    with_own(&visitor, |open| {
        open.used_at = Instant::now();
        open.board.act(request);
    })
}
