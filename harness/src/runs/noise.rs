//! Plays noisy-optimal at several epsilons, and computes what should have happened.

use std::ops::ControlFlow;

use umatobi_agents::{Builtin, Mode, Noise};
use umatobi_sdk::Seat;

use super::{Session, duel};
use crate::analysis::exact;
use crate::analysis::marks::Examiner;
use crate::analysis::noise::{Exact, Point, Sweep};
use crate::arena::{Contender, GameSetup};
use crate::error::Result;
use crate::games::Hosted;
use crate::parallel;
use crate::tournament::{BotSource, Origin};

/// The exact curve has this many segments, where one row serves all rounds.
const CURVE_STEPS: u32 = 20;

pub struct Request<'a> {
    pub event: &'a GameSetup,
    /// At least one, and all different.
    pub epsilons: &'a [f64],
    pub mode: Mode,
    pub against: &'a BotSource,
    pub rounds: u32,
}

pub fn sweep<G: Hosted>(request: &Request, session: Session) -> Result<Sweep> {
    let examiner = Examiner::<G>::new(request.event);
    // The exact figures come first, so that a game too large for them is refused at once.
    let (against, curve) = match request.against.origin {
        Origin::Builtin(agent) => (agent.to_string(), request.curve(&examiner, agent, session)?),
        _ => (request.against.default_name(), Vec::new()),
    };
    Ok(Sweep { mode: request.mode, against, curve, points: request.play(&examiner, session)? })
}

impl Request<'_> {
    fn noisy(&self, epsilon: f64) -> Builtin {
        Builtin::NoisyOptimal(Noise { epsilon, mode: self.mode })
    }

    fn play<G: Hosted>(&self, examiner: &Examiner<G>, session: Session) -> Result<Vec<Point>> {
        let entries: Vec<BotSource> =
            self.epsilons.iter().map(|&epsilon| BotSource::builtin(self.noisy(epsilon))).collect();
        let [name, opponents_name] = duel::names([&entries[0], self.against]);
        let opponent = duel::enter(&opponents_name, self.against, self.event, session)?;
        let noisy: Result<Vec<Contender>> =
            entries.iter().map(|entry| duel::enter(&name, entry, self.event, session)).collect();
        let noisy = noisy?;
        let pairs: Vec<_> = noisy.iter().map(|noisy| [noisy, &opponent]).collect();

        let mut points: Vec<Point> =
            self.epsilons.iter().map(|&epsilon| Point { epsilon, by_seat: Default::default() }).collect();
        let mut latest = None;
        duel::play(self.event, &pairs, self.rounds, session, |place, round, games| {
            let forecast = examiner.advance(&mut latest, round).forecast();
            for (game, seat) in games.into_iter().zip(Seat::BOTH) {
                points[place].by_seat[seat.index()].add(game, seat, forecast);
            }
            ControlFlow::Continue(())
        })?;
        Ok(points)
    }

    /// Where each round has its own row, every figure is the mean over the rows that are played.
    fn curve<G: Hosted>(
        &self,
        examiner: &Examiner<G>,
        against: Builtin,
        session: Session,
    ) -> Result<Vec<Exact>> {
        let (spec, mut epsilons) = (&self.event.spec, self.epsilons.to_vec());
        let rows = if exact::differs_by_round(spec) { self.rounds } else { 1 };
        if rows == 1 {
            // The curve bends most near 0, so the steps are finest there.
            let highest = epsilons.iter().copied().fold(0.0, f64::max);
            epsilons.extend(
                (0..CURVE_STEPS).map(|step| highest * (f64::from(step) / f64::from(CURVE_STEPS)).powi(2)),
            );
        }
        epsilons.sort_by(f64::total_cmp);
        epsilons.dedup();

        session.progress.begin("Computing the odds", u64::from(rows) * epsilons.len() as u64);
        let curve = parallel::map(epsilons, session.jobs, |epsilon| {
            let (noisy, mut sum) = (self.noisy(epsilon), Exact { epsilon, ..Exact::default() });
            for round in (1..=rows).map(|number| examiner.round(number)) {
                for (seat, players) in Seat::BOTH.into_iter().zip([[noisy, against], [against, noisy]]) {
                    let odds = exact::odds(spec, &round, players)?;
                    sum.loss[seat.index()] += odds.loss(seat);
                    sum.draw[seat.index()] += odds.draw();
                }
                session.progress.advance(1);
            }
            let [loss, draw] = [sum.loss, sum.draw].map(|sums| sums.map(|sum| sum / f64::from(rows)));
            Ok(Exact { epsilon, loss, draw })
        });
        session.progress.end();
        curve
    }
}
