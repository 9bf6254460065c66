use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::Table;
use crate::plugin::Events;

/// JSON Lines: one for each tick.
pub struct Trace {
    file: BufWriter<File>,
    failure: String,
}

impl Trace {
    pub fn create(path: &Path) -> Result<Self> {
        let failure = format!("cannot write {}", path.display());
        Ok(Self { file: BufWriter::new(File::create(path).context(failure.clone())?), failure })
    }

    pub fn write(&mut self, table: &Table, events: &Events) -> Result<()> {
        let buttons: Vec<_> =
            table.held().iter().map(|&held| table.plugin().info.button_names(held)).collect();
        let line = json!({
            "round": table.round_number(),
            "tick": table.tick(),
            "buttons": buttons,
            "events": events.iter().map(|event| event?.to_json()).collect::<Result<Vec<_>>>()?,
            "view": table.round()?.view(None)?.decode::<Value>()?,
        });
        writeln!(self.file, "{line}").with_context(|| self.failure.clone())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.file.flush().with_context(|| self.failure.clone())
    }
}
