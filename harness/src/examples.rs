//! Holds every command's help to having an example, and every example to the real arguments.

use clap::{Command, CommandFactory, Parser};

use crate::Arguments;

fn check(command: &Command, path: &str) {
    let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let examples: Vec<&str> = help
        .lines()
        .filter(|line| line.starts_with("  "))
        .filter_map(|line| Some(&line[line.find(path)?..]))
        .collect();
    assert!(help.starts_with("Example") && !examples.is_empty(), "`{path} --help` has no example");
    for example in examples {
        // What follows is the shell's business.
        let words = shlex::split(example.split([')', '>', '|']).next().unwrap()).unwrap();
        Arguments::try_parse_from(words).map(drop).unwrap_or_else(|error| panic!("{example}: {error}"));
    }
    for inner in command.get_subcommands() {
        check(inner, &format!("{path} {}", inner.get_name()));
    }
}

#[test]
fn every_command_has_an_example_that_parses() {
    check(&Arguments::command(), "umatobi");
}
