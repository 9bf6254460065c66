//! Looks for good values by noisy results: a survey, the cross-entropy method, and then successive halving.
//!
//! A point has a share from 0 to 1 for each option. All the points of a stage play on the same seeds.

use std::collections::HashSet;

use anyhow::Result;
use cabinet_sdk::Rng;
use cabinet_sdk::description::RuleValues;

use crate::mean::{average, deviation};
use crate::varied::Varied;

/// Points for each option.
const SURVEYED: usize = 32;
const PER_GENERATION: usize = 12;
const GENERATIONS: usize = 4;
const FINALISTS: usize = 16;
/// The turns of each finalist in the first heat. Every heat plays as many in all.
const HEAT: usize = 4;
/// It keeps a generation from settling on a lucky point.
const LEAST_SPREAD: f64 = 0.06;

pub type Point = Vec<f64>;

pub struct Search<'a> {
    pub varied: &'a [Varied],
    pub rng: Rng,
}

/// Plays each point for so many turns, on new seeds, and gives their merits.
pub trait Judge {
    fn merits(&mut self, points: &[Point], turns: usize) -> Result<Vec<f64>>;
}

impl Search<'_> {
    /// The most turns that it takes, over all points.
    pub fn most_turns(&self) -> usize {
        (SURVEYED + self.generations() * PER_GENERATION) * self.varied.len()
            + FINALISTS * HEAT * FINALISTS.ilog2() as usize
    }

    /// Its first stage is the survey, which covers each option evenly.
    pub fn run(&mut self, judge: &mut impl Judge) -> Result<Point> {
        let survey = self.survey();
        let mut ranked = self.ranked(judge, survey, SURVEYED * self.varied.len())?;
        let mut finalists = Vec::new();
        for _ in 0..self.generations() {
            finalists.push(ranked[0].clone());
            let (middle, spread) = fit(&ranked);
            let size = PER_GENERATION * self.varied.len();
            let points = (0..size).map(|_| self.near(&middle, &spread)).collect();
            ranked = self.ranked(judge, points, size)?;
            finalists.extend([middle, fit(&ranked).0]);
        }
        finalists.extend(ranked);
        let mut left =
            Vec::from_iter(self.distinct(finalists).into_iter().take(FINALISTS).map(|it| (0.0, it)));
        while left.len() > 1 {
            let (points, turns) =
                (Vec::from_iter(left.iter().map(|it| it.1.clone())), FINALISTS * HEAT / left.len());
            left.iter_mut()
                .zip(judge.merits(&points, turns)?)
                .for_each(|(it, merit)| it.0 += merit * turns as f64);
            left.sort_by(|one, other| other.0.total_cmp(&one.0));
            left.truncate(left.len().div_ceil(2));
        }
        Ok(left.remove(0).1)
    }

    /// None, if every combination can be a finalist.
    fn generations(&self) -> usize {
        if self.combinations().is_some_and(|count| count <= FINALISTS as u64) { 0 } else { GENERATIONS }
    }

    fn combinations(&self) -> Option<u64> {
        self.varied.iter().try_fold(1, |count: u64, it| count.checked_mul(it.count()?))
    }

    /// Every combination if there are few, or else a Latin hypercube.
    fn survey(&mut self) -> Vec<Point> {
        let most = SURVEYED * self.varied.len();
        let all = self.combinations().map(|it| it as usize).filter(|count| *count <= most);
        let (mut points, mut period) = (vec![Point::new(); all.unwrap_or(most)], 1);
        for varied in self.varied {
            let count = if all.is_some() { varied.step_count() as usize } else { most };
            let mut steps = Vec::from_iter((0..points.len()).map(|index| index / period % count));
            if all.is_some() {
                period *= count
            } else {
                self.rng.shuffle(&mut steps)
            }
            points
                .iter_mut()
                .zip(steps)
                .for_each(|(point, step)| point.push((step as f64 + 0.5) / count as f64));
        }
        points
    }

    /// The best first. They share so many turns.
    fn ranked(&self, judge: &mut impl Judge, points: Vec<Point>, turns: usize) -> Result<Vec<Point>> {
        let points = self.distinct(points);
        let mut judged = Vec::from_iter(judge.merits(&points, turns / points.len())?.into_iter().zip(points));
        judged.sort_by(|one, other| other.0.total_cmp(&one.0));
        Ok(judged.into_iter().map(|(_, point)| point).collect())
    }

    fn distinct(&self, mut points: Vec<Point>) -> Vec<Point> {
        let mut seen = HashSet::new();
        points.retain(|point| seen.insert(values(self.varied, point)));
        points
    }

    fn near(&mut self, middle: &[f64], spread: &[f64]) -> Point {
        let mut normal = || (0..12).map(|_| self.rng.bits() as f64 / u64::MAX as f64).sum::<f64>() - 6.0;
        let share = |((middle, spread), varied): ((&f64, &f64), &Varied)| {
            let least = varied.count().map_or(0.0, |count| 0.4 / count as f64).max(LEAST_SPREAD);
            (middle + spread.max(least) * normal()).clamp(0.0, 1.0)
        };
        middle.iter().zip(spread).zip(self.varied).map(share).collect()
    }
}

pub fn values(varied: &[Varied], point: &Point) -> RuleValues {
    varied.iter().zip(point).map(|(it, share)| (it.name.clone(), it.at(*share))).collect()
}

/// The middle and the spread of the best quarter.
fn fit(ranked: &[Point]) -> (Point, Vec<f64>) {
    let best = &ranked[..ranked.len().div_ceil(4)];
    let along = |option: usize| Vec::from_iter(best.iter().map(|point| point[option]));
    (0..ranked[0].len()).map(along).map(|shares| (average(&shares), deviation(&shares))).unzip()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Wins 70% of its matches at one point, and fewer further off.
    struct Hill(Rng, usize);

    impl Judge for Hill {
        fn merits(&mut self, points: &[Point], turns: usize) -> Result<Vec<f64>> {
            self.1 += points.len() * turns;
            let wins = |point: &Point| {
                (0..10 * turns).filter(|_| self.0.below(1000) as f64 / 1000.0 < odds(point)).count()
            };
            Ok(points.iter().map(wins).map(|wins| wins as f64 / turns as f64).collect())
        }
    }

    fn odds(point: &Point) -> f64 {
        0.7 - point.iter().zip([0.2, 0.9, 0.5]).map(|(share, top)| (share - top).powi(2)).sum::<f64>()
    }

    #[test]
    fn it_ends_near_the_top_of_a_noisy_hill_within_its_turns() {
        let varied = ["a=0..8", "b=0.0..1.0", "c=0..100"].map(|it| it.parse().unwrap());
        let found = |seed| {
            let (mut search, mut hill) =
                (Search { varied: &varied, rng: Rng::new(seed) }, Hill(Rng::new(!seed), 0));
            let best = search.run(&mut hill).unwrap();
            assert!(hill.1 <= search.most_turns());
            odds(&best)
        };
        let mean = average(&Vec::from_iter((0..40).map(found)));
        assert!(mean > 0.66, "{mean}");
    }
}
