//! `umatobi completions`

use clap::Args;
use clap_complete::Shell;
use umatobi_system::{Console, Result};

use crate::terminal::Terminal;

/// Print a script that completes umatobi's commands in your shell
#[derive(Args)]
#[command(after_help = "Examples:
  source <(umatobi completions bash)
  umatobi completions fish > ~/.config/fish/completions/umatobi.fish")]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn execute(self, mut program: clap::Command, terminal: &Terminal) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "umatobi", &mut script);
        terminal.print(&String::from_utf8_lossy(&script))
    }
}
