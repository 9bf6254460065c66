//! What the things in a tournament's folder are called.

use crate::series::Series;

pub const REPORT: &str = "report.html";
pub const STANDINGS: &str = "standings.csv";
pub const GRADES: &str = "grades.csv";
pub const SWEEP: &str = "sweep.csv";
pub const PAGES: &str = "students";
pub const MANIFEST: &str = "tournament.json";
pub const EARLIER: &str = "earlier";
/// The folders beside the manifest.
pub const RESULTS: [&str; 4] = [PAGES, EARLIER, Series::Counted.replays(), Series::Practice.replays()];
