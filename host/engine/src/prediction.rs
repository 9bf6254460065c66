//! A player's own copy of a round that a server plays, run ahead so that their buttons show at once.
//!
//! Each update from the server replaces the copy, and the ticks since are played again. Nothing builds on an
//! earlier guess, so a copy that has gone wrong is right again at the next update.

mod clock;
mod guesses;
mod updates;

use std::collections::BTreeMap;

use anyhow::Result;
use cabinet_sdk::{Buttons, Figure, Image, Look, Point, Seat};

pub use clock::Clock;
use guesses::Guesses;
pub use updates::{Update, UpdateDecoder, UpdateEncoder};

use crate::state::{MatchInput, MatchState, Shifts};

/// How often it tries other guesses, to get past a surprise.
const MOST_TRIES: u64 = 12;
/// The seconds in which a correction fades to a third.
const FADING: f32 = 0.07;
/// The share of the stage beyond which a piece has jumped, and isn't corrected.
const LONGEST_SHIFT: f32 = 0.25;

/// One round, for one seat or for somebody who has none.
pub struct Prediction {
    seat: Option<Seat>,
    confirmed: MatchState,
    predicted: MatchState,
    /// Whether that has stopped short of a surprise, until the server says what happens.
    is_held_up: bool,
    /// The seat's buttons, by the ticks that come before them.
    own: BTreeMap<u64, Buttons>,
    guesses: Guesses,
    shifts: Shifts,
}

impl Prediction {
    /// From the first update of a round.
    pub fn new(seat: Option<Seat>, confirmed: MatchState) -> Result<Self> {
        let (is_held_up, own, guesses, shifts) = Default::default();
        Ok(Self { seat, predicted: confirmed.try_clone()?, confirmed, is_held_up, own, guesses, shifts })
    }

    /// The latest that the server has said.
    pub fn confirmed(&self) -> &MatchState {
        &self.confirmed
    }

    /// What is shown.
    pub fn predicted(&self) -> &MatchState {
        &self.predicted
    }

    /// Notes what the seat holds in the tick after so many.
    pub fn hold(&mut self, ticks: u64, buttons: Buttons) {
        self.own.insert(ticks, buttons);
    }

    /// Takes a later update of the same round, at a time in ticks. Pieces glide from where they were to where they are now.
    pub fn correct(&mut self, confirmed: MatchState, time: f64) -> Result<()> {
        self.advance(time)?;
        let before = self.figures(time)?;
        self.guesses.learn(&self.confirmed, &confirmed, self.seat, &self.own)?;
        self.confirmed = confirmed;
        self.play_again(time as u64)?;
        let area = self.confirmed.stage()?.area;
        for now in self.figures(time)? {
            let gaps = before.iter().filter(|it| it.seat == now.seat).map(|it| it.position - now.position);
            let gap = gaps.min_by(|one, other| one.length().total_cmp(&other.length())).unwrap_or_default();
            let shift = self.shifts.entry(now.seat).or_default();
            *shift = Some(*shift + gap)
                .filter(|it| it.length() < LONGEST_SHIFT * area.width.min(area.height))
                .unwrap_or_default();
        }
        Ok(())
    }

    /// Plays on to a time.
    pub fn advance(&mut self, time: f64) -> Result<()> {
        if !self.is_held_up && self.play_on(time as u64)?.is_some() {
            self.play_again(time as u64)?;
        }
        Ok(())
    }

    /// Draws it at that time, over the picture of so many seconds before.
    pub fn draw(&mut self, time: f64, seconds: f32, image: &mut Image) -> Result<()> {
        let (left, scale) =
            (libm::expf(-seconds / FADING), image.canvas(self.confirmed.stage()?.area).scale());
        self.shifts.retain(|_, shift| {
            *shift = *shift * left;
            shift.length() * scale > 0.5
        });
        // Without layers no piece can be moved alone, and in Lua it may be a mere head. The old picture fades instead.
        let can_glide =
            self.predicted.round()?.has_layers() && self.confirmed.plugin().game.files().is_none();
        let old = (!self.shifts.is_empty() && !can_glide).then(|| image.clone());
        let shifts = if can_glide { &self.shifts } else { &Shifts::new() };
        self.predicted.draw_shifted(self.look(time), shifts, image)?;
        let (weight, old) = ((256.0 * left.min(1.0)) as u16, old.as_ref().map_or(&[][..], Image::pixels));
        for (new, old) in image.pixels_mut().iter_mut().zip(old).filter(|(new, old)| **new != **old) {
            let mixed = |at: usize| (u16::from(old[at]) * weight + u16::from(new[at]) * (256 - weight)) >> 8;
            *new = std::array::from_fn(|at| mixed(at) as u8);
        }
        Ok(())
    }

    /// Where a seat's piece is drawn at that time, if it is.
    pub fn place_of(&self, seat: Seat, time: f64) -> Result<Option<Point>> {
        let figure = self.figures(time)?.into_iter().find(|it| it.seat == seat);
        Ok(figure.map(|it| it.position + self.shifts.get(&seat).copied().unwrap_or_default()))
    }

    fn look(&self, time: f64) -> Look<'_> {
        let progress = if self.predicted.ticks() == 0 { 1.0 } else { time - self.predicted.ticks() as f64 };
        Look::new(self.seat.as_slice(), progress.clamp(0.0, 1.0) as f32)
    }

    fn figures(&self, time: f64) -> Result<Vec<Figure>> {
        guesses::figures(&self.predicted, self.look(time))
    }

    fn play_again(&mut self, until: u64) -> Result<()> {
        let (mut best, mut seed) = ((0, self.guesses.clone(), None), None);
        for tries in 0..MOST_TRIES {
            self.start_again(seed)?;
            let Some(surprise) = self.play_on(until)? else { return Ok(()) };
            if self.predicted.ticks() > best.0 {
                best = (self.predicted.ticks(), self.guesses.clone(), seed);
            }
            match surprise {
                Surprise::Rival(seat) => self.guesses.try_another(seat, self.confirmed.plugin()),
                Surprise::Imagined => seed = Some(tries + 1),
                Surprise::Certain => break,
            }
        }
        self.guesses = best.1;
        self.start_again(best.2)?;
        self.play_on(best.0.saturating_sub(1))?;
        self.is_held_up = true;
        Ok(())
    }

    /// With a seed, what is hidden is imagined in another way.
    fn start_again(&mut self, seed: Option<u64>) -> Result<()> {
        let imagined = self.seat.zip(seed).map(|(seat, seed)| self.confirmed.imagine(seat, seed));
        (self.predicted, self.is_held_up) = (imagined.unwrap_or_else(|| self.confirmed.try_clone())?, false);
        Ok(())
    }

    /// Stops after a tick that must not be shown, since it may have to be taken back.
    fn play_on(&mut self, until: u64) -> Result<Option<Surprise>> {
        let (look, seats) = (
            Look::new(self.seat.as_slice(), 1.0),
            Vec::from_iter(Seat::all().take(self.confirmed.held().len())),
        );
        if self.confirmed.places().is_some() || self.predicted.ticks() >= until {
            return Ok(None);
        }
        let (then, seen) = (self.confirmed.round()?, guesses::figures(&self.confirmed, look)?);
        let is_seen = |seat: Seat| seen.iter().any(|it| it.seat == seat);
        let living =
            Vec::from_iter(seats.iter().copied().filter(|&seat| then.is_alive(seat).unwrap_or(false)));
        while self.predicted.ticks() < until {
            let own = guesses::held_at(&self.own, self.predicted.ticks());
            for &seat in &seats {
                let is_own = Some(seat) == self.seat && own != Buttons::NONE;
                self.predicted
                    .apply(&MatchInput::Hold(seat, if is_own { own } else { self.guesses.of(seat) }))?;
            }
            self.predicted.tick()?;
            self.predicted.take_events();
            let now = self.predicted.round()?;
            if let Some(&dead) = living.iter().find(|&&seat| !now.is_alive(seat).unwrap_or(false)) {
                return Ok(Some(match is_seen(dead) {
                    true if Some(dead) != self.seat => Surprise::Rival(dead),
                    _ if self.confirmed.has_fog()? => Surprise::Imagined,
                    _ => Surprise::Certain,
                }));
            } else if guesses::figures(&self.predicted, look)?.iter().any(|it| !is_seen(it.seat)) {
                return Ok(Some(Surprise::Imagined));
            } else if now.outcome()?.is_some() {
                return Ok(Some(Surprise::Certain));
            }
        }
        Ok(None)
    }
}

/// A death, an end, or a piece that comes out of the fog; by what might undo it.
enum Surprise {
    /// Other buttons for this seat.
    Rival(Seat),
    /// Other things under the fog.
    Imagined,
    Certain,
}
