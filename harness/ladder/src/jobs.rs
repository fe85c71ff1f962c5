//! Checks uploads, and plays challenges.

use std::ops::ControlFlow;
use std::sync::Mutex;

use umatobi_build::tidy_trace;
use umatobi_game::Records;
use umatobi_referee::scheduler::{self, Pairing};
use umatobi_referee::{BotOutput, Entrant, OutputKind};
use umatobi_system::parallel::lock;
use umatobi_system::text::{printable_lines, tail};
use umatobi_system::{Error, Result, Session, files};
use umatobi_web::http::new_token;

use crate::challenges::Challenge;
use crate::ladder::{CHECK, Ladder};
use crate::queue::{Job, Task};
use crate::transcript::Transcript;

const LONGEST_OUTPUT: usize = 20_000;

/// A job that fails through no fault of the bot's is tried again, and the staff are told.
pub fn work(ladder: &Ladder) {
    let transcript = Transcript::new();
    loop {
        let job = ladder.queue.take();
        let session = Session { jobs: 1, console: transcript, ..ladder.session.clone() }.for_task();
        let (work, outcome) = match job.task {
            Task::Check => {
                ("An upload", session.and_then(|session| check(ladder, job, transcript, &session)))
            }
            Task::Challenge => ("A challenge", session.and_then(|session| play(ladder, job, &session))),
        };
        transcript.take();
        let is_done =
            ladder.report(&format!("{work} of {} has to wait", ladder.teams[job.team].name), outcome);
        ladder.queue.finish(job, is_done.is_some());
    }
}

fn check(
    ladder: &Ladder,
    Job { team, number, .. }: Job,
    transcript: &Transcript,
    session: &Session,
) -> Result<()> {
    let (uploads, folder) = (ladder.uploads(team), session.host.folder()?);
    let passed = ladder.practice.check(&uploads.files(number), folder.path(), session)?;
    let text = ladder.without_folders(&transcript.take(), folder.path());
    files::replace_durably(&uploads.folder(number).join(CHECK), text.as_bytes())?;
    ladder.change_upload(team, number, |upload| upload.passed = Some(passed))
}

fn play(ladder: &Ladder, Job { team, number, .. }: Job, session: &Session) -> Result<()> {
    let (challenges, own) = (ladder.challenges(team), &ladder.teams[team].alias);
    let challenge = challenges.get(number)?;
    let snapshot =
        lock(&ladder.snapshot).clone().ok_or_else(|| Error::machine("the ladder is still starting"))?;
    let setup = ladder.setups.iter().find(|setup| setup.label == challenge.label);
    // Under their own names, the two would meet the dice and the cards of their rated games.
    let alias = new_token()?;
    let entrant = |name: &str| {
        let mut entrant = Entrant::new(name, snapshot.bots.get(name)?.built.clone()?, setup?);
        entrant.alias = Some(format!("{name} {alias}"));
        Some(entrant)
    };
    let (game, output) = (Mutex::new(Records::default()), Mutex::new(String::new()));
    let keep = |printed: BotOutput| {
        let note = match printed.kind {
            OutputKind::Printed if printed.bot == own => tidy_trace(printed.text),
            OutputKind::Forfeit(note) if printed.bot == own => note.to_owned(),
            _ => return,
        };
        let mut output = lock(&output);
        *output = tail(&format!("{output}--- {}\n{}\n", printed.heading(), note.trim_end()), LONGEST_OUTPUT)
            .to_owned();
    };
    if let (Some(own), Some(other)) = (entrant(own).map(Entrant::with_traces), entrant(&challenge.opponent)) {
        let games = challenge.game_number..challenge.game_number + 1;
        let pairing = Pairing { tag: (), entrants: [&own, &other], games, undivided: true };
        scheduler::play([pairing].into_iter(), 2, Some(&keep), session, |(), _, records| {
            *lock(&game) = records;
            Ok(ControlFlow::Continue(()))
        })?;
    }
    challenges.save(&Challenge {
        game: Some(lock(&game).clone()),
        output: printable_lines(&lock(&output)),
        ..challenge
    })
}
