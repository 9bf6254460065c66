//! From keys going down and up to the buttons that each tick sees.

use std::collections::HashSet;

use anyhow::Result;
use cabinet_sdk::{Buttons, Seat};

use crate::controls::{Controls, Key, KeySet};
use crate::matches::Plan;

pub struct Keyboard {
    /// Each human's own keys.
    pub humans: Vec<(Seat, KeySet)>,
    bindings: Vec<(Key, Seat, Buttons)>,
    one_shot: Buttons,
    down: HashSet<Key>,
    /// Pressed since the last tick, so that a quick tap isn't lost.
    tapped: HashSet<Key>,
}

impl Keyboard {
    pub fn new(controls: &Controls, plan: &Plan) -> Result<Self> {
        let humans = controls.share_out(plan)?;
        let usable: Vec<(Seat, &KeySet)> = match &humans[..] {
            [(alone, _)] => controls.sets.iter().map(|set| (*alone, set)).collect(),
            several => several.iter().map(|(seat, set)| (*seat, set)).collect(),
        };
        let bindings = usable
            .into_iter()
            .flat_map(|(seat, set)| set.iter().map(move |&(key, button)| (key, seat, button)));
        let (bindings, one_shot) = (bindings.collect(), plan.plugin.info.one_shot);
        Ok(Self { humans, bindings, one_shot, down: HashSet::new(), tapped: HashSet::new() })
    }

    pub fn press(&mut self, key: Key) {
        if self.down.insert(key) {
            self.tapped.insert(key);
        }
    }

    pub fn release(&mut self, key: Key) {
        self.down.remove(&key);
    }

    pub fn release_all(&mut self) {
        self.down.clear();
        self.forget_taps();
    }

    pub fn forget_taps(&mut self) {
        self.tapped.clear();
    }

    pub fn is_down(&self, key: Key) -> bool {
        self.down.contains(&key)
    }

    /// What each human holds for the next tick, which uses up the taps.
    pub fn take_buttons(&mut self) -> Vec<(Seat, Buttons)> {
        let counts = |key: &Key, button: Buttons| {
            self.tapped.contains(key) || (self.down.contains(key) && !self.one_shot.holds(button))
        };
        let held_by = |human: Seat| {
            let held =
                self.bindings.iter().filter(|(key, seat, button)| *seat == human && counts(key, *button));
            held.map(|(_, _, button)| *button).collect::<Buttons>()
        };
        let buttons = self.humans.iter().map(|(seat, _)| (*seat, held_by(*seat))).collect();
        self.forget_taps();
        buttons
    }
}
