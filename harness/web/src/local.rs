//! `play --browser`: one board on the loopback interface, for whoever started it.
//!
//! Its address holds a token, which no other site and no other user of the machine knows. A cookie would not do,
//! as a browser sends that to every port of the same host.

use std::io::IsTerminal;
use std::net::Ipv4Addr;
use std::process::{Command, Stdio};

use axum::extract::{Path, Query, Request as HttpRequest};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn};
use axum::response::{Html, IntoResponse};
use axum::routing::{get, post};
use axum::{Json, Router};
use umatobi_system::{Context, Result, Session, files};

use crate::http::{fingerprint, listen, new_token, serve};
use crate::{Board, Table};

const STRANGER: &str =
    "This board is for whoever started it. Open the whole address that `umatobi play` printed.";

/// With a `port` of 0, the system picks one.
pub fn play(table: Table, title: &str, port: u16) -> Result<()> {
    let (session, token) = (table.session.clone(), new_token()?);
    let listener = listen((Ipv4Addr::LOCALHOST, port).into())?;
    let address = format!("http://{}/{token}/", listener.local_addr().or_cannot("listen")?);
    let (page, board, own) = (Html(Board::page(title, None)?), Board::open(table)?, fingerprint(&token));
    let watched = board.clone();
    let admit = move |Path(token): Path<String>, request: HttpRequest, next: Next| async move {
        if fingerprint(&token) == own {
            next.run(request).await
        } else {
            (StatusCode::NOT_FOUND, STRANGER).into_response()
        }
    };
    let routes = Router::new()
        .route("/{token}/", get(async || page))
        .route("/{token}/state", get(|Query(poll)| watched.state(poll)))
        .route("/{token}/action", post(async move |Json(request)| board.act(request)))
        .route_layer(from_fn(admit))
        .fallback(async || (StatusCode::NOT_FOUND, STRANGER));
    session.console.print(&format!("The board is at {address}\nIt is open until you press Ctrl-C.\n"))?;
    if std::io::stdout().is_terminal() {
        open_in_browser(&address, &session)?;
    }
    serve(listener, routes)
}

/// Other users can read a command's arguments, so the browser is given a private file that leads to the address.
fn open_in_browser(address: &str, session: &Session) -> Result<()> {
    let file = session.host.folder()?.keep().join("board.html");
    files::write(&file, format!("<!doctype html><meta http-equiv=refresh content='0;url={address}'>"))?;
    let opener = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
    // Without a desktop, the address that was printed has to do.
    let _ = Command::new(opener)
        .arg(file)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    Ok(())
}
