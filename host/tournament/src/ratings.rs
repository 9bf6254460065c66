//! The Bradley-Terry model: the odds that one beats another are `exp` of the gap in their strengths.

use std::f64::consts::LN_10;

const AVERAGE: f64 = 1500.0;
const ELO_PER_UNIT: f64 = 400.0 / LN_10;
/// The spread of strengths that is assumed before any match. It keeps a perfect record finite.
const PRIOR_SPREAD: f64 = 400.0 / ELO_PER_UNIT;
/// 95% of a normal distribution is within this many deviations of its mean.
const DEVIATIONS: f64 = 1.96;
const MOST_STEPS: usize = 200;

/// One competitor's record against another. Whole numbers add up the same in any order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Record {
    pub met: u32,
    pub half_points: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Rating {
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub margin: f64,
}

pub struct Fit {
    strengths: Vec<f64>,
    information: Cholesky,
}

impl Fit {
    /// The likeliest strengths, by Newton's method. `table` is how many competitors share a match.
    pub fn new(records: &[Vec<Record>], table: usize) -> Self {
        // The duels within a match are not independent: a rank among n varies (n + 1) / 3 times as much
        // as the sum of n - 1 tossed coins.
        let weight = 3.0 / (table + 1) as f64;
        let mut strengths = vec![0.0; records.len()];
        let mut steps = 0;
        loop {
            let (slope, information) = derivatives(records, &strengths, weight);
            let step = information.solve(slope);
            let longest = step.iter().fold(0.0, |longest, part| part.abs().max(longest));
            steps += 1;
            if longest < 1e-9 || steps == MOST_STEPS {
                return Self { strengths, information };
            }
            strengths.iter_mut().zip(step).for_each(|(strength, part)| *strength += part / longest.max(1.0));
        }
    }

    /// A competitor's rating on a scale where its `peers` average 1500.
    pub fn rating(&self, id: usize, peers: &[usize]) -> Rating {
        let mut contrast = vec![0.0; self.strengths.len()];
        peers.iter().for_each(|&peer| contrast[peer] = -1.0 / peers.len() as f64);
        contrast[id] += 1.0;
        let variance = dot(&contrast, &self.information.solve(contrast.clone()));
        Rating {
            elo: AVERAGE + ELO_PER_UNIT * dot(&contrast, &self.strengths),
            margin: DEVIATIONS * ELO_PER_UNIT * variance.sqrt(),
        }
    }
}

/// The slope of the log of the posterior, and its curvature negated.
fn derivatives(records: &[Vec<Record>], strengths: &[f64], weight: f64) -> (Vec<f64>, Cholesky) {
    let prior = 1.0 / (PRIOR_SPREAD * PRIOR_SPREAD);
    let mut slope: Vec<_> = strengths.iter().map(|strength| -prior * strength).collect();
    let mut information = vec![vec![0.0; records.len()]; records.len()];
    for (one, row) in records.iter().enumerate() {
        information[one][one] = prior;
        for (other, record) in row.iter().enumerate().filter(|(_, record)| record.met > 0) {
            let (met, points) = (f64::from(record.met), f64::from(record.half_points) / 2.0);
            let chance = 1.0 / (1.0 + libm::exp(strengths[other] - strengths[one]));
            let curvature = weight * met * chance * (1.0 - chance);
            slope[one] += weight * (points - met * chance);
            information[one][one] += curvature;
            information[one][other] -= curvature;
        }
    }
    (slope, Cholesky::of(&information))
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

/// The rows of the lower triangle that, times its transpose, gives a positive definite matrix.
struct Cholesky(Vec<Vec<f64>>);

impl Cholesky {
    fn of(matrix: &[Vec<f64>]) -> Self {
        let mut rows: Vec<Vec<f64>> = Vec::new();
        for source in matrix {
            let mut row = Vec::new();
            for (column, above) in rows.iter().enumerate() {
                row.push((source[column] - dot(&row, above)) / above[column]);
            }
            row.push((source[row.len()] - dot(&row, &row)).sqrt());
            rows.push(row);
        }
        Self(rows)
    }

    /// The vector that the matrix maps to `values`.
    fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        for (index, row) in self.0.iter().enumerate() {
            values[index] = (values[index] - dot(&row[..index], &values)) / row[index];
        }
        for (index, row) in self.0.iter().enumerate().rev() {
            let solved = values[index] / row[index];
            values[..index].iter_mut().zip(row).for_each(|(value, factor)| *value -= factor * solved);
            values[index] = solved;
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use cabinet_sdk::Rng;

    use super::*;

    fn duel(wins: u32, losses: u32) -> [Rating; 2] {
        let record = |won| Record { met: wins + losses, half_points: 2 * won };
        let fit =
            Fit::new(&[vec![Record::default(), record(wins)], vec![record(losses), Record::default()]], 2);
        [0, 1].map(|id| fit.rating(id, &[0, 1]))
    }

    #[test]
    fn odds_of_ten_to_one_are_400_points() {
        let [strong, weak] = duel(100_000, 10_000);
        assert!((strong.elo - 1700.0).abs() < 0.1 && (weak.elo - 1300.0).abs() < 0.1, "{strong:?} {weak:?}");
    }

    #[test]
    fn a_perfect_record_is_finite_and_clearly_ahead() {
        for wins in [10, 1_000, 1_000_000] {
            let [strong, weak] = duel(wins, 0);
            assert!(strong.elo < 3000.0 && strong.elo - strong.margin > weak.elo + weak.margin, "{strong:?}");
        }
    }

    #[test]
    fn intervals_hold_the_truth_nineteen_times_in_twenty() {
        let mut chance = Rng::new(1);
        for table in [2, 5] {
            let mut everyone: Vec<usize> = (0..table).collect();
            let holds_the_truth = |_: &usize| {
                let mut records = vec![vec![Record::default(); table]; table];
                for _ in 0..100 {
                    chance.shuffle(&mut everyone);
                    for (place, &ahead) in everyone.iter().enumerate() {
                        for &behind in &everyone[place + 1..] {
                            records[ahead][behind].met += 1;
                            records[ahead][behind].half_points += 2;
                            records[behind][ahead].met += 1;
                        }
                    }
                }
                let rating = Fit::new(&records, table).rating(0, &everyone);
                (rating.elo - AVERAGE).abs() <= rating.margin
            };
            let held = (0..1000).filter(holds_the_truth).count();
            assert!((925..=975).contains(&held), "{held} of 1000 at a table of {table}");
        }
    }
}
