//! The result files agree with each other, and with the rules.

use std::collections::BTreeMap;

use umatobi_sdk::{Game, Stones};

use crate::support::{Desk, Row};
use crate::tournament;

#[test]
fn the_columns_keep_their_names() {
    let desk = Desk::new();
    desk.write("t.toml", tournament(1, "")).ok("run t.toml");
    let headers = [
        ("games", "id,game,round,first,second,winner,ending,first_score,second_score,moves,detail\n"),
        ("deals", "game,round,spec,opening\n"),
        (
            "standings",
            "game,rank,bot,played,wins,draws,losses,forfeits,points,score,elo,elo_low,elo_high,accuracy",
        ),
        ("pairings", "game,bot,opponent,wins,draws,losses\n"),
        ("bots", "bot,game,status,reason,hash,mean_ms,worst_ms,setup_ms,peak_mb,reproducible,copy,log"),
    ];
    for (name, header) in headers {
        assert!(desk.read(&format!("results/t/{name}.csv")).starts_with(header), "{name}");
    }
}

/// Wins, draws and losses of `bot` in the games that `wanted` picks.
fn record(games: &[Row], bot: &str, wanted: impl Fn(&Row) -> bool) -> [usize; 3] {
    let own: Vec<&Row> =
        games.iter().filter(|game| wanted(game) && (game["first"] == bot || game["second"] == bot)).collect();
    let draws = own.iter().filter(|game| game["winner"] == "draw").count();
    let wins =
        own.iter().filter(|game| game.get(&game["winner"]).is_some_and(|winner| winner == bot)).count();
    [wins, draws, own.len() - wins - draws]
}

fn counts(row: &Row) -> [usize; 3] {
    ["wins", "draws", "losses"].map(|column| row[column].parse().unwrap())
}

#[test]
fn standings_and_pairings_add_up_the_games() {
    let desk = Desk::new();
    desk.write("t.toml", tournament(40, "twin = 'dp-optimal'")).ok("run t.toml");
    let [games, standings, pairings] =
        ["games", "standings", "pairings"].map(|name| desk.csv(&format!("results/t/{name}.csv")));
    assert_eq!((games.len(), standings.len(), pairings.len()), (3 * 10 * 80, 4 * 5, 3 * 20));
    assert!(games.iter().any(|game| game["winner"] == "draw"));

    let order = |game: &Row| {
        let (first, second) = (game["first"].clone(), game["second"].clone());
        (
            game["game"].clone(),
            first.clone().min(second.clone()),
            first.clone().max(second),
            game["round"].parse::<u32>().unwrap(),
            first,
        )
    };
    assert!(games.is_sorted_by_key(order));
    for row in &pairings {
        let meets = |game: &Row| {
            game["game"] == row["game"] && [&game["first"], &game["second"]].contains(&&row["opponent"])
        };
        assert_eq!(counts(row), record(&games, &row["bot"], meets), "{row:?}");
    }
    let points = |row: &Row| row["points"].parse::<f64>().unwrap();
    for (block, label) in standings.chunks(5).zip(["count", "leapfrog", "stones", "overall"]) {
        for row in block {
            let [wins, draws, losses] =
                record(&games, &row["bot"], |game| label == "overall" || game["game"] == label);
            assert_eq!(
                (&*row["game"], counts(row), points(row)),
                (label, [wins, draws, losses], wins as f64 + draws as f64 / 2.0)
            );
            assert_eq!(row["score"], format!("{:.6}", points(row) / (wins + draws + losses) as f64));
            assert_eq!(
                row["rank"],
                (1 + block.iter().filter(|other| points(other) > points(row)).count()).to_string()
            );
        }
    }
}

#[test]
fn deals_and_moves_give_the_logged_scores() {
    let desk = Desk::new();
    desk.write("t.toml", tournament(30, "")).ok("run t.toml");
    let deals: BTreeMap<_, _> = desk
        .csv("results/t/deals.csv")
        .into_iter()
        .map(|deal| ((deal["game"].clone(), deal["round"].clone()), deal))
        .collect();
    assert_eq!(deals.len(), 90);
    for game in desk.csv("results/t/games.csv") {
        let scores = [&game["first_score"], &game["second_score"]].map(|score| score.parse().ok());
        let deal = &deals[&(game["game"].clone(), game["round"].clone())];
        let Some(row) = deal["spec"].strip_prefix("stones:row=") else {
            assert_eq!(scores, [None, None]);
            continue;
        };
        let row: Vec<i32> =
            row.split(',').next().unwrap().split('/').map(|ball| ball.parse().unwrap()).collect();
        let moves = deal["opening"].split(' ').chain(game["moves"].split(' '));
        let end = moves.fold(Stones::new(&row, 10), |position, take| position.after(take.parse().unwrap()));
        assert!(end.is_over());
        assert_eq!(end.scores().unwrap().map(Some), scores);
    }
}

#[test]
fn awkward_names_stay_text() {
    let desk = Desk::new();
    let names = ["..", "<script>", "a,\"b\"", "$(touch x) `y`", "שלום\u{202e}", &"長".repeat(200)];
    let bots: String = names.iter().map(|name| format!("'{name}' = 'loud.py'\n")).collect();
    desk.write("loud.py", "def choose(turn):\n    print('\\x1b[2J')\n    assert turn['seat'] == 0, '=1+1\\x1b[2J'\n    return 1");
    let ran = desk
        .write("t.toml", format!("rounds = 1\n[games]\n'a b, \"c\"' = 'count'\n[bots]\n{bots}"))
        .ok("run t.toml");
    assert!(!ran.out.contains(['\x1b', '\u{202e}']));

    let games = desk.csv("results/t/games.csv");
    assert!(names.iter().all(|name| games.iter().any(|game| game["first"] == *name)));
    assert!(
        games.iter().all(|game| game["id"] == format!("a b, \"c\"/1/{}/{}", game["first"], game["second"])
            && game["detail"].starts_with("raised"))
    );
    let logs: Vec<_> = std::fs::read_dir(desk.path("results/t/logs"))
        .unwrap()
        .map(|log| log.unwrap().file_name().into_string().unwrap())
        .collect();
    assert!(
        logs.iter()
            .all(|log| log.len() < 50 && log.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c)))
    );
    assert_eq!(logs.len(), names.len());

    // The printed command works as it stands.
    let command = ran
        .out
        .lines()
        .find_map(|line| line.trim().strip_prefix("umatobi ").filter(|line| line.contains("$(touch x)")))
        .unwrap();
    crate::support::Ran::of(desk.tool("sh").args([
        "-c",
        &format!("\"$0\" {command}"),
        crate::support::PROGRAM,
    ]))
    .exits(0);
    assert!(!desk.path("x").exists());
}

#[test]
fn the_largest_rules_play() {
    let desk = Desk::new();
    let games = "a = 'leapfrog:pieces=4,length=100,opening=100'\nb = 'stones:balls=10000,max_take=100'\nc = 'count:target=10000,max_say=100'\n\
                 d = 'stones:balls=10000,max_take=1,opening=9990'\ne = 'leapfrog:pieces=1,length=1'\nf = 'count:target=1'\ng = 'stones:balls=1'";
    desk.write("t.toml", format!("rounds = 4\n[games]\n{games}\n[bots]\nx = 'random'\ny = 'noisy-optimal'"))
        .ok("run t.toml");
    assert_eq!(desk.csv("results/t/games.csv").iter().filter(|game| game["ending"] == "played").count(), 56);
    desk.ok("replay results/t --all");
}

#[test]
fn a_gauntlet_is_ranked_by_rating() {
    let desk = Desk::new();
    let bots = "weak = 'noisy-optimal:epsilon=0.3'\na = 'dp-optimal'\nb = 'noisy-optimal:epsilon=0.05'\nc = 'noisy-optimal'";
    desk.write(
        "t.toml",
        format!("seed = 1\ngauntlet = ['weak']\n[games]\ng = 'leapfrog:opening=7'\n[bots]\n{bots}"),
    );
    desk.ok("run t.toml").prints("Ranks are by rating");
    let ranks: Vec<_> =
        desk.csv("results/t/standings.csv").iter().map(|row| row["rank"].clone() + &row["bot"]).collect();
    assert_eq!(ranks, ["1a", "2b", "3c", "4weak"].repeat(2));
}

#[test]
fn tables_for_excel_differ_only_by_a_byte_order_mark() {
    let desk = Desk::new();
    desk.write("t.toml", crate::tournament(2, "'Zoë' = 'random'")).ok("run t.toml --excel");
    let marked = desk.tables("results/t");
    desk.ok("replay results/t --all").prints("The CSV files match");
    desk.ok("report results/t");
    assert_eq!(desk.tables("results/t").map(|table| format!("\u{feff}{table}")), marked);
}

#[test]
fn text_that_only_looks_like_typed_text_gets_a_warning() {
    let desk = Desk::new();
    let run = |seed: &str, name: &str| {
        let file =
            format!("seed = '{seed}'\n[games]\ng = 'count'\n[bots]\na = 'random'\n'{name}' = 'random'");
        let _ = std::fs::remove_dir_all(desk.path("results"));
        desk.write("t.toml", file).ok("run t.toml --rounds 1")
    };
    assert!(!run("Zoë", "Zoë 山田").err.contains("warning"));
    run("Zoe\u{308}", "b").says("the seed holds an accent");
    run("a\u{a0}b", "Zoe\u{308}").says("the seed holds an unusual blank (U+00A0)").says("` holds an accent");
    desk.ok("match count random random --seed Zoe\u{308}").says("the seed holds an accent");
}
