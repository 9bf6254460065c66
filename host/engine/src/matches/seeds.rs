use cabinet_sdk::{Rng, Seat};

/// What a seed is drawn for. Each use has a stream of its own, so that none disturbs another.
#[derive(Clone, Copy)]
pub enum Stream {
    Round(u32),
    Bot(Seat),
    Mod { index: usize, round: u32 },
}

impl Stream {
    pub fn seed(self, match_seed: u64) -> u64 {
        let stream = match self {
            Self::Round(round) => u64::from(round),
            Self::Bot(seat) => 1 << 32 | u64::from(seat.number()),
            Self::Mod { index, round } => (2 + index as u64) << 32 | u64::from(round),
        };
        Rng::stream(match_seed, stream).bits()
    }
}
