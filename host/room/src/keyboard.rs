//! From keys going down and up to each human's buttons.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use cabinet_engine::pacing::InputLatch;
use cabinet_sdk::description::Description;
use cabinet_sdk::{Buttons, Seat};

use crate::controls::{Controls, Key, KeySet};

pub struct Keyboard {
    /// Each human's own keys.
    pub humans: Vec<(Seat, KeySet)>,
    bindings: Vec<(Key, Seat, Buttons)>,
    down: HashSet<Key>,
    inputs: BTreeMap<Seat, InputLatch>,
}

impl Keyboard {
    /// `humans` are their seats, each with any key set that it has asked for.
    pub fn new(controls: &Controls, game: &Description, humans: Vec<(Seat, Option<usize>)>) -> Result<Self> {
        let humans = controls.share_out(game, humans)?;
        let usable: Vec<(Seat, &KeySet)> = match &humans[..] {
            [(alone, _)] => controls.sets.iter().map(|set| (*alone, set)).collect(),
            several => several.iter().map(|(seat, set)| (*seat, set)).collect(),
        };
        let bindings = usable
            .into_iter()
            .flat_map(|(seat, set)| set.iter().map(move |&(key, button)| (key, seat, button)));
        let bindings = bindings.collect();
        let inputs = humans.iter().map(|(seat, _)| (*seat, InputLatch::default())).collect();
        Ok(Self { humans, bindings, down: HashSet::new(), inputs })
    }

    pub fn press(&mut self, key: Key) {
        if self.down.insert(key) {
            self.update(Some(key));
        }
    }

    pub fn release(&mut self, key: Key) {
        self.down.remove(&key);
        self.update(None);
    }

    pub fn release_all(&mut self) {
        self.down.clear();
        self.inputs.values_mut().for_each(|input| *input = InputLatch::default());
    }

    pub fn forget_taps(&mut self) {
        self.inputs.values_mut().for_each(InputLatch::forget_taps);
    }

    /// Those that do anything.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.bindings.iter().map(|(key, ..)| *key)
    }

    pub fn is_down(&self, key: Key) -> bool {
        self.down.contains(&key)
    }

    pub fn inputs(&mut self) -> Vec<(Seat, &mut InputLatch)> {
        self.inputs.iter_mut().map(|(seat, input)| (*seat, input)).collect()
    }

    /// A press counts even while another key holds the same button.
    fn update(&mut self, pressed: Option<Key>) {
        for (human, input) in &mut self.inputs {
            let own = self.bindings.iter().filter(|(_, seat, _)| seat == human);
            input.hold(
                own.clone().filter(|(key, ..)| self.down.contains(key)).map(|(.., button)| *button).collect(),
            );
            input.tap(own.filter(|(key, ..)| Some(*key) == pressed).map(|(.., button)| *button).collect());
        }
    }
}
