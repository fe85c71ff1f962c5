//! Wins, draws and losses, of one bot or of one pair.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Add;

use umatobi_game::{GameNumber, Record, Records};
use umatobi_sdk::{Outcome, Seat};

use super::Samples;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Score {
    /// One game as this seat sees it.
    #[inline]
    pub fn of(outcome: Outcome, seat: Seat) -> Score {
        let is = |wanted: Outcome| u64::from(outcome == wanted);
        Score {
            wins: is(Outcome::Win(seat)),
            draws: is(Outcome::Draw),
            losses: is(Outcome::Win(seat.other())),
        }
    }

    /// The same games as the opponent sees them.
    pub fn reversed(self) -> Score {
        Score { wins: self.losses, draws: self.draws, losses: self.wins }
    }

    /// The wins, draws and losses, in that order.
    pub fn counts(self) -> [u64; 3] {
        [self.wins, self.draws, self.losses]
    }

    pub fn played(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn half_points(self) -> u64 {
        2 * self.wins + self.draws
    }

    pub fn points(self) -> f64 {
        self.half_points() as f64 / 2.0
    }

    /// The points per game, if there were any games.
    pub fn share(self) -> Option<f64> {
        (self.played() > 0).then(|| self.points() / self.played() as f64)
    }
}

impl Add for Score {
    type Output = Score;

    #[inline]
    fn add(self, other: Score) -> Score {
        Score {
            wins: self.wins + other.wins,
            draws: self.draws + other.draws,
            losses: self.losses + other.losses,
        }
    }
}

/// The games of two bots under one label, as the first of the two sees them.
#[derive(Clone, Copy, Debug, Default)]
pub struct PairScore {
    pub bots: [usize; 2],
    /// The first bot's score in each seat.
    pub by_seat: [Score; 2],
    /// The rounds of which both games are in.
    pub samples: Samples,
    /// The earliest game that each of the two won.
    pub first_wins: [Option<GameNumber>; 2],
    /// Whether two rounds are known to differ. It starts as true where the deals vary.
    pub varied: bool,
    /// The hash of the moves of a whole round, to compare later rounds with.
    round_hash: Option<u64>,
    /// The half-points and the hash of a round's first game, while its second is awaited.
    first_half: Option<(u8, u64)>,
}

impl PairScore {
    pub fn new(bots: [usize; 2], samples: Samples, varied: bool) -> PairScore {
        PairScore { bots, samples, varied, ..PairScore::default() }
    }

    /// The score of a pair's games from its first on.
    pub fn of(games: &Records, varied: bool) -> PairScore {
        let mut score = PairScore::new([0, 1], Samples::default(), varied);
        for (number, record) in (0..).map(GameNumber).zip(games.iter()) {
            score.add_game(number, record);
        }
        score
    }

    /// Adds the next game. Games must come in order, with no gaps.
    #[inline]
    pub fn add_game(&mut self, number: GameNumber, record: Record) {
        let seat = number.seat(0);
        let score = Score::of(record.outcome, seat);
        self.by_seat[seat.index()] = self.by_seat[seat.index()] + score;
        for (first_win, wins) in self.first_wins.iter_mut().zip([score.wins, score.losses]) {
            *first_win = first_win.or((wins > 0).then_some(number));
        }

        let hash = |earlier: u64| {
            if self.varied {
                0
            } else {
                BuildHasherDefault::<DefaultHasher>::new().hash_one((earlier, record.moves, record.ending))
            }
        };
        if !number.swapped() {
            self.first_half = Some((score.half_points() as u8, hash(0)));
        } else if let Some((half_points, earlier)) = self.first_half {
            self.samples[usize::from(half_points) + score.half_points() as usize] += 1;
            self.compare_round(hash(earlier));
        }
    }

    /// Adds later games of the same pair.
    pub fn add(&mut self, later: &PairScore) {
        for side in [0, 1] {
            self.by_seat[side] = self.by_seat[side] + later.by_seat[side];
            self.first_wins[side] = self.first_wins[side].or(later.first_wins[side]);
        }
        for (own, more) in self.samples.iter_mut().zip(later.samples) {
            *own += more;
        }
        self.varied |= later.varied;
        if let Some(hash) = later.round_hash {
            self.compare_round(hash);
        }
    }

    fn compare_round(&mut self, hash: u64) {
        self.varied |= *self.round_hash.get_or_insert(hash) != hash;
    }

    pub fn score(&self) -> Score {
        self.by_seat[0] + self.by_seat[1]
    }

    /// Whether there were several rounds, and all were the same two games.
    pub fn repeats(&self) -> bool {
        !self.varied && self.samples.iter().sum::<u32>() > 1
    }
}
