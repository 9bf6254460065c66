//! Arguments in, exit code out.

mod bench;
mod check;
mod list;
mod new;
mod output;
mod play;
mod replay;
mod run;
mod serve;
mod setup;
mod tournament;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  cabinet                                          the launcher
  cabinet play cervi                               steer a worm against three bots
  cabinet play cervi -p human -p human -p veteran  two friends and a bot
  cabinet run cervi -p my.lua -p rookie --rounds 200
  cabinet serve cervi --listen 0.0.0.0             let the room join from their browsers
  cabinet tournament cervi class/ --out league     rate a folder of bots
  cabinet list cervi                               its bots, mods, arenas, rules and keys";

/// An arcade cabinet for friends, bots and mods.
#[derive(Parser)]
#[command(name = "cabinet", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play in a window
    Play(play::Play),
    /// Play bots against each other, headless and flat out
    Run(run::Run),
    /// Host a game for browsers and socket clients
    Serve(serve::Serve),
    /// Watch, verify, export or take over a recording
    Replay(replay::Replay),
    /// Rate a set of bots by playing them against each other
    Tournament(tournament::Tournament),
    /// Give the standings of a tournament, merging its shards
    Report(tournament::Report),
    /// List the games, or one game's bots, mods, arenas, rules and keys
    List(list::List),
    /// Write a commented file that already works
    New(new::New),
    /// Try out bots, mods and arenas, and report what is wrong with them
    Check(check::Check),
    /// Measure a game's speed, and its bots', on this computer
    Bench(bench::Bench),
}

pub fn main() -> ExitCode {
    match Arguments::parse().command.map_or_else(play::launch, execute) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn execute(command: Command) -> Result<()> {
    match command {
        Command::Play(play) => play.execute(),
        Command::Run(run) => run.execute(),
        Command::Serve(serve) => serve.execute(),
        Command::Replay(replay) => replay.execute(),
        Command::Tournament(tournament) => tournament.execute(),
        Command::Report(report) => report.execute(),
        Command::List(list) => list.execute(),
        Command::New(new) => new.execute(),
        Command::Check(check) => check.execute(),
        Command::Bench(bench) => bench.execute(),
    }
}
