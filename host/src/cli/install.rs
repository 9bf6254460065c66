use std::env::consts::DLL_EXTENSION;

#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::output::say;
use crate::installation;
use crate::installation::CATALOGUE;
use cabinet_engine::content;
use cabinet_engine::plugin::Source;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet install libcabinet_coins.so
  cabinet install --link target/release/libcabinet_coins.so")]
pub struct Install {
    /// A plugin library. It is native code, so install only one that you trust
    library: PathBuf,
    /// Link to it in place of copying it, so that each new build is found
    #[arg(long)]
    link: bool,
}

impl Install {
    pub fn execute(self) -> Result<()> {
        let game = CATALOGUE.load(&self.library)?;
        let folder = installation::plugin_folder().context("there is no user's folder; set CABINET_HOME")?;
        let name = Path::new(self.library.file_name().unwrap_or_default());
        let (source, target) =
            (self.library.canonicalize()?, folder.join(name).with_extension(DLL_EXTENSION));
        let is_itself = !target.is_symlink() && target.canonicalize().is_ok_and(|target| target == source);
        ensure!(!is_itself, "{} is installed already", target.display());
        for other in CATALOGUE.installed() {
            let (name, is_replaced) = (&other.info.name, other.source == Source::Library(target.clone()));
            ensure!(
                is_replaced == (*name == game.info.name),
                "{} holds the game {name}; delete that file first",
                other.source
            );
        }
        match self.link {
            true => content::replace_with(&target, |draft| symlink(&source, draft))?,
            false => content::replace(&target, std::fs::read(&source)?)?,
        }
        say(format_args!(
            "Installed {} as {}. Delete that file to remove it.",
            game.info.name,
            target.display()
        ))
    }
}
