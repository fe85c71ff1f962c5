//! The keys with which a course describes its bots, in a tournament file and in a rubric.

use std::path::Path;

use umatobi_system::files::{is_inward, locate};
use umatobi_system::{Course, Result};

use super::Value;

pub const COURSE_KEYS: [&str; 3] = ["adapter", "submission", "python"];

pub fn read_course([adapter, submission, python]: [Option<Value>; 3]) -> Result<Course> {
    if let (None, Some(submission)) = (&adapter, &submission) {
        return Err(submission.key_error(
            "`submission` says which bots the adapter is for; add `adapter = \"adapter.py\"` too",
        ));
    }
    let path = |value: Value| locate(value.text()?.trim(), value.base()).map_err(|error| value.error(error));
    let file = |value: Value| submission_file(value.text()?).map_err(|error| value.error(error));
    Ok(Course {
        adapter: adapter.map(path).transpose()?,
        submission: submission.map(file).transpose()?,
        python: python.map(read_python).transpose()?,
    })
}

pub fn submission_file(typed: &str) -> Result<String, &'static str> {
    let file = typed.trim().replace('\\', "/").trim_start_matches("./").to_owned();
    if is_inward(Path::new(&file)) && Path::new(&file).extension().is_some() && !file.ends_with('/') {
        Ok(file)
    } else {
        Err("give the path of a file within a submission, such as agent.py or agent/__init__.py")
    }
}

fn read_python(value: Value) -> Result<String> {
    match value.version()?.strip_prefix("3.").and_then(|minor| minor.parse::<u8>().ok()) {
        Some(minor @ 9..) => Ok(format!("3.{minor}")),
        _ => Err(value.error("give a version from 3.9 on, in two numbers, such as \"3.12\"")),
    }
}
