use std::ffi::OsString;
use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cabinet_engine::matches::{SeatRequest, find_bot};
use cabinet_engine::replay::{
    Playback, Recording, Rerun, take_over, verify, write_gif, write_plots, write_trace,
};
use cabinet_engine::report::Report;
use cabinet_engine::script::DEFAULT_BUDGET;
use cabinet_engine::wording::{counted, held_in_words};
use cabinet_sdk::Seat;
use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};
use clap_lex::OsStrExt;
use serde_json::json;

use super::league::entrant;
use super::output::{Commentary, say, say_json, say_report, table};
use super::setup::BUDGETS;
use crate::installation::CATALOGUE;
use crate::window::{self, MatchScreen, ReplayScreen};
use cabinet_room::controls::Controls;
use cabinet_system::files::{open_replay, output};
use cabinet_system::stderr::{note, warn};

const GIF_SIDE: u32 = 640;
const GIF_FRAMES: usize = 1200;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet replay best.replay
  cabinet replay best.replay --verify --gif best.gif
  cabinet replay best.replay --from 1:500 --take-over 2=human
  cabinet replay best.replay --bot 1=my.lua")]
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
    /// The moment to start at, paused
    #[arg(long, value_name = "ROUND:TICK", value_parser = moment)]
    from: Option<(u32, u64)>,
    /// Play out that round with `human` or a bot in this seat; repeatable
    #[arg(long, value_name = "SEAT=WHO", requires = "from", value_parser = OsStringValueParser::new().try_map(seat_and_who))]
    take_over: Vec<(Seat, SeatRequest)>,
    /// Run a bot on all that this seat saw, and find where it would do something else
    #[arg(long, value_name = "SEAT=BOT", conflicts_with = "take_over", value_parser = OsStringValueParser::new().try_map(seat_and_who))]
    bot: Option<(Seat, SeatRequest)>,
    /// The instructions that it may spend on one think [default: 1000000]
    #[arg(long, value_name = "N", requires = "bot", value_parser = clap::value_parser!(u64).range(BUDGETS))]
    budget: Option<u64>,
    /// Write a line of JSON for each tick, with no window
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write the points that scripts plotted as CSV, with no window
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    plots: Option<PathBuf>,
    /// Stop a round that was taken over after N more ticks
    #[arg(long, value_name = "N", requires = "take_over")]
    ticks: Option<u64>,
    /// The game's library, if it isn't installed; or another version of a game in Lua
    #[arg(long, value_name = "FILE")]
    game: Option<PathBuf>,
}

impl Replay {
    pub fn execute(self) -> Result<()> {
        let recording = open(&self.file, self.game.as_deref())?;
        self.check_outputs()?;
        let (index, tick) = self.from.map_or(Ok((0, 0)), |moment| locate(&recording, moment))?;
        let title = format!("{} - Cabinet", recording.title());
        let verified = verify(&recording).with_context(|| self.file.display().to_string());
        let is_watched = !self.verify && !self.json && self.outputs().next().is_none();
        if let (Err(difference), true) = (&verified, is_watched || !self.take_over.is_empty()) {
            warn(difference);
        }
        if !self.take_over.is_empty() {
            return self.play_out(&recording, index, tick, &title);
        }
        let rerun = self
            .bot
            .as_ref()
            .map(|(seat, bot)| self.rerun(&recording, *seat, bot, is_watched))
            .transpose()?;
        if is_watched {
            let mut screen = ReplayScreen::new(recording, index, tick)?.with_rerun(rerun);
            screen.viewer.scheduler.set_paused(self.from.is_some());
            return window::show(&title, screen, |_| {}, |_, _| Ok(()));
        }
        let report = verified?;
        if let Some(path) = &self.gif {
            let file = File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
            write_gif(&recording, BufWriter::new(file), GIF_SIDE, GIF_FRAMES)?;
        }
        self.trace.iter().try_for_each(|path| write_trace(&recording, output(path)?))?;
        self.plots.iter().try_for_each(|path| write_plots(&recording, output(path)?))?;
        note(format_args!("{} plays as it was recorded", self.file.display()));
        match rerun {
            Some(rerun) if self.json => {
                let differs_at = rerun.first_difference.map(|it| json!({"round": it.round, "tick": it.tick}));
                match rerun.faults.as_slice() {
                    [] => say_json(&json!({ "differs_at": differs_at })),
                    faults => say_json(&json!({"differs_at": differs_at, "faults": faults})),
                }
            }
            Some(rerun) => say(difference(&rerun, &recording)),
            None => say_report(&report, self.json),
        }
    }

    fn outputs(&self) -> impl Iterator<Item = (&PathBuf, &str)> {
        let all = [(&self.gif, "animation"), (&self.trace, "trace"), (&self.plots, "plots")];
        all.into_iter().filter_map(|(path, what)| Some((path.as_ref()?, what)))
    }

    fn check_outputs(&self) -> Result<()> {
        ensure!(
            self.from.is_none() || self.trace.is_none() || !self.take_over.is_empty(),
            "--trace covers the whole replay: --from goes with it only for --take-over"
        );
        let bots = self.bot.iter().chain(&self.take_over).map(|(_, it)| (&it.who, "a bot"));
        for (input, name) in bots.chain([(&self.file, "the replay")]) {
            for (output, what) in self.outputs() {
                let (first, existing) = (
                    self.outputs().find(|it| it.0 == output).map_or(what, |it| it.1),
                    output.canonicalize().ok(),
                );
                ensure!(first == what, "the {what} would overwrite the {first}");
                ensure!(
                    existing.is_none() || existing != input.canonicalize().ok(),
                    "the {what} would overwrite {name}"
                );
            }
        }
        Ok(())
    }

    fn rerun(&self, recording: &Recording, seat: Seat, bot: &SeatRequest, is_watched: bool) -> Result<Rerun> {
        let source = find_bot(&recording.plugin, bot, Path::new(""), &*CATALOGUE)?;
        let rerun =
            Rerun::new(recording, (seat, &*source), self.budget.unwrap_or(DEFAULT_BUDGET), is_watched)?;
        let players = &recording.round(0)?.start.setup.players;
        let team =
            players.iter().filter(|other| players.get(seat.index()).is_some_and(|it| it.is_team_mate(other)));
        if !recording.has_radio && team.count() > 1 {
            warn("this replay lacks some or all of the radio, so the bot may hear less than the seat did");
        }
        if rerun.has_lost_overlays() {
            warn("the bot draws more than can be kept, so its later thinks show no overlay");
        }
        rerun.faults.iter().for_each(|fault| note(format_args!("fault: {fault}")));
        if is_watched {
            say(difference(&rerun, recording))?;
        }
        Ok(rerun)
    }

    fn play_out(&self, recording: &Recording, index: usize, tick: u64, title: &str) -> Result<()> {
        let mut moment = Playback::new(recording, index)?;
        moment.play_to(tick)?;
        let driver = |(seat, who): &(Seat, SeatRequest)| {
            Ok((*seat, who.driver(&recording.plugin, Path::new(""), &*CATALOGUE)?))
        };
        let drivers = self.take_over.iter().map(driver).collect::<Result<_>>()?;
        let mut match_ = take_over(recording, moment, drivers, self.ticks)?;
        self.trace.iter().try_for_each(|path| output(path).map(|file| match_.trace_to(file)))?;
        let mut commentary = Commentary::default();
        if match_.plan().humans().next().is_none() {
            match_.play_out(|match_| commentary.catch_up(match_))?;
            return self.say_ending(tick, match_.finish()?);
        }
        let screen = MatchScreen::new(match_, &Controls::load(&recording.plugin, None)?, super::play::app())?;
        let observe = |screen: &MatchScreen| commentary.catch_up(screen.match_());
        window::show(title, screen, observe, |mut screen, _| self.say_ending(tick, screen.finish()?))
    }

    fn say_ending(&self, tick: u64, report: Report) -> Result<()> {
        let mut players: Vec<_> = report.players.into_iter().map(|entry| entry.player).collect();
        self.take_over
            .iter()
            .for_each(|(seat, it)| players[seat.index()].name = it.who.display().to_string());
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

/// `game` stands in for the game that the replay names.
pub(super) fn open(file: &Path, game: Option<&Path>) -> Result<Recording> {
    let recording = open_replay(file, |header| {
        game.map_or_else(|| CATALOGUE.recorded(header), |game| CATALOGUE.find(game))
    })?;
    if !recording.is_whole {
        warn(format_args!("{} stops before its match did", file.display()));
    }
    Ok(recording)
}

fn difference(Rerun { name, seat, first_difference, faults, .. }: &Rerun, recording: &Recording) -> String {
    let failing = match faults.len() {
        0 => String::new(),
        count => format!(" It has {}, after which it holds nothing.", counted(count, "fault")),
    };
    let Some(think) = first_difference else {
        return format!("{name} does all that seat {seat} did.{failing}");
    };
    let [now, then] =
        [think.buttons, think.recorded].map(|it| held_in_words(&recording.plugin.info.button_names(it)));
    format!(
        "{name} first differs at {}:{}, with {now} where seat {seat} held {then}.{failing}",
        think.round, think.tick
    )
}

/// The round's index, and the tick.
pub(super) fn locate(recording: &Recording, (number, tick): (u32, u64)) -> Result<(usize, u64)> {
    let rounds = &recording.rounds;
    let index = rounds.iter().position(|round| round.number == number);
    let index = index.with_context(|| {
        format!("there is no round {number}: the replay has {}", counted(rounds.len(), "round"))
    })?;
    ensure!(tick <= rounds[index].ticks, "round {number} has only {} ticks", rounds[index].ticks);
    Ok((index, tick))
}

pub(super) fn moment(text: &str) -> Result<(u32, u64)> {
    let (round, tick) = text.split_once(':').context("write it as ROUND:TICK, such as 2:150")?;
    Ok((round.trim().parse()?, tick.trim().parse()?))
}

pub(super) fn seat(text: &str) -> Result<Seat> {
    Seat::new(text.trim().parse()?).context("seats count from 1")
}

fn seat_and_who(text: OsString) -> Result<(Seat, SeatRequest)> {
    let (number, who) = text.split_once("=").context("write it as SEAT=WHO, such as 1=my.lua")?;
    let who = entrant(who.to_owned())?;
    let is_plain = (&who.side, &who.name, who.team, who.count) == (&None, &None, None, None);
    ensure!(is_plain, "the seat keeps its name, side and team; only ,set.OPTION=VALUE may follow a bot");
    Ok((seat(&number.to_string_lossy())?, who))
}
