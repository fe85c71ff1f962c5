//! A rubric's `[ladder]` and `[extensions]`: until when, and how often, students may hand in.

use jiff::civil::time;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use umatobi_commands::tournament::Value;
use umatobi_system::text::{folded, quoted};
use umatobi_system::{Result, names};

const KEYS: [&str; 7] =
    ["deadline", "time_zone", "uploads_per_day", "challenges_per_day", "names", "share", "assistants"];
const PER_DAY: u32 = 20;

#[derive(Clone)]
pub struct Term {
    pub zone: TimeZone,
    pub deadline: Option<Deadline>,
    pub(crate) extensions: Vec<Extension>,
    pub uploads_per_day: u32,
    pub challenges_per_day: u32,
    /// Whether students see each other's names, and not only aliases.
    pub shows_names: bool,
    /// The names in the panel of the teacher's own bots that students may meet.
    pub(crate) shared: Vec<String>,
    pub assistants: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Extension {
    /// An id or a name, as it was typed.
    pub whose: String,
    pub location: String,
    pub deadline: Deadline,
}

/// The first moment that is late.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Deadline(Timestamp);

impl Deadline {
    pub fn is_missed_at(self, moment: Timestamp) -> bool {
        moment >= self.0
    }

    pub fn last_second(self) -> Timestamp {
        self.0 - SignedDuration::from_secs(1)
    }
}

impl Term {
    /// `panel` has the names of the rubric's opponents.
    pub(crate) fn read(ladder: Option<Value>, extensions: Option<Value>, panel: &[&str]) -> Result<Term> {
        let [deadline, zone, uploads, challenges, shows_names, share, assistants] =
            ladder.map_or(Ok(Default::default()), |ladder| ladder.fields(KEYS))?;
        let zone = zone.map(|zone| read_zone(&zone)).transpose()?;
        let extensions = extensions.map_or(Ok(Vec::new()), |extensions| extensions.entries())?;
        if let (None, Some(extension)) = (&deadline, extensions.first()) {
            return Err(extension.key_error("there is no deadline to extend; add one under [ladder]"));
        }
        let extension = |entry: &Value| {
            let deadline = read_deadline(entry, zone.as_ref())?;
            Ok(Extension { whose: entry.key.to_owned(), location: entry.location(), deadline })
        };
        let per_day = |count: Option<Value>| count.map_or(Ok(PER_DAY), |count| count.whole(0..=1000));
        let shared = |item: &Value| {
            let index =
                names::find("opponent", item.text()?.trim(), panel).map_err(|error| item.error(error))?;
            Result::<_>::Ok(panel[index].to_owned())
        };
        Ok(Term {
            deadline: deadline.map(|deadline| read_deadline(&deadline, zone.as_ref())).transpose()?,
            extensions: extensions.iter().map(extension).collect::<Result<_>>()?,
            uploads_per_day: per_day(uploads)?,
            challenges_per_day: per_day(challenges)?,
            shows_names: shows_names.map_or(Ok(false), |choice| choice.boolean())?,
            shared: share.map_or(Ok(Vec::new()), |names| names.items()?.iter().map(shared).collect())?,
            assistants: assistants.map_or(Ok(Vec::new()), |names| read_assistants(&names))?,
            zone: zone.unwrap_or(TimeZone::UTC),
        })
    }

    /// A moment as the course's clocks show it.
    pub fn show(&self, moment: Timestamp) -> String {
        moment.to_zoned_datetime(self.zone.clone()).strftime("%a %-d %b %Y, %H:%M:%S %Z").to_string()
    }

    pub fn are_one_day(&self, one: Timestamp, other: Timestamp) -> bool {
        self.zone.to_datetime(one).date() == self.zone.to_datetime(other).date()
    }
}

fn read_zone(value: &Value) -> Result<TimeZone> {
    let name = value.text()?.trim().replace(' ', "_");
    // Names such as EST and CET do not say what the clocks show in summer.
    let zone = TimeZone::get(&name).ok().filter(|_| name.contains('/') || name.eq_ignore_ascii_case("UTC"));
    zone.ok_or_else(|| {
        value.error("name the zone by a city, as in \"Europe/Berlin\" or \"America/New_York\"")
    })
}

/// The whole of the last minute is in time, or of the last day if no time is given.
fn read_deadline(value: &Value, zone: Option<&TimeZone>) -> Result<Deadline> {
    let text = value.moment()?;
    let wrong =
        || value.error("write the year first, and the hours from 0 to 23, as in \"2027-03-01 23:59\"");
    let pieces = Pieces::parse(&text).map_err(|_| wrong())?;
    let own_zone =
        pieces.to_numeric_offset().map(TimeZone::fixed).or(pieces.to_time_zone().map_err(|_| wrong())?);
    let zone = own_zone.or(zone.cloned()).ok_or_else(|| {
        value.error("say whose clocks this goes by: add a line such as `time_zone = \"Europe/Berlin\"` under [ladder]")
    })?;
    let clock = pieces.time().unwrap_or(time(23, 59, 0, 0));
    let moment = zone.to_ambiguous_timestamp(pieces.date().to_datetime(clock)).unambiguous();
    let moment = moment
        .map_err(|_| value.error("the clocks change then, so this is not one moment; choose another time"))?;
    let has_seconds = text.contains(&clock.strftime("%H:%M:%S").to_string());
    moment
        .checked_add(SignedDuration::from_secs(if has_seconds { 1 } else { 60 }))
        .map(Deadline)
        .map_err(|_| wrong())
}

fn read_assistants(list: &Value) -> Result<Vec<String>> {
    let mut assistants: Vec<String> = Vec::new();
    for item in list.items()? {
        let name = item.text()?.trim();
        names::check("name", name).map_err(|error| item.error(error))?;
        if assistants.iter().any(|other| folded(other) == folded(name)) {
            return Err(item.error(format!("{} is given twice; tell the two apart", quoted(name))));
        }
        assistants.push(name.to_owned());
    }
    Ok(assistants)
}
