//! How much memory this command may use.

use std::fs;
use std::path::Path;

use super::procfs::{number, read};

/// The machine's memory in bytes, or the limit of our cgroup if that is less, as under Slurm or Docker.
pub fn total_memory() -> Option<u64> {
    let installed = number(&read("/proc/meminfo")?, "MemTotal:")? << 10;
    let limit = cgroup_limit(&read("/proc/self/cgroup").unwrap_or_default(), Path::new("/sys/fs/cgroup"));
    Some(installed.min(limit.unwrap_or(installed)))
}

/// The lowest memory limit of our cgroups and their ancestors. Each line of `cgroups` is
/// `ID:CONTROLLERS:PATH`, and version 2 of cgroups names no controller.
fn cgroup_limit(cgroups: &str, mount: &Path) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
        let file = match controllers {
            "" => "memory.max",
            _ if controllers.split(',').any(|name| name == "memory") => "memory.limit_in_bytes",
            _ => return None,
        };
        // A container sees its own cgroup at the top of the mount, where the ancestors end.
        let files = Path::new(path).ancestors().map(|group| mount.join(controllers).join(group).join(file));
        files.filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok()).min()
    };
    cgroups.lines().filter_map(limit_of).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_limit_of_a_cgroup_and_its_ancestors_counts() {
        let mount = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("slurm/memory.max", "9000\n"),
            ("slurm/job/memory.max", "2000\n"),
            ("slurm/job/task/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "7000\n"),
            ("memory/job/memory.limit_in_bytes", "3000\n"),
            ("memory/job/task/memory.limit_in_bytes", "9223372036854771712\n"),
        ] {
            crate::files::write(&mount.path().join(file), limit).unwrap();
        }
        let limit = |cgroups| cgroup_limit(cgroups, mount.path());
        assert_eq!(limit("0::/slurm/job/task\n"), Some(2000));
        assert_eq!(limit("5:cpu:/slurm/job\n4:memory:/job/task\n0::/\n"), Some(3000));
        assert_eq!(limit("4:memory:/docker/1f2e\n"), Some(7000));
        assert_eq!(limit("0::/user.slice\n"), None);
    }
}
