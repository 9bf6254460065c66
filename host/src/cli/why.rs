use std::path::PathBuf;

use anyhow::{Result, ensure};
use cabinet_engine::replay::{Timeline, Why, verify, why};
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
    /// Only this seat's deaths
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
            ensure!(is_there, "nobody is in seat {seat} there");
        }
        let mut findings = Vec::new();
        for index in rounds {
            let timeline = Timeline::load(&recording, index)?;
            for &death in timeline.deaths.iter().filter(|(_, seat)| self.seat.is_none_or(|it| it == *seat)) {
                let found = why(&timeline, death)?;
                if !self.json {
                    say(in_words(&found, &timeline)?)?;
                }
                findings.push(found);
            }
        }
        match findings.iter().find_map(|it| Some((it.round, it.last_chance?))) {
            _ if self.json => say_json(&findings),
            _ if findings.is_empty() => {
                say("There is no death to look into. A round can also be lost alive, such as on time.")
            }
            Some((round, tick)) => say(format_args!(
                "To see it, press W in: cabinet replay {} --from {round}:{tick}",
                quoted(&self.file)
            )),
            None => Ok(()),
        }
    }
}

fn in_words(found: &Why, timeline: &Timeline) -> Result<String> {
    let Why { round, seat, died_at, .. } = *found;
    let moment = timeline.moment(died_at)?;
    let (name, tick) = (&moment.state().seats().latest(seat)?.player.name, moment.state().stage()?.tick);
    let mut text = format!("Round {round}: {name} in seat {seat} {}.\n", found.fate());
    let faults = timeline.recorded().faults.iter();
    for fault in faults.filter(|fault| fault.seat == seat && fault.tick <= died_at) {
        text += &format!("  It had held nothing since its fault: {fault}\n");
    }
    if let Some(last_chance) = found.last_chance {
        let seconds = (died_at - last_chance) as f64 * tick.as_secs_f64();
        text += &format!("  Its last chance was at tick {last_chance}, {seconds:.2} s before.\n");
        text += &format!("  The way out: {}.\n", found.escape_in_words());
        if found.buttons_were_changed {
            text += "  A mod was changing its buttons: these are what had to reach the game.\n";
        }
    }
    Ok(format!("{text}  {}\n", found.verdict()))
}
