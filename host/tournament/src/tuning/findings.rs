//! What a tuning has found.

use std::collections::BTreeMap;

use anyhow::Result;
use cabinet_engine::options::{as_typed, in_words};
use cabinet_engine::wording::{counted, rounded};
use cabinet_sdk::description::RuleValues;
use serde::Serialize;
use serde_json::json;

use super::search::Point;
use super::trials::{Measure, Record};
use crate::figure::{self, Figure};
use crate::mean::Mean;
use crate::varied::Varied;

const MOST_BINS: u64 = 12;

/// In the shape of `--json`.
#[derive(Serialize)]
pub struct Tuning {
    pub best: RuleValues,
    /// Over the defaults, on seeds that the search never saw: in points of percentage, ticks or score.
    pub gain: f64,
    pub low: f64,
    pub high: f64,
    /// Whether all of that interval is above 0.
    pub found: bool,
    pub by: Measure,
    pub defaults: RuleValues,
    /// With the defaults and with the best: the percentage of wins, the ticks, or the score.
    pub before: f64,
    pub after: f64,
    /// How many seeds that was measured on.
    pub seeds: usize,
    pub matches: usize,
    /// By a bot's name, in how many of those it had one.
    pub faults: BTreeMap<String, usize>,
    pub seed: u64,
    #[serde(skip)]
    pub name: String,
    /// The survey, against each option.
    #[serde(skip)]
    pub figures: Vec<Figure>,
}

impl Tuning {
    pub fn sentences(&self) -> Vec<String> {
        let [gain, low, high, before, after] = [self.gain, self.low, self.high, self.before, self.after]
            .map(|it| rounded((it * 10.0).round() / 10.0));
        let (seeds, best) = (counted(self.seeds, "new seed"), in_words(&self.best, ", "));
        let measured = match self.by {
            Measure::Wins => format!("wins went from {before}% to {after}%: a gain of {gain} points"),
            Measure::Speed => {
                format!("a match went from {before} to {after} ticks: a gain of {gain}")
            }
            Measure::Score => format!("the score went from {before} to {after}: a gain of {gain}"),
        };
        let measured = format!("On {seeds}, {measured}, with a 95% interval of {low} to {high}.");
        let nothing =
            format!("It found nothing that beats the defaults, {}.", in_words(&self.defaults, ", "));
        let mut sentences = match self.found {
            true => vec![format!("Best: {best}."), measured],
            false if self.best == self.defaults => vec![nothing],
            false => vec![nothing, format!("Its best guess was {best}."), measured],
        };
        sentences.extend(self.faults.iter().map(|(name, count)| {
            format!("{name} lost {count} of the {} by a fault.", counted(self.matches, "match"))
        }));
        sentences
    }

    pub(super) fn page(&self, game: &str) -> Result<String> {
        let subtitle = format!(
            "{game}, seed {}: {}. Each point is a mean from the opening survey, over all values of any other options, with its 95% interval.",
            self.seed,
            counted(self.matches, "match")
        );
        let words = json!({ "title": format!("Tuning {}", self.name), "subtitle": subtitle, "verdict": self.sentences() });
        figure::page(words, &self.figures)
    }
}

/// Only the survey gives each value of an option the same mix of the others.
pub fn figure(varied: &Varied, option: usize, survey: &[(Point, Record)], by: Measure) -> Figure {
    let bins = if varied.is_list() {
        varied.step_count()
    } else {
        varied.count().filter(|it| *it <= MOST_BINS).unwrap_or(5)
    };
    let (mut labels, mut means) = (Vec::new(), Vec::new());
    for bin in 0..bins {
        let own = survey.iter().filter(|it| (it.0[option] * bins as f64) as u64 == bin).map(|it| &it.1);
        let samples =
            Vec::from_iter(own.flat_map(|record| {
                if by == Measure::Wins { record.of(by).to_vec() } else { record.shown(by) }
            }));
        labels.push(as_typed(&varied.at((bin as f64 + 0.5) / bins as f64)));
        means.push(if by == Measure::Wins { Mean::percent(&samples) } else { Mean::of(&samples) });
    }
    let title = match by {
        Measure::Wins => "wins %",
        Measure::Speed => "ticks",
        Measure::Score => "score",
    };
    Figure {
        title: title.to_owned(),
        across: varied.name.clone(),
        labels,
        lines: vec![(String::new(), means)],
    }
}
