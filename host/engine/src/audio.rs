//! Sound as samples: what a match calls for, a game's score, and the synthesiser.

mod cues;
mod mixer;
mod score;
mod soundtrack;
mod voice;

pub use cues::Cues;
pub use mixer::Mixer;
pub use score::{Score, Sequencer, USUAL_TEMPO};
pub use soundtrack::Soundtrack;
