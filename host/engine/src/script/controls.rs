//! `controls.lua`: which keys, and which of a gamepad's buttons, work which of the game's.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use cabinet_sdk::Buttons;
use cabinet_sdk::description::Description;
use serde_json::{Value, json};

use super::{Sandbox, SandboxConfig};
use crate::content::Script;
use crate::wording::unknown;

const MODS: &str = "mods";

/// The name of a key or of a pad's button, as it was written, and the game's button that it works.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// A single one.
    pub button: Buttons,
    /// Not yet checked against any device.
    pub key: String,
}

/// What the script returned. Each list is in the order of the game's buttons.
#[derive(Clone, Debug)]
pub struct Bindings {
    /// One for each human at the keyboard.
    pub key_sets: Vec<Vec<Binding>>,
    /// For every gamepad.
    pub pad: Vec<Binding>,
}

/// Runs a `controls.lua`. One that `may_be_stale` may name buttons that the game no longer has.
pub fn read_controls(game: &Description, script: &Script, may_be_stale: bool) -> Result<Bindings> {
    let sandbox = Sandbox::new(script, &SandboxConfig::plain(script))?;
    let (returned, label) = (sandbox.run_main()?, sandbox.label());
    let take_pad =
        |table: &mlua::Table| table.raw_get("pad").and_then(|pad| table.raw_remove("pad").map(|()| pad));
    let pad = sandbox.host(|_| returned.as_table().map_or(Ok(mlua::Nil), take_pad))?;
    let button = game.buttons.first().map_or("button", String::as_str);
    let shape =
        || format!("{label}: it must return one table for each human: return {{ {{{button} = \"A\"}} }}");
    let read = |(number, set): (u32, &Value)| {
        read_set(game, by_button(set).with_context(shape)?, may_be_stale)
            .with_context(|| format!("{label}: key set {number}"))
    };
    let sets: Value = sandbox.data(&returned)?;
    let pad = by_button(&sandbox.data(&pad)?)
        .with_context(|| format!("{label}: write pad = {{{button} = \"A\"}}"))?;
    Ok(Bindings {
        key_sets: (1..).zip(sets.as_array().with_context(shape)?).map(read).collect::<Result<_>>()?,
        pad: read_set(game, pad, may_be_stale).with_context(|| format!("{label}: pad"))?,
    })
}

fn by_button(set: &Value) -> Option<BTreeMap<String, Value>> {
    // A table with nothing in it reads as a list.
    if set.is_null() || *set == json!([]) {
        Some(BTreeMap::new())
    } else {
        serde_json::from_value(set.clone()).ok()
    }
}

fn read_set(
    game: &Description,
    mut set: BTreeMap<String, Value>,
    may_be_stale: bool,
) -> Result<Vec<Binding>> {
    let mut bindings = Vec::new();
    // A mod's buttons are there only while it is on.
    let has_nested = set.get(MODS).is_some_and(Value::is_object);
    let of_mods =
        has_nested.then(|| set.remove(MODS)).flatten().as_ref().and_then(by_button).unwrap_or_default();
    set.retain(|name, _| !may_be_stale || game.button(name).is_some());
    for (name, keys) in
        set.into_iter().chain(of_mods.into_iter().filter(|(name, _)| game.button(name).is_some()))
    {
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
