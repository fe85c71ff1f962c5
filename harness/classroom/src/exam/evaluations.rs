//! The games that one bot is graded by.

use umatobi_commands::panel::Evaluation;
use umatobi_game::{Ending, GameNumber, GameRef};
use umatobi_system::text::quoted;
use umatobi_system::{BotError, Fault};

use crate::rubric::Rubric;

/// One bot's evaluation under every label of the rubric.
#[derive(Default)]
pub struct Evaluations {
    /// Why the bot could not play at all.
    pub failure: Option<BotError>,
    /// For each label, the bot's games or the reason that it was left out. It is empty after a failure.
    pub labels: Vec<Result<Evaluation, BotError>>,
}

/// A fault in the teacher's own code, which leaves a bot without a grade.
#[derive(Clone)]
pub struct Obstacle {
    pub reason: String,
    /// Whether it is the adapter's, and not that of one of the panel.
    pub is_adapters: bool,
    pub game: Option<GameRef>,
}

impl Obstacle {
    pub fn remedy(&self) -> &'static str {
        if self.is_adapters {
            "mend the adapter, or if the student is at fault, enter an override in adjustments.csv"
        } else {
            "mend that bot, or say in the rubric how such a game counts: `panel_forfeits = \"win\"` or `\"left-out\"`"
        }
    }
}

impl Evaluations {
    pub fn failed(error: BotError) -> Evaluations {
        Evaluations { failure: Some(error), labels: Vec::new() }
    }

    fn problems(&self) -> impl Iterator<Item = &BotError> {
        self.failure.iter().chain(self.labels.iter().filter_map(|label| label.as_ref().err()))
    }

    /// Why the bot did not play under some label, if it did not.
    pub fn first_problem(&self) -> Option<&String> {
        self.problems().next().map(|error| &error.reason)
    }

    pub(super) fn obstacle(&self, rubric: &Rubric) -> Option<Obstacle> {
        let in_adapter = |reason: &str, game| Obstacle {
            reason: format!("the course's adapter fails with this bot: {reason}"),
            is_adapters: true,
            game,
        };
        if let Some(error) = self.problems().find(|error| error.fault == Fault::Adapter) {
            return Some(in_adapter(&error.reason, None));
        }
        for (label, evaluation) in self.labels.iter().enumerate() {
            for (opponent, games) in evaluation.iter().flat_map(|evaluation| &evaluation.games).enumerate() {
                for (number, record) in (0..).map(GameNumber).zip(games.iter()) {
                    let game = Some(GameRef { label, pair: [0, 1 + opponent], number });
                    if record.is_forfeited_by(number.seat(1)) && rubric.panel_forfeits.is_none() {
                        let [name, label] = [&rubric.panel[opponent].name, &rubric.games[label].name]
                            .map(|name| quoted(name));
                        return Some(Obstacle {
                            reason: format!("the panel's {name} forfeits {label}, as it {}", record.detail),
                            is_adapters: false,
                            game,
                        });
                    }
                    if record.is_forfeited_by(number.seat(0)) && record.ending == Ending::Adapter {
                        return Some(in_adapter(&format!("it {}", record.detail), game));
                    }
                }
            }
        }
        None
    }
}
