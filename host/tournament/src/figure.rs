//! Means and their intervals against something that was varied, and the page that draws them.

use anyhow::Result;
use cabinet_engine::wording::rounded;
use serde_json::{Value, json};

use crate::mean::Mean;
use crate::pages;

/// Where the lines go, within the picture's 520 x 300.
const LEFT: f64 = 64.0;
const WIDTH: f64 = 440.0;
const BOTTOM: f64 = 250.0;
const HEIGHT: f64 = 235.0;
const MOST_LABELS: usize = 8;

pub struct Figure {
    /// What is measured.
    pub title: String,
    /// What is varied, and its values from left to right.
    pub across: String,
    pub labels: Vec<String>,
    /// Each with its name, and a mean for each label.
    pub lines: Vec<(String, Vec<Mean>)>,
}

/// `words` has the page's title, its subtitle and perhaps a verdict and a table.
pub fn page(mut words: Value, figures: &[Figure]) -> Result<String> {
    words["figures"] = figures.iter().map(Figure::drawn).collect();
    pages::render("figures.html", &words)
}

impl Figure {
    fn drawn(&self) -> Value {
        let means = || self.lines.iter().flat_map(|(_, means)| means).filter(|it| it.count > 0);
        let least = means().map(|it| it.low).reduce(f64::min).unwrap_or(0.0);
        let most = means().map(|it| it.high).reduce(f64::max).unwrap_or(0.0);
        let step = round_step(if most > least { (most - least) / 4.0 } else { most.abs().max(1.0) });
        let (first, last) = ((least / step).floor(), (most / step).ceil());
        let (first, last) = if last > first { (first, last) } else { (first - 1.0, last + 1.0) };
        let y = |value: f64| (BOTTOM - HEIGHT * (value / step - first) / (last - first)).round();
        let (columns, lines) = (self.labels.len() as f64, self.lines.len() as f64);
        let x = |column: usize| (LEFT + WIDTH * (column as f64 + 0.5) / columns).round();
        let line = |(index, (name, means)): (usize, &(String, Vec<Mean>))| {
            // Side by side, so that no interval hides another.
            let shift = (index as f64 - (lines - 1.0) / 2.0) * (WIDTH / columns / lines / 2.0).min(7.0);
            let point = |(column, it): (usize, &Mean)| {
                let told = format!("{}: {}", self.labels[column], it.in_words());
                json!({ "x": x(column) + shift, "y": y(it.mean), "low": y(it.low), "high": y(it.high), "told": told })
            };
            json!({ "name": name, "points": means.iter().enumerate().filter(|it| it.1.count > 0).map(point).collect::<Value>() })
        };
        let rule =
            |number: i64| json!({ "y": y(number as f64 * step), "label": rounded(number as f64 * step) });
        let labels = self.labels.iter().enumerate().step_by(self.labels.len().div_ceil(MOST_LABELS).max(1));
        json!({
            "title": self.title, "across": self.across,
            "rules": (first as i64..=last as i64).take(10).map(rule).collect::<Value>(),
            "labels": labels.map(|(column, label)| json!({ "x": x(column), "label": label })).collect::<Value>(),
            "lines": self.lines.iter().enumerate().map(line).collect::<Value>(),
        })
    }
}

/// The least of 1, 2, 5, 10 and so on that is as large.
fn round_step(rough: f64) -> f64 {
    let power = libm::exp10(libm::log10(rough).floor());
    [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|step| *step >= rough).unwrap_or(10.0 * power)
}
