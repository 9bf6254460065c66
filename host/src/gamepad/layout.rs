//! Which of a pad's switches and axes is which button, as SDL's mappings write it.

use std::fmt;

use cabinet_room::pad::PadButton::{self, *};

/// By SDL's names.
pub const BUTTONS: [(&str, PadButton); 14] = [
    ("dpup", Up),
    ("dpdown", Down),
    ("dpleft", Left),
    ("dpright", Right),
    ("a", South),
    ("b", East),
    ("x", West),
    ("y", North),
    ("leftshoulder", LeftShoulder),
    ("rightshoulder", RightShoulder),
    ("lefttrigger", LeftTrigger),
    ("righttrigger", RightTrigger),
    ("start", Start),
    ("back", Select),
];
const STICK: [(&str, [PadButton; 2]); 2] = [("leftx", [Left, Right]), ("lefty", [Up, Down])];
/// SDL's number for each way of a hat, with the axis and the end that it is.
const HAT: [(&str, u32, f32); 4] = [("1", 1, -1.0), ("2", 0, 1.0), ("4", 1, 1.0), ("8", 0, -1.0)];

/// A switch goes from 0 to 1, and the others from -1 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Switch(u32),
    Axis(u32),
    /// Each hat has two, across and down.
    Hat(u32),
}

/// The way that a source goes as a button is pressed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Travel {
    pub source: Source,
    pub from: f32,
    pub to: f32,
}

impl Travel {
    /// From 0 at rest to 1.
    pub fn depth(self, position: f32) -> f32 {
        (position - self.from) / (self.to - self.from)
    }

    fn parse(text: &str) -> Option<Self> {
        let (text, is_inverted) = text.strip_suffix('~').map_or((text, false), |rest| (rest, true));
        let (kind, number) = text.split_at(text.find(|it: char| it.is_ascii_digit())?);
        let (source, from, to) = match kind {
            "b" => (Source::Switch(number.parse().ok()?), 0.0, 1.0),
            "a" => (Source::Axis(number.parse().ok()?), -1.0, 1.0),
            "+a" => (Source::Axis(number.parse().ok()?), 0.0, 1.0),
            "-a" => (Source::Axis(number.parse().ok()?), 0.0, -1.0),
            "h" => {
                let (hat, way) = number.split_once('.')?;
                let (_, axis, end) = HAT.into_iter().find(|it| it.0 == way)?;
                (Source::Hat(2 * u32::from(hat.parse::<u8>().ok()?) + axis), 0.0, end)
            }
            _ => return None,
        };
        Some(if is_inverted { Self { source, from: to, to: from } } else { Self { source, from, to } })
    }
}

impl fmt::Display for Travel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.source, self.from == 0.0, self.to > 0.0) {
            (Source::Switch(number), ..) => write!(f, "b{number}"),
            (Source::Axis(number), true, rises) => write!(f, "{}a{number}", if rises { '+' } else { '-' }),
            (Source::Axis(number), false, rises) => write!(f, "a{number}{}", if rises { "" } else { "~" }),
            (Source::Hat(number), ..) => {
                let way = HAT.iter().find(|it| (it.1, it.2) == (number % 2, self.to));
                write!(f, "h{}.{}", number / 2, way.map_or("0", |it| it.0))
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layout(pub Vec<(PadButton, Travel)>);

impl Layout {
    /// The last of these lines for that make and version. Failing that, the commonest among its other versions.
    pub fn find(mappings: &str, guid: &str) -> Option<Self> {
        // A GUID has the bus, a checksum, the maker, the product and the version, with eight digits for the last three.
        let sharing = |digits: usize| {
            let is_alike = move |line: &&str| {
                line.get(..4) == guid.get(..4) && line.get(8..digits) == guid.get(8..digits)
            };
            mappings.lines().filter(is_alike).map(Self::parse)
        };
        let kin: Vec<_> = sharing(24).collect();
        let commonest =
            || kin.iter().max_by_key(|it| kin.iter().filter(|other| other == it).count()).cloned();
        sharing(32).next_back().or_else(commonest)
    }

    /// The parts that Cabinet has no button for are left out.
    pub fn parse(mapping: &str) -> Self {
        let mut bindings = Vec::new();
        for (name, travel) in mapping.split(',').skip(2).filter_map(|part| part.split_once(':')) {
            let Some(travel) = Travel::parse(travel.trim()) else { continue };
            bindings.extend(BUTTONS.iter().find(|it| it.0 == name).map(|it| (it.1, travel)));
            let middle = travel.from.midpoint(travel.to);
            let half = |to| Travel { from: middle, to, ..travel };
            match STICK.iter().find(|it| name.ends_with(it.0)) {
                Some(&(_, [low, _])) if name.starts_with('-') => bindings.push((low, travel)),
                Some(&(_, [_, high])) if name.starts_with('+') => bindings.push((high, travel)),
                Some(&(_, [low, high])) => {
                    bindings.extend([(low, half(travel.from)), (high, half(travel.to))])
                }
                None => {}
            }
        }
        Self(bindings)
    }
}
