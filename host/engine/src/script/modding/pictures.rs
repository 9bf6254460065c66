//! The native functions by which a mod draws: marks, sprites, skins and layers of cells.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::Point;
use mlua::{Lua, LuaString, Table, Value};
use serde::Deserialize;
use serde_json::{Value as Data, json};

use super::additions::name;
use super::context::{ModContext, act, to_seat, with_state};
use crate::marks::{CellLayer, Fill, Icon, Level, Mark};
use crate::script::data::worded;
use crate::script::errors::lifted;
use crate::script::wire::{self, Manner, Packing};
use crate::state::ModAction;
use crate::wording::{missing_letters, one_line, unknown};

const MARK_DATA: Packing = Packing { most_bytes: 1 << 10, manner: Manner::Exact };
const SKIN_FIELDS: [&str; 10] =
    ["size", "width", "height", "frame", "fps", "angle", "flip", "face", "offset", "color"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LayerOptions {
    size: Option<f32>,
    layer: Option<Level>,
    opacity: Option<f32>,
    through_fog: bool,
    scenery: bool,
}

impl ModContext {
    pub(super) fn define_sprite(
        &self,
        lua: &Lua,
        (sprite, source, details): (String, Value, Value),
    ) -> Result<()> {
        ensure!(self.is_loading.get(), "define_sprite belongs at the top of the file");
        let data = |value| self.paid_for(wire::pack(lua, value, Packing::FOR_GAME))?.to_text_json();
        let mut sprites = self.sprites.borrow_mut();
        sprites.define(name(sprite)?, &data(&source)?, &data(&details)?, &self.pictures, |work| {
            lifted(self.meter.charge(work))
        })
    }

    /// Makes a mark, or with an id, changes one. Gives its id.
    pub(super) fn set_mark(&self, lua: &Lua, (id, fields, data): (Option<u32>, Table, Value)) -> Result<u32> {
        let mark = self.read_mark(self.data(lua, &Value::Table(fields))?).context("in a mark")?;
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

    /// Where a seat's piece is, for the handle of a mark that follows it.
    pub(super) fn position(&self, lua: &Lua, seat: f64) -> Result<Value> {
        let position = with_state(|state| Ok(state.shown_status(to_seat(seat)?).position))?;
        let whole = |it: f32| if it.fract() == 0.0 { json!(it as i64) } else { json!(it) };
        let Point { x, y } = position.unwrap_or_default();
        self.answer(lua, &crate::plugin::Packed::of(&json!({ "x": whole(x), "y": whole(y) }))?)
    }

    pub(super) fn skin(
        &self,
        lua: &Lua,
        (seat, sprite, options): (f64, Option<String>, Value),
    ) -> Result<()> {
        let (seat, mut fields) = (to_seat(seat)?, self.options_in::<serde_json::Map<_, _>>(lua, &options)?);
        if let Some(stray) = fields.keys().find(|key| !SKIN_FIELDS.contains(&key.as_str())) {
            return Err(unknown("field of a skin", stray, SKIN_FIELDS));
        }
        fields.retain(|_, value| *value != false);
        let given = [
            ("kind", json!("skin")),
            ("sprite", json!(sprite)),
            ("follow", json!(seat)),
            ("owner", json!(seat)),
        ];
        fields.extend(given.map(|(key, value)| (key.to_owned(), value)));
        let skin = sprite.map(|_| self.read_mark(fields.into()).context("in a skin")).transpose()?;
        let is_new = with_state(|state| Ok(state.additions().skin(seat) != skin.as_ref()))?;
        if is_new { self.add("skin", ModAction::Skin(seat, skin.map(Box::new))) } else { Ok(()) }
    }

    /// Gives its columns and rows.
    pub(super) fn add_layer(
        &self,
        lua: &Lua,
        (layer, palette, options): (String, Table, Value),
    ) -> Result<(usize, usize)> {
        let stage = with_state(|state| state.stage())
            .ok()
            .context("there is no round yet: use layer from on.round_start onwards")?;
        let LayerOptions { size, layer: level, opacity, through_fog, scenery } =
            self.options_in(lua, &options)?;
        let mut fills = BTreeMap::new();
        for entry in palette.pairs::<LuaString, Value>() {
            let (letter, fill) =
                entry.ok().context("a layer's palette is as in { r = 0xff0000, p = \"pellet\" }")?;
            fills.insert(one_letter(&letter)?, self.fill(&fill)?);
        }
        let mut made = CellLayer::new(&stage, size, fills)?;
        (made.level, made.opacity) = (level.unwrap_or(Level::Floor), opacity.unwrap_or(1.0).clamp(0.0, 1.0));
        (made.through_fog, made.is_scenery) = (through_fog, scenery);
        let extent = made.extent();
        self.put_layer(name(layer)?, made).map(|()| extent)
    }

    pub(super) fn get_cell(&self, _: &Lua, (layer, x, y): (String, f32, f32)) -> Result<Option<char>> {
        let letter =
            with_layer(&layer, |it| Ok(it.index_at(Point::new(x, y)).map(|index| it.letters()[index])))?;
        Ok(letter.filter(|letter| *letter != CellLayer::EMPTY).map(char::from))
    }

    pub(super) fn set_cell(
        &self,
        _: &Lua,
        (layer, x, y, letter): (String, f32, f32, Option<LuaString>),
    ) -> Result<()> {
        let letter = letter.as_ref().map_or(Ok(CellLayer::EMPTY), one_letter)?;
        match with_layer(&layer, |it| {
            Ok(it.index_at(Point::new(x, y)).map(|index| (index, it.letters()[index])))
        })? {
            Some((index, before)) if before != letter => {
                return act(ModAction::Cell(layer, index as u32, letter));
            }
            Some(_) => {}
            None => self.warn(&format!("setting a cell of the layer '{layer}' does nothing off the board")),
        }
        Ok(())
    }

    pub(super) fn fill_layer(&self, _: &Lua, (layer, rows): (String, Vec<String>)) -> Result<()> {
        let filled = with_layer(&layer, |it| it.with_rows(&rows))?;
        lifted(self.meter.charge(filled.letters().len() as u64 / 16))?;
        if with_layer(&layer, |it| Ok(*it == filled))? { Ok(()) } else { self.put_layer(layer, filled) }
    }

    /// With no letter, the cells that have any.
    pub(super) fn count_cells(&self, _: &Lua, (layer, letter): (String, Option<LuaString>)) -> Result<usize> {
        let wanted = letter.as_ref().map(one_letter).transpose()?;
        with_layer(&layer, |it| {
            lifted(self.meter.charge(it.letters().len() as u64 / 16))?;
            Ok(it
                .letters()
                .iter()
                .filter(|&&own| wanted.map_or(own != CellLayer::EMPTY, |it| it == own))
                .count())
        })
    }

    fn put_layer(&self, name: String, layer: CellLayer) -> Result<()> {
        lifted(self.meter.charge(layer.letters().len() as u64))?;
        act(ModAction::Layer(name, layer.into()))
    }

    fn read_mark(&self, mut fields: Data) -> Result<Mark> {
        if let Some(text) = fields.get_mut("text") {
            let line = one_line(&text.as_str().map_or_else(|| text.to_string(), str::to_owned), usize::MAX);
            missing_letters(&line).iter().for_each(|warning| self.warn(warning));
            *text = line.into();
        }
        if fields["follow"].is_number() {
            (fields["x"], fields["y"]) = (json!(0), json!(0));
        }
        let mut mark: Mark = worded(fields)?;
        let is_plain = mark.shape.is_none() && mark.icon.is_none();
        let own = mark
            .sprite
            .take()
            .or_else(|| (is_plain && self.sprites.borrow().has(&mark.kind)).then(|| mark.kind.clone()));
        mark.sprite = own.map(|sprite| self.use_sprite(&sprite)).transpose()?;
        Ok(mark)
    }

    fn fill(&self, written: &Value) -> Result<Fill> {
        Ok(match written {
            Value::Integer(color @ 0..=0xff_ffff) => Fill::Color(*color as u32),
            Value::Boolean(false) => Fill::Nothing,
            Value::String(name) => match (name.to_string_lossy(), Icon::named(&name.to_string_lossy())) {
                (name, Some(icon)) if !self.sprites.borrow().has(&name) => Fill::Icon(icon),
                (name, _) => Fill::Sprite(self.use_sprite(&name)?),
            },
            _ => bail!(
                "a layer's letter is a colour such as 0xff8800, the name of a sprite or an icon, or false"
            ),
        })
    }

    /// Gives its name in the round, where other mods' sprites are too. A replay holds each that its round uses.
    fn use_sprite(&self, name: &str) -> Result<String> {
        let (sprites, in_round) = (self.sprites.borrow(), format!("{}:{name}", self.index));
        let sprite = sprites.get(name)?;
        if with_state(|state| Ok(state.has_round() && state.additions().sprite(&in_round).is_none()))? {
            lifted(self.meter.charge(sprite.pixels() as u64))?;
            act(ModAction::Sprite(in_round.clone(), sprite.clone().into()))?;
        }
        Ok(in_round)
    }
}

fn with_layer<T>(name: &str, read: impl FnOnce(&CellLayer) -> Result<T>) -> Result<T> {
    with_state(|state| {
        read(
            state
                .additions()
                .layer(name)
                .context("a layer ends with its round, so make it in on.round_start")?,
        )
    })
}

fn one_letter(text: &LuaString) -> Result<u8> {
    match *text.as_bytes() {
        [letter] => Ok(letter),
        _ => bail!("a cell holds one ASCII letter, not '{}'", one_line(&text.to_string_lossy(), 20)),
    }
}
