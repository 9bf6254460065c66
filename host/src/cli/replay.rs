use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cabinet_engine::matches::SeatRequest;
use cabinet_engine::replay::{Playback, Recording, take_over, verify, write_gif};
use cabinet_engine::wording::counted;
use cabinet_sdk::Seat;
use clap::Args;
use serde_json::json;

use super::output::{Commentary, say, say_json, say_report, table};
use crate::controls::Controls;
use crate::installation::CATALOGUE;
use crate::stderr::{note, warn};
use crate::window::{self, MatchScreen, ReplayScreen};

const GIF_SIDE: u32 = 640;
const GIF_FRAMES: usize = 1200;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet replay best.replay
  cabinet replay best.replay --verify --gif best.gif
  cabinet replay best.replay --from 1:500 --take-over 2=human")]
pub struct Replay {
    /// A file made by --record, by the window or by a tournament
    file: PathBuf,
    /// Check, with no window, that it plays as it was recorded
    #[arg(long, conflicts_with = "from")]
    verify: bool,
    /// Give the result as JSON, with no window
    #[arg(long)]
    json: bool,
    /// Export an animation
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    gif: Option<PathBuf>,
    /// The moment to start at
    #[arg(long, value_name = "ROUND:TICK", value_parser = moment)]
    from: Option<(u32, u64)>,
    /// Play out that round with `human` or a bot in this seat; repeatable
    #[arg(long, value_name = "SEAT=WHO", requires = "from", value_parser = seat_and_who)]
    take_over: Vec<(Seat, String)>,
    /// Stop a round that was taken over after N more ticks
    #[arg(long, value_name = "N", requires = "take_over")]
    ticks: Option<u64>,
    /// The game's library, if it isn't installed
    #[arg(long, value_name = "FILE")]
    game: Option<String>,
}

impl Replay {
    pub fn execute(self) -> Result<()> {
        let recording =
            Recording::open(&self.file, |name| CATALOGUE.find(self.game.as_deref().unwrap_or(name)))?;
        if !recording.is_whole {
            warn(format_args!("{} stops before its match did", self.file.display()));
        }
        let (index, tick) = self.from.map_or(Ok((0, 0)), |moment| locate(&recording, moment))?;
        let title = format!("{} - Cabinet", recording.plugin.info.title);
        let verified = verify(&recording).with_context(|| self.file.display().to_string());
        let is_watched = !self.verify && !self.json && self.gif.is_none();
        if let (Err(difference), true) = (&verified, is_watched || !self.take_over.is_empty()) {
            warn(difference);
        }
        if !self.take_over.is_empty() {
            return self.play_out(&recording, index, tick, &title);
        }
        if is_watched {
            return window::show(&title, &mut ReplayScreen::new(recording, index, tick)?, |_| {}).map(drop);
        }
        let report = verified?;
        if let Some(path) = &self.gif {
            ensure!(
                path.canonicalize().ok() != self.file.canonicalize().ok(),
                "the animation would overwrite the replay"
            );
            let file = File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
            write_gif(&recording, BufWriter::new(file), GIF_SIDE, GIF_FRAMES)?;
        }
        note(format_args!("{} plays as it was recorded", self.file.display()));
        say_report(&report, self.json)
    }

    fn play_out(&self, recording: &Recording, index: usize, tick: u64, title: &str) -> Result<()> {
        let mut moment = Playback::new(recording, index)?;
        moment.play_to(tick)?;
        let driver = |(seat, who): &(Seat, String)| {
            let request = SeatRequest { who: who.clone(), ..SeatRequest::default() };
            Ok((*seat, request.driver(&recording.plugin, Path::new(""))?))
        };
        let drivers = self.take_over.iter().map(driver).collect::<Result<_>>()?;
        let mut match_ = take_over(recording, moment, drivers, self.ticks)?;
        let mut commentary = Commentary::default();
        let report = if match_.plan().humans().next().is_some() {
            let mut screen =
                MatchScreen::new(match_, &Controls::load(&recording.plugin, None)?, super::play::app())?;
            window::show(title, &mut screen, |screen| commentary.catch_up(screen.match_()))?;
            screen.finish()?
        } else {
            match_.play_out(|match_| commentary.catch_up(match_))?;
            match_.finish()?
        };

        let mut players: Vec<_> = report.players.into_iter().map(|entry| entry.player).collect();
        self.take_over.iter().for_each(|(seat, who)| players[seat.index()].name.clone_from(who));
        if self.json {
            let (game, seed, rounds, faults) = (report.game, report.seed, report.rounds, report.faults);
            return say_json(
                &json!({"game": game, "seed": seed, "players": players, "rounds": rounds, "faults": faults}),
            );
        }
        let round = &report.rounds[0];
        let place =
            |seat: Seat| round.places.as_ref().and_then(|places| places.0.get(seat.index()).copied()?);
        let rows = Seat::all().zip(players).map(|(seat, player)| {
            [seat.to_string(), player.name, place(seat).map_or("-".into(), |place| place.to_string())]
        });
        say(format_args!(
            "Played from tick {tick} to tick {}\n\n{}",
            round.ticks,
            table(["Seat", "Player", "Place"], rows)
        ))
    }
}

/// The round's index, and the tick.
fn locate(recording: &Recording, (number, tick): (u32, u64)) -> Result<(usize, u64)> {
    let rounds = &recording.rounds;
    let index = rounds.iter().position(|round| round.start.number == number);
    let index = index.with_context(|| {
        format!("there is no round {number}: the replay has {}", counted(rounds.len(), "round"))
    })?;
    ensure!(tick <= rounds[index].ticks, "round {number} has only {} ticks", rounds[index].ticks);
    Ok((index, tick))
}

fn moment(text: &str) -> Result<(u32, u64)> {
    let (round, tick) = text.split_once(':').context("write it as ROUND:TICK, such as 2:150")?;
    Ok((round.trim().parse()?, tick.trim().parse()?))
}

fn seat_and_who(text: &str) -> Result<(Seat, String)> {
    let (seat, who) = text.split_once('=').context("write it as SEAT=WHO, such as 1=human")?;
    Ok((Seat::new(seat.trim().parse()?).context("seats count from 1")?, who.trim().to_owned()))
}
