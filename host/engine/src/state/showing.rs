//! The round as people and scripts see it: the game's own, and what mods have added.

use anyhow::Result;
use cabinet_sdk::{Image, Look, Seat, Status};

use super::{MatchState, Shifts};
use crate::picture::size_within;
use crate::plugin::Packed;

impl MatchState {
    /// What a seat may know, or with none, a spectator. `marks` and `published` give way to the game's own.
    pub fn view(&self, viewer: Option<Seat>) -> Result<Packed> {
        self.additions().whole_view(self.round()?, viewer)
    }

    /// How a seat is doing, with the mods' badges after the game's.
    pub fn status(&self, seat: Seat) -> Result<Status> {
        let own = self.round()?.status(seat)?;
        Ok(self.additions().badges(seat).fold(own, |status, (name, count)| status.with_badge(name, count)))
    }

    /// Whether a seat's picture may show less than a spectator's, by the game's say or by a mod's marks.
    pub fn has_fog(&self) -> Result<bool> {
        let has_secrets = self.plugin().info.has_secrets != Some(false);
        Ok(self.round()?.has_fog()?.unwrap_or(has_secrets) || self.additions().has_private_marks())
    }

    /// Fills the image with the stage and the marks on it.
    pub fn draw(&self, look: Look<'_>, image: &mut Image) -> Result<()> {
        self.draw_shifted(look, &Shifts::new(), image)
    }

    /// The same with some pieces a little way from their places, if the game has layers.
    pub(crate) fn draw_shifted(&self, look: Look<'_>, shifts: &Shifts, image: &mut Image) -> Result<()> {
        self.additions().draw(self.round()?, &self.stage()?, look, (self.ticks(), shifts), image)
    }

    /// The same at the natural size, shrunk if it must be to have no side longer than this.
    pub fn picture(&self, longest_side: u32, look: Look<'_>) -> Result<Image> {
        let (width, height) = size_within(&self.stage()?, longest_side);
        let mut image = Image::new(width, height);
        self.draw(look, &mut image).map(|()| image)
    }
}
