use std::path::PathBuf;

use anyhow::{Result, ensure};
use cabinet_engine::replay::{Timeline, verify, why};
use cabinet_engine::wording::quoted;
use cabinet_sdk::Seat;
use clap::Args;

use super::output::{say, say_json};
use super::replay::{locate, open, seat};
use cabinet_system::stderr::warn;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet run cervi -p my.lua -p veteran --rounds 20 --record my.replay
  cabinet why my.replay --seat 1 --round 4")]
pub struct Ask {
    /// A file made by --record, by the window or by a tournament
    #[arg(value_name = "REPLAY")]
    file: PathBuf,
    /// Only this seat's deaths and losses
    #[arg(long, value_name = "N", value_parser = seat)]
    seat: Option<Seat>,
    /// Only this round's
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// Give the findings as JSON
    #[arg(long)]
    json: bool,
    /// The game's library, if it isn't installed; or another version of a game in Lua
    #[arg(long, value_name = "FILE")]
    game: Option<PathBuf>,
}

impl Ask {
    pub fn execute(self) -> Result<()> {
        let recording = open(&self.file, self.game.as_deref())?;
        verify(&recording).err().into_iter().for_each(warn);
        let only = self.round.map(|number| locate(&recording, (number, 0))).transpose()?;
        let rounds = only.map_or(0..recording.rounds.len(), |(index, _)| index..index + 1);
        if let Some(seat) = self.seat {
            let is_there = recording.rounds[rounds.clone()].iter().any(|round| round.seats.contains(&seat));
            ensure!(is_there, "no player is in seat {seat} there");
        }
        let mut findings = Vec::new();
        for index in rounds {
            let timeline = Timeline::load(&recording, index)?;
            for setback in timeline.setbacks(|seat| self.seat.is_none_or(|it| it == seat))? {
                let found = why(&timeline, setback)?;
                if !self.json {
                    say(format_args!(
                        "Round {}: {}\n  {}\n",
                        found.round,
                        found.headline,
                        found.findings.join("\n  ")
                    ))?;
                }
                findings.push(found);
            }
        }
        match findings.iter().find(|it| it.moment() < it.setback.tick || it.loss.is_some()) {
            _ if self.json => say_json(&findings),
            _ if findings.is_empty() => say("There is nothing to look into: no death, and no lost round."),
            Some(found) => say(format_args!(
                "To see it, press W in: cabinet replay {} --from {}:{}",
                quoted(&self.file),
                found.round,
                found.moment()
            )),
            None => Ok(()),
        }
    }
}
