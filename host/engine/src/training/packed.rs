//! A task with all that it has read, for the same release on another computer.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::task::{Recorder, Settings, Task};
use crate::bot::BotSource;
use crate::content::GameFiles;
use crate::matches::{Driver, Loader, Parcel, SeatRequest, find_bot};
use crate::plugin::{Packed, Plugin, Source};
use crate::system::System;

#[derive(Serialize, Deserialize)]
struct PackedTask {
    parcel: Parcel,
    /// A native game that is not built in, with its digest.
    library: Option<(PathBuf, u128)>,
    /// A program can't be carried. Each has its seat's index, and a digest of its files.
    programs: Vec<(usize, u64)>,
    settings: Settings,
    players: Vec<SeatRequest>,
    is_modded: bool,
}

impl Task {
    /// As bytes.
    pub fn pack(&self) -> Result<Packed> {
        let (mut plan, mut programs) = (self.plan.clone(), Vec::new());
        for (seat, bot) in self.plan.bots().filter(|(_, bot)| bot.is_program()) {
            plan.seats[seat.index()].driver = Driver::Nobody;
            programs.push((seat.index(), digest(&**bot, plan.plugin.system())?));
        }
        let library = library_of(&plan.plugin);
        let (settings, players, is_modded) = (self.settings.clone(), self.players.clone(), self.is_modded);
        let mut parcel = Parcel::of(&plan, None, None)?;
        if let Some(files) = &mut parcel.files {
            // A later reset may name them.
            files.extend(plan.plugin.content.own_bots_and_arenas()?);
        }
        Packed::of(&PackedTask { parcel, library, programs, settings, players, is_modded })
    }

    /// `carried` gives a game by its name, and its files if it is in Lua.
    pub fn unpack(
        packed: &Packed,
        carried: impl FnOnce(&str, Option<&GameFiles>) -> Result<Arc<Plugin>>,
        record: Option<Recorder>,
        loader: &dyn Loader,
    ) -> Result<Self> {
        let PackedTask { parcel, library, programs, settings, players, is_modded } = packed.decode()?;
        let plugin = match &library {
            Some((path, _)) => loader.game(path)?,
            None => carried(&parcel.game, parcel.files.as_ref())?,
        };
        ensure!(
            library_of(&plugin).map(|it| it.1) == library.map(|it| it.1),
            "the game {} is not the one that the pickle was made with, which can't carry a plugin",
            plugin.source
        );
        let mut plan = parcel.plan(plugin);
        for (index, request) in players.iter().flat_map(SeatRequest::one_by_one).enumerate() {
            let Some(&(_, code)) = programs.iter().find(|it| it.0 == index) else { continue };
            let bot =
                find_bot(&plan.plugin, &SeatRequest { is_named: true, ..request }, Path::new(""), loader)?;
            ensure!(
                digest(&*bot, plan.plugin.system())? == code,
                "{} has changed since the pickle was made, which can't carry a program",
                bot.main().label
            );
            plan.seats[index].driver = Driver::Bot(bot);
        }
        Self::of_plan(plan, settings, players, record, is_modded)
    }
}

fn library_of(plugin: &Plugin) -> Option<(PathBuf, u128)> {
    match &plugin.source {
        Source::File { path, digest, .. } if plugin.game.files().is_none() => Some((path.clone(), *digest)),
        _ => None,
    }
}

fn digest(bot: &dyn BotSource, system: &dyn System) -> Result<u64> {
    let mut hasher = Xxh3::new();
    for module in bot.modules().into_iter().map(|(_, module)| module).chain([bot.main()]) {
        module.text.hash(&mut hasher);
    }
    for path in bot.data() {
        let mut bytes = Vec::new();
        let read = system.open(path).and_then(|mut file| file.read_to_end(&mut bytes));
        read.with_context(|| format!("cannot read {}", path.display()))?;
        bytes.hash(&mut hasher);
    }
    Ok(hasher.digest())
}
