//! How often noisy-optimal loses.
