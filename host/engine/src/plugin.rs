//! A safe handle on a loaded game.

mod call;
mod catalogue;
mod game;
mod loader;
mod packed;
mod random_play;
mod round;

pub use catalogue::Catalogue;
pub use game::{Plugin, Source, is_game_name};
pub use packed::{Event, Events, Packed};
pub use random_play::RandomPlay;
pub use round::Round;
