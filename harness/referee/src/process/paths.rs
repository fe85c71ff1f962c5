//! Keeps temporary paths, which differ from run to run, out of what a bot says.

use umatobi_system::{Host, Launch, Process};

/// Every temporary path that a process can know of, with what stands in for it.
pub struct ScratchPaths(Vec<(String, &'static str)>);

impl ScratchPaths {
    pub fn new(host: &Host, launch: &Launch, process: &Process) -> ScratchPaths {
        let readable = launch.read.iter().filter(|path| path.starts_with(host.scratch()));
        let working_copy = process.working_copy();
        let folders =
            [&working_copy, &launch.folder].into_iter().chain(readable).map(|folder| folder.display());
        let mut paths: Vec<_> =
            folders.flat_map(|folder| [(format!("{folder}/"), ""), (folder.to_string(), ".")]).collect();
        paths.push((process.scratch().display().to_string(), "$TMPDIR"));
        paths.push((host.scratch().display().to_string(), "$TMPDIR/.."));
        ScratchPaths(paths)
    }

    pub fn hide(&self, text: String) -> String {
        self.0.iter().fold(text, |text, (path, stand_in)| text.replace(path, stand_in))
    }
}
