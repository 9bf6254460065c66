//! Keys are physical positions under their US names, so no layout or modifier changes them.

use anyhow::{Result, bail};
use cabinet_engine::wording::unknown;
use cabinet_sdk::Point;
pub use keyboard_types::Code as Key;

/// The keys that a game may use.
#[rustfmt::skip]
const NAMES: &[(&str, Key)] = &[
    ("A", Key::KeyA), ("B", Key::KeyB), ("C", Key::KeyC), ("D", Key::KeyD), ("E", Key::KeyE),
    ("F", Key::KeyF), ("G", Key::KeyG), ("H", Key::KeyH), ("I", Key::KeyI), ("J", Key::KeyJ),
    ("K", Key::KeyK), ("L", Key::KeyL), ("M", Key::KeyM), ("N", Key::KeyN), ("O", Key::KeyO),
    ("P", Key::KeyP), ("Q", Key::KeyQ), ("R", Key::KeyR), ("S", Key::KeyS), ("T", Key::KeyT),
    ("U", Key::KeyU), ("V", Key::KeyV), ("W", Key::KeyW), ("X", Key::KeyX), ("Y", Key::KeyY),
    ("Z", Key::KeyZ), ("0", Key::Digit0), ("1", Key::Digit1), ("2", Key::Digit2), ("3", Key::Digit3),
    ("4", Key::Digit4), ("5", Key::Digit5), ("6", Key::Digit6), ("7", Key::Digit7), ("8", Key::Digit8),
    ("9", Key::Digit9), ("Left", Key::ArrowLeft), ("Right", Key::ArrowRight), ("Up", Key::ArrowUp),
    ("Down", Key::ArrowDown), ("[", Key::BracketLeft), ("]", Key::BracketRight), (";", Key::Semicolon),
    ("'", Key::Quote), (",", Key::Comma), (".", Key::Period), ("/", Key::Slash), ("\\", Key::Backslash),
    ("-", Key::Minus), ("=", Key::Equal), ("`", Key::Backquote), ("Space", Key::Space),
    ("Backspace", Key::Backspace), ("Insert", Key::Insert), ("Delete", Key::Delete), ("Home", Key::Home),
    ("End", Key::End), ("PageUp", Key::PageUp), ("PageDown", Key::PageDown), ("CapsLock", Key::CapsLock),
    ("IntlBackslash", Key::IntlBackslash), ("LeftShift", Key::ShiftLeft), ("RightShift", Key::ShiftRight),
    ("LeftCtrl", Key::ControlLeft), ("RightCtrl", Key::ControlRight), ("LeftAlt", Key::AltLeft),
    ("RightAlt", Key::AltRight), ("Numpad0", Key::Numpad0), ("Numpad1", Key::Numpad1),
    ("Numpad2", Key::Numpad2), ("Numpad3", Key::Numpad3), ("Numpad4", Key::Numpad4),
    ("Numpad5", Key::Numpad5), ("Numpad6", Key::Numpad6), ("Numpad7", Key::Numpad7),
    ("Numpad8", Key::Numpad8), ("Numpad9", Key::Numpad9), ("Numpad+", Key::NumpadAdd),
    ("Numpad-", Key::NumpadSubtract), ("Numpad*", Key::NumpadMultiply), ("Numpad/", Key::NumpadDivide),
    ("Numpad.", Key::NumpadDecimal),
];

/// The key of this name, in any letter case. The web's names, such as `ArrowLeft`, serve too.
pub fn parse(name: &str) -> Result<Key> {
    let wanted = name.replace([' ', '_'], "").to_lowercase();
    let is_function_key = wanted.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok());
    if is_function_key
        || ["esc", "escape", "enter", "return", "numpadenter", "tab", "pause"].contains(&&*wanted)
    {
        bail!("Cabinet keeps the key '{name}' for itself, as it does Esc, Enter, Tab, Pause and the F keys");
    }
    let is_wanted = |(known, key): &&(&str, Key)| {
        known.eq_ignore_ascii_case(&wanted) || format!("{key:?}").eq_ignore_ascii_case(&wanted)
    };
    let found = NAMES.iter().find(is_wanted).map(|(_, key)| *key);
    found.ok_or_else(|| unknown("key", name, NAMES.iter().map(|(known, _)| known)))
}

/// The name of a key that a game may use.
pub fn name(key: Key) -> Option<&'static str> {
    NAMES.iter().find(|(_, known)| *known == key).map(|(name, _)| *name)
}

/// Rows of keys as they lie, each with the column of its first.
const ROWS: [(f32, &str); 5] = [
    (0.0, "` 1 2 3 4 5 6 7 8 9 0 - = _ _ _ _ _ _ _ Numpad/ Numpad* Numpad-"),
    (1.5, "Q W E R T Y U I O P [ ] \\ _ _ _ _ _ Numpad7 Numpad8 Numpad9 Numpad+"),
    (1.8, "A S D F G H J K L ; ' _ _ _ _ _ _ _ Numpad4 Numpad5 Numpad6"),
    (2.3, "Z X C V B N M , . / _ _ _ _ Up _ _ Numpad1 Numpad2 Numpad3"),
    (15.3, "Left Down Right _ Numpad0 _ Numpad."),
];

/// The free key that lies nearest to these. Whoever has the arrows has a hand to spare for the space bar.
pub fn nearest(own: &[Key], is_free: impl Fn(Key) -> bool) -> Option<Key> {
    if own.contains(&Key::ArrowLeft)
        && let Some(spare) =
            [Key::Space, Key::ShiftRight, Key::ControlRight].into_iter().find(|&key| is_free(key))
    {
        return Some(spare);
    }
    let rows = ROWS.iter().zip(0u8..).flat_map(|(&(left, names), y)| {
        let place =
            move |(name, x): (&str, u8)| Some((parse(name).ok()?, Point::new(left + f32::from(x), y.into())));
        names.split(' ').zip(0..).filter_map(place)
    });
    let places = Vec::from_iter(rows);
    let distance = |from: Point| -> f32 {
        places.iter().filter(|(key, _)| own.contains(key)).map(|(_, at)| (*at - from).length()).sum()
    };
    let free = places.iter().filter(|(key, _)| is_free(*key));
    free.min_by(|one, other| distance(one.1).total_cmp(&distance(other.1))).map(|(key, _)| *key)
}

/// A key's name as its cap shows it.
pub fn symbol(name: &str) -> &str {
    match name {
        "Left" => "←",
        "Right" => "→",
        "Up" => "↑",
        "Down" => "↓",
        other => other,
    }
}

/// Some keys in few words: `Numpad 8 5 4 6`.
pub fn legend(keys: impl Iterator<Item = Key>) -> String {
    let names: Vec<_> = keys.filter_map(name).map(symbol).collect();
    match names.iter().map(|name| name.strip_prefix("Numpad")).collect::<Option<Vec<_>>>() {
        Some(pad) if !pad.is_empty() => format!("Numpad {}", pad.join(" ")),
        _ => names.join(" "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_reads_back_in_any_case() {
        for &(written, key) in NAMES {
            assert_eq!(parse(&written.to_lowercase()).unwrap(), key);
            assert_eq!(parse(&format!("{key:?}")).unwrap(), key);
            assert_eq!(name(key), Some(written));
        }
    }
}
