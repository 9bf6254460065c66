use std::fmt;

use serde::{Deserialize, Serialize};

/// A result whose error is a game's refusal.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal or a warning, worded for the person who has to act on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Error {
    /// The cause.
    pub message: String,
    /// The line of the arena that is at fault, from 1. The host adds the file's name.
    #[serde(default)]
    pub arena_line: Option<usize>,
}

impl Error {
    /// A refusal that is not about the arena's text.
    pub fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), arena_line: None }
    }

    /// A refusal of one line of the arena, counted from 1.
    pub fn in_arena(line: usize, message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), arena_line: Some(line) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.arena_line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] with a formatted message unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::new(format!($($message)+)));
        }
    };
}
