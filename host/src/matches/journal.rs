//! A replay file, as it is written.
//!
//! After [`SIGNATURE`] and a version byte come gzip members, each whole in itself, so that a killed
//! process loses only the last. Together they hold MessagePack: a [`Header`], then [`Record`]s.
//! These types, and those inside them, are the format: a change needs a new version.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::{Entry, Fault, Plan, RoundReport};
use crate::plugin::Events;

pub const SIGNATURE: &[u8] = b"Cabinet replay\n";
pub const VERSION: u8 = 1;

const FLUSH_PERIOD: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    pub game: String,
    pub revision: u32,
    pub seed: u64,
    /// What the bits of a seat's buttons stood for.
    pub buttons: Vec<String>,
    /// The kinds of event that the game had. Later ones are no sign of a difference.
    pub events: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    Entry(Entry),
    /// This many ticks passed.
    Ticks(u64),
    Events(Events),
    RoundEnd(RoundReport, Vec<Fault>),
    MatchEnd,
}

pub struct Journal {
    files: Vec<(File, PathBuf)>,
    unwritten: Vec<u8>,
    unnoted_ticks: u64,
    flushed: Instant,
}

impl Journal {
    pub fn new(plan: &Plan) -> Result<Self> {
        let info = &plan.plugin.info;
        let events = info.events.iter().map(|event| event.name.clone()).collect();
        let header = Header {
            game: info.name.clone(),
            revision: info.revision,
            seed: plan.seed,
            buttons: info.buttons.clone(),
            events,
        };
        let unwritten = rmp_serde::to_vec_named(&header)?;
        Ok(Self { files: Vec::new(), unwritten, unnoted_ticks: 0, flushed: Instant::now() })
    }

    /// Adds a file to write to. That must be before the first round.
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let file = File::create(path)
            .and_then(|mut file| file.write_all(&[SIGNATURE, &[VERSION]].concat()).map(|()| file));
        self.files.push((file.with_context(|| cannot_write(path))?, path.to_owned()));
        Ok(())
    }

    pub fn note(&mut self, record: &Record) -> Result<()> {
        self.note_ticks()?;
        Ok(rmp_serde::encode::write_named(&mut self.unwritten, record)?)
    }

    /// Counts a tick that is about to be played. What is written is then whole up to the one before.
    pub fn tick(&mut self) -> Result<()> {
        if self.flushed.elapsed() > FLUSH_PERIOD {
            self.flush()?;
        }
        self.unnoted_ticks += 1;
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.note_ticks()?;
        let mut member = GzEncoder::new(Vec::new(), Compression::default());
        member.write_all(&std::mem::take(&mut self.unwritten))?;
        let member = member.finish()?;
        self.flushed = Instant::now();
        self.files
            .iter_mut()
            .try_for_each(|(file, path)| file.write_all(&member).with_context(|| cannot_write(path)))
    }

    fn note_ticks(&mut self) -> Result<()> {
        match std::mem::take(&mut self.unnoted_ticks) {
            0 => Ok(()),
            ticks => self.note(&Record::Ticks(ticks)),
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
