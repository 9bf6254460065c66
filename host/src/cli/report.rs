//! `cabinet report`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::league::Outputs;
use super::{grade, sweep, tournament};
use crate::installation::CATALOGUE;
use cabinet_tournament::merge;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet report shard1 shard2 --out league")]
pub struct Report {
    /// The --out folder of `tournament`, `grade` or `sweep`, or of each of its shards
    #[arg(required = true, value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    sheet: grade::Sheet,
}

impl Report {
    pub fn execute(self) -> Result<()> {
        let gradebook = self.sheet.read()?;
        let results = merge(&self.folders, self.outputs.folder(gradebook.as_ref()), &*CATALOGUE)?;
        match results.manifest.is_graded() {
            true => grade::present(&results, &self.outputs, gradebook.as_ref()),
            false if results.manifest.experiment.is_some() => sweep::present(&results, &self.outputs),
            false => tournament::present(&results, &self.outputs),
        }
    }
}
