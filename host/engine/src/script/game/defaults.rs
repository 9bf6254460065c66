//! The scripts that a game in Lua gets unless it brings its own.

use std::collections::BTreeMap;

use cabinet_sdk::description::Description;
use serde_json::{Map, Value, json};

use crate::script::literal::written;

const DIRECTIONS: [&str; 4] = ["up", "down", "left", "right"];
/// For each human: the directions, and then the keys for the other buttons in their order.
const KEY_SETS: [([&str; 4], &str); 5] = [
    (["Up", "Down", "Left", "Right"], "Space M , . / ; ' [ ] 7 8 9 0 - = 1 2 3 4 5 6 B N V C P X Z O Y E `"),
    (["W", "S", "A", "D"], "Q E Z X 1 2"),
    (["I", "K", "J", "L"], "U O P N"),
    (["T", "G", "F", "H"], "R Y V B"),
    (["Numpad8", "Numpad5", "Numpad4", "Numpad6"], "Numpad0 Numpad7 Numpad9 Numpad1 Numpad2 Numpad3"),
];

/// By their paths within the game's folder.
pub fn scripts(game: &Description, sounds: &BTreeMap<String, Value>) -> Vec<(&'static str, String)> {
    let random =
        include_str!("../lua/random_bot.lua").replace("{ \"BUTTONS\" }", &written(&json!(game.buttons)));
    let mut scripts = vec![
        ("bots/random.lua", random),
        ("scoring.lua", include_str!("../lua/scoring.lua").to_owned()),
        ("controls.lua", format!("return {}\n", written(&key_sets(&game.buttons)))),
    ];
    if !sounds.is_empty() {
        scripts.push(("sounds.lua", format!("return {}\n", written(&json!({ "effects": sounds })))));
    }
    scripts
}

/// As many as have keys enough that no earlier set has taken.
fn key_sets(buttons: &[String]) -> Value {
    let (mut sets, mut taken) = (Vec::new(), Vec::new());
    for (directions, others) in KEY_SETS {
        let mut free = others.split(' ').filter(|key| !taken.contains(key));
        let key = |button: &String| match DIRECTIONS.iter().position(|name| button.eq_ignore_ascii_case(name))
        {
            Some(index) => Some(directions[index]),
            None => free.next(),
        };
        if let Some(keys) = buttons.iter().map(key).collect::<Option<Vec<_>>>() {
            sets.push(Map::from_iter(buttons.iter().cloned().zip(keys.iter().map(|&key| key.into()))));
            taken.extend(keys);
        }
    }
    sets.into()
}
