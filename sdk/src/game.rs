use std::time::Duration;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{
    Buttons, Canvas, Color, Error, Figure, Font, Image, Info, Look, Observation, Places, Player, Point, Rect,
    Result, Seat, SeenMark,
};

/// One round of a game.
///
/// A round is a value: it holds no clock, file, socket or key, and the same setup and inputs
/// always give the same round. Only [`join`](Game::join), [`leave`](Game::leave),
/// [`command`](Game::command) and [`tick`](Game::tick) change it.
///
/// Events, commands and queries are enums with `#[serde(rename_all = "snake_case")]` whose
/// variants all have braces. Their doc comments and `#[schemars(range(...))]` limits are shown to
/// users, and the limits on rules and commands are enforced before the game sees a value.
/// Queries are too frequent for that: a game checks their arguments itself.
pub trait Game: Clone + Serialize + DeserializeOwned + Send + 'static {
    /// What the game says about itself.
    const INFO: Info;

    /// The settings: a struct with `#[serde(default)]`, or [`NoRules`].
    type Rules: Default + Serialize + DeserializeOwned + JsonSchema;
    /// What happens, told to mods, sounds and traces.
    type Event: Serialize + JsonSchema;
    /// What mods and protocols may do between ticks.
    type Command: DeserializeOwned + JsonSchema;
    /// Native help for bots.
    type Query: DeserializeOwned + JsonSchema;

    /// Sets up a round.
    fn new(setup: Setup<'_, Self::Rules>) -> Result<Self>;

    /// The round's size and pace, which never change.
    fn stage(&self) -> Stage;

    /// Advances one tick. `held` has an entry for every seat given out so far.
    fn tick(&mut self, held: &[Buttons], events: &mut Vec<Self::Event>);

    /// The places, once the round is over.
    fn outcome(&self) -> Option<Places>;

    /// How a seat is doing. A bot thinks only while its seat is alive.
    fn status(&self, seat: Seat) -> Status;

    /// As in the seat's [`status`](Self::status). It is asked at every think, so a shorter way may pay.
    fn is_alive(&self, seat: Seat) -> bool {
        self.status(seat).alive
    }

    /// What a seat may know, or everything on show for a spectator: a struct or a map.
    ///
    /// The host adds the keys `seat`, `round`, `tick` and `radio` to it, and `marks` and
    /// `published` unless it has them.
    fn view(&self, viewer: Option<Seat>) -> impl Serialize;

    /// Paints the whole stage.
    fn draw(&self, look: Look<'_>, canvas: &mut Canvas<'_>);

    /// Where [`draw`](Self::draw) shows the living pieces, for mods' skins and the marks that follow them.
    ///
    /// With `None` they are at their [`Status::position`], wherever the eyes [see](Self::sees) that.
    fn figures(&self, _look: Look<'_>) -> Option<Vec<Figure>> {
        None
    }

    /// Seats a player in a round under way.
    fn join(&mut self, _seat: Seat, _player: Player) -> Result<()> {
        Err(Error::new("this game seats players only between rounds"))
    }

    /// Empties a seat, which [`join`](Game::join) may then be given again.
    ///
    /// Players keep their seats from round to round, so this also comes right after
    /// [`new`](Game::new) for a seat that is empty from the start.
    fn leave(&mut self, _seat: Seat) {}

    /// Carries out a command, or refuses it and changes nothing.
    fn command(&mut self, _command: Self::Command, _events: &mut Vec<Self::Event>) -> Result<()> {
        Err(Error::new("this game has no commands"))
    }

    /// Answers from what the seat may know, and adds the work that it took to `cost`.
    fn query(&self, _seat: Seat, _query: Self::Query, _cost: &mut Cost) -> Result<impl Serialize> {
        Err::<(), _>(Error::new("this game has no queries"))
    }

    /// A copy with all that the seat can't see drawn afresh from `seed`.
    ///
    /// A game that hides anything, its [`Rng`](crate::Rng) included, must override this.
    fn imagine(&self, _seat: Seat, _seed: u64) -> Self {
        self.clone()
    }

    /// Whether a seat's picture may now show less than a spectator's. If not, friends can share a screen.
    fn has_fog(&self) -> bool {
        Self::INFO.has_secrets
    }

    /// Whether a point is free of the seat's fog. A mod's marks are hidden where it isn't.
    fn sees(&self, _seat: Seat, _point: Point) -> bool {
        true
    }

    /// Fills the arrays of [`Info::observation`] with what a living seat may know, these marks included.
    fn observe(&self, _seat: Seat, _marks: &[SeenMark], _into: Observation<'_>) {}

    /// How safe it looks to a living seat to choose these buttons at so many thinks in a row.
    ///
    /// Only the order matters: an agent's mask allows the actions that rank highest.
    fn safety(&self, _seat: Seat, _held: Buttons, _thinks: u32) -> u8 {
        0
    }

    /// Paints the icon of a [`Badge`] over the square from (0, 0) to (1, 1).
    fn draw_badge(name: &str, canvas: &mut Canvas<'_>) {
        draw_initial(name, canvas);
    }
}

/// Paints a badge that has no icon, over the square from (0, 0) to (1, 1).
pub fn draw_initial(name: &str, canvas: &mut Canvas<'_>) {
    let initial: String = name.chars().take(1).flat_map(char::to_uppercase).collect();
    canvas.circle((0.5, 0.5), 0.5, Color::hex(0x3a4260));
    canvas.text(&initial, (0.5, 0.5), Font::sized(0.7).centered(), Color::WHITE);
}

/// The events, commands or queries of a game that has none.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub enum Nothing {}

/// The rules of a game that has none.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct NoRules {}

/// What a round is made from.
#[derive(Debug)]
#[non_exhaustive]
pub struct Setup<'a, Rules> {
    /// The only source of chance.
    pub seed: u64,
    /// The rules, each within its range.
    pub rules: Rules,
    /// The arena's text, without a byte-order mark.
    pub arena: &'a str,
    /// The players by seat.
    pub players: &'a [Player],
    /// The [`Info::revision`] to play by: an earlier one for a replay that was recorded under it.
    pub revision: u32,
    /// A place for doubts that don't stop the round.
    pub warnings: &'a mut Vec<Error>,
}

impl<'a, Rules> Setup<'a, Rules> {
    /// A setup for a game's own tests, with a revision later than any.
    pub fn new(
        seed: u64,
        rules: Rules,
        arena: &'a str,
        players: &'a [Player],
        warnings: &'a mut Vec<Error>,
    ) -> Self {
        Self { seed, rules, arena, players, revision: u32::MAX, warnings }
    }

    /// The same setup under this revision of the rules.
    pub fn at_revision(self, revision: u32) -> Self {
        Self { revision, ..self }
    }
}

/// A round's size and pace.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stage {
    /// What is drawn, in the game's own coordinates.
    pub area: Rect,
    /// Pixels for each unit at the natural size. A window may draw at any other scale.
    pub unit: f32,
    /// The game time that one tick takes.
    pub tick: Duration,
    /// The part of the area that is played on, if that isn't all of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub board: Option<Rect>,
}

impl Stage {
    /// The most pixels along a side of a frame.
    pub const MAX_SIDE: u32 = Image::MAX_SIDE;

    /// A stage showing `area` at `unit` pixels for each unit.
    pub fn new(area: Rect, unit: f32, tick: Duration) -> Self {
        Self { area, unit, tick, board: None }
    }

    /// The same stage, of which only this part is played on. Mods' layers of cells cover that.
    pub fn with_board(self, board: Rect) -> Self {
        Self { board: Some(board), ..self }
    }

    /// The width and height of a frame at the natural size.
    pub fn natural_size(&self) -> (u32, u32) {
        let pixels = |units: f32| (units * self.unit).round() as u32;
        (pixels(self.area.width), pixels(self.area.height))
    }
}

/// How a seat is doing, for the host's own drawing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Status {
    /// Whether the seat is still in the round.
    pub alive: bool,
    /// Whether it is dead for good, unless a command brings it back.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub out: bool,
    /// The colour that stands for the seat.
    pub color: Color,
    /// Where its piece is, in the game's coordinates.
    pub position: Option<Point>,
    /// What the scoreboard shows beside its name.
    pub badges: Vec<Badge>,
    /// The side that it plays for now, in a game where that can change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<String>,
    /// Its team within that side.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<u8>,
}

impl Status {
    /// A status with no position and no badges.
    pub fn new(alive: bool, color: Color) -> Self {
        Self { alive, out: false, color, position: None, badges: Vec::new(), side: None, team: None }
    }

    /// The same status at a position.
    pub fn at(self, position: impl Into<Point>) -> Self {
        Self { position: Some(position.into()), ..self }
    }

    /// The same status for a seat that the game itself will never bring back, which ends its agent's episode.
    pub fn out_if_dead(self) -> Self {
        Self { out: !self.alive, ..self }
    }

    /// The same status in a team of a side. The host looks for a change after each event that has a
    /// field `side` or `team`.
    pub fn on_side(self, side: impl Into<String>, team: u8) -> Self {
        Self { side: Some(side.into()), team: Some(team), ..self }
    }

    /// The same status with a badge, unless its count is 0.
    pub fn with_badge(mut self, name: &str, count: u32) -> Self {
        if count > 0 {
            self.badges.push(Badge { name: name.to_owned(), count });
        }
        self
    }
}

/// Something that a seat has, such as a bonus. [`Game::draw_badge`] paints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Badge {
    /// Which icon to paint.
    pub name: String,
    /// How many the seat has.
    pub count: u32,
}

/// The work that a query took, in units of about one Lua instruction.
///
/// It is charged to the bot's budget, so it must follow from what the seat may know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost(pub u64);

impl Cost {
    /// Adds some work, such as the cells that a search visited.
    pub fn add(&mut self, work: usize) {
        self.0 = self.0.saturating_add(work as u64);
    }
}
