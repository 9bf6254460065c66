//! What a sweep has measured: its sheet, its means and its page.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use cabinet_engine::options::{as_typed, in_words};
use cabinet_engine::plots::as_json;
use cabinet_engine::sheet;
use cabinet_engine::wording::counted;
use cabinet_sdk::Seat;
use cabinet_sdk::description::RuleValues;
use serde_json::{Value, json};

use super::combinations;
use crate::figure::{self, Figure};
use crate::manifest::Results;
use crate::mean::Mean;
use crate::outcome::Outcome;
use crate::varied::{Experiment, Varied};

pub struct Sweep<'a> {
    results: &'a Results,
    varied: &'a [Varied],
    /// Each combination, with its matches.
    rows: Vec<(RuleValues, Vec<&'a Outcome>)>,
    /// Each with a name that no other has.
    columns: Vec<(String, Column<'a>)>,
}

#[derive(Clone, Copy)]
enum Column<'a> {
    /// A competitor's, with a draw, or a match that was cut short, as half.
    Wins(usize),
    Ticks,
    Score(usize),
    Plot(Option<Seat>, &'a str),
}

impl Column<'_> {
    fn of(self, outcome: &Outcome) -> Option<f64> {
        match self {
            Self::Wins(id) => outcome.results().nth(id).map(|(_, result)| f64::from(result as i8 + 1) / 2.0),
            Self::Ticks => Some(outcome.ticks as f64),
            Self::Score(id) => outcome.players.get(id).map(|player| player.score.0),
            Self::Plot(seat, name) => {
                outcome.plots.iter().find(|it| it.0 == seat && it.1.0 == name).map(|it| it.1.1)
            }
        }
    }

    fn mean(self, outcomes: &[&Outcome]) -> Mean {
        let samples = Vec::from_iter(outcomes.iter().filter_map(|it| self.of(it)));
        if matches!(self, Self::Wins(_)) { Mean::percent(&samples) } else { Mean::of(&samples) }
    }
}

impl<'a> Sweep<'a> {
    /// `None` for the results of anything else.
    pub fn new(results: &'a Results) -> Option<Self> {
        let Some(Experiment::Sweep(varied)) = &results.manifest.experiment else { return None };
        let mut played = HashMap::<_, Vec<_>>::new();
        results
            .outcomes
            .values()
            .for_each(|outcome| played.entry(&outcome.values).or_default().push(outcome));
        let row = |values: RuleValues| (played.get(&values).cloned().unwrap_or_default(), values);
        let rows =
            combinations(varied).into_iter().map(row).map(|(outcomes, values)| (values, outcomes)).collect();

        let players = || results.manifest.competitors.iter().map(|it| &it.name).enumerate();
        let rivals =
            players().filter(|_| players().count() > 1 && results.outcomes.values().any(|it| !it.is_cut));
        let mut columns =
            Vec::from_iter(rivals.map(|(id, name)| (format!("{name} wins %"), Column::Wins(id))));
        columns.push(("ticks".to_owned(), Column::Ticks));
        columns.extend(players().map(|(id, name)| (format!("{name} score"), Column::Score(id))));
        let plots = BTreeSet::from_iter(
            results.outcomes.values().flat_map(|it| &it.plots).map(|it| (it.0, &*it.1.0)),
        );
        for &(seat, name) in &plots {
            let shared = seat.filter(|_| plots.iter().filter(|other| other.1 == name).count() > 1);
            let mut own = shared.map_or(name.to_owned(), |seat| format!("{name} (seat {seat})"));
            let taken = varied.iter().map(|it| &*it.name).chain(columns.iter().map(|it| &*it.0));
            let taken = Vec::from_iter(taken.chain(["seed", "match", "winner", "faults"]));
            while taken.contains(&&*own) {
                own += " (plot)";
            }
            columns.push((own, Column::Plot(seat, name)));
        }
        Some(Self { results, varied, rows, columns })
    }

    /// "Predator vs Prey, seed 1: 12 matches".
    pub fn heading(&self) -> String {
        let Results { manifest, outcomes, .. } = self.results;
        format!("{}, seed {}: {}", manifest.title, manifest.seed, counted(outcomes.len(), "match"))
    }

    /// A heading, and a row of means for each combination.
    pub fn table(&self) -> Vec<Vec<String>> {
        let names = self.varied.iter().map(|it| &it.name).chain(self.columns.iter().map(|it| &it.0));
        let row = |(values, outcomes): &(RuleValues, Vec<_>)| {
            values
                .values()
                .map(as_typed)
                .chain(self.columns.iter().map(|it| it.1.mean(outcomes).in_words()))
                .collect()
        };
        [names.cloned().collect()].into_iter().chain(self.rows.iter().map(row)).collect()
    }

    /// The same, in the shape of `--json`.
    pub fn json(&self) -> Value {
        let row = |(values, outcomes): &(RuleValues, Vec<&Outcome>)| {
            let means = self.columns.iter().map(|(name, column)| (name.clone(), column.mean(outcomes)));
            let means = means.filter(|(_, mean)| mean.count > 0).map(|(name, mean)| (name, json!(mean)));
            json!({ "values": values, "matches": outcomes.len(), "means": means.collect::<Value>() })
        };
        let Results { manifest, outcomes, .. } = self.results;
        let rows: Value = self.rows.iter().map(row).collect();
        json!({ "game": manifest.game, "seed": manifest.seed, "matches": outcomes.len(), "rows": rows })
    }

    /// A row for each match.
    pub(crate) fn csv(&self) -> Result<Vec<u8>> {
        let columns = || self.columns.iter().filter(|(_, column)| !matches!(column, Column::Wins(_)));
        let names = self.varied.iter().map(|it| &*it.name).chain(["seed", "match", "winner", "faults"]);
        let heading = Vec::from_iter(names.chain(columns().map(|it| &*it.0)).map(Value::from));
        let row = |outcome: &&Outcome| {
            let winner = outcome.results().find(|(_, result)| result.is_gt()).map_or("draw", |it| &it.0.name);
            let has_result = !outcome.is_cut && outcome.players.len() > 1;
            let faults = outcome.players.iter().filter(|player| player.fault.is_some()).count();
            let own = [
                json!(outcome.seed),
                json!(outcome.number),
                json!(has_result.then_some(winner)),
                json!(faults),
            ];
            let measured = columns().map(|(_, column)| column.of(outcome).map_or(Value::Null, as_json));
            self.varied.iter().map(|it| outcome.values[&it.name].clone()).chain(own).chain(measured).collect()
        };
        let rows =
            Vec::from_iter([heading].into_iter().chain(self.rows.iter().flat_map(|it| &it.1).map(row)));
        // Python's own reader would take the mark for a part of the first name.
        let is_plain = rows.iter().flatten().all(|cell| cell.as_str().is_none_or(str::is_ascii));
        sheet::csv(if is_plain { "" } else { sheet::BYTE_ORDER_MARK }, rows)
    }

    /// Each column against the first name, with a line for each combination of the others.
    pub(crate) fn page(&self) -> Result<String> {
        let (across, lines) = (&self.varied[0], combinations(&self.varied[1..]));
        let figure = |(title, column): &(String, Column<'_>)| {
            let means = |first: usize| {
                self.rows.iter().skip(first).step_by(lines.len()).map(|it| column.mean(&it.1)).collect()
            };
            Figure {
                title: title.clone(),
                across: across.name.clone(),
                labels: across.steps().map(|it| as_typed(&it)).collect(),
                lines: lines
                    .iter()
                    .enumerate()
                    .map(|(index, it)| (in_words(it, ", "), means(index)))
                    .collect(),
            }
        };
        let mut figures = Vec::from_iter(self.columns.iter().map(figure));
        figures.retain(|it| it.lines.iter().flat_map(|line| &line.1).any(|mean| mean.count > 0));
        let names = Vec::from_iter(self.varied.iter().map(|it| &*it.name));
        let subtitle = format!(
            "{}. Each point is a mean, with its 95% interval. A plot counts by its last value.",
            self.heading()
        );
        let words = json!({ "title": format!("A sweep of {}", names.join(", ")), "subtitle": subtitle, "table": self.table() });
        figure::page(words, &figures)
    }
}
