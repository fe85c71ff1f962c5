//! Scores the matches of a knockout's stage.

use umatobi_game::GameSetup;
use umatobi_results::analysis::count::count;
use umatobi_results::{Contest, LockedFolder, Manifest, Meeting, Results};
use umatobi_system::Result;

/// Writes down the scores of the stage that has just been played, and returns whether another follows.
pub(super) fn end_stage(
    manifest: &mut Manifest,
    setups: &[GameSetup],
    folder: &LockedFolder,
) -> Result<bool> {
    let Contest::Knockout(bracket) = &mut manifest.contest else { return Ok(false) };
    let results = Results::open(folder.path())?;
    let score = |meeting: &Meeting| {
        bracket.names(meeting).map_or(Ok([0.0; 2]), |names| scores(names, &results, setups))
    };
    let scores = bracket.stages().pop().unwrap_or_default().iter().map(score).collect::<Result<_>>()?;
    bracket.scores.push(scores);
    let is_over = bracket.is_over();
    folder.write_manifest(manifest).map(|()| !is_over)
}

/// These are points, or mean payoffs where the only game has those. Among several games, a payoff counts as points by
/// where it lies in its range.
fn scores(names: [&str; 2], results: &Results, setups: &[GameSetup]) -> Result<[f64; 2]> {
    let bots = names.map(|name| results.manifest.bots.keys().take_while(|other| *other != name).count());
    let pair = [bots[0].min(bots[1]), bots[0].max(bots[1])];
    let mut scores = [0.0; 2];
    for (schedule, setup) in results.manifest.schedules().zip(setups) {
        let range = setup.game.payoff_range();
        let (_, tallies) =
            count((pair, schedule.games()), &schedule, results, &mut setup.rules.marker(), |_, _, _| {})?;
        for (score, bot) in scores.iter_mut().zip(bots) {
            // A bot whose opponent is left out, or forfeits every game, gets all that there is.
            let walkover = f64::from(schedule.playing.contains(&bot));
            let share = tallies[usize::from(bot == pair[1])].share(range).unwrap_or(walkover);
            *score += match range {
                Some([low, high]) if setups.len() == 1 => low + share * (high - low),
                _ => share * schedule.games().len() as f64,
            };
        }
    }
    Ok(scores)
}
