//! Who is asking, and what they may see.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, State};
use axum::http::header::{AUTHORIZATION, COOKIE, SET_COOKIE};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use umatobi_system::Digest;
use umatobi_system::parallel::lock;
use umatobi_system::text::printable;

use super::Server;
use super::page::{Answer, Page, Refusal, redirect};
use crate::accounts::{Account, Role};
use crate::ladder::Snapshot;

/// Anyone with a link.
pub struct Visitor {
    pub server: Arc<Server>,
    pub account: Account,
}

/// A student, with their own team.
pub struct Member(pub Visitor, pub usize);

/// A member of the team that the address names, or one of the staff.
pub struct Insider(pub Visitor, pub usize);

pub struct Staff(pub Visitor);

pub struct Teacher(pub Visitor);

impl FromRequestParts<Arc<Server>> for Visitor {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Visitor, Refusal> {
        let message = "Open the personal link that your teacher gave you. A script sends its token as `Authorization: Bearer TOKEN`.";
        let account =
            account(server, &parts.headers).ok_or_else(|| Refusal::new(StatusCode::UNAUTHORIZED, message))?;
        Ok(Visitor { server: Arc::clone(server), account })
    }
}

impl FromRequestParts<Arc<Server>> for Member {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Member, Refusal> {
        let visitor = Visitor::from_request_parts(parts, server).await?;
        let team = visitor.account.team.ok_or_else(|| only_for("students"))?;
        Ok(Member(visitor, team))
    }
}

impl FromRequestParts<Arc<Server>> for Insider {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Insider, Refusal> {
        let visitor = Visitor::from_request_parts(parts, server).await?;
        let path = Path::<HashMap<String, String>>::from_request_parts(parts, server).await;
        match (path.ok().and_then(|Path(path)| server.team_of(&path["alias"])), visitor.account.team) {
            (Some(team), own) if own.is_none_or(|own| own == team) => Ok(Insider(visitor, team)),
            (_, Some(_)) => Err(only_for("that bot's authors")),
            (_, None) => Err(Refusal::not_found()),
        }
    }
}

impl FromRequestParts<Arc<Server>> for Staff {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Staff, Refusal> {
        let visitor = Visitor::from_request_parts(parts, server).await?;
        if visitor.is_staff() { Ok(Staff(visitor)) } else { Err(only_for("the staff")) }
    }
}

impl FromRequestParts<Arc<Server>> for Teacher {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Teacher, Refusal> {
        let visitor = Visitor::from_request_parts(parts, server).await?;
        if visitor.account.role == Role::Teacher {
            Ok(Teacher(visitor))
        } else {
            Err(only_for("the teacher"))
        }
    }
}

fn only_for(whom: &str) -> Refusal {
    Refusal::new(StatusCode::FORBIDDEN, format!("This is only for {whom}."))
}

impl Deref for Visitor {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

impl Visitor {
    pub fn is_staff(&self) -> bool {
        self.account.role != Role::Student
    }

    pub fn page<'a>(&'a self, heading: &'a str) -> Page<'a> {
        Page {
            ladder: self,
            account: Some(&self.account),
            heading,
            games: Default::default(),
            is_waiting: false,
        }
    }

    pub fn snapshot(&self) -> Result<Arc<Snapshot>, Refusal> {
        let starting = || {
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "The ladder is starting. Try again in a moment.")
        };
        lock(&self.snapshot).clone().ok_or_else(starting)
    }

    /// The names behind the aliases, if this visitor may know them.
    pub fn authors(&self) -> HashMap<&str, String> {
        let may_know = self.is_staff() || self.calendar().term.shows_names;
        self.teams.iter().filter(|_| may_know).map(|team| (&*team.alias, printable(&team.name))).collect()
    }

    pub fn own_alias(&self) -> Option<&str> {
        self.account.team.map(|team| &*self.teams[team].alias)
    }
}

/// A browser sends a host's cookies to all its ports, so each ladder's has a name of its own.
fn cookie_name(server: &Server) -> String {
    format!("umatobi-{}", &Digest::new("umatobi cookie").field(&server.site.url).hex()[..8])
}

/// The cookie holds the token itself, so to revoke a link signs out every browser that has used it.
pub fn account(server: &Server, headers: &HeaderMap) -> Option<Account> {
    let texts = |name| headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    let bearer = texts(AUTHORIZATION)
        .filter_map(|value| value.split_once(' '))
        .find(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let mut cookies =
        texts(COOKIE).flat_map(|line| line.split(';')).filter_map(|cookie| cookie.trim().split_once('='));
    let (_, token) = bearer.or_else(|| cookies.find(|(name, _)| *name == cookie_name(server)))?;
    lock(&server.accounts).find(token.trim()).cloned()
}

/// Leads to the first page. Without a token, the browser forgets the one that it has.
pub fn with_cookie(server: &Server, token: Option<&str>) -> Answer {
    let mut cookie = format!(
        "{}={}; Path={}/; HttpOnly; SameSite=Lax",
        cookie_name(server),
        token.unwrap_or_default(),
        server.site.root
    );
    if server.site.is_encrypted() {
        cookie += "; Secure";
    }
    if token.is_none() {
        cookie += "; Max-Age=0";
    }
    Ok(([(SET_COOKIE, cookie)], redirect(server, "/")).into_response())
}

pub async fn sign_in(State(server): State<Arc<Server>>, Path(token): Path<String>) -> Answer {
    if lock(&server.accounts).find(&token).is_none() {
        let message = "This link is not whole, or it has been revoked. Ask your teacher for a new one.";
        return Err(Refusal::new(StatusCode::UNAUTHORIZED, message));
    }
    with_cookie(&server, Some(&token))
}

pub async fn sign_out(visitor: Visitor) -> Answer {
    with_cookie(&visitor, None)
}

pub async fn home(visitor: Visitor) -> Answer {
    redirect(&visitor, &visitor.own_alias().map_or("/staff".to_owned(), |alias| format!("/bots/{alias}")))
}
