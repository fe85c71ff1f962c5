//! The referee's rules, with fakes for players.

use std::cell::{Cell, RefCell};
use std::sync::Mutex;
use std::time::Duration;

use umatobi_game::{Ending, GameSetup, Limits, Records, Seed, Terms};
use umatobi_sdk::{Outcome, Seat};
use umatobi_system::{BotError, Effort, Error, Fault, ReplyLimits, Result};

use crate::{Abilities, BotOutput, Entrant, OutputKind, Player, Pool, Question, Referee};

/// What a fake knows when it is asked for one move.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Asked {
    /// How many fakes were started before it.
    life: usize,
    /// How many batches it has been given, and how many games this question is about.
    batches: usize,
    width: usize,
    ply: usize,
}

type Script<'a> = &'a dyn Fn(Asked) -> Result<i64, Fault>;

struct Fake<'a> {
    script: Script<'a>,
    life: usize,
    batches: usize,
    charged: Duration,
}

impl Player for Fake<'_> {
    fn set_up(&mut self, _limits: ReplyLimits) -> Result<Abilities> {
        Ok(Abilities { lockstep: true, ..Abilities::default() })
    }

    fn begin(&mut self, _games: &Question, _keys: &[[[[u8; 32]; 2]; 2]]) {
        self.batches += 1;
    }

    fn choose(&mut self, question: &Question, limits: ReplyLimits, answers: &mut Vec<i64>) -> Result<()> {
        if limits.allowance < Some(self.charged) {
            return Err(BotError::new(Fault::Timeout, "was slow").into());
        }
        for &slot in question.slots {
            let (width, ply) = (question.slots.len(), question.moves(slot).len());
            let answer = (self.script)(Asked { life: self.life, batches: self.batches, width, ply });
            answers.push(answer.map_err(|fault| BotError::new(fault, "broke"))?);
        }
        Ok(())
    }

    fn effort(&self) -> Effort {
        Effort { charged: self.charged, ..Effort::default() }
    }
}

/// Plays games of count to 10 between a fake whose moves each take `charged`, and one that always plays 1.
/// Returns them with the forfeits and retries that were observed.
fn play_timed(
    games: u32,
    limits: Limits,
    charged: Duration,
    script: Script,
) -> Result<(Records, Vec<String>)> {
    let (facts, seed) = (serde_json::from_str("\"count\"").unwrap(), Seed::fixed("1"));
    let setup =
        GameSetup::without_code(&facts, Terms::new(&seed, limits, 1..=games), Error::input("it has none"));
    let (bot, steady) = (Entrant::named("bot", &setup), Entrant::named("steady", &setup));
    let seen = Mutex::new(Vec::new());
    let observe = |output: BotOutput| {
        let note = match output.kind {
            OutputKind::Forfeit(note) => format!("forfeit {}", note.lines().next().unwrap()),
            OutputKind::Retry(note) => format!("retry {note}"),
            _ => return,
        };
        seen.lock().unwrap().push(format!("{}: {note}", output.heading()));
    };
    let lives = Cell::new(0);
    let start = |entrant: &Entrant| -> Result<Box<dyn Player>> {
        Ok(Box::new(match &*entrant.name {
            "bot" => Fake { script, life: lives.replace(lives.get() + 1), batches: 0, charged },
            _ => Fake { script: &|_| Ok(1), life: 0, batches: 0, charged: Duration::ZERO },
        }))
    };
    let mut pool = Pool::with(Box::new(start), Some(&observe));
    let records = Referee::new(&mut pool, &[[&bot, &steady]])?.collect(0..games)?;
    drop(pool);
    Ok((records, seen.into_inner().unwrap()))
}

fn play(games: u32, script: Script) -> (Records, Vec<String>) {
    play_timed(games, Limits::default(), Duration::ZERO, script).unwrap()
}

fn endings(records: &Records) -> Vec<Ending> {
    records.iter().map(|game| game.ending).collect()
}

#[test]
fn a_fresh_players_illegal_move_forfeits_and_keeps_the_earlier_moves() {
    let (records, seen) = play(1, &|asked| Ok(if asked.ply == 0 { 2 } else { 9 }));
    let game = records.get(0).unwrap();
    assert_eq!(
        (game.moves, game.ending, game.outcome),
        (&[2, 1][..], Ending::Illegal, Outcome::Win(Seat::Second))
    );
    assert_eq!(seen, ["count/1/bot/steady, move 3: forfeit illegal: played 9; the legal moves are 1 to 3"]);
}

#[test]
fn a_used_players_failure_is_retried_from_the_accepted_moves_and_reported() {
    let plies = RefCell::new(Vec::new());
    let (records, seen) = play(2, &|asked| match asked {
        Asked { life: 0, batches: 2, ply: 1, .. } => Ok(2),
        Asked { life: 0, batches: 2, .. } => Err(Fault::Crash),
        Asked { life: 0, .. } => Ok(1),
        Asked { ply, .. } => {
            plies.borrow_mut().push(ply);
            Ok(1)
        }
    });
    assert_eq!(endings(&records), [Ending::Played; 2]);
    // The fresh player is led through its earlier turn, where its other answer changes nothing.
    assert_eq!((&records.get(1).unwrap().moves[..4], &plies.borrow()[..2]), (&[1, 2, 1, 1][..], &[1, 3][..]));
    assert_eq!(seen, ["count/1/steady/bot, move 4: retry crash: broke"]);
}

#[test]
fn a_failure_that_a_fresh_player_repeats_is_a_forfeit_and_no_retry() {
    let (records, seen) = play(2, &|asked| if asked.ply == 3 { Err(Fault::Memory) } else { Ok(1) });
    assert_eq!(endings(&records), [Ending::Played, Ending::Memory]);
    assert_eq!(seen, ["count/1/steady/bot, move 4: forfeit memory: broke"]);
}

#[test]
fn a_fresh_player_that_fails_at_an_earlier_turn_forfeits_there() {
    let (records, _) = play(2, &|asked| match asked {
        Asked { life: 0, ply: 5, .. } | Asked { life: 1, ply: 1, .. } => Err(Fault::Crash),
        _ => Ok(1),
    });
    let game = records.get(1).unwrap();
    assert_eq!((game.ending, game.moves.len()), (Ending::Crash, 1));
}

#[test]
fn a_batch_that_is_too_slow_comes_back_narrower_and_costs_nothing() {
    let widest = Cell::new(0);
    let (records, seen) = play(300, &|asked| {
        widest.set(widest.get().max(asked.width));
        if asked.width > 5 { Err(Fault::Timeout) } else { Ok(1) }
    });
    assert!(widest.get() > 5);
    assert_eq!((records, seen), play(300, &|_| Ok(1)));
}

#[test]
fn a_player_that_is_killed_from_outside_is_replaced_and_then_ends_the_run() {
    let killed = Fault::Killed { surely_by_others: true };
    let (records, seen) = play(1, &|asked| if asked.life < 4 { Err(killed) } else { Ok(1) });
    assert_eq!((endings(&records), seen.len()), (vec![Ending::Played], 0));
    let always = play_timed(1, Limits::default(), Duration::ZERO, &|_| Err(killed));
    assert!(matches!(always, Err(Error::Machine(_))));
}

#[test]
fn slow_moves_draw_on_the_bank_until_it_is_empty() {
    let limits = Limits { move_ms: 100, bank_ms: 250, ..Limits::default() };
    let (records, _) = play_timed(1, limits, Duration::from_millis(200), &|_| Ok(1)).unwrap();
    let game = records.get(0).unwrap();
    assert_eq!((game.ending, game.moves.len()), (Ending::Timeout, 4));
}
