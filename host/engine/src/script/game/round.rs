//! A round of a game in Lua, with a default for each function that the game leaves out.

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use cabinet_sdk::description::{Message, RoundSetup};
use cabinet_sdk::{
    Buttons, Color, Cost, Error, Figure, Font, Image, Layer, Look, Observation, Places, Player, Point, Rect,
    Rng, Seat, SeenMark, Stage, Status, Teams,
};
use mlua::Value;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::canvas::Surface;
use super::code::Code;
use super::info::StageFields;
use super::machine::{Hook, Machine, Snapshot};
use super::{fields, results};
use crate::bot::ADDED_KEYS;
use crate::plots::Reading;
use crate::plugin::{Events, Packed, Round};
use crate::script::data::worded;
use crate::script::wire::Packing;
use crate::sprite::number_of;
use crate::wording::unknown;

const NO_IMAGINE: &str = "this game hides things and has no imagine function, so nobody can look ahead in it";

#[derive(Clone)]
pub struct LuaRound {
    code: Arc<Code>,
    snapshot: Snapshot,
    progress: Progress,
    /// Its prints would pass for the real round's.
    is_imagined: bool,
    outcome: OnceCell<Option<Places>>,
    camera: Cell<Point>,
    readings: Vec<Reading>,
    /// Why it is of no further use.
    failure: RefCell<Option<String>>,
}

/// What the host keeps beside the game's own state.
#[derive(Clone, Serialize, Deserialize)]
struct Progress {
    stage: Stage,
    ticks: u64,
    /// By seat.
    is_taken: Vec<bool>,
    teams: Teams,
    /// From a call that has nobody to tell, until the next that has.
    untold: Events,
}

#[derive(Serialize)]
struct Seated<'a> {
    seat: Seat,
    #[serde(flatten)]
    player: &'a Player,
    color: i64,
}

impl LuaRound {
    pub fn new(code: Arc<Code>, setup: &RoundSetup) -> Result<Self> {
        let mut round = Self::blank(code, setup)?;
        let players =
            Vec::from_iter(Seat::all().zip(&setup.players).map(|(seat, player)| round.seated(seat, player)));
        let arena = setup.arena.replace("\r\n", "\n");
        round.change(Hook::New, &json!({ "players": players, "arena": arena }))?;
        if round.code.has(Hook::Stage) {
            let usual = round.code.info.stage;
            round.progress.stage =
                round.read(Hook::Stage, &(), |stage| worded::<StageFields>(stage)?.or(usual))?;
        }
        Ok(round)
    }

    /// With no state yet.
    pub fn blank(code: Arc<Code>, setup: &RoundSetup) -> Result<Self> {
        let rules = fields::complete_rules(&code.info.description.rules, &setup.rules).map_err(refusal)?;
        let progress = Progress {
            stage: code.info.stage.or(StageFields::default())?,
            ticks: 0,
            is_taken: vec![true; setup.players.len()],
            teams: Teams::new(if code.info.description.teams { &setup.players } else { &[] }),
            untold: Events::default(),
        };
        Ok(Self::of(code, Snapshot::blank(random_state(setup.seed), Packed::of(&rules)?), progress))
    }

    pub fn restore(code: Arc<Code>, saved: &Packed) -> Result<Self> {
        let (Packed(state), random, rules, progress) = saved.decode()?;
        Ok(Self::of(code, Snapshot { state: state.into(), random, rules: Arc::new(rules) }, progress))
    }

    fn of(code: Arc<Code>, snapshot: Snapshot, progress: Progress) -> Self {
        Self {
            code,
            snapshot,
            progress,
            is_imagined: false,
            outcome: OnceCell::new(),
            camera: Cell::default(),
            readings: Vec::new(),
            failure: RefCell::new(None),
        }
    }

    /// Calls `draw` or `draw_badge` on an image.
    pub fn paint(&self, hook: Hook, argument: &impl Serialize, area: Rect, image: &mut Image) -> Result<()> {
        let argument = Packed::of(argument)?;
        self.with_machine(hook, |machine| {
            let lent = std::mem::replace(image, Image::new(0, 0));
            let (camera, scrolled) = Default::default();
            machine.context.painter.surface.replace(Some(Surface { image: lent, area, camera, scrolled }));
            let drawn = machine.look(hook, &self.snapshot, self.public_random(), &argument.0);
            let surface = machine.context.painter.surface.take().context("the game has kept the canvas")?;
            self.camera.set(surface.scrolled);
            *image = surface.image;
            machine.context.painter.warnings.take().into_iter().for_each(|it| self.code.warn(machine, it));
            drawn.map(drop)
        })
    }

    /// The slips that would otherwise pass unseen.
    pub fn warnings(&self) -> Result<Vec<Error>> {
        let key: Option<String> = self.read(Hook::HiddenKey, &(), worded)?;
        let hidden = key.map(|key| match ADDED_KEYS.contains(&&*key) {
            true => format!("bots can't see the game's {key}, because view.{key} is the host's; rename it"),
            false => format!("bots can't see the mods' {key}, because view.{key} is the game's; rename it"),
        });
        Ok(self.code.slips.iter().chain(&hidden).map(Error::new).collect())
    }

    fn change(&mut self, hook: Hook, argument: &impl Serialize) -> Result<()> {
        self.change_packed(hook, &Packed::of(argument)?)
    }

    fn change_packed(&mut self, hook: Hook, argument: &Packed) -> Result<()> {
        let mut changed = self.snapshot.clone();
        let (events, readings) =
            self.with_machine(hook, |machine| machine.change(hook, &mut changed, &argument.0))?;
        (self.snapshot, self.outcome) = (changed, OnceCell::new());
        self.progress.untold.extend(&events);
        self.readings.extend(readings);
        Ok(())
    }

    fn look<T>(
        &self,
        hook: Hook,
        argument: &Packed,
        take: impl FnOnce(&Machine, Value) -> Result<T>,
    ) -> Result<T> {
        self.with_machine(hook, |machine| {
            let returned = machine.look(hook, &self.snapshot, self.public_random(), &argument.0)?;
            take(machine, returned).map_err(|error| self.code.blame(machine, hook, &error))
        })
    }

    /// For a hook whose result is data.
    fn read<T>(
        &self,
        hook: Hook,
        argument: &impl Serialize,
        convert: impl FnOnce(serde_json::Value) -> Result<T>,
    ) -> Result<T> {
        self.look(hook, &Packed::of(argument)?, |machine, returned| match returned {
            Value::Nil => convert(serde_json::Value::Null),
            _ => convert(machine.sandbox.pack(&returned, Packing::FROM_GAME)?.to_json()?),
        })
    }

    fn is_true(&self, hook: Hook, argument: &impl Serialize) -> Result<bool> {
        self.look(hook, &Packed::of(argument)?, |_, returned| {
            Ok(!matches!(returned, Value::Nil | Value::Boolean(false)))
        })
    }

    /// Where somebody else has chosen the argument, an error refuses it. Any other is the end of the round.
    fn with_machine<T>(&self, hook: Hook, work: impl FnOnce(&mut Machine) -> Result<T>) -> Result<T> {
        if let Some(failure) = &*self.failure.borrow() {
            return Err(anyhow!("{failure}"));
        }
        self.code.machines.with(|machine| {
            machine.sandbox.set_heard(!self.is_imagined);
            let done = work(machine);
            if done.is_ok() && machine.has_refused_change {
                self.code.warn(
                    machine,
                    format!("{} has caught the error for a change that it may not make", hook.name()),
                );
            }
            done.map_err(|error| {
                let may_refuse = matches!(hook, Hook::New | Hook::Join | Hook::Command | Hook::Query);
                if may_refuse && !machine.has_refused_change {
                    return machine.context.refusal.take().map_or_else(|| refusal(error), Into::into);
                }
                self.failure.replace(Some(format!("{error:#}")));
                error
            })
        })
    }

    /// What only looks at the round must neither use up its random numbers nor give them away.
    fn public_random(&self) -> [u64; 4] {
        random_state(self.progress.ticks)
    }

    fn seated<'a>(&self, seat: Seat, player: &'a Player) -> Seated<'a> {
        Seated { seat, player, color: number_of(self.progress.teams.color(seat)) }
    }

    fn tell(&mut self, events: &mut Events) {
        events.extend(&self.progress.untold);
        self.progress.untold.clear();
    }

    fn take_seat(&mut self, seat: Seat, is_taken: bool) {
        let seats = &mut self.progress.is_taken;
        seats.resize(seats.len().max(seat.index() + 1), false);
        (seats[seat.index()], self.outcome) = (is_taken, OnceCell::new());
    }

    fn places(&self) -> Result<Option<&Places>> {
        if self.outcome.get().is_none() && self.code.has(Hook::Outcome) {
            let places = self.read(Hook::Outcome, &(), |returned| match returned {
                serde_json::Value::Null | serde_json::Value::Bool(false) => Ok(None),
                _ => results::places(&returned, &self.progress.is_taken).map(Some),
            })?;
            self.outcome.get_or_init(|| places);
        }
        Ok(self.outcome.get().and_then(Option::as_ref))
    }
}

impl Round for LuaRound {
    fn stage(&self) -> Result<Stage> {
        Ok(self.progress.stage)
    }

    fn join(&mut self, seat: Seat, player: &Player) -> Result<()> {
        ensure!(self.code.has(Hook::Join), Error::new("this game seats players only between rounds"));
        self.change(Hook::Join, &json!(self.seated(seat, player))).map(|()| self.take_seat(seat, true))
    }

    fn leave(&mut self, seat: Seat) -> Result<()> {
        self.take_seat(seat, false);
        if self.code.has(Hook::Leave) { self.change(Hook::Leave, &seat) } else { Ok(()) }
    }

    fn command(&mut self, command: &Packed, events: &mut Events) -> Result<()> {
        check_message("command", &self.code.info.description.commands, command, false).map_err(refusal)?;
        self.change_packed(Hook::Command, command).map(|()| self.tell(events))
    }

    fn tick(&mut self, held: &[Buttons], events: &mut Events) -> Result<()> {
        // Nobody takes those of a copy.
        self.readings.clear();
        let known = (1u64 << self.code.info.description.buttons.len()) - 1;
        self.change(Hook::Tick, &Vec::from_iter(held.iter().map(|held| u64::from(held.0) & known)))?;
        self.progress.ticks += 1;
        self.tell(events);
        Ok(())
    }

    fn take_readings(&mut self) -> Vec<Reading> {
        std::mem::take(&mut self.readings)
    }

    fn outcome(&self) -> Result<Option<Places>> {
        Ok(self.places()?.cloned())
    }

    fn is_alive(&self, seat: Seat) -> Result<bool> {
        if self.code.has(Hook::IsAlive) {
            self.is_true(Hook::IsAlive, &seat)
        } else {
            Ok(self.status(seat)?.alive)
        }
    }

    fn lives_until_it_loses(&self, seat: Seat) -> Result<bool> {
        let says_nothing = |status: serde_json::Value| Ok(status.get("alive").is_none());
        Ok(!self.code.has(Hook::IsAlive)
            && (!self.code.has(Hook::Status) || self.read(Hook::Status, &seat, says_nothing)?))
    }

    fn status(&self, seat: Seat) -> Result<Status> {
        let mut usual = results::usual_status(seat, self.progress.teams.color(seat), self.places()?);
        if self.code.has(Hook::IsAlive) {
            usual.alive = self.is_alive(seat)?;
        }
        if !self.code.has(Hook::Status) {
            return Ok(usual);
        }
        self.read(Hook::Status, &seat, |returned| {
            results::status(returned, usual, &self.code.info.description.sides)
        })
    }

    fn write_view(&self, viewer: Option<Seat>, out: &mut Vec<u8>) -> Result<()> {
        let hook = if self.code.has(Hook::View) { Hook::View } else { Hook::WholeState };
        self.look(hook, &Packed::of(&viewer)?, |machine, view| {
            let view = machine.sandbox.pack(&view, Packing::FROM_GAME)?.into_map();
            out.extend(view.context("a view is a table of named values, such as { x = 3 }")?.0);
            Ok(())
        })
    }

    fn query(&self, seat: Seat, query: &Packed) -> Result<(Packed, Cost)> {
        check_message("query", &self.code.info.description.queries, query, true).map_err(refusal)?;
        self.look(Hook::Query, &Packed::list(&[Packed::of(&seat)?, query.clone()]), |machine, answer| {
            let answer = machine.sandbox.pack(&answer, Packing::FROM_GAME)?;
            Ok((answer, Cost(machine.sandbox.meter().spent())))
        })
    }

    fn draw(&self, look: Look<'_>, image: &mut Image) -> Result<()> {
        let area = self.progress.stage.area;
        if look.shows(Layer::Floor) {
            image.canvas(area).clear(Color::BLACK);
        }
        if !self.code.has(Hook::Draw) {
            let font = Font::sized(area.width / 24.0).centered();
            image.canvas(area).text("This game has no draw function.", area.center(), font, Color::WHITE);
            return Ok(());
        }
        self.paint(Hook::Draw, &shown(look), area, image)
    }

    fn camera(&self) -> Point {
        self.camera.get()
    }

    fn has_layers(&self) -> bool {
        self.code.info.has_layers
    }

    fn figures(&self, look: Look<'_>) -> Result<Option<Vec<Figure>>> {
        let read = |figures| if figures == json!([]) { Ok(Vec::new()) } else { worded(figures) };
        self.code.has(Hook::Figures).then(|| self.read(Hook::Figures, &shown(look), read)).transpose()
    }

    fn has_fog(&self) -> Result<Option<bool>> {
        match self.code.has(Hook::HasFog) {
            true => self.is_true(Hook::HasFog, &()).map(Some),
            false => Ok(Some(self.code.may_have_fog)),
        }
    }

    fn sees(&self, seat: Seat, Point { x, y }: Point) -> Result<bool> {
        if self.code.has(Hook::Sees) { self.is_true(Hook::Sees, &(seat, x, y)) } else { Ok(true) }
    }

    fn hides_places(&self) -> bool {
        self.code.info.description.has_secrets == Some(true) && !self.code.has(Hook::Sees)
    }

    fn observe(&self, seat: Seat, marks: &[SeenMark], into: Observation<'_>) -> Result<()> {
        let Some(layout) = &self.code.info.description.observation else { return Ok(()) };
        let seen = |it: &SeenMark| json!({ "x": it.x, "y": it.y, "width": it.width, "height": it.height, "owner": it.owner() });
        let argument = (seat, Vec::from_iter(marks.iter().map(seen)), results::blank_arrays(layout));
        self.read(Hook::Observe, &argument, |filled| results::fill_arrays(&filled, layout, into))
    }

    fn safety(&self, seat: Seat, held: Buttons, thinks: u32) -> Result<u8> {
        if self.code.has(Hook::Safety) {
            self.read(Hook::Safety, &(seat, held.0, thinks), worded)
        } else {
            Ok(0)
        }
    }

    fn copy(&self) -> Result<Box<dyn Round>> {
        Ok(Box::new(self.clone()))
    }

    fn imagine(&self, seat: Seat, seed: u64) -> Result<Box<dyn Round>> {
        let mut imagined = Self { is_imagined: true, outcome: OnceCell::new(), ..self.clone() };
        imagined.snapshot.random = random_state(seed);
        if self.code.has(Hook::Imagine) {
            imagined.change(Hook::Imagine, &(seat, seed >> 1))?;
        } else {
            ensure!(self.code.info.description.has_secrets == Some(false), Error::new(NO_IMAGINE));
        }
        imagined.progress.untold.clear();
        Ok(Box::new(imagined))
    }

    fn save(&self) -> Result<Packed> {
        let Snapshot { state, random, rules } = &self.snapshot;
        Packed::of(&(serde_bytes::Bytes::new(state), random, &**rules, &self.progress))
    }

    fn own_state(&self) -> Result<Packed> {
        Packed::of(&serde_bytes::Bytes::new(&self.snapshot.state))
    }

    fn has_panicked(&self) -> bool {
        self.failure.borrow().is_some()
    }

    fn note_panic(&self) {
        self.failure.borrow_mut().get_or_insert_with(|| "the game failed earlier in this round".to_owned());
    }
}

impl fmt::Debug for LuaRound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LuaRound").field("ticks", &self.progress.ticks).finish_non_exhaustive()
    }
}

/// A look, as a game is told it.
fn shown(look: Look<'_>) -> serde_json::Value {
    let [floor, pieces, labels] = Layer::ALL.map(|layer| look.shows(layer));
    let skinned = Vec::from_iter(
        (0..look.skinned.iter().map(|it| it.index() + 1).max().unwrap_or(0))
            .map(|it| look.skinned.contains(&Seat::from_index(it))),
    );
    json!({
        "eyes": look.eyes, "progress": look.progress.clamp(0.0, 1.0), "skinned": skinned,
        "layers": { "floor": floor, "pieces": pieces, "labels": labels },
    })
}

pub fn refusal(error: anyhow::Error) -> anyhow::Error {
    Error::new(format!("{error:#}")).into()
}

fn random_state(seed: u64) -> [u64; 4] {
    let mut rng = Rng::new(seed);
    std::array::from_fn(|_| rng.bits())
}

/// Holds a query or a command to the fields that are declared for it.
fn check_message(what: &str, known: &[Message], message: &Packed, may_have_others: bool) -> Result<()> {
    let given = message.to_json()?;
    let only = given.as_object().filter(|only| only.len() == 1).and_then(|only| only.iter().next());
    let (name, arguments) = only.with_context(|| format!("a {what} is a name with its arguments"))?;
    let names = known.iter().map(|message| &message.name);
    let declared =
        &known.iter().find(|it| it.name == *name).ok_or_else(|| unknown(what, name, names))?.fields;
    let arguments =
        arguments.as_object().with_context(|| format!("{name} takes one table of named values"))?;
    if !may_have_others && !declared.is_empty() {
        fields::refuse_strays("field", declared, arguments)?;
    }
    declared.iter().try_for_each(|field| {
        arguments.get(&field.name).map_or(Ok(()), |it| fields::fitted(field, it).map(drop))
    })
}
