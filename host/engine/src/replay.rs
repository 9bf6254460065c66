//! Replays: reading one, checking it, and moving about in it.

mod animation;
mod members;
mod playback;
mod recent;
mod recording;
mod take_over;
mod timeline;
mod verify;

pub use animation::write_gif;
pub use playback::Playback;
pub use recent::RecentReplays;
pub use recording::{RecordedRound, Recording};
pub use take_over::take_over;
pub use timeline::Timeline;
pub use verify::verify;
