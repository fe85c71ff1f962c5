//! Deadlines, extensions and late uploads.

use crate::support::needs_landlock;
use crate::{BROKEN, FIRST, PERFECT, RUBRIC, Server, class};

const PAST: &str = "deadline = 2020-03-01\n";

#[test]
fn a_late_upload_replaces_another_only_when_it_is_confirmed() {
    needs_landlock!();
    let desk = class("");
    let server = Server::start(&desk);
    let [ada, ben, cy] = ["1", "2", "3"].map(|id| server.client(id));
    ada.hand_in(FIRST);
    cy.hand_in(BROKEN);
    let deadline = cy.get("/api/submissions/1").json()["at"].as_str().unwrap()[..19].to_owned() + "Z";
    desk.write("class/rubric.toml", format!("{RUBRIC}deadline = '{deadline}'\n"));
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert_eq!(cy.get("/api/submissions/1").json()["late"], false);
    let flags =
        |upload: serde_json::Value| ["late", "graded", "needs_confirmation"].map(|flag| upload[flag] == true);
    assert_eq!(flags(ada.hand_in(PERFECT)), [true, false, true]);
    assert_eq!(flags(ben.hand_in(PERFECT)), [true, true, false]);
    assert_eq!(flags(cy.hand_in(PERFECT)), [true, false, true]);
    let graded = || {
        desk.ok("class grade class");
        let row = |row: crate::support::Row| {
            format!(
                "{} {}",
                row["late"],
                ["100", "90"].iter().find(|&&top| row["grade"] == top).unwrap_or(&"less")
            )
        };
        desk.csv("class/grades.csv").into_iter().map(row).collect::<Vec<_>>()
    };
    assert_eq!(graded(), ["false less", "true 90", "false less", "false less"]);

    ada.get(&ada.home()).shows("loses 10 points");
    assert_eq!(flags(ada.post("/api/submissions/2/confirm", "").is(200).json()), [true, true, false]);
    ada.post("/api/submissions/1/confirm", "").is(409);
    // One member's extension is the group's, and it holds for what was sent before it was given.
    desk.write(
        "class/rubric.toml",
        desk.read("class/rubric.toml") + "[extensions]\n'di placeholder' = '2099-01-01 12:00'\n",
    );
    assert_eq!(flags(cy.get("/api/submissions/2").json()), [false, true, false]);
    assert_eq!(graded(), ["true 90", "true 90", "false 100", "false 100"]);
}

#[test]
fn a_deadline_is_shown_by_the_courses_clocks_and_a_mistake_leaves_the_last_one_in_force() {
    needs_landlock!();
    let desk = class(PAST);
    let server = Server::start(&desk);
    let (ada, teacher) = (server.client("1"), server.client("teacher"));
    ada.get(&ada.home()).shows("The deadline was Sun 1 Mar 2020, 23:59:59 CET");
    for (typed, shown) in [
        ("'2099-07-01 12:00'", "1 Jul 2099, 12:00:59 CEST"),
        ("2099-07-01T12:00:00", "1 Jul 2099, 12:00:00 CEST"),
        ("2099-07-01T12:00:00-04:00", "1 Jul 2099, 18:00:00 CEST"),
    ] {
        desk.write("class/rubric.toml", format!("{RUBRIC}deadline = {typed}\n"));
        ada.get(&ada.home()).shows(shown);
    }
    desk.write("class/rubric.toml", format!("{RUBRIC}deadline = soon\n"));
    ada.get(&ada.home()).shows("1 Jul 2099");
    teacher.get("/staff").shows("changes are not in force");
    desk.write("class/rubric.toml", format!("{RUBRIC}{PAST}[extensions]\n'Ada Exmaple' = 2099-01-01\n"));
    ada.get(&ada.home()).shows("1 Mar 2020");
    teacher.get("/staff").shows("An extension is not in force").shows("Ada Example");
    desk.run("class grade class").exits(2).says("Ada Exmaple").says("rubric.toml:");
}

#[test]
fn a_deadline_that_is_not_one_moment_is_refused() {
    needs_landlock!();
    let desk = class("");
    for (rubric, message) in [
        (format!("{RUBRIC}deadline = '01/03/2027 23:59'"), "write the year first"),
        (format!("{RUBRIC}deadline = '2027-03-01 11:59 pm'"), "hours from 0 to 23"),
        (format!("{RUBRIC}deadline = '2027-10-31 02:30'"), "the clocks change then"),
        (RUBRIC.replace("time_zone = 'Europe/Berlin'", PAST), "say whose clocks"),
        (RUBRIC.replace("Europe/Berlin", "EST"), "name the zone by a city"),
        (format!("{RUBRIC}[extensions]\n1 = 2027-01-01"), "no deadline to extend"),
    ] {
        desk.write("class/rubric.toml", rubric)
            .run("serve class --roster roster.csv --port 0")
            .exits(2)
            .says(message);
    }
}
