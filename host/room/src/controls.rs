//! A game's keys and gamepad buttons, checked, and shared out among the humans.

pub mod keys;

use std::ops::Range;
use std::path::Path;

use crate::PageControls;
use crate::pad::PadMap;
use anyhow::{Context, Result, anyhow, bail, ensure};
use cabinet_engine::content::{Kind, Script};
use cabinet_engine::plugin::Plugin;
use cabinet_engine::script::read_controls;
use cabinet_engine::wording::counted;
use cabinet_sdk::description::Description;
use cabinet_sdk::{Buttons, Seat};
use serde_json::{Map, Value};

pub use self::keys::Key;

/// One human's keys, in the order of the game's buttons.
pub type KeySet = Vec<(Key, Buttons)>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Controls {
    pub sets: Vec<KeySet>,
    pub pad: PadMap,
}

impl Controls {
    /// The first line of a file that the keys screen wrote.
    const HEADING: &str = "-- Saved from the keys screen: one table for each human, in order.";

    /// Reads the given file, or else the game's own `controls.lua`.
    pub fn load(plugin: &Plugin, file: Option<&Path>) -> Result<Self> {
        let script = match file {
            Some(path) => Some(plugin.content.script(Kind::GameScript, path, Path::new(""))?),
            None => plugin.content.game_script("controls")?,
        };
        Self::read(plugin, script.as_ref())
    }

    /// With no script there are no keys.
    pub fn read(plugin: &Plugin, script: Option<&Script>) -> Result<Self> {
        let Some(script) = script else {
            return Ok(Self { sets: Vec::new(), pad: PadMap::new(&plugin.info, &[])? });
        };
        // The game may have changed its buttons since the keys screen saved them.
        let was_saved = script.main.text.starts_with(Self::HEADING);
        let written = read_controls(&plugin.info, script, was_saved)?;
        let pad =
            PadMap::new(&plugin.info, &written.pad).with_context(|| format!("{}: pad", script.main.label))?;
        let mut controls = Self { sets: Vec::new(), pad };
        for bindings in written.key_sets {
            controls.sets.push(KeySet::new());
            for binding in bindings {
                let quoted = format!("\"{}\"", binding.key);
                let place = || {
                    script
                        .main
                        .place_of(|line| line.contains(&quoted) || line.contains(&quoted.replace('"', "'")))
                };
                controls.bind(&binding.key, binding.button).with_context(place)?;
            }
        }
        if cfg!(target_os = "macos") && controls.set_with(Key::CapsLock).is_some() {
            plugin
                .system()
                .warn(&anyhow!("macOS doesn't tell a window when Caps Lock is held, so choose another key"));
        }
        let buttons = plugin.info.buttons.len();
        controls.fill_in(if was_saved { 0 } else { buttons - plugin.added_buttons.len() }..buttons);
        Ok(controls)
    }

    /// Gives each of these buttons that has no key the free one nearest to its set.
    fn fill_in(&mut self, buttons: Range<usize>) {
        for (button, set) in
            buttons.flat_map(|button| (0..self.sets.len()).map(move |set| (button, set))).collect::<Vec<_>>()
        {
            if self.keys_for(set, button).next().is_none() {
                let own = Vec::from_iter(self.sets[set].iter().map(|(key, _)| *key));
                let nearest = keys::nearest(&own, |key| self.set_with(key).is_none());
                self.sets[set].extend(nearest.map(|key| (key, Buttons::nth(button))));
            }
        }
    }

    /// The set that has this key, from 0.
    pub fn set_with(&self, key: Key) -> Option<usize> {
        self.sets.iter().position(|set| set.iter().any(|(bound, _)| *bound == key))
    }

    /// The keys of one set that press the button at this index.
    pub fn keys_for(&self, set: usize, button: usize) -> impl Iterator<Item = Key> {
        let bindings = self.sets.get(set).into_iter().flatten();
        bindings.filter(move |(_, bound)| *bound == Buttons::nth(button)).map(|(key, _)| *key)
    }

    /// Each set as a map from a button's name to the names of its keys.
    pub fn names(&self, game: &Description) -> Vec<Map<String, Value>> {
        let names_of = |set, button| self.keys_for(set, button).filter_map(keys::name).collect::<Value>();
        let named =
            |set| game.buttons.iter().cloned().zip((0..).map(|button| names_of(set, button))).collect();
        (0..self.sets.len()).map(named).collect()
    }

    /// The first set and the pad's buttons, for browsers.
    pub fn for_page(&self, game: &Description) -> PageControls {
        let codes = |button| self.keys_for(0, button).map(|key| key.to_string()).collect::<Value>();
        PageControls {
            keys: game.buttons.iter().cloned().zip((0..).map(codes)).collect(),
            pad: self.pad.names(game),
        }
    }

    /// Makes `key` the only key of a set's button. If it was in use, that button gets the old key.
    pub fn rebind(&mut self, set: usize, button: Buttons, key: Key) {
        let old = self.sets[set].iter().find(|(_, bound)| *bound == button).map(|(old, _)| *old);
        self.sets[set].retain(|(_, bound)| *bound != button);
        for other in &mut self.sets {
            other.retain_mut(|(bound, _)| *bound != key || old.map(|old| *bound = old).is_some());
        }
        self.sets[set].push((key, button));
        self.sets[set].sort_by_key(|(_, button)| button.0);
    }

    pub fn to_lua(&self, plugin: &Plugin) -> String {
        let game = &plugin.info;
        // JSON's strings are Lua's too, for the letters that names have.
        let entry = |(button, keys): (&String, &Value)| {
            let keys: Vec<_> = keys.as_array().into_iter().flatten().map(Value::to_string).collect();
            format!("[{}] = {{ {} }}", Value::from(button.as_str()), keys.join(", "))
        };
        let table = |set: Map<String, Value>| {
            let is_added =
                |(button, _): &(&String, &Value)| plugin.added_buttons.iter().any(|it| it.name == **button);
            let (added, own): (Vec<_>, Vec<_>) = set.iter().partition(is_added);
            let joined = |entries: Vec<_>| Vec::from_iter(entries.into_iter().map(entry)).join(", ");
            let mods =
                if added.is_empty() { String::new() } else { format!(", mods = {{ {} }}", joined(added)) };
            format!("{{ {}{mods} }}", joined(own))
        };
        let sets = self.names(game).into_iter().map(|set| format!("  {},\n", table(set)));
        let pad = Some(self.pad.names(game))
            .filter(|_| self.pad.is_written)
            .map(|pad| format!("  pad = {},\n", table(pad)));
        format!("{}\nreturn {{\n{}}}\n", Self::HEADING, sets.chain(pad).collect::<String>())
    }

    /// A set for each human: the one they asked for, or else the first that is free.
    pub fn share_out(
        &self,
        game: &Description,
        mut humans: Vec<(Seat, Option<usize>)>,
    ) -> Result<Vec<(Seat, KeySet)>> {
        ensure!(
            !self.sets.is_empty() || humans.is_empty(),
            "a human needs keys, and there is no scripts/{}/controls.lua",
            game.name
        );
        let mut free: Vec<Option<&KeySet>> = self.sets.iter().map(Some).collect();
        humans.sort_by_key(|(_, asked)| asked.is_none());
        let mut shares = Vec::new();
        for &(seat, asked) in &humans {
            if let Some((first, Some(number))) =
                humans.iter().find(|other| other.1 == asked).filter(|it| it.0 != seat)
            {
                bail!(
                    "seats {first} and {seat} both ask for keys={number}; each human needs a key set of their own"
                );
            }
            let set = match asked {
                Some(number) => free.get_mut(number.wrapping_sub(1)).and_then(Option::take),
                None => free.iter_mut().find_map(Option::take),
            };
            let sets = counted(self.sets.len(), "key set");
            let missing = || {
                format!(
                    "seat {seat} can't have keys: the controls have {sets}, counted from 1, one for each human"
                )
            };
            shares.push((seat, set.with_context(missing)?.clone()));
        }
        shares.sort_by_key(|(seat, _)| *seat);
        Ok(shares)
    }

    fn bind(&mut self, name: &str, button: Buttons) -> Result<()> {
        let key = keys::parse(name)?;
        if let Some(first) = self.set_with(key) {
            bail!("the key '{name}' is bound twice, in key sets {} and {}", first + 1, self.sets.len());
        }
        self.sets.last_mut().into_iter().for_each(|set| set.push((key, button)));
        Ok(())
    }
}
