//! The files of a study.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use umatobi_results::analysis::noise::Study;
use umatobi_results::report::noise::{CSV_START, LOSSES_START, SVG_START, chart, csv, losses_csv};
use umatobi_system::text::quoted;
use umatobi_system::{Error, Result, Session, files};

/// Each file has its name, the text that it always starts with, and its writer.
type Output = (&'static str, &'static str, fn(&Study) -> String);

const OUTPUTS: [Output; 3] = [
    ("noise.csv", CSV_START, csv),
    ("noise-losses.csv", LOSSES_START, losses_csv),
    ("noise.svg", SVG_START, chart),
];

/// A folder in which the study's files would replace nothing but an earlier study's.
pub(super) struct Destination(PathBuf);

impl Destination {
    pub fn check(folder: PathBuf) -> Result<Destination> {
        for (name, start, _) in &OUTPUTS {
            check_file(&folder.join(name), start)?;
        }
        Ok(Destination(folder))
    }

    pub fn write(&self, study: &Study, session: &Session) -> Result<()> {
        files::make_folder(&self.0)?;
        for (name, _, write) in OUTPUTS {
            files::replace(&self.0.join(name), write(study).as_bytes())?;
        }
        let folder = self.0.display();
        session
            .console
            .note(&format!("\nWrote noise.csv, noise-losses.csv and the chart noise.svg in {folder}"));
        Ok(())
    }
}

fn check_file(file: &Path, start: &str) -> Result<()> {
    let is_ours = || {
        let mut found = vec![0; start.len()];
        File::open(file).and_then(|mut file| file.read_exact(&mut found)).is_ok() && found == start.as_bytes()
    };
    let (obstacle, cause) = match file.ancestors().find(|path| path.exists()) {
        Some(path) if path == file && !(file.is_file() && is_ours()) => {
            (path, "was not written by `umatobi noise`")
        }
        Some(path) if path != file && !path.is_dir() => (path, "is not a folder"),
        _ => return Ok(()),
    };
    Err(Error::input(format!(
        "{} {cause}; move it, or choose another --out",
        quoted(&obstacle.to_string_lossy())
    )))
}
