//! The options of `noisy-optimal`.

use std::fmt;
use std::str::FromStr;

/// How often noisy-optimal strays from perfect play, and where to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    pub epsilon: f64,
    pub mode: Mode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// To a mistake, where there is one.
    Worse,
    /// To any legal move.
    Any,
}

impl Noise {
    pub const DEFAULT: Noise = Noise { epsilon: 0.1, mode: Mode::Worse };
    pub const KEYS: [&str; 2] = ["epsilon", "mode"];
}

impl FromStr for Noise {
    type Err = String;

    /// Reads `epsilon=0.1,mode=worse`. Either may be left out.
    fn from_str(options: &str) -> Result<Noise, String> {
        let mut noise = Noise::DEFAULT;
        for option in options.split(',').map(str::trim).filter(|option| !option.is_empty()) {
            let Some((key, value)) = option.split_once('=') else {
                return Err(format!(
                    "`{option}` is not key=value; write decimals with a point, as in epsilon=0.1"
                ));
            };
            let value = value.trim();
            match key.trim().to_lowercase().as_str() {
                "epsilon" => {
                    let epsilon = value.parse::<f64>().ok().filter(|epsilon| (0.0..=1.0).contains(epsilon));
                    // `abs` makes -0 the same agent as 0.
                    noise.epsilon =
                        epsilon.ok_or(format!("epsilon must be a number from 0 to 1, not `{value}`"))?.abs();
                }
                "mode" => noise.mode = value.parse()?,
                key => return Err(format!("there is no option `{key}`; the options are epsilon and mode")),
            }
        }
        Ok(noise)
    }
}

impl FromStr for Mode {
    type Err = String;

    fn from_str(text: &str) -> Result<Mode, String> {
        match text.trim().to_lowercase().as_str() {
            "worse" => Ok(Mode::Worse),
            "any" => Ok(Mode::Any),
            _ => Err(format!("mode must be `worse` or `any`, not `{text}`")),
        }
    }
}

impl fmt::Display for Noise {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "epsilon={},mode={}", self.epsilon, self.mode)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Mode::Worse => "worse",
            Mode::Any => "any",
        })
    }
}
