use serde::{Deserialize, Serialize};

/// How an episode ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    /// The round has a result, or every agent is out.
    Terminated,
    /// It ran out of steps.
    Truncated,
}

/// What the agents have done in the present match.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Log {
    /// The match's.
    pub seed: u64,
    /// Whether it follows from a seed of the user's, as the next match then will.
    pub is_seeded: bool,
    /// For each, every agent's action at each step.
    pub episodes: Vec<Vec<u8>>,
    /// That of the last.
    pub end: Option<End>,
    /// Whether the match is to have no more.
    pub is_closed: bool,
}
