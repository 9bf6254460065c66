//! Bomberman: blast bricks, collect bonuses and be the last one alive.

#![forbid(unsafe_code)]

mod arena;
mod art;
mod blast;
mod bomb;
mod bomber;
mod bonus;
mod commands;
mod deal;
mod drawing;
mod event;
mod field;
mod forecast;
mod layout;
mod observation;
mod play;
mod position;
mod queries;
mod respawning;
mod rolling;
mod rules;
mod safety;
mod search;
mod steering;
mod surface;
mod tile;
mod transport;
mod view;
mod walking;

use std::cell::OnceCell;
use std::time::Duration;

use cabinet_sdk::grid::Cell;
use cabinet_sdk::{
    Buttons, Canvas, Chair, Cost, Error, Figure, Game, Info, Look, Observation, Places, Rect, Result, Rng,
    Seat, SeenMark, Setup, Stage, Status, Teams, ensure, remembered,
};
use serde::{Deserialize, Serialize};

use arena::Arena;
use bomber::Bomber;
pub use bonus::Bonus;
pub use commands::Command;
pub use event::Event;
use field::Field;
use forecast::Forecast;
use observation::TilePlanes;
pub use queries::{Query, Target};
pub use rules::Rules;
use rules::{TICK_MS, Tick, ticks};

const MAX_SEATS: u16 = 8;
/// Pixels for each tile, unless the arena is too large for that.
const TILE_PIXELS: u32 = 48;

/// One round of Bomberman.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bomberman {
    rules: Rules,
    revision: u32,
    /// The last tick played; 0 before the first.
    tick: Tick,
    field: Field,
    /// By seat.
    bombers: Vec<Bomber>,
    teams: Teams,
    /// The arena's, for respawning.
    starts: Vec<Cell>,
    rng: Rng,
    /// Shared by all the queries between two changes.
    #[serde(skip)]
    forecast: OnceCell<Forecast>,
    /// Shared by all the observations until a tile or a bonus changes.
    #[serde(skip)]
    tile_planes: OnceCell<TilePlanes>,
}

impl Game for Bomberman {
    const INFO: Info = Info {
        name: "bomberman",
        title: "Bomberman",
        instructions: "Drop bombs to blast bricks and rivals, and hide round a corner. Collect bonuses, and \
                       be the last one alive.",
        revision: 2,
        seats: 2..=MAX_SEATS,
        teams: true,
        table: &[Chair::bot("veteran"), Chair::bot("rookie"), Chair::bot("rookie"), Chair::bot("veteran")],
        buttons: &["up", "down", "left", "right", "bomb"],
        one_shot: &["bomb"],
        observation: Some(observation::LAYOUT),
        think_every: 5,
        default_arena: "classic",
        arena_template: include_str!("template.txt"),
        has_layers: true,
        ..Info::DEFAULT
    };

    type Rules = Rules;
    type Event = Event;
    type Command = Command;
    type Query = Query;

    fn new(setup: Setup<'_, Rules>) -> Result<Self> {
        let (rules, players) = (setup.rules, setup.players.len());
        ensure!(players <= MAX_SEATS.into(), "a round takes at most {MAX_SEATS} players, not {players}");
        let (mut arena, warnings) = remembered(setup.arena, || {
            let mut warnings = Vec::new();
            Arena::parse(setup.arena, &mut warnings).map(|arena| (arena, warnings))
        })?;
        setup.warnings.extend(warnings);
        if rules.brick_bonus_chance == 0.0 {
            setup.warnings.extend(arena.no_bonus_hint());
        }
        let mut rng = Rng::new(setup.seed);
        if arena.shuffles_starts {
            arena.shuffle_starts(&mut rng);
        }
        let field = Field::new(rolling::roll(&arena, &rules, &mut rng), arena.beyond);
        setup.warnings.extend(layout::doubts(&arena, &field.squares, players, rules.power));
        let mut taken: Vec<_> = arena.starts.iter().cycle().take(players).collect();
        if rules.shuffle_starts {
            rng.shuffle(&mut taken);
        }
        let teams = Teams::new(setup.players);
        let bomber = |(seat, &start)| Bomber::new(seat, teams.color(seat), start, &rules);
        let bombers = Seat::all().zip(taken).map(bomber).collect();
        let (revision, starts, forecast) = (setup.revision, arena.starts, OnceCell::new());
        Ok(Self {
            rules,
            revision,
            tick: 0,
            field,
            bombers,
            teams,
            starts,
            rng,
            forecast,
            tile_planes: OnceCell::new(),
        })
    }

    fn stage(&self) -> Stage {
        let (width, height) = (self.field.squares.width(), self.field.squares.height());
        let area = Rect { x: -0.5, y: -0.5, width: width as f32, height: height as f32 };
        let unit = TILE_PIXELS.min(Stage::MAX_SIDE / width.max(height) as u32);
        Stage::new(area, unit as f32, Duration::from_millis(TICK_MS.into()))
    }

    fn tick(&mut self, held: &[Buttons], events: &mut Vec<Event>) {
        if !self.is_over() {
            self.forecast.take();
            self.advance(held, events);
        }
    }

    fn outcome(&self) -> Option<Places> {
        self.is_over().then(|| self.teams.places(self.bombers.iter().map(|bomber| self.merit(bomber))))
    }

    fn status(&self, seat: Seat) -> Status {
        let Ok(bomber) = self.bomber(seat) else { return Status::new(false, seat.color()) };
        let mut bonuses = self.field.squares.rows().flatten().map(|square| square.bonus);
        let may_play_on = bomber.is_alive() || bonuses.any(|bonus| bonus == Some(Bonus::Resurrect));
        if may_play_on { bomber.status(&self.rules) } else { bomber.status(&self.rules).out_if_dead() }
    }

    fn has_fog(&self) -> bool {
        false
    }

    fn is_alive(&self, seat: Seat) -> bool {
        self.bomber(seat).is_ok_and(|bomber| bomber.is_alive())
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
        if let Some(bomber) = self.bombers.get_mut(seat.index()) {
            self.forecast.take();
            bomber.has_left = true;
            bomber.die(self.tick);
        }
    }

    fn command(&mut self, command: Command, events: &mut Vec<Event>) -> Result<()> {
        self.forecast.take();
        self.tile_planes.take();
        self.carry_out(command, events)
    }

    fn query(&self, seat: Seat, query: Query, cost: &mut Cost) -> Result<impl Serialize> {
        Ok(query.answer(self, self.bomber(seat)?, cost))
    }

    fn imagine(&self, _seat: Seat, seed: u64) -> Self {
        let mut imagined = Self { rng: Rng::new(seed), ..self.clone() };
        rolling::guess_hidden_bonuses(&mut imagined.field.squares, &self.rules, &mut imagined.rng);
        imagined
    }

    fn observe(&self, seat: Seat, marks: &[SeenMark], into: Observation<'_>) {
        if let Ok(me) = self.bomber(seat) {
            observation::observe(self, me, marks, into);
        }
    }

    fn safety(&self, seat: Seat, held: Buttons, thinks: u32) -> u8 {
        safety::outlook(self, seat, held, thinks) as u8
    }

    fn draw_badge(name: &str, canvas: &mut Canvas<'_>) {
        drawing::draw_badge(name, canvas);
    }
}

impl Bomberman {
    fn bomber(&self, seat: Seat) -> Result<&Bomber> {
        let bomber = self.bombers.get(seat.index()).filter(|bomber| !bomber.has_left);
        bomber.ok_or_else(|| Error::new(format!("nobody is in seat {seat}")))
    }

    fn forecast(&self) -> &Forecast {
        self.forecast.get_or_init(|| Forecast::new(self, None))
    }

    fn living(&self) -> impl Iterator<Item = &Bomber> {
        self.bombers.iter().filter(|bomber| bomber.is_alive())
    }

    fn enemies_of(&self, seat: Seat) -> impl Iterator<Item = &Bomber> {
        self.living().filter(move |other| !self.teams.are_together(seat, other.seat))
    }

    #[inline]
    fn is_over(&self) -> bool {
        let is_decided = || self.teams.is_decided(self.living().map(|bomber| bomber.seat));
        self.tick >= self.rules.last_tick() || (!self.rules.open_ended && is_decided() && self.has_outlived())
    }

    /// Whether those who are left, if any, have lived long enough after the last death.
    #[cold]
    fn has_outlived(&self) -> bool {
        self.living().next().is_none() || self.tick >= self.last_death() + ticks(self.rules.outlive_ms)
    }

    fn last_death(&self) -> Tick {
        self.bombers.iter().filter_map(|bomber| bomber.died_at).max().unwrap_or(0)
    }

    /// How long a player lasted. If all are dead, those whom the last didn't outlive by enough draw with them.
    fn merit(&self, bomber: &Bomber) -> Option<Tick> {
        let (lasted, last) = (bomber.died_at.unwrap_or(Tick::MAX), self.last_death());
        let draws = self.living().next().is_none() && lasted + ticks(self.rules.outlive_ms) >= last;
        (!bomber.has_left).then_some(if draws { last } else { lasted })
    }
}

cabinet_sdk::export!(Bomberman);
