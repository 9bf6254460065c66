//! Where a match's chance comes from.
//!
//! A bot can try every small seed, so those are no secret. What comes of a large one is hashed,
//! so that nothing that a bot is given or sees can be worked back to it.

use cabinet_sdk::{Rng, Seat};
use sha2::{Digest, Sha256};

use crate::system::System;

/// The first is the least that is large: well above a time in milliseconds. Any JSON reader holds all of these exactly.
const LARGE: std::ops::Range<u64> = 1 << 48..1 << 53;

/// A secret one.
pub fn random_seed(system: &dyn System) -> u64 {
    LARGE.start + system.random_bits() % (LARGE.end - LARGE.start)
}

/// Whether nothing can be worked back to it.
pub fn is_secret(seed: u64) -> bool {
    seed >= LARGE.start
}

/// The seed of a match that follows from another seed, and is as secret as that.
pub fn next_seed(parent: u64, chance: u64) -> u64 {
    match is_secret(parent) {
        false => chance >> 32,
        true => LARGE.start + hashed(parent, chance) % (LARGE.end - LARGE.start),
    }
}

/// What a seed is drawn for. Each use has a stream of its own, so that none disturbs another.
#[derive(Clone, Copy)]
pub(super) enum Stream {
    Round(u32),
    Bot(Seat),
    Mod {
        index: usize,
        round: u32,
    },
    /// A newborn's bot, by the births before it in the round.
    Birth {
        round: u32,
        count: u32,
    },
}

impl Stream {
    pub fn seed(self, match_seed: u64) -> u64 {
        let stream = match self {
            Self::Round(round) => u64::from(round),
            Self::Bot(seat) => 1 << 32 | u64::from(seat.number()),
            Self::Mod { index, round } => (2 + index as u64) << 32 | u64::from(round),
            Self::Birth { round, count } => 1 << 63 | u64::from(round) << 32 | u64::from(count),
        };
        if is_secret(match_seed) {
            hashed(match_seed, stream)
        } else {
            Rng::stream(match_seed, stream).bits()
        }
    }
}

fn hashed(seed: u64, salt: u64) -> u64 {
    let digest = Sha256::digest([seed.to_le_bytes(), salt.to_le_bytes()].concat());
    digest[..8].iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
