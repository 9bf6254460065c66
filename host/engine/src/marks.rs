//! Things that mods put on the board.

mod cells;
mod drawing;
mod icons;

use anyhow::{Result, ensure};
use cabinet_sdk::{Point, Rect, Seat, Stage};
use serde::{Deserialize, Serialize};

pub use cells::{CellLayer, Fill};
pub(crate) use drawing::Placing;
pub use drawing::draw_badge;
pub use icons::Icon;

use crate::plugin::Packed;

const LONGEST_TEXT: usize = 40;

/// One thing on the board. Replays store this type, so its encoded names never change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    /// The mod's own word for it.
    pub kind: String,
    /// Its centre, in the game's coordinates.
    pub x: f64,
    /// Likewise.
    pub y: f64,
    /// Drawn first.
    pub shape: Option<Shape>,
    /// Drawn on the shape.
    pub icon: Option<Icon>,
    /// Drawn last.
    pub text: Option<String>,
    /// `0xRRGGBB`.
    pub color: Option<u32>,
    /// The seat whose colour it takes, if it has none of its own.
    pub owner: Option<Seat>,
    /// Its width and height, in the game's units.
    pub size: Option<f32>,
    /// Its width, if that differs.
    pub width: Option<f32>,
    /// Its height, if that differs.
    pub height: Option<f32>,
    /// The only seats that see it.
    pub seats: Option<Vec<Seat>>,
    /// Whether it shows where there is fog.
    #[serde(default)]
    pub through_fog: bool,
    /// The mod's own, for bots to read.
    pub data: Option<Packed>,
    /// The name of one of the round's sprites, drawn on the shape.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprite: Option<String>,
    /// The sprite's, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<f64>,
    /// The frames that the sprite goes on by in a second.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fps: Option<f64>,
    /// Degrees clockwise that the sprite is turned by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub angle: Option<f32>,
    /// Whether the sprite's left and right change places.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flip: bool,
    /// The seat whose piece it goes with, wherever `x` and `y` are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follow: Option<Seat>,
    /// How a sprite that looks to the right comes to face as that piece does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub face: Option<Facing>,
    /// How far from its place it is drawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<(f32, f32)>,
    /// On top, unless this says otherwise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layer: Option<Level>,
}

/// What a mod draws lies under the pieces, or over everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Level {
    Floor,
    Top,
}

/// How a sprite follows the way that a piece faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Facing {
    /// It points that way, and is never upside down.
    Turn,
    /// It only looks left or right.
    Flip,
}

/// An outline, with a tint inside unless it is a ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Shape {
    Circle,
    Ring,
    #[serde(alias = "square")]
    Rect,
}

impl Mark {
    /// Its centre.
    pub fn center(&self) -> Point {
        Point::new(self.x as f32, self.y as f32)
    }

    pub(crate) fn seats_named(&self) -> impl Iterator<Item = &Seat> {
        self.seats.iter().flatten().chain(&self.owner).chain(&self.follow)
    }

    /// What it covers on this stage.
    pub fn bounds(&self, stage: &Stage) -> Rect {
        // Most of a tile, or in a game of pixels, enough of them to make out an icon.
        let size = self
            .size
            .or(self.width.or(self.height).filter(|_| self.sprite.is_some()))
            .unwrap_or((24.0 / stage.unit).max(if self.sprite.is_some() { 1.0 } else { 0.8 }));
        Rect::around(self.center(), self.width.unwrap_or(size), self.height.unwrap_or(size))
    }

    /// The pixels that drawing it takes at the stage's natural size, near enough.
    pub(crate) fn pixels(&self, stage: &Stage) -> u64 {
        let Rect { width, height, .. } = self.bounds(stage);
        let letters = self.text.as_ref().map_or(0, |text| text.chars().count()) as f32;
        ((width + letters * self.text_size(stage) / 2.0) * height * stage.unit * stage.unit) as u64
    }

    pub(crate) fn check(&self, stage: &Stage) -> Result<()> {
        let longest = stage.area.width.max(stage.area.height);
        for side in [self.size, self.width, self.height].into_iter().flatten() {
            ensure!(
                side > 0.0 && side <= longest,
                "a mark's size is above 0 and at most {longest}, not {side}"
            );
        }
        for text in self.text.iter().chain([&self.kind]) {
            let fits = text.chars().count() <= LONGEST_TEXT;
            ensure!(fits, "a mark's kind and text have at most {LONGEST_TEXT} characters each");
        }
        ensure!(self.color.is_none_or(|color| color <= 0xff_ffff), "a colour is from 0x000000 to 0xffffff");
        Ok(())
    }
}
