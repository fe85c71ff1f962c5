//! Leapfrog: a race along a ruler.

use crate::game::{Game, Move, Outcome, Sealed, Seat, assert_legal};

/// The settings of [`Leapfrog`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LeapfrogRules {
    /// Pieces per player.
    pub pieces: u32,
    /// The goal cell.
    pub length: i32,
}

/// Pieces step and jump along a ruler, and whoever reaches cell `length` wins.
///
/// Move `k` sends the mover's `k`-th piece from the front to the nearest empty cell ahead of
/// it. Pieces that are then two or more empty cells behind catch up.
///
/// ```
/// use umatobi_sdk::{Game, Leapfrog, Seat};
///
/// let mut position = Leapfrog::new(3, 10);
/// assert_eq!(position.cells(Seat::First), [-1, -3, -5]);
/// assert_eq!(position.distance(2), 3);
/// position.play(2);
/// assert_eq!(position.cells(Seat::First), [0, -1, -5]);
/// assert_eq!(position.leader(), 0);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Leapfrog {
    // Catch-up keeps every gap at one cell or none, so two masks hold the whole line. Bit `i`
    // stands for the `i`-th piece from the front, of either colour.
    /// The pieces of the player to move.
    own: u8,
    /// The pieces with an empty cell before them. The leader's bit is always set.
    gaps: u8,
    leader: i8,
    length: i8,
    pieces: u8,
    mover: Seat,
}

/// `RANKS[own][k - 1]` is the place in the line of the `k`-th piece in `own`.
static RANKS: [[u8; 4]; 256] = {
    let mut ranks = [[0; 4]; 256];
    let mut entry = 0;
    while entry < 256 * 4 {
        let (own, k) = (entry / 4, entry % 4);
        let (mut rest, mut skipped) = (own, 0);
        while skipped < k && rest != 0 {
            rest &= rest - 1;
            skipped += 1;
        }
        ranks[own][k] = rest.trailing_zeros() as u8 % 8;
        entry += 1;
    }
    ranks
};

impl Leapfrog {
    /// The starting position. The standard game has 3 pieces and length 10.
    ///
    /// # Panics
    ///
    /// Unless `pieces` is 1 to 4 and `length` is 1 to 100.
    #[track_caller]
    pub fn new(pieces: u32, length: i32) -> Self {
        assert!((1..=4).contains(&pieces), "pieces must be 1 to 4");
        assert!((1..=100).contains(&length), "length must be 1 to 100");
        Leapfrog {
            own: 0b0101_0101 >> (8 - 2 * pieces),
            gaps: 1,
            leader: -1,
            length: length as i8,
            pieces: pieces as u8,
            mover: Seat::First,
        }
    }

    /// The cell of the frontmost piece, of either colour.
    #[inline]
    pub fn leader(&self) -> i32 {
        self.leader.into()
    }

    /// The cell to reach.
    #[inline]
    pub fn goal(&self) -> i32 {
        self.length.into()
    }

    /// The cells of one player's pieces, front first: move `k` picks the piece at index `k - 1`.
    pub fn cells(&self, seat: Seat) -> Vec<i32> {
        let mut cell = self.leader() + 2;
        let mut cells = Vec::with_capacity(self.pieces.into());
        for rank in 0..2 * self.pieces {
            cell -= 1 + i32::from(self.gaps >> rank & 1);
            if (self.own >> rank & 1 == 1) == (seat == self.mover) {
                cells.push(cell);
            }
        }
        cells
    }

    /// How many cells the piece travels in this move, catch-up aside. A step is 1.
    ///
    /// # Panics
    ///
    /// If the move is not legal.
    #[inline]
    #[track_caller]
    pub fn distance(&self, choice: Move) -> u32 {
        let (from, to) = self.ranks(choice);
        from - to + 1
    }

    /// A number below `2^(4 * pieces - 1)` for the order and spacing of the pieces as the mover
    /// sees them. With [`leader`](Self::leader) it makes an index into a table of positions.
    #[inline]
    pub fn formation(&self) -> usize {
        usize::from(self.gaps >> 1) << (2 * self.pieces) | usize::from(self.own)
    }

    /// The moved piece's place in the line, before and after.
    #[inline]
    #[track_caller]
    fn ranks(&self, choice: Move) -> (u32, u32) {
        assert_legal(self, choice);
        let from = u32::from(RANKS[usize::from(self.own)][(choice as usize - 1) % 4]);
        let gaps_ahead = u32::from(self.gaps) & ((2 << from) - 1);
        (from, (gaps_ahead | 1).ilog2())
    }
}

impl Sealed for Leapfrog {}

impl Game for Leapfrog {
    const NAME: &'static str = "leapfrog";
    type Rules = LeapfrogRules;

    fn rules(&self) -> LeapfrogRules {
        LeapfrogRules { pieces: self.pieces.into(), length: self.goal() }
    }

    #[inline]
    fn to_move(&self) -> Seat {
        self.mover
    }

    #[inline]
    fn move_count(&self) -> Move {
        if self.leader < self.length { self.pieces.into() } else { 0 }
    }

    #[inline]
    fn play(&mut self, choice: Move) {
        let (from, to) = self.ranks(choice);
        let everyone = (1 << (2 * self.pieces)) - 1;
        let (own, gaps) = (u32::from(self.own), u32::from(self.gaps));
        let (landing, follower) = (1 << to, 2 << from);

        // The piece goes to the head of its run, and those that it jumps drop back one place.
        let run = follower - landing;
        let own = own & !run | own << 1 & run | landing;

        // It fills the gap before the run and opens one before its follower. If there was one
        // already, the follower and all behind it catch up.
        let gaps = (gaps | follower) & (gaps & follower).wrapping_sub(1);
        self.gaps = (gaps & !landing & everyone | 1) as u8;
        self.leader += i8::from(to == 0);
        self.own = (own ^ everyone) as u8;
        self.mover = self.mover.other();
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        self.is_over().then(|| Outcome::Win(self.mover.other()))
    }

    fn rules_from(numbers: &[i32]) -> Option<LeapfrogRules> {
        match *numbers {
            [pieces @ 1..=4, length @ 1..=100, ..] => Some(LeapfrogRules { pieces: pieces as u32, length }),
            _ => None,
        }
    }

    #[inline]
    fn start(rules: LeapfrogRules, _deal: &[i32]) -> Self {
        Leapfrog::new(rules.pieces, rules.length)
    }
}

impl std::fmt::Debug for Leapfrog {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Leapfrog")
            .field("first", &self.cells(Seat::First))
            .field("second", &self.cells(Seat::Second))
            .field("goal", &self.length)
            .field("to_move", &self.mover)
            .finish()
    }
}
