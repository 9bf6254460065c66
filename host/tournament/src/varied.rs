//! `--vary NAME=VALUES`.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use cabinet_engine::yaml;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MOST_VARIED: usize = 12;
/// How many values a sweep takes from a range of fractions.
const STEPS: u64 = 5;

/// Matches that are played to compare values, and not bots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Experiment {
    Sweep(Vec<Varied>),
    Tune(Vec<Varied>),
}

/// A rule or an option, and what it may be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Varied {
    pub name: String,
    values: Values,
}

/// Both ends belong to a range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Values {
    List(Vec<Value>),
    Whole(i64, i64),
    Fractions(f64, f64),
}

impl Experiment {
    pub(crate) fn varied(&self) -> Result<&[Varied]> {
        let (Self::Sweep(all) | Self::Tune(all)) = self;
        ensure!(all.len() <= MOST_VARIED, "the limit is {MOST_VARIED} things to vary");
        for (index, Varied { name, .. }) in all.iter().enumerate() {
            ensure!(all[..index].iter().all(|it| it.name != *name), "{name} is varied twice");
        }
        Ok(all)
    }
}

impl Varied {
    /// How many values there are, unless they are fractions.
    pub(crate) fn count(&self) -> Option<u64> {
        match self.values {
            Values::List(ref list) => Some(list.len() as u64),
            Values::Whole(least, most) => Some(most.abs_diff(least).saturating_add(1)),
            Values::Fractions(..) => None,
        }
    }

    /// The value at a share of the way, from 0 to 1.
    pub(crate) fn at(&self, share: f64) -> Value {
        let count = self.count().unwrap_or(1);
        let index = ((share * count as f64) as u64).min(count - 1);
        match self.values {
            Values::List(ref list) => list[index as usize].clone(),
            Values::Whole(least, _) => least.saturating_add_unsigned(index).into(),
            Values::Fractions(least, most) => {
                // A thousandth of the range is finer than any match can tell.
                let decimals = (2.0 - libm::log10(most - least).floor()).max(0.0) as usize;
                let short = format!("{:.decimals$}", least + share * (most - least));
                (short.parse().unwrap_or(least).clamp(least, most) + 0.0).into()
            }
        }
    }

    /// All of them, or a few evenly spaced fractions.
    pub(crate) fn steps(&self) -> impl Iterator<Item = Value> {
        let share = |step: u64| match self.count() {
            Some(count) => (step as f64 + 0.5) / count as f64,
            None => step as f64 / (STEPS - 1) as f64,
        };
        (0..self.step_count()).map(move |step| self.at(share(step)))
    }

    /// Those that are tried out before any match: a list's, or a few of a range.
    pub(crate) fn samples(&self) -> Vec<Value> {
        if self.is_list() { self.steps().collect() } else { [0.0, 0.25, 1.0].map(|it| self.at(it)).into() }
    }

    pub(crate) fn step_count(&self) -> u64 {
        self.count().unwrap_or(STEPS)
    }

    pub(crate) fn is_list(&self) -> bool {
        matches!(self.values, Values::List(_))
    }
}

impl FromStr for Varied {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        const FORM: &str = "write NAME=0..8 for a range, or NAME=1,2,3 for a list";
        let (name, values) = text.split_once('=').filter(|it| !it.0.trim().is_empty()).context(FORM)?;
        let values = match values.split_once("..").map(|(least, most)| [least, most].map(str::trim)) {
            Some(ends) => {
                let read =
                    |end: &str| end.parse::<f64>().ok().filter(|it| it.abs() < 1e15 && !end.starts_with('.'));
                let [least, most] = ends.map(|end| {
                    read(end).with_context(|| format!("'{end}' is no number such as 2 or 0.5; {FORM}"))
                });
                let (least, most) = (least?, most?);
                ensure!(least < most, "a range goes from a smaller number to a larger one");
                match ends.map(str::parse) {
                    [Ok(least), Ok(most)] => Values::Whole(least, most),
                    _ => Values::Fractions(least, most),
                }
            }
            None => {
                let list: Vec<Value> = yaml::parse(&format!("[{values}]")).context(FORM)?;
                ensure!(!list.is_empty(), FORM);
                let twice = list.iter().enumerate().find(|(index, value)| list[..*index].contains(value));
                twice.map_or(Ok(Values::List(list.clone())), |(_, value)| {
                    Err(anyhow::anyhow!("{value} is in the list twice"))
                })?
            }
        };
        Ok(Self { name: name.trim().to_owned(), values })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_range_is_whole_if_both_ends_are() {
        for (text, expected) in [
            ("a=-1..2", json!([-1, 0, 1, 2])),
            ("a = 0 .. 1.0", json!([0.0, 0.25, 0.5, 0.75, 1.0])),
            ("a=1, 2.5,true,fast,", json!([1, 2.5, true, "fast"])),
        ] {
            assert_eq!(text.parse::<Varied>().unwrap().steps().collect::<Value>(), expected);
        }
        for text in ["a", "a=", "=1", "a=3..1", "a=0,5..1,5", "a=0...8", "a=1,1", "a=0..inf", "a=..3"] {
            assert!(text.parse::<Varied>().is_err(), "{text}");
        }
    }
}
