use std::time::Duration;

use anyhow::{Result, ensure};
use cabinet_engine::matches::{Audience, Plan};
use cabinet_engine::wording::counted;
use clap::Args;

use super::output::{say, say_json, table};
use super::setup::Setup;
use crate::bench;
use cabinet_system::stderr::warn;

#[derive(Args)]
#[command(mut_arg("controls", |controls| controls.hide(true)), after_help = "\
Examples:
  cabinet bench bomberman -p veteran,count=4
  cabinet bench cervi -p my.lua -p rookie --seconds 5 --json")]
pub struct Bench {
    #[command(flatten)]
    setup: Setup,
    /// How long to give each of the four measurements
    #[arg(long, value_name = "S", default_value = "1", value_parser = seconds)]
    seconds: Duration,
    /// Give the figures as JSON
    #[arg(long)]
    json: bool,
}

impl Bench {
    pub fn execute(self) -> Result<()> {
        let rounds = self.setup.request().rounds.or(Some(u32::MAX));
        let plan = Plan { rounds, prints: false, ..self.setup.plan(Audience::Headless)? };
        let speed = bench::measure(plan, self.seconds)?;
        if let Some(first) = speed.faults.first() {
            warn(format_args!("{}; the first: {first}", counted(speed.faults.len(), "fault")));
        }
        if self.json {
            return say_json(&speed);
        }
        let thinks = format!("over {} of the seated bots", counted(speed.decisions as usize, "think"));
        let rows = [
            ("ticks a second", format!("{:.0}", speed.ticks_per_second), "random buttons, no bots or mods"),
            ("decisions a second", format!("{:.0}", speed.decisions_per_second), &thinks),
            ("ms to draw", format!("{:.3}", speed.draw_ms), "at the natural size"),
            ("µs to copy", format!("{:.2}", speed.copy_us), "game.imagine()"),
        ];
        say(format_args!("{}, seed {}: {}\n", speed.game, speed.seed, counted(speed.seats, "seat")))?;
        say(table(
            ["Measure", "Result", ""],
            rows.map(|(what, figure, how)| [what.into(), figure, how.into()]),
        ))
    }
}

fn seconds(text: &str) -> Result<Duration> {
    let seconds: f64 = text.parse()?;
    ensure!((0.001..=3600.0).contains(&seconds), "give from 0.001 to 3600 seconds");
    Ok(Duration::from_secs_f64(seconds))
}
