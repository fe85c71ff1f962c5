//! What the pages hold. `tests/browser` tests how they behave.

#[path = "../support/mod.rs"]
mod support;

use serde_json::{Value, json};
use support::Desk;

fn data(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"<script id="data" type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn at<'a>(list: &'a Value, place: &Value) -> &'a Value {
    &list[place.as_u64().unwrap() as usize]
}

fn id_of(data: &Value, game: &Value) -> String {
    let name = |list: &str, place| at(&data[list], place)["name"].as_str().unwrap();
    let bots = &game["bots"];
    format!(
        "{}/{}/{}/{}",
        name("labels", &game["label"]),
        game["round"],
        name("bots", &bots[0]),
        name("bots", &bots[1])
    )
}

fn desk_with(rounds: u32, games: &str, more_bots: &str) -> Desk {
    let desk = Desk::new();
    let bots = "greedy = 'greedy'\nnoisy = 'noisy-optimal'";
    desk.write(
        "t.toml",
        format!("seed = 3\nrounds = {rounds}\n[games]\n{games}\n[bots]\n{bots}\n{more_bots}"),
    );
    desk
}

#[test]
fn a_small_run_holds_every_game_as_games_csv_has_it() {
    let desk = desk_with(5, "a = 'leapfrog'\nb = 'stones:balls=40'\nc = 'count'", "random = 'random'");
    desk.ok("run t.toml -o out").says("report.html");
    let (page, rows) = (desk.read("out/report.html"), desk.csv("out/games.csv"));
    assert!(page.contains("This page holds all 90 games."));
    let data = data(&page);
    assert_eq!(list(&data["games"]).len(), rows.len());
    for game in list(&data["games"]) {
        let row = rows.iter().find(|row| row["id"] == id_of(&data, game)).unwrap();
        let plies: Vec<&Value> = list(&game["plies"]).iter().map(|ply| at(&data["plies"], ply)).collect();
        assert_eq!(
            plies.iter().map(|ply| ply["name"].to_string()).collect::<Vec<_>>().join(" "),
            row["moves"]
        );
        assert_eq!(game["winner"], row["winner"]);
        // The lead changes with every mistake and with nothing else, and ends as the result.
        let mut lead = &game["lead"];
        for ply in plies {
            assert_eq!(ply["lead"] != *lead, !ply["criticism"].is_null());
            lead = &ply["lead"];
        }
        match ["first_score", "second_score"].map(|column| row[column].parse::<i64>()) {
            [Ok(first), Ok(second)] => assert_eq!(*lead, first - second),
            _ => assert_eq!(*lead, if row["winner"] == "first" { 1 } else { -1 }),
        }
    }
}

#[test]
fn a_large_run_holds_the_same_sample_however_it_was_played() {
    let desk = desk_with(3000, "s = 'stones'", "rare = 'rare.py'");
    desk.write(
        "rare.py",
        "def choose(turn):\n    return 0 if turn['position']['row'][:5] == [10] * 5 else turn['legal'][-1]\n",
    );
    desk.ok("run t.toml -o one --jobs 1");
    desk.ok("run t.toml -o two --jobs 3 --rounds 777");
    desk.ok("run t.toml -o two --jobs 3 --batch 7 --update");
    let page = desk.read("one/report.html");
    assert!(page.contains("This page holds a sample"));
    let [mut one, mut two] = [data(&page), data(&desk.read("two/report.html"))];
    // Only the measured times differ.
    (one["records"], two["records"]) = (json!(null), json!(null));
    assert!(one == two);

    let ids: Vec<String> = list(&one["games"]).iter().map(|game| id_of(&one, game)).collect();
    let forfeit = desk.csv("one/games.csv").into_iter().find(|row| row["ending"] == "illegal").unwrap();
    assert!(forfeit["round"].parse::<u32>().unwrap() > 128, "it must lie beyond the first rounds");
    assert!(ids.contains(&forfeit["id"]));
    assert_eq!(list(&one["upsets"]).len(), 3);
    for lessons in list(&one["mistakes"]) {
        assert_eq!(list(lessons).len(), 3);
        for lesson in list(lessons) {
            let ply = at(&one["plies"], at(&at(&one["games"], &lesson[0])["plies"], &lesson[1]));
            assert!(at(&one["texts"], &ply["criticism"]).as_str().unwrap().contains("costs"));
        }
    }
}

#[test]
fn long_games_and_many_labels_keep_the_page_within_its_budget() {
    let labels: String = (1..64).map(|label| format!("c{label} = 'count:target=2000'\n")).collect();
    let desk = desk_with(1, &(labels + "a = 'stones:balls=4000,max_take=2'"), "");
    desk.ok("run t.toml -o out");
    assert!(desk.read("out/report.html").len() < 6_500_000);
    desk.ok("replay out a/1/greedy/noisy --from-log --html game.html");
    let page = desk.read("game.html");
    assert!(list(&data(&page)["games"][0]["plies"]).len() >= 2000 && page.len() < 500_000);
}

#[test]
fn a_partial_run_says_so() {
    let desk = desk_with(4, "c = 'count'", "");
    desk.ok("run t.toml -o out --shard 2/8");
    desk.ok("report out");
    let page = desk.read("out/report.html");
    assert!(page.contains("These results are partial: 1 of 8 games."));
    assert_eq!(list(&data(&page)["games"]).len(), 1);
}

#[test]
fn a_games_page_replaces_nothing_but_a_page() {
    let desk = desk_with(1, "c = 'count'", "");
    let replay = |file: &str| desk.run(&format!("replay t.toml c/1/greedy/noisy --html {file}"));
    replay("t.toml").exits(2).says("is not a page");
    replay("nowhere/game.html").exits(2).says("folder that does not exist");
    replay("game.html").exits(0);
    replay("game.html").exits(0);
    let data = data(&desk.read("game.html"));
    assert_eq!(id_of(&data, &data["games"][0]), "c/1/greedy/noisy");
}

#[test]
fn the_public_folder_of_an_anonymous_tournament_names_nobody() {
    let desk = Desk::new();
    let crasher =
        "print('by Lovelace')\ndef choose(turn):\n    assert turn['seat'] == 0, 'Lovelace'\n    return 1";
    desk.write("Lovelace/Lovelace.py", crasher).write("Lovelace.c", "Lovelace UMATOBI_EXPORT");
    desk.write(
        "t.toml",
        "anonymous = true\nrounds = 1\ngames.g = 'count'\n\
         bots = { otter = 'Lovelace', heron = 'Lovelace.c', greedy = 'greedy' }",
    );
    desk.ok("run t.toml --out r").says("r/public");
    assert!(desk.read("r/tournament.json").contains("Lovelace"));
    assert_eq!(desk.tables("r/public"), desk.tables("r"));
    let files: Vec<_> = desk.path("r/public").read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    assert!(files.len() == 5 && files.contains(&desk.path("r/public/report.html")));
    assert!(files.iter().all(|file| !std::fs::read_to_string(file).unwrap().contains("Lovelace")));
}
