//! From a transcript to a grade.

use umatobi_sdk::{Outcome, Seat};

use super::transcript::{Sitting, Transcript};
use crate::analysis::lessons::{Lesson, Lessons};
use crate::analysis::marks::{Accuracy, Examiner, Round};
use crate::analysis::tally::{Score, score_of};
use crate::arena::GameSetup;
use crate::classroom::Rubric;
use crate::classroom::rubric::{PANEL, PARTS};
use crate::error::{Error, Result};
use crate::for_game;
use crate::games::{Ending, Hosted, Record};
use crate::text::{counted, joined, quoted};
use crate::tournament::GameNumber;

/// A game of the exam: the opponent's place in the panel, and the game's number.
pub type Game = (usize, GameNumber);

/// How a bot did under one label.
#[derive(Default)]
pub struct LabelMarks {
    /// Against each of the panel, in the games that started won for the bot.
    pub scores: [Score; PANEL.len()],
    pub accuracy: Accuracy,
    pub games: u64,
    /// For each kind: how many, and the first with its detail.
    pub forfeits: Vec<(Ending, u64, Game, String)>,
    pub lessons: Lessons<Game>,
}

impl LabelMarks {
    pub fn forfeit_count(&self) -> u64 {
        self.forfeits.iter().map(|(_, count, ..)| count).sum()
    }

    /// The share that it earned of each part. A part with nothing to go by earns nothing.
    pub fn shares(&self) -> [f64; PARTS] {
        let [a, b, c, d] = self.scores.map(Score::share);
        let clean = (self.games > 0).then(|| 1.0 - self.forfeit_count() as f64 / self.games as f64);
        [a, b, c, d, self.accuracy.share(), clean].map(Option::unwrap_or_default)
    }
}

pub struct Marks {
    pub labels: Vec<LabelMarks>,
    /// The points for each part, to two decimals, as is `grade`.
    pub parts: [f64; PARTS],
    pub grade: f64,
    /// What kept the bot from playing, or from playing well, one line each.
    pub troubles: Vec<String>,
}

impl Marks {
    /// What each part is called, and how it is earned.
    pub fn describe_parts() -> [(String, &'static str); PARTS] {
        let [a, b, c, d] = PANEL.map(|agent| {
            (format!("Against {}", agent.name()), "the score in games that started won for your bot")
        });
        let accuracy = ("Accuracy".into(), "the share of decisions without a mistake");
        [
            a,
            b,
            c,
            d,
            accuracy,
            ("No forfeits".into(), "the share of games without a crash, timeout or illegal move"),
        ]
    }

    /// The mean over the labels.
    pub fn share(&self, part: usize) -> f64 {
        self.labels.iter().map(|label| label.shares()[part]).sum::<f64>() / self.labels.len() as f64
    }
}

type MarkLabel<'a> = Box<dyn Fn(&Sitting) -> LabelMarks + Sync + 'a>;

/// Holds the rubric's games, solved once for the whole class.
pub struct Marker<'a> {
    rubric: &'a Rubric,
    labels: Vec<MarkLabel<'a>>,
}

impl<'a> Marker<'a> {
    pub fn new(rubric: &'a Rubric) -> Result<Marker<'a>> {
        let labels = rubric
            .events
            .iter()
            .map(|event| for_game!(event.spec, G => label_marker::<G>(event, rubric.rounds)));
        Ok(Marker { rubric, labels: labels.collect::<Result<_>>()? })
    }

    pub fn mark(&self, transcript: &Transcript) -> Marks {
        let sitting = |label: usize| transcript.labels.get(label)?.as_ref().ok();
        let labels =
            self.labels.iter().enumerate().map(|(label, mark)| sitting(label).map(mark).unwrap_or_default());
        let mut marks =
            Marks { labels: labels.collect(), parts: [0.0; PARTS], grade: 0.0, troubles: Vec::new() };
        let exact: [f64; PARTS] = std::array::from_fn(|part| marks.share(part) * self.rubric.worths[part]);
        (marks.parts, marks.grade) = (exact.map(hundredths), hundredths(exact.iter().sum()));
        marks.troubles = self.troubles(transcript, &marks);
        marks
    }

    fn troubles(&self, transcript: &Transcript, marks: &Marks) -> Vec<String> {
        let mut found: Vec<(String, Vec<&str>)> = Vec::new();
        for ((event, sitting), marks) in self.rubric.events.iter().zip(&transcript.labels).zip(&marks.labels)
        {
            let mut troubles: Vec<String> = sitting.as_ref().err().cloned().into_iter().collect();
            if sitting.as_ref().is_ok_and(|sitting| !sitting.reproducible) {
                troubles.push(
                    "it is not reproducible: a clock, its own generator or earlier games steer it".into(),
                );
            }
            let forfeited = |(_, count, _, detail): &(_, u64, _, String)| {
                let first = if *count == 1 { "" } else { "in the first, " };
                format!("it forfeited {} ({first}it {detail})", counted(*count, "game"))
            };
            for trouble in troubles.into_iter().chain(marks.forfeits.iter().map(forfeited)) {
                match found.iter_mut().find(|(known, _)| *known == trouble) {
                    Some((_, labels)) => labels.push(&event.label),
                    None => found.push((trouble, vec![&event.label])),
                }
            }
        }
        let by_label =
            found.into_iter().map(|(trouble, labels)| format!("in {}: {trouble}", joined(labels, " and ")));
        transcript.failure.iter().cloned().chain(by_label).collect()
    }
}

pub fn hundredths(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}

fn label_marker<G: Hosted>(event: &GameSetup, rounds: u32) -> Result<MarkLabel<'_>> {
    let examiner = Examiner::<G>::new(event);
    if (1..=rounds).all(|round| examiner.round(round).forecast() == Outcome::Draw) {
        let label = quoted(&event.label);
        return Err(Error::input(format!(
            "every deal of {label} is a draw, so no game starts won; change the game, or raise `rounds`"
        )));
    }
    Ok(Box::new(move |sitting| {
        let (mut marks, mut latest) = (LabelMarks::default(), None);
        for (opponent, records) in sitting.games().enumerate() {
            for (number, record) in (0..).map(GameNumber).zip(records.iter()) {
                count(&mut marks, examiner.advance(&mut latest, number.round()), (opponent, number), record);
            }
        }
        marks
    }))
}

fn count<G: Hosted>(marks: &mut LabelMarks, round: &Round<G>, game: Game, record: Record) {
    let judged = round.judge(record).expect("the referee passed this game, and a checksum guards it");
    let [seat, _] = game.1.seated(Seat::BOTH);
    if round.forecast() == Outcome::Win(seat) {
        marks.scores[game.0].add(score_of(record.outcome, seat));
    }
    marks.games += 1;
    marks.accuracy.add(judged.accuracy[seat.index()]);
    marks.lessons.offer(Lesson::of(&judged, record, seat), || game);
    if record.ending.is_forfeit() {
        match marks.forfeits.iter_mut().find(|(ending, ..)| *ending == record.ending) {
            Some((_, count, ..)) => *count += 1,
            None => marks.forfeits.push((record.ending, 1, game, record.detail.to_owned())),
        }
    }
}
