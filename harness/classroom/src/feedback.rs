//! One submission's feedback page. It is made from that submission's games alone, and never shows
//! the seed.

use std::path::PathBuf;

use askama::Template;
use umatobi_commands::tournament::Weighted;
use umatobi_game::{GameRef, Proof};
use umatobi_results::analysis::mistakes::closest_defeats;
use umatobi_results::analysis::tally::Tally;
use umatobi_results::report::page::{Shell, Shown, ViewerData, render};
use umatobi_system::Result;
use umatobi_system::text::{counted, printable, printable_lines};

use crate::exam::{Breakdown, Evaluations, Exam, Points, Scale};
use crate::{Class, Rubric};

pub(crate) const FOLDER: &str = "feedback";
pub(crate) const TOO_WEAK: &str =
    "it plays no better than the bottom of the scale; `umatobi check` shows its mistakes";
const LONGEST_OUTPUT: usize = 20_000;
/// How many games are shown of a label that is not solved.
const DEFEATS: usize = 2;
const DEFEAT: &str = "A game that it did not win";

/// All of a page that the games decide.
pub(crate) struct Feedback<'a> {
    shell: Shell,
    rubric: &'a Rubric,
    alias: Option<&'a str>,
    labels: Vec<String>,
    has_luck: bool,
    /// Each opponent's name, with the wins, draws and losses under each label.
    opponents: Vec<(String, Vec<String>)>,
    troubles: Vec<String>,
    notes: Vec<String>,
    output: String,
    clips: Vec<Clip>,
}

#[derive(Template)]
#[template(path = "feedback-header.html")]
struct FeedbackHeader<'a> {
    games: &'a Feedback<'a>,
    name: String,
}

#[derive(Template)]
#[template(path = "feedback.html")]
struct FeedbackBody<'a> {
    games: &'a Feedback<'a>,
    breakdown: &'a Breakdown,
}

/// A game, to be opened at the move that matters.
struct Clip {
    heading: String,
    game: usize,
    ply: usize,
}

/// The path of a page, from the class folder.
pub(crate) fn path(slug: &str) -> String {
    format!("{FOLDER}/{slug}.html")
}

/// Where the plain text of a page is kept for `feedback.zip`.
pub(crate) fn text_file(class: &Class, slug: &str) -> PathBuf {
    class.private(&format!("{FOLDER}/{slug}.txt"))
}

impl<'a> Feedback<'a> {
    pub fn new(
        Exam { scale, evaluations, earned, .. }: &Exam<'a>,
        alias: Option<&'a str>,
        notes: &[String],
    ) -> Result<Self> {
        let rubric = scale.rubric;
        let names = rubric.panel.iter().map(|opponent| opponent.name.as_str());
        let mut games = ViewerData::new(["your bot"].into_iter().chain(names), &scale.setups, Proof::QUICK);
        let clips = clips(&mut games, scale, evaluations, earned);
        let retry =
            evaluations.labels.iter().flatten().find_map(|evaluation| evaluation.first_retry.as_ref());
        let retry = retry.map(|reason| {
            format!("after playing earlier games it {reason}; that cost nothing, as it did not fail in a fresh process")
        });
        let weakness = (earned.points == 0.0 && earned.troubles.is_empty()).then(|| TOO_WEAK.to_owned());
        let opponent = |(index, name): (usize, String)| {
            let result = |tally: &Tally| tally.score().counts().map(|count| count.to_string()).join(" – ");
            (name, earned.tallies().map(|tallies| tallies.get(index).map_or("–".into(), result)).collect())
        };
        Ok(Feedback {
            shell: Shell::showing(printable(&rubric.title), &games)?,
            rubric,
            alias,
            labels: with_weights(&rubric.games),
            has_luck: scale.setups.iter().any(|setup| setup.game.has_luck()),
            opponents: with_weights(&rubric.panel)
                .into_iter()
                .enumerate()
                .map(opponent)
                .filter(|_| earned.tallies().any(|tallies| !tallies.is_empty()))
                .collect(),
            troubles: earned
                .troubles
                .iter()
                .chain(&retry)
                .chain(&weakness)
                .map(|line| printable(line))
                .collect(),
            notes: notes.iter().chain(&earned.notes).map(|note| printable(note)).collect(),
            output: compiler_output(evaluations),
            clips,
        })
    }

    pub fn page(&self, name: &str, breakdown: &Breakdown) -> Result<String> {
        self.shell.around(
            &format!("{}: feedback for {}", self.shell.title, printable(name)),
            render(&FeedbackHeader { games: self, name: printable(name) })?,
            render(&FeedbackBody { games: self, breakdown })?,
        )
    }

    /// The page without its games, for an editor that opens it as a source file.
    pub fn text(&self, breakdown: &Breakdown) -> String {
        let out_of = |points: Option<f64>, worth: Option<f64>| match (points, worth) {
            (None, _) => "not marked yet".to_owned(),
            (Some(points), None) => points.to_string(),
            (Some(points), Some(worth)) => format!("{points} of {worth}"),
        };
        let grade = out_of(breakdown.grade, Some(self.rubric.points));
        let mut text = format!("Feedback on {}\n\nGrade: {grade}\n", printable(&self.rubric.title));
        if let Some(alias) = self.alias {
            text += &format!("In the standings, you are {alias}.\n");
        }
        for line in &breakdown.lines {
            text +=
                &format!("\n{}: {}\n    {}\n", line.name, out_of(line.points, line.worth), line.explanation);
            for (label, reached) in self.labels.iter().zip(&line.reached) {
                text += &format!("    {label}: {reached}\n");
            }
        }
        for remark in self.troubles.iter().chain(&self.notes).chain([&self.output]) {
            text += &format!("\n{remark}\n");
        }
        text
    }
}

/// The names, each with its weight unless all count the same.
fn with_weights<T>(entries: &[Weighted<T>]) -> Vec<String> {
    let are_equal = entries.iter().all(|entry| entry.weight == entries[0].weight);
    let name = |Weighted { name, weight, .. }: &Weighted<T>| {
        printable(&if are_equal { name.clone() } else { format!("{name} (weight {weight})") })
    };
    entries.iter().map(name).collect()
}

pub(crate) fn compiler_output(evaluations: &Evaluations) -> String {
    printable_lines(evaluations.failure.as_ref().map_or("", |error| error.output.trim_end()))
        .chars()
        .take(LONGEST_OUTPUT)
        .collect()
}

/// Forfeits come first. Then come each label's most instructive mistake, each one's second, and so on.
fn clips(games: &mut ViewerData, scale: &Scale, evaluations: &Evaluations, earned: &Points) -> Vec<Clip> {
    let mut clips = Vec::new();
    for (label, (evaluation, tallies)) in evaluations.labels.iter().zip(earned.tallies()).enumerate() {
        let Ok(evaluation) = evaluation else { continue };
        let setup = &scale.setups[label];
        let record = |game: GameRef| {
            evaluation.games[game.pair[1] - 1].get(game.number.0 as usize).expect("the game was counted")
        };
        let mut clip = |what: &str, game: GameRef, mistake: Option<usize>| {
            let GameRef { pair, number, .. } = game;
            let seat = number.seat(0);
            let shown = games.add(Shown {
                seat: Some(seat),
                ..Shown::new(label, number.round(), number.seated(pair), record(game))
            });
            let proved = games.last_mistake(shown, number.seat(0)).filter(|_| what == DEFEAT);
            let what = if proved.is_some() { "A mistake" } else { what };
            let ply = setup.game.opening as usize + mistake.map_or(record(game).moves.len(), |ply| ply + 1);
            let ply = proved.map_or(ply, |index| index + 1);
            let (opponent, round) = (&scale.rubric.panel[pair[1] - 1].name, number.round());
            let at = if proved.or(mistake).is_some() { format!(", at move {ply}") } else { String::new() };
            let heading =
                format!("{what} in {}, against {opponent}: round {round}, as {seat} player{at}", setup.label);
            Clip { heading: printable(&heading), game: shown, ply }
        };
        let total = Tally::sum(tallies);
        for forfeits in &total.forfeits {
            let what = format!("The first of {} ({})", counted(forfeits.count, "forfeit"), forfeits.ending);
            clips.push((0, clip(&what, forfeits.first, None)));
        }
        for (turn, mistake) in (1..).zip(&total.mistakes.kept) {
            clips.push((turn, clip("A mistake", mistake.game, Some(mistake.ply))));
        }
        if !setup.game.is_solved() {
            let played_out = closest_defeats(label, &evaluation.games)
                .into_iter()
                .filter(|&game| !record(game).ending.is_forfeit());
            clips.extend(
                (1..).zip(played_out.take(DEFEATS)).map(|(turn, game)| (turn, clip(DEFEAT, game, None))),
            );
        }
    }
    clips.sort_by_key(|&(turn, _)| turn);
    clips.into_iter().map(|(_, clip)| clip).collect()
}
