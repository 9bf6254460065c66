//! `cabinet playground`: the site on this computer, or in a folder for any web host.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cabinet_system::OwnFiles;
use clap::Args;

use super::output::say;
use crate::serve;
use crate::web_engine::WebEngine;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet playground
  cabinet playground --out public")]
pub struct Playground {
    /// Write it as a static site, in place of serving it
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// A browser keeps your work for each port apart
    #[arg(long, value_name = "N", default_value_t = 8090, conflicts_with = "out")]
    port: u16,
}

impl Playground {
    pub fn execute(self) -> Result<()> {
        let files = WebEngine::find()?.site()?;
        match self.out {
            Some(folder) => write(&folder, &files),
            None => {
                serve::site((Ipv4Addr::LOCALHOST, self.port).into(), BTreeMap::from_iter(files), |address| {
                    say(format_args!("The playground is at http://{address}/ until you press Ctrl+C."))
                })
            }
        }
    }
}

fn write(folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let own = OwnFiles::open(folder)?;
    files.iter().try_for_each(|(path, _)| own.check_free(path))?;
    files.iter().try_for_each(|(path, bytes)| own.write(path, bytes))?;
    say(format_args!(
        "Wrote the playground to {}. Put that folder on any web host, under any path.",
        folder.display()
    ))
}
