//! Everything that a Cabinet game needs: implement [`Game`], then write
//! `cabinet_sdk::export!(MyGame);` in a crate of type `cdylib`.
//!
//! The host offers a game three services: a framebuffer ([`Canvas`]), input
//! ([`Buttons`]) and a fixed-step clock that calls [`Game::tick`].
//!
//! A game derives its traits from `serde` 1 and `schemars` 1, which are part of this interface.

pub mod abi;
mod buttons;
pub mod canvas;
pub mod description;
mod error;
#[doc(hidden)]
pub mod export;
mod game;
pub mod grid;
mod info;
mod lines;
mod look;
mod memo;
mod observation;
mod rng;
mod schema;
mod seat;
mod teams;
mod timers;

pub use buttons::Buttons;
pub use canvas::{Align, Canvas, Color, Font, Image, Path, Point, Rect};
pub use error::{Error, Result};
pub use game::{Badge, Cost, Game, NoRules, Nothing, Setup, Stage, Status, draw_initial};
pub use info::{Chair, Info};
pub use lines::numbered_lines;
pub use look::{Figure, Layer, Look};
pub use memo::remembered;
pub use observation::{Layout, Nearest, Observation, SeenMark, square_planes};
pub use rng::Rng;
pub use seat::{Places, Player, Seat};
pub use teams::Teams;
pub use timers::Timers;
