//! Cervi: worms grow without end, and the last one moving wins.

#![forbid(unsafe_code)]

mod arena;
mod commands;
mod drawing;
mod field;
mod observation;
mod picture;
mod placing;
mod queries;
mod rules;
mod simulation;
mod survival;
mod territory;
mod trail;
mod view;
mod worm;

use std::time::Duration;

use cabinet_sdk::{
    Buttons, Canvas, Chair, Cost, Error, Figure, Game, Info, Look, Observation, Places, Rect, Result, Rng,
    Seat, SeenMark, Setup, Stage, Status, Teams, ensure, remembered,
};
use serde::{Deserialize, Serialize};

use arena::Arena;
pub use commands::Command;
use field::Field;
pub use queries::Query;
pub use rules::{Placing, Rules, Start};
pub use simulation::{Cause, Event};
use trail::Trail;
pub use worm::Steer;
use worm::{Fate, Worm};

const MAX_WORMS: usize = 8;

/// One round of Cervi.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cervi {
    arena: Arena,
    field: Field,
    worms: Vec<Worm>,
    trails: Vec<Trail>,
    teams: Teams,
    speed_up: f64,
    rotation_loss: f64,
    open_ended: bool,
    /// The last tick of the round, if it has a time limit.
    time_limit: Option<u32>,
    ticks: u32,
    /// For where worms respawn.
    rng: Rng,
}

impl Game for Cervi {
    const INFO: Info = Info {
        name: "cervi",
        title: "Cervi",
        instructions: "Your worm never stops growing. Steer it left and right, away from the edges, the \
                       walls and every trail, its own too. The last worm moving wins.",
        seats: 2..=MAX_WORMS as u16,
        teams: true,
        table: &[Chair::bot("veteran"), Chair::bot("veteran"), Chair::bot("rookie"), Chair::bot("rookie")],
        buttons: &["left", "right"],
        observation: Some(observation::LAYOUT),
        think_every: 2,
        default_arena: "classic",
        arena_template: include_str!("template.yaml"),
        has_layers: true,
        ..Info::DEFAULT
    };

    type Rules = Rules;
    type Event = Event;
    type Command = Command;
    type Query = Query;

    fn new(setup: Setup<'_, Rules>) -> Result<Self> {
        let (rules, players) = (setup.rules, setup.players.len());
        ensure!((2..=MAX_WORMS).contains(&players), "Cervi takes 2 to {MAX_WORMS} players, not {players}");
        let arena = remembered(setup.arena, || Arena::parse(setup.arena))?;
        setup.warnings.extend(arena.stray_walls(setup.arena));
        let (field, mut rng) = (arena.empty_field(), Rng::new(setup.seed));
        let worms = placing::place(&rules, players, &field, &mut rng)?;
        Ok(Self {
            arena,
            field,
            worms,
            trails: (0..players).map(|_| Trail::new()).collect(),
            teams: Teams::new(setup.players),
            speed_up: rules.speed_up,
            rotation_loss: rules.rotation_loss,
            open_ended: rules.open_ended,
            time_limit: (rules.round_seconds > 0).then(|| rules.round_seconds * 1000 / worm::STEPS_PER_TICK),
            ticks: 0,
            rng,
        })
    }

    fn stage(&self) -> Stage {
        // Whole coordinates are the centres of pixels.
        let area = Rect::new(-0.5, -0.5, self.arena.width as f32, self.arena.height as f32);
        Stage::new(area, 1.0, Duration::from_millis(worm::STEPS_PER_TICK.into()))
    }

    fn tick(&mut self, held: &[Buttons], events: &mut Vec<Event>) {
        if !self.is_over() {
            self.advance(held, events);
        }
    }

    fn outcome(&self) -> Option<Places> {
        let merit = |worm: &Worm| Some(worm.fate).filter(|fate| *fate != Fate::Left);
        self.is_over().then(|| self.teams.places(self.worms.iter().map(merit)))
    }

    fn status(&self, seat: Seat) -> Status {
        match self.worms.get(seat.index()) {
            Some(worm) => Status::new(worm.is_alive(), self.teams.color(seat))
                .out_if_dead()
                .at(worm.head.position.to_point()),
            None => Status::new(false, seat.color()),
        }
    }

    fn has_fog(&self) -> bool {
        false
    }

    fn is_alive(&self, seat: Seat) -> bool {
        self.worms.get(seat.index()).is_some_and(Worm::is_alive)
    }

    fn view(&self, viewer: Option<Seat>) -> impl Serialize {
        view::View::new(self, viewer)
    }

    fn draw(&self, look: Look<'_>, canvas: &mut Canvas<'_>) {
        drawing::draw(self, look, canvas);
    }

    fn figures(&self, _: Look<'_>) -> Option<Vec<Figure>> {
        Some(drawing::figures(self))
    }

    fn leave(&mut self, seat: Seat) {
        if let Some(worm) = self.worms.get_mut(seat.index()) {
            worm.fate = Fate::Left;
        }
    }

    fn command(&mut self, command: Command, events: &mut Vec<Event>) -> Result<()> {
        self.carry_out(command, events)
    }

    fn query(&self, seat: Seat, query: Query, cost: &mut Cost) -> Result<impl Serialize> {
        query.answer(&self.worms, self.index_of(seat)?, &self.field, cost)
    }

    fn imagine(&self, _seat: Seat, seed: u64) -> Self {
        Self { rng: Rng::new(seed), ..self.clone() }
    }

    fn observe(&self, seat: Seat, marks: &[SeenMark], into: Observation<'_>) {
        if let Some(me) = self.worms.get(seat.index()) {
            observation::observe(self, seat, me, marks, into);
        }
    }

    fn safety(&self, seat: Seat, held: Buttons, thinks: u32) -> u8 {
        let ticks = thinks * Self::INFO.think_every;
        self.worms.get(seat.index()).map_or(0, |me| survival::outlook(*me, &self.field, held.into(), ticks))
    }
}

impl Cervi {
    fn index_of(&self, seat: Seat) -> Result<usize> {
        let seats = self.worms.len();
        let missing = || Error::new(format!("there is no seat {seat}; the seats are 1 to {seats}"));
        (seat.index() < seats).then_some(seat.index()).ok_or_else(missing)
    }
}

cabinet_sdk::export!(Cervi);
