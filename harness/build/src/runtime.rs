//! Tells the runtime of a `command` or Java bot of its limits. Left alone, a runtime sizes its heap by the
//! machine, and lets garbage pile up until the bot forfeits.

use std::ffi::OsString;
use std::path::Path;

use umatobi_system::Launch;

use crate::java::INITIAL_HEAP;
use crate::toolchain;

/// What is left of the limit beside a runtime's own code, stacks and tables.
fn heap_mb(memory_mb: u32) -> u32 {
    (memory_mb - memory_mb / 16).saturating_sub(48).max(32)
}

/// `words` is the command, which `launch` holds already.
pub(crate) fn fit(launch: &mut Launch, words: &[String], memory_mb: u32) {
    let heap = heap_mb(memory_mb);
    // The young objects get a small share, so that one large table fits among the old ones.
    let young = heap / 8;
    let mut jvm = vec![format!("-Djava.io.tmpdir={}", Launch::SCRATCH), "-XX:ActiveProcessorCount=1".into()];
    let sizes_heap =
        |word: &String| word.starts_with("-Xmx") || word.starts_with("-Xms") && word != INITIAL_HEAP;
    if !words.iter().any(sizes_heap) {
        jvm.extend([format!("-Xmx{heap}m"), format!("-XX:MaxNewSize={young}m")]);
    }
    if words.first().is_some_and(|program| Path::new(program).ends_with("java")) {
        launch.program.splice(1..1, jvm.into_iter().map(OsString::from));
        return;
    }
    // Any other program may be a script that ends in one of these runtimes. The JVM prints a line when
    // it takes its flags in this way.
    if let Ok((_, jdk)) = toolchain::on_path("java") {
        launch.read.extend(jdk);
    }
    let node = format!("--max-old-space-size={} --max-semi-space-size={}", heap - young, young / 3);
    launch.environment.extend([
        ("JAVA_TOOL_OPTIONS", format!("'{}'", jvm.join("' '")).into()),
        ("NODE_OPTIONS", node.into()),
        ("GOMEMLIMIT", format!("{heap}MiB").into()),
    ]);
}
