//! Predator vs Prey: teams of cats hunt teams of mice on a grid, under fog of war.

#![forbid(unsafe_code)]

mod animals;
mod arena;
mod board;
mod census;
mod commands;
mod drawing;
mod movement;
mod observation;
mod piece;
mod placing;
mod queries;
mod rules;
mod scenery;
mod search;
mod sight;
mod view;

use std::cell::OnceCell;
use std::time::Duration;

use cabinet_sdk::grid::Cell;
use cabinet_sdk::{
    Buttons, Canvas, Chair, Color, Cost, Error, Figure, Game, Info, Look, Observation, Places, Player, Point,
    Rect, Result, Rng, Seat, SeenMark, Setup, Stage, Status, ensure, remembered,
};
use serde::{Deserialize, Serialize};

use arena::Arena;
use board::Board;
use census::Census;
pub use commands::{Command, Tile};
pub use movement::Event;
use piece::Piece;
pub use piece::Side;
pub use queries::Query;
pub use rules::Rules;
use sight::Sight;

const MAX_PIECES: u16 = 256;

const CAT: Chair = Chair::bot("veteran").on_side("predator");
const MOUSE: Chair = Chair::bot("veteran").on_side("prey");

/// One round of Predator vs Prey.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Predator {
    rules: Rules,
    board: Board,
    /// By seat. A caught piece keeps its seat. Change them only through `pieces_mut`.
    pieces: Vec<Option<Piece>>,
    #[serde(skip)]
    census: OnceCell<Census>,
    prey_has_played: bool,
    moves: u32,
    rng: Rng,
}

impl Game for Predator {
    const INFO: Info = Info {
        name: "predator",
        title: "Predator vs Prey",
        instructions: "Cats hunt mice, and everyone sees only a little way. The cats win by catching every \
                       mouse; the mice win if one is left when the moves run out.",
        seats: 0..=MAX_PIECES,
        sides: &["prey", "predator"],
        table: &[CAT, CAT, CAT, CAT, MOUSE, MOUSE],
        buttons: &["up", "down", "left", "right"],
        observation: Some(observation::LAYOUT),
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
        let players = setup.players.len();
        ensure!(players <= MAX_PIECES.into(), "a round takes at most {MAX_PIECES} players, not {players}");
        let arena = remembered(setup.arena, || Arena::parse(setup.arena))?;
        let mut game = Self {
            board: Board::new(arena.walls, setup.rules.wrap),
            rules: setup.rules,
            pieces: Vec::new(),
            census: OnceCell::new(),
            prey_has_played: false,
            moves: 0,
            rng: Rng::new(setup.seed),
        };
        game.place_all(setup.players, arena.starts)?;
        setup.warnings.extend(game.walled_apart());
        Ok(game)
    }

    fn stage(&self) -> Stage {
        let (area, unit) = drawing::layout(&self.board);
        let board = Rect { height: self.board.height() as f32, ..area };
        Stage::new(area, unit, Duration::from_secs_f64(1.0 / self.rules.moves_per_second)).with_board(board)
    }

    fn tick(&mut self, held: &[Buttons], events: &mut Vec<Event>) {
        if self.winning_side().is_none() {
            self.advance(held, events);
        }
    }

    fn outcome(&self) -> Option<Places> {
        let winners = self.winning_side()?;
        let place = |piece: &Piece| if piece.side == winners { 1 } else { 2 };
        Some(Places(self.pieces.iter().map(|piece| piece.as_ref().map(place)).collect()))
    }

    fn status(&self, seat: Seat) -> Status {
        match self.piece(seat) {
            Ok(piece) => Status::new(piece.is_alive(), piece.color())
                .out_if_dead()
                .at(piece.cell)
                .on_side(piece.side.name(), piece.team),
            Err(_) => Status::new(false, Color::WHITE),
        }
    }

    fn has_fog(&self) -> bool {
        self.rules.radius > 0
    }

    fn is_alive(&self, seat: Seat) -> bool {
        self.living(seat).is_some()
    }

    fn view(&self, viewer: Option<Seat>) -> impl Serialize {
        view::View::new(self, viewer)
    }

    fn draw(&self, look: Look<'_>, canvas: &mut Canvas<'_>) {
        drawing::draw(self, look, canvas);
    }

    fn figures(&self, look: Look<'_>) -> Option<Vec<Figure>> {
        Some(drawing::figures(self, look))
    }

    fn join(&mut self, seat: Seat, player: Player) -> Result<()> {
        ensure!(self.winning_side().is_none(), "the round is over");
        ensure!(self.piece(seat).is_err(), "seat {seat} is taken");
        ensure!(self.seated().count() < MAX_PIECES.into(), "the round is full, with {MAX_PIECES} players");
        self.place_latecomer(seat, &player)
    }

    fn leave(&mut self, seat: Seat) {
        if let Some(piece) = self.pieces_mut().get_mut(seat.index()) {
            *piece = None;
        }
    }

    fn command(&mut self, command: Command, events: &mut Vec<Event>) -> Result<()> {
        self.carry_out(command, events)
    }

    fn query(&self, seat: Seat, query: Query, cost: &mut Cost) -> Result<impl Serialize> {
        query.answer(self, seat, cost)
    }

    fn imagine(&self, seat: Seat, seed: u64) -> Self {
        self.with_hidden_redrawn(seat, Rng::new(seed))
    }

    fn sees(&self, seat: Seat, Point { x, y }: Point) -> bool {
        Sight::new(self, &[seat]).surrounds(Cell::new(x.round() as i32, y.round() as i32))
    }

    fn observe(&self, seat: Seat, marks: &[SeenMark], into: Observation<'_>) {
        if let Some(me) = self.living(seat) {
            observation::observe(self, me, marks, into);
        }
    }

    fn safety(&self, seat: Seat, held: Buttons, _thinks: u32) -> u8 {
        self.living(seat).map_or(0, |me| observation::is_out_of_reach(self, me, held).into())
    }
}

impl Predator {
    #[inline]
    fn piece(&self, seat: Seat) -> Result<&Piece> {
        let piece = self.pieces.get(seat.index()).and_then(Option::as_ref);
        piece.ok_or_else(|| Error::new(format!("nobody is in seat {seat}")))
    }

    fn living(&self, seat: Seat) -> Option<&Piece> {
        self.pieces.get(seat.index())?.as_ref().filter(|piece| piece.is_alive())
    }

    fn piece_mut(&mut self, seat: Seat) -> &mut Piece {
        self.pieces_mut()[seat.index()].as_mut().expect("the seat is taken")
    }

    fn pieces_mut(&mut self) -> &mut Vec<Option<Piece>> {
        self.census.take();
        &mut self.pieces
    }

    fn census(&self) -> &Census {
        self.census.get_or_init(|| Census::new(&self.pieces))
    }

    fn seated(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().flatten()
    }

    fn on_board(&self) -> impl Iterator<Item = &Piece> {
        self.seated().filter(|piece| piece.is_alive())
    }

    fn moves_left(&self) -> Option<u32> {
        (self.rules.max_moves > 0).then(|| self.rules.max_moves.saturating_sub(self.moves))
    }

    fn winning_side(&self) -> Option<Side> {
        let is_time_up = self.moves_left() == Some(0);
        if self.prey_has_played && !self.on_board().any(|piece| piece.side == Side::Prey) {
            (is_time_up || !self.rules.open_ended).then_some(Side::Predator)
        } else {
            is_time_up.then_some(Side::Prey)
        }
    }
}

cabinet_sdk::export!(Predator);
