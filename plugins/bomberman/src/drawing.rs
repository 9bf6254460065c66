//! The picture: tiles, what lies on them, fire, players and the clock, in that order.

mod bombs;
mod tiles;

use std::f32::consts::TAU;

use cabinet_sdk::grid::{Cell, Direction};
use cabinet_sdk::{Canvas, Color, Figure, Font, Layer, Look, Point, Rect};

use crate::art::robot::{self, Mood, Robot};
use crate::art::{INK, flame, icon, tile};
use crate::bomber::{Bomber, Gait};
use crate::field::Square;
use crate::rules::{TICKS_PER_SECOND, Tick};
use crate::surface::Surface;
use crate::{Bomberman, Bonus};

/// The pixels that a tile needs for sprites to be worth painting.
const DETAIL_SCALE: f32 = 12.0;
/// The sprites in an animation. Each is painted once and kept.
const FRAMES: u8 = 12;

const ROBOT_SIZE: f32 = 1.2;
/// From a player's position to the middle of its robot, whose feet stay inside the tile.
const ROBOT_OFFSET: (f32, f32) = (0.0, -0.11);

const CRUMBLE_TICKS: Tick = 45;
/// A robot stands burnt for a moment, and then bursts.
const BURNT_TICKS: Tick = 40;
const BURST_TICKS: Tick = 45;
const FALL_TICKS: Tick = 60;
/// A curse's icon blinks for its last ticks.
const CURSE_BLINK_TICKS: Tick = 200;
const HURRY_SECONDS: Tick = 15;

pub fn draw(game: &Bomberman, look: Look<'_>, canvas: &mut Canvas<'_>) {
    let is_plain = canvas.scale() < DETAIL_SCALE;
    if look.shows(Layer::Floor) {
        if is_plain { draw_plain_floor(game, canvas) } else { draw_floor(game, canvas) }
    }
    if look.shows(Layer::Pieces) {
        if is_plain { draw_plain_pieces(game, look, canvas) } else { draw_pieces(game, look, canvas) }
    }
    if look.shows(Layer::Labels) {
        let skinned = game.living().filter(|bomber| !is_plain && look.skinned.contains(&bomber.seat));
        for bomber in skinned {
            draw_shield_and_curse(bomber, game.tick, canvas);
            // A robot has its number on its chest.
            let tag = Point::from(bomber.position) + (0.0, 0.42);
            canvas.circle(tag, 0.16, INK);
            canvas.text(&bomber.seat.to_string(), tag, Font::sized(0.26).centered(), bomber.color);
        }
        draw_clock(game, canvas);
    }
}

pub fn figures(game: &Bomberman) -> Vec<Figure> {
    game.living().map(|it| Figure::new(it.seat, it.position, Cell::new(0, 0).step(it.facing))).collect()
}

pub fn draw_badge(name: &str, canvas: &mut Canvas<'_>) {
    if let Some(bonus) = Bonus::ALL.into_iter().find(|bonus| bonus.name() == name) {
        draw_icon(bonus, Rect::UNIT, canvas);
    }
}

fn draw_floor(game: &Bomberman, canvas: &mut Canvas<'_>) {
    game.field.squares.cells().for_each(|cell| tiles::draw(&game.field, cell, canvas));
    game.bombers
        .iter()
        .filter(|bomber| !bomber.has_left)
        .for_each(|bomber| draw_scorch(game, bomber, canvas));
}

fn draw_pieces(game: &Bomberman, look: Look<'_>, canvas: &mut Canvas<'_>) {
    let squares = || game.field.squares.cells().map(|cell| (cell, &game.field.squares[cell]));
    let mut bombers: Vec<_> = game.bombers.iter().filter(|bomber| !bomber.has_left).collect();
    bombers.sort_by(|a, b| Point::from(a.position).y.total_cmp(&Point::from(b.position).y));

    squares().for_each(|(cell, square)| draw_bonus(cell, square, game.tick, canvas));
    let (low, high): (Vec<_>, Vec<_>) = game.field.bombs.iter().partition(|bomb| bomb.takes_room());
    low.into_iter().for_each(|bomb| bombs::draw(game, bomb, canvas));
    squares().for_each(|(cell, square)| draw_flame(game, cell, square, canvas));
    squares().for_each(|(cell, square)| draw_rubble(cell, square, game.tick, canvas));
    for bomber in bombers {
        match bomber.died_at {
            None if look.skinned.contains(&bomber.seat) => {}
            None => draw_living(bomber, game.tick, canvas),
            Some(died_at) if bomber.gait == Gait::Falling => {
                draw_falling(bomber, game.tick - died_at, canvas)
            }
            Some(died_at) => draw_dying(bomber, game.tick - died_at, canvas),
        }
    }
    high.into_iter().for_each(|bomb| bombs::draw(game, bomb, canvas));
}

/// Flat colours, for a huge arena in a small window.
fn draw_plain_floor(game: &Bomberman, canvas: &mut Canvas<'_>) {
    canvas.clear(tile::LAWN);
    for cell in game.field.squares.cells() {
        let square = &game.field.squares[cell];
        let color = match square.open_bonus() {
            _ if square.is_burning(game.tick) => flame::GLARE,
            Some(bonus) => icon::color(bonus),
            None => tiles::color(square.surface),
        };
        if color != tile::LAWN {
            canvas.rect(Rect::around(cell, 1.0, 1.0), color);
        }
    }
}

fn draw_plain_pieces(game: &Bomberman, look: Look<'_>, canvas: &mut Canvas<'_>) {
    for bomber in game.living().filter(|bomber| !look.skinned.contains(&bomber.seat)) {
        canvas.circle(bomber.position, 1.0, INK);
        canvas.circle(bomber.position, 0.75, bomber.color);
    }
    game.field.bombs.iter().for_each(|bomb| canvas.circle(bomb.position, 0.5, INK));
}

fn draw_scorch(game: &Bomberman, bomber: &Bomber, canvas: &mut Canvas<'_>) {
    if !bomber.is_alive() && game.field.surface(bomber.cell()) == Surface::Ground {
        let color = bomber.color;
        canvas
            .sprite(color, Rect::around(bomber.cell(), 1.0, 1.0), |sprite| tile::paint_scorch(color, sprite));
    }
}

fn draw_bonus(cell: Cell, square: &Square, now: Tick, canvas: &mut Canvas<'_>) {
    if let Some(bonus) = square.open_bonus() {
        let hover = 0.03 * wave((now % 120) as f32 / 120.0 + (cell.x + cell.y) as f32 / 7.0);
        canvas.sprite((), Rect::around(cell, 1.0, 1.0), icon::paint_shadow);
        draw_icon(bonus, steady(Point::from(cell) + (0.0, hover - 0.04), 0.74, canvas), canvas);
    }
}

fn draw_icon(bonus: Bonus, place: Rect, canvas: &mut Canvas<'_>) {
    canvas.sprite(bonus, place, |sprite| icon::paint(bonus, sprite));
}

fn draw_flame(game: &Bomberman, cell: Cell, square: &Square, canvas: &mut Canvas<'_>) {
    let burns = |square: &Square| square.is_burning(game.tick) && !square.surface.is_solid();
    if burns(square) {
        let arms = Direction::ALL.map(|way| game.field.squares.get(cell.step(way)).is_some_and(burns));
        let left = (square.burns_until - game.tick) as f32 / game.rules.flame_ticks() as f32;
        let age = Frame::at(1.0 - left, FRAMES);
        canvas.sprite((arms, age), Rect::around(cell, 1.0, 1.0), |sprite| {
            flame::paint(arms, age.share(), sprite)
        });
    }
}

fn draw_rubble(cell: Cell, square: &Square, now: Tick, canvas: &mut Canvas<'_>) {
    if let Some(frame) = square.crumbled_at.and_then(|then| Frame::during(now - then, CRUMBLE_TICKS)) {
        canvas.sprite(frame, steady(cell.into(), 1.5, canvas), |sprite| {
            tile::paint_rubble(frame.share(), sprite)
        });
    }
}

fn draw_living(bomber: &Bomber, now: Tick, canvas: &mut Canvas<'_>) {
    let at = Point::from(bomber.position);
    // Poses follow the ground covered, so that the feet keep up at any speed.
    let stride = ((at.x + at.y) * 0.75).rem_euclid(1.0);
    let pose = if bomber.gait == Gait::Walking { (stride * f32::from(robot::POSES)) as u8 } else { 0 };
    let mood = if bomber.curse.is_some() { Mood::Cursed } else { Mood::Fine };
    draw_robot(
        Robot { seat: bomber.seat, color: bomber.color, facing: bomber.facing, pose, mood },
        at,
        canvas,
    );
    draw_shield_and_curse(bomber, now, canvas);
}

fn draw_shield_and_curse(bomber: &Bomber, now: Tick, canvas: &mut Canvas<'_>) {
    let at = Point::from(bomber.position);
    let flaring = now < bomber.shielded_until;
    if flaring || bomber.shields > 0 {
        let place = steady(at + ROBOT_OFFSET, ROBOT_SIZE * 1.12, canvas);
        canvas.sprite(flaring, place, |sprite| robot::paint_bubble(flaring, sprite));
    }
    let left = bomber.curse_ends.saturating_sub(now);
    if let Some(curse) = bomber.curse.filter(|_| left > CURSE_BLINK_TICKS || left % 30 < 18) {
        draw_icon(curse, steady(at + (0.4, -0.55), 0.48, canvas), canvas);
    }
}

fn draw_dying(bomber: &Bomber, ticks_dead: Tick, canvas: &mut Canvas<'_>) {
    let (at, color) = (Point::from(bomber.position), bomber.color);
    if ticks_dead < BURNT_TICKS {
        let burnt = Robot {
            seat: bomber.seat,
            color: bomber.color,
            facing: Direction::Down,
            pose: 0,
            mood: Mood::Burnt,
        };
        draw_robot(burnt, at + (0.04 * wave(ticks_dead as f32 / 9.0), 0.0), canvas);
    } else if let Some(frame) = Frame::during(ticks_dead - BURNT_TICKS, BURST_TICKS) {
        let place = steady(at + ROBOT_OFFSET, 1.8, canvas);
        canvas.sprite((color, frame), place, |sprite| robot::paint_burst(color, frame.share(), sprite));
    }
}

/// It spins and shrinks towards the middle of the hole.
fn draw_falling(bomber: &Bomber, ticks_dead: Tick, canvas: &mut Canvas<'_>) {
    const SPIN: [Direction; 4] = [Direction::Down, Direction::Left, Direction::Up, Direction::Right];
    if let Some(frame) = Frame::during(ticks_dead, FALL_TICKS) {
        let (edge, facing) = (Point::from(bomber.position), SPIN[usize::from(frame.index) % SPIN.len()]);
        let at = edge + (Point::from(bomber.cell()) - edge) * (2.0 * frame.share()).min(1.0);
        let robot = Robot { seat: bomber.seat, color: bomber.color, facing, pose: 0, mood: Mood::Cursed };
        canvas.sprite(robot, steady(at, ROBOT_SIZE * (1.0 - 0.85 * frame.share()), canvas), |it| {
            robot.paint(it)
        });
    }
}

fn draw_robot(robot: Robot, at: Point, canvas: &mut Canvas<'_>) {
    canvas.sprite(robot, steady(at + ROBOT_OFFSET, ROBOT_SIZE, canvas), |sprite| robot.paint(sprite));
}

/// The time left, in the middle of the top edge. It is see-through where it may cover some play.
fn draw_clock(game: &Bomberman, canvas: &mut Canvas<'_>) {
    let (area, squares) = (canvas.area(), &game.field.squares);
    let seconds = game.rules.round_ticks().saturating_sub(game.tick).div_ceil(TICKS_PER_SECOND);
    let font = Font::sized((13.0 / canvas.scale()).max(0.42)).centered();
    let text = format!("{}:{:02}", seconds / 60, seconds % 60);
    let (width, height) = (font.size() * (0.6 * text.len() as f32 + 0.8), font.size() * 1.35);
    if width > area.width / 2.0 {
        return;
    }
    let plate = Rect::around((area.center().x, area.y + 0.7 * height), width, height);
    let is_on_wall = plate.bottom() < 0.5
        && (0..squares.width()).all(|x| squares[Cell::new(x, 0)].surface == Surface::Wall);
    let color = if seconds <= HURRY_SECONDS { Color::hex(0xff7a6b) } else { Color::WHITE };
    canvas.rounded_rect(plate, height * 0.3, INK.faded(if is_on_wall { 1.0 } else { 0.45 }));
    canvas.text(&text, plate.center(), font, color);
}

/// One of the few steps of an animation, which unlike a fraction can be a sprite's key.
#[derive(Clone, Copy, Hash)]
struct Frame {
    index: u8,
    last: u8,
}

impl Frame {
    fn at(share: f32, frames: u8) -> Self {
        let last = frames - 1;
        Self { index: ((share * f32::from(frames)) as u8).min(last), last }
    }

    /// The frame of an animation of this length, unless it is over.
    fn during(elapsed: Tick, length: Tick) -> Option<Self> {
        (elapsed < length).then(|| Self::at(elapsed as f32 / length as f32, FRAMES))
    }

    fn share(self) -> f32 {
        f32::from(self.index) / f32::from(self.last)
    }
}

/// A square of whole pixels, so that a sprite keeps its size as it moves.
fn steady(center: Point, side: f32, canvas: &Canvas<'_>) -> Rect {
    let ((columns, rows), area) = (canvas.size(), canvas.area());
    let pixels = (side * canvas.scale()).round();
    Rect::around(center, pixels * area.width / columns as f32, pixels * area.height / rows as f32)
}

fn wave(turns: f32) -> f32 {
    Point::polar(TAU * turns, 1.0).y
}

#[cfg(test)]
mod tests {
    use cabinet_sdk::{Game, Image, Player, Setup};

    use super::*;
    use crate::Rules;

    fn picture(middle: &str, tile_pixels: u32) -> Image {
        let (arena, players) = (format!("1 5\nGN GN {middle} GN GN\n0 0\n0 4"), vec![Player::default(); 2]);
        let game = Bomberman::new(Setup::new(1, Rules::default(), &arena, &players, &mut vec![])).unwrap();
        let mut image = Image::new(5 * tile_pixels, tile_pixels);
        draw(&game, Look::SPECTATOR, &mut image.canvas(game.stage().area));
        image
    }

    #[test]
    fn a_bonus_shows_only_in_the_open() {
        for pixels in [4, 32] {
            assert!(picture("BP", pixels) == picture("BN", pixels), "hidden, at {pixels} pixels");
            assert!(picture("GP", pixels) != picture("GN", pixels), "open, at {pixels} pixels");
        }
    }

    #[test]
    fn each_bonus_has_a_badge_of_its_own() {
        let badges = Bonus::ALL.map(|bonus| {
            let mut image = Image::new(16, 16);
            draw_badge(bonus.name(), &mut image.canvas(Rect::UNIT));
            image
        });
        assert!((0..badges.len()).all(|index| !badges[..index].contains(&badges[index])));
    }
}
