//! What each seat is shown of the mods' additions: in its picture, its view and its observation.

use std::borrow::Cow;

use anyhow::Result;
use cabinet_sdk::{Canvas, Color, Figure, Image, Layer, Look, Point, Rect, Seat, SeenMark, Stage};
use rmp::encode::{write_array_len, write_map_len, write_str};

use super::shifting::{self, Shifts};
use super::{Additions, view_entry};
use crate::marks::{CellLayer, Level, Mark, Placing};
use crate::plugin::{Packed, Round};

/// Enough for most views.
const VIEW_CAPACITY: usize = 1024;
/// A mark that moves further in one tick than so many times its size has jumped.
const LONGEST_GLIDE: f32 = 2.5;

/// A mark as somebody sees it.
struct Seen<'a> {
    id: u32,
    mark: &'a Mark,
    /// In a view, unless it follows a piece.
    entry: &'a Packed,
    center: Point,
    facing: f32,
}

impl Additions {
    /// Or any layer.
    pub(crate) fn has_marks(&self) -> bool {
        !(self.marks.is_empty() && self.layers.is_empty())
    }

    /// The marks that a seat sees, and each filled cell, as its game is told of them.
    pub(crate) fn observed(&self, round: &dyn Round, stage: &Stage, seat: Seat) -> Result<Vec<SeenMark>> {
        let observed = |center: Point, Rect { width, height, .. }, owner: Option<Seat>| SeenMark {
            x: center.x,
            y: center.y,
            width,
            height,
            owner: owner.map_or(0, Seat::number),
        };
        let marks = self.marks_seen(round, Look::new(&[seat], 1.0))?;
        let mut all =
            Vec::from_iter(marks.iter().map(|it| observed(it.center, it.mark.bounds(stage), it.mark.owner)));
        for layer in self.layers.values().filter(|layer| !layer.is_scenery) {
            let letters = letters_seen(layer, round, &[seat])?;
            let filled = (0..letters.len())
                .filter(|&it| ![CellLayer::EMPTY, CellLayer::UNSEEN].contains(&letters[it]));
            all.extend(
                filled
                    .map(|index| layer.bounds(index))
                    .map(|it| observed(it.center(), it.inset(it.width / 10.0), None)),
            );
        }
        Ok(all)
    }

    /// All that is in the picture of these eyes, and nothing else.
    pub(crate) fn seen_by(&self, round: &dyn Round, eyes: &[Seat]) -> Result<Self> {
        let (look, mut seen) =
            (Look::new(eyes, 1.0), Self { layer_order: self.layer_order.clone(), ..Self::default() });
        // Their own ids would count the hidden ones.
        for (new_id, Seen { id, mark, center, .. }) in (1..).zip(self.marks_seen(round, look)?) {
            let mut shown = Mark { seats: None, data: None, ..mark.clone() };
            // The piece that it would follow may be an imagined one.
            if mark.through_fog && mark.follow.is_some() && round.has_fog()? != Some(false) {
                (shown.follow, shown.x, shown.y) = (None, center.x.into(), center.y.into());
            }
            seen.marks.insert(new_id, (shown, Packed::of(&())?).into());
            if let Some(&from) = self.moved_from.get(&id)
                && (mark.through_fog || round.any_sees(eyes, from)?)
            {
                seen.moved_from.insert(new_id, from);
            }
        }
        for Figure { seat, .. } in round.figures_of(self.skins.keys().copied(), look)? {
            seen.skins.extend(self.skins.get(&seat).map(|skin| (seat, skin.clone())));
        }
        for (name, layer) in &self.layers {
            seen.layers
                .insert(name.clone(), layer.with_letters(letters_seen(layer, round, eyes)?.into()).into());
        }
        let marks = seen.marks.values().map(|it| &it.0).chain(seen.skins.values().map(|it| &**it));
        let used =
            marks.filter_map(|it| it.sprite.as_ref()).chain(seen.layers.values().flat_map(|it| it.sprites()));
        seen.sprites =
            used.filter_map(|name| Some((name.clone(), self.sprites.get(name)?.clone()))).collect();
        Ok(seen)
    }

    /// Fills the image with the stage after so many ticks, and with all that mods have put on it.
    /// In a game with layers, some pieces may be shifted from their places.
    pub(crate) fn draw(
        &self,
        round: &dyn Round,
        stage: &Stage,
        look: Look<'_>,
        (ticks, shifts): (u64, &Shifts),
        image: &mut Image,
    ) -> Result<()> {
        let (marks, skinned) = (self.marks_seen(round, look)?, Vec::from_iter(self.skins.keys().copied()));
        let has_floor = marks.iter().any(|it| it.mark.layer == Some(Level::Floor)) || !self.layers.is_empty();
        let is_layered = round.has_layers() && (has_floor || !skinned.is_empty() || !shifts.is_empty());
        if !is_layered {
            round.draw(look, image)?;
        }
        let painter = Painter { additions: self, round, stage, look, ticks, shifts };
        for layer in Layer::ALL {
            if is_layered && layer == Layer::Pieces && !shifts.is_empty() {
                shifting::draw_pieces(round, stage, look.at_layer(layer, &skinned), shifts, image)?;
            } else if is_layered {
                round.draw(look.at_layer(layer, &skinned), image)?;
            }
            let Point { x, y } = round.camera();
            let canvas = &mut image.canvas(Rect { x: stage.area.x + x, y: stage.area.y + y, ..stage.area });
            match layer {
                Layer::Floor => painter.draw_level(Level::Floor, &marks, canvas)?,
                Layer::Pieces => painter.draw_skins(canvas)?,
                Layer::Labels => painter.draw_level(Level::Top, &marks, canvas)?,
            }
        }
        Ok(())
    }

    /// The map `{marks, published}` for a seat or for a spectator, with `layers` if there are any.
    pub(crate) fn view(&self, round: &dyn Round, viewer: Option<Seat>) -> Result<Packed> {
        let mut out = Vec::with_capacity(VIEW_CAPACITY);
        // The longest form of the header, which can be filled in later.
        out.extend_from_slice(b"\xdf\0\0\0\x02\xa5marks");
        if self.marks.is_empty() && self.published.is_empty() && self.layers.is_empty() {
            out.extend_from_slice(b"\x90\xa9published\x80");
            return Ok(Packed(out));
        }
        let marks = self.marks_seen(round, Look::new(viewer.as_slice(), 1.0))?;
        write_array_len(&mut out, marks.len() as u32)?;
        for Seen { id, mark, entry, center, .. } in marks {
            match mark.follow {
                Some(_) => out.extend(view_entry(id, mark, (center.x.into(), center.y.into()))?.0),
                None => out.extend(&entry.0),
            }
        }
        out.extend_from_slice(b"\xa9published");
        write_map_len(&mut out, self.published.len() as u32)?;
        for (key, value) in &self.published {
            write_str(&mut out, key)?;
            out.extend(&value.0);
        }
        if self.layers.values().all(|layer| layer.is_scenery) {
            return Ok(Packed(out));
        }
        Packed(out).with_entries_of(|out| self.write_layers(round, viewer.as_slice(), out))
    }

    /// The same, with the game's own view after it.
    pub(crate) fn whole_view(&self, round: &dyn Round, viewer: Option<Seat>) -> Result<Packed> {
        self.view(round, viewer)?.with_entries_of(|out| round.write_view(viewer, out))
    }

    fn write_layers(&self, round: &dyn Round, eyes: &[Seat], out: &mut Vec<u8>) -> Result<()> {
        let layers = self.layers.iter().filter(|(_, layer)| !layer.is_scenery);
        out.extend_from_slice(b"\x81\xa6layers");
        write_map_len(out, layers.clone().count() as u32)?;
        for (name, layer) in layers {
            let (width, height) = layer.extent();
            write_str(out, name)?;
            write_array_len(out, height as u32)?;
            for row in letters_seen(layer, round, eyes)?.chunks(width) {
                write_str(out, &String::from_utf8_lossy(row))?;
            }
        }
        Ok(())
    }

    /// Those that any of the eyes sees. One that follows a piece is wherever that appears.
    fn marks_seen(&self, round: &dyn Round, look: Look<'_>) -> Result<Vec<Seen<'_>>> {
        let mut seen = Vec::new();
        // For all the eyes, and for a spectator.
        let mut figures: [Option<Vec<Figure>>; 2] = [None, None];
        for (&id, (mark, entry)) in self.marks.iter().map(|(id, both)| (id, &**both)) {
            let eyes = match &mark.seats {
                Some(seats) => {
                    Cow::Owned(look.eyes.iter().copied().filter(|it| seats.contains(it)).collect())
                }
                None => Cow::Borrowed(look.eyes),
            };
            if eyes.is_empty() && !look.eyes.is_empty() {
                continue;
            }
            let eyes = if mark.through_fog { &[] } else { &*eyes };
            let Some(seat) = mark.follow else {
                let center = mark.center();
                seen.extend(round.any_sees(eyes, center)?.then_some(Seen {
                    id,
                    mark,
                    entry,
                    center,
                    facing: 0.0,
                }));
                continue;
            };
            let mut own = None;
            let known = if eyes.is_empty() || eyes == look.eyes {
                &mut figures[usize::from(eyes.is_empty())]
            } else {
                &mut own
            };
            if known.is_none() {
                let followed = self.marks.values().filter_map(|it| it.0.follow);
                *known = Some(round.figures_of(followed, Look::new(eyes, look.progress))?);
            }
            let shown = known.iter().flatten().filter(|figure| figure.seat == seat);
            seen.extend(shown.map(|it| Seen { id, mark, entry, center: it.position, facing: it.angle }));
        }
        Ok(seen)
    }
}

struct Painter<'a> {
    additions: &'a Additions,
    round: &'a dyn Round,
    stage: &'a Stage,
    look: Look<'a>,
    ticks: u64,
    shifts: &'a Shifts,
}

impl Painter<'_> {
    fn draw_level(&self, level: Level, marks: &[Seen<'_>], canvas: &mut Canvas<'_>) -> Result<()> {
        let layers = self.additions.layer_order.iter().filter_map(|name| self.additions.layer(name));
        for layer in layers.filter(|layer| layer.level == level) {
            layer.draw(
                &letters_seen(layer, self.round, self.look.eyes)?,
                |name| self.additions.sprite(name),
                canvas,
            );
        }
        for seen in marks.iter().filter(|it| it.mark.layer.unwrap_or(Level::Top) == level) {
            self.draw_mark(seen.mark, self.gliding(seen)?, seen.facing, canvas)?;
        }
        Ok(())
    }

    fn draw_skins(&self, canvas: &mut Canvas<'_>) -> Result<()> {
        let skins = &self.additions.skins;
        if skins.is_empty() {
            return Ok(());
        }
        for Figure { seat, position, angle, .. } in self.round.figures_of(skins.keys().copied(), self.look)? {
            skins.get(&seat).map_or(Ok(()), |skin| self.draw_mark(skin, position, angle, canvas))?;
        }
        Ok(())
    }

    /// A mark that has taken a short step in sight keeps pace with the pieces, which glide through the next tick.
    fn gliding(&self, &Seen { id, mark, center, .. }: &Seen<'_>) -> Result<Point> {
        let Some(&from) = self.additions.moved_from.get(&id).filter(|_| mark.follow.is_none()) else {
            return Ok(center);
        };
        let is_step = (center - from).length()
            <= LONGEST_GLIDE * mark.bounds(self.stage).width.min(1f32.max(24.0 / self.stage.unit));
        let glides =
            self.ticks > 0 && is_step && (mark.through_fog || self.round.any_sees(self.look.eyes, from)?);
        Ok(if glides { from + (center - from) * self.look.progress.clamp(0.0, 1.0) } else { center })
    }

    fn draw_mark(&self, mark: &Mark, center: Point, facing: f32, canvas: &mut Canvas<'_>) -> Result<()> {
        let owners = mark.owner.map(|owner| self.round.status(owner)).transpose()?.map(|status| status.color);
        let placing = Placing {
            center: center + mark.follow.and_then(|seat| self.shifts.get(&seat)).copied().unwrap_or_default(),
            facing,
            color: mark.color.map(Color::hex).or(owners),
            sprite: mark.sprite.as_ref().and_then(|name| self.additions.sprite(name)),
            seconds: self.ticks as f64 * self.stage.tick.as_secs_f64(),
        };
        mark.draw(&placing, self.stage, canvas);
        Ok(())
    }
}

fn letters_seen<'a>(layer: &'a CellLayer, round: &dyn Round, eyes: &[Seat]) -> Result<Cow<'a, [u8]>> {
    if eyes.is_empty() || layer.through_fog || round.has_fog()? == Some(false) {
        return Ok(layer.letters().into());
    }
    let seen = |(index, &letter)| {
        Ok(if round.any_sees(eyes, layer.bounds(index).center())? { letter } else { CellLayer::UNSEEN })
    };
    layer.letters().iter().enumerate().map(seen).collect()
}
