//! Exact odds for a game as a spec describes it.

use umatobi_agents::Builtin;
use umatobi_solver::Odds;

use super::marks::Round;
use crate::error::{Error, Result};
use crate::games::{Hosted, Spec};

/// The odds of two agents, given by seat, on this round's row. A random opening is averaged
/// over, unless `deal=N` fixes it.
pub fn odds<G: Hosted>(spec: &Spec, round: &Round<G>, [first, second]: [Builtin; 2]) -> Result<Odds> {
    let (start, opening) = match spec.fixed_deal() {
        Some(_) => (&round.deal.position, 0),
        None => (&round.deal.start, spec.opening()),
    };
    round.solver.odds(start, opening, [&first, &second]).map_err(|too_large| {
        Error::input(format!(
            "{too_large}; choose a smaller game or a shorter opening, or estimate the odds with `umatobi run`"
        ))
    })
}

/// Whether each round has a row of its own, and so odds of its own.
pub fn differs_by_round(spec: &Spec) -> bool {
    spec.draws_rows() && spec.varies()
}
