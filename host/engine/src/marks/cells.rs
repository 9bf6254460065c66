//! A letter for each cell of the board: paint, pellets or territory, without a mark for each.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use cabinet_sdk::{Canvas, Color, Point, Rect, Stage};
use serde::{Deserialize, Serialize};

use super::{Icon, Level};
use crate::sprite::{Pose, Sprite};
use crate::wording::unknown;

const MOST_CELLS: usize = 1 << 16;

/// Replays store this type, so its encoded names never change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellLayer {
    corner: Point,
    /// A cell's side, in the game's units.
    size: f32,
    width: usize,
    /// Row after row.
    #[serde(with = "serde_bytes")]
    letters: Vec<u8>,
    palette: BTreeMap<u8, Fill>,
    /// Under the pieces, or over them.
    pub level: Level,
    /// Of its colours.
    pub opacity: f32,
    /// Whether it shows where there is fog.
    pub through_fog: bool,
    /// Whether it is only for the eye, and kept from bots and agents.
    pub is_scenery: bool,
}

/// What a letter looks like.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fill {
    /// `0xRRGGBB`.
    Color(u32),
    /// One of the round's sprites.
    Sprite(String),
    /// In its own colour.
    Icon(Icon),
    /// Only bots see it.
    Nothing,
}

impl CellLayer {
    /// The letter of a cell with nothing on it.
    pub const EMPTY: u8 = b'.';
    /// What a bot reads under the fog.
    pub const UNSEEN: u8 = b'?';

    /// An empty one on the floor of a stage's board.
    pub fn new(stage: &Stage, size: Option<f32>, palette: BTreeMap<u8, Fill>) -> Result<Self> {
        // A tile, or in a game of pixels, a patch of them.
        let size = size.unwrap_or(if stage.unit > 2.0 { 1.0 } else { 16.0 });
        let board = stage.board.unwrap_or(stage.area);
        ensure!(
            size > 0.0 && size <= board.width.max(board.height),
            "a cell's size is above 0 and at most the board's"
        );
        let [width, height] =
            [board.width, board.height].map(|side| (side / size - 0.001).ceil().max(1.0) as usize);
        ensure!(
            width.saturating_mul(height) <= MOST_CELLS,
            "a layer has at most {MOST_CELLS} cells, so give it a larger size"
        );
        let (corner, letters) = (Point::new(board.x, board.y), vec![Self::EMPTY; width * height]);
        Ok(Self {
            corner,
            size,
            width,
            letters,
            palette,
            level: Level::Floor,
            opacity: 1.0,
            through_fog: false,
            is_scenery: false,
        })
    }

    /// Refuses one from a damaged replay too.
    pub(crate) fn check(&self) -> Result<()> {
        let is_whole = self.size > 0.0
            && self.size * (self.width as f32) < 1e6
            && self.width > 0
            && self.letters.len() <= MOST_CELLS
            && self.letters.len().is_multiple_of(self.width);
        ensure!(is_whole, "a layer's cells don't fit its width");
        let is_fit = |letter: &u8| letter.is_ascii_graphic() && ![Self::EMPTY, Self::UNSEEN].contains(letter);
        ensure!(self.palette.keys().all(is_fit), "a layer's letters are ASCII, apart from a space, . and ?");
        self.letters.iter().try_for_each(|&letter| self.check_letter(letter))
    }

    /// Its columns and rows.
    pub fn extent(&self) -> (usize, usize) {
        (self.width, self.letters.len() / self.width)
    }

    /// Row after row.
    pub fn letters(&self) -> &[u8] {
        &self.letters
    }

    /// That of the cell that a point lies in.
    pub fn index_at(&self, point: Point) -> Option<usize> {
        let (Point { x, y }, (width, height)) = ((point - self.corner) * self.size.recip(), self.extent());
        ((0.0..width as f32).contains(&x) && (0.0..height as f32).contains(&y))
            .then(|| y as usize * width + x as usize)
    }

    /// The cell at an index.
    pub fn bounds(&self, index: usize) -> Rect {
        let [x, y] = [index % self.width, index / self.width].map(|it| it as f32 * self.size);
        Rect::new(self.corner.x + x, self.corner.y + y, self.size, self.size)
    }

    pub(crate) fn set(&mut self, index: usize, letter: u8) -> Result<()> {
        self.check_letter(letter)?;
        ensure!(index < self.letters.len(), "the layer has no such cell");
        self.letters[index] = letter;
        Ok(())
    }

    /// The same with these rows from the top left, and the rest empty.
    pub(crate) fn with_rows(&self, rows: &[String]) -> Result<Self> {
        let ((width, height), mut letters) = (self.extent(), vec![Self::EMPTY; self.letters.len()]);
        let fits = rows.len() <= height && rows.iter().all(|row| row.len() <= width);
        ensure!(fits, "the layer has {height} rows of {width} cells");
        letters
            .chunks_mut(width)
            .zip(rows)
            .for_each(|(to, row)| to[..row.len()].copy_from_slice(row.as_bytes()));
        Ok(self.with_letters(letters))
    }

    pub(crate) fn with_letters(&self, letters: Vec<u8>) -> Self {
        Self { letters, ..self.clone() }
    }

    /// The names of those in its palette.
    pub(crate) fn sprites(&self) -> impl Iterator<Item = &String> {
        self.palette.values().filter_map(|fill| if let Fill::Sprite(name) = fill { Some(name) } else { None })
    }

    /// `letters` are its own, or those that somebody sees of them.
    pub(crate) fn draw<'a>(
        &self,
        letters: &[u8],
        sprite: impl Fn(&str) -> Option<&'a Sprite>,
        canvas: &mut Canvas<'_>,
    ) {
        for (index, letter) in letters.iter().enumerate().filter(|(_, letter)| **letter != Self::EMPTY) {
            let place = self.bounds(index);
            match self.palette.get(letter) {
                Some(Fill::Color(color)) => canvas.rect(place, Color::hex(*color).faded(self.opacity)),
                Some(Fill::Sprite(name)) => {
                    sprite(name).into_iter().for_each(|it| it.draw(place, Pose::PLAIN, canvas))
                }
                Some(Fill::Icon(icon)) => icon.draw(place.inset(0.2 * self.size), icon.color(), canvas),
                Some(Fill::Nothing) | None => {}
            }
        }
    }

    fn check_letter(&self, letter: u8) -> Result<()> {
        let text = |letter: u8| char::from(letter).to_string();
        let valid = || self.palette.keys().copied().chain([Self::EMPTY]).map(text);
        ensure!(
            letter == Self::EMPTY || self.palette.contains_key(&letter),
            unknown("letter of the layer", &text(letter), valid())
        );
        Ok(())
    }
}
