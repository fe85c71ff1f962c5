//! What `check` found.
