//! Opens a class for serving, and starts the threads that work on it.

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use umatobi_classroom::enrolment::{Enrolment, open_class};
use umatobi_classroom::{LADDER, LINKS, RUBRIC};
use umatobi_game::GameSpec;
use umatobi_results::LockedFolder;
use umatobi_system::parallel::lock;
use umatobi_system::text::counted;
use umatobi_system::{Context, Error, Result, Session, bail};
use umatobi_web::http;

use crate::arena::Arena;
use crate::ladder::Ladder;
use crate::site::Site;
use crate::{jobs, web};

/// The arguments of `umatobi serve`.
pub struct ServeRequest<'a> {
    pub class: &'a Path,
    pub roster: Option<&'a Path>,
    /// The games of a new class.
    pub games: &'a [GameSpec],
    pub address: SocketAddr,
    pub url: Option<&'a str>,
    pub allows_plain_http: bool,
}

/// Serves until the program is ended, which is safe at any moment.
pub fn serve(request: &ServeRequest, session: &Session) -> Result<()> {
    if let Some(lack) = session.host.missing_sandbox()? {
        bail!(
            "a server runs anyone's code, and this system has no full sandbox: {lack}; use another machine"
        );
    }
    let needs_roster =
        || Error::input("name the students with --roster, as a gradebook's export or a list of id,name");
    if request.roster.is_none() && !request.class.exists() {
        return Err(needs_roster());
    }
    let listener = http::listen(request.address)?;
    let site = Site::new(listener.local_addr().or_cannot("listen")?, request.url, request.allows_plain_http)?;
    // The class is locked only for now, so that it can be graded while the ladder is open.
    let class = open_class(request.class, request.games, session)?;
    session.host.keep_secret(request.class)?;
    let folder = LockedFolder::new(&class.file(LADDER)).map_err(|error| {
        Error::Input(error.to_string().replace("choose another folder with --out", "serve another class"))
    })?;
    let enrolment = match request.roster {
        Some(roster) => Enrolment::update(&class, roster, session.console)?,
        None => Enrolment::of(&class)?.ok_or_else(needs_roster)?,
    };
    let rubric = class.rubric()?;
    let session = &session.for_course(&rubric.course);
    let ladder = Arc::new(Ladder::open(&class, &rubric, enrolment, folder.earlier.as_ref(), site, session)?);
    let mut greeting = format!(
        "The ladder is at {}/, for {}.\nTheir links are in {}, and yours is in {}.\nThe deadline goes in {}, where it can be changed at any time.\n",
        ladder.site.url,
        counted(ladder.teams.iter().map(|team| team.members.len() as u64).sum(), "student"),
        class.file(LINKS[0]).display(),
        class.file(LINKS[1]).display(),
        class.file(RUBRIC).display()
    );
    drop(class);
    // Output that is no terminal may be a log.
    if let Some(token) = lock(&ladder.accounts).teachers_token().filter(|_| std::io::stdout().is_terminal()) {
        greeting += &format!("Open {}\n", ladder.site.link(token));
    }

    // A challenge never has the last of these threads, so one is always there for checks.
    for _ in 0..session.jobs.max(2) {
        spawn(&ladder, jobs::work)?;
    }
    spawn(&ladder, move |ladder| Arena::new(ladder, folder).run())?;
    session.console.print(&greeting)?;
    http::serve(listener, web::routes(ladder))
}

/// A server that had lost one of its threads would look well and do nothing, so a panic ends it.
fn spawn(ladder: &Arc<Ladder>, work: impl FnOnce(&Ladder) + Send + 'static) -> Result<()> {
    let ladder = Arc::clone(ladder);
    let run = move || {
        let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&ladder)));
        ladder.session.host.abandon(3)
    };
    std::thread::Builder::new().spawn(run).map(drop).or_cannot("start a thread")
}
