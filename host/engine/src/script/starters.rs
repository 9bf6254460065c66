//! Files that work, for somebody to start from.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::name_for;
use crate::content::Kind;
use crate::plugin::Plugin;
use crate::wording::readable;

/// One file, or the files of a folder by their paths within it.
#[expect(missing_docs, reason = "the names say it all")]
pub enum Starter {
    File(Vec<u8>),
    Folder(Vec<(PathBuf, Vec<u8>)>),
}

impl Starter {
    /// A copy of the thing of this name; or else the game's own `new_bot.lua` or `new_mod.lua`, or one that suits any game.
    pub fn of(plugin: &Plugin, kind: Kind, from: Option<&str>) -> Result<Self> {
        let (content, here) = (&plugin.content, Path::new(""));
        let text = match (kind, from) {
            (Kind::Arena, Some(name)) => content.arena(name, here)?.text.to_string(),
            (Kind::Arena, None) => {
                ensure!(!plugin.info.arena_template.is_empty(), "{} has no arenas", plugin.info.name);
                plugin.info.arena_template.clone()
            }
            (_, Some(name)) => {
                let script = content.script(kind, name, here)?;
                let files = Vec::from_iter(
                    script.folder_files()?.into_iter().map(|(path, it)| (path, it.bytes().to_vec())),
                );
                return Ok(if files.is_empty() {
                    Self::File(script.main.bytes().to_vec())
                } else {
                    Self::Folder(files)
                });
            }
            (_, None) => match content.game_script(&format!("new_{}", kind.noun()))? {
                Some(own) => own.main.text.to_string(),
                None if kind == Kind::Bot => Self::filled(include_str!("starters/bot.lua"), plugin),
                None => Self::filled(include_str!("starters/mod.lua"), plugin),
            },
        };
        Ok(Self::File(text.into()))
    }

    /// The text of a game in Lua, which is called after this file.
    pub fn game(file: &Path) -> String {
        let title = readable(&name_for(&file.file_stem().unwrap_or_default().to_string_lossy()));
        include_str!("starters/pong.lua").replace("title = \"Pong\"", &format!("title = \"{title}\""))
    }

    /// A template in any language, with a game's name and buttons put in.
    pub fn filled(template: &str, plugin: &Plugin) -> String {
        let buttons = Vec::from_iter(plugin.info.buttons.iter().map(|button| format!("{button:?}")));
        template.replace("\"BUTTONS\"", &buttons.join(", ")).replace("GAME", &plugin.info.name)
    }
}
