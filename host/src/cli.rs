//! Arguments in, exit code out.

mod bench;
mod check;
mod completions;
#[cfg(windows)]
mod double_click;
mod export;
mod grade;
mod install;
mod league;
mod list;
mod new;
mod output;
mod play;
mod playground;
mod programs;
mod replay;
mod report;
mod run;
mod serve;
mod setup;
mod sweep;
mod tournament;
mod tune;
mod why;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  cabinet                                          the launcher
  cabinet play cervi                               steer a worm against three bots
  cabinet play cervi -p human -p human -p veteran  two friends and a bot
  cabinet run cervi -p my.lua -p rookie --rounds 200
  cabinet why my.replay --seat 1                   why it died, or lost alive
  cabinet export reef --out reef.html              one page to send to a friend
  cabinet playground                               write bots in a browser
  cabinet serve --listen 0.0.0.0                   a room that friends join from their browsers
  cabinet tournament cervi class/ --out league     rate a folder of bots
  cabinet grade cervi class.zip --against rookie   mark a class
  cabinet tune cervi my.lua rookie --vary fear=0..8
  cabinet sweep predator --vary radius=1,2,3       what a rule does to the game
  cabinet list cervi                               its bots, mods, arenas, rules and keys
  cabinet new game coins                           start a game of your own";

/// An arcade cabinet for friends, bots and mods.
#[derive(Parser)]
#[command(name = "cabinet", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    programs: programs::ProgramFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Play in a window
    Play(play::Play),
    /// Play bots against each other, headless and flat out
    Run(run::Run),
    /// Host a room or a game, for browsers and socket clients
    Serve(serve::Serve),
    /// Watch, verify, export or take over a recording
    Replay(replay::Replay),
    /// Write one web page that plays a game, a mode or a match file, or shows a replay
    Export(export::Export),
    /// Serve the playground, where bots, mods and games are written in a browser; or write it as a site
    Playground(playground::Playground),
    /// Explain each death and each lost round in a recording
    Why(why::Ask),
    /// Rate a set of bots by playing them against each other
    Tournament(tournament::Tournament),
    /// Mark a class's bots against fixed opponents, with a page for each student
    Grade(grade::Grade),
    /// Find the best values for a bot's options, and measure what they gain
    Tune(tune::Tune),
    /// Play each combination of some rules or options on the same seeds, and chart the results
    Sweep(sweep::Sweep),
    /// Give the standings, the grades or the sweep in a folder, merging its shards
    Report(report::Report),
    /// List the games and packs, or one game's bots, mods, arenas, rules and keys
    List(list::List),
    /// Write a bot, a mod, an arena or a game that already works
    #[command(subcommand)]
    New(new::New),
    /// Try out a game, a pack or a match file, or bots, mods and arenas, and report what is wrong
    Check(check::Check),
    /// Measure a game's speed, and its bots', on this computer
    Bench(bench::Bench),
    /// Add a pack of mods, arenas and bots, or a game, so that the launcher shows it
    Install(install::Install),
    /// Take out a pack or a game that was installed
    Uninstall(install::Uninstall),
    /// Print the completions for a shell
    #[command(after_help = "\
Examples:
  source <(cabinet completions bash)
  cabinet completions fish | source")]
    Completions { shell: Shell },
}

pub fn main() -> ExitCode {
    completions::answer(Arguments::command);
    let Arguments { command, programs } = Arguments::parse();
    programs.apply();
    match command.map_or_else(launch, execute) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            cabinet_system::stderr::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn launch() -> Result<()> {
    #[cfg(windows)]
    return double_click::without_own_console(play::launch);
    #[cfg(not(windows))]
    play::launch()
}

fn execute(command: Command) -> Result<()> {
    match command {
        Command::Play(play) => play.execute(),
        Command::Run(run) => run.execute(),
        Command::Serve(serve) => serve.execute(),
        Command::Replay(replay) => replay.execute(),
        Command::Export(export) => export.execute(),
        Command::Playground(playground) => playground.execute(),
        Command::Why(ask) => ask.execute(),
        Command::Tournament(tournament) => tournament.execute(),
        Command::Grade(grade) => grade.execute(),
        Command::Tune(tune) => tune.execute(),
        Command::Sweep(sweep) => sweep.execute(),
        Command::Report(report) => report.execute(),
        Command::List(list) => list.execute(),
        Command::New(new) => new.execute(),
        Command::Check(check) => check.execute(),
        Command::Bench(bench) => bench.execute(),
        Command::Install(install) => install.execute(),
        Command::Uninstall(uninstall) => uninstall.execute(),
        Command::Completions { shell } => completions::say_script(shell),
    }
}
