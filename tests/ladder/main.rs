//! `umatobi serve`, as scripts and browsers reach it on the loopback interface.

#[path = "../support/mod.rs"]
mod support;

mod access;
mod client;
mod deadlines;
mod durability;
mod rosters;
mod uploads;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use self::client::Client;
use self::support::Desk;
use self::support::processes::eventually;

const ROSTER: &str =
    "id,name,group\n1,Ada Example,\n2,Ben Sample,\n3,Cy Placeholder,Owls\n4,Di Placeholder,Owls\n";
const RUBRIC: &str = "points = 100
seed = 'the-secret-seed'
rounds = 4
late_penalty = 10
[games]
count = 'count:target=21,opening=2'
[weights]
strength = 1
[ladder]
time_zone = 'Europe/Berlin'
assistants = ['Kim Helper']
";
const PERFECT: &str =
    "def choose(turn):\n    print('my own words')\n    return (20 - turn['position']['said']) % 4 or 1\n";
const FIRST: &str = "def choose(turn): return turn['legal'][0]\n";
const BROKEN: &str = "def choose(turn):\n    return 1 / 0\n";

fn class(more_rubric: &str) -> Desk {
    let desk = Desk::new();
    desk.write("roster.csv", ROSTER).write("class/rubric.toml", format!("{RUBRIC}{more_rubric}"));
    desk
}

/// It is killed when this is dropped.
struct Server<'a> {
    desk: &'a Desk,
    process: Child,
    address: String,
}

impl<'a> Server<'a> {
    fn start(desk: &'a Desk) -> Server<'a> {
        Server::of(desk, desk.command("serve class --roster roster.csv --port 0"))
    }

    fn of(desk: &'a Desk, mut command: Command) -> Server<'a> {
        let errors =
            std::fs::File::options().create(true).append(true).open(desk.path("server.log")).unwrap();
        let mut process = command.stdout(Stdio::piped()).stderr(errors).spawn().unwrap();
        let greeting = BufReader::new(process.stdout.as_mut().unwrap()).lines().next();
        let greeting = greeting.unwrap_or_else(|| panic!("{}", desk.read("server.log"))).unwrap();
        let address = greeting.split('/').nth(2).unwrap().to_owned();
        Server { desk, process, address }
    }

    fn token(&self, id: &str) -> String {
        let rows = ["class/links.csv", "class/staff-links.csv"].map(|file| self.desk.csv(file)).concat();
        rows.iter().find(|row| row["id"] == id).unwrap()["token"].clone()
    }

    fn client(&self, id: &str) -> Client {
        self.stranger().with(&format!("Authorization: Bearer {}", self.token(id)))
    }

    fn stranger(&self) -> Client {
        Client::new(&self.address)
    }

    fn close(&self) {
        let teacher = self.client("teacher");
        teacher.post("/staff/ladder/close", "").is(303);
        eventually("the ladder closes", || teacher.get("/staff").body.contains("Its results are in"));
    }
}

impl Drop for Server<'_> {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

impl Client {
    /// Uploads a bot, and waits for its verdict.
    fn hand_in(&self, code: &str) -> Value {
        let number = self.upload("bot.py", code.as_bytes()).is(201).json()["number"].clone();
        self.wait_for(&format!("/api/submissions/{number}"), |upload| upload["status"] != "waiting")
    }

    fn wait_for(&self, path: &str, is_ready: impl Fn(&Value) -> bool) -> Value {
        let mut latest = Value::Null;
        eventually(path, || {
            latest = self.get(path).json();
            is_ready(&latest)
        });
        latest
    }

    /// Waits until its own bot has played so many games, and gives its row of the standings.
    fn rated(&self, games: u64) -> Value {
        let own = |all: &Value| all["standings"].as_array()?.iter().find(|row| row["you"] == true).cloned();
        own(&self.wait_for("/api/standings", |all| {
            own(all).is_some_and(|row| row["played"].as_u64() >= Some(games))
        }))
        .unwrap()
    }

    /// The path of its own pages.
    fn home(&self) -> String {
        self.get("/").is(303).header("location").to_owned()
    }
}
