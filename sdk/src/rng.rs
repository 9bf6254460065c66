use std::convert::Infallible;
use std::ops::Range;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng as _, TryRng};
use serde::{Deserialize, Serialize};

/// A seeded, serializable source of chance.
///
/// Replays depend on the exact numbers, so the sampling is spelled out here rather than left to a
/// library that may refine it. It is also a generator for `rand` 0.10 and its distributions; a game
/// that uses those should pin their version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rng(Pcg32);

impl Rng {
    /// The generator for this seed.
    pub fn new(seed: u64) -> Self {
        Self::stream(seed, 0)
    }

    /// One of many unrelated generators for the same seed.
    pub fn stream(seed: u64, stream: u64) -> Self {
        // PCG's own streams are correlated when their seeds are close, so stir both numbers first.
        let stirred = Pcg32::new(seed, 0).next_u64() ^ Pcg32::new(stream, 1).next_u64();
        Self(Pcg32::new(stirred, 2))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A whole number in `0..bound`; 0 when the bound is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// A number in the range; its start when it is empty.
    #[inline]
    pub fn within(&mut self, range: Range<f64>) -> f64 {
        let share = (self.bits() >> 11) as f64 / (1u64 << 53) as f64;
        range.start + share * (range.end - range.start).max(0.0)
    }

    /// True with this probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.within(0.0..1.0) < probability
    }

    /// One of the items, or `None` if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

impl TryRng for Rng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_seeds_and_streams_start_evenly() {
        let mut counts = [0; 4];
        for n in 0..4000 {
            counts[Rng::stream(n / 50, n % 50).below(4)] += 1;
        }
        assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    }

    #[test]
    fn an_empty_range_gives_its_start() {
        assert_eq!(Rng::new(1).within(70.0..70.0), 70.0);
    }
}
