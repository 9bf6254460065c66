//! What a program or an agent may ask, in JSON, of the round. It pays from the same budget as a Lua bot, at the same prices.

use std::cell::Cell;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::{Buttons, Seat};
use serde_json::{Value, json};

use super::look_ahead::{CALL_COST, LookAhead, paid, paid_answer};
use super::view::Moment;
use crate::observation::{MOST_REPEATS, Observer, Scene, action_mask};
use crate::plugin::{Packed, Plugin, Round};
use crate::state::Additions;
use crate::wording::{shortened, unknown};

/// What judging an action costs, for each think that it is held.
const SAFETY_COST: u64 = 1000;

/// One seat's, with the rounds that it has imagined.
pub struct Queries {
    plugin: Arc<Plugin>,
    seat: Seat,
    look_ahead: LookAhead,
    /// What is left for this think.
    pub budget: Budget,
    /// Those of the real round.
    pub additions: Additions,
}

/// The work that the host has done for a program in one think.
pub struct Budget {
    /// So far.
    pub spent: Cell<u64>,
    most: u64,
}

impl Budget {
    /// Fails once it is spent.
    pub fn charge(&self, work: u64) -> Result<()> {
        self.spent.update(|spent| spent.saturating_add(work));
        ensure!(self.spent.get() <= self.most, "spent its budget of {} on queries and messages", self.most);
        Ok(())
    }
}

impl Queries {
    /// With the seat's own seed.
    pub fn new(plugin: Arc<Plugin>, seat: Seat, seed: u64, budget: u64) -> Self {
        let (budget, additions) = (Budget { spent: Cell::new(0), most: budget }, Additions::default());
        Self { look_ahead: LookAhead::new(plugin.clone(), seat, seed), plugin, seat, budget, additions }
    }

    /// Forgets the imagined rounds, and fills the budget.
    pub fn begin_think(&mut self, moment: Moment) {
        self.budget.spent.set(0);
        self.look_ahead.end_think();
        self.look_ahead.begin_think(moment);
    }

    /// Answers a query.
    pub fn one(&mut self, query: &Value, round: &dyn Round) -> Result<Packed> {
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
            ("alive", Some(sim)) => Packed::of(&sims.alive(sim, whole(arguments, "seat")?, charge)?),
            ("places", Some(sim)) => sims.places(sim, charge),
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
                let scene = Scene { round, stage: round.stage()?, additions };
                Packed::of(&paid(charge, || observer.to_json(&scene, self.seat))?)
            }
            ("@action_mask", _) => {
                let (info, thinks) = (&self.plugin.info, whole(arguments, "repeat")?.unwrap_or(1) as u64);
                ensure!((1..=MOST_REPEATS.into()).contains(&thinks), "repeat is from 1 to {MOST_REPEATS}");
                charge(SAFETY_COST * thinks * info.actions.len() as u64)?;
                let round = sim.map_or(Ok(round), |sim| sims.round(sim))?;
                Packed::of(&paid(charge, || action_mask(&self.plugin, round, self.seat, thinks as u32))?)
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

/// Reads a button's name, a list of them, or nothing.
pub fn buttons(plugin: &Plugin, names: &Value) -> Result<Buttons> {
    let valid = &plugin.info.buttons;
    listed(names).iter().try_fold(Buttons::NONE, |held, name| match name {
        Value::String(name) => {
            let index = valid.iter().position(|button| button == name);
            Ok(held | Buttons::nth(index.ok_or_else(|| unknown("button", name, valid))?))
        }
        Value::Null | Value::Bool(false) => Ok(held),
        other => bail!("{} is not a button; valid: {}", brief(other), valid.join(", ")),
    })
}

/// A value, short enough for a message.
pub fn brief(value: &Value) -> String {
    shortened(&value.to_string(), 80)
}

/// One value serves for a list of one.
pub fn listed(value: &Value) -> &[Value] {
    match value {
        Value::Array(list) => list,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}
