//! `match` and `replay`.

use crate::support::{Desk, Ran};
use crate::tournament;

#[test]
fn every_form_of_replay_gives_the_logged_row() {
    let desk = Desk::new();
    desk.write("t.toml", tournament(30, "")).ok("run t.toml");
    desk.write("seedless.toml", tournament(30, "").replace("seed = 42", ""));
    for game in desk.csv("results/t/games.csv").into_iter().step_by(97) {
        for form in ["results/t", "results/t --from-log", "t.toml", "seedless.toml --seed 42"] {
            assert_eq!(
                desk.ok(&format!("replay {form} {} --csv", game["id"])).csv(),
                std::slice::from_ref(&game),
                "{form}"
            );
        }
    }
}

#[test]
fn games_are_drawn() {
    let desk = Desk::new();
    for (name, game) in [
        ("leapfrog", "leapfrog:pieces=2,length=3,opening=1"),
        ("stones", "stones:row=0/10/-1/0/0/1/-10/0/-1/0/10,max_take=5"),
        ("count", "count"),
    ] {
        insta::assert_snapshot!(name, desk.ok(&format!("match {game} greedy dp-optimal --seed 1")).out);
    }
}

#[test]
fn a_seed_is_shown_only_where_it_matters() {
    let desk = Desk::new();
    assert_eq!(desk.ok("match leapfrog greedy dp-optimal").err, "");
    let first = desk.ok("match stones random random");
    let seed = first.err.split_whitespace().last().unwrap();
    assert_eq!(
        desk.ok(&format!("match stones random random --seed {seed}")).prints("random-2").out,
        first.out
    );
}

#[test]
fn an_id_that_is_not_there_says_why() {
    let desk = Desk::new();
    desk.write("t.toml", tournament(3, "")).ok("run t.toml");
    let mistakes = [
        ("cont/1/greedy/random", "did you mean `count`?"),
        ("count/1/gredy/random", "did you mean `greedy`?"),
        ("count/4/greedy/random", "the last is 3"),
        ("count/0/greedy/random", "from 1 to"),
        ("count/1/greedy/greedy", "do not meet"),
        ("count/1/greedy", "LABEL/ROUND/FIRST/SECOND"),
    ];
    for (id, remedy) in mistakes {
        desk.run(&format!("replay results/t {id}")).exits(2).says(remedy);
    }
    desk.run("replay nowhere count/1/greedy/random").exits(2).says("does not exist");
}

#[test]
fn the_copy_plays_after_the_source_has_changed_and_the_folder_has_moved() {
    let desk = Desk::new();
    desk.write("bot.py", "def choose(turn):\n    return 1").duel("'bot.py'", 5, "").ok("run t.toml");
    desk.write("bot.py", "def choose(turn):\n    return turn['legal'][-1]");
    std::fs::rename(desk.path("results/t"), desk.path("sent é")).unwrap();
    desk.ok("replay 'sent é' --all").prints("Replayed 10 games, and all match the log.");
    desk.ok("replay 'sent é' g/1/bad/greedy --with bad=bot.py")
        .says("move 1 differs: the log has 1, and the replay 3");
}

#[test]
fn a_closed_pipe_is_a_quiet_end() {
    let desk = Desk::new();
    desk.write("t.toml", tournament(2, ""));
    for words in ["match count:target=5000 greedy greedy", "run t.toml"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(desk.command(words).stdout(writer)).exits(0);
        assert!(!ran.err.contains("pipe") && !ran.err.contains("panic"), "{}", ran.err);
    }
    assert_eq!(desk.csv("results/t/games.csv").len(), 72);
}
