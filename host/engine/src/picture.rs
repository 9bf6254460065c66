//! The sizes of pictures, and how they travel to a browser.

mod delta;

use cabinet_sdk::Stage;

pub use delta::Encoder;

/// A stage's natural size, shrunk if it must be to have no side longer than this.
pub fn size_within(stage: &Stage, longest_side: u32) -> (u32, u32) {
    let (width, height) = stage.natural_size();
    let shrunk = |side: u32| (side * longest_side / width.max(height).max(longest_side)).max(1);
    (shrunk(width), shrunk(height))
}
