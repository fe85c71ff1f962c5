//! The files that say who is in a class.

use crate::support::needs_landlock;
use crate::{PERFECT, Server, class};

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Bot tournament (7)
,,,,,Manual Posting
    Points Possible,,,,,50.00
\"Example, Ada\",101,S1,ada,One,
\"Sample, Ben\",102,S2,ben,One,
";
const MOODLE: &str = "Identifier,Full name,Email address,Status,Grade,Maximum Grade
Participant 101,Ada Example,ada@example.org,No submission,,50.00
Participant 102,Ben Sample,ben@example.org,No submission,,50.00
";
const BLACKBOARD: &str =
    "\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Student ID\"\t\"Bot tournament [Total Pts: 50 Score] |9\"
\"Example\"\t\"Ada\"\t\"ada\"\t\"\"\t\"\"
\"Sample\"\t\"Ben\"\t\"ben\"\t\"\"\t\"\"
";
const BRIGHTSPACE: &str = "OrgDefinedId,Last Name,First Name,Bot tournament Points Grade <Numeric MaxPoints:50>,End-of-Line Indicator
#101,Example,Ada,,#
#102,Sample,Ben,,#
";

#[test]
fn a_gradebooks_export_names_the_class_and_takes_its_grades() {
    needs_landlock!();
    for (export, id, name, filled) in [
        (CANVAS, "101", "Example, Ada", "ada,One,50\n"),
        (MOODLE, "Participant 101", "Ada Example", "submission,50,50.00\n"),
        (BLACKBOARD, "ada", "Ada Example", "\"ada\"\t\"\"\t\"50\""),
        (BRIGHTSPACE, "101", "Ada Example", "Ada,50,#"),
    ] {
        let desk = class("");
        let server = Server::start(desk.write("roster.csv", export));
        let links = desk.csv("class/links.csv");
        assert_eq!((links.len(), &*links[0]["id"], &*links[0]["name"]), (2, id, name));
        server.client(id).hand_in(PERFECT);
        desk.ok("class grade class --gradebook roster.csv");
        assert!(
            desk.read("class/gradebook-filled.csv").contains(filled),
            "{}",
            desk.read("class/gradebook-filled.csv")
        );
    }
}

#[test]
fn a_later_roster_keeps_links_and_uploads_and_ends_those_of_whoever_left() {
    needs_landlock!();
    let desk = class("");
    let server = Server::start(&desk);
    let (tokens, home) = (["1", "2"].map(|id| server.token(id)), server.client("1").home());
    for id in ["1", "2"] {
        server.client(id).hand_in(PERFECT);
    }
    desk.ok("class grade class");
    drop(server);
    let server = Server::start(desk.write("roster.csv", "ID;Name\r\n5;Eve Latecomer\r\n1;Ada Married\r\n"));
    assert!(desk.read("server.log").contains("Ben Sample (2)"));
    assert_eq!((server.token("1"), server.client("1").home()), (tokens[0].clone(), home));
    server.stranger().get(&format!("/link/{}", tokens[1])).is(401);
    server.client("1").rated(2);
    desk.ok("class grade class");
    assert_eq!(
        desk.csv("class/grades.csv").iter().map(|row| row["name"].clone()).collect::<Vec<_>>(),
        ["Ada Married"]
    );
}

#[test]
fn a_roster_that_could_mix_two_people_up_is_refused() {
    needs_landlock!();
    let desk = class("");
    for (roster, message) in [
        ("1,Ada\n2,Ben\n", "needs the headings"),
        ("id,name\n", "has no students"),
        ("id,name\n1,Ada\n,Ben\n", "no id for `Ben`"),
        ("id,name\n1,Ada\n1,Ben\n", "two different rows"),
        ("id,name,group\n1,Ada,2\n2,Ben,\n", "as a group and as a student"),
        ("id,name\n1,Example, Ada\n2,Ben\n", "more cells than headings"),
    ] {
        desk.write("roster.csv", roster)
            .run("serve class --roster roster.csv --port 0")
            .exits(2)
            .says(message);
    }
    desk.run("serve class --port 0").exits(2).says("--roster");
}

#[test]
fn an_imported_class_gets_the_ladders_names_so_that_those_can_seed_its_final() {
    needs_landlock!();
    let desk = class("");
    desk.write("download/1.py", "def choose(turn): return 1").ok("class import download --out class");
    let server = Server::start(&desk);
    for id in ["1", "2"] {
        server.client(id).hand_in(PERFECT);
    }
    server.close();
    desk.write(
        "class/final.toml",
        format!("format = 'knockout'\nseeding = 'ladder'\n{}", desk.read("class/class.toml")),
    );
    assert!(!desk.ok("run class/final.toml --out final").err.contains("warning"));
    assert_eq!(desk.csv("final/bots.csv").len(), 6);
}
