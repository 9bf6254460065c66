use serde::{Deserialize, Serialize};

use crate::{Point, Seat};

/// How a picture is to be taken.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Look<'a> {
    /// Show what any of these seats sees. With none, show what a spectator sees.
    pub eyes: &'a [Seat],
    /// How far the clock is into the next tick, from 0 to 1, for gliding.
    pub progress: f32,
    /// The only one to draw, over those before it. Only a game with [`Info::has_layers`](crate::Info) is given one.
    pub layer: Option<Layer>,
    /// The seats whose living pieces a mod draws, and the game leaves out.
    pub skinned: &'a [Seat],
}

/// A part of the picture, from the bottom up. Mods draw between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Layer {
    /// The ground and the walls, which cover the whole stage.
    Floor,
    /// What stands or moves on it.
    Pieces,
    /// Names, clocks and their like.
    Labels,
}

/// Where a seat's piece appears in a picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Figure {
    /// Whose it is.
    pub seat: Seat,
    /// In the game's coordinates.
    pub position: Point,
    /// The way that it faces, in degrees clockwise from the right.
    #[serde(default)]
    pub angle: f32,
}

impl<'a> Look<'a> {
    /// Everything on show, with every move complete.
    pub const SPECTATOR: Self = Self::new(&[], 1.0);

    /// A look through these seats' eyes.
    pub const fn new(eyes: &'a [Seat], progress: f32) -> Self {
        Self { eyes, progress, layer: None, skinned: &[] }
    }

    /// The same look at one layer, without some seats' pieces.
    pub fn at_layer(self, layer: Layer, skinned: &'a [Seat]) -> Self {
        Self { layer: Some(layer), skinned, ..self }
    }

    /// Whether this layer is to be drawn.
    pub fn shows(&self, layer: Layer) -> bool {
        self.layer.is_none_or(|only| only == layer)
    }
}

impl Layer {
    /// From the bottom up.
    pub const ALL: [Self; 3] = [Self::Floor, Self::Pieces, Self::Labels];
}

impl Figure {
    /// One that faces along a step, such as `(0, -1)` for up.
    pub fn new(seat: Seat, position: impl Into<Point>, facing: impl Into<Point>) -> Self {
        let facing = facing.into();
        Self { seat, position: position.into(), angle: libm::atan2f(facing.y, facing.x).to_degrees() }
    }
}
