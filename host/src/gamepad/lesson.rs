//! Learning a pad that nobody knows, by having each of its buttons pressed once.

use std::collections::{HashMap, HashSet};

use super::layout::{BUTTONS, Source, Travel};

/// In the order of [`BUTTONS`].
const ASKED: [&str; BUTTONS.len()] = [
    "up",
    "down",
    "left",
    "right",
    "the lower face button",
    "the right face button",
    "the left face button",
    "the upper face button",
    "the left shoulder",
    "the right shoulder",
    "the left trigger",
    "the right trigger",
    "Start",
    "Select",
];
const DIRECTIONS: usize = 4;
const FAR: f32 = 0.6;
pub const STICK: [Source; 2] = [Source::Axis(0), Source::Axis(1)];

/// It begins with a first press, so a pad that only lies there asks nothing.
#[derive(Default)]
pub struct Lesson {
    /// Where each axis was found. A trigger rests at one end.
    rest: HashMap<Source, f32>,
    away: HashSet<Source>,
    /// What was pressed last. Nothing else counts until that is let go, as a trigger may be a switch and an axis.
    latest: Option<Source>,
    /// With none for a button that the pad lacks.
    answers: Vec<Option<Travel>>,
}

impl Lesson {
    pub fn new(positions: impl IntoIterator<Item = (Source, f32)>) -> Self {
        Self {
            rest: positions.into_iter().map(|(source, at)| (source, at.round())).collect(),
            ..Self::default()
        }
    }

    /// Says whether that has moved the lesson on.
    pub fn hear(&mut self, source: Source, position: f32) -> bool {
        // Some systems don't tell where a trigger rests until it moves.
        let asks_direction = self.latest.is_some() && self.answers.len() < DIRECTIONS;
        let is_free = matches!(source, Source::Axis(2..))
            && self.answers.iter().flatten().all(|it| it.source != source);
        if is_free && !asks_direction && position < -FAR {
            self.rest.entry(source).or_insert(-1.0);
        }
        let from = self.rest.get(&source).copied().unwrap_or_default();
        let is_waiting = self.latest.is_some_and(|latest| self.away.contains(&latest));
        if (position - from).abs() < FAR / 2.0 {
            self.away.remove(&source);
        }
        if (position - from).abs() < FAR || !self.away.insert(source) || is_waiting {
            return false;
        }
        let travel = Some(Travel { source, from, to: (position - from).signum() });
        if self.latest.replace(source).is_some() {
            self.answers.push(travel.filter(|_| !self.answers.contains(&travel)));
        }
        true
    }

    /// The button that is wanted, unless it is over.
    pub fn question(&self) -> Option<String> {
        ASKED.get(self.answers.len()).map(|button| format!("New gamepad: press {button}"))
    }

    /// As a line of SDL's. The first two axes are taken for a stick, unless they have turned out to be something else.
    pub fn mapping(&self, guid: &str, name: &str) -> String {
        let learnt = BUTTONS.iter().zip(&self.answers);
        let learnt: String =
            learnt.filter_map(|((name, _), travel)| Some(format!("{name}:{},", (*travel)?))).collect();
        let is_stick = |axis| {
            self.rest.get(&axis) == Some(&0.0) && self.answers.iter().flatten().all(|it| it.source != axis)
        };
        let stick = if STICK.into_iter().all(is_stick) { "leftx:a0,lefty:a1," } else { "" };
        format!("{guid},{},{learnt}{stick}", name.replace([',', '\n'], " "))
    }
}
