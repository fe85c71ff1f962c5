//! What the kernel tells about a process.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rustix::process::Pid;

use crate::Footprint;

/// A bot chooses its own name, which these files quote, so they need not be UTF-8.
pub(super) fn read(path: impl AsRef<Path>) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
}

/// Reads the number from a line such as `VmRSS:  1200 kB`.
pub(super) fn number(table: &str, key: &str) -> Option<u64> {
    table.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

/// The fields of a `stat` file after the name, starting with the state.
fn stat_fields(stat: &str) -> impl Iterator<Item = &str> {
    stat.rsplit_once(')').map_or("", |(_, fields)| fields).split_whitespace()
}

fn threads(process: Pid) -> impl Iterator<Item = std::path::PathBuf> {
    fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten().map(|thread| thread.path())
}

fn footprint_in(status: &str) -> Option<Footprint> {
    let optional = |key| number(status, key).unwrap_or(0);
    let held = number(status, "VmRSS:")? + optional("VmSwap:");
    // gVisor keeps no peak, so there only what is held now can be seen.
    let memory = (optional("VmHWM:").max(held) + optional("VmPTE:")) << 10;
    Some(Footprint { memory, threads: number(status, "Threads:")? })
}

pub fn footprint(process: Pid) -> Footprint {
    let parse = |status: String| footprint_in(&status);
    // Once its first thread has ended, only the others show a process's memory.
    let by_thread = || threads(process).find_map(|thread| parse(read(thread.join("status"))?));
    read(format!("/proc/{process}/status")).and_then(parse).or_else(by_thread).unwrap_or_default()
}

pub fn group_footprint(group: Pid) -> Footprint {
    // These are places among the `stat_fields`.
    const GROUP: usize = 2;
    const THREADS: usize = 17;
    const RESIDENT_PAGES: usize = 21;
    let mut total = Footprint::default();
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    for stat in processes.filter_map(|process| read(process.path().join("stat"))) {
        let fields: Vec<&str> = stat_fields(&stat).collect();
        let number =
            |index: usize| fields.get(index).and_then(|field| field.parse::<u64>().ok()).unwrap_or(0);
        if number(GROUP) == group.as_raw_pid() as u64 {
            total.threads += number(THREADS);
            total.memory += number(RESIDENT_PAGES) * rustix::param::page_size() as u64;
        }
    }
    total
}

pub fn idleness(process: Pid) -> f64 {
    let mut idleness = 1.0;
    for stat in threads(process).filter_map(|thread| read(thread.join("stat"))) {
        match stat_fields(&stat).next() {
            Some("R") => return 0.0,
            // Waiting for the disk is not the bot's fault, so it counts a tenth: enough to end a hang.
            Some("D") => idleness = 0.1,
            _ => {}
        }
    }
    idleness
}

/// Each thread's id, with how long it has run or waited for a core.
pub fn runnable_times(process: Pid) -> Vec<(u32, Duration)> {
    let time_of = |thread: std::path::PathBuf| {
        let counters = read(thread.join("schedstat"))?;
        let nanoseconds = counters.split(' ').take(2).map(|counter| counter.parse::<u64>().ok());
        let time = Duration::from_nanos(nanoseconds.sum::<Option<u64>>()?);
        Some((thread.file_name()?.to_str()?.parse().ok()?, time))
    };
    threads(process).filter_map(time_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_is_found_where_the_kernel_keeps_no_peak() {
        let footprint = footprint_in("VmSize:\t9000 kB\nVmRSS:\t3000 kB\nThreads:\t2\n").unwrap();
        assert_eq!((footprint.memory, footprint.threads), (3000 << 10, 2));
    }

    #[test]
    fn memory_is_found_after_a_long_list_of_groups() {
        let status = tempfile::NamedTempFile::new().unwrap();
        fs::write(&status, format!("Groups:\t{}\nVmHWM:\t 1200 kB\n", "1234567890 ".repeat(400))).unwrap();
        assert_eq!(number(&read(&status).unwrap(), "VmHWM:"), Some(1200));
    }
}
