//! A game for umatobi. It is Kuhn poker, until you put your own rules in its place.

use umatobi_sdk::{Cell, CustomGame, Picture, Random, Seat, Settings, export_game};

const DECK: [char; 3] = ['J', 'Q', 'K'];

/// A position. It never changes: `after` makes a new one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kuhn {
    /// By seat. In a view, the opponent's is `?`.
    pub cards: [char; 2],
    pub bets: Vec<&'static str>,
}

impl Kuhn {
    fn is_showdown(&self) -> bool {
        self.bets.contains(&"call") || self.bets == ["check", "check"]
    }
}

impl CustomGame for Kuhn {
    type Move = &'static str;

    const ABOUT: &str = "Each player antes 1 chip and gets one of three cards: J, Q or K. Check, or bet 1 chip. \
                         After a bet, the other must call or fold. If nobody folds, the higher card takes the pot.";

    /// In a game with `seen_by`, no bot can work out what `random` gives.
    fn start(random: &mut Random, _settings: &Settings) -> Result<Self, String> {
        let mut deck = DECK;
        random.shuffle(&mut deck);
        Ok(Kuhn { cards: [deck[0], deck[1]], bets: Vec::new() })
    }

    fn to_move(&self) -> Seat {
        Seat::BOTH[self.bets.len() % 2]
    }

    fn legal_moves(&self) -> Vec<&'static str> {
        if self.bets.contains(&"bet") { vec!["fold", "call"] } else { vec!["check", "bet"] }
    }

    fn after(&self, choice: &'static str) -> Self {
        Kuhn { cards: self.cards, bets: [&self.bets[..], &[choice]].concat() }
    }

    fn payoff_range(&self) -> Option<[f64; 2]> {
        Some([-2.0, 2.0])
    }

    fn payoffs(&self) -> Option<[f64; 2]> {
        let [first, second] = self.cards.map(|card| DECK.iter().position(|&known| known == card));
        let first_wins = match self.bets.last() {
            Some(&"fold") => self.to_move() == Seat::First,
            _ if self.is_showdown() => first > second,
            _ => return None,
        };
        let pot = if self.bets.contains(&"call") { 2.0 } else { 1.0 };
        Some(if first_wins { [pot, -pot] } else { [-pot, pot] })
    }

    /// All that a bot is told.
    fn seen_by(&self, seat: Seat) -> Option<Self> {
        let mut view = self.clone();
        if !self.is_showdown() {
            view.cards[seat.other().index()] = '?';
        }
        Some(view)
    }

    fn write_view(&self) -> Option<String> {
        Some(format!("{}{} {}", self.cards[0], self.cards[1], self.bets.join(" ")))
    }

    fn read_view(text: &str) -> Option<Self> {
        let mut words = text.split_whitespace();
        let cards = words.next()?.chars().collect::<Vec<_>>().try_into().ok()?;
        let bets = words.map(|word| ["check", "bet", "call", "fold"].into_iter().find(|&bet| bet == word));
        Some(Kuhn { cards, bets: bets.collect::<Option<_>>()? })
    }

    /// Fills in a view, for bots that search.
    fn guess(&self, random: &mut Random) -> Option<Self> {
        let unseen: Vec<char> = DECK.into_iter().filter(|card| !self.cards.contains(card)).collect();
        let guessed = *random.pick(&unseen);
        Some(Kuhn { cards: self.cards.map(|card| if card == '?' { guessed } else { card }), ..self.clone() })
    }

    /// Bots in other languages get this text as their position.
    fn draw(&self) -> String {
        self.write_view().unwrap_or_default()
    }

    fn picture(&self) -> Option<Picture> {
        let row = |seat: Seat| vec![Some(Cell { seat: Some(seat), ..Cell::text(self.cards[seat.index()]) })];
        Some(Picture { rows: Seat::BOTH.map(row).into(), caption: self.bets.join(", "), ..Picture::default() })
    }
}

// Tells umatobi which type is the game.
export_game!(Kuhn);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_sees_only_their_own_card() {
        let position = Kuhn { cards: ['K', 'J'], bets: Vec::new() };
        assert_eq!(position.seen_by(Seat::Second).unwrap().cards, ['?', 'J']);
        assert_eq!(position.after("bet").after("call").payoffs(), Some([2.0, -2.0]));
    }
}
