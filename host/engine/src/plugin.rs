//! A game, as the rest of the host knows it.

mod call;
mod game;
mod loaded;
mod native;
mod packed;
mod random_play;
mod work;

pub(crate) use call::check_stage;
pub use game::{Game, Round, refusable};
pub use loaded::{AddedButton, Plugin, Source, is_game_name, is_game_path};
pub use native::NativeGame;
pub use packed::{Event, Events, Packed};
pub use random_play::RandomPlay;
pub(crate) use work::{note_work, work_of};
