//! One game, opponent and mode of a study: its games, and its computed chances.

use std::ops::ControlFlow;

use umatobi_agents::{Builtin, Mode, Noise};
use umatobi_build::BotSource;
use umatobi_game::{GameRef, GameSetup};
use umatobi_referee::Entrant;
use umatobi_referee::scheduler::play_in_order;
use umatobi_results::analysis::noise;
use umatobi_results::analysis::noise::{BOTH_SEATS, Case, CaseGame, Chances, Point};
use umatobi_results::analysis::score::Score;
use umatobi_sdk::Outcome;
use umatobi_system::text::counted;
use umatobi_system::{Result, Session, names, parallel};

use crate::compare::ROUNDS_PER_WORKER;
use crate::prepare::{enter, warn_of_retries};

/// The exact curve of a chart has this many segments.
const CURVE_STEPS: u32 = 20;
/// Deals are summed in this many parts whatever the number of jobs, so that the sums are the same bits.
const PARTS: u32 = 64;
/// How near the level the break-even's score must be: where it is exact, and where it is a mean over deals.
const EXACT_TOLERANCE: f64 = 1e-10;
const SAMPLED_TOLERANCE: f64 = 2e-3;

pub(super) struct Opponent {
    pub source: BotSource,
    described: noise::Opponent,
}

impl Opponent {
    pub fn new(typed: &str) -> Result<Opponent> {
        let source = BotSource::from_argument(typed)?;
        let spec = source.agent().map(|agent| agent.to_string());
        let described = noise::Opponent {
            name: spec.clone().unwrap_or_else(|| source.default_name()),
            source: spec.unwrap_or_else(|| typed.trim().to_owned()),
            agent: source.agent().filter(|agent| !agent.searches()),
        };
        Ok(Opponent { source, described })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Experiment<'a> {
    pub setup: &'a GameSetup,
    pub opponent: &'a Opponent,
    pub mode: Mode,
    pub epsilons: &'a [f64],
    pub level: f64,
    pub rounds: u32,
    /// The number of deals to compute the odds of. It is 1 where one start serves all rounds.
    pub deals: u32,
    /// Whether the chart will show the chances between the epsilons.
    pub needs_curve: bool,
}

impl<'a> Experiment<'a> {
    /// `value` is that of the setting which is swept.
    pub fn run(&self, value: String, session: &Session) -> Result<Case> {
        // The odds come first, so that a game which is too large for them is refused at once.
        let curve = self.curve(session)?;
        let opponent = self.enter_opponent(session)?;
        let points = self.play(&opponent, session)?;
        warn_of_retries(&opponent, "`umatobi check` shows more", session);
        let game = CaseGame {
            spec: self.setup.game.to_string(),
            value,
            varies: self.setup.game.varies(),
            has_forecasts: self.setup.game.has_forecasts(),
            sampled_deals: (self.deals > 1 && !curve.is_empty()).then_some(self.deals),
        };
        Ok(Case { game, opponent: self.opponent.described.clone(), mode: self.mode, points, curve })
    }

    fn noisy(&self, epsilon: f64) -> Builtin {
        Builtin::NoisyOptimal(Noise { epsilon, mode: self.mode })
    }

    pub fn enter_opponent(&self, session: &Session) -> Result<Entrant<'a>> {
        let [_, name] = names::distinct([self.noisy(0.0).name(), &self.opponent.source.default_name()]);
        enter(&name, &self.opponent.source, self.setup, session)
    }

    pub fn play(&self, opponent: &Entrant, session: &Session) -> Result<Vec<Point>> {
        let enter_noisy = |&epsilon: &f64| {
            let noisy = self.noisy(epsilon);
            enter(noisy.name(), &BotSource::builtin(noisy), self.setup, session)
        };
        let entrants = self.epsilons.iter().map(enter_noisy).collect::<Result<Vec<_>>>()?;
        let pairs: Vec<_> = entrants.iter().map(|entrant| [entrant, opponent]).collect();

        let mut points: Vec<_> =
            self.epsilons.iter().map(|&epsilon| Point { epsilon, ..Point::default() }).collect();
        let GameSetup { rules, game, .. } = self.setup;
        let mut marker = rules.marker();
        let mut forfeits = 0;
        play_in_order(&pairs, [self.rounds, ROUNDS_PER_WORKER], None, session, |index, number, record| {
            let (point, seat) = (&mut points[index], number.seat(0));
            let marks = marker(number.round(), record).expect("the referee has checked every move");
            point.tally.add_game(GameRef { label: 0, pair: [0, 1], number }, 0, record, &marks);
            let mistakes = marks.accuracy[seat.index()].mistakes;
            let alike = point.by_mistakes[seat.index()].entry(mistakes).or_default();
            *alike = *alike + Score::of(record.outcome, seat);
            if record.outcome == Outcome::Win(seat.other()) && marks.forecast.is_some() {
                let losing = rules.losing_move(number.round(), record);
                let ply = losing.map_or(0, |ply| u64::from(game.opening) + ply as u64 + 1);
                *point.by_ply[seat.index()].entry(ply).or_default() += 1;
            }
            forfeits += u64::from(record.ending.is_forfeit());
            Ok(ControlFlow::Continue(()))
        })?;
        if forfeits > 0 {
            let games = counted(forfeits, "game");
            session
                .console
                .warn(&format!("{games} ended in a forfeit; `umatobi check` shows why a bot forfeits"));
        }
        Ok(points)
    }

    /// The chances at the epsilons that were asked for, and at as many more as place each break-even.
    fn curve(&self, session: &Session) -> Result<Vec<Chances>> {
        if self.opponent.described.agent.is_none() {
            return Ok(Vec::new());
        }
        let mut wanted = [self.epsilons, &[0.0, 1.0]].concat();
        if self.needs_curve && self.deals == 1 {
            // The curve bends most near 0, so the steps are finest there.
            let highest = self.epsilons.iter().copied().fold(0.0, f64::max);
            wanted.extend(
                (0..CURVE_STEPS).map(|step| highest * (f64::from(step) / f64::from(CURVE_STEPS)).powi(2)),
            );
        }
        let tolerance = if self.deals == 1 { EXACT_TOLERANCE } else { SAMPLED_TOLERANCE };
        let mut curve = Vec::new();
        while !wanted.is_empty() {
            wanted.sort_by(f64::total_cmp);
            wanted.dedup();
            curve.extend(self.chances(&wanted, session)?);
            curve.sort_by(|a, b| a.epsilon.total_cmp(&b.epsilon));
            let scores = (0..=BOTH_SEATS).map(|seats| Chances::scores(&curve, seats));
            wanted = scores.flat_map(|scores| scores.wanted(self.level, tolerance)).collect();
        }
        Ok(curve)
    }

    /// The chances at each of these epsilons. There are none if the opponent's chances are unknown.
    pub fn chances(&self, epsilons: &[f64], session: &Session) -> Result<Vec<Chances>> {
        let Some(against) = self.opponent.described.agent else { return Ok(Vec::new()) };
        let GameSetup { game, rules, .. } = self.setup;
        let parts = PARTS.min(self.deals);
        let sum_part = |(epsilon, part): (f64, u32)| {
            let noisy = self.noisy(epsilon);
            let mut sum = Chances::default();
            for number in (part..=self.deals).step_by(parts as usize) {
                let round = rules.round(number)?;
                let odds = [game.odds(&round, [noisy, against])?, game.odds(&round, [against, noisy])?];
                sum.add(&Chances::of(epsilon, odds));
                session.console.advance(1);
            }
            Ok(sum)
        };
        let tasks: Vec<_> =
            epsilons.iter().flat_map(|&epsilon| (1..=parts).map(move |part| (epsilon, part))).collect();
        let steps = u64::from(self.deals) * epsilons.len() as u64;
        let sums =
            session.stage("Computing the odds", steps, || parallel::map(tasks, session.jobs, sum_part))?;
        let total = |parts: &[Chances]| {
            let mut total = Chances::default();
            for part in parts {
                total.add(part);
            }
            total
        };
        Ok(sums.chunks(parts as usize).map(total).collect())
    }
}
