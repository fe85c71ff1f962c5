pub const PATIENCE: usize = 4;
