//! Just enough of HTTP to send any request, a wrong one too.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;

#[derive(Clone)]
pub struct Client {
    address: String,
    headers: String,
}

/// Its status is 0 if the server did not answer.
#[derive(Default)]
pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Client {
    pub fn new(address: &str) -> Client {
        Client { address: address.to_owned(), headers: String::new() }
    }

    pub fn with(&self, header: &str) -> Client {
        Client { headers: format!("{}{header}\r\n", self.headers), ..self.clone() }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, b"")
    }

    pub fn post(&self, path: &str, form: &str) -> Reply {
        self.with("Content-Type: application/x-www-form-urlencoded").send("POST", path, form.as_bytes())
    }

    pub fn upload(&self, name: &str, content: &[u8]) -> Reply {
        let head =
            format!("--edge\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n");
        let body = [head.as_bytes(), content, b"\r\n--edge--\r\n"].concat();
        self.with("Content-Type: multipart/form-data; boundary=edge").send("POST", "/api/submissions", &body)
    }

    pub fn send(&self, method: &str, path: &str, body: &[u8]) -> Reply {
        let Client { address, headers } = self;
        let length = if headers.contains("Content-Length") {
            String::new()
        } else {
            format!("Content-Length: {}\r\n", body.len())
        };
        let head = format!(
            "{method} {path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n{length}{headers}\r\n"
        );
        let mut bytes = Vec::new();
        let _ = TcpStream::connect(address).and_then(|mut stream| {
            stream.set_read_timeout(Some(Duration::from_secs(60)))?;
            stream.write_all(&[head.as_bytes(), body].concat())?;
            stream.read_to_end(&mut bytes)
        });
        let text = String::from_utf8_lossy(&bytes);
        let Some((head, body)) = text.split_once("\r\n\r\n") else { return Reply::default() };
        Reply { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }
}

impl Reply {
    #[track_caller]
    pub fn is(self, status: u16) -> Reply {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    #[track_caller]
    pub fn shows(self, text: &str) -> Reply {
        assert!(self.text().contains(text), "no {text:?} in {}", self.text());
        self
    }

    /// A page without its styles and scripts.
    pub fn text(&self) -> &str {
        let main = self.body.split_once("<main>").and_then(|(_, rest)| rest.split_once("</main>"));
        main.map_or(&self.body, |(main, _)| main)
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }

    pub fn header(&self, name: &str) -> &str {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default()
    }

    /// The first link of the page that has this in its address.
    pub fn link(&self, part: &str) -> &str {
        self.text()
            .split("href=\"")
            .skip(1)
            .filter_map(|rest| rest.split('"').next())
            .find(|link| link.contains(part))
            .unwrap()
    }
}
