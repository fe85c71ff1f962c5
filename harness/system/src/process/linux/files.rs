//! Landlock: which files a confined process may touch.

use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, AccessNet, LandlockStatus, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    RulesetStatus, Scope, path_beneath_rules,
};

use crate::process::sandbox::Policy;

/// The newest version whose rights we have chosen from. Older kernels enforce what they know.
const VERSION: ABI = ABI::V6;

/// Every process may read these: programs, libraries, and the files in which runtimes look up the
/// machine's size. The rest of `/usr` may hold people's projects, and the rest of `/etc` secrets.
pub const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/localtime",
    "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf",
    "/etc/crypto-policies",
    "/etc/java",
    // Python's `mimetypes` fails if it finds one of these and cannot read it.
    "/etc/mime.types",
    "/etc/apache/mime.types",
    "/etc/apache2/mime.types",
    "/etc/httpd/mime.types",
    "/etc/httpd/conf/mime.types",
    "/usr/local/etc/mime.types",
    "/usr/local/etc/httpd/conf/mime.types",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/proc/self",
    "/proc/cgroups",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
];

/// Confines this process to the policy. Returns the version of Landlock in force, or 0 for none.
pub fn restrict(policy: &Policy) -> Result<u8, RulesetError> {
    let all = AccessFs::from_all(VERSION);
    let read = AccessFs::from_read(VERSION);
    let devices = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev;
    let status = Ruleset::default()
        .handle_access(all)?
        .handle_access(AccessNet::from_all(VERSION))?
        .scope(Scope::from_all(VERSION))?
        .create()?
        .add_rules(path_beneath_rules(SYSTEM, read))?
        .add_rules(path_beneath_rules(policy.read.iter().cloned().chain(java_settings(policy)), read))?
        .add_rules(path_beneath_rules(&policy.write, all & !devices))?
        .add_rules(path_beneath_rules(["/dev/null"], read | AccessFs::WriteFile | AccessFs::Truncate))?
        .restrict_self()?;

    // The library can report success while nothing is enforced, so check that `/` cannot be listed.
    let enforced = status.ruleset != RulesetStatus::NotEnforced && std::fs::read_dir("/").is_err();
    Ok(match status.landlock {
        LandlockStatus::Available { effective_abi, .. } if enforced => {
            (effective_abi as u8).min(VERSION as u8)
        }
        _ => 0,
    })
}

/// Debian's JVMs link their settings into `/etc/java-N-openjdk`.
fn java_settings(policy: &Policy) -> impl Iterator<Item = PathBuf> {
    let settings = policy.read.iter().filter_map(|folder| folder.join("jvm.cfg").canonicalize().ok());
    let folders = settings.filter_map(|file| Some(file.parent()?.to_owned()));
    folders.filter(|folder| folder.to_string_lossy().starts_with("/etc/java-"))
}
