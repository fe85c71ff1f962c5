//! Kills and full disks.

use std::collections::BTreeMap;
use std::time::Duration;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustix::process::Resource;

use crate::support::needs_landlock;
use crate::support::processes::{eventually, limited};
use crate::{FIRST, PERFECT, Server, class};

#[test]
fn kills_at_random_moments_lose_no_acknowledged_upload_and_no_finished_game() {
    needs_landlock!();
    let desk = class("uploads_per_day = 1000\n");
    desk.write(
        "roster.csv",
        (1..=12).fold("id,name\n".to_owned(), |rows, id| rows + &format!("{id},Student {id}\n")),
    );
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (mut acknowledged, mut finished) = (BTreeMap::new(), 0);
    for life in 1..=12 {
        let server = Server::start(&desk);
        // Only a new student's bot passes, so no counted game is ever replaced.
        let (newcomer, sender) = (server.client(&life.to_string()), server.client("1"));
        let counted =
            sender.wait_for("/api/standings", |all| all["games"].is_u64())["games"].as_u64().unwrap();
        assert!(counted >= finished, "{counted} of {finished} games are left in life {life}");
        newcomer.upload("bot.py", [FIRST, PERFECT][life % 2].as_bytes()).is(201);
        let pause = Duration::from_millis(u64::from(random.next_u32() % 1500));
        std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(pause);
                drop(server);
            });
            // The uploads begin just before the kill, as their checks would hold up the games.
            let started = std::time::Instant::now();
            while let Some(games) = sender.get("/api/standings").json()["games"].as_u64() {
                finished = games;
                let text = format!("life {life}, upload {}", acknowledged.len());
                if started.elapsed() + Duration::from_millis(40) < pause {
                    std::thread::sleep(Duration::from_millis(5));
                } else if let Some(number) =
                    sender.upload("note.txt", text.as_bytes()).json()["number"].as_u64()
                {
                    acknowledged.insert(number, text);
                }
            }
        });
    }
    let server = Server::start(&desk);
    let sender = server.client("1");
    assert!(!acknowledged.is_empty() && finished > 0);
    for (number, text) in &acknowledged {
        assert_eq!(&sender.get(&format!("{}/uploads/{number}/files/0", sender.home())).is(200).body, text);
    }
    server.close();
    assert_eq!(desk.csv("class/submissions.csv").iter().filter(|row| row["status"] == "ok").count(), 12);
    desk.ok("replay class/ladder --all");
    assert_eq!(desk.read("server.log"), "");
}

/// A limit on the size of files stands in for the disk. `.ci/ladder` fills a real one.
#[test]
fn an_upload_that_finds_no_room_is_refused_and_games_go_on_when_there_is_some() {
    needs_landlock!();
    let desk = class("");
    let serve = desk.command("serve class --roster roster.csv --port 0");
    let server = Server::of(&desk, limited(serve, Resource::Fsize, 1 << 20));
    let ada = server.client("1");
    ada.hand_in(PERFECT);
    ada.upload("big.py", &vec![b'#'; (1 << 20) + 1]).is(503).shows("earlier uploads stand");
    server.client("teacher").get("/staff").shows("make room");
    assert_eq!(ada.get("/api/submissions").json().as_array().unwrap().len(), 1);
    assert_eq!(ada.hand_in(FIRST)["number"], 2);
}

#[test]
fn an_upload_that_the_machine_cannot_check_waits_and_holds_up_only_its_own_grade() {
    needs_landlock!();
    let desk = class("");
    let mut serve = desk.command("serve class --roster roster.csv --port 0");
    desk.write("bin/.keep", "");
    let python =
        crate::support::Ran::of(desk.tool("python3").args(["-c", "import sys; print(sys.executable)"])).out;
    std::os::unix::fs::symlink(python.trim(), desk.path("bin/python3")).unwrap();
    serve.env("PATH", desk.path("bin"));
    let server = Server::of(&desk, serve);
    let in_c = "#include \"umatobi.h\"\nint choose(umatobi_turn *turn) { (void)turn; return 1; }\nUMATOBI_EXPORT(choose)\n";
    server.client("1").upload("bot.c", in_c.as_bytes()).is(201);
    assert_eq!(server.client("2").hand_in(PERFECT)["status"], "passed");
    eventually("the staff are told", || {
        server.client("teacher").get("/staff").body.contains("Ada Example has to wait")
    });
    drop(server);
    desk.ok("class grade class").says("still to be checked");
    assert_eq!(
        desk.csv("class/grades.csv").iter().map(|row| row["grade"].clone()).collect::<Vec<_>>(),
        ["", "100"]
    );
    let server = Server::start(&desk);
    server.client("1").wait_for("/api/submissions/1", |upload| upload["status"] == "passed");
}
