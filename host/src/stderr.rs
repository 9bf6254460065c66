//! Progress and warnings. Unlike `eprintln!`, these survive a reader that has gone.

use std::fmt::Display;
use std::io::Write;

pub fn note(text: impl Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

/// An error is shown with all its causes.
pub fn warn(trouble: impl Display) {
    note(format_args!("warning: {trouble:#}"));
}
