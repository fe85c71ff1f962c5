//! However a tournament is interrupted, changed or split, it ends as the same bytes.

#[path = "../support/mod.rs"]
mod support;

mod damage;
mod interruptions;
mod machine;
mod sent;
mod shards;
mod updates;

use support::Desk;

fn tournament(rounds: u32) -> String {
    format!(
        "seed = 6\nrounds = {rounds}\n[games]\nleapfrog = 'leapfrog:opening=3'\nstones = 'stones'\n\
         [bots]\nrandom = 'random'\ngreedy = 'greedy'\nnoisy = 'noisy-optimal'\n"
    )
}

/// A desk with `t.toml`, and the tables of an unbroken run of it.
fn with_reference(file: &str) -> (Desk, [String; 4]) {
    let desk = Desk::new();
    desk.write("t.toml", file).ok("run t.toml --out reference");
    let reference = desk.tables("reference");
    (desk, reference)
}

impl Desk {
    /// Compares without printing megabytes.
    #[track_caller]
    fn assert_tables(&self, results: &str, reference: &[String; 4]) {
        assert!(self.tables(results) == *reference, "the tables of {results} differ from the reference");
        assert!(!self.path(&format!("{results}/PARTIAL.txt")).exists());
    }

    /// The bytes of finished games in a results folder.
    fn journal_size(&self, results: &str) -> u64 {
        let files =
            std::fs::read_dir(self.path(&format!("{results}/journal"))).into_iter().flatten().flatten();
        let games =
            files.filter(|file| file.path().extension().is_some_and(|extension| extension == "games"));
        games.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
    }
}
