//! Deals, openings and the limit on a game's length.

use umatobi_sdk::{Random, testing};

use crate::{AFTER, PILE, TWO_RANDOM, desk, pile_with, tournament};

#[test]
fn python_draws_a_deal_as_rust_does() {
    let desk = desk();
    let start = "order = list(range(8)); random.shuffle(order)\n        \
                 return cls(1, 0, (*order, random.below(3_000_000_000), random.choice(range(7))))";
    let changes = [("return cls(coins)", start), ("umatobi.FIRST", "umatobi.FIRST\n    drawn: tuple = ()")];
    desk.write("pile.py", pile_with(&changes));
    for deal in [0, 7, u64::MAX] {
        let mut bits = testing::bits(deal);
        let mut random = Random::new(&mut bits);
        let mut drawn: Vec<u32> = (0..8).collect();
        random.shuffle(&mut drawn);
        drawn.extend([random.below(3_000_000_000), random.below(7)]);
        let drawn = format!("{drawn:?}").replace('[', "(").replace(']', ")");
        desk.ok(&format!("match pile.py:deal={deal} random random")).prints(&drawn);
    }
}

#[test]
fn a_row_of_the_deals_gives_that_start_again() {
    let desk = desk();
    let scores = "def scores(self): return self.first, 0\n    def legal_moves";
    desk.write(
        "pile.py",
        pile_with(&[
            ("return cls(coins)", "return cls(1, 0, random.below(10**9))"),
            ("umatobi.FIRST", "umatobi.FIRST\n    first: int = 0"),
            (AFTER, "return Pile(0, 1, self.first)"),
            ("def legal_moves", scores),
        ]),
    );
    desk.write("t.toml", tournament(2, "pile.py", "a = 'random'\nb = 'bots/any_game.py'"))
        .ok("run t.toml --out r");
    let scores = desk.column("r/games.csv", "first_score");
    assert!(scores[0] == scores[1] && scores[1] != scores[2], "{scores:?}");
    let spec = desk.column("r/deals.csv", "spec")[1].replace("pile:", "pile.py:");
    desk.ok(&format!("match {spec} random random")).prints(&format!("first  {}", scores[2]));
}

#[test]
fn an_opening_that_ends_the_game_is_drawn_again() {
    let desk = desk();
    desk.write("pile.py", PILE).write("t.toml", tournament(20, "pile.py:coins=3,opening=2", TWO_RANDOM));
    desk.ok("run t.toml --out r");
    assert_eq!(desk.column("r/deals.csv", "opening"), ["1 1"; 20]);
}

#[test]
fn a_game_is_drawn_at_max_plies() {
    let desk = desk();
    desk.write("pile.py", PILE).write("t.toml", tournament(2, "pile.py:coins=20,max_plies=4", TWO_RANDOM));
    desk.ok("run t.toml --out r");
    assert_eq!(desk.column("r/games.csv", "ending"), ["max-plies"; 4]);
    assert_eq!(desk.column("r/games.csv", "winner"), ["draw"; 4]);
    assert_eq!(desk.column("r/standings.csv", "forfeits"), ["0"; 4]);
}
