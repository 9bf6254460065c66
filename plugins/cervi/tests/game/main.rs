//! Cervi, tested through the `Game` trait.

mod arenas;
mod movement;
mod placing;
mod scripting;

use cabinet_cervi::{Cause, Cervi, Event, Rules, Start};
use cabinet_sdk::{Buttons, Game, Player, Result, Seat, Setup};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

const CLASSIC: &str = "width: 600\nheight: 410\n";
const NONE: Buttons = Buttons::NONE;
const LEFT: Buttons = Buttons::nth(0);
const RIGHT: Buttons = Buttons::nth(1);
/// A worm that creeps in a corner, to keep the round going.
const BYSTANDER: Start = start(10.0, 10.0, 0.0, 1.0);

const fn start(x: f64, y: f64, degrees: f64, speed: f64) -> Start {
    Start { x, y, degrees, speed: Some(speed) }
}

fn seat(number: u16) -> Seat {
    Seat::new(number).unwrap()
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn set_up(seed: u64, rules: Rules, arena: &str, players: usize) -> Result<Cervi> {
    Cervi::new(Setup::new(seed, rules, arena, &vec![Player::default(); players], &mut Vec::new()))
}

fn staged_with(rules: Rules, arena: &str, starts: &[Start]) -> Cervi {
    set_up(0, Rules { starts: Some(starts.to_vec()), ..rules }, arena, starts.len()).unwrap()
}

fn staged(starts: &[Start]) -> Cervi {
    staged_with(Rules::default(), CLASSIC, starts)
}

/// Plays up to the first tick with a crash, and returns that tick and its events.
fn play(game: &mut Cervi, held: &[Buttons], ticks: u32) -> Option<(u32, Vec<Event>)> {
    (1..=ticks).find_map(|tick| {
        let mut events = Vec::new();
        game.tick(held, &mut events);
        (!events.is_empty()).then_some((tick, events))
    })
}

fn crash(number: u16, cause: Cause, by: Option<u16>) -> Event {
    Event::Crash { seat: seat(number), cause, by: by.map(seat) }
}

/// Numbers from a seat's own view of its worm.
fn read<const N: usize>(game: &Cervi, number: u16, keys: [&str; N]) -> [f64; N] {
    let view: Value = serde_json::to_value(game.view(Some(seat(number)))).unwrap();
    keys.map(|key| view["me"][key].as_f64().unwrap())
}

fn places(game: &Cervi) -> Vec<u32> {
    game.outcome().unwrap().0.into_iter().flatten().collect()
}
