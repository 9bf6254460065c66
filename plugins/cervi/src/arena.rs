//! The field's size and walls, and the YAML that describes them.

use std::fmt;
use std::ops::Range;

use cabinet_sdk::{Error, Result};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::field::{Cell, Field};

/// The most walls in a round, from the arena and from commands together.
pub const MAX_WALLS: usize = 1024;
const MAX_BYTES: usize = 64 << 10;
/// The YAML parser's work grows with the square of the nesting.
const MAX_BRACKETS: usize = 4 * MAX_WALLS;

/// What stays when the trails are cleared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Arena {
    pub width: i32,
    pub height: i32,
    pub walls: Vec<Wall>,
}

impl Arena {
    pub fn parse(text: &str) -> Result<Self> {
        let refuse = |offset: usize, message: String| {
            let line = 1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
            Err(Error::in_arena(line, message))
        };
        if text.len() > MAX_BYTES {
            return refuse(MAX_BYTES, "an arena may be at most 64 KiB".to_owned());
        }
        if let Some((offset, _)) = text.match_indices(['[', '{']).nth(MAX_BRACKETS) {
            return refuse(offset, format!("an arena may open at most {MAX_BRACKETS} brackets"));
        }
        let file: ArenaFile = serde_yaml::from_str(text).map_err(located)?;
        let walls: Vec<Wall> = file.walls.into_iter().flatten().map(|entry| entry.0).collect();
        if walls.len() > MAX_WALLS {
            let list = text.find("walls:").unwrap_or(0);
            return refuse(list, format!("an arena may have at most {MAX_WALLS} walls"));
        }
        Ok(Self { width: file.width.0, height: file.height.0, walls })
    }

    /// A warning for each wall that lies wholly outside the field. `text` is what was parsed.
    pub fn stray_walls(&self, text: &str) -> impl Iterator<Item = Error> {
        let list = text.lines().position(|line| line.starts_with("walls")).map_or(1, |index| index + 1);
        let (width, height) = (self.width, self.height);
        (1..).zip(&self.walls).filter(move |(_, wall)| !wall.touches(width, height)).map(
            move |(number, _)| {
                Error::in_arena(list, format!("wall {number} lies outside the field of {width}x{height}"))
            },
        )
    }

    /// A field with the walls and no trails.
    pub fn empty_field(&self) -> Field {
        let mut field = Field::new(self.width, self.height);
        self.walls.iter().for_each(|wall| wall.build(&mut field));
        field
    }
}

/// An obstacle, in whole pixels. It may reach past the edge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Wall {
    Rectangle { x: i32, y: i32, width: i32, height: i32 },
    Circle { x: i32, y: i32, radius: i32 },
}

impl Wall {
    pub fn covers(self, cell: Cell) -> bool {
        self.rows().contains(&cell.y) && self.columns(cell.y).contains(&cell.x)
    }

    /// Whether it is narrower than a trail.
    pub fn is_thin(self) -> bool {
        matches!(self, Self::Rectangle { width, height, .. } if width.min(height) < 3)
    }

    pub fn build(self, field: &mut Field) {
        let (rows, (_, height)) = (self.rows(), field.size());
        (rows.start.max(0)..rows.end.min(height)).for_each(|y| field.fill(y, self.columns(y)));
    }

    fn touches(self, width: i32, height: i32) -> bool {
        let rows = self.rows();
        (rows.start.max(0)..rows.end.min(height))
            .map(|y| self.columns(y))
            .any(|it| it.start < width && it.end > 0)
    }

    fn rows(self) -> Range<i32> {
        match self {
            Self::Rectangle { y, height, .. } => y..y + height,
            Self::Circle { y, radius, .. } => y - radius..y + radius + 1,
        }
    }

    fn columns(self, row: i32) -> Range<i32> {
        match self {
            Self::Rectangle { x, width, .. } => x..x + width,
            Self::Circle { x, y, radius } => {
                let half = (radius.pow(2) - (row - y).pow(2)).isqrt();
                x - half..x + half + 1
            }
        }
    }
}

fn located(error: serde_yaml::Error) -> Error {
    let (line, column) = error.location().map_or((1, 1), |at| (at.line(), at.column()));
    Error::in_arena(line, error.to_string().replacen(&format!(" at line {line} column {column}"), "", 1))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "the keys width, height and walls")]
struct ArenaFile {
    width: Pixels<100>,
    height: Pixels<100>,
    walls: Option<Vec<WallEntry>>,
}

// The two types below are checked inside their visitors, where the parser still knows the line.

/// A number from `MIN` to 4096, rounded to a whole one.
struct Pixels<const MIN: i32>(i32);

impl<'de, const MIN: i32> Deserialize<'de> for Pixels<MIN> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_f64(Self(MIN))
    }
}

impl<const MIN: i32> Visitor<'_> for Pixels<MIN> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a number from {MIN} to 4096")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self, E> {
        if (f64::from(MIN)..=4096.0).contains(&number) {
            Ok(Self(number.round() as i32))
        } else {
            Err(E::custom(format!("must be from {MIN} to 4096, not {number}")))
        }
    }
}

struct WallEntry(Wall);

impl<'de> Deserialize<'de> for WallEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(WallVisitor)
    }
}

struct WallVisitor;

impl<'de> Visitor<'de> for WallVisitor {
    type Value = WallEntry;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a wall: {x, y, width, height} or {x, y, radius}")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<WallEntry, A::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys {
            x: Pixels<-4096>,
            y: Pixels<-4096>,
            width: Option<Pixels<1>>,
            height: Option<Pixels<1>>,
            radius: Option<Pixels<1>>,
        }

        let Keys { x: Pixels(x), y: Pixels(y), width, height, radius } =
            Keys::deserialize(MapAccessDeserializer::new(map))?;
        match (width, height, radius) {
            (Some(Pixels(width)), Some(Pixels(height)), None) => Ok(Wall::Rectangle { x, y, width, height }),
            (None, None, Some(Pixels(radius))) => Ok(Wall::Circle { x, y, radius }),
            _ => Err(de::Error::custom("a wall needs either a width and a height, or a radius")),
        }
        .map(WallEntry)
    }
}
