//! The answer of `compare`.
