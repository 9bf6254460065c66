use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

/// What the user allows the bots that are programs.
#[derive(Clone, Debug)]
pub struct ProgramSettings {
    /// With none, they may take for ever.
    pub time: Option<TimeLimits>,
    /// Whether they run unconfined.
    pub is_trusted: bool,
    /// The interpreter, in place of the one on the path.
    pub python: Option<OsString>,
    /// What a confined one may read besides its own files and the system's.
    pub readable: Vec<PathBuf>,
}

/// A program's time to think.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeLimits {
    /// What each think may take.
    pub allowance: Duration,
    /// What its thinks may take beyond that, in a whole match.
    pub bank: Duration,
}

impl TimeLimits {
    /// Unless the user sets others.
    pub const USUAL: Self = Self { allowance: Duration::from_millis(50), bank: Duration::from_secs(5) };
}

impl Default for ProgramSettings {
    fn default() -> Self {
        Self { time: Some(TimeLimits::USUAL), is_trusted: false, python: None, readable: Vec::new() }
    }
}
