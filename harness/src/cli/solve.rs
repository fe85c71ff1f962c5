//! `umatobi solve`

use clap::Args;

use super::flags::{self, RoundFlag, SeedFlag};
use super::{Console, Status};
use crate::analysis::marks::Examiner;
use crate::arena::GameSetup;
use crate::error::{Error, Result};
use crate::for_game;
use crate::games::{Hosted, Spec};
use crate::report::solution;
use crate::text::quoted;
use crate::tournament::Limits;

/// Show what each move is worth, and how perfect play goes on
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi solve leapfrog --after \"2 1 3\"
  umatobi solve stones:row=0/10/-1/0/0/1/-10/0/-1/0/10 --table")]
pub struct Solve {
    /// leapfrog, stones or count, with any settings
    game: Spec,

    /// Play these moves first. They follow the opening, as in games.csv
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    after: Option<String>,

    /// Show the best move p(n) and its worth for every number n of balls or numbers left
    #[arg(long)]
    table: bool,

    /// Print CSV, and nothing else
    #[arg(long)]
    csv: bool,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    round: RoundFlag,
}

impl Solve {
    pub fn execute(self, console: &Console) -> Result<Status> {
        let event =
            flags::event(&self.game, self.seed.resolve(self.game.varies(), console)?, Limits::default());
        console.out(&for_game!(self.game, G => self.solve::<G>(&event))?)?;
        Ok(Status::Done)
    }

    fn solve<G: Hosted>(&self, event: &GameSetup) -> Result<String> {
        let examiner = Examiner::<G>::new(event);
        let round = examiner.round(self.round.round);
        let mut position = round.deal.position.clone();
        let words = self.after.iter().flat_map(|moves| moves.split(|c: char| c.is_whitespace() || c == ','));
        for (number, word) in (1..).zip(words.filter(|word| !word.is_empty())) {
            let choice = flags::legal_move(&position, word)
                .map_err(|cause| Error::input(format!("move {number} of --after: {cause}")))?;
            position.play(choice);
        }
        if self.table && position.remaining().is_none() {
            return Err(Error::input(format!(
                "{} has no table, as no single number describes its positions; drop --table, and pick a position with --after",
                quoted(G::NAME)
            )));
        }
        let (solver, deal) = (&*round.solver, solution::deal(&self.game, &round));
        Ok(match (self.table, self.csv) {
            (true, true) => solution::best_table_csv(solver, &position),
            (true, false) => deal + &solution::best_table(solver, &position),
            (false, true) => solution::worths_csv(solver, &position),
            (false, false) => deal + &solution::worths(solver, &position),
        })
    }
}
