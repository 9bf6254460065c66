//! What mods add to a round for people and bots to see. It all ends with the round.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;

use anyhow::{Result, ensure};
use cabinet_sdk::{Color, Image, Look, Rect, Seat, SeenMark, Stage};
use rmp::encode::{write_array_len, write_map_len, write_str};
use serde::{Deserialize, Serialize};

use super::points::Points;
use crate::marks::Mark;
use crate::plugin::{Packed, Round};

/// Enough for most views.
const VIEW_CAPACITY: usize = 1024;
const MOST_MARKS: usize = 1000;
/// How many times the marks may cover the stage, which bounds the time that drawing them takes.
const MOST_COVERINGS: u64 = 4;
const MOST_KEYS: usize = 64;
const MOST_BADGES: usize = 8;

/// The marks, the published values, the lines of text and the badges.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Additions {
    /// By id, which is the order of drawing. Each comes with its entry in a view.
    marks: BTreeMap<u32, Arc<(Mark, Packed)>>,
    marked_pixels: u64,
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

    /// The marks that any of these seats sees, each with its entry in a view; with no seats, all.
    fn marks_seen(&self, round: &dyn Round, eyes: &[Seat]) -> Result<Vec<&(Mark, Packed)>> {
        let mut seen = Vec::new();
        for entry @ (mark, _) in self.marks.values().map(Arc::as_ref) {
            let mut is_seen = eyes.is_empty();
            for seat in
                eyes.iter().filter(|seat| mark.seats.as_ref().is_none_or(|seats| seats.contains(seat)))
            {
                is_seen = is_seen || mark.through_fog || round.sees(*seat, mark.center())?;
            }
            seen.extend(is_seen.then_some(entry));
        }
        Ok(seen)
    }

    /// The marks that a seat sees, as its game is told of them.
    #[inline]
    pub(crate) fn observed(&self, round: &dyn Round, stage: &Stage, seat: Seat) -> Result<Vec<SeenMark>> {
        if self.marks.is_empty() {
            return Ok(Vec::new());
        }
        let observed = |(mark, _): &(Mark, Packed)| {
            let (Rect { width, height, .. }, center) = (mark.bounds(stage), mark.center());
            SeenMark { x: center.x, y: center.y, width, height, owner: mark.owner.map_or(0, Seat::number) }
        };
        Ok(self.marks_seen(round, &[seat])?.into_iter().map(observed).collect())
    }

    /// Fills the image with the stage and the marks on it.
    pub(crate) fn draw(
        &self,
        round: &dyn Round,
        stage: &Stage,
        look: Look<'_>,
        image: &mut Image,
    ) -> Result<()> {
        round.draw(look, image)?;
        let mut canvas = image.canvas(stage.area);
        for (mark, _) in self.marks_seen(round, look.eyes)? {
            let owners = mark.owner.map(|owner| round.status(owner)).transpose()?.map(|status| status.color);
            mark.draw(mark.color.map(Color::hex).or(owners), stage, &mut canvas);
        }
        Ok(())
    }

    /// The map `{marks, published}` for a seat, or for a spectator.
    pub(crate) fn view(&self, round: &dyn Round, viewer: Option<Seat>) -> Result<Packed> {
        let mut out = Vec::with_capacity(VIEW_CAPACITY);
        // The longest form of the header, which can be filled in later.
        out.extend_from_slice(b"\xdf\0\0\0\x02\xa5marks");
        if self.marks.is_empty() && self.published.is_empty() {
            out.extend_from_slice(b"\x90\xa9published\x80");
            return Ok(Packed(out));
        }
        let marks = self.marks_seen(round, viewer.as_slice())?;
        write_array_len(&mut out, marks.len() as u32)?;
        marks.into_iter().for_each(|(_, entry)| out.extend(&entry.0));
        out.extend_from_slice(b"\xa9published");
        write_map_len(&mut out, self.published.len() as u32)?;
        for (key, value) in &self.published {
            write_str(&mut out, key)?;
            out.extend(&value.0);
        }
        Ok(Packed(out))
    }

    /// The same, with the game's own view after it.
    pub(crate) fn whole_view(&self, round: &dyn Round, viewer: Option<Seat>) -> Result<Packed> {
        self.view(round, viewer)?.with_entries_of(|out| round.write_view(viewer, out))
    }

    pub(super) fn set_mark(&mut self, id: u32, mark: Option<&Mark>, stage: &Stage) -> Result<()> {
        let others = self.marked_pixels - self.mark(id).map_or(0, |before| before.pixels(stage));
        let Some(mark) = mark else {
            self.marks.remove(&id);
            self.marked_pixels = others;
            return Ok(());
        };
        mark.check(stage)?;
        let has_room = self.marks.len() < MOST_MARKS || self.marks.contains_key(&id);
        ensure!(has_room, "a round's limit is {MOST_MARKS} marks at once");
        let (pixels, (width, height)) = (others + mark.pixels(stage), stage.natural_size());
        ensure!(
            pixels <= MOST_COVERINGS * u64::from(width.max(height)).pow(2),
            "the marks together may cover the board at most {MOST_COVERINGS} times"
        );
        self.marks.insert(id, Arc::new((mark.clone(), view_entry(id, mark)?)));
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

/// Sets or removes an entry, and says whether there was room.
fn set<T>(map: &mut BTreeMap<String, T>, key: &str, value: Option<T>, most: usize) -> bool {
    match value {
        Some(_) if map.len() >= most && !map.contains_key(key) => return false,
        Some(value) => map.insert(key.to_owned(), value),
        None => map.remove(key),
    };
    true
}

fn view_entry(id: u32, mark: &Mark) -> Result<Packed> {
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

    let entry = Packed::of(&MarkView {
        id,
        kind: &mark.kind,
        x: Points(mark.x),
        y: Points(mark.y),
        owner: mark.owner,
    })?;
    let Some(data) = &mark.data else { return Ok(entry) };
    let mut more = Vec::new();
    write_map_len(&mut more, 1)?;
    write_str(&mut more, "data")?;
    more.extend(&data.0);
    entry.with_entries_of(|out| Ok(out.write_all(&more)?))
}
