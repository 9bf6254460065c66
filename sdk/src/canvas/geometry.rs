use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

/// A position or an offset for drawing. `x` grows right and `y` down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Rightwards.
    pub x: f32,
    /// Downwards.
    pub y: f32,
}

impl Point {
    /// The point at these coordinates.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The offset of this length, `angle` radians clockwise from rightwards.
    pub fn polar(angle: f32, length: f32) -> Self {
        Self::new(libm::cosf(angle) * length, libm::sinf(angle) * length)
    }

    /// The distance from the origin.
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The dot product.
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }
}

impl From<(f32, f32)> for Point {
    fn from((x, y): (f32, f32)) -> Self {
        Self { x, y }
    }
}

impl<P: Into<Point>> Add<P> for Point {
    type Output = Self;

    fn add(self, other: P) -> Self {
        let other = other.into();
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The extent rightwards.
    pub width: f32,
    /// The extent downwards.
    pub height: f32,
}

impl Rect {
    /// The square from (0, 0) to (1, 1).
    pub const UNIT: Self = Self::new(0.0, 0.0, 1.0, 1.0);

    /// The rectangle with this top left corner and size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    /// The rectangle with this centre and size.
    pub fn around(center: impl Into<Point>, width: f32, height: f32) -> Self {
        let center = center.into();
        Self::new(center.x - width / 2.0, center.y - height / 2.0, width, height)
    }

    /// The right edge.
    pub fn right(self) -> f32 {
        self.x + self.width
    }

    /// The bottom edge.
    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    /// The middle.
    pub fn center(self) -> Point {
        Point::new(self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// The rectangle with each edge moved in by `margin`.
    pub fn inset(self, margin: f32) -> Self {
        Self::around(self.center(), self.width - 2.0 * margin, self.height - 2.0 * margin)
    }

    /// Whether the point is inside.
    pub fn contains(self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }
}
