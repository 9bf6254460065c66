//! `controls.lua`: which keys work which buttons.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use cabinet_sdk::Buttons;
use cabinet_sdk::description::Description;
use serde_json::{Value, json};

use super::{Sandbox, SandboxConfig};
use crate::content::Script;
use crate::wording::unknown;

/// A key's name, as it was written, and the button that it works.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// A single one.
    pub button: Buttons,
    /// Not yet checked against any keyboard.
    pub key: String,
}

/// One list of bindings for each human, in the order of the game's buttons.
pub fn read_controls(game: &Description, script: &Script) -> Result<Vec<Vec<Binding>>> {
    let sandbox = Sandbox::new(script, &SandboxConfig::plain(script))?;
    let mut returned: Value = sandbox.data(&sandbox.run_main()?)?;
    // A table with nothing in it reads as a list.
    let empty_sets = returned.as_array_mut().into_iter().flatten().filter(|set| **set == json!([]));
    empty_sets.for_each(|set| *set = json!({}));
    let sets: Vec<BTreeMap<String, Value>> = serde_json::from_value(returned).ok().with_context(|| {
        let button = game.buttons.first().map_or("button", String::as_str);
        format!(
            "{}: it must return one table for each human: return {{ {{{button} = \"A\"}} }}",
            sandbox.label()
        )
    })?;
    let read = |(index, set)| {
        read_set(game, set).with_context(|| format!("{}: key set {}", sandbox.label(), index + 1))
    };
    sets.into_iter().enumerate().map(read).collect()
}

fn read_set(game: &Description, set: BTreeMap<String, Value>) -> Result<Vec<Binding>> {
    let mut bindings = Vec::new();
    for (name, keys) in set {
        let button = game.button(&name).ok_or_else(|| unknown("button", &name, &game.buttons))?;
        for key in keys.as_array().map_or(std::slice::from_ref(&keys), Vec::as_slice) {
            let key = match key {
                Value::String(key) => key.clone(),
                Value::Number(digit) => digit.to_string(),
                other => bail!("{name} must be a key or a list of keys, not {other}"),
            };
            bindings.push(Binding { button, key });
        }
    }
    bindings.sort_by_key(|binding| binding.button.0);
    Ok(bindings)
}
