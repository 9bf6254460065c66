//! What `--plots` writes.

use anyhow::Result;
use cabinet_sdk::Seat;
use serde_json::{Value, json};

use super::{Reading, as_json};
use crate::sheet::csv;
use crate::system::Output;

const ROWS_AT_ONCE: usize = 1000;

pub struct PlotSheet {
    output: Output,
    unwritten: Vec<Vec<Value>>,
}

impl PlotSheet {
    pub fn new(output: Output) -> Self {
        Self { output, unwritten: vec![["round", "tick", "seat", "name", "value"].map(Value::from).into()] }
    }

    pub fn add(&mut self, (round, tick): (u32, u64), seat: Option<Seat>, reading: &Reading) -> Result<()> {
        let Reading(name, value) = reading;
        self.unwritten.push(vec![round.into(), tick.into(), json!(seat), json!(name), as_json(*value)]);
        if self.unwritten.len() < ROWS_AT_ONCE { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.output.write(&csv("", self.unwritten.drain(..))?).and_then(|()| self.output.flush())
    }
}
