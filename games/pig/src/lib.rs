//! Pig, a game with a die.

use std::fmt;

use umatobi_sdk::{Cell, CustomGame, Outcome, Picture, Random, Seat, Setting, Settings, export_game};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pig {
    pub goal: u16,
    pub banked: [u16; 2],
    pub held: u16,
    pub player: Seat,
    pub is_rolling: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Roll,
    Hold,
    /// What the die shows. This is chance's move.
    Face(u16),
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Move::Roll => f.write_str("roll"),
            Move::Hold => f.write_str("hold"),
            Move::Face(face) => face.fmt(f),
        }
    }
}

impl CustomGame for Pig {
    type Move = Move;

    const ABOUT: &str = "Roll as often as you dare, and hold to bank the sum. A 1 loses the sum, and ends your \
                         turn. Whoever reaches the goal first wins.";

    const SETTINGS: &[Setting] = &[Setting::number("goal", 100)];

    fn start(_: &mut Random, settings: &Settings) -> Result<Self, String> {
        let goal = settings.number_in("goal", 1..=1000)?;
        Ok(Pig { goal, banked: [0; 2], held: 0, player: Seat::First, is_rolling: false })
    }

    fn to_move(&self) -> Seat {
        self.player
    }

    fn is_chance(&self) -> bool {
        self.is_rolling
    }

    fn legal_moves(&self) -> Vec<Move> {
        match (self.is_rolling, self.held) {
            (true, _) => (1..=6).map(Move::Face).collect(),
            (false, 0) => vec![Move::Roll],
            (false, _) => vec![Move::Roll, Move::Hold],
        }
    }

    fn after(&self, choice: Move) -> Self {
        let mut passed = Pig { held: 0, player: self.player.other(), is_rolling: false, ..*self };
        match choice {
            Move::Roll => Pig { is_rolling: true, ..*self },
            Move::Face(1) => passed,
            Move::Face(face) => Pig { held: self.held + face, is_rolling: false, ..*self },
            Move::Hold => {
                passed.banked[self.player.index()] += self.held;
                passed
            }
        }
    }

    fn winner(&self) -> Option<Outcome> {
        (self.banked[self.player.index()] + self.held >= self.goal).then_some(Outcome::Win(self.player))
    }

    /// Points that are held may yet be lost, so they count for less.
    fn estimate(&self) -> f64 {
        let mut points = self.banked.map(f64::from);
        points[self.player.index()] += 0.9 * f64::from(self.held);
        points[0] - points[1]
    }

    fn picture(&self) -> Option<Picture> {
        let row = |seat: Seat| {
            let banked = Cell { seat: Some(seat), ..Cell::text(self.banked[seat.index()]) };
            vec![
                Some(banked),
                Some(if seat == self.player { Cell::text(self.held) } else { Cell::default() }),
            ]
        };
        Some(Picture {
            rows: Seat::BOTH.map(row).into(),
            column_labels: vec!["banked".into(), "held".into()],
            row_labels: vec!["A".into(), "B".into()],
            caption: format!("The goal is {}.", self.goal),
            ..Picture::default()
        })
    }
}

export_game!(Pig);

#[cfg(test)]
mod tests {
    use umatobi_sdk::testing::start;

    use super::*;

    #[test]
    fn a_one_loses_what_is_held() {
        let moves = [Move::Roll, Move::Face(5), Move::Roll, Move::Face(1)];
        let pig = moves.into_iter().fold(start::<Pig>("", 0).unwrap(), |pig, choice| pig.after(choice));
        assert_eq!((pig.banked, pig.held, pig.player), ([0, 0], 0, Seat::Second));
    }
}
