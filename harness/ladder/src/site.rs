//! Where students reach the server, and whether that way is safe for their tokens.

use std::net::{IpAddr, SocketAddr};

use axum::http::Uri;
use umatobi_system::{Error, Result, bail};

pub struct Site {
    /// The address of the first page, without its last `/`.
    pub url: String,
    /// The path in that, which a proxy takes off before it passes a request on.
    pub root: String,
    pub allows_plain_http: bool,
}

impl Site {
    pub fn new(address: SocketAddr, url: Option<&str>, allows_plain_http: bool) -> Result<Site> {
        if address.ip().is_unspecified() && url.is_none() {
            bail!("the links need the name by which students reach this machine; add --url");
        }
        let url = url.map_or(format!("http://{address}"), |url| url.trim().trim_end_matches('/').to_owned());
        let is_plain_text = url.chars().all(|c| c.is_ascii_alphanumeric() || ":/.-_~[]".contains(c));
        let uri = url
            .parse::<Uri>()
            .ok()
            .filter(|uri| is_plain_text && matches!(uri.scheme_str(), Some("http" | "https")));
        let uri = uri.ok_or_else(|| Error::input("write --url as in https://bots.example.edu"))?;
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let is_local = host == "localhost" || host.parse().is_ok_and(|host: IpAddr| host.is_loopback());
        let site = Site { root: uri.path().trim_end_matches('/').to_owned(), url, allows_plain_http };
        if !(allows_plain_http || address.ip().is_loopback() && (is_local || site.is_encrypted())) {
            bail!(
                "students' links would cross the network as plain HTTP, where others can read and use them; put a proxy \
                 with TLS on this machine and give its https address as --url, or add --plain-http on a network that you trust"
            );
        }
        Ok(site)
    }

    pub fn is_encrypted(&self) -> bool {
        self.url.starts_with("https:")
    }

    pub fn link(&self, token: &str) -> String {
        format!("{}/link/{token}", self.url)
    }
}
