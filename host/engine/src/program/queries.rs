//! What a program may ask of the round. It pays from the same budget as a Lua bot, at the same prices.

use std::cell::Cell;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cabinet_sdk::{Buttons, Seat};
use serde_json::{Value, json};

use super::messages::{Message, brief, buttons};
use crate::bot::{CALL_COST, LookAhead, Moment, paid_answer};
use crate::observation::{MOST_REPEATS, Observer, Scene, action_mask};
use crate::plugin::{Packed, Plugin, Round};
use crate::state::Additions;
use crate::wording::unknown;

/// What judging an action costs, for each think that it is held.
const SAFETY_COST: u64 = 1000;

pub struct Queries {
    plugin: Arc<Plugin>,
    seat: Seat,
    look_ahead: LookAhead,
    pub budget: Budget,
    /// Those of the real round.
    pub additions: Additions,
}

/// The work that the host has done for a program in one think.
pub struct Budget {
    pub spent: Cell<u64>,
    most: u64,
}

impl Budget {
    pub fn charge(&self, work: u64) -> Result<()> {
        self.spent.update(|spent| spent.saturating_add(work));
        ensure!(self.spent.get() <= self.most, "spent its budget of {} on queries and messages", self.most);
        Ok(())
    }
}

impl Queries {
    pub fn new(plugin: Arc<Plugin>, seat: Seat, seed: u64, budget: u64) -> Self {
        let (budget, additions) = (Budget { spent: Cell::new(0), most: budget }, Additions::default());
        Self { look_ahead: LookAhead::new(plugin.clone(), seat, seed), plugin, seat, budget, additions }
    }

    pub fn begin_think(&mut self, moment: Moment) {
        self.budget.spent.set(0);
        self.look_ahead.end_think();
        self.look_ahead.begin_think(moment);
    }

    /// Writes the reply to an `ask`. A query that fails is a fault, unless the program would `catch` it.
    pub fn answer(&mut self, ask: &Message, round: &Round, out: &mut Vec<u8>) -> Result<()> {
        let queries = ask.get("queries").as_array().context("an ask needs a list of \"queries\"")?;
        let (mut answers, mut failure) = (Vec::new(), None);
        for query in queries {
            match self.one(query, round) {
                Ok(answer) => answers.push(answer),
                Err(error) if ask.get("catch") == true => {
                    failure = Some(format!("{error:#}"));
                    break;
                }
                Err(error) => return Err(error.context(format!("the query {}", brief(query)))),
            }
        }
        out.extend(br#"{"type":"answers","answers":"#);
        Packed::list(&answers).write_json(out)?;
        out.extend(failure.map(|error| format!(r#","error":{}"#, json!(error))).unwrap_or_default().bytes());
        out.extend(b"}\n");
        Ok(())
    }

    pub fn one(&mut self, query: &Value, round: &Round) -> Result<Packed> {
        let name = query["name"].as_str().context("a query needs a \"name\"")?;
        let (arguments, sim) = (query.get("arguments").unwrap_or(query), whole(query, "sim")?);
        let (charge, sims) = (&|work| self.budget.charge(work), &mut self.look_ahead);
        if sim.is_some() || name == "imagine" {
            charge(CALL_COST)?;
        }
        match (name, sim) {
            ("imagine", None) => Packed::of(&sims.imagine(round, charge)?),
            ("copy", Some(sim)) => Packed::of(&sims.copy(sim, charge)?),
            ("step", Some(sim)) => {
                let (moves, ticks) =
                    (moves(&self.plugin, &arguments["buttons"])?, whole(arguments, "ticks")?);
                Packed::of(&sims.step(sim, moves, ticks.map(|it| it.try_into()).transpose()?, charge)?)
            }
            ("view", Some(sim)) => sims.view(sim, charge),
            ("alive", Some(sim)) => Packed::of(&sims.alive(sim, whole(arguments, "seat")?)?),
            ("places", Some(sim)) => sims.places(sim),
            ("@observe", _) => {
                let is_picture = arguments["picture"] == true;
                let observer =
                    if is_picture { Observer::of_picture() } else { Observer::of(&self.plugin.info)? };
                let unmodded = Additions::default();
                charge(observer.lengths.iter().sum::<usize>() as u64)?;
                let (round, additions) = match sim {
                    Some(sim) => (sims.round(sim)?, &unmodded),
                    None => (round, &self.additions),
                };
                Packed::of(&observer.to_json(&Scene { round, stage: round.stage()?, additions }, self.seat)?)
            }
            ("@action_mask", _) => {
                let (info, thinks) = (&self.plugin.info, whole(arguments, "repeat")?.unwrap_or(1) as u64);
                ensure!((1..=MOST_REPEATS.into()).contains(&thinks), "repeat is from 1 to {MOST_REPEATS}");
                charge(SAFETY_COST * thinks * info.actions.len() as u64)?;
                let round = sim.map_or(Ok(round), |sim| sims.round(sim))?;
                Packed::of(&action_mask(info, round, self.seat, thinks as u32)?)
            }
            _ => {
                let valid = self.plugin.info.queries.iter().map(|query| &query.name);
                ensure!(valid.clone().any(|it| it == name), unknown("query", name, valid));
                let mut arguments = for_game(arguments);
                if let (Some(own), None) = (arguments.as_object_mut(), query.get("arguments")) {
                    own.retain(|key, _| key != "name" && key != "sim");
                }
                let round = sim.map_or(Ok(round), |sim| sims.round(sim))?;
                paid_answer(round, self.seat, &Packed::of(&json!({ name: arguments }))?, charge)
            }
        }
    }
}

fn whole(object: &Value, key: &str) -> Result<Option<usize>> {
    let value = for_game(&object[key]);
    let number = || value.as_u64().with_context(|| format!("{key} is a whole number, not {}", brief(&value)));
    (!value.is_null()).then(|| Ok(number()?.try_into()?)).transpose()
}

fn moves(plugin: &Plugin, by_seat: &Value) -> Result<Vec<(usize, Buttons)>> {
    let advice = r#"step takes buttons by seat, such as {"1": ["left"]}"#;
    ensure!(by_seat.is_object() || by_seat.is_null(), advice);
    let entries = by_seat.as_object().into_iter().flatten();
    entries.map(|(seat, held)| Ok((seat.parse().ok().context(advice)?, buttons(plugin, held)?))).collect()
}

/// As from Lua, `3.0` serves where `3` is wanted, and a key with no value is as good as none.
fn for_game(value: &Value) -> Value {
    match value {
        Value::Array(list) => list.iter().map(for_game).collect(),
        Value::Object(map) => {
            map.iter().filter(|(_, it)| !it.is_null()).map(|(key, it)| (key.clone(), for_game(it))).collect()
        }
        _ => match value.as_f64() {
            Some(number) if f64::from(number as i32) == number => (number as i32).into(),
            _ => value.clone(),
        },
    }
}
