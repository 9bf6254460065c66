//! The one way to a game, whatever it is written in. The SDK's `Game` says what each method is to do.

use std::collections::BTreeSet;
use std::fmt::Debug;

use anyhow::Result;
use cabinet_sdk::description::{Description, RoundSetup, RuleValues};
use cabinet_sdk::{
    Buttons, Cost, Error, Figure, Image, Look, Observation, Places, Player, Point, Seat, SeenMark, Stage,
    Status,
};

use super::packed::{Events, Packed};
use crate::content::GameFiles;
use crate::picture::size_within;
use crate::plots::Reading;

/// A game's code. A refusal comes back as a [`cabinet_sdk::Error`].
pub trait Game: Debug + Send + Sync {
    /// What it says about itself.
    fn describe(&self) -> Result<Description>;
    /// Those that a replay carries, if it can be loaded from them anywhere.
    fn files(&self) -> Option<&GameFiles> {
        None
    }
    /// Checks some rules, and gives all of them with the defaults filled in.
    fn complete_rules(&self, rules: &RuleValues) -> Result<RuleValues>;
    /// Makes a round, and gives the game's warnings with it.
    fn new_round(&self, setup: &RoundSetup) -> Result<(Box<dyn Round>, Vec<Error>)>;
    /// Makes a round from what [`Round::save`] gave.
    fn restore_round(&self, state: &Packed) -> Result<Box<dyn Round>>;
    /// Paints a badge's icon over the whole image.
    fn draw_badge(&self, name: &str, image: &mut Image) -> Result<()>;
}

/// One round of a [`Game`].
pub trait Round: Debug + Send {
    /// Its size and pace.
    fn stage(&self) -> Result<Stage>;
    /// Seats a player, if the game allows it now.
    fn join(&mut self, seat: Seat, player: &Player) -> Result<()>;
    /// Empties a seat.
    fn leave(&mut self, seat: Seat) -> Result<()>;
    /// Carries out a command, and adds what comes of it to `events`.
    fn command(&mut self, command: &Packed, events: &mut Events) -> Result<()>;
    /// Plays a tick with these buttons by seat, and adds what happens to `events`.
    fn tick(&mut self, held: &[Buttons], events: &mut Events) -> Result<()>;

    /// What it has plotted since the latest tick began, unless that has been taken.
    fn take_readings(&mut self) -> Vec<Reading> {
        Vec::new()
    }

    /// The places, once the round is over.
    fn outcome(&self) -> Result<Option<Places>>;
    /// Whether a seat is still in the round.
    fn is_alive(&self, seat: Seat) -> Result<bool>;
    /// The same as 1 or 0, for each seat from the first.
    fn are_alive(&self, alive: &mut [u8]) -> Result<()> {
        ask_each_if_alive(self, alive)
    }
    /// Whether that only means that it hasn't lost yet.
    fn lives_until_it_loses(&self, _: Seat) -> Result<bool> {
        Ok(false)
    }
    /// How a seat is doing.
    fn status(&self, seat: Seat) -> Result<Status>;
    /// Appends what a seat may know, or with none, a spectator.
    fn write_view(&self, viewer: Option<Seat>, out: &mut Vec<u8>) -> Result<()>;
    /// The answer to a seat's question, and the work that it took.
    fn query(&self, seat: Seat, query: &Packed) -> Result<(Packed, Cost)>;
    /// Fills the image with the stage, or adds the look's layer to it.
    fn draw(&self, look: Look<'_>, image: &mut Image) -> Result<()>;
    /// How far the stage had scrolled in the latest picture.
    fn camera(&self) -> Point {
        Point::default()
    }
    /// Whether a look may have a layer.
    fn has_layers(&self) -> bool;
    /// Where the living pieces appear, unless the game leaves that to the host.
    fn figures(&self, look: Look<'_>) -> Result<Option<Vec<Figure>>>;

    /// Whether a seat's picture may now show less than a spectator's. `None` if the game doesn't say.
    fn has_fog(&self) -> Result<Option<bool>>;
    /// Whether a point is free of the seat's fog.
    fn sees(&self, seat: Seat, point: Point) -> Result<bool>;
    /// Whether it has fog, and doesn't say where, so that any piece may be under it.
    fn hides_places(&self) -> bool {
        false
    }
    /// Fills in arrays of zeros, of the lengths that the game has described.
    fn observe(&self, seat: Seat, marks: &[SeenMark], into: Observation<'_>) -> Result<()>;
    /// The same with no marks for each of these seats, one after another; or `false` if it can't. 0 is no seat.
    fn observe_all(&self, _seats: &[u16], _into: &mut Observation<'_>) -> Result<bool> {
        Ok(false)
    }
    /// How safe it is for a living seat to choose these buttons at so many thinks. Only the order matters.
    fn safety(&self, seat: Seat, held: Buttons, thinks: u32) -> Result<u8>;

    /// An exact copy.
    fn copy(&self) -> Result<Box<dyn Round>>;
    /// A copy with all that the seat can't see drawn afresh from the seed. A game that can't make one refuses.
    fn imagine(&self, seat: Seat, seed: u64) -> Result<Box<dyn Round>>;
    /// The whole state, for the same version of the game to restore.
    fn save(&self) -> Result<Packed>;
    /// The part of it that `imagine` leaves to the game's own code.
    fn own_state(&self) -> Result<Packed> {
        self.save()
    }

    /// Whether the game has panicked, after which the round is of no use.
    fn has_panicked(&self) -> bool;
    /// The game has panicked in a copy that stood in for this round.
    fn note_panic(&self);
}

impl dyn Round + '_ {
    /// What a seat may know, or with none, a spectator.
    pub fn view(&self, viewer: Option<Seat>) -> Result<Packed> {
        let mut out = Vec::new();
        self.write_view(viewer, &mut out).map(|()| Packed(out))
    }

    /// Where these seats' pieces appear, and perhaps others'.
    pub fn figures_of(&self, seats: impl Iterator<Item = Seat>, look: Look<'_>) -> Result<Vec<Figure>> {
        if let Some(figures) = self.figures(look)? {
            return Ok(figures);
        }
        let mut figures = Vec::new();
        for seat in BTreeSet::from_iter(seats) {
            if let Status { alive: true, position: Some(position), .. } = self.status(seat)?
                && (look.eyes.is_empty()
                    || look.eyes.contains(&seat)
                    || !self.hides_places() && self.any_sees(look.eyes, position)?)
            {
                figures.push(Figure::new(seat, position, (1.0, 0.0)));
            }
        }
        Ok(figures)
    }

    /// Whether a point is free of the fog of any of these seats. With none, a spectator sees it.
    pub fn any_sees(&self, eyes: &[Seat], point: Point) -> Result<bool> {
        eyes.iter().try_fold(eyes.is_empty(), |is_seen, &seat| Ok(is_seen || self.sees(seat, point)?))
    }

    /// A digest of the whole state, comparable within one release.
    pub fn hash(&self) -> Result<String> {
        Ok(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&self.save()?.0)))
    }

    /// The stage at its natural size.
    pub fn picture(&self, look: Look<'_>) -> Result<Image> {
        self.picture_within(Stage::MAX_SIDE, look)
    }

    /// The stage, shrunk if it must be to have no side longer than this.
    pub fn picture_within(&self, longest_side: u32, look: Look<'_>) -> Result<Image> {
        let (width, height) = size_within(&self.stage()?, longest_side);
        let mut image = Image::new(width, height);
        self.draw(look, &mut image).map(|()| image)
    }
}

pub(super) fn ask_each_if_alive(round: &(impl Round + ?Sized), alive: &mut [u8]) -> Result<()> {
    Seat::all().zip(alive).try_for_each(|(seat, alive)| round.is_alive(seat).map(|it| *alive = it.into()))
}

/// Tells the game's refusal, the inner error, from its breaking down.
pub fn refusable<T>(result: Result<T>) -> Result<Result<T, Error>> {
    result.map(Ok).or_else(|error| error.downcast().map(Err))
}
