//! What scripts see: everything but the hidden bonuses and the generator.

use cabinet_sdk::Seat;
use cabinet_sdk::grid::Cell;
use serde::Serialize;

use crate::bomber::Bomber;
use crate::field::{Bomb, Square, Surface};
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
    flames: Vec<Cell>,
    bonuses: Vec<BonusView>,
    tiles: Vec<String>,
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
        for (y, row) in (0..).zip(squares.rows()) {
            for (x, square) in (0..).zip(row) {
                if square.is_burning(game.tick) {
                    flames.push(Cell { x, y });
                }
                if let Some(kind) = square.open_bonus() {
                    bonuses.push(BonusView { x, y, kind });
                }
            }
        }
        let player = |bomber: &Bomber| PlayerView::new(bomber, game.teams.number(bomber.seat));
        Self {
            width: squares.width(),
            height: squares.height(),
            me: viewer.and_then(|seat| game.bombers.get(seat.index())).map(player),
            players: game.bombers.iter().map(player).collect(),
            bombs: game.field.bombs.iter().map(|bomb| BombView::new(bomb, game.tick)).collect(),
            flames,
            bonuses,
            tiles: squares.rows().map(spelled).collect(),
        }
    }
}

impl PlayerView {
    fn new(bomber: &Bomber, team: Option<u8>) -> Self {
        let &Bomber { seat, bombs, power, shields, kick, curse, .. } = bomber;
        let ((x, y), speed) = (bomber.position.in_tiles(), bomber.speed().tiles_a_second());
        Self { seat, team, x, y, alive: bomber.is_alive(), bombs, power, speed, shields, kick, curse }
    }
}

impl BombView {
    fn new(bomb: &Bomb, now: Tick) -> Self {
        let (x, y) = bomb.position.in_tiles();
        Self { x, y, owner: bomb.owner, power: bomb.power, fuse_ms: (bomb.explodes_at - now) * TICK_MS }
    }
}

fn spelled(row: &[Square]) -> String {
    String::from_utf8(row.iter().map(symbol).collect()).expect("the symbols are ASCII")
}

fn symbol(square: &Square) -> u8 {
    match square.surface {
        Surface::Ground => b'.',
        Surface::Wall => b'#',
        Surface::Bricks => b'+',
    }
}
