//! What Python needs to know to make its spaces.

use anyhow::Result;
use cabinet_engine::training::Batch;
use serde_json::{Value, json};

pub fn batch(Batch { task, environments, .. }: &Batch) -> Result<Value> {
    let game = &task.plan.plugin.info;
    let step = environments[0].state().stage()?.tick * game.think_every * task.settings.repeat;
    Ok(json!({
        "game": game.name,
        "agents": Vec::from_iter(task.seats.iter().map(|&seat| (seat, &task.player(seat).side))),
        "seat_count": task.plan.seats.len(),
        "actions": Vec::from_iter(game.actions.iter().map(|&held| game.button_names(held))),
        "version": task.observer.version,
        "arrays": task.observer.arrays,
        "steps_per_second": 1.0 / step.as_secs_f64(),
    }))
}
