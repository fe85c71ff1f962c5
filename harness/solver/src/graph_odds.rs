//! The exact chances of each outcome in a graph, found by pushing probability forward ply by ply.

use crate::odds::STEP_LIMIT;
use crate::{GraphPosition, Odds, TooLarge};

/// What it costs to weigh one move and follow it, in the steps that the limit counts.
const STEPS_PER_MOVE: u64 = 5;

impl GraphPosition<'_> {
    /// The odds when `opening` evenly random plies follow, which are drawn again if they end the game.
    /// From then on `policy` puts the probability of move `k` in `chances[k - 1]`, which start at zero.
    pub fn odds(self, opening: u32, mut policy: impl FnMut(Self, &mut [f64])) -> Result<Odds, TooLarge> {
        let mut odds = Odds::default();
        let mut reached = vec![(self.number, 1.0)];
        let mut next = vec![0.0; self.graph.position_count()];
        let mut chances = Vec::new();
        let mut steps = 0;
        let mut ply = 0;
        while !reached.is_empty() {
            let at = |number| GraphPosition { number, plies_left: self.plies_left - ply, ..self };
            if ply <= opening && opening > 0 {
                reached.retain(|&(number, _)| at(number).outcome().is_none());
                let total: f64 = reached.iter().map(|(_, chance)| chance).sum();
                reached.iter_mut().for_each(|(_, chance)| *chance /= total);
            }
            let mut numbers = Vec::new();
            for &(number, reach) in &reached {
                let position = at(number);
                if let Some(outcome) = position.outcome() {
                    odds.add(outcome, reach);
                    continue;
                }
                chances.clear();
                chances.resize(position.move_count() as usize, 0.0);
                match ply < opening {
                    true => chances.fill(1.0 / f64::from(position.move_count())),
                    false => policy(position, &mut chances),
                }
                steps += STEPS_PER_MOVE * chances.len() as u64;
                for (&child, chance) in self.graph.children(number).iter().zip(&chances) {
                    let arriving = reach * chance;
                    numbers.extend((arriving > 0.0 && next[child as usize] == 0.0).then_some(child));
                    next[child as usize] += arriving;
                }
            }
            if steps > STEP_LIMIT {
                return Err(TooLarge { steps: steps / u64::from(ply + 1) * u64::from(self.plies_left) });
            }
            reached = numbers
                .into_iter()
                .map(|number| (number, std::mem::take(&mut next[number as usize])))
                .collect();
            ply += 1;
        }
        Ok(odds)
    }
}
