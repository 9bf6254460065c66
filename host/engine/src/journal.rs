//! A replay file, as it is written.
//!
//! After [`SIGNATURE`] and a version byte come gzip members, each whole in itself, so that a killed
//! process loses only the last. Together they hold MessagePack: a [`Header`], then [`Record`]s.
//! These types, and those inside them, are the format: a change needs a new version.
//!
//! Version 2 lacks the [`Seats`], games in Lua, sprites, layers, plots, births and mods' buttons, and may drop the radio. Version 1 also lacks all the radio, the marks of thinks, a round's empty seats and its revision, and may hold an `end_round` that came too late.

use std::io::Write;
use std::mem::take;
use std::time::Duration;

use anyhow::{Context, Result};
use cabinet_sdk::{Buttons, Seat};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use crate::bot::RadioMessage;
use crate::content::GameFiles;
use crate::nursery::Nursery;
use crate::plots::{PlotSheet, Plots, Reading};
use crate::plugin::{AddedButton, Events, Plugin};
use crate::report::{Fault, RoundReport};
use crate::state::{MatchInput, MatchState, ModAction, Seats};
use crate::system::{Output, System};
use crate::trace::Trace;

/// What every replay starts with.
pub const SIGNATURE: &[u8] = b"Cabinet replay\n";
/// The format that is written. All earlier ones are read.
pub const VERSION: u8 = 3;

const FLUSH_PERIOD: Duration = Duration::from_millis(500);
/// A member is closed after the tick that fills it, and only after a flood of records within one.
const FULL_MEMBER: usize = 1 << 20;
const LARGEST_MEMBER: usize = 64 << 20;

/// How far a file may still unpack. The writer keeps within it, so a file that doesn't is no replay.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    for_round: u64,
    /// For the ends of all rounds, which a reader keeps.
    for_results: u64,
}

impl Allowance {
    /// What each round starts with.
    pub const FREE_BYTES: u64 = 256 << 20;
    const PER_PACKED_BYTE: u64 = 64;
    /// About what a record takes in memory.
    const RECORD_BYTES: u64 = 64;

    pub fn earn(&mut self, packed_bytes: usize) {
        self.for_round += Self::PER_PACKED_BYTE * packed_bytes as u64;
        self.for_results += Self::PER_PACKED_BYTE * packed_bytes as u64;
    }

    /// Says whether there was enough.
    pub fn spend(&mut self, records: u64, bytes: usize) -> bool {
        let left = self.for_round.checked_sub(Self::RECORD_BYTES * records + bytes as u64);
        left.map(|left| self.for_round = left).is_some()
    }

    /// The same for the record that ends a round, once it is paid for as any other.
    pub fn end_round(&mut self, bytes: usize) -> bool {
        self.for_round = Self::FREE_BYTES;
        self.for_results.checked_sub(bytes as u64).map(|left| self.for_results = left).is_some()
    }
}

impl Default for Allowance {
    fn default() -> Self {
        Self { for_round: Self::FREE_BYTES, for_results: Self::FREE_BYTES / 8 }
    }
}

/// The game as it was when the match began.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    /// Its name.
    pub game: String,
    /// That of its mode or match file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The revision of its rules.
    pub revision: u32,
    /// The match's seed.
    pub seed: u64,
    /// What the bits of a seat's buttons stood for.
    pub buttons: Vec<String>,
    /// The kinds of event that the game had. Later ones are no sign of a difference.
    pub events: Vec<String>,
    /// Those of them that mods had defined.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub added_buttons: Vec<AddedButton>,
    /// The game itself, if it is in Lua.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<GameFiles>,
}

/// One thing that happened.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    /// An input was taken.
    #[serde(rename = "entry")]
    Input(MatchInput),
    /// The rounds that follow were played on this version of a game in Lua.
    Game(GameFiles),
    /// This many ticks passed.
    Ticks(u64),
    /// What the game told of, to verify it by.
    Events(Events),
    /// What the bots sent at a think, so that one can be run again on all that it heard.
    Radio(Vec<RadioMessage>),
    /// A bot in this seat, or else a mod or the game, added a point to a plot.
    Plot(Option<Seat>, Reading),
    /// In version 2, no more of that was recorded.
    RadioEnds,
    /// The next tick had begun, and any bots had thought, before the inputs that follow. It is only written before a mod's.
    Thought,
    /// A round ended, or was cut short.
    RoundEnd(RoundReport, Vec<Fault>),
    /// Who had played, and their scores, when the match ended.
    Seats(Seats),
    /// The last record, which has a member to itself.
    MatchEnd,
}

/// A match's state, and the journal that all its inputs go to while it is recorded.
pub(crate) struct JournalledState {
    pub state: MatchState,
    /// While the match is traced: the commands and banners that the trace has yet to take.
    pub untraced: Option<Vec<ModAction>>,
    /// The latest round's.
    pub plots: Plots,
    pub plot_sheet: Option<PlotSheet>,
    pub nursery: Nursery,
    journal: Option<Journal>,
}

impl JournalledState {
    pub fn new(state: MatchState) -> Self {
        let (untraced, plots, plot_sheet, nursery, journal) = Default::default();
        Self { state, untraced, plots, plot_sheet, nursery, journal }
    }

    /// Adds a file to write to. That must be before the first round.
    pub fn record_to(&mut self, output: Output, seed: u64, title: String) -> Result<()> {
        let journal =
            self.journal.take().map_or_else(|| Journal::new(self.state.plugin(), seed, title), Ok)?;
        self.journal.insert(journal).add_output(output)
    }

    /// Says whether there was a recording to stop.
    pub fn stop_recording(&mut self) -> bool {
        self.journal.take().is_some()
    }

    #[inline]
    pub fn apply(&mut self, input: MatchInput) -> Result<()> {
        self.state.apply(&input)?;
        if let (Some(untraced), MatchInput::Mod(action)) = (&mut self.untraced, &input)
            && Trace::shows(action)
        {
            untraced.push(action.clone());
        }
        // What comes between rounds shows in how the next one starts.
        let Some(journal) = self.journal.as_mut().filter(|_| self.state.has_round()) else {
            return Ok(());
        };
        if matches!(input, MatchInput::Mod(_)) && take(&mut journal.has_unnoted_think) {
            journal.note(&Record::Thought)?;
        }
        if matches!(input, MatchInput::Round(_)) {
            journal.note_game(self.state.plugin())?;
        }
        journal.note(&Record::Input(input))
    }

    pub fn hold(&mut self, seat: Seat, buttons: Buttons) -> Result<()> {
        let is_new = self.state.held().get(seat.index()) != Some(&buttons);
        if is_new { self.apply(MatchInput::Hold(seat, buttons)) } else { Ok(()) }
    }

    /// With no journal, nothing needs to know which of them are changes.
    #[inline]
    pub fn hold_all(&mut self, mut held: impl Iterator<Item = (Seat, Buttons)>) -> Result<()> {
        match self.journal {
            Some(_) => held.try_for_each(|(seat, buttons)| self.hold(seat, buttons)),
            None => held.try_for_each(|(seat, buttons)| self.state.hold(seat, buttons)),
        }
    }

    #[inline]
    pub fn tick(&mut self) -> Result<()> {
        self.journal.as_mut().map_or(Ok(()), Journal::tick)?;
        self.state.tick()
    }

    /// The inner error is the script's, for having too many plots.
    pub fn plot(&mut self, seat: Option<Seat>, reading: Reading) -> Result<Result<()>> {
        let moment = (self.state.round_number(), self.state.ticks());
        if let Err(refusal) = self.plots.add(moment.1, seat, &reading) {
            return Ok(Err(refusal));
        }
        self.plot_sheet.iter_mut().try_for_each(|sheet| sheet.add(moment, seat, &reading))?;
        self.journal.as_mut().map_or(Ok(()), |journal| journal.note(&Record::Plot(seat, reading))).map(Ok)
    }

    /// Takes down what the game itself has plotted since its last tick began.
    pub fn take_readings(&mut self) -> Result<()> {
        for reading in self.state.take_readings() {
            self.plot(None, reading)?.with_context(|| self.state.plugin().source.to_string())?;
        }
        Ok(())
    }

    /// What has happened since this was last asked, unless nothing has.
    pub fn take_events(&mut self) -> Result<Option<Events>> {
        let events = Some(self.state.take_events()).filter(|events| !events.is_empty());
        if let (Some(journal), Some(events)) = (&mut self.journal, &events) {
            journal.note(&Record::Events(events.clone()))?;
        }
        Ok(events)
    }

    /// The bots have thought, and sent these.
    pub fn note_think(&mut self, messages: &[RadioMessage]) -> Result<()> {
        let Some(journal) = &mut self.journal else { return Ok(()) };
        journal.has_unnoted_think = true;
        if messages.is_empty() { Ok(()) } else { journal.note(&Record::Radio(messages.to_vec())) }
    }

    pub fn end_round(&mut self, round: RoundReport, mut faults: Vec<Fault>) -> Result<()> {
        self.plot_sheet.iter_mut().try_for_each(PlotSheet::flush)?;
        let Some(journal) = &mut self.journal else { return Ok(()) };
        faults.iter_mut().for_each(|fault| fault.message = without_folders(&fault.message));
        journal.has_unnoted_think = false;
        let end = Record::RoundEnd(round, faults);
        journal.unwritten_result = Some(rmp_serde::to_vec_named(&end)?.len());
        journal.note(&end).and_then(|()| journal.flush())
    }

    pub fn end_match(&mut self) -> Result<()> {
        self.plot_sheet.iter_mut().try_for_each(PlotSheet::flush)?;
        let Some(mut journal) = self.journal.take() else { return Ok(()) };
        journal.note(&Record::Seats(self.state.seats().clone()))?;
        journal.flush()?;
        journal.write(&closing_member()?)
    }
}

/// The bytes that a whole replay ends with.
pub(crate) fn closing_member() -> Result<Vec<u8>> {
    member(&rmp_serde::to_vec_named(&Record::MatchEnd)?, Compression::default())
}

fn member(records: &[u8], level: Compression) -> Result<Vec<u8>> {
    const LEVEL_HINT: usize = 8;
    let mut encoder = GzEncoder::new(Vec::new(), level);
    encoder.write_all(records)?;
    let mut member = encoder.finish()?;
    // No checksum covers the header, so every member has the same.
    member[LEVEL_HINT] = 0;
    Ok(member)
}

struct Journal {
    outputs: Vec<Output>,
    unwritten: Vec<u8>,
    unwritten_records: u64,
    /// The size of the record that ends a round, if that is among them.
    unwritten_result: Option<usize>,
    unnoted_ticks: u64,
    /// The unwritten bytes, records and ticks, as the latest tick began.
    whole: (usize, u64, u64),
    has_unnoted_think: bool,
    /// Of the game, as it was last written down.
    revision: u32,
    allowance: Allowance,
    system: &'static dyn System,
    flushed: Duration,
}

impl Journal {
    fn new(plugin: &Plugin, seed: u64, title: String) -> Result<Self> {
        let (game, system) = (&plugin.info, plugin.system());
        let header = Header {
            game: game.name.clone(),
            title: Some(title).filter(|title| *title != game.title),
            revision: game.revision,
            seed,
            buttons: game.buttons.clone(),
            events: game.events.iter().map(|event| event.name.clone()).collect(),
            added_buttons: plugin.added_buttons.clone(),
            files: plugin.game.files().cloned(),
        };
        let unwritten = rmp_serde::to_vec_named(&header)?;
        Ok(Self {
            outputs: Vec::new(),
            unwritten,
            unwritten_records: 1,
            unwritten_result: None,
            unnoted_ticks: 0,
            whole: (0, 0, 0),
            has_unnoted_think: false,
            revision: game.revision,
            allowance: Allowance::default(),
            system,
            flushed: system.now(),
        })
    }

    fn add_output(&mut self, mut output: Output) -> Result<()> {
        output.write(&[SIGNATURE, &[VERSION]].concat()).map(|()| self.outputs.push(output))
    }

    fn note(&mut self, record: &Record) -> Result<()> {
        self.note_ticks()?;
        rmp_serde::encode::write_named(&mut self.unwritten, record)?;
        self.unwritten_records += 1;
        if self.unwritten.len() > LARGEST_MEMBER { self.flush() } else { Ok(()) }
    }

    fn note_game(&mut self, plugin: &Plugin) -> Result<()> {
        let is_new = std::mem::replace(&mut self.revision, plugin.info.revision) != plugin.info.revision;
        plugin.game.files().filter(|_| is_new).map_or(Ok(()), |files| self.note(&Record::Game(files.clone())))
    }

    /// Counts a tick that is about to be played. What is written is then whole up to the one before.
    fn tick(&mut self) -> Result<()> {
        if self.unwritten.len() > FULL_MEMBER || self.system.now() > self.flushed + FLUSH_PERIOD {
            self.flush()?;
        }
        self.whole = (self.unwritten.len(), self.unwritten_records, self.unnoted_ticks);
        self.unnoted_ticks += 1;
        self.has_unnoted_think = false;
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.note_ticks()?;
        (self.flushed, self.whole) = (self.system.now(), (0, 0, 0));
        let (bytes, records) = (take(&mut self.unwritten), take(&mut self.unwritten_records));
        let result = self.unwritten_result.take();
        // What packs too well for the allowance is stored as it is, which always earns enough.
        for level in [Compression::default(), Compression::none()].into_iter().filter(|_| records > 0) {
            let (packed, mut allowance) = (member(&bytes, level)?, self.allowance);
            allowance.earn(packed.len());
            if allowance.spend(records, bytes.len()) && result.is_none_or(|it| allowance.end_round(it)) {
                self.allowance = allowance;
                return self.write(&packed);
            }
        }
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.outputs.iter_mut().try_for_each(|output| output.write(bytes).and_then(|()| output.flush()))
    }

    fn note_ticks(&mut self) -> Result<()> {
        match take(&mut self.unnoted_ticks) {
            0 => Ok(()),
            ticks => self.note(&Record::Ticks(ticks)),
        }
    }
}

/// A match that has failed is kept up to the tick in which it did.
impl Drop for Journal {
    fn drop(&mut self) {
        let length;
        (length, self.unwritten_records, self.unnoted_ticks) = self.whole;
        self.unwritten.truncate(length);
        self.unwritten_result = None;
        _ = self.flush();
    }
}

/// A replay travels, and a whole path would tell of its maker's folders.
fn without_folders(message: &str) -> String {
    let parts = message.split_inclusive(['"', ':', '\n']).map(|part| {
        match part.starts_with(['/', '\\']) || part.starts_with("..") {
            true => part.rsplit(['/', '\\']).next().unwrap_or(part),
            false => part,
        }
    });
    parts.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_fault_keeps_its_file_and_line_but_no_folder() {
        let told = "/home/a b/my.lua:2: 1/0\n  File \"../class/my.py\", line 3\nbots/my.lua:4";
        assert_eq!(super::without_folders(told), "my.lua:2: 1/0\n  File \"my.py\", line 3\nbots/my.lua:4");
    }
}
