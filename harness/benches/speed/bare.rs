//! The measuring sticks: standard leapfrog between random players, with no sandbox, no limits,
//! no marks and no files. Each returns moves per second.

use std::fs::File;
use std::hint::black_box;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::AsFd;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use umatobi_sdk::{Game, Leapfrog};

pub const SEAT_ARGUMENT: &str = "--be-a-seat";

const LOCKSTEP: usize = 20;

fn start() -> Leapfrog {
    Leapfrog::new(3, 10)
}

fn draw(stream: &mut ChaCha8Rng) -> u8 {
    1 + ((u64::from(stream.next_u32()) * 3) >> 32) as u8
}

/// One loop in one process, with a fresh stream for each seat in each game.
pub fn one_loop(games: u32) -> f64 {
    let (mut seeds, mut moves, started) = (ChaCha8Rng::seed_from_u64(1), 0u64, Instant::now());
    for _ in 0..games {
        let (mut streams, mut position) = ([(); 2].map(|()| ChaCha8Rng::from_rng(&mut seeds)), start());
        while !position.is_over() {
            position.play(draw(&mut streams[position.to_move().index()]).into());
            moves += 1;
        }
        black_box(position);
    }
    moves as f64 / started.elapsed().as_secs_f64()
}

fn seats(mut command: Command) -> [Child; 2] {
    [(); 2].map(|()| command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
}

fn dismiss(seats: [Child; 2]) {
    for mut seat in seats {
        assert!(seat.wait().unwrap().success());
    }
}

/// Three processes, 20 games at a time. A message is whether the games are new, and the
/// opponent's latest move in each, or 0. A reply is the moves.
pub fn lockstep(games: usize) -> f64 {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.arg(SEAT_ARGUMENT);
    let (mut seats, mut moves, started) = (seats(command), 0u64, Instant::now());
    for _ in 0..games / LOCKSTEP {
        let (mut positions, mut message) = ([start(); LOCKSTEP], [0; 1 + LOCKSTEP]);
        for ply in 0.. {
            message[0] = u8::from(ply < 2);
            seats[ply % 2].stdin.as_mut().unwrap().write_all(&message).unwrap();
            seats[ply % 2].stdout.as_mut().unwrap().read_exact(&mut message[1..]).unwrap();
            for (position, &choice) in
                positions.iter_mut().zip(&message[1..]).filter(|(position, _)| !position.is_over())
            {
                position.play(choice.into());
                moves += 1;
            }
            if positions.iter().all(Game::is_over) {
                break;
            }
        }
    }
    dismiss(seats);
    moves as f64 / started.elapsed().as_secs_f64()
}

/// The other end of [`lockstep`].
pub fn serve_seat() {
    let unbuffered = |stream: &dyn AsFd| File::from(stream.as_fd().try_clone_to_owned().unwrap());
    let (mut input, mut output) = (unbuffered(&std::io::stdin()), unbuffered(&std::io::stdout()));
    let mut seeds = ChaCha8Rng::seed_from_u64(std::process::id().into());
    let (mut games, mut message) = (Vec::new(), [0; 1 + LOCKSTEP]);
    while input.read_exact(&mut message).is_ok() {
        if message[0] == 1 {
            games.clear();
            games.resize_with(LOCKSTEP, || (start(), ChaCha8Rng::from_rng(&mut seeds)));
        }
        for ((position, stream), choice) in games.iter_mut().zip(&mut message[1..]) {
            if *choice != 0 {
                position.play((*choice).into());
            }
            *choice = if position.is_over() { 0 } else { draw(stream) };
            if *choice != 0 {
                position.play((*choice).into());
            }
        }
        output.write_all(&message[1..]).unwrap();
    }
}

const TURN: &str = concat!(
    r#"{"game":"leapfrog","rules":{"pieces":3,"length":10},"position":{"cells":[[4,1,-1],[3,2,0]]},"#,
    r#""seat":0,"legal":[1,2,3],"history":[1,1,1,1,1,1],"new_game":false,"seed":8812734881273488}"#,
    "\n"
);

/// Three processes, two of them Python, passing a turn's line and a move's line. `per_line` is
/// what Python does with each line before it answers.
pub fn lines(moves: usize, per_line: &str) -> f64 {
    let script =
        format!("import json, random, sys\nfor line in sys.stdin:\n    {per_line}\n    print(1, flush=True)");
    let mut command = Command::new("python3");
    command.args(["-c", &script]).env_remove("PYTHONUNBUFFERED");
    let mut seats = seats(command);
    let mut replies = seats.each_mut().map(|seat| BufReader::new(seat.stdout.take().unwrap()));
    let (mut reply, mut started) = (String::new(), Instant::now());
    for ply in 0..moves + 2 {
        // Starting Python is not part of the exchange.
        if ply == 2 {
            started = Instant::now();
        }
        seats[ply % 2].stdin.as_mut().unwrap().write_all(TURN.as_bytes()).unwrap();
        reply.clear();
        replies[ply % 2].read_line(&mut reply).unwrap();
        assert_eq!(reply, "1\n");
    }
    let speed = moves as f64 / started.elapsed().as_secs_f64();
    dismiss(seats);
    speed
}
