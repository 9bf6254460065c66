use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use super::output::say;
use crate::content::create_new;
use crate::plugin::{self, Plugin};

#[derive(Args)]
pub struct New {
    /// What to write
    what: What,
    /// A game's name or a plugin library
    game: String,
    /// Where to write it; an existing file is never replaced
    file: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum What {
    Bot,
    Mod,
    Arena,
}

impl New {
    pub fn execute(self) -> Result<()> {
        let plugin = plugin::find(&self.game)?;
        let mut file = self.file;
        if self.what != What::Arena && file.extension().is_none() {
            file.set_extension("lua");
        }
        let (text, flags) = match self.what {
            What::Bot => {
                (template(&plugin, "bot", include_str!("templates/bot.lua"))?, bot_flags(&plugin, &file))
            }
            What::Mod => (
                template(&plugin, "mod", include_str!("templates/mod.lua"))?,
                format!("--mod {}", quoted(&file)),
            ),
            What::Arena => (plugin.info.arena_template.clone(), format!("--arena {}", quoted(&file))),
        };
        ensure!(!text.is_empty(), "{} has no arenas", plugin.info.name);
        create_new(&file, &text)?;
        say(format_args!("Wrote {}. Try it:\n  cabinet play {} {flags}", file.display(), self.game))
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
    let flags = plugin.info.table.iter().enumerate().map(|(index, (bot, side))| {
        let side = side.as_ref().map(|side| format!("{side}=")).unwrap_or_default();
        format!("-p {side}{}", if index == 0 { quoted(file) } else { bot.clone() })
    });
    flags.collect::<Vec<_>>().join(" ")
}

fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    if text.contains(' ') { format!("\"{text}\"") } else { text }
}
