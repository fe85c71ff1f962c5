//! The order in which a knockout's bots are seeded.

use std::collections::HashMap;

use umatobi_game::MOST_BOTS;
use umatobi_system::Result;
use umatobi_system::files::locate;
use umatobi_system::names::OVERALL;
use umatobi_system::sheet::{Sheet, number, read_text};
use umatobi_system::text::{folded, quoted};

use super::Value;

/// `names` are in the file's order, which bots keep if they are level in the standings or absent from them.
/// The absent are also returned apart.
pub(super) fn read_seeding(
    mut names: Vec<String>,
    standings: Option<Value>,
    finalists: Option<Value>,
) -> Result<(Vec<String>, Vec<String>)> {
    let mut absent = Vec::new();
    if let Some(standings) = standings {
        let mut path =
            locate(standings.text()?.trim(), standings.base()).map_err(|error| standings.error(error))?;
        if path.is_dir() {
            path.push("standings.csv");
        }
        let refuse = |problem: String| standings.error(format!("{} {problem}", path.display()));
        let ranks = read_text(&path, None, "")
            .and_then(Sheet::parse)
            .and_then(|sheet| ranks(&sheet))
            .map_err(refuse)?;
        absent.extend(names.iter().filter(|name| !ranks.contains_key(&folded(name))).cloned());
        if absent.len() == names.len() {
            return Err(refuse(
                "names none of these bots; give standings in which they played under the same names".into(),
            ));
        }
        names.sort_by_cached_key(|name| ranks.get(&folded(name)).copied().unwrap_or(u32::MAX));
    }
    if let Some(finalists) = finalists {
        names.truncate(finalists.whole(2..=MOST_BOTS as u32)? as usize);
    }
    Ok((names, absent))
}

/// The overall rank of each bot, by its folded name.
fn ranks(sheet: &Sheet) -> Result<HashMap<String, u32>, String> {
    sheet.require_even()?;
    let (Some(rank), Some(bot)) = (sheet.column(&["rank"]), sheet.column(&["bot"])) else {
        return Err("lacks the column `rank` or `bot`; name a results folder, or its standings.csv".into());
    };
    let game = sheet.column(&["game"]);
    let mut ranks = HashMap::new();
    for row in sheet.body().filter(|&row| game.is_none_or(|game| folded(sheet.cell(row, game)) == OVERALL)) {
        let rank = sheet.cell(row, rank);
        let whole = number(rank).filter(|rank| rank.fract() == 0.0);
        let rank = whole.ok_or_else(|| format!("has the rank {}; give a whole number", quoted(rank)))?;
        ranks.insert(folded(sheet.cell(row, bot)), rank as u32);
    }
    Ok(ranks)
}
