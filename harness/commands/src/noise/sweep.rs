//! The games of a study: one game, with one of its settings at each of several values.

use umatobi_game::GameSpec;
use umatobi_system::text::quoted;
use umatobi_system::{Error, Result};

pub struct Sweep {
    /// The game as it was typed, and its name.
    pub(super) game: String,
    pub(super) name: String,
    pub(super) typed_over: String,
    over: Option<(String, Values)>,
}

/// A range is never written out, so that a huge one costs nothing before it is refused.
enum Values {
    Range { first: i64, step: i64, count: u32 },
    List(Vec<String>),
}

impl Sweep {
    /// `over` is `KEY=FIRST..LAST`, which may end in `:STEP`, or `KEY=A,B,C`.
    pub fn new(game: &str, over: Option<&str>) -> Result<Sweep> {
        let read = |text: &str| {
            let (key, values) = text.split_once('=').filter(|(key, _)| !key.trim().is_empty())?;
            Some((key.trim().to_owned(), Values::read(values)?))
        };
        let wrong = |text| {
            Error::input(format!(
                "--over {} is no sweep; write it as in length=5..30, length=5..30:5 or length=5,10,20",
                quoted(text)
            ))
        };
        let typed_over = over.unwrap_or_default().to_owned();
        let over = over.map(|text| read(text).ok_or_else(|| wrong(text))).transpose()?;
        let mut sweep = Sweep { game: game.to_owned(), name: String::new(), typed_over, over };
        sweep.name = sweep.game(0)?.name().to_owned();
        Ok(sweep)
    }

    pub fn setting(&self) -> Option<&str> {
        self.over.as_ref().map(|(key, _)| key.as_str())
    }

    pub(super) fn count(&self) -> usize {
        match &self.over {
            None => 1,
            Some((_, Values::Range { count, .. })) => *count as usize,
            Some((_, Values::List(values))) => values.len(),
        }
    }

    pub(super) fn value(&self, index: usize) -> String {
        match &self.over {
            None => String::new(),
            Some((_, Values::Range { first, step, .. })) => (first + step * index as i64).to_string(),
            Some((_, Values::List(values))) => values[index].clone(),
        }
    }

    pub(super) fn game(&self, index: usize) -> Result<GameSpec> {
        let Some(key) = self.setting() else { return self.game.parse().map_err(Error::Input) };
        let separator = if self.game.contains(':') { ',' } else { ':' };
        let spec = format!("{}{separator}{key}={}", self.game, self.value(index));
        spec.parse().map_err(|cause| Error::input(format!("--over gives {}: {cause}", quoted(&spec))))
    }
}

impl Values {
    fn read(text: &str) -> Option<Values> {
        let Some((first, rest)) = text.split_once("..") else {
            let values: Vec<String> = text.split(',').map(|value| value.trim().to_owned()).collect();
            return values.iter().all(|value| !value.is_empty()).then_some(Values::List(values));
        };
        let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
        let [first, last, step] = [first, last, step].map(|number| number.trim().parse::<i64>().ok());
        let step = step.filter(|&step| step > 0)?;
        let span = last?.checked_sub(first?).filter(|&span| span >= 0)?;
        let count = u32::try_from(span / step).unwrap_or(u32::MAX).saturating_add(1);
        Some(Values::Range { first: first?, step, count })
    }
}
