mod game;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cabinet_engine::content::create_new;
use cabinet_engine::matches::SeatRequest;
use cabinet_engine::plugin::Plugin;
use clap::{Args, Subcommand};

use super::output::{quoted, say};
use crate::installation::CATALOGUE;

#[derive(Subcommand)]
#[command(after_help = "\
Examples:
  cabinet new bot cervi my.lua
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
}

impl New {
    pub fn execute(self) -> Result<()> {
        match self {
            Self::Bot(new) => new.with_lua_extension().write(|plugin, file| {
                Ok((
                    template(plugin, "bot", include_str!("../../templates/bot.lua"))?,
                    bot_flags(plugin, file),
                ))
            }),
            Self::Mod(new) => new.with_lua_extension().write(|plugin, file| {
                let text = template(plugin, "mod", include_str!("../../templates/mod.lua"))?;
                Ok((text, format!("--mod {}", quoted(file))))
            }),
            Self::Arena(new) => new.write(|Plugin { info, .. }, file| {
                ensure!(!info.arena_template.is_empty(), "{} has no arenas", info.name);
                Ok((info.arena_template.clone(), format!("--arena {}", quoted(file))))
            }),
            Self::Game(new) => new.execute(),
        }
    }
}

impl NewFile {
    fn with_lua_extension(mut self) -> Self {
        if self.file.extension().is_none() {
            self.file.set_extension("lua");
        }
        self
    }

    /// `compose` gives the file's text, and the flags that try it out.
    fn write(self, compose: impl FnOnce(&Plugin, &Path) -> Result<(String, String)>) -> Result<()> {
        let (text, flags) = compose(&*CATALOGUE.find(&self.game)?, &self.file)?;
        create_new(&self.file, text)?;
        say(format_args!("Wrote {}. Try it:\n  cabinet play {} {flags}", self.file.display(), self.game))
    }
}

/// The game's own `new_bot.lua` or `new_mod.lua`, or else one that suits any game.
fn template(plugin: &Plugin, what: &str, general: &str) -> Result<String> {
    Ok(match plugin.content.game_script(&format!("new_{what}"))? {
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
        format!("-p {side}{}", if index == 0 { quoted(file) } else { chair.who })
    });
    flags.collect::<Vec<_>>().join(" ")
}
