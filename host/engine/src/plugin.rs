//! A game, as the rest of the host knows it.

mod call;
mod game;
mod loaded;
mod native;
mod packed;
mod random_play;

pub use game::{Game, Round};
pub use loaded::{Plugin, Source, is_game_name, is_library_path};
pub use native::NativeGame;
pub use packed::{Event, Events, Packed};
pub use random_play::RandomPlay;
