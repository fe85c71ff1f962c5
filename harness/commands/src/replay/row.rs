//! A game as a row of `games.csv` tells it, and where two tellings of a game part.

use umatobi_game::{GameId, Record, winner_name};
use umatobi_system::text::excerpt;
use umatobi_system::{Error, Result};

/// What was played in one game.
#[derive(PartialEq)]
pub struct Row {
    /// The names of the moves after the opening.
    moves: Vec<String>,
    ending: String,
    /// The winner, and the scores in a game that has them.
    result: Vec<String>,
}

impl Row {
    /// Reads a game's id, or its whole row: as it stands in the file, perhaps below the header, or as a
    /// spreadsheet copies it.
    pub fn read(text: &str) -> Result<(GameId, Option<Row>)> {
        let text = text.trim().trim_start_matches('\u{feff}');
        let read = |line: &str, delimiter: u8| {
            let mut reader = csv::ReaderBuilder::new()
                .has_headers(false)
                .delimiter(delimiter)
                .from_reader(line.as_bytes());
            let cells = reader.records().next()?.ok()?;
            let cells: Vec<&str> = cells.iter().map(str::trim).collect();
            let [id, _, _, first, _, winner, ending, first_score, second_score, ref rest @ ..] = cells[..]
            else {
                return None;
            };
            let id = id.parse::<GameId>().ok().filter(|id| id.names[0] == first)?;
            let moves = rest.first().unwrap_or(&"").trim_start_matches('\'').split_whitespace();
            let result = [winner, first_score, second_score].into_iter().filter(|cell| !cell.is_empty());
            let row = Row {
                moves: moves.map(str::to_owned).collect(),
                ending: ending.to_owned(),
                result: result.map(str::to_owned).collect(),
            };
            Some((id, Some(row)))
        };
        let mut rows =
            text.split(['\r', '\n']).filter_map(|line| b",\t;".iter().find_map(|&mark| read(line, mark)));
        match (rows.next(), rows.next()) {
            (Some(_), Some(_)) => Err(Error::input("this holds several rows of games.csv; give one")),
            (Some(row), None) => Ok(row),
            (None, _) => Ok((text.parse().map_err(Error::Input)?, None)),
        }
    }

    /// `opening` is the opening's length in plies.
    pub fn of(record: Record, scores: Option<[i32; 2]>, opening: u32) -> Row {
        let scores = scores.into_iter().flatten().map(|score| score.to_string());
        Row {
            moves: (0..record.moves.len()).filter_map(|ply| record.name(ply, opening)).collect(),
            ending: record.ending.to_string(),
            result: [winner_name(record.outcome).to_owned()].into_iter().chain(scores).collect(),
        }
    }

    /// Names the first move that differs, if any does. Each row comes with what it is to be called.
    pub fn difference([(own, row), (other, again)]: [(&str, &Row); 2], opening: u32) -> Option<String> {
        if (&row.moves, &row.ending) == (&again.moves, &again.ending) {
            let [result, other_result] = [row, again].map(|row| excerpt(&row.result.join(" "), 60));
            return (row != again).then(|| {
                format!("the moves agree, but {own} ends `{result}`, and {other} `{other_result}`")
            });
        }
        let same = row.moves.iter().zip(&again.moves).take_while(|(a, b)| a == b).count();
        let [played, other_played] = [row, again].map(|row| match (row.moves.get(same), &*row.ending) {
            (Some(name), _) => excerpt(name, 40),
            (None, "played" | "max-plies") => "the end of the game".to_owned(),
            (None, ending) => format!("a forfeit ({})", excerpt(ending, 40)),
        });
        Some(format!(
            "move {} differs: {own} has {played}, and {other} {other_played}",
            opening as usize + same + 1
        ))
    }
}
