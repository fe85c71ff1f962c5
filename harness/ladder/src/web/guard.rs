//! What holds for every request, before anyone is asked who they are.

use std::net::SocketAddr;
use std::sync::Arc;

use askama::Template;
use axum::Json;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::header::{HOST, ORIGIN, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::page::{Page, Refusal};
use super::{Server, visitor};
use crate::site::Site;

#[derive(Template)]
#[template(source = r#"<p class="notice" role="alert">{{ message }}</p>"#, ext = "html")]
struct Notice<'a> {
    message: &'a str,
}

pub async fn guard(
    State(server): State<Arc<Server>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let (headers, is_api) = (request.headers().clone(), request.uri().path().starts_with("/api/"));
    let mut response = if !server.site.allows_plain_http && is_exposed(peer, &headers) {
        Refusal::new(
            StatusCode::FORBIDDEN,
            format!("This server takes no link over plain HTTP. Open {}/", server.site.url),
        )
        .into_response()
    } else if !request.method().is_safe() && is_from_elsewhere(&headers, &server.site) {
        Refusal::new(StatusCode::FORBIDDEN, "Another site sent this form, so nothing was done.")
            .into_response()
    } else {
        next.run(request).await
    };
    let Some(Refusal { status, message, cause }) = response.extensions_mut().remove() else {
        return response;
    };
    if let Some(cause) = cause {
        server.report("A request has failed since the server started", Err::<(), _>(cause));
    }
    let mut response = if is_api {
        Json(json!({ "error": message })).into_response()
    } else {
        let (account, heading) =
            (visitor::account(&server, &headers), status.canonical_reason().unwrap_or_default());
        let page = Page {
            ladder: &server,
            account: account.as_ref(),
            heading,
            games: Default::default(),
            is_waiting: false,
        };
        page.show(&Notice { message: &message }).into_response()
    };
    *response.status_mut() = status;
    if status == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Whether the request crossed a network unencrypted. A proxy on this machine says how it reached that.
fn is_exposed(peer: SocketAddr, headers: &HeaderMap) -> bool {
    !peer.ip().to_canonical().is_loopback()
        || match text(headers, "x-forwarded-proto") {
            Some(protocol) => !protocol.eq_ignore_ascii_case("https"),
            None => headers.contains_key("x-forwarded-for"),
        }
}

/// A browser says where a form came from, by one header or the other. A script says nothing, and has no cookies but its own.
fn is_from_elsewhere(headers: &HeaderMap, site: &Site) -> bool {
    match (text(headers, "sec-fetch-site"), text(headers, ORIGIN.as_str())) {
        (Some(relation), _) => !["same-origin", "none"].contains(&relation),
        (None, Some(origin)) => {
            let is_host =
                origin.split_once("://").is_some_and(|(_, host)| Some(host) == text(headers, HOST.as_str()));
            !is_host && format!("{origin}{}", site.root) != site.url
        }
        (None, None) => false,
    }
}
