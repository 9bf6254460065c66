//! Replays: reading one, checking it, and moving about in it.

mod animation;
mod chase;
mod escape;
mod film;
mod inquiry;
mod loss;
mod members;
mod playback;
mod recording;
mod rerun;
mod take_over;
mod timeline;
mod tracing;
mod verify;
mod viewer;
mod ways;
mod why;

pub use animation::write_gif;
pub use film::{Film, FilmFormat};
pub use loss::{Loss, Miss, Survivor, Unsearched};
pub use playback::Playback;
pub use recording::{RecordedRound, Recording, RoundOutline};
pub use rerun::{Rerun, Think};
pub use take_over::take_over;
pub use timeline::{Setback, Timeline};
pub use tracing::{write_plots, write_trace};
pub use verify::verify;
pub use viewer::{Stretch, Viewer};
pub use why::{Step, Why, why};
