use std::io::{ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use flate2::bufread::GzDecoder;

use crate::matches::journal::{Header, Record, SIGNATURE, VERSION};
use crate::matches::{Entry, Fault, Match, Plan, RoundReport, Tape};
use crate::plugin::{self, Events, Plugin};

const MOST_BYTES: u64 = 256 << 20;

/// A replay file's contents, and the game to play them on.
pub struct Recording {
    pub plugin: Arc<Plugin>,
    pub header: Header,
    pub rounds: Vec<RecordedRound>,
    pub faults: Vec<Fault>,
    /// False if the recording stops before the match did.
    pub is_whole: bool,
}

pub struct RecordedRound {
    pub tape: Arc<Tape>,
    /// Each batch with the number of ticks played by then.
    pub events: Vec<(u64, Events)>,
    pub result: Option<RoundReport>,
}

impl Recording {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_with(path, None)
    }

    /// With no plugin given, the game is looked up by its name.
    pub fn open_with(path: &Path, plugin: Option<Arc<Plugin>>) -> Result<Self> {
        let name = path.display();
        let mut file = Vec::new();
        let read =
            std::fs::File::open(path).and_then(|opened| opened.take(MOST_BYTES).read_to_end(&mut file));
        read.with_context(|| format!("cannot read {name}"))?;
        let Some([version, members @ ..]) = file.strip_prefix(SIGNATURE) else {
            bail!("{name} is not a Cabinet replay")
        };
        ensure!(*version == VERSION, "{name} has format {version}, and this Cabinet reads format {VERSION}");

        let damaged = || format!("{name} is damaged");
        let bytes = unzip(members).with_context(damaged)?;
        let mut rest = bytes.as_slice();
        let header: Header = rmp_serde::from_read(&mut rest)
            .ok()
            .context("it ends before its first round")
            .with_context(damaged)?;
        let game =
            || plugin::find(&header.game).with_context(|| format!("{name} needs the game '{}'", header.game));
        // The name is the file's say, and must never be taken for the path of a library.
        ensure!(plugin::is_game_name(&header.game), damaged());
        let plugin = plugin.map_or_else(game, Ok)?;
        ensure!(
            plugin.info.name == header.game,
            "{name} needs the game '{}', not '{}'",
            header.game,
            plugin.info.name
        );

        let mut recording = Self { plugin, header, rounds: Vec::new(), faults: Vec::new(), is_whole: false };
        while !rest.is_empty() {
            recording.add(rmp_serde::from_read(&mut rest).with_context(damaged)?);
        }
        ensure!(!recording.rounds.is_empty(), "{name} holds no round");
        Ok(recording)
    }

    /// A match with no bots and no mods, at the start of the round at this index.
    pub fn start(&self, index: usize, ticks: Option<u64>) -> Result<Match> {
        let mut game =
            Match::new(Plan { rounds: Some(1), ticks, ..Plan::bare(self.plugin.clone(), self.header.seed) })?;
        game.start_tape(self.rounds[index].tape.clone()).map(|()| game)
    }

    fn add(&mut self, record: Record) {
        match (record, self.rounds.last_mut()) {
            (Record::Entry(Entry::Round { number, setup, scores }), _) => {
                // A round that was started over doesn't count.
                self.rounds.pop_if(|round| round.result.is_none());
                let tape = Arc::new(Tape { number, setup, scores, entries: Vec::new(), ticks: 0 });
                self.rounds.push(RecordedRound { tape, events: Vec::new(), result: None });
            }
            (Record::MatchEnd, _) => self.is_whole = true,
            (Record::Entry(mut entry), Some(round)) => {
                if let Entry::Hold(_, held) = &mut entry {
                    let today = held
                        .indices()
                        .filter_map(|bit| self.plugin.info.button(self.header.buttons.get(bit)?));
                    *held = today.collect();
                }
                let tape = Arc::make_mut(&mut round.tape);
                tape.entries.push((tape.ticks, entry));
            }
            (Record::Ticks(ticks), Some(round)) => {
                let tape = Arc::make_mut(&mut round.tape);
                tape.ticks = tape.ticks.saturating_add(ticks);
            }
            (Record::Events(events), Some(round)) => round.events.push((round.tape.ticks, events)),
            (Record::RoundEnd(result, faults), Some(round)) => {
                round.result = Some(result);
                self.faults.extend(faults);
            }
            // What mods did before the first round shows in its opening scores.
            (_, None) => {}
        }
    }
}

/// A last member that was only partly written is left out.
fn unzip(mut members: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while !members.is_empty() {
        let whole = bytes.len();
        match GzDecoder::new(&mut members).take(MOST_BYTES + 1 - whole as u64).read_to_end(&mut bytes) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                bytes.truncate(whole);
                break;
            }
            read => _ = read?,
        }
        ensure!(bytes.len() as u64 <= MOST_BYTES, "it is over the limit of 256 MiB");
    }
    Ok(bytes)
}
