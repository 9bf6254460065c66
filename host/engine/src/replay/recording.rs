//! A replay file: an outline of it, from which any one round can be read.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::{Places, Seat};

use super::members::{Members, Place};
use crate::bot::RadioMessage;
use crate::content::SearchPath;
use crate::journal::{Header, Record, SIGNATURE, VERSION, closing_member};
use crate::plots::Reading;
use crate::plugin::{self, Events, Plugin, Source};
use crate::report::{Fault, RoundReport};
use crate::script::LuaGame;
use crate::state::{MatchInput, MatchState, ModAction, RoundStart, Seats, ranked};
use crate::wording::one_line;

/// A replay file that has been found sound, and the game to play it on.
pub struct Recording {
    /// The game as it is today.
    pub plugin: Arc<Plugin>,
    /// The game as it was.
    pub header: Header,
    /// At least one.
    pub rounds: Vec<RoundOutline>,
    /// False if the recording stops before the match did.
    pub is_whole: bool,
    /// Whether it holds all that the bots sent each other, as formats 1 and 2 may not.
    pub has_radio: bool,
    /// As the match ended, from format 3 on.
    pub(super) last_seats: Option<Seats>,
    version: u8,
    name: String,
    file: Arc<Mutex<BufReader<Box<dyn Seekable>>>>,
}

trait Seekable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Seekable for T {}

/// What is known of a round without reading it.
#[derive(Clone, Debug)]
pub struct RoundOutline {
    /// From 1.
    pub number: u32,
    /// How long it was.
    pub ticks: u64,
    /// Those that anybody plays in, at the start or later.
    pub seats: BTreeSet<Seat>,
    /// `None` if the recording stops within it.
    pub result: Option<RoundReport>,
    /// The bots' failures in it.
    pub faults: Vec<Fault>,
    place: Place,
    /// Of the version of the game that it was played on, unless that is the first.
    game: Option<Place>,
}

/// One round's inputs, and what came of them.
#[derive(Clone, Debug)]
pub struct RecordedRound {
    /// The game to play it on, which is the recording's unless a saved file changed it during the match.
    pub plugin: Arc<Plugin>,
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
    /// Each with the number of ticks played by then, and the bot's seat.
    pub readings: Vec<(u64, Option<Seat>, Reading)>,
    /// By the tick of a think that a mod acted after: how many of the inputs came before it.
    pub inputs_before_think: BTreeMap<u64, usize>,
    /// `None` if the recording stops within it.
    pub result: Option<RoundReport>,
    /// The bots' failures in it.
    pub faults: Vec<Fault>,
}

impl Recording {
    /// What its players saw it as.
    pub fn title(&self) -> String {
        one_line(self.header.title.as_ref().unwrap_or(&self.plugin.info.title), 60)
    }

    /// Checks a replay of any format, which messages call `name`. `find` is asked for its game.
    pub fn read(
        name: &str,
        file: impl Read + Seek + Send + 'static,
        find: impl FnOnce(&Header) -> Result<Arc<Plugin>>,
    ) -> Result<Self> {
        let file = Arc::new(Mutex::new(BufReader::new(Box::new(file) as Box<dyn Seekable>)));
        let (mut reader, mut start) = (file.lock().expect("nobody else has it"), Vec::new());
        let read = (&mut *reader).take(SIGNATURE.len() as u64 + 1).read_to_end(&mut start);
        read.with_context(|| format!("cannot read {name}"))?;
        let Some(&[version]) = start.strip_prefix(SIGNATURE) else { bail!("{name} is not a Cabinet replay") };
        ensure!(
            (1..=VERSION).contains(&version),
            "{name} has format {version}, and this Cabinet reads up to format {VERSION}"
        );

        let (mut members, damaged) = (Members::new(&mut *reader), || format!("{name} is damaged"));
        let first = members.next().and_then(|first| first.context("it ends before its first round"));
        let (_, header): (_, Header) = first.with_context(damaged)?;
        // The name is the file's say, and must never be taken for the path of a library.
        ensure!(plugin::is_game_name(&header.game), damaged());
        let needs = || format!("{name} needs the game '{}'", header.game);
        let plugin =
            find(&header).with_context(needs)?.with_buttons(&header.added_buttons).with_context(damaged)?;
        ensure!(plugin.info.name == header.game, "{}, not '{}'", needs(), plugin.info.name);

        let (rounds, is_whole, last_seats) = Default::default();
        let (has_radio, name, file) = (version > 1, name.to_owned(), file.clone());
        let mut recording =
            Self { plugin, header, rounds, is_whole, has_radio, last_seats, version, name, file };
        recording.outline(members).with_context(damaged)?;
        ensure!(!recording.rounds.is_empty(), "{} holds no round", recording.name);
        Ok(recording)
    }

    /// Reads the round at this index.
    pub fn round(&self, index: usize) -> Result<Arc<RecordedRound>> {
        let round = self.read_round(&self.rounds[index]);
        round.map(Arc::new).with_context(|| format!("{} has changed since it was opened", self.name))
    }

    /// A smaller file, which has the rounds at these indices and perhaps a few more.
    pub fn excerpt(&self, rounds: RangeInclusive<usize>) -> Result<Vec<u8>> {
        let mut file = self.file.lock().expect("reading a round doesn't panic");
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
        let (mut starts, header) = (BTreeSet::new(), SIGNATURE.len() as u64 + 1);
        file.seek(SeekFrom::Start(header))?;
        let mut members = Members::new(&mut *file);
        starts.extend(members.next::<Header>()?.map(|(place, _)| place.member));
        while let Some((place, record)) = members.next()? {
            starts.insert(place.member);
            if matches!(record, Record::RoundEnd(..)) {
                members.end_round(place)?;
            }
        }
        let (first, after) = (&self.rounds[*rounds.start()], self.rounds.get(rounds.end() + 1));
        let played = first.place.member..after.map_or(u64::MAX, |it| it.place.member);
        let is_needed = |start| {
            start == header || played.contains(&start) || first.game.is_some_and(|it| it.member == start)
        };
        let ends = starts.iter().skip(1).copied().chain([bytes.len() as u64]);
        let needed = starts.iter().zip(ends).filter(|(start, _)| is_needed(**start));
        let mut excerpt = bytes[..header as usize].to_vec();
        needed.for_each(|(&start, end)| excerpt.extend(&bytes[start as usize..end as usize]));
        excerpt.extend(after.map(|_| closing_member()).transpose()?.unwrap_or_default());
        Ok(excerpt)
    }

    fn outline(&mut self, mut members: Members<impl BufRead + Seek>) -> Result<()> {
        let mut game = None;
        while let Some((place, record)) = members.next()? {
            match (record, self.rounds.last_mut().filter(|round| round.result.is_none())) {
                (Record::Input(MatchInput::Round(RoundStart { number, setup, empty, .. })), _) => {
                    self.drop_abandoned_round();
                    ensure!(
                        self.rounds.last().is_none_or(|last| last.number < number),
                        "round {number} comes twice"
                    );
                    let seats =
                        Seat::all().take(setup.players.len()).filter(|it| !empty.contains(it)).collect();
                    self.rounds.push(RoundOutline {
                        number,
                        ticks: 0,
                        seats,
                        result: None,
                        faults: Vec::new(),
                        place,
                        game,
                    });
                }
                (Record::Input(MatchInput::Join(seat, _)), Some(round)) => _ = round.seats.insert(seat),
                (Record::Ticks(ticks), Some(round)) => round.ticks = round.ticks.saturating_add(ticks),
                (Record::RoundEnd(result, faults), Some(round)) => {
                    members.end_round(place)?;
                    (round.result, round.faults) = (Some(result), faults);
                }
                // A game that stands in for the recorded one does so throughout.
                (Record::Game(_), _) if self.plugin.info.revision == self.header.revision => {
                    game = Some(place)
                }
                (Record::RadioEnds, _) => self.has_radio = false,
                (Record::Seats(seats), _) => self.last_seats = Some(seats),
                (Record::MatchEnd, _) => {
                    // A match's only round can still be watched.
                    if self.rounds.len() > 1 {
                        self.drop_abandoned_round();
                    }
                    self.is_whole = true;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn drop_abandoned_round(&mut self) {
        self.rounds.pop_if(|round| round.result.is_none());
    }

    fn read_round(&self, outline: &RoundOutline) -> Result<RecordedRound> {
        let mut file = self.file.lock().expect("reading a round doesn't panic");
        let plugin =
            match outline.game.map(|place| Members::at(&mut *file, place)?.next()).transpose()?.flatten() {
                Some((_, Record::Game(files))) => LuaGame::unpack(
                    &self.header.game,
                    &files,
                    Source::Replay,
                    &SearchPath::bare(self.plugin.system()),
                )?,
                _ => self.plugin.clone(),
            };
        let mut members = Members::at(&mut *file, outline.place)?;
        let Some((_, Record::Input(MatchInput::Round(start)))) = members.next()? else {
            bail!("round {} is gone", outline.number)
        };
        let (inputs, ticks, events, radio, readings, inputs_before_think, result, faults) =
            Default::default();
        let mut round = RecordedRound {
            plugin,
            start,
            inputs,
            ticks,
            events,
            radio,
            readings,
            inputs_before_think,
            result,
            faults,
        };
        while let Some((_, record)) = members.next()? {
            match record {
                Record::Input(MatchInput::Round(_)) | Record::RoundEnd(..) | Record::MatchEnd => break,
                Record::Input(input) => round.inputs.push((round.ticks, self.with_todays_buttons(input))),
                // A match that is still played has written more by now.
                Record::Ticks(ticks) if round.ticks.saturating_add(ticks) > outline.ticks => break,
                Record::Ticks(ticks) => round.ticks = round.ticks.saturating_add(ticks),
                Record::Events(events) => round.events.push((round.ticks, events)),
                Record::Radio(messages) => _ = round.radio.insert(round.ticks, messages),
                Record::Plot(seat, reading) => round.readings.push((round.ticks, seat, reading)),
                Record::Thought => _ = round.inputs_before_think.insert(round.ticks, round.inputs.len()),
                Record::Game(_) | Record::RadioEnds | Record::Seats(_) => {}
            }
        }
        (round.result, round.faults) = (outline.result.clone(), outline.faults.clone());
        if self.version == 1 {
            round.upgrade(&self.header);
        }
        Ok(round)
    }

    fn with_todays_buttons(&self, mut input: MatchInput) -> MatchInput {
        if let MatchInput::Hold(_, held) | MatchInput::Mod(ModAction::Buttons(_, held)) = &mut input {
            *held = held
                .indices()
                .filter_map(|bit| self.plugin.info.button(self.header.buttons.get(bit)?))
                .collect();
        }
        input
    }
}

impl RecordedRound {
    /// Starts it, from where the round before it ended.
    pub(super) fn begin(&self, state: &mut MatchState) -> Result<()> {
        if !Arc::ptr_eq(state.plugin(), &self.plugin) {
            state.change_game(self.plugin.clone());
        }
        state.apply(&MatchInput::Round(self.start.clone()))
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
