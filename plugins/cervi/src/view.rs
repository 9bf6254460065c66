//! What scripts see. Cervi hides nothing.

use cabinet_sdk::Seat;
use serde::Serialize;

use crate::Cervi;

#[derive(Serialize)]
pub struct View {
    width: i32,
    height: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    me: Option<WormView>,
    worms: Vec<WormView>,
}

#[derive(Clone, Copy, Serialize)]
struct WormView {
    seat: Seat,
    #[serde(skip_serializing_if = "Option::is_none")]
    team: Option<u8>,
    x: f64,
    y: f64,
    angle: f64,
    speed: f64,
    radius: f64,
    alive: bool,
}

impl View {
    pub fn new(game: &Cervi, viewer: Option<Seat>) -> Self {
        let worms = Seat::all().zip(&game.worms).map(|(seat, worm)| WormView {
            seat,
            team: game.teams.number(seat),
            x: worm.head.position.x,
            y: worm.head.position.y,
            angle: worm.head.heading.angle(),
            speed: worm.speed,
            radius: worm.turning_radius(),
            alive: worm.is_alive(),
        });
        let worms: Vec<WormView> = worms.collect();
        let me = viewer.and_then(|seat| worms.get(seat.index()).copied());
        Self { width: game.arena.width, height: game.arena.height, me, worms }
    }
}
