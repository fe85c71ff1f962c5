//! A team's rated games and its challenges. Each is shown from the team's own seat, and with no word of the opponent's.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::Path;
use axum::http::StatusCode;
use jiff::Timestamp;
use serde::Deserialize;
use umatobi_classroom::term::Term;
use umatobi_game::{GameNumber, Proof, Record};
use umatobi_results::analysis::score::Score;
use umatobi_results::report::page::{Shown, ViewerData};
use umatobi_sdk::Seat;
use umatobi_system::Digest;
use umatobi_system::text::{counted, printable};

use super::blocking;
use super::page::{Answer, Refusal, redirect};
use super::student::heading;
use super::visitor::{Insider, Member, Visitor};
use crate::challenges::Challenge;
use crate::ladder::{Entry, Ladder, Snapshot};
use crate::queue::{Job, Task};

const LISTED_CHALLENGES: usize = 50;

#[derive(Template)]
#[template(path = "games.html")]
struct GamesPage<'a> {
    own: String,
    term: &'a Term,
    /// Each label, with the opponents under it.
    labels: Vec<(String, Vec<Opponent>)>,
    challenges: Vec<(Challenge, &'static str)>,
}

struct Opponent {
    name: String,
    author: Option<String>,
    /// Each game's number, with its result.
    games: Vec<(u32, &'static str)>,
}

fn result(record: Record, seat: Seat) -> &'static str {
    match Score::of(record.outcome, seat) {
        _ if record.is_forfeited_by(seat) => "forfeited",
        Score { wins: 1, .. } => "won",
        Score { losses: 1, .. } => "lost",
        _ => "drawn",
    }
}

pub async fn list(Insider(visitor, team): Insider) -> Answer {
    blocking(move || {
        let (snapshot, alias, authors) = (visitor.snapshot()?, &visitor.teams[team].alias, visitor.authors());
        let mut labels = Vec::new();
        for (schedule, counts) in snapshot.results.manifest.schedules().zip(&snapshot.summary.counts) {
            let mut opponents = Vec::new();
            for pair in &counts.pairs {
                let Some(side) = pair.bots.iter().position(|&bot| schedule.bots[bot].0 == alias) else {
                    continue;
                };
                let (name, mut games) = (schedule.bots[pair.bots[1 - side]].0, Vec::new());
                snapshot.results.journal.visit(
                    schedule.key(pair.bots),
                    schedule.games(),
                    |number, record| {
                        games.push((number.0, result(record, number.seat(side))));
                        Ok(())
                    },
                )?;
                opponents.push(Opponent { name: name.to_owned(), author: authors.get(name).cloned(), games });
            }
            labels.push((printable(schedule.name), opponents));
        }
        let with_result = |challenge: Challenge| {
            let seat = GameNumber(challenge.game_number).seat(0);
            let played = challenge
                .game
                .as_ref()
                .map(|game| game.get(0).map_or("not played", |record| result(record, seat)));
            (challenge, played.unwrap_or("waiting"))
        };
        visitor.page(&heading(&visitor, team, "Games")).show(&GamesPage {
            own: format!("{}/bots/{alias}", visitor.site.root),
            term: &visitor.calendar().term,
            labels,
            challenges: visitor
                .challenges(team)
                .latest(LISTED_CHALLENGES)?
                .into_iter()
                .map(with_result)
                .collect(),
        })
    })
    .await
}

#[derive(Template)]
#[template(path = "game.html")]
struct GamePage<'a> {
    /// What is said in place of the game.
    absence: Option<&'a str>,
    output: &'a str,
}

/// `names` are those of the pair, of which the team's bot is this `side`.
fn seen_by_team(
    ladder: &Ladder,
    label: usize,
    names: [&str; 2],
    side: usize,
    number: GameNumber,
    record: Record,
) -> ViewerData {
    let mut games = ViewerData::new(names, &ladder.setups[label..=label], Proof::QUICK);
    games.add(Shown {
        seat: Some(number.seat(side)),
        ..Shown::new(0, number.round(), number.seated([0, 1]), record)
    });
    games
}

pub async fn rated(
    Insider(visitor, team): Insider,
    Path((_, label, opponent, number)): Path<(String, usize, String, u32)>,
) -> Answer {
    blocking(move || {
        let (snapshot, alias) = (visitor.snapshot()?, &*visitor.teams[team].alias);
        let (manifest, names) = (&snapshot.results.manifest, [alias.min(&opponent), alias.max(&opponent)]);
        let [Some(one), Some(other)] = names.map(|name| manifest.bots.keys().position(|known| known == name))
        else {
            return Err(Refusal::not_found());
        };
        let schedule = manifest.schedules().nth(label).ok_or_else(Refusal::not_found)?;
        let records =
            snapshot.results.journal.records(schedule.key([one, other]), number..number.saturating_add(1))?;
        let (record, heading) = (
            records.get(0).ok_or_else(Refusal::not_found)?,
            format!("A rated game against {}", printable(&opponent)),
        );
        let mut page = visitor.page(&heading);
        page.games =
            seen_by_team(&visitor, label, names, usize::from(names[1] == alias), GameNumber(number), record);
        page.show(&GamePage { absence: None, output: "" })
    })
    .await
}

pub async fn challenge(Insider(visitor, team): Insider, Path((_, number)): Path<(String, u32)>) -> Answer {
    blocking(move || {
        let challenges = visitor.challenges(team);
        if !(1..=challenges.count()).contains(&number) {
            return Err(Refusal::not_found());
        }
        let Challenge { opponent, label, game_number, game, output, .. } = challenges.get(number)?;
        let heading = format!("An unrated game against {}", printable(&opponent));
        let mut page = visitor.page(&heading);
        let label = visitor.setups.iter().position(|setup| setup.label == label);
        let absence = match game.as_ref().map(|game| game.get(0).zip(label)) {
            Some(Some((record, label))) => {
                page.games = seen_by_team(
                    &visitor,
                    label,
                    [&visitor.teams[team].alias, &opponent],
                    0,
                    GameNumber(game_number),
                    record,
                );
                None
            }
            Some(None) => Some("One of the two bots, or their game, is no longer on the ladder."),
            None => {
                Some("The game is being played, or waits for its turn. This page shows it when it is over.")
            }
        };
        page.is_waiting = game.is_none();
        page.show(&GamePage { absence, output: &output })
    })
    .await
}

#[derive(Template)]
#[template(path = "play.html")]
struct PlayPage<'a> {
    root: &'a str,
    /// Each bot's name, and how it is listed.
    bots: Vec<(&'a str, String)>,
    labels: Vec<String>,
    /// How many challenges are left today, or why there are none. The staff have no bot to send.
    allowance: Option<Result<u32, String>>,
}

pub async fn choose(visitor: Visitor) -> Answer {
    blocking(move || {
        let (snapshot, authors) = (visitor.snapshot()?, visitor.authors());
        let names = snapshot.results.manifest.names();
        let listed = |name: &str| match authors.get(name) {
            _ if visitor.own_alias() == Some(name) => " (your own)".to_owned(),
            Some(author) => format!(" ({author})"),
            None if snapshot.bots[name].upload.is_none() => " (staff)".to_owned(),
            None => String::new(),
        };
        let ranked = snapshot.summary.overall().standings.iter().map(|row| (row.rank, names[row.bot]));
        let mut bots: Vec<_> = ranked
            .map(|(rank, name)| (name, format!("{rank}. {}{}", printable(name), listed(name))))
            .collect();
        // The first is the one that the form starts with.
        bots.sort_by_key(|(name, _)| visitor.own_alias() == Some(name));
        visitor.page("Play").show(&PlayPage {
            root: &visitor.site.root,
            bots,
            labels: visitor.setups.iter().map(|setup| printable(&setup.label)).collect(),
            allowance: visitor
                .account
                .team
                .map(|team| challenges_left(&visitor, team, &snapshot).map_err(|refusal| refusal.message)),
        })
    })
    .await
}

fn challenges_left(ladder: &Ladder, team: usize, snapshot: &Snapshot) -> Result<u32, Refusal> {
    if snapshot.standing(&ladder.teams[team].alias).is_none() {
        return Err(Refusal::new(
            StatusCode::CONFLICT,
            "Your bot can challenge another once it is on the ladder.",
        ));
    }
    let term = &ladder.calendar().term;
    let latest = ladder.challenges(team).latest(term.challenges_per_day as usize)?;
    let sent =
        latest.iter().filter(|challenge| term.are_one_day(challenge.at, Timestamp::now())).count() as u32;
    let limit = counted(term.challenges_per_day.into(), "challenge");
    match term.challenges_per_day - sent {
        0 => Err(Refusal::new(
            StatusCode::TOO_MANY_REQUESTS,
            format!("You have reached the limit of {limit} a day. There are more from midnight."),
        )),
        left => Ok(left),
    }
}

/// The form that starts a challenge, or a game by hand.
#[derive(Deserialize)]
pub struct Choice {
    pub opponent: String,
    pub label: usize,
    pub moves_second: bool,
}

impl Choice {
    /// The opponent, if it plays that game.
    pub fn entry<'a>(&self, snapshot: &'a Snapshot) -> Result<&'a Entry, Refusal> {
        let record = snapshot.results.manifest.bots.get(&self.opponent);
        let admission = record.and_then(|record| record.games.values().nth(self.label));
        let entry = snapshot
            .bots
            .get(&self.opponent)
            .filter(|_| admission.is_some_and(|admission| admission.plays()));
        entry.ok_or_else(|| {
            Refusal::new(StatusCode::NOT_FOUND, "No bot of that name plays that game on the ladder.")
        })
    }

    /// A round from the first half of the ladder's, which leaves a board room for more games.
    pub fn any_round(ladder: &Ladder) -> u32 {
        let [low, high, ..] = Digest::new("umatobi any round").field(Timestamp::now().to_string()).finish();
        1 + u32::from(u16::from_le_bytes([low, high])) % ladder.tournament.rounds.div_ceil(2)
    }
}

pub async fn start_challenge(Member(visitor, team): Member, Form(choice): Form<Choice>) -> Answer {
    let door = Arc::clone(&visitor.doors[team]).lock_owned().await;
    blocking(move || {
        let (snapshot, alias, challenges) =
            (visitor.snapshot()?, &visitor.teams[team].alias, visitor.challenges(team));
        choice.entry(&snapshot)?;
        challenges_left(&visitor, team, &snapshot)?;
        if choice.opponent == *alias {
            return Err(Refusal::new(
                StatusCode::BAD_REQUEST,
                "A bot cannot challenge itself. Choose another.",
            ));
        }
        let number = challenges.count() + 1;
        challenges.save(&Challenge {
            number,
            at: Timestamp::now(),
            opponent: choice.opponent,
            label: visitor.setups[choice.label].label.clone(),
            game_number: GameNumber::new(Choice::any_round(&visitor), choice.moves_second).0,
            game: None,
            output: String::new(),
        })?;
        drop(door);
        visitor.queue.add(Job { team, task: Task::Challenge, number });
        redirect(&visitor, &format!("/bots/{alias}/challenges/{number}"))
    })
    .await
}
