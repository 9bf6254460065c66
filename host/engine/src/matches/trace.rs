use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use cabinet_sdk::Buttons;
use serde_json::{Value, json};

use crate::plugin::Events;
use crate::state::MatchState;

/// JSON Lines: one for each tick.
pub struct Trace {
    file: BufWriter<File>,
    failure: String,
    held: Vec<Buttons>,
}

impl Trace {
    pub fn create(path: &Path) -> Result<Self> {
        let failure = format!("cannot write {}", path.display());
        Ok(Self {
            file: BufWriter::new(File::create(path).context(failure.clone())?),
            failure,
            held: Vec::new(),
        })
    }

    /// Notes the buttons, since the tick lets go of some.
    pub fn before_tick(&mut self, state: &MatchState) {
        state.held().clone_into(&mut self.held);
    }

    pub fn write(&mut self, state: &MatchState, events: &Events) -> Result<()> {
        let buttons: Vec<_> = self.held.iter().map(|&held| state.plugin().info.button_names(held)).collect();
        let line = json!({
            "round": state.round_number(),
            "tick": state.ticks(),
            "buttons": buttons,
            "events": events.iter().map(|event| event?.to_json()).collect::<Result<Vec<_>>>()?,
            "view": state.round()?.view(None)?.decode::<Value>()?,
        });
        writeln!(self.file, "{line}").with_context(|| self.failure.clone())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.file.flush().with_context(|| self.failure.clone())
    }
}
