//! What differs between two tournaments, in words.

use std::collections::{BTreeMap, BTreeSet};

use umatobi_results::Manifest;
use umatobi_system::text::{excerpt, grouped, joined, quoted};

/// How many names one line lists.
const LISTED: usize = 8;

/// Names a difference that makes it another tournament altogether, if there is one.
pub(crate) fn irreconcilable(old: &Manifest, new: &Manifest) -> Option<String> {
    let part = |manifest: &Manifest| {
        manifest.shard.map_or("a whole tournament".to_owned(), |shard| format!("shard {shard}"))
    };
    if old.contest.name() != new.contest.name() {
        Some(format!("it is a {}, not a {}", old.contest.name(), new.contest.name()))
    } else if old.seed != new.seed {
        Some(format!("it has the seed {}, not {}", quoted(old.seed.as_str()), quoted(new.seed.as_str())))
    } else {
        (old.shard != new.shard).then(|| format!("it is {}, not {}", part(old), part(new)))
    }
}

/// Lists the differences that `--update` can take in. What was decided about the bots is not compared.
pub(crate) fn changes(old: &Manifest, new: &Manifest) -> Vec<String> {
    let settings = |manifest: &Manifest| {
        let limits = manifest.limits;
        [
            ("rounds", grouped(manifest.rounds.into())),
            (
                "the seeding",
                manifest.contest.bracket().map(|bracket| joined(&bracket.seeding, ", ")).unwrap_or_default(),
            ),
            ("move_ms", grouped(limits.move_ms.into())),
            ("opponents", manifest.opponents.map_or("all".into(), |count| grouped(count.into()))),
            ("bank_ms", grouped(limits.bank_ms.into())),
            ("setup_ms", grouped(limits.setup_ms.into())),
            ("memory_mb", grouped(limits.memory_mb.into())),
            ("build_ms", grouped(limits.build_ms.into())),
            ("python", manifest.python.clone().unwrap_or("any".into())),
            ("luck", if manifest.luck_by_version { "by version" } else { "by name" }.to_owned()),
            ("the sandbox", if manifest.sandbox.wanted { "on" } else { "off" }.to_owned()),
            (
                "the gauntlet",
                if manifest.gauntlet.is_empty() { "nobody".into() } else { joined(&manifest.gauntlet, ", ") },
            ),
        ]
    };
    let changed = settings(old).into_iter().zip(settings(new)).filter(|(old, new)| old != new);
    let mut changes: Vec<String> = changed
        .map(|((name, old), (_, new))| {
            format!("{name} changed from {} to {}", excerpt(&old, 200), excerpt(&new, 200))
        })
        .collect();
    changes.extend(differences("games", &old.games, &new.games, |old, new| old.identity() == new.identity()));
    changes.extend(differences("bots", &old.bots, &new.bots, |old, new| {
        (&old.hash, &old.options) == (&new.hash, &new.options)
    }));
    changes
}

fn differences<T>(
    what: &str,
    old: &BTreeMap<String, T>,
    new: &BTreeMap<String, T>,
    same: impl Fn(&T, &T) -> bool,
) -> Vec<String> {
    let mut by_kind: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let kind = match (old.get(name), new.get(name)) {
            (Some(old), Some(new)) if same(old, new) => continue,
            (Some(_), Some(_)) => "changed",
            (Some(_), None) => "removed",
            (None, _) => "added",
        };
        by_kind.entry(kind).or_default().push(quoted(name));
    }
    let line = |(kind, names): (&str, Vec<String>)| match names.len().saturating_sub(LISTED) {
        0 => format!("{what} {kind}: {}", names.join(", ")),
        more => format!("{what} {kind}: {} and {more} more", names[..LISTED].join(", ")),
    };
    by_kind.into_iter().map(line).collect()
}
