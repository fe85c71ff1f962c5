//! What an arena can be asked to play.

use std::ops::Range;
use std::rc::Rc;

use umatobi_sdk::{Move, Seat};

use super::board::Board;
use super::referee::Referee;
use super::{Arena, Contender, GameSetup, Unready};
use crate::error::Result;
use crate::for_game;
use crate::games::{Dealer, Hosted, Records};
use crate::tournament::GameNumber;

/// Is given the moves since the opening, and answers with a move or leaves the game.
pub type Person<'a> = &'a mut dyn FnMut(&[u8]) -> Result<Option<Move>>;

impl Arena<'_> {
    /// Plays these games of a pairing, and delivers their records in order, each run of them
    /// with the number of its first game.
    pub fn play(
        &mut self,
        event: &GameSetup,
        pair: [&Contender; 2],
        games: Range<u32>,
        deliver: &mut dyn FnMut(u32, Records) -> Result<()>,
    ) -> Result<()> {
        let mut referee = Referee::new(self, event, pair);
        for_game!(event.spec, G => referee.play::<G>(games, deliver))?;
        referee.park();
        Ok(())
    }

    /// Plays a few games, and returns their records.
    pub fn collect(
        &mut self,
        event: &GameSetup,
        pair: [&Contender; 2],
        games: Range<u32>,
    ) -> Result<Records> {
        let mut all = Records::default();
        self.play(event, pair, games, &mut |_, records| {
            all.append(&records);
            Ok(())
        })?;
        Ok(all)
    }

    /// Sets up a worker for the pair's first bot, and keeps it for their games.
    pub fn warm_up(&mut self, event: &GameSetup, pair: [&Contender; 2]) -> Result<Result<(), Unready>> {
        let sandboxed = self.host.sandbox();
        let mut referee = Referee::new(self, event, pair);
        let ready = referee.warm_up()?.map_err(|fault| fault.into_unready(sandboxed));
        Ok(ready.map(|()| referee.park()))
    }

    /// Plays a bot in `seat` against a person named `you`, from where `played` leaves off. The bot
    /// is led through its earlier turns, so taking a move back draws the same chances again.
    /// Returns the game's one record, or none if the person left it.
    pub fn spar<G: Hosted>(
        &mut self,
        event: &GameSetup,
        round: u32,
        bot: &Contender,
        seat: Seat,
        played: &[u8],
        person: Person,
    ) -> Result<Records> {
        let deal = Dealer::<G>::new(&event.spec, &event.seed, &event.label).deal(round);
        let (opening, you) = (deal.opening.len(), Contender::new("you", bot.bot.clone()));
        let mut board = Board::new(GameNumber::new(round, seat == Seat::Second), Rc::new(deal));
        for &choice in played {
            board.position.play(choice.into());
            board.moves.push(choice);
        }
        Referee::new(self, event, [bot, &you])
            .spar(&mut board, &mut |board| person(&board.moves[opening..]))?;
        let mut records = Records::default();
        board.record().into_iter().for_each(|record| records.push(record));
        Ok(records)
    }
}
