//! `format = "knockout"`

use crate::support::Desk;

const GAME: &str = "[games]\ng = 'count:target=21,opening=2'\n";
const BOTS: &str = "[bots]
weak = 'random'
perfect = 'dp-optimal'
twin = 'dp-optimal'
fair = 'noisy-optimal:epsilon=0.4'
good = 'noisy-optimal:epsilon=0.1'
";

fn ranks(desk: &Desk) -> Vec<String> {
    let overall = desk.csv("final/standings.csv").into_iter().filter(|row| row["game"] == "overall");
    let mut ranks: Vec<_> =
        overall.map(|row| format!("{} {} {}", row["rank"], row["bot"], row["played"])).collect();
    ranks.sort();
    ranks
}

#[test]
fn earlier_standings_seed_it_and_the_best_get_the_byes() {
    let desk = Desk::new();
    desk.write("league.toml", format!("seed = 1\nrounds = 200\n{GAME}{BOTS}"))
        .ok("run league.toml --out league");
    desk.write(
        "final.toml",
        format!("seed = 2\nrounds = 50\nformat = 'knockout'\nseeding = 'league'\n{GAME}{BOTS}"),
    );
    desk.ok("run final.toml --out final").prints("the higher seed goes through");
    let league = desk.csv("league/standings.csv");
    let [first, second] = [0, 1].map(|rank| &league[rank]["bot"]);
    // The two perfect bots each win one game of every round, so the final is level.
    let expected =
        [&format!("1 {first} 200"), &format!("2 {second} 200"), "3 fair 200", "3 good 100", "5 weak 100"];
    assert_eq!(ranks(&desk), expected);

    let tables = desk.tables("final");
    desk.ok("replay final --all");
    assert!(!desk.ok("run final.toml --out final").err.contains("Playing"));
    assert_eq!(desk.tables("final"), tables);
    desk.run("run league.toml --out final --update --seed 2")
        .exits(2)
        .says("it is a knockout, not a round-robin");
    desk.run("run final.toml --shard 1/2").exits(2).says("drop --shard");
}

#[test]
fn without_standings_the_files_order_seeds_it_and_a_broken_bot_gives_a_walkover() {
    let desk = Desk::new();
    desk.write("broken.py", "def choose(turn:");
    let bots = BOTS.replace("[bots]", "[bots]\nbroken = 'broken.py'");
    desk.write(
        "final.toml",
        format!("seed = 2\nrounds = 20\nformat = 'Knockout'\nfinalists = 4\n{GAME}{bots}"),
    );
    desk.ok("run final.toml --out final");
    assert_eq!(ranks(&desk), ["1 perfect 80", "2 twin 40", "3 weak 40"]);
}

#[test]
fn a_bot_that_the_standings_lack_is_named_and_seeded_last() {
    let desk = Desk::new();
    desk.write("ranks.csv", "Rank;Bot\r\n2,0;GOOD\r\n1,0;weak\r\n");
    desk.write(
        "t.toml",
        format!("rounds = 1\nformat = 'knockout'\nseeding = 'ranks.csv'\nfinalists = 3\n{GAME}{BOTS}"),
    );
    desk.ok("run t.toml --out final").says("lack `perfect`, `twin`, `fair`");
    let manifest: serde_json::Value = serde_json::from_str(&desk.read("final/tournament.json")).unwrap();
    assert_eq!(manifest["contest"]["knockout"]["seeding"], serde_json::json!(["weak", "good", "perfect"]));
}

#[test]
fn settings_that_do_not_fit_are_refused() {
    let desk = Desk::new();
    desk.write("others.csv", "rank,bot\n1,stranger\n").write("grades.csv", "id,grade\n1,50\n");
    for (top, message) in [
        ("format = 'swiss'", "knockout"),
        ("seeding = 'others.csv'", "this is for a knockout"),
        ("format = 'knockout'\nopponents = 2", "says who meets whom"),
        ("format = 'knockout'\nseeding = 'others.csv'", "names none of these bots"),
        ("format = 'knockout'\nseeding = 'grades.csv'", "lacks the column"),
        ("format = 'knockout'\nseeding = 'absent'", "does not exist"),
    ] {
        desk.write("t.toml", format!("{top}\n{GAME}{BOTS}")).run("run t.toml").exits(2).says(message);
    }
}
