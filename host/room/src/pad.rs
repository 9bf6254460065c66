//! What a gamepad reports, and which of a game's buttons that works.

use anyhow::{Result, bail, ensure};
use cabinet_engine::script::Binding;
use cabinet_engine::wording::unknown;
use cabinet_sdk::Buttons;
use cabinet_sdk::description::Description;
use serde_json::{Map, Value};

use self::PadButton::*;

/// A new one each time that a pad is plugged in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PadId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PadInput {
    pub id: PadId,
    /// The same when the same pad is plugged in again, and perhaps for others of its make.
    pub model: u64,
    pub event: PadEvent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadEvent {
    Plugged,
    Pressed(PadButton),
    Released(PadButton),
    Unplugged,
}

/// By position, since the letters on the four face buttons differ between makers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
pub enum PadButton {
    /// The directions are those of the D-pad and of the left stick.
    Up,
    Down,
    Left,
    Right,
    South,
    East,
    West,
    North,
    LeftShoulder,
    RightShoulder,
    LeftTrigger,
    RightTrigger,
    Start,
    Select,
}

const DIRECTIONS: [PadButton; 4] = [Up, Down, Left, Right];
const FACE: [PadButton; 4] = [South, East, West, North];
const ACTIONS: [PadButton; 8] =
    [South, East, West, North, LeftShoulder, RightShoulder, LeftTrigger, RightTrigger];

impl PadButton {
    pub fn name(self) -> String {
        format!("{self:?}")
    }

    /// As an Xbox pad's cap shows it.
    pub fn symbol(self) -> &'static str {
        ["↑", "↓", "←", "→", "A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Start", "Select"][self as usize]
    }

    /// In any letter case. An Xbox pad's letters serve too.
    fn parse(name: &str) -> Result<Self> {
        let wanted = name.replace([' ', '_'], "").to_lowercase();
        if ["start", "select"].contains(&&*wanted) {
            bail!("Cabinet keeps '{name}' for its menus");
        }
        let usable = DIRECTIONS.into_iter().chain(ACTIONS);
        let by_letter =
            ["a", "b", "x", "y"].iter().position(|letter| *letter == wanted).map(|index| FACE[index]);
        let found = by_letter.or(usable.clone().find(|button| button.name().eq_ignore_ascii_case(&wanted)));
        found.ok_or_else(|| unknown("gamepad button", name, usable.map(Self::name)))
    }
}

/// The same for every pad.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PadMap {
    bindings: Vec<(PadButton, Buttons)>,
    /// Whether `controls.lua` has any say in it.
    pub is_written: bool,
}

impl PadMap {
    /// A button that isn't written gets the direction of its name, or else the next free action.
    pub fn new(game: &Description, written: &[Binding]) -> Result<Self> {
        let mut map = Self { bindings: Vec::new(), is_written: !written.is_empty() };
        for Binding { button, key } in written {
            let pad = PadButton::parse(key)?;
            ensure!(map.is_free(pad), "the gamepad's '{key}' is bound twice");
            map.bindings.push((pad, *button));
        }
        let direction = |name: &str| DIRECTIONS.into_iter().find(|way| way.name().eq_ignore_ascii_case(name));
        let has_one_action = game.buttons.iter().filter(|name| direction(name).is_none()).count() == 1;
        for (name, button) in game.buttons.iter().zip((0..).map(Buttons::nth)) {
            let free =
                |among: &[PadButton]| among.iter().copied().filter(|&it| map.is_free(it)).collect::<Vec<_>>();
            let chosen = match direction(name) {
                _ if written.iter().any(|binding| binding.button == button) => Vec::new(),
                Some(way) if map.is_free(way) => vec![way],
                None if has_one_action && !free(&FACE).is_empty() => free(&FACE),
                _ => free(&ACTIONS).into_iter().take(1).collect(),
            };
            map.bindings.extend(chosen.into_iter().map(|pad| (pad, button)));
        }
        Ok(map)
    }

    /// What these work.
    pub fn buttons<'a>(&self, down: impl IntoIterator<Item = &'a PadButton>) -> Buttons {
        let bound =
            |pad: &PadButton| self.bindings.iter().find(|(own, _)| own == pad).map(|(_, button)| *button);
        down.into_iter().filter_map(bound).collect()
    }

    /// Those that work the game's button at this index.
    pub fn buttons_for(&self, index: usize) -> impl Iterator<Item = PadButton> {
        self.bindings.iter().filter(move |(_, button)| *button == Buttons::nth(index)).map(|(pad, _)| *pad)
    }

    /// From a game's button to the names of the pad's.
    pub fn names(&self, game: &Description) -> Map<String, Value> {
        let names_of = |index| self.buttons_for(index).map(PadButton::name).collect::<Value>();
        game.buttons.iter().cloned().zip((0..).map(names_of)).collect()
    }

    fn is_free(&self, pad: PadButton) -> bool {
        self.bindings.iter().all(|(bound, _)| *bound != pad)
    }
}
