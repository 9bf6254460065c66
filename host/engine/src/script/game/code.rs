//! A game's script, loaded, and all that it has said about itself.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use cabinet_sdk::description::Message;
use mlua::{Table, Value};
use xxhash_rust::xxh3::xxh3_64;

use super::fields;
use super::info::Info;
use super::machine::{HOOKS, Hook, Machine, Machines};
use crate::content::GameFiles;
use crate::content::{Document, MAIN, Script, bare_code};
use crate::plugin::Packed;
use crate::script::chunks::path_of;
use crate::system::System;
use crate::wording::{readable, unknown};

/// Those of a folder's scripts that a replay needs beside the code.
const CARRIED_SCRIPTS: [&str; 2] = ["sounds", "controls"];

const SEES_ALL: &str = "each seat has a picture of its own, but with no view function bots see the whole state; \
                        if nothing is hidden, set has_secrets = false in info";

pub struct Code {
    /// With the defaults filled in, but for its files and arenas.
    pub info: Info,
    /// Those that it defines itself, as they were written.
    pub sounds: BTreeMap<String, serde_json::Value>,
    /// A folder that would load as the same game.
    pub files: GameFiles,
    /// Whether `draw` could know through whose eyes it looks.
    pub may_have_fog: bool,
    pub reads_arena: bool,
    /// What its author probably didn't mean.
    pub slips: Vec<String>,
    /// The paths of the files that it has required, which are no scripts of the host's whatever they are called.
    pub modules: Vec<String>,
    pub machines: Machines,
    /// What it has been warned of, on any machine.
    warned: Mutex<BTreeSet<String>>,
    system: &'static dyn System,
    hooks: Vec<bool>,
}

impl Code {
    pub fn load(script: Script) -> Result<Self> {
        let (machine, label) = (Machine::load(&script, true)?, &script.main.label);
        let mut info = machine.context.info.get().cloned().with_context(|| {
            format!("{label} is no game, since it doesn't call info {{ ... }}; `cabinet new game NAME.lua` writes one")
        })?;
        let hooks = machine.hooks();
        let has = |hook: Hook| hooks[hook as usize];
        for hook in [Hook::New, Hook::Tick] {
            ensure!(has(hook), "{label}: a game needs a global function called {}", hook.name());
        }
        let game = &mut info.description;
        ensure!(
            has(Hook::Observe) == game.observation.is_some(),
            "{label}: a function called observe and an observation in info need each other"
        );
        add_defined(&machine, "queries", &mut game.queries).context(label.clone())?;
        add_defined(&machine, "commands", &mut game.commands).context(label.clone())?;
        let keeps_secrets = game.has_secrets != Some(true) || has(Hook::View);
        ensure!(
            keeps_secrets,
            "{label}: a game with secrets needs a view function, or bots see the whole state"
        );
        let says_nothing_of_secrets = game.has_secrets.is_none();
        game.has_secrets.get_or_insert([Hook::View, Hook::Sees, Hook::Imagine].into_iter().any(has));
        if game.name.is_empty() {
            game.name = name_for(&script.name);
        }
        if game.title.is_empty() {
            game.title = readable(&script.name);
        }
        if game.instructions.is_empty() {
            script.summary().clone_into(&mut game.instructions);
        }

        let required = required(&machine, &script);
        let code = Vec::from_iter(required.iter().map(|(_, file)| bare_code(&file.text)));
        let mentions = |word| code.iter().any(|code| code.contains(word));
        let may_have_fog = mentions("eyes") || has(Hook::Sees);
        let mut slips = Vec::from_iter(unseen_hooks(&script.main.text, &hooks));
        if !has(Hook::Outcome) {
            slips.push("the game has no outcome function, so only a mod can end a round".to_owned());
        }
        if may_have_fog && says_nothing_of_secrets && !has(Hook::View) {
            slips.push(SEES_ALL.to_owned());
        }
        // Any change to the code may be one to the rules. Line ends aren't, and differ between checkouts.
        let texts = Vec::from_iter(required.iter().map(|(_, file)| Vec::from_iter(file.text.lines())));
        game.revision = (xxh3_64(&Packed::of(&texts)?.0) as u32).max(1);
        let scripts =
            CARRIED_SCRIPTS.into_iter().filter_map(|name| Some((path_of(name), script.modules.get(name)?)));
        let files = required
            .iter()
            .cloned()
            .chain(scripts)
            .chain(script.pictures.iter().map(|(path, file)| (path.clone(), file)))
            .map(|(path, file)| (path, file.bytes().to_vec().into()));
        let sounds = machine.context.sounds.take();
        Ok(Self {
            files: files.collect(),
            may_have_fog,
            slips,
            modules: required.iter().map(|(path, _)| path.clone()).collect(),
            reads_arena: mentions("arena"),
            info,
            sounds,
            hooks,
            warned: Mutex::default(),
            system: script.system,
            machines: Machines::new(script, machine),
        })
    }

    pub fn has(&self, hook: Hook) -> bool {
        self.hooks[hook as usize]
    }

    /// Tells of each of the first few once.
    pub fn warn(&self, machine: &Machine, warning: String) {
        let mut warned = self.warned.lock().unwrap_or_else(PoisonError::into_inner);
        if warned.len() < 20 && warned.insert(warning.clone()) {
            self.system.warn(&anyhow!("{}: {warning}", machine.sandbox.label()));
        }
    }

    /// For what is wrong with a hook's result.
    pub fn blame(&self, machine: &Machine, hook: Hook, error: &anyhow::Error) -> anyhow::Error {
        match hook {
            Hook::WholeState => anyhow!(
                "{}: the state can't serve as a view, so write a view function: {error:#}",
                machine.sandbox.label()
            ),
            _ => anyhow!("{}: {}: {error:#}", machine.sandbox.place_of_global(hook.name()), hook.name()),
        }
    }
}

/// Whether a script's text has the look of a game, and not of a bot or a mod.
pub fn defines_game(text: &str) -> bool {
    let code = bare_code(text);
    let starts = code.lines().filter_map(|line| line.trim_start().strip_prefix("info"));
    starts.map(str::trim_start).any(|rest| rest.is_empty() || rest.starts_with(['{', '(']))
}

/// Functions that are all but the host's: one that is local, has capitals, or has its letters mixed up.
fn unseen_hooks(main: &str, hooks: &[bool]) -> Vec<String> {
    let (code, missing) = (bare_code(main), HOOKS.iter().zip(hooks).filter(|(_, has)| !**has));
    let letters = |word: &str| {
        let mut letters = word.to_ascii_lowercase().into_bytes();
        letters.sort_unstable();
        letters
    };
    let slip = |line: &str| {
        let name = line.trim_start_matches("local ").strip_prefix("function ")?.split('(').next()?.trim();
        let (hook, _) = missing.clone().find(|(hook, _)| letters(hook) == letters(name))?;
        // One that the game calls itself is a helper.
        (code.matches(&format!("{name}(")).count() <= 1)
            .then(|| format!("{name} is never called; write function {hook}, with no local"))
    };
    code.lines().filter_map(slip).collect()
}

/// `My Game` and `my-game` both give `my_game`.
pub fn name_for(file: &str) -> String {
    let lower = file.to_ascii_lowercase();
    let words = Vec::from_iter(
        lower.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|it| !it.is_empty()),
    );
    if words.is_empty() { format!("game_{:04x}", xxh3_64(file.as_bytes()) as u16) } else { words.join("_") }
}

/// Adds the functions that `info` says nothing of, and refuses what it speaks of in vain.
fn add_defined(machine: &Machine, kind: &str, declared: &mut Vec<Message>) -> Result<()> {
    let keys =
        |_: &_| machine.found.raw_get::<Table>(kind)?.pairs::<String, Value>().map(|it| Ok(it?.0)).collect();
    let mut defined: Vec<String> = machine.sandbox.host(keys)?;
    defined.sort();
    if let Some(missing) = declared.iter().find(|message| !defined.contains(&message.name)) {
        return Err(unknown("function", &missing.name, defined).context(format!("info: {kind}")));
    }
    defined.retain(|name| declared.iter().all(|message| message.name != *name));
    declared.extend(fields::messages(&defined.into())?);
    Ok(())
}

/// The main file and the modules that it has run, by their paths in a folder.
fn required<'a>(machine: &Machine, script: &'a Script) -> Vec<(String, &'a Document)> {
    let modules = script.modules.iter().filter(|(_, file)| machine.sandbox.has_required(file));
    modules.map(|(name, file)| (path_of(name), file)).chain([(MAIN.to_owned(), &script.main)]).collect()
}
