//! Completions. The shell's script asks the program, so that they hold the user's own games and bots.

use std::env;
use std::ffi::{OsStr, OsString};

use anyhow::{Context, Result};
use cabinet_engine::content::Kind;
use cabinet_engine::matches::Playable;
use clap::{Arg, Command};
use clap_complete::engine::{ArgValueCompleter, CompletionCandidate, PathCompleter, ValueCompleter};
use clap_complete::env::Shells;
use clap_complete::{CompleteEnv, Shell};

use super::output::say;
use crate::installation::CATALOGUE;

/// The script sets this when it asks.
const ASKING: &str = "CABINET_COMPLETE";

pub fn say_script(shell: Shell) -> Result<()> {
    let (shells, mut script) = (Shells::builtins(), Vec::new());
    let writer = shells.completer(&shell.to_string()).context("there are no completions for that shell")?;
    let called = env::args().next().unwrap_or_default();
    let program = match called.contains(std::path::is_separator) {
        true => std::path::absolute(called)?.display().to_string(),
        false => called,
    };
    writer.write_registration(ASKING, "cabinet", "cabinet", &program, &mut script)?;
    say(String::from_utf8(script)?)
}

/// Answers and exits, if a shell is asking.
pub fn answer(command: fn() -> Command) {
    let mut words: Vec<_> = env::args_os().collect();
    repeat_flags(&mut words);
    let asked = CompleteEnv::with_factory(|| with_names(command())).var(ASKING);
    if asked.try_complete(words, env::current_dir().ok().as_deref()).unwrap_or_else(|error| error.exit()) {
        std::process::exit(0);
    }
}

fn with_names(command: Command) -> Command {
    command.mut_args(with_completer).mut_subcommands(with_names)
}

fn with_completer(argument: Arg) -> Arg {
    let names: fn() -> Vec<String> = match argument.get_id().as_str() {
        "game" if argument.is_positional() => games,
        "players" | "entrants" | "submissions" | "against" => || of_game(&[Kind::Bot]),
        "mods" | "scoring" => || of_game(&[Kind::Mod]),
        "arena" => || of_game(&[Kind::Arena]),
        "files" => || of_game(&[Kind::Bot, Kind::Mod, Kind::Arena]),
        _ => return argument,
    };
    argument.add(ArgValueCompleter::new(move |word: &OsStr| candidates(&word.to_string_lossy(), names())))
}

/// Each of these arguments takes a path too, and a bot may follow its side.
fn candidates(word: &str, names: Vec<String>) -> Vec<CompletionCandidate> {
    let (side, start) = word.split_at(word.find('=').map_or(0, |end| end + 1));
    let named = names.into_iter().filter(|name| name.starts_with(start)).map(CompletionCandidate::new);
    named.chain(PathCompleter::any().complete(start.as_ref())).map(|it| it.add_prefix(side)).collect()
}

/// bash makes `-p prey = rookie` of `-p prey=rookie`. As `-p prey -p rookie`, its last word is a bot's again.
fn repeat_flags(words: &mut [OsString]) {
    for at in 2..words.len() {
        if words[at] == "=" && ["-p", "--player"].iter().any(|flag| words[at - 2] == *flag) {
            words[at] = words[at - 2].clone();
        }
    }
}

fn games() -> Vec<String> {
    let name = |it: &Playable| it.file.mode.as_ref().map_or(it.name(), |(name, _)| name.clone());
    CATALOGUE.playables().0.iter().map(name).collect()
}

/// Only a game's name counts: to load a library that the line names would run its code.
fn of_game(kinds: &[Kind]) -> Vec<String> {
    let games = CATALOGUE.all().0;
    let named = env::args_os().find_map(|word| games.iter().find(|game| word == *game.info.name));
    named.iter().flat_map(|game| kinds.iter().flat_map(|&kind| game.content.names(kind))).collect()
}
