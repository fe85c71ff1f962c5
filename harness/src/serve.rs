//! `umatobi serve`

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;

use clap::Args;
use umatobi_game::GameSpec;
use umatobi_ladder::ServeRequest;
use umatobi_system::{Confinement, Result};

use crate::flags::JobsFlag;
use crate::terminal::Terminal;

/// Run a class's ladder: students upload bots in a browser, and see them rated against each other
#[derive(Args)]
#[command(after_help = "Examples:
  umatobi serve class --roster roster.csv --game games/othello.py:opening=4
  umatobi serve class --port 8080 --url https://bots.example.edu")]
pub struct Serve {
    /// The class folder. A new one gets a rubric
    dir: PathBuf,

    /// A gradebook's export, or a CSV file with the columns id, name and perhaps group [default: the last one]
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,

    /// A game of a new class, built in or by its path; repeat it for more [default: the three built-in ones]
    #[arg(long, value_name = "GAME")]
    game: Vec<GameSpec>,

    /// The port. With 0, the system picks one
    #[arg(long, value_name = "N", default_value_t = 8080)]
    port: u16,

    /// The address that students open, where a proxy stands in front
    #[arg(long, value_name = "URL")]
    url: Option<String>,

    /// The interface to listen on
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    listen: IpAddr,

    /// Take links over plain HTTP from other machines, although anyone on the way can read them
    #[arg(long)]
    plain_http: bool,

    #[command(flatten)]
    jobs: JobsFlag,
}

impl Serve {
    pub fn execute(self, terminal: &'static Terminal) -> Result<()> {
        terminal.on_interruption("Uploads and finished games are kept: run the same command again to go on.");
        let request = ServeRequest {
            class: &self.dir,
            roster: self.roster.as_deref(),
            games: &self.game,
            address: (self.listen, self.port).into(),
            url: self.url.as_deref(),
            allows_plain_http: self.plain_http,
        };
        umatobi_ladder::serve(&request, &terminal.session(Confinement::Required, self.jobs.count())?)
    }
}
