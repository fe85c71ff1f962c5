//! `<n>-<n> - First Last - Sep 24, 2024 926 PM`, as a folder or followed by ` - <file>`. There is one for
//! each attempt. The numbers are the same for all of a student's attempts, but are in no gradebook.

use umatobi_system::text::quoted;

use super::{Attempt, Reading, Submitter, Top, is_number};

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Gives the owner, the date as it is written, and the file's name.
fn parse(entry: &str) -> Option<(Submitter, &str, String)> {
    let parts: Vec<&str> = entry.split(" - ").collect();
    let (first, second) = parts[0].split_once('-')?;
    let has_year = |part: &&str| words(part).count() > 2 && words(part).any(is_year);
    let at = 2 + parts.iter().skip(2).position(has_year).filter(|_| is_number(first) && is_number(second))?;
    // Some sites put a student number beside the name.
    let name: Vec<&str> = parts[1..at].iter().flat_map(|part| part.split(' ')).collect();
    let is_student_number = |word: &&str| is_number(word) && word.len() > 4;
    let name: Vec<&str> = name.into_iter().filter(|word| !is_student_number(word)).collect();
    Some((Submitter::new(parts[0], &name.join(" ")), parts[at], parts[at + 1..].join(" - ")))
}

pub fn fits(entry: &str) -> bool {
    parse(entry).is_some()
}

pub fn read(tops: &[Top]) -> Result<Vec<Reading>, String> {
    let parsed: Vec<_> = tops.iter().map(|top| parse(top.name)).collect();
    let reading = |(top, parsed_top): (&Top, &Option<(Submitter, &str, String)>)| {
        let Some((owner, date, name)) = parsed_top.clone() else {
            return Ok(if top.name == "index.html" { Reading::Paperwork } else { Reading::Stray });
        };
        let attempt = time(date);
        let is_other_attempt =
            |(other, other_date, _): &(Submitter, &str, String)| other.id == owner.id && *other_date != date;
        if attempt.is_none() && parsed.iter().flatten().any(is_other_attempt) {
            return Err(format!(
                "has several attempts by {}, and the date {} cannot be read; download with your language set to English, \
                 or unpack the download and keep only the attempt that counts",
                quoted(&owner.name),
                quoted(date)
            ));
        }
        Ok(Reading::Part { owner, attempt, name })
    };
    tops.iter().zip(&parsed).map(reading).collect()
}

fn words(date: &str) -> impl Iterator<Item = &str> {
    date.split([' ', ',', '\u{a0}', '\u{202f}']).filter(|word| !word.is_empty())
}

fn is_year(word: &str) -> bool {
    word.len() == 4 && word.starts_with("20") && is_number(word)
}

/// Reads `Sep 24, 2024 926 PM` or `13 September 2025 1510`.
fn time(date: &str) -> Attempt {
    let [first, second, year, clock, rest @ ..] = &words(date).collect::<Vec<_>>()[..] else { return None };
    let (day, month) = if is_number(first) { (first, second) } else { (second, first) };
    let month = MONTHS.iter().position(|known| month.to_lowercase().starts_with(known))?;
    let clock: u32 = clock.replace([':', '_', '.'], "").parse().ok()?;
    let hour = match &*rest.concat().to_lowercase().replace('.', "") {
        "" => clock / 100,
        "am" => clock / 100 % 12,
        "pm" => clock / 100 % 12 + 12,
        _ => return None,
    };
    Some([year.parse().ok()?, month as u32, day.parse().ok()?, hour, clock % 100, 0])
}

#[test]
fn dates_are_ordered_by_their_time() {
    let dates = [
        "Sep 24, 2024 1205 AM",
        "24 September 2024 926 AM",
        "Sep 24, 2024 12_01 PM",
        "24 Sep 2024 2305",
        "Oct 1, 2024 100 AM",
    ];
    assert!(dates.map(|date| time(date).unwrap()).is_sorted_by(|earlier, later| earlier < later));
    assert_eq!(time("24 Okt 2024 926"), None);
}
