//! Starter: run for the coins, and hold the most when the time is up.

use std::time::Duration;

use cabinet_sdk::grid::{Cell, Direction, Grid};
use cabinet_sdk::{Buttons, Canvas, Chair, Color, Error, Font, Game, Info, Look, Nothing, Places, Point};
use cabinet_sdk::{Rect, Result, Rng, Seat, Setup, Stage, Status, Timers, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_SIDE: usize = 64;
const TICKS_PER_SECOND: u32 = 8;
const TICKS_BETWEEN_COINS: u64 = 6;

/// One round. Everything that decides how it goes on is in here.
#[derive(Clone, Serialize, Deserialize)]
pub struct Round {
    walls: Grid<bool>,
    runners: Vec<Runner>,
    coins: Vec<Cell>,
    ticks_left: u32,
    next_coin: Timers<()>,
    rng: Rng,
}

#[derive(Clone, Serialize, Deserialize)]
struct Runner {
    at: Cell,
    from: Cell,
    coins: u32,
}

/// What `--set` and mods can change. `cabinet list starter` shows these comments and ranges.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Rules {
    /// How long a round lasts.
    #[schemars(range(min = 1, max = 600))]
    seconds: u32,
}

impl Default for Rules {
    fn default() -> Self {
        Self { seconds: 20 }
    }
}

/// What scoring, mods and sounds hear of.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// A runner picked up a coin.
    Coin { seat: Seat },
}

/// What a bot is told. It leaves out the generator, so nobody knows where the next coin will fall.
#[derive(Serialize)]
struct View<'a> {
    me: Option<&'a Runner>,
    runners: &'a [Runner],
    coins: &'a [Cell],
    walls: Vec<&'a [bool]>,
}

impl Game for Round {
    const INFO: Info = Info {
        name: "starter",
        title: "Starter",
        instructions: "Run for the coins. Whoever holds the most when the time is up wins.",
        seats: 2..=4,
        table: &[Chair::bot("greedy"), Chair::bot("greedy")],
        buttons: &["up", "down", "left", "right"],
        default_arena: "classic",
        arena_template: include_str!("../arenas/starter/classic.txt"),
        files: cabinet_sdk::files![
            "arenas/starter/classic.txt",
            "scripts/starter/bots/greedy.lua",
            "scripts/starter/bots/random.lua",
            "scripts/starter/controls.lua",
            "scripts/starter/scoring.lua",
            "scripts/starter/sounds.lua",
        ],
        ..Info::DEFAULT
    };

    type Rules = Rules;
    type Event = Event;
    type Command = Nothing;
    type Query = Nothing;

    fn new(setup: Setup<'_, Rules>) -> Result<Self> {
        let (walls, mut rng) = (read_walls(setup.arena)?, Rng::new(setup.seed));
        let mut starts: Vec<Cell> = walls.cells().filter(|&cell| !walls[cell]).collect();
        ensure!(starts.len() >= setup.players.len(), "the arena needs a floor cell for each player");
        rng.shuffle(&mut starts);
        let runners = starts[..setup.players.len()].iter().map(|&at| Runner { at, from: at, coins: 0 });
        let (runners, ticks_left) = (runners.collect(), setup.rules.seconds * TICKS_PER_SECOND);
        let mut round = Self { walls, runners, coins: vec![], ticks_left, next_coin: Timers::default(), rng };
        round.drop_coin();
        Ok(round)
    }

    fn stage(&self) -> Stage {
        // Whole coordinates are the centres of cells.
        let area = Rect::new(-0.5, -0.5, self.walls.width() as f32, self.walls.height() as f32);
        Stage::new(area, 48.0, Duration::from_secs(1) / TICKS_PER_SECOND)
    }

    fn tick(&mut self, held: &[Buttons], events: &mut Vec<Event>) {
        self.ticks_left = self.ticks_left.saturating_sub(1);
        for ((seat, runner), &buttons) in Seat::all().zip(&mut self.runners).zip(held) {
            let ahead = Direction::first_held(buttons).map(|direction| runner.at.step(direction));
            runner.from = runner.at;
            runner.at = ahead.filter(|&cell| self.walls.get(cell) == Some(&false)).unwrap_or(runner.at);
            if self.coins.contains(&runner.at) {
                runner.coins += 1;
                events.push(Event::Coin { seat });
            }
        }
        // Only now, so that no seat comes first: all who reach a coin together get it.
        self.coins.retain(|&coin| self.runners.iter().all(|runner| runner.at != coin));
        self.next_coin.tick();
        if self.next_coin.pop_due().is_some() {
            self.drop_coin();
        }
    }

    fn outcome(&self) -> Option<Places> {
        (self.ticks_left == 0).then(|| Places::by_merit(self.runners.iter().map(|runner| runner.coins)))
    }

    fn status(&self, seat: Seat) -> Status {
        let runner = &self.runners[seat.index()];
        Status::new(true, seat.color()).at(runner.at).with_badge("coins", runner.coins)
    }

    fn view(&self, viewer: Option<Seat>) -> impl Serialize {
        let me = viewer.map(|seat| &self.runners[seat.index()]);
        View { me, runners: &self.runners, coins: &self.coins, walls: self.walls.rows().collect() }
    }

    fn has_fog(&self) -> bool {
        false
    }

    fn imagine(&self, _seat: Seat, seed: u64) -> Self {
        Self { rng: Rng::new(seed), ..self.clone() }
    }

    fn draw(&self, look: Look<'_>, canvas: &mut Canvas<'_>) {
        canvas.clear(Color::hex(0x182030));
        for wall in self.walls.cells().filter(|&cell| self.walls[cell]) {
            canvas.rounded_rect(Rect::around(wall, 0.94, 0.94), 0.15, Color::hex(0x46557a));
        }
        self.coins.iter().for_each(|&coin| canvas.circle(coin, 0.22, Color::hex(0xffd040)));
        for (seat, runner) in Seat::all().zip(&self.runners) {
            let (from, to) = (Point::from(runner.from), Point::from(runner.at));
            let gliding = from + (to - from) * look.progress;
            canvas.circle(gliding, 0.4, seat.color());
            canvas.text(&seat.to_string(), gliding, Font::sized(0.5).centered(), Color::BLACK);
        }
        let seconds = self.ticks_left.div_ceil(TICKS_PER_SECOND).to_string();
        canvas.text(&seconds, (0.0, 0.0), Font::sized(0.5).centered(), Color::WHITE);
    }
}

impl Round {
    fn drop_coin(&mut self) {
        let is_free = |cell: &Cell| !self.walls[*cell] && !self.coins.contains(cell);
        let free: Vec<Cell> = self.walls.cells().filter(is_free).collect();
        self.coins.extend(self.rng.pick(&free));
        self.next_coin.after(TICKS_BETWEEN_COINS, ());
    }
}

/// An arena is rows of `.` for floor and `#` for wall.
fn read_walls(text: &str) -> Result<Grid<bool>> {
    let mut rows: Vec<&[u8]> = Vec::new();
    for (line, row) in (1..).zip(text.lines().map(str::trim)).filter(|(_, row)| !row.is_empty()) {
        let fits = row.len().max(rows.len() + 1) <= MAX_SIDE && rows.iter().all(|it| it.len() == row.len());
        if !fits || row.contains(|tile| tile != '.' && tile != '#') {
            let rule = format!("rows are . and #, all as long, and at most {MAX_SIDE} by {MAX_SIDE}");
            return Err(Error::in_arena(line, rule));
        }
        rows.push(row.as_bytes());
    }
    let (width, height) = (rows.first().map_or(0, |row| row.len()), rows.len());
    Ok(Grid::from_fn(width as i32, height as i32, |cell| rows[cell.y as usize][cell.x as usize] == b'#'))
}

cabinet_sdk::export!(Round);
