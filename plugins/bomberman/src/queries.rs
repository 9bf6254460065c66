//! Native help for bots, from what is on show alone.

use std::ops::Range;

use cabinet_sdk::Cost;
use cabinet_sdk::grid::{Cell, Direction};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bomb::Bomb;
use crate::bomber::Bomber;
use crate::forecast::Forecast;
use crate::rules::{TICK_MS, Tick};
use crate::search::{MARGIN, Search, Way};
use crate::surface::Surface;
use crate::{Bomberman, Bonus};

/// A question from a bot.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Query {
    /// The milliseconds until a tile burns, chains and moving bombs included: 0 if it burns now, nil if it won't.
    BurnsIn {
        /// The column, rounded to the nearest.
        x: f64,
        /// The row, rounded to the nearest.
        y: f64,
    },
    /// The first button and the length of a way to a tile that meets no flame; nil if there is none.
    Path {
        /// The goal's column, rounded to the nearest.
        x: f64,
        /// The goal's row, rounded to the nearest.
        y: f64,
    },
    /// The same as `path` with the goal's `x` and `y`, for the nearest of a kind; nil if none is in reach.
    Nearest {
        /// What to look for.
        what: Target,
    },
    /// Whether a bomb dropped here and now leaves a way to a safe tile.
    CanEscape {},
    /// Every tile that burns or will, each as {x, y, from_ms, until_ms}.
    Danger {},
}

/// What `nearest` looks for.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// A tile that no bomb threatens.
    Safe,
    /// Bricks that no bomb threatens, beside a safe tile: if it can be, one where a bomb stays put.
    Brick,
    /// A good bonus on a safe tile.
    Bonus,
    /// A living player who is no team-mate.
    Enemy,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    BurnsIn(Option<u32>),
    Route(Option<Route>),
    CanEscape(bool),
    Danger(Vec<Fire>),
}

#[derive(Serialize)]
pub struct Fire {
    x: i32,
    y: i32,
    from_ms: u32,
    until_ms: u32,
}

#[derive(Serialize)]
pub struct Route {
    #[serde(skip_serializing_if = "Option::is_none")]
    button: Option<Direction>,
    length: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<i32>,
}

impl Route {
    fn along(way: Way, search: &Search<'_>) -> Self {
        Self { button: search.button(way), length: way.length, x: None, y: None }
    }

    fn with_goal(way: Way, search: &Search<'_>) -> Self {
        Self { x: Some(way.end.x), y: Some(way.end.y), ..Self::along(way, search) }
    }
}

impl Query {
    pub(crate) fn answer(self, game: &Bomberman, me: &Bomber, cost: &mut Cost) -> Answer {
        let with_my_bomb = matches!(self, Self::CanEscape {}).then(|| {
            let explodes_at = game.tick + 1 + game.rules.fuse_ticks();
            Forecast::new(game, Some(Bomb::new(me.cell(), Some(me.seat), me.power, explodes_at)))
        });
        let forecast = with_my_bomb.as_ref().unwrap_or_else(|| game.forecast());
        cost.add(forecast.cost.0 as usize);
        let search = Search { field: &game.field, forecast, walker: me, margin: MARGIN };
        match self {
            Self::BurnsIn { x, y } => {
                Answer::BurnsIn(forecast.fire(tile_at(x, y)).map(|fire| fire.start * TICK_MS))
            }
            Self::Path { x, y } => {
                let goal = tile_at(x, y);
                let way = search.find(cost, |way| (way.end == goal).then_some(way));
                Answer::Route(way.map(|way| Route::along(way, &search)))
            }
            Self::Nearest { what } => {
                Answer::Route(what.nearest(game, search, cost).map(|way| Route::with_goal(way, &search)))
            }
            Self::CanEscape {} => Answer::CanEscape(search.nearest_safe(cost).is_some()),
            Self::Danger {} => {
                cost.add((game.field.squares.width() * game.field.squares.height()) as usize / 16);
                let fire = |(Cell { x, y }, ticks): (_, Range<Tick>)| Fire {
                    x,
                    y,
                    from_ms: ticks.start * TICK_MS,
                    until_ms: ticks.end * TICK_MS,
                };
                Answer::Danger(forecast.fires().map(fire).collect())
            }
        }
    }
}

impl Target {
    fn nearest(self, game: &Bomberman, search: Search<'_>, cost: &mut Cost) -> Option<Way> {
        match self {
            // A close call is better than none.
            Self::Safe => {
                search.nearest_safe(cost).or_else(|| Search { margin: 0, ..search }.nearest_safe(cost))
            }
            Self::Brick => nearest_brick(&search, cost),
            Self::Bonus => nearest_bonus(&search, cost),
            Self::Enemy => nearest_enemy(game, &search, cost),
        }
    }
}

fn nearest_brick(search: &Search<'_>, cost: &mut Cost) -> Option<Way> {
    let is_target = |cell: Cell| {
        search.field.squares.get(cell).is_some_and(|square| square.surface == Surface::Bricks)
            && search.forecast.fire(cell).is_none()
    };
    let beside = |way| one_step_on(way, is_target).filter(|_| search.ends_safely(way));
    let keeps_bombs = |way: Way| !search.field.surface(way.end).moves_bombs();
    let best = search.find(cost, |way| beside(way).filter(|_| keeps_bombs(way)));
    best.or_else(|| search.field.has_terrain.then(|| search.find(cost, beside))?)
}

fn nearest_bonus(search: &Search<'_>, cost: &mut Cost) -> Option<Way> {
    let is_good = |cell: Cell| search.field.squares[cell].open_bonus().is_some_and(Bonus::is_good);
    let is_spared = |cell: Cell| search.forecast.fire(cell).is_none_or(|fire| fire.start == 0);
    search.find(cost, |way| Some(way).filter(|_| is_good(way.end) && is_spared(way.end)))
}

fn nearest_enemy(game: &Bomberman, search: &Search<'_>, cost: &mut Cost) -> Option<Way> {
    let cells: Vec<Cell> = game.enemies_of(search.walker.seat).map(Bomber::cell).collect();
    search.find(cost, |way| cells.contains(&way.end).then_some(way))
}

/// A way's extension to a neighbouring tile, which need not be walkable.
fn one_step_on(way: Way, is_goal: impl Fn(Cell) -> bool) -> Option<Way> {
    Direction::ALL.into_iter().find(|&direction| is_goal(way.end.step(direction))).map(|last| way.then(last))
}

/// What is not a number is off the map.
pub(crate) fn tile_at(x: f64, y: f64) -> Cell {
    let whole = |value: f64| if value.is_nan() { -1 } else { value.round() as i32 };
    Cell::new(whole(x), whole(y))
}
