//! The native functions by which a mod writes to the scoreboard, plays sounds and tells bots.

use anyhow::{Context, Result, ensure};
use mlua::{Lua, Value};

use super::context::{ModContext, act, in_round, to_seat, with_live, with_state};
use crate::plots::Reading;
use crate::plugin::{AddedButton, Packed};
use crate::script::data::worded;
use crate::script::wire::{self, Manner, Packing};
use crate::sound::{cue_names, read_sound};
use crate::sprite::number_of;
use crate::state::ModAction;
use crate::wording::{one_line, unknown};
use cabinet_sdk::Teams;
use serde::de::DeserializeOwned;

const PUBLISHED: Packing = Packing { most_bytes: 16 << 10, manner: Manner::Exact };
const LONGEST_LINE: usize = 80;
const LONGEST_NAME: usize = 40;
const MOST_SOUNDS: usize = 64;
const MOST_BUTTONS: usize = 8;

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ButtonOptions {
    one_shot: bool,
}

impl ModContext {
    pub(super) fn publish(&self, lua: &Lua, (key, value): (String, Value)) -> Result<()> {
        self.add("publish", ModAction::Publish(name(key)?, self.shared(lua, &value, PUBLISHED)?))
    }

    pub(super) fn plot(&self, _: &Lua, (name, value): (String, f64)) -> Result<()> {
        let reading = Reading::new(name, value)?;
        if self.has_round_for("plot")? { with_live(|live| live.plot(None, reading))? } else { Ok(()) }
    }

    pub(super) fn hud(&self, _: &Lua, text: Option<String>) -> Result<()> {
        self.add("hud", ModAction::Hud(self.index, one_line(&text.unwrap_or_default(), LONGEST_LINE)))
    }

    pub(super) fn badge(&self, _: &Lua, (seat, badge, count): (f64, String, Option<f64>)) -> Result<()> {
        let count = count.unwrap_or(1.0);
        ensure!(f64::from(count as u32) == count, "a badge's count is a whole number from 0, not {count}");
        self.add("badge", ModAction::Badge(to_seat(seat)?, name(badge)?, count as u32))
    }

    pub(super) fn define_button(&self, lua: &Lua, (button, options): (String, Value)) -> Result<()> {
        ensure!(self.is_loading.get(), "define_button belongs at the top of the file");
        let is_games = self.plugin.info.button(&button).is_some_and(|it| self.plugin.own_buttons().holds(it));
        ensure!(!is_games, "the game has a button called '{button}' already");
        let ButtonOptions { one_shot } = self.options_in(lua, &options)?;
        let mut buttons = self.buttons.borrow_mut();
        ensure!(buttons.len() < MOST_BUTTONS, "a mod's limit is {MOST_BUTTONS} buttons");
        buttons.push(AddedButton { name: name(button)?, one_shot });
        Ok(())
    }

    /// A team within a side has whatever colour the game gives its players.
    pub(super) fn team_color(&self, _: &Lua, (team, side): (u8, Option<String>)) -> Result<Option<i64>> {
        if self.plugin.info.sides.is_empty() {
            return Ok(Some(number_of(Teams::color_of_team(team))));
        }
        let side = self.plugin.side(&side.context("in a game of sides, write team_color(team, side)")?)?;
        in_round(|state| {
            let member = state
                .seats()
                .iter()
                .find(|it| (it.player.side.as_deref(), it.player.team) == (Some(side), Some(team)));
            Ok(member.map(|it| number_of(state.shown_status(it.seat).color)))
        })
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

    /// From a table that may be left out.
    pub(super) fn options_in<T: Default + DeserializeOwned>(&self, lua: &Lua, table: &Value) -> Result<T> {
        if table.is_nil() { Ok(T::default()) } else { worded(self.data(lua, table)?) }
    }

    /// A value for bots, which must also be fit for a trace.
    pub(super) fn shared(&self, lua: &Lua, value: &Value, packing: Packing) -> Result<Option<Packed>> {
        let packed = self.paid_for(wire::pack(lua, value, packing))?;
        packed.to_text_json().ok().context("a value for bots has text in UTF-8, and no table as a key")?;
        Ok(Some(packed).filter(|_| !value.is_nil()))
    }

    pub(super) fn add(&self, function: &str, action: ModAction) -> Result<()> {
        if self.has_round_for(function)? { act(action) } else { Ok(()) }
    }

    /// Between rounds there is nothing to add to, and the next round would wipe it.
    pub(super) fn has_round_for(&self, function: &str) -> Result<bool> {
        let has_round = with_state(|state| Ok(state.has_round()))?;
        if !has_round {
            ensure!(
                !self.is_loading.get(),
                "there is no round yet: use {function} from on.round_start onwards"
            );
            self.warn(&format!("{function} does nothing between rounds"));
        }
        Ok(has_round)
    }
}

pub(super) fn name(text: String) -> Result<String> {
    let is_fit = !text.is_empty() && one_line(&text, LONGEST_NAME) == text;
    ensure!(is_fit, "a name is one line of 1 to {LONGEST_NAME} characters");
    Ok(text)
}
