//! Bomberman through the `Game` trait, as the host sees it.

mod arenas;
mod blasts;
mod bonuses;
mod commands;
mod granatier;
mod queries;
mod terrain;
mod walking;

use cabinet_bomberman::{Bomberman, Event};
use cabinet_sdk::{Buttons, Cost, Error, Game, Player, Result, Seat, Setup};
use serde_json::{Value, from_value, json, to_value};

const UP: u32 = 1;
const DOWN: u32 = 2;
const LEFT: u32 = 4;
const RIGHT: u32 = 8;
const BOMB: u32 = 16;

fn seat(number: u16) -> Seat {
    Seat::new(number).unwrap()
}

/// An arena from rows split by `|`: `.` ground, `#` wall, `+` bricks, `?` either, `_` hole, `~` ice,
/// `@` mortar, `^V<>` arrows, a digit for a start,
/// and a bonus letter, small on ground and capital under bricks. Seat 2 waits apart unless it is drawn.
fn arena(diagram: &str) -> String {
    let width = diagram.split('|').next().unwrap().len();
    let apart = format!("|{}|{:#<width$}", "#".repeat(width), 2);
    let diagram = format!("{diagram}{}", if diagram.contains('2') { "" } else { &apart });
    let rows: Vec<&str> = diagram.split('|').collect();
    let letters = |symbol: char| match symbol {
        '#' => "WN ".to_owned(),
        '+' => "BN ".to_owned(),
        '?' => "RN ".to_owned(),
        '_' => "HN ".to_owned(),
        '~' => "IN ".to_owned(),
        '@' => "MN ".to_owned(),
        '^' | 'V' | '<' | '>' => format!("{symbol}N "),
        'a'..='z' => format!("G{} ", symbol.to_ascii_uppercase()),
        'A'..='Z' => format!("B{symbol} "),
        _ => "GN ".to_owned(),
    };
    let tiles: String = rows.iter().map(|row| row.chars().map(letters).collect::<String>() + "\n").collect();
    let start = |digit| (0..).zip(&rows).find_map(|(y, row)| Some(format!("{y} {}\n", row.find(digit)?)));
    format!("{} {width}\n{tiles}{}", rows.len(), ('1'..='8').filter_map(start).collect::<String>())
}

struct Round {
    game: Bomberman,
    events: Vec<Event>,
    warnings: Vec<Error>,
}

impl Round {
    fn set_up(text: &str, players: usize, rules: Value, seed: u64) -> Result<Self> {
        let (players, mut warnings) = (vec![Player::default(); players], Vec::new());
        let game =
            Bomberman::new(Setup::new(seed, from_value(rules).unwrap(), text, &players, &mut warnings))?;
        Ok(Self { game, events: Vec::new(), warnings })
    }

    fn with(diagram: &str, rules: Value, seed: u64) -> Self {
        let players = diagram.matches(char::is_numeric).count().max(2);
        Self::set_up(&arena(diagram), players, rules, seed).unwrap()
    }

    fn new(diagram: &str) -> Self {
        Self::with(diagram, json!({}), 1)
    }

    fn hold(&mut self, buttons: &[u32], ticks: u32) -> &mut Self {
        let held: Vec<Buttons> = buttons.iter().map(|&bits| Buttons(bits)).collect();
        (0..ticks).for_each(|_| self.game.tick(&held, &mut self.events));
        self
    }

    fn wait(&mut self, ticks: u32) -> &mut Self {
        self.hold(&[], ticks)
    }

    fn command(&mut self, command: Value) -> Result<&mut Self> {
        self.game.command(from_value(command).unwrap(), &mut self.events).map(|()| self)
    }

    fn bomb(&mut self, (x, y): (i32, i32), power: u32, fuse_ms: u32) -> &mut Self {
        self.command(json!({"add_bomb": {"x": x, "y": y, "power": power, "fuse_ms": fuse_ms}})).unwrap()
    }

    fn give(&mut self, seat: u16, kind: &str) -> &mut Self {
        self.command(json!({"give": {"seat": seat, "kind": kind}})).unwrap()
    }

    fn ask(&self, query: Value) -> Value {
        to_value(self.game.query(seat(1), from_value(query).unwrap(), &mut Cost::default()).unwrap()).unwrap()
    }

    fn view(&self) -> Value {
        to_value(self.game.view(Some(seat(1)))).unwrap()
    }

    fn state(&self) -> Value {
        to_value(&self.game).unwrap()
    }

    fn me(&self) -> (f64, f64) {
        point(&self.view()["me"])
    }

    fn all(&self, list: &str) -> Vec<(f64, f64)> {
        self.view()[list].as_array().unwrap().iter().map(point).collect()
    }

    fn count(&self, name: &str) -> usize {
        self.events.iter().filter(|event| to_value(event).unwrap().get(name).is_some()).count()
    }

    fn places(&self) -> Value {
        to_value(self.game.outcome()).unwrap()
    }

    /// The first rows, with `*` for a flame and `b` for a bonus.
    fn picture(&self, rows: usize) -> String {
        let mut tiles: Vec<String> = from_value(self.view()["tiles"].take()).unwrap();
        for (list, symbol) in [("flames", "*"), ("bonuses", "b")] {
            for (x, y) in self.all(list) {
                tiles[y as usize].replace_range(x as usize..=x as usize, symbol);
            }
        }
        tiles[..rows].join("|")
    }
}

fn point(thing: &Value) -> (f64, f64) {
    (thing["x"].as_f64().unwrap(), thing["y"].as_f64().unwrap())
}
