//! What marking moves and rating bots cost, apart from playing: `cargo bench --bench analysis`.

use std::hint::black_box;
use std::time::Instant;

use umatobi::analysis::marks::Examiner;
use umatobi::analysis::ratings::{Meeting, Prior, Ratings};
use umatobi::arena::Event;
use umatobi::games::{Ending, Record, Records, Seed};
use umatobi::tournament::Limits;
use umatobi_sdk::{Game, Leapfrog, Random, testing};

fn main() {
    let mut bits = testing::bits(1);
    marks(&mut Random::new(&mut bits));
    ratings(&mut Random::new(&mut bits));
}

/// Every stored game is played through to check it, so accuracy costs what marking adds to that.
fn marks(random: &mut Random) {
    let spec = "leapfrog".parse().expect("it is a game");
    let event =
        Event { label: "leapfrog".into(), spec, seed: Seed::fixed("bench"), limits: Limits::default() };
    let examiner = Examiner::<Leapfrog>::new(&event);
    let (round, mut games) = (examiner.round(1), Records::default());
    for _ in 0..1_000_000 {
        let (mut position, mut moves) = (round.deal.position, Vec::new());
        while !position.is_over() {
            let choice = 1 + random.below(position.move_count());
            position.play(choice);
            moves.push(choice as u8);
        }
        let outcome = position.outcome().expect("it is over");
        games.push(Record { moves: &moves, outcome, ending: Ending::Played, detail: "" });
    }
    let moves: usize = games.iter().map(|game| game.moves.len()).sum();
    let per_move = |work: &dyn Fn(Record)| {
        let once = |_| {
            let started = Instant::now();
            games.iter().for_each(work);
            started.elapsed().as_nanos() as f64 / moves as f64
        };
        (0..5).map(once).fold(f64::MAX, f64::min)
    };
    let plain = per_move(&|game| {
        black_box(
            game.moves.iter().fold(round.deal.position, |position, &choice| position.after(choice.into())),
        );
    });
    let marked = per_move(&|game| {
        black_box(round.judge(game));
    });
    println!("leapfrog: {plain:.1} ns a move to play through, {marked:.1} ns with marks");
}

fn ratings(random: &mut Random) {
    const BOTS: usize = 500;
    let mut meetings = Vec::new();
    for bots in (0..BOTS).flat_map(|one| (0..one).map(move |other| [one, other])) {
        let score = 1.0 / (1.0 + 10f64.powf(-2.0 * (bots[0] - bots[1]) as f64 / 400.0));
        let mut samples = [0; 5];
        for _ in 0..10 {
            samples[2 * (0..2).filter(|_| random.chance(score)).count()] += 1;
        }
        meetings.push(Meeting { bots, samples, identical: false });
    }
    let started = Instant::now();
    let ratings = Ratings::new(BOTS, &meetings, Prior::Weak);
    black_box((0..BOTS).map(|bot| ratings.of(bot)).collect::<Vec<_>>());
    println!("ratings and intervals for {BOTS} bots: {:.2?}", started.elapsed());
}
