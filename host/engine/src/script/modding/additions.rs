//! The native functions by which a mod shows things, plays sounds and tells bots.

use std::fmt::Display;

use anyhow::{Context, Result, anyhow, ensure};
use mlua::{Lua, Table, Value};

use super::context::{ModContext, act, to_seat, with_state};
use crate::marks::Mark;
use crate::plugin::Packed;
use crate::script::wire::{self, Manner, Packing};
use crate::sound::{cue_names, read_sound};
use crate::state::ModAction;
use crate::wording::{one_line, unknown};

const MARK_DATA: Packing = Packing { most_bytes: 1 << 10, manner: Manner::Exact };
const PUBLISHED: Packing = Packing { most_bytes: 16 << 10, manner: Manner::Exact };
const LONGEST_LINE: usize = 80;
const LONGEST_NAME: usize = 40;
const MOST_SOUNDS: usize = 64;

impl ModContext {
    /// Makes a mark, or with an id, changes one. Gives its id.
    pub(super) fn set_mark(&self, lua: &Lua, (id, fields, data): (Option<u32>, Table, Value)) -> Result<u32> {
        let mut fields = self.data(lua, &Value::Table(fields))?;
        if let Some(text) = fields.get_mut("text") {
            *text =
                one_line(&text.as_str().map_or_else(|| text.to_string(), str::to_owned), usize::MAX).into();
        }
        let mark: Mark = serde_path_to_error::deserialize(fields).map_err(|error| worded(&error))?;
        let mark = Mark { data: self.shared(lua, &data, MARK_DATA)?, ..mark };
        let (next, before) = with_state(|state| {
            Ok((state.next_mark_id(), id.and_then(|id| state.additions().mark(id).cloned())))
        })?;
        match (id, before) {
            (Some(_), None) => {
                self.warn(":set does nothing to a mark that was removed, or whose round is over")
            }
            (_, Some(before)) if before == mark => {}
            _ => self.add("mark", ModAction::Mark(id.unwrap_or(next), Some(mark.into())))?,
        }
        Ok(id.unwrap_or(next))
    }

    pub(super) fn remove_mark(&self, _: &Lua, id: u32) -> Result<()> {
        let is_there = with_state(|state| Ok(state.additions().mark(id).is_some()))?;
        if is_there { act(ModAction::Mark(id, None)) } else { Ok(()) }
    }

    pub(super) fn publish(&self, lua: &Lua, (key, value): (String, Value)) -> Result<()> {
        self.add("publish", ModAction::Publish(name(key)?, self.shared(lua, &value, PUBLISHED)?))
    }

    pub(super) fn hud(&self, _: &Lua, text: Option<String>) -> Result<()> {
        self.add("hud", ModAction::Hud(self.index, one_line(&text.unwrap_or_default(), LONGEST_LINE)))
    }

    pub(super) fn badge(&self, _: &Lua, (seat, badge, count): (f64, String, Option<f64>)) -> Result<()> {
        let count = count.unwrap_or(1.0);
        ensure!(f64::from(count as u32) == count, "a badge's count is a whole number from 0, not {count}");
        self.add("badge", ModAction::Badge(to_seat(seat)?, name(badge)?, count as u32))
    }

    pub(super) fn define_sound(&self, lua: &Lua, (effect, parts): (String, Value)) -> Result<()> {
        ensure!(self.is_loading.get(), "define_sound belongs at the top of the file");
        let (sound, mut sounds) = (read_sound(&self.data(lua, &parts)?)?, self.sounds.borrow_mut());
        ensure!(sounds.len() < MOST_SOUNDS, "a mod's limit is {MOST_SOUNDS} sounds");
        sounds.insert(name(effect)?, sound);
        Ok(())
    }

    /// A game is still a game without one of its sounds, so a wrong name only warns.
    pub(super) fn sound(&self, _: &Lua, effect: String) -> Result<()> {
        let sounds = self.sounds.borrow();
        let known = || sounds.keys().map(String::as_str).chain(cue_names(&self.plugin.info));
        if known().any(|known| known == effect) {
            return self.add("sound", ModAction::Sound(effect));
        }
        self.warn(&format!("{}; define_sound makes a new one", unknown("sound", &effect, known())));
        Ok(())
    }

    /// A value for bots, which must also be fit for a trace.
    fn shared(&self, lua: &Lua, value: &Value, packing: Packing) -> Result<Option<Packed>> {
        let packed = self.paid_for(wire::pack(lua, value, packing))?;
        packed.to_text_json().ok().context("a value for bots has text in UTF-8, and no table as a key")?;
        Ok(Some(packed).filter(|_| !value.is_nil()))
    }

    /// Between rounds there is nothing to add to, and the next round would wipe it.
    fn add(&self, function: &str, action: ModAction) -> Result<()> {
        if with_state(|state| Ok(state.round().is_ok()))? {
            return act(action);
        }
        ensure!(!self.is_loading.get(), "there is no round yet: use {function} from on.round_start onwards");
        self.warn(&format!("{function} does nothing between rounds"));
        Ok(())
    }
}

/// Says in Lua's terms what a field of a mark should have been.
fn worded(error: &impl Display) -> anyhow::Error {
    const TERMS: [(&str, &str); 5] = [
        ("u32", "a number such as 0xff8800"),
        ("f32", "a number"),
        ("f64", "a number"),
        ("a nonzero u16", "a seat"),
        ("a sequence", "a list"),
    ];
    anyhow!(
        "in a mark: {}",
        TERMS.iter().fold(error.to_string(), |text, (rust, lua)| text.replace(rust, lua))
    )
}

fn name(text: String) -> Result<String> {
    let is_fit = !text.is_empty() && one_line(&text, LONGEST_NAME) == text;
    ensure!(is_fit, "a name is one line of 1 to {LONGEST_NAME} characters");
    Ok(text)
}
