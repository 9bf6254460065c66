//! Means, with their 95% intervals.

use cabinet_engine::wording::rounded;
use serde::Serialize;

const NORMAL: f64 = 1.96;
/// Student's t, by the degrees of freedom.
const FEW: [f64; 5] = [12.706, 4.303, 3.182, 2.776, 2.571];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Mean {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
    /// With one, there is no interval.
    pub count: usize,
}

impl Mean {
    /// "12.5 (10 to 15)".
    pub fn in_words(&self) -> String {
        let [mean, low, high] = [self.mean, self.low, self.high].map(rounded);
        match self.count {
            0 => String::new(),
            _ if low == high => mean,
            _ => format!("{mean} ({low} to {high})"),
        }
    }

    /// Of independent samples, by Student's t.
    pub(crate) fn of(samples: &[f64]) -> Self {
        let (count, mean) = (samples.len(), average(samples));
        let freedom = count.saturating_sub(1);
        let many = NORMAL + 2.37 / freedom as f64 + 3.3 / (freedom * freedom) as f64;
        let reach = match freedom {
            0 => 0.0,
            _ => FEW.get(freedom - 1).unwrap_or(&many) * deviation(samples) / (count as f64).sqrt(),
        };
        Self { mean, low: mean - reach, high: mean + reach, count }
    }

    /// Of shares from 0 to 1, as a percentage. Wilson's interval stays wide for a few matches that were all won.
    pub(crate) fn percent(shares: &[f64]) -> Self {
        let (count, share) = (shares.len(), average(shares));
        let pull = NORMAL * NORMAL / count.max(1) as f64;
        let (middle, reach) = (share + pull / 2.0, (pull * (share * (1.0 - share) + pull / 4.0)).sqrt());
        let [low, high] =
            [middle - reach, middle + reach].map(|end| (100.0 * end / (1.0 + pull)).clamp(0.0, 100.0));
        Self { mean: 100.0 * share, low, high, count }
    }
}

pub fn average(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len().max(1) as f64 + 0.0
}

pub fn deviation(samples: &[f64]) -> f64 {
    let mean = average(samples);
    let squares: f64 = samples.iter().map(|sample| (sample - mean) * (sample - mean)).sum();
    (squares / (samples.len().max(2) - 1) as f64).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_those_of_the_textbooks() {
        let ends = |Mean { low, high, .. }| [low, high].map(|end: f64| (end * 100.0).round() / 100.0);
        assert_eq!(ends(Mean::of(&[1.0, 2.0, 3.0, 4.0])), [0.45, 4.55]);
        assert_eq!(ends(Mean::of(&Vec::from_iter((1..=10).map(f64::from)))), [3.33, 7.67]);
        assert_eq!(ends(Mean::percent(&[1.0; 4])), [51.01, 100.0]);
    }
}
