mod game;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cabinet_engine::content::{Kind, Script, create_new};
use cabinet_engine::matches::SeatRequest;
use cabinet_engine::plugin::Plugin;
use clap::{Args, Subcommand};

use super::output::{quoted, say};
use crate::installation::CATALOGUE;

#[derive(Subcommand)]
#[command(after_help = "\
Examples:
  cabinet new bot cervi my.lua
  cabinet new mod cervi my.lua --from gaps
  cabinet new arena bomberman ring.txt
  cabinet new game coins")]
pub enum New {
    /// A bot, in Lua
    Bot(NewFile),
    /// A mod, in Lua
    Mod(NewFile),
    /// An arena
    Arena(NewFile),
    /// A game: a Rust crate, with its scripts and an arena
    Game(game::NewGame),
}

#[derive(Args)]
pub struct NewFile {
    /// A game's name or a plugin library
    game: String,
    /// Where to write it; an existing file is never replaced
    file: PathBuf,
    /// Start from a copy of the one that `cabinet list GAME` shows by this name
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
}

impl New {
    pub fn execute(self) -> Result<()> {
        match self {
            Self::Bot(new) => new.write(Kind::Bot),
            Self::Mod(new) => new.write(Kind::Mod),
            Self::Arena(new) => new.write(Kind::Arena),
            Self::Game(new) => new.execute(),
        }
    }
}

impl NewFile {
    fn write(mut self, kind: Kind) -> Result<()> {
        let plugin = CATALOGUE.find(&self.game)?;
        if kind != Kind::Arena && self.file.extension().is_none() {
            self.file.set_extension("lua");
        }
        match (kind, self.from.clone()) {
            (Kind::Arena, Some(name)) => {
                create_new(&self.file, &*plugin.content.arena(&name, Path::new(""))?.text)?
            }
            (_, Some(name)) => self.copy(&plugin.content.script(kind, &name, Path::new(""))?)?,
            (Kind::Arena, None) => {
                ensure!(!plugin.info.arena_template.is_empty(), "{} has no arenas", plugin.info.name);
                create_new(&self.file, &plugin.info.arena_template)?;
            }
            (_, None) => create_new(&self.file, template(&plugin, kind)?)?,
        }
        let flags = match kind {
            Kind::Bot => bot_flags(&plugin, &self.file),
            _ => format!("--{} {}", kind.noun(), quoted(&self.file)),
        };
        say(format_args!("Wrote {}. Try it:\n  cabinet play {} {flags}", self.file.display(), self.game))
    }

    /// A script of several files is copied as a folder.
    fn copy(&mut self, script: &Script) -> Result<()> {
        let files = script.folder_files()?;
        if files.is_empty() {
            return create_new(&self.file, &*script.main.text);
        }
        self.file = Path::new(".").join(self.file.with_extension(""));
        ensure!(!self.file.exists(), "{} already exists, and is left as it is", self.file.display());
        files.iter().try_for_each(|(path, file)| create_new(&self.file.join(path), &*file.text))
    }
}

/// The game's own `new_bot.lua` or `new_mod.lua`, or else one that suits any game.
fn template(plugin: &Plugin, kind: Kind) -> Result<String> {
    let general = if kind == Kind::Bot {
        include_str!("../../templates/bot.lua")
    } else {
        include_str!("../../templates/mod.lua")
    };
    Ok(match plugin.content.game_script(&format!("new_{}", kind.noun()))? {
        Some(own) => own.main.text.to_string(),
        None => {
            let buttons: Vec<String> =
                plugin.info.buttons.iter().map(|button| format!("{button:?}")).collect();
            general.replace("\"BUTTONS\"", &buttons.join(", ")).replace("GAME", &plugin.info.name)
        }
    })
}

/// The default table, with the new bot in the first chair.
fn bot_flags(plugin: &Plugin, file: &Path) -> String {
    let flags = SeatRequest::default_table(plugin).into_iter().enumerate().map(|(index, chair)| {
        let side = chair.side.map(|side| format!("{side}=")).unwrap_or_default();
        format!("-p {side}{}", if index == 0 { quoted(file) } else { quoted(&chair.who) })
    });
    flags.collect::<Vec<_>>().join(" ")
}
