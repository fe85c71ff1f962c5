//! `umatobi play`

use clap::{Args, ValueEnum};
use umatobi_sdk::{GAMES, Seat};

use super::context::Machine;
use super::flags::{self, LimitFlags, RoundFlag, SeedFlag};
use super::person::Person;
use super::{Console, Status};
use crate::analysis::marks::Examiner;
use crate::arena::{Arena, Contender, GameSetup, Silence};
use crate::error::{Error, Result};
use crate::for_game;
use crate::games::{Classic, Hosted, Spec};
use crate::report::game::{YOU, letter, review, seed_flag};
use crate::report::solution;
use crate::runs::{exhibition, prepare_one};
use crate::system::Host;
use crate::text::{excerpt, keyword, unknown};
use crate::tournament::GameNumber;

/// Play against a bot yourself, with hints, undo and a review
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi play leapfrog --against greedy
  umatobi play saiou-3 --seat second

The classic set-ups are stones with 112 balls: saiou-2 is one fixed row against noisy-optimal,
and saiou-3 a new row each time against dp-optimal.")]
pub struct Play {
    /// leapfrog, stones or count, with any settings; or saiou-2 or saiou-3
    game: String,

    /// A built-in agent, a file or a folder [default: dp-optimal, or the classic set-up's]
    #[arg(long, value_name = "BOT")]
    against: Option<String>,

    /// Your seat
    #[arg(long, value_enum, default_value = "first", ignore_case = true)]
    seat: SeatName,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    round: RoundFlag,

    #[command(flatten)]
    machine: Machine,

    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum SeatName {
    First,
    Second,
}

impl Play {
    pub fn execute(self, console: &'static Console) -> Result<Status> {
        let classic = self.classic()?;
        let spec: Spec = classic.map_or(&*self.game, |classic| classic.spec).parse().map_err(Error::input)?;
        let against = self.against.as_deref().or(classic.map(|classic| classic.against));
        let entry = flags::entry(against.unwrap_or("dp-optimal"))?;
        let event = flags::event(&spec, self.seed.resolve(false, console)?, self.limits.limits());
        let (context, name) = (self.machine.open(console)?, entry.default_name());
        let bot =
            Contender::new(&name, prepare_one(&name, &entry, None, event.limits, false, context.session())?);
        exhibition::require_ready(&event, &bot, &context.host)?;
        if let Some(classic) = classic {
            console.out(&format!("{}\nThe seat matters, and --seat picks it.\n\n", classic.story))?;
        }
        for_game!(spec, G => self.play::<G>(&event, &bot, &context.host, console))?;
        Ok(Status::Done)
    }

    fn classic(&self) -> Result<Option<&'static Classic>> {
        let names = || GAMES.iter().copied().chain(Classic::all().map(|classic| classic.name));
        let (typed, settings) = self.game.split_once(':').unwrap_or((&self.game, ""));
        let name = keyword(typed, names()).ok_or_else(|| Error::input(unknown("game", typed, names())))?;
        match Classic::all().find(|classic| classic.name == name) {
            Some(classic) if !settings.is_empty() => {
                Err(Error::input(format!("{name} takes no settings; add them to `{}` instead", classic.spec)))
            }
            classic => Ok(classic),
        }
    }

    fn play<G: Hosted>(
        &self,
        event: &GameSetup,
        bot: &Contender,
        host: &Host,
        console: &Console,
    ) -> Result<()> {
        let (seat, examiner) = (Seat::BOTH[self.seat as usize], Examiner::<G>::new(event));
        let round = examiner.round(self.round.round);
        let opponent = excerpt(&bot.name, 32);
        console.out(&format!(
            "{}{}\nYou are {}, and {opponent} is {}. To repeat this game, add {}\nType a move, or hint, undo, help or quit.\n",
            solution::deal(&event.spec, &round),
            G::HOW_TO_PLAY,
            letter(seat),
            letter(seat.other()),
            seed_flag(&event.seed)
        ))?;

        let mut arena = Arena::new(host, &Silence, 1, Some(1));
        let mut person = Person::new(&round, seat, console)?;
        let records = loop {
            let played = person.moves().to_vec();
            let records = arena
                .spar::<G>(event, round.number, bot, seat.other(), &played, &mut |moves| person.ask(moves))?;
            // Otherwise the person took a move back, and the bot starts afresh from there.
            if records.count() > 0 || person.has_left() {
                break records;
            }
        };
        let record = records.iter().next();
        match record {
            Some(record) => person.watch(record.moves)?,
            None => console.out("You left the game.\n")?,
        }
        if record.is_none() && person.moves().is_empty() {
            return Ok(());
        }
        let names = GameNumber::new(1, seat == Seat::Second).seated([YOU.to_owned(), opponent]);
        console.out(&format!("\n{}", review(&round, &names, person.moves(), record)))
    }
}
