//! How many rounds a bot plays. With `precision`, that follows from its own games alone, and so is the same for any
//! number of jobs or shards.

use crate::rubric::Rubric;

/// Fewer rounds than this say too little of their own scatter.
const FEWEST: u32 = 6;
/// The most by which one step multiplies the rounds, as an early interval is a poor guide.
const LONGEST_STEP: f64 = 3.0;

/// The rounds after which a grade is first looked at.
pub(super) fn first(rubric: &Rubric) -> u32 {
    if rubric.precision.is_some() { FEWEST.min(rubric.rounds) } else { rubric.rounds }
}

/// The rounds after which it is looked at next, unless it is final. `doubt` is how far its interval reaches from it.
pub(super) fn next(rubric: &Rubric, rounds: u32, doubt: f64) -> Option<u32> {
    let precision = rubric.precision.filter(|&precision| doubt > precision && rounds < rubric.rounds)?;
    // An interval shrinks no faster than the rounds grow, so looking sooner would be in vain.
    let wanted = f64::from(rounds) * (doubt / precision).min(LONGEST_STEP);
    // All bots stop at the same few numbers, for each of which the scale is worked out once.
    let mut stop = FEWEST;
    while f64::from(stop) < wanted {
        stop += stop.div_ceil(8);
    }
    Some(stop.min(rubric.rounds))
}
