//! Predator vs Prey, played through the `Game` trait.

mod arenas;
mod fog;
mod movement;
mod queries;
mod seating;

use cabinet_predator::{Event, Predator};
use cabinet_sdk::{Buttons, Cost, Game, Player, Result, Seat, Setup};
use serde_json::{Value, from_value, json, to_value};

fn seat(number: u16) -> Seat {
    Seat::new(number).unwrap()
}

/// `C` and `M` are a cat and a mouse of team 0; `c` and `m` are of team 1.
fn player(letter: char) -> Player {
    let side = if letter.eq_ignore_ascii_case(&'c') { "predator" } else { "prey" };
    Player::named(letter).on_side(side, letter.is_lowercase().into())
}

fn set_up(arena: &str, players: &str, rules: Value, seed: u64) -> Result<Predator> {
    let players: Vec<_> = players.chars().map(player).collect();
    Predator::new(Setup::new(seed, from_value(rules).unwrap(), arena, &players, &mut Vec::new()))
}

/// A round with a player for each start, seated in reading order. `|` ends a row.
fn round(board: &str, rules: Value) -> Predator {
    let players: String = board.chars().filter(char::is_ascii_alphabetic).collect();
    set_up(&board.replace('|', "\n"), &players, rules, 1).unwrap()
}

/// Plays a tick, with one of `^v<>` or `.` for each seat.
fn play(game: &mut Predator, moves: &str) -> Vec<Event> {
    let held: Vec<_> =
        moves.chars().map(|way| "^v<>".find(way).map_or(Buttons::NONE, Buttons::nth)).collect();
    let mut events = Vec::new();
    game.tick(&held, &mut events);
    events
}

fn view(game: &Predator, number: u16) -> Value {
    to_value(game.view(Seat::new(number))).unwrap()
}

fn ask(game: &Predator, number: u16, query: Value) -> (Value, Cost) {
    let mut cost = Cost::default();
    let answer = to_value(game.query(seat(number), from_value(query).unwrap(), &mut cost).unwrap()).unwrap();
    (answer, cost)
}

fn command(game: &mut Predator, command: Value) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    game.command(from_value(command).unwrap(), &mut events).map(|()| events)
}

/// The board with each living piece as its seat's number. `|` ends a row.
fn diagram(game: &Predator) -> String {
    let mut rows: Vec<String> = from_value(ask(game, 1, json!({"tiles": {}})).0).unwrap();
    for piece in view(game, 0)["pieces"].as_array().unwrap().iter().filter(|piece| piece["alive"] == true) {
        let [x, y] = ["x", "y"].map(|axis| piece[axis].as_u64().unwrap() as usize);
        assert_eq!(&rows[y][x..=x], ".", "a piece shares ({x}, {y})");
        rows[y].replace_range(x..=x, &piece["seat"].to_string());
    }
    rows.join("|")
}
