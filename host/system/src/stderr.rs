//! Progress and warnings. Unlike `eprintln!`, these survive a reader that has gone.

use std::fmt::Display;
use std::io::Write;

pub fn note(text: impl Display) {
    // In one piece, so that threads don't mix their lines.
    let _ = std::io::stderr().write_all(format!("{text}\n").as_bytes());
}

/// An error is shown with all its causes.
pub fn warn(trouble: impl Display) {
    note(format_args!("warning: {trouble:#}"));
}
