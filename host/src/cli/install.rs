//! `cabinet install` and `cabinet uninstall`.

use std::env::consts::DLL_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use cabinet_engine::SystemFault;
use cabinet_engine::content::{self};
use cabinet_engine::matches::{Audience, Playable, Request};
use cabinet_engine::plugin::Source;
use cabinet_engine::wording::{quoted, unknown};
use clap::Args;

use super::output::say;
use crate::installation::CATALOGUE;
use cabinet_system::OwnFiles;
use cabinet_system::pack::{KINDS, Pack, games_in, is_lua_game};
use cabinet_system::stderr::warn;
use cabinet_system::{Catalogue, Unpacked};

const UNINSTALLED: &str = "uninstalled";
const NO_HOME: &str = "there is no user's folder; set CABINET_HOME";

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet install party.zip
  cabinet install pong.lua
  cabinet install libcabinet_coins.so
  cabinet install --link target/release/libcabinet_coins.so")]
pub struct Install {
    /// A pack's folder or zip; a game in Lua; or a game's library, which is native code, so install only one that you trust
    #[arg(value_name = "PACK|GAME")]
    path: PathBuf,
    /// Link to a game in place of copying it, so that each new version is found
    #[arg(long)]
    link: bool,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet uninstall party")]
pub struct Uninstall {
    /// A pack's name or a game's, as `cabinet list` shows it
    name: String,
}

impl Install {
    pub fn execute(self) -> Result<()> {
        let is_linked_game = self.link && is_lua_game(&self.path);
        if Pack::is_one(&self.path) && !is_linked_game { self.install_pack() } else { self.install_game() }
    }

    fn install_pack(self) -> Result<()> {
        ensure!(!self.link, "--link is for a game; a pack is always copied");
        let pack = Pack::read(&self.path)?;
        let packs = CATALOGUE.installation().pack_folder.as_ref().context(NO_HOME)?;
        let trial = Unpacked::new(&pack, &CATALOGUE)?;
        let (games, modes) = try_out(&trial)?;
        let name = games.first().filter(|_| pack.is_game() && games.len() == 1).unwrap_or(&pack.name);
        let folder = packs.join(name);
        let is_inside = folder
            .canonicalize()
            .is_ok_and(|it| self.path.canonicalize().is_ok_and(|path| path.starts_with(it)));
        ensure!(!is_inside, "{} is installed already", self.path.display());
        refuse_clashes(&games, &modes, &trial, &folder)?;
        let verb = if folder.exists() { "Updated" } else { "Installed" };
        write_over(&OwnFiles::open(packs)?, Path::new(name), &pack)?;
        say(format_args!("{verb} the pack {} in {}.", quoted(name), folder.display()))?;
        pack.strays().for_each(warn);
        games.iter().try_for_each(|game| say(format_args!("  game: {game}")))?;
        modes.iter().try_for_each(|mode| say(format_args!("  mode: {mode}")))?;
        let mut others = pack.match_files().filter(|file| file.iter().count() > 1);
        others.try_for_each(|file| say(format_args!("  match: {}", folder.join(file).display())))?;
        pack.games().iter().try_for_each(|game| say_contents(&folder, game))
    }

    fn install_game(self) -> Result<()> {
        ensure!(
            !content::is_lua(&self.path) || is_lua_game(&self.path),
            "a script is installed as part of a pack, in scripts/GAME/mods or bots"
        );
        let game = CATALOGUE.load(&self.path)?;
        let folder = CATALOGUE.installation().plugin_folder.clone().context(NO_HOME)?;
        let is_in_lua = game.game.files().is_some();
        let name = Path::new(if is_in_lua {
            game.info.name.as_ref()
        } else {
            self.path.file_name().unwrap_or_default()
        });
        let (source, copy) = (self.path.canonicalize()?, folder.join(name).with_extension(DLL_EXTENSION));
        let is_itself = !copy.is_symlink() && copy.canonicalize().is_ok_and(|copy| copy == source);
        ensure!(!is_itself, "{} is installed already", copy.display());
        let forms = [copy.clone(), copy.with_extension(Catalogue::LINK)];
        for (file, other) in CATALOGUE.installed() {
            let (name, is_replaced) = (&other.info.name, forms.contains(&file));
            ensure!(
                is_replaced == (*name == game.info.name),
                "{} holds the game {name}; delete that file first",
                file.display()
            );
        }
        let own = OwnFiles::open(&folder)?;
        let [library, link_file] =
            forms.each_ref().map(|form| Path::new(form.file_name().unwrap_or_default()));
        [library, link_file].into_iter().try_for_each(|name| own.make_way(name))?;
        // A symbolic link needs a privilege that most of Windows's users lack.
        let (target, older) = if self.link && (cfg!(windows) || is_in_lua) {
            (link_file, library)
        } else {
            (library, link_file)
        };
        let make = |draft: &Path| match (self.link, target == link_file) {
            (_, true) => fs::write(draft, source.display().to_string()),
            #[cfg(unix)]
            (true, _) => std::os::unix::fs::symlink(&source, draft),
            _ => fs::write(draft, fs::read(&source)?),
        };
        own.put(target, |draft| make(draft).with_context(|| SystemFault::writing(own.path(target))))?;
        own.remove(older)?;
        say(format_args!("Installed {} as {}.", game.info.name, own.path(target).display()))
    }
}

/// Gives the names of its games, which all have to load, and the full ones of its modes.
fn try_out(trial: &Unpacked) -> Result<(Vec<String>, Vec<String>)> {
    let name_of = |path: PathBuf| Ok(trial.catalogue.load(&path)?.info.name.clone());
    let games = games_in(&trial.folder).into_iter().map(name_of).collect::<Result<_>>();
    let (modes, mut errors) = trial.modes();
    let plan = |mode: &Playable| Request::default().plan(mode.clone(), Audience::Remote, &trial.catalogue);
    errors.extend(modes.iter().filter_map(|mode| plan(mode).err()));
    errors.iter().for_each(|error| warn(trial.tidied(&format!("{error:#}"))));
    Ok((
        games.map_err(|error| anyhow!(trial.tidied(&format!("{error:#}"))))?,
        modes.iter().map(Playable::name).collect(),
    ))
}

/// Which of two packs won would depend on their names, and so could change under a match file.
fn refuse_clashes(games: &[String], modes: &[String], trial: &Unpacked, folder: &Path) -> Result<()> {
    let (known, own) =
        (CATALOGUE.all().0, format!("pack {}", folder.file_name().unwrap_or_default().display()));
    let is_replaced =
        |source: &Source| matches!(source, Source::File { path, .. } if path.starts_with(folder));
    for (index, name) in games.iter().enumerate() {
        if let Some(other) = known.iter().find(|game| game.info.name == *name && !is_replaced(&game.source)) {
            bail!(
                "there is a game called {name} already ({}); uninstall that if this is its update, or else give this another name in its info",
                other.source
            );
        }
        ensure!(!games[..index].contains(name), "it has two games called {name}");
    }
    for other in CATALOGUE.modes().0.iter().filter(|other| modes.contains(&other.name())) {
        let source = other.file.mode.as_ref().map_or("", |(_, source)| source);
        if !other.file.is_foreign {
            warn(format_args!("the pack's mode {} is hidden by one of that name: {source}", other.name()));
            continue;
        }
        let is_own = source == own || Path::new(source).starts_with(folder);
        ensure!(
            is_own,
            "there is a mode called {} already ({source}); uninstall that if this is its update, or else rename the mode",
            other.name()
        );
    }
    for (game, kind) in known.iter().flat_map(|game| KINDS.map(|kind| (game, kind))) {
        for (name, _) in game.content.in_folder(kind, &trial.folder) {
            if let Some(other) = game.content.pack_of(kind, &name).filter(|other| !folder.ends_with(other)) {
                bail!(
                    "the pack {other} has a {} {} called {name} already; uninstall that if this is its update",
                    game.info.name,
                    kind.noun()
                );
            }
        }
    }
    Ok(())
}

/// What the user has added stays, and what they have changed is kept beside the new file.
fn write_over(own: &OwnFiles, folder: &Path, pack: &Pack) -> Result<()> {
    let mut stale = own.list(folder);
    stale.retain(|name| pack.files().keys().all(|path| folder.join(path) != *name));
    for (path, bytes) in pack.files() {
        let name = folder.join(path);
        for file in name.ancestors().skip(1).filter(|it| own.path(it).is_file()) {
            own.make_way(file).and_then(|()| own.remove(file))?;
        }
        if own.path(&name).is_dir() {
            own.remove(&name)?;
        }
        if fs::read(own.path(&name)).is_ok_and(|there| there == *bytes) {
            own.adopt([&name])?;
        } else {
            own.make_way(&name).and_then(|()| own.write(&name, bytes))?;
        }
    }
    stale.iter().filter(|name| own.path(name).is_file()).try_for_each(|name| own.remove(name))
}

fn say_contents(folder: &Path, game: &str) -> Result<()> {
    let Some(plugin) = CATALOGUE.all().0.into_iter().find(|plugin| plugin.info.name == game) else {
        warn(format_args!("the pack has files for the game {game:?}, which is not installed"));
        return Ok(());
    };
    for kind in KINDS {
        for (name, _) in plugin.content.in_folder(kind, folder) {
            let (noun, source) = (kind.noun(), plugin.content.source(kind, &name).unwrap_or_default());
            match plugin.content.pack_of(kind, &name).is_some() {
                true => say(format_args!("  {game} {noun}: {name}"))?,
                false => warn(format_args!(
                    "the pack's {game} {noun} {name} is hidden by one of that name: {source}"
                )),
            }
        }
    }
    Ok(())
}

impl Uninstall {
    pub fn execute(self) -> Result<()> {
        let named =
            |path: PathBuf| (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), path);
        let games = CATALOGUE.installed().map(|(file, game)| (game.info.name.clone(), file));
        let installed: Vec<_> =
            CATALOGUE.installation().packs().into_iter().map(named).chain(games).collect();
        let is_meant =
            |name: &str| ["", ".zip", ".lua"].iter().any(|it| self.name.strip_suffix(it) == Some(name));
        let (name, path) = installed.iter().find(|(name, _)| is_meant(name)).ok_or_else(|| {
            let has_it = |pack: &Path| {
                games_in(pack).iter().flat_map(|it| CATALOGUE.load(it)).any(|it| it.info.name == self.name)
            };
            if let Some((pack, _)) = installed.iter().find(|(_, path)| has_it(path)) {
                return anyhow!("{} is part of the pack {pack}; uninstall that", self.name);
            }
            unknown("installed pack or game", &self.name, installed.iter().map(|(name, _)| name))
        })?;
        let (folder, file) = path.parent().zip(path.file_name()).context(NO_HOME)?;
        OwnFiles::open(folder)?.remove(file)?;
        if path.symlink_metadata().is_ok() {
            let kept = keep_apart(path, &folder.with_file_name(UNINSTALLED).join(file))?;
            warn(format_args!(
                "what Cabinet didn't write, or what has changed since, is kept in {}",
                kept.display()
            ));
        }
        say(format_args!("Uninstalled {name}."))
    }
}

/// Moves it to where no game or pack is looked for.
fn keep_apart(path: &Path, place: &Path) -> Result<PathBuf> {
    let others = (2..).map(|number: u32| place.with_added_extension(number.to_string()));
    let mut places = [place.to_owned()].into_iter().chain(others);
    let free = places.find(|it| it.symlink_metadata().is_err()).expect("the numbers never end");
    let moved = fs::create_dir_all(place.with_file_name("")).and_then(|()| fs::rename(path, &free));
    moved.with_context(|| SystemFault::writing(&free)).map(|()| free)
}
