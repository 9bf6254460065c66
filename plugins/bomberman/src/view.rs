//! What scripts see: everything but the hidden bonuses and the generator.

use cabinet_sdk::Seat;
use cabinet_sdk::grid::Direction;
use serde::{Serialize, Serializer};

use crate::bomb::{Bomb, Motion};
use crate::bomber::Bomber;
use crate::rules::{TICK_MS, Tick};
use crate::{Bomberman, Bonus};

#[derive(Serialize)]
pub struct View {
    width: i32,
    height: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    me: Option<PlayerView>,
    players: Vec<PlayerView>,
    bombs: Vec<BombView>,
    flames: Vec<FlameView>,
    bonuses: Vec<BonusView>,
    tiles: Tiles,
}

/// A list of rows, in one text.
struct Tiles {
    symbols: String,
    width: usize,
}

impl Serialize for Tiles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rows = 0..self.symbols.len() / self.width;
        serializer.collect_seq(rows.map(|row| &self.symbols[row * self.width..][..self.width]))
    }
}

#[derive(Serialize)]
struct PlayerView {
    seat: Seat,
    #[serde(skip_serializing_if = "Option::is_none")]
    team: Option<u8>,
    x: f64,
    y: f64,
    alive: bool,
    bombs: u32,
    power: u32,
    speed: f64,
    shields: u32,
    kick: bool,
    throw: bool,
    facing: Direction,
    #[serde(skip_serializing_if = "Option::is_none")]
    skid: Option<Direction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    curse: Option<Bonus>,
}

#[derive(Serialize)]
struct BombView {
    x: f64,
    y: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<Seat>,
    power: u32,
    fuse_ms: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    motion: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    direction: Option<Direction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<f64>,
}

#[derive(Serialize)]
struct FlameView {
    x: i32,
    y: i32,
    remaining_ms: u32,
}

#[derive(Serialize)]
struct BonusView {
    x: i32,
    y: i32,
    kind: Bonus,
}

impl View {
    pub fn new(game: &Bomberman, viewer: Option<Seat>) -> Self {
        let squares = &game.field.squares;
        let (mut flames, mut bonuses) = (Vec::new(), Vec::new());
        let (width, mut symbols) =
            (squares.width() as usize, Vec::with_capacity((squares.width() * squares.height()) as usize));
        for (y, row) in (0..).zip(squares.rows()) {
            symbols.extend(row.iter().map(|square| square.surface.symbol()));
            for (x, square) in (0..).zip(row).filter(|_| game.tick < game.field.burns_until) {
                if square.is_burning(game.tick) {
                    flames.push(FlameView { x, y, remaining_ms: (square.burns_until - game.tick) * TICK_MS });
                }
            }
            bonuses.extend(
                (0..).zip(row).filter_map(|(x, square)| Some(BonusView { x, y, kind: square.open_bonus()? })),
            );
        }
        let player = |bomber: &Bomber| PlayerView::new(bomber, game);
        Self {
            width: squares.width(),
            height: squares.height(),
            me: viewer.and_then(|seat| game.bombers.get(seat.index())).map(player),
            players: game.bombers.iter().map(player).collect(),
            bombs: game.field.bombs.iter().map(|bomb| BombView::new(bomb, game.tick)).collect(),
            flames,
            bonuses,
            tiles: Tiles { symbols: String::from_utf8(symbols).expect("the symbols are ASCII"), width },
        }
    }
}

impl PlayerView {
    fn new(bomber: &Bomber, game: &Bomberman) -> Self {
        let &Bomber { seat, bombs, power, shields, kick, throw, facing, curse, .. } = bomber;
        let (team, skid) = (game.teams.number(seat), game.field.will_skid(bomber).then_some(facing));
        let ((x, y), speed) = (bomber.position.in_tiles(), bomber.speed().tiles_a_second());
        Self {
            seat,
            team,
            x,
            y,
            alive: bomber.is_alive(),
            bombs,
            power,
            speed,
            shields,
            kick,
            throw,
            facing,
            skid,
            curse,
        }
    }
}

impl BombView {
    fn new(bomb: &Bomb, now: Tick) -> Self {
        let (x, y) = bomb.position.in_tiles();
        let (motion, course) = match bomb.motion {
            Motion::Resting | Motion::Landed => (None, None),
            Motion::Sliding(direction, speed) => (Some("sliding"), Some((direction, speed))),
            Motion::Thrown(hop) => (Some("thrown"), Some((hop.direction, hop.speed))),
            Motion::Loaded => (Some("loaded"), None),
            Motion::Launched => (Some("launched"), None),
        };
        let (direction, speed) = course.map(|(direction, speed)| (direction, speed.tiles_a_second())).unzip();
        let fuse_ms = bomb.explodes_at.saturating_sub(now) * TICK_MS;
        Self { x, y, owner: bomb.owner, power: bomb.power, fuse_ms, motion, direction, speed }
    }
}
