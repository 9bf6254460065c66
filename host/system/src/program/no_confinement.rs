//! Stands in for confinement on the systems that have none.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use super::launch::Access;

pub fn check() -> Result<()> {
    bail!("confinement needs Linux on x86-64 or ARM64")
}

pub fn apply(_: &mut Command, _: Option<&Access>, _: &Path) -> Result<()> {
    Ok(())
}

pub fn programs_run_by(_: &Path) -> Vec<PathBuf> {
    Vec::new()
}
