//! The server's addresses. What a handler takes as its first argument decides who may call it.

mod api;
mod board;
mod chart;
mod games;
mod guard;
mod intake;
mod page;
mod staff;
mod standings;
mod student;
mod visitor;

use std::ops::Deref;
use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post};

use self::page::Refusal;
use crate::ladder::Ladder;

pub struct Server {
    ladder: Arc<Ladder>,
    boards: board::Boards,
    /// Each team's uploads and challenges come in one at a time, in the order that they began.
    doors: Vec<Arc<tokio::sync::Mutex<()>>>,
}

impl Deref for Server {
    type Target = Ladder;

    fn deref(&self) -> &Ladder {
        &self.ladder
    }
}

pub fn routes(ladder: Arc<Ladder>) -> Router {
    let doors = ladder.teams.iter().map(|_| Arc::default()).collect();
    let server = Arc::new(Server { ladder, boards: board::Boards::default(), doors });
    let large = DefaultBodyLimit::max(intake::MOST_BYTES);
    Router::new()
        .route("/", get(visitor::home))
        .route("/link/{token}", get(visitor::sign_in))
        .route("/sign-out", post(visitor::sign_out))
        .route("/standings", get(standings::page))
        .route("/uploads", post(student::send).layer(large))
        .route("/uploads/{number}/confirm", post(student::confirm))
        .route("/bots/{alias}", get(student::bot))
        .route("/bots/{alias}/uploads/{number}", get(student::upload))
        .route("/bots/{alias}/uploads/{number}/files/{index}", get(student::file))
        .route("/bots/{alias}/output", get(student::output))
        .route("/bots/{alias}/games", get(games::list))
        .route("/bots/{alias}/games/{label}/{opponent}/{number}", get(games::rated))
        .route("/bots/{alias}/challenges/{number}", get(games::challenge))
        .route("/play", get(games::choose))
        .route("/challenges", post(games::start_challenge))
        .route("/board/", get(board::page).post(board::open))
        .route("/board/state", get(board::state))
        .route("/board/action", post(board::act))
        .route("/staff", get(staff::overview))
        .route("/staff/links", get(staff::links))
        .route("/staff/links/{account}/{action}", post(staff::change_link))
        .route("/staff/ladder/{action}", post(staff::open_or_close))
        .route("/api/standings", get(standings::json))
        .route("/api/submissions", get(api::list).post(api::send).layer(large))
        .route("/api/submissions/{number}", get(api::upload))
        .route("/api/submissions/{number}/confirm", post(api::confirm))
        .fallback(async || Refusal::not_found())
        .layer(from_fn_with_state(Arc::clone(&server), guard::guard))
        .with_state(server)
}

/// Runs work that reads files or asks a game on a thread of its own, so that other requests go on.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let bug =
        |_| umatobi_system::Error::machine("a page has a bug, which is described in the server's output");
    tokio::task::spawn_blocking(work).await.map_err(bug)?
}
