//! Replays: reading one, checking it, and moving about in it.

mod animation;
mod projector;
mod recording;
mod shelf;
mod verify;

pub use animation::write_gif;
pub use projector::Projector;
pub use recording::Recording;
pub use shelf::Shelf;
pub use verify::verify;
