//! Verdicts on a game, and on the files that people write for it.

mod conformance;
mod determinism;
mod files;
mod observations;
mod pack;
mod robustness;
mod samples;
mod subject;

use anyhow::Result;
use serde::Serialize;

pub use conformance::conformance;
pub use files::Conditions;

#[derive(Debug, Default, Serialize)]
pub struct Verdict {
    pub subject: String,
    pub ok: bool,
    pub summary: String,
    pub problems: Vec<String>,
    pub warnings: Vec<String>,
    /// The most instructions that a bot spent on one think.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak: Option<u64>,
}

impl Verdict {
    /// What `judge` makes of a subject. It may reword the summary, and its error is a problem.
    fn on(subject: &str, summary: &str, judge: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        let mut verdict =
            Self { subject: subject.to_owned(), summary: summary.to_owned(), ..Self::default() };
        if let Err(error) = judge(&mut verdict) {
            verdict.problems.push(format!("{error:#}"));
        }
        Self { ok: verdict.problems.is_empty(), ..verdict }
    }
}
