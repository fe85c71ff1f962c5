//! Cuts a plugin's stack trace down to the bot's own code.

const HEADING: &str = "stack backtrace:\n";
const MOST_FRAMES: usize = 12;

/// Text without a trace comes back as it is.
pub fn tidy_trace(printed: &str) -> String {
    let Some((before, trace)) = printed.rsplit_once(HEADING) else {
        return printed.to_owned();
    };
    // A frame is a numbered line with the function, and then a line with its location. Builds name
    // the bot's own files from its folder, and libraries under `.deps`.
    let lines: Vec<&str> = trace.lines().map(str::trim).collect();
    let frames = lines.windows(2).filter_map(|frame| {
        let function =
            frame[0].split_once(": ").map_or(frame[0], |(_, function)| function).replace("umatobi_bot::", "");
        // A generic function's types are cut off, as they can be very long.
        let function = function
            .split_once('<')
            .map(|(name, _)| name)
            .filter(|name| !name.is_empty())
            .unwrap_or(&function);
        let location = frame[1].strip_prefix("at ")?.trim_start_matches("./");
        let foreign =
            location.starts_with(['/', '.']) || location.contains("/../") || location.starts_with("harness/");
        // Where the C library has debugging information, its files are named like `stdlib/abort.c`.
        let in_libc = function.starts_with("__") || location.contains('/') && location.contains(".c:");
        (!foreign && !in_libc).then(|| format!("  in {function} at {location}\n"))
    });
    let mut frames: Vec<String> = frames.collect();
    frames.dedup();
    let cut = if frames.len() > MOST_FRAMES { "  …\n" } else { "" };
    frames.truncate(MOST_FRAMES);
    format!("{before}{}{cut}", frames.concat())
}
