use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::{Places, Seat};

use super::members::{self, MOST_BYTES};
use crate::bot::RadioMessage;
use crate::journal::{Header, Record, SIGNATURE, VERSION};
use crate::plugin::{self, Events, Plugin};
use crate::report::{Fault, RoundReport};
use crate::state::{MatchInput, ModAction, RoundStart, ranked};

/// A replay file's contents, and the game to play them on.
pub struct Recording {
    /// The game as it is today.
    pub plugin: Arc<Plugin>,
    /// The game as it was.
    pub header: Header,
    /// At least one.
    pub rounds: Vec<Arc<RecordedRound>>,
    /// False if the recording stops before the match did.
    pub is_whole: bool,
    /// Whether it holds all that the bots sent each other.
    pub has_radio: bool,
}

/// One round's inputs, and what came of them.
#[derive(Clone, Debug)]
pub struct RecordedRound {
    /// What it was made from.
    pub start: RoundStart,
    /// Each with the number of ticks that came before it.
    pub inputs: Vec<(u64, MatchInput)>,
    /// How long it was.
    pub ticks: u64,
    /// Each batch with the number of ticks played by then.
    pub events: Vec<(u64, Events)>,
    /// What the bots sent, by the tick of the think.
    pub radio: BTreeMap<u64, Vec<RadioMessage>>,
    /// By the tick of a think that a mod acted after: how many of the inputs came before it.
    pub inputs_before_think: BTreeMap<u64, usize>,
    /// `None` if the recording stops within it.
    pub result: Option<RoundReport>,
    /// The bots' failures in it.
    pub faults: Vec<Fault>,
}

impl Recording {
    /// Reads a replay of any format. `find` is given the name of its game.
    pub fn open(path: &Path, find: impl FnOnce(&str) -> Result<Arc<Plugin>>) -> Result<Self> {
        let name = path.display();
        let mut file = Vec::new();
        let read =
            std::fs::File::open(path).and_then(|opened| opened.take(MOST_BYTES).read_to_end(&mut file));
        read.with_context(|| format!("cannot read {name}"))?;
        let Some([version, members @ ..]) = file.strip_prefix(SIGNATURE) else {
            bail!("{name} is not a Cabinet replay")
        };
        ensure!(
            (1..=VERSION).contains(version),
            "{name} has format {version}, and this Cabinet reads up to format {VERSION}"
        );

        let damaged = || format!("{name} is damaged");
        let bytes = members::unpack(members).with_context(damaged)?;
        let mut rest = bytes.as_slice();
        let header: Header = rmp_serde::from_read(&mut rest)
            .ok()
            .context("it ends before its first round")
            .with_context(damaged)?;
        // The name is the file's say, and must never be taken for the path of a library.
        ensure!(plugin::is_game_name(&header.game), damaged());
        let needs = || format!("{name} needs the game '{}'", header.game);
        let plugin = find(&header.game).with_context(needs)?;
        ensure!(plugin.info.name == header.game, "{}, not '{}'", needs(), plugin.info.name);

        let mut recording =
            Self { plugin, header, rounds: Vec::new(), is_whole: false, has_radio: *version > 1 };
        while !rest.is_empty() {
            recording.add(rmp_serde::from_read(&mut rest).with_context(damaged)?);
        }
        ensure!(!recording.rounds.is_empty(), "{name} holds no round");
        if *version == 1 {
            recording.rounds.iter_mut().for_each(|round| Arc::make_mut(round).upgrade(&recording.header));
        }
        Ok(recording)
    }

    fn add(&mut self, record: Record) {
        let open = self.rounds.last_mut().filter(|round| round.result.is_none()).map(Arc::make_mut);
        match (record, open) {
            (Record::Input(MatchInput::Round(start)), _) => {
                self.drop_abandoned_round();
                let (inputs, ticks, events, radio, inputs_before_think, result, faults) = Default::default();
                self.rounds.push(Arc::new(RecordedRound {
                    start,
                    inputs,
                    ticks,
                    events,
                    radio,
                    inputs_before_think,
                    result,
                    faults,
                }));
            }
            (Record::MatchEnd, _) => {
                if self.rounds.len() > 1 {
                    self.drop_abandoned_round();
                }
                self.is_whole = true;
            }
            (Record::Input(mut input), Some(round)) => {
                if let MatchInput::Hold(_, held) = &mut input {
                    let today = held
                        .indices()
                        .filter_map(|bit| self.plugin.info.button(self.header.buttons.get(bit)?));
                    *held = today.collect();
                }
                round.inputs.push((round.ticks, input));
            }
            (Record::Ticks(ticks), Some(round)) => round.ticks = round.ticks.saturating_add(ticks),
            (Record::Events(events), Some(round)) => round.events.push((round.ticks, events)),
            (Record::Radio(messages), Some(round)) => _ = round.radio.insert(round.ticks, messages),
            (Record::Thought, Some(round)) => {
                _ = round.inputs_before_think.insert(round.ticks, round.inputs.len())
            }
            (Record::RadioEnds, _) => self.has_radio = false,
            (Record::RoundEnd(result, faults), Some(round)) => {
                (round.result, round.faults) = (Some(result), faults)
            }
            // What came between rounds shows in how the next one starts.
            (_, None) => {}
        }
    }

    fn drop_abandoned_round(&mut self) {
        self.rounds.pop_if(|round| round.result.is_none());
    }
}

impl RecordedRound {
    /// Whether anybody plays in this seat, at the start or later.
    pub fn has_seat(&self, seat: Seat) -> bool {
        let joins =
            self.inputs.iter().any(|(_, input)| matches!(input, MatchInput::Join(it, _) if *it == seat));
        joins || (seat.index() < self.start.setup.players.len() && !self.start.empty.contains(&seat))
    }

    /// Whether a mod changed this seat's buttons at any time up to a tick.
    pub fn has_filtered(&self, seat: Seat, until: u64) -> bool {
        let mut so_far = self.inputs.iter().take_while(|(tick, _)| *tick <= until);
        so_far.any(|(_, input)| matches!(input, MatchInput::Mod(ModAction::Buttons(it, _)) if *it == seat))
    }

    /// From format 1.
    fn upgrade(&mut self, header: &Header) {
        self.start.setup.revision = header.revision;
        let Some(places) = self.result.as_ref().and_then(|result| result.places.as_ref()) else { return };
        let is_same = |ruled: Places| ruled.0.iter().flatten().eq(places.0.iter().flatten());
        self.inputs.retain(|(_, input)| match input {
            MatchInput::Mod(ModAction::EndRound(order)) => is_same(ranked(&order.0)),
            _ => true,
        });
    }
}
