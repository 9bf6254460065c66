mod editor;
mod game;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cabinet_engine::content::Kind;
use cabinet_engine::matches::Playable;
use cabinet_engine::plugin::Plugin;
use cabinet_engine::script::Starter;
use cabinet_engine::wording::quoted;
use cabinet_engine::wording::unknown;
use cabinet_system::bot_files;
use cabinet_system::files::create_new;
use clap::{Args, Subcommand};
use include_dir::{Dir, include_dir};

use super::output::say;
use crate::installation::CATALOGUE;

/// A folder for each language that needs a `bot.yaml`, named by its ending.
static STARTERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/programs");

#[derive(Subcommand)]
#[command(after_help = "\
Examples:
  cabinet new bot cervi my.lua
  cabinet new bot predator my.py
  cabinet new mod cervi my.lua --from gaps
  cabinet new arena bomberman ring.txt
  cabinet new game pong.lua
  cabinet new game coins")]
pub enum New {
    /// A bot, in the language of its ending: .lua, .py, .js, .c, .java, .rs or .go
    Bot(NewFile),
    /// A mod, in Lua
    Mod(NewFile),
    /// An arena
    Arena(NewFile),
    /// A game: one file of Lua, or a Rust crate with its scripts
    Game(game::NewGame),
}

#[derive(Args)]
pub struct NewFile {
    /// A game's name, Lua file, folder or library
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
        let playable = CATALOGUE.playable(self.game.as_ref())?;
        let plugin = &playable.game;
        if kind != Kind::Arena && self.file.extension().is_none() {
            self.file.set_extension("lua");
        }
        let is_program = kind == Kind::Bot && bot_files::is_source(&self.file);
        match self.from.clone() {
            from if is_program => {
                ensure!(from.is_none(), "--from copies a Lua bot, so give a file that ends in .lua");
                self.write_program(plugin)?
            }
            from => match Starter::of(plugin, kind, from.as_deref())? {
                Starter::File(bytes) => create_new(&self.file, bytes)?,
                Starter::Folder(files) => {
                    self.write_folder(files.iter().map(|(path, bytes)| (&**path, &**bytes)))?
                }
            },
        }
        if kind != Kind::Arena && (!is_program || bot_files::is_python(&self.file)) {
            editor::set_up(&self.file);
        }
        let flags = match kind {
            Kind::Bot => bot_flags(&playable, &self.file),
            _ => format!("--{} {}", kind.noun(), quoted(&self.file)),
        };
        say(format_args!("Wrote {}. Try it:\n  cabinet play {} {flags}", self.file.display(), self.game))
    }

    fn write_program(&mut self, plugin: &Plugin) -> Result<()> {
        if bot_files::is_python(&self.file) {
            let own = plugin.content.game_file("new_bot.py")?.map(|own| own.text.to_string());
            let general = || Starter::filled(include_str!("../../templates/bot.py"), plugin);
            return create_new(&self.file, own.unwrap_or_else(general));
        }
        let ending = self.file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let endings = ["lua", "py"].into_iter().chain(STARTERS.dirs().flat_map(|it| it.path().to_str()));
        let starter = STARTERS.get_dir(&ending).ok_or_else(|| unknown("ending", &ending, endings))?;
        let files = starter
            .files()
            .map(|file| (file.path().file_name().unwrap_or_default().as_ref(), file.contents()));
        self.write_folder(files)
    }

    fn write_folder<'a>(&mut self, mut files: impl Iterator<Item = (&'a Path, &'a [u8])>) -> Result<()> {
        self.file = Path::new(".").join(self.file.with_extension(""));
        ensure!(!self.file.exists(), "{} already exists, and is left as it is", self.file.display());
        files.try_for_each(|(path, bytes)| create_new(&self.file.join(path), bytes))
    }
}

/// The default table, with the new bot in the first chair.
fn bot_flags(Playable { game, file: setup }: &Playable, file: &Path) -> String {
    let flags = setup.table_of_bots(game).into_iter().enumerate().map(|(index, chair)| {
        let side = chair.side.map(|side| format!("{side}=")).unwrap_or_default();
        format!("-p {side}{}", if index == 0 { quoted(file) } else { quoted(&chair.who) })
    });
    flags.collect::<Vec<_>>().join(" ")
}
