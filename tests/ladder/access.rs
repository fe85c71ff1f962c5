//! Who may see and do what.

use crate::support::processes::eventually;
use crate::support::{needs_landlock, repository};
use crate::{BROKEN, FIRST, PERFECT, Server, class};

/// The lowest that may use each address: anyone, anyone with a link, any student, the bot's authors and the staff,
/// the staff, and the teacher.
#[derive(Clone, Copy, PartialEq)]
enum Who {
    Anyone,
    Linked,
    Student,
    Insider,
    Staff,
    Teacher,
}

const ADDRESSES: [(&str, &str, Who); 27] = [
    ("GET", "/", Who::Linked),
    ("GET", "/link/{token}", Who::Anyone),
    ("POST", "/sign-out", Who::Linked),
    ("GET", "/standings", Who::Linked),
    ("POST", "/uploads", Who::Student),
    ("POST", "/uploads/{number}/confirm", Who::Student),
    ("GET", "/bots/{alias}", Who::Insider),
    ("GET", "/bots/{alias}/uploads/{number}", Who::Insider),
    ("GET", "/bots/{alias}/uploads/{number}/files/{index}", Who::Insider),
    ("GET", "/bots/{alias}/output", Who::Insider),
    ("GET", "/bots/{alias}/games", Who::Insider),
    ("GET", "/bots/{alias}/games/{label}/{opponent}/{number}", Who::Insider),
    ("GET", "/bots/{alias}/challenges/{number}", Who::Insider),
    ("GET", "/play", Who::Linked),
    ("POST", "/challenges", Who::Student),
    ("GET", "/board/", Who::Linked),
    ("POST", "/board/", Who::Linked),
    ("GET", "/board/state", Who::Linked),
    ("POST", "/board/action", Who::Linked),
    ("GET", "/staff", Who::Staff),
    ("GET", "/staff/links", Who::Teacher),
    ("POST", "/staff/links/{account}/{action}", Who::Teacher),
    ("POST", "/staff/ladder/{action}", Who::Teacher),
    ("GET", "/api/standings", Who::Linked),
    ("POST", "/api/submissions", Who::Student),
    ("GET", "/api/submissions/{number}", Who::Student),
    ("POST", "/api/submissions/{number}/confirm", Who::Student),
];

#[test]
fn each_address_admits_only_those_that_it_is_for() {
    needs_landlock!();
    let routes = std::fs::read_to_string(repository("harness/ladder/src/web/mod.rs")).unwrap();
    for route in routes.split(".route(\"").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(ADDRESSES.iter().any(|&(_, path, _)| path == route), "{route} is not tried");
    }
    let desk = class("");
    let server = Server::start(&desk);
    let [ada, ben, assistant, teacher] = ["1", "2", "Kim Helper", "teacher"].map(|id| server.client(id));
    ada.hand_in(PERFECT);
    let alias = ada.rated(2)["bot"].as_str().unwrap().to_owned();
    let forger = server.stranger().with(&format!("Authorization: Bearer {}", "0".repeat(32)));
    for (method, pattern, who) in ADDRESSES.into_iter().filter(|&(.., who)| who != Who::Anyone) {
        let named =
            pattern.replace("{alias}", &alias).replace("{opponent}", "random").replace("{action}", "open");
        let path = ["{index}", "{label}", "{account}"]
            .iter()
            .fold(named.replace("{number}", "1"), |path, part| path.replace(part, "0"));
        for stranger in [server.stranger(), forger.clone()] {
            assert_eq!(stranger.send(method, &path, b"").status, 401, "{path}");
        }
        for (client, is_admitted) in [
            (&ada, [Who::Linked, Who::Student, Who::Insider].contains(&who)),
            (&ben, [Who::Linked, Who::Student].contains(&who)),
            (&assistant, [Who::Linked, Who::Insider, Who::Staff].contains(&who)),
            (&teacher, who != Who::Student),
        ] {
            let status = client.send(method, &path, b"").status;
            assert!(
                (status != 403) == is_admitted && (200..500).contains(&status),
                "{status} for {method} {path}"
            );
        }
    }
    server.stranger().get(&format!("/link/{}", "0".repeat(32))).is(401);
    ben.get("/api/submissions/1").is(404);
}

#[test]
fn a_classmate_sees_no_name_source_output_error_private_bot_or_seed() {
    needs_landlock!();
    let desk = class("share = ['easy']\n[panel]\neasy = 'easy.py'\nmy-private-bot = 'private.py'\n");
    desk.write("class/easy.py", FIRST).write("class/private.py", PERFECT);
    let server = Server::start(&desk);
    let [ada, ben] = ["1", "2"].map(|id| server.client(id));
    // It passes its check, and then fails against a bot that always says 3.
    let fragile = "def choose(turn):
    print('my own words')
    assert turn['history'][3 - turn['seat']::2][:4] != [3] * 4, 'my own words'
    return 1";
    assert_eq!(ada.hand_in(fragile)["status"], "passed");
    ben.hand_in("def choose(turn): return turn['legal'][-1]");
    let alias = ada.rated(40)["bot"].as_str().unwrap().to_owned();
    ben.rated(80);
    assert_ne!(ada.rated(80)["forfeits"], 0);

    let (home, form) = (ben.home(), format!("opponent={alias}&label=0&moves_second=true"));
    let challenge = ben.post("/challenges", &form).is(303).header("location").to_owned();
    eventually("the challenge is played", || ben.get(&challenge).body.contains("data-game=\"0\""));
    ben.post("/board/", "opponent=my-private-bot&label=0&moves_second=true").is(404);
    ben.post("/board/", &form).is(303);
    eventually("the bot has moved", || ben.get("/board/state?after=0").json()["mover"] == 1);
    ben.wait_for("/api/submissions/1", |upload| upload["grade"].to_string().contains("private bots"));
    let mut paths = ["/standings", "/api/standings", "/play", "/board/state?after=0", &challenge]
        .map(String::from)
        .to_vec();
    paths.extend(["", "/games", "/output", "/uploads/1"].map(|page| format!("{home}{page}")));
    let list = ben.get(&format!("{home}/games"));
    paths.extend(
        list.text().split('"').filter(|link| link.contains(&format!("/games/0/{alias}/"))).map(String::from),
    );
    let seed = serde_json::from_str::<serde_json::Value>(&desk.read("class/ladder/tournament.json")).unwrap()
        ["seed"]
        .clone();
    for path in &paths {
        let page = ben.get(path).is(200).body;
        for secret in [
            "Ada",
            "my own words",
            "AssertionError",
            "my-private-bot",
            "the-secret-seed",
            seed.as_str().unwrap(),
        ] {
            assert!(!page.contains(secret), "{path} has {secret}");
        }
    }
    assert!(paths.len() > 20);
    ben.get("/standings").shows("easy").shows(&alias);
    desk.write(
        "class/rubric.toml",
        desk.read("class/rubric.toml").replace("share =", "names = true\nshare ="),
    );
    ben.get("/standings").shows("Ada Example");
    assert!(!desk.read("server.log").contains(&server.token("2")));
}

#[test]
fn a_link_signs_a_browser_in_until_it_is_revoked_and_no_other_site_can_use_that() {
    needs_landlock!();
    let desk = class("");
    let server = Server::start(&desk);
    let (teacher, token) = (server.client("teacher"), server.token("1"));
    assert_eq!(desk.csv("class/links.csv")[0]["link"], format!("http://{}/link/{token}", server.address));
    let welcome = server.stranger().get(&format!("/link/{token}")).is(303);
    let (cookie, terms) = welcome.header("set-cookie").split_once(';').unwrap();
    assert!(terms.contains("HttpOnly") && terms.contains("SameSite=Lax"));
    let browser = server.stranger().with(&format!("Cookie: other=1; {cookie}"));
    for header in [
        "Sec-Fetch-Site: cross-site",
        "Sec-Fetch-Site: same-site",
        "Origin: http://127.0.0.1:1",
        "Origin: null",
    ] {
        browser.with(header).upload("bot.py", FIRST.as_bytes()).is(403).shows("Another site");
    }
    browser.with(&format!("Origin: http://{}", server.address)).upload("bot.py", FIRST.as_bytes()).is(201);

    teacher.post("/staff/links/2/revoke", "").is(303);
    browser.get("/play").is(401);
    drop(server);
    let server = Server::start(&desk);
    assert_eq!(server.token("1"), "");
    server.client("1").get("/play").is(401);
    server.client("teacher").post("/staff/links/2/renew", "").is(303);
    assert_ne!(server.token("1"), token);
    server.client("1").get("/api/submissions/1").is(200);
}

#[test]
fn tokens_cross_no_network_unencrypted_unless_the_teacher_says_so() {
    needs_landlock!();
    let desk = class("");
    desk.run("serve class --roster roster.csv --port 0 --url http://bots.example")
        .exits(2)
        .says("--plain-http");
    let server = Server::start(&desk);
    let ada = server.client("1").with("X-Forwarded-For: 192.0.2.1");
    ada.get("/api/submissions").is(403).shows("plain HTTP");
    ada.with("X-Forwarded-Proto: http").get("/api/submissions").is(403);
    ada.with("X-Forwarded-Proto: https").get("/api/submissions").is(200);
    desk.run("serve class --port 0").exits(2).says("another umatobi is running");
    drop(server);
    let server = Server::of(&desk, desk.command("serve class --port 0 --plain-http"));
    server.client("1").with("X-Forwarded-Proto: http").get("/api/submissions").is(200);
}

#[test]
fn a_students_text_stays_text() {
    needs_landlock!();
    let desk = class("names = true\n");
    desk.write("roster.csv", "id,name\n1,=<img src=x>\n");
    let server = Server::start(&desk);
    let (student, teacher) = (server.client("1"), server.client("teacher"));
    student.upload("<img src=x>.py", PERFECT.replace("my own words", "<img src=x>").as_bytes()).is(201);
    student.rated(2);
    student.hand_in(&BROKEN.replace("1 / 0", "{}['<img src=x>']"));
    let own = ["", "/uploads/1", "/uploads/2", "/output"].map(|page| student.home() + page);
    for path in own.iter().map(String::as_str).chain(["/standings", "/play", "/staff", "/staff/links"]) {
        let page = teacher.get(path).is(200).shows("img src=x");
        assert!(!page.body.contains("<img"), "{path}");
    }
    let file = teacher.get(&format!("{}/files/0", own[1])).is(200);
    assert!(file.header("content-disposition").starts_with("attachment"));
    assert!(desk.csv("class/links.csv")[0]["name"].starts_with("'="));
}
