//! The harness.
pub mod analysis;
