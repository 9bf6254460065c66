//! `cabinet report`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::league::Outputs;
use super::{grade, tournament};
use crate::tournament::merge;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet report shard1 shard2 --out league")]
pub struct Report {
    /// The --out folder of `tournament` or `grade`, or of each of its shards
    #[arg(required = true, value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Report {
    pub fn execute(self) -> Result<()> {
        let results = merge(&self.folders, self.outputs.folder())?;
        let present = if results.manifest.is_graded() { grade::present } else { tournament::present };
        present(&results, &self.outputs)
    }
}
