//! The settings of a round.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One pixel a step: any faster, and a worm could jump over a trail.
pub const MAX_SPEED: f64 = 1000.0;
/// A turning radius of 150 pixels.
pub const MIN_ROTATION_SPEED: f64 = 1.0;
/// A turning radius of 5 pixels, which keeps a worm's probes well off its own fresh trail.
pub const MAX_ROTATION_SPEED: f64 = 30.0;

/// The settings of a round.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// How the worms stand at the start.
    #[schemars(title = "Starting places")]
    pub placing: Placing,
    /// The lowest target speed that a worm may draw, in pixels a second.
    #[schemars(title = "Lowest speed", range(min = 1, max = MAX_SPEED))]
    pub min_speed: f64,
    /// Target speeds are drawn below this; set it to min_speed for equal speeds.
    #[schemars(title = "Highest speed", range(min = 1, max = MAX_SPEED))]
    pub max_speed: f64,
    /// How sharply worms turn: the tightest circle has a radius of 150 divided by this.
    #[schemars(title = "Sharpness of turns", range(min = MIN_ROTATION_SPEED, max = MAX_ROTATION_SPEED))]
    pub rotation_speed: f64,
    /// What each crash adds to the survivors' target speeds.
    #[schemars(title = "Faster per crash", range(min = 0, max = MAX_SPEED))]
    pub speed_up: f64,
    /// What each crash takes from the survivors' rotation speeds, down to 1.
    #[schemars(title = "Wider per crash", range(min = 0, max = MAX_ROTATION_SPEED))]
    pub rotation_loss: f64,
    /// The time limit of a round, at which the survivors draw; 0 for none.
    #[schemars(title = "Time limit (s)", range(max = 86_400))]
    pub round_seconds: u32,
    /// Whether only the time limit or a mod ends a round, however few are left.
    pub open_ended: bool,
    /// A list of {x, y, degrees, speed} by seat, used instead of the placing.
    pub starts: Option<Vec<Start>>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            placing: Placing::LookAtCenter,
            min_speed: 70.0,
            max_speed: 120.0,
            rotation_speed: 10.0,
            speed_up: 20.0,
            rotation_loss: 0.0,
            round_seconds: 0,
            open_ended: false,
            starts: None,
        }
    }
}

/// How the worms stand at the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Placing {
    /// Scattered around the centre, facing it.
    LookAtCenter,
    /// In a star, facing outwards.
    LookFromCenter,
}

/// Where one worm starts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Start {
    /// Pixels from the left edge.
    #[schemars(range(min = 0, max = 4096))]
    pub x: f64,
    /// Pixels from the top edge.
    #[schemars(range(min = 0, max = 4096))]
    pub y: f64,
    /// The heading, clockwise from rightwards.
    #[schemars(range(min = -720, max = 720))]
    pub degrees: f64,
    /// The target speed; drawn as usual if absent.
    #[schemars(range(min = 1, max = MAX_SPEED))]
    pub speed: Option<f64>,
}
