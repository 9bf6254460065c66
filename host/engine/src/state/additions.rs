//! What mods add to a round for people and bots to see. It all ends with the round.

mod shifting;
mod showing;

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cabinet_sdk::{Point, Seat, Stage};
use rmp::encode::{write_map_len, write_str};
use serde::{Deserialize, Serialize};

pub use self::shifting::Shifts;
use super::points::Points;
use crate::marks::{CellLayer, Mark};
use crate::plugin::Packed;
use crate::sprite::{self, Sprite};

const MOST_MARKS: usize = 1000;
/// How many times the marks may cover the stage, which bounds the time that drawing them takes.
const MOST_COVERINGS: u64 = 4;
const MOST_SPRITES: usize = 256;
const MOST_LAYERS: usize = 8;
const MOST_KEYS: usize = 64;
const MOST_BADGES: usize = 8;

/// The marks, skins and layers, the published values, the lines of text and the badges.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Additions {
    /// By id, which is the order of drawing. Each comes with its entry in a view.
    marks: BTreeMap<u32, Arc<(Mark, Packed)>>,
    marked_pixels: u64,
    /// Where the marks that have moved in this tick were before it.
    moved_from: BTreeMap<u32, Point>,
    skins: BTreeMap<Seat, Arc<Mark>>,
    sprites: BTreeMap<String, Arc<Sprite>>,
    layers: BTreeMap<String, Arc<CellLayer>>,
    /// Their names, from the bottom up.
    layer_order: Vec<String>,
    published: BTreeMap<String, Packed>,
    /// By the index of the mod.
    hud: BTreeMap<u8, String>,
    badges: BTreeMap<Seat, BTreeMap<String, u32>>,
}

impl Additions {
    /// The mods' standing lines of text.
    pub fn hud(&self) -> impl Iterator<Item = &str> {
        self.hud.values().map(String::as_str)
    }

    /// The names and counts of the badges that mods have given a seat.
    pub fn badges(&self, seat: Seat) -> impl Iterator<Item = (&str, u32)> {
        self.badges.get(&seat).into_iter().flatten().map(|(name, count)| (name.as_str(), *count))
    }

    pub(super) fn has_private_marks(&self) -> bool {
        self.marks.values().any(|entry| entry.0.seats.is_some())
    }

    pub(crate) fn mark(&self, id: u32) -> Option<&Mark> {
        Some(&self.marks.get(&id)?.0)
    }

    pub(crate) fn skin(&self, seat: Seat) -> Option<&Mark> {
        self.skins.get(&seat).map(Arc::as_ref)
    }

    pub(crate) fn layer(&self, name: &str) -> Option<&CellLayer> {
        self.layers.get(name).map(Arc::as_ref)
    }

    pub(crate) fn sprite(&self, name: &str) -> Option<&Sprite> {
        self.sprites.get(name).map(Arc::as_ref)
    }

    #[inline]
    pub(super) fn begin_tick(&mut self) {
        if !self.moved_from.is_empty() {
            self.moved_from.clear();
        }
    }

    pub(super) fn set_skin(&mut self, seat: Seat, skin: Option<&Mark>, stage: &Stage) -> Result<()> {
        let others = self.marked_pixels - self.skin(seat).map_or(0, |before| before.pixels(stage));
        self.marked_pixels = skin.map_or(Ok(others), |skin| pixels_with(others, skin, stage))?;
        match skin {
            Some(skin) => self.skins.insert(seat, Arc::new(skin.clone())),
            None => self.skins.remove(&seat),
        };
        Ok(())
    }

    pub(super) fn add_sprite(&mut self, name: &str, sprite: &Sprite) -> Result<()> {
        sprite.check()?;
        let pixels = self.sprites.values().map(|it| it.pixels()).sum::<usize>() + sprite.pixels();
        let has_room = pixels <= sprite::MOST_PIXELS
            && set(&mut self.sprites, name, Some(Arc::new(sprite.clone())), MOST_SPRITES);
        ensure!(
            has_room,
            "a round's limit is {MOST_SPRITES} sprites, with {} pixels in all",
            sprite::MOST_PIXELS
        );
        Ok(())
    }

    pub(super) fn set_layer(&mut self, name: &str, layer: &CellLayer) -> Result<()> {
        layer.check()?;
        let has_room = set(&mut self.layers, name, Some(Arc::new(layer.clone())), MOST_LAYERS);
        ensure!(has_room, "a round's limit is {MOST_LAYERS} layers");
        if !self.layer_order.iter().any(|it| it == name) {
            self.layer_order.push(name.to_owned());
        }
        Ok(())
    }

    pub(super) fn set_cell(&mut self, layer: &str, index: u32, letter: u8) -> Result<()> {
        Arc::make_mut(self.layers.get_mut(layer).context("there is no such layer")?)
            .set(index as usize, letter)
    }

    pub(super) fn set_mark(&mut self, id: u32, mark: Option<&Mark>, stage: &Stage) -> Result<()> {
        let others = self.marked_pixels - self.mark(id).map_or(0, |before| before.pixels(stage));
        let Some(mark) = mark else {
            self.marks.remove(&id);
            self.marked_pixels = others;
            return Ok(());
        };
        let pixels = pixels_with(others, mark, stage)?;
        let has_room = self.marks.len() < MOST_MARKS || self.marks.contains_key(&id);
        ensure!(has_room, "a round's limit is {MOST_MARKS} marks at once");
        let entry = Arc::new((mark.clone(), view_entry(id, mark, (mark.x, mark.y))?));
        if let Some(before) = self.marks.insert(id, entry).filter(|it| it.0.center() != mark.center()) {
            self.moved_from.entry(id).or_insert(before.0.center());
        }
        self.marked_pixels = pixels;
        Ok(())
    }

    pub(super) fn publish(&mut self, key: &str, value: Option<Packed>) -> Result<()> {
        ensure!(
            set(&mut self.published, key, value, MOST_KEYS),
            "a round's limit is {MOST_KEYS} published keys"
        );
        Ok(())
    }

    pub(super) fn set_hud(&mut self, line: u8, text: &str) {
        self.hud.insert(line, text.to_owned());
        self.hud.retain(|_, text| !text.is_empty());
    }

    pub(super) fn set_badge(&mut self, seat: Seat, name: &str, count: u32) -> Result<()> {
        let (badges, count) = (self.badges.entry(seat).or_default(), Some(count).filter(|count| *count > 0));
        ensure!(set(badges, name, count, MOST_BADGES), "a seat's limit is {MOST_BADGES} badges");
        Ok(())
    }

    /// A newcomer gets neither the seat's badges nor its secrets.
    pub(super) fn forget(&mut self, seat: Seat) {
        self.badges.remove(&seat);
        for entry in self.marks.values_mut().filter(|entry| entry.0.seats.is_some()) {
            Arc::make_mut(entry).0.seats.iter_mut().for_each(|seats| seats.retain(|other| *other != seat));
        }
    }
}

/// What the marks cover once this one is among them.
fn pixels_with(others: u64, mark: &Mark, stage: &Stage) -> Result<u64> {
    mark.check(stage)?;
    let (pixels, (width, height)) = (others + mark.pixels(stage), stage.natural_size());
    ensure!(
        pixels <= MOST_COVERINGS * u64::from(width.max(height)).pow(2),
        "the marks together may cover the board at most {MOST_COVERINGS} times"
    );
    Ok(pixels)
}

/// Sets or removes an entry, and says whether there was room.
fn set<T>(map: &mut BTreeMap<String, T>, key: &str, value: Option<T>, most: usize) -> bool {
    match value {
        Some(_) if map.len() >= most && !map.contains_key(key) => return false,
        Some(value) => map.insert(key.to_owned(), value),
        None => map.remove(key),
    };
    true
}

fn view_entry(id: u32, mark: &Mark, (x, y): (f64, f64)) -> Result<Packed> {
    #[derive(Serialize)]
    struct MarkView<'a> {
        id: u32,
        kind: &'a str,
        // As points are, a whole number is written as one, so that it can index a grid.
        x: Points,
        y: Points,
        #[serde(skip_serializing_if = "Option::is_none")]
        owner: Option<Seat>,
    }

    let entry =
        Packed::of(&MarkView { id, kind: &mark.kind, x: Points(x), y: Points(y), owner: mark.owner })?;
    let Some(data) = &mark.data else { return Ok(entry) };
    let mut more = Vec::new();
    write_map_len(&mut more, 1)?;
    write_str(&mut more, "data")?;
    more.extend(&data.0);
    entry.with_entries_of(|out| Ok(out.write_all(&more)?))
}
