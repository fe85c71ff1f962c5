//! What every server of ours does alike.

use std::net::{SocketAddr, TcpListener};

use axum::Router;
use axum::http::HeaderValue;
use axum::http::header::{CACHE_CONTROL, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS, X_FRAME_OPTIONS};
use axum::middleware::map_response;
use axum::response::Response;
use umatobi_system::digest::random_hex;
use umatobi_system::{Context, Digest, Error, Result};

/// The most requests that work on files or games at one time. Others wait their turn.
const MOST_THREADS: usize = 16;

pub fn listen(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address)
        .map_err(|error| Error::input(format!("cannot listen on {address}: {error}; choose another --port")))
}

/// Answers requests until the program ends.
pub fn serve(listener: TcpListener, routes: Router) -> Result<()> {
    let service =
        routes.layer(map_response(keep_private)).into_make_service_with_connect_info::<SocketAddr>();
    let serve = || {
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .max_blocking_threads(MOST_THREADS)
            .enable_all()
            .build()?;
        runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, service).await })
    };
    serve().or_cannot("serve pages")
}

/// An address may hold a token and a page a secret, so neither is passed on, kept or framed.
async fn keep_private(mut response: Response) -> Response {
    let headers = [
        (CACHE_CONTROL, "no-store"),
        (REFERRER_POLICY, "same-origin"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (X_FRAME_OPTIONS, "DENY"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// 128 random bits.
pub fn new_token() -> Result<String> {
    random_hex().or_cannot("draw a token")
}

/// Tokens are compared by this, so that the time it takes says nothing about them.
pub fn fingerprint(token: &str) -> [u8; 32] {
    Digest::new("umatobi token").field(token).finish()
}
