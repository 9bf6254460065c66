//! A program's `build`, which works on a copy so that the bot's own folder is never written to.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use super::clock::{Clock, Task};
use super::config;
use super::launch::Launch;
use super::log::Log;
use super::process::Process;
use super::settings::ProgramSettings;
use super::watchdog::Watchdog;
use crate::cleanup::temporary_folder;
use cabinet_engine::SystemFault;
use cabinet_engine::content::Document;

const MOST_MEBIBYTES: u64 = 512;

/// With a failure's words, and whether it was the computer's.
type Outcome = Arc<OnceLock<Result<PathBuf, (String, bool)>>>;

/// The same launch, moved to a built copy of its folder. Each version of the code is built once.
pub fn once(
    launch: Launch,
    command: &[String],
    (config, sources): (&Document, &BTreeMap<String, Document>),
    settings: &ProgramSettings,
) -> Result<Launch> {
    static BUILDS: Mutex<BTreeMap<(PathBuf, u128), Outcome>> = Mutex::new(BTreeMap::new());
    let mut version = Xxh3::new();
    for file in sources.values().chain([config]) {
        [file.label.as_bytes(), file.bytes(), b"\0"].iter().for_each(|bytes| version.update(bytes));
    }
    let key = (launch.folder.clone(), version.digest128());
    let outcome = BUILDS.lock().expect("a lookup doesn't panic").entry(key).or_default().clone();
    let kept = |error: anyhow::Error| (format!("{error:#}"), error.is::<SystemFault>());
    let again =
        |(words, is_computers)| if is_computers { anyhow!(SystemFault(words)) } else { anyhow!(words) };
    let built = outcome.get_or_init(|| build(&launch, command, settings).map_err(kept));
    let mut moved = Launch { folder: built.clone().map_err(again)?, ..launch };
    moved.allow([moved.folder.clone()]);
    Ok(moved)
}

fn build(launch: &Launch, command: &[String], settings: &ProgramSettings) -> Result<PathBuf> {
    let copy = temporary_folder()?;
    copy_folder(&launch.folder, copy.path()).context("cannot copy its folder to build it")?;
    let mut launch =
        config::command(Launch { folder: copy.path().to_owned(), ..launch.clone() }, command, settings)?;
    launch.access.iter_mut().for_each(|access| access.writable.push(copy.path().to_owned()));
    let (process, clock) =
        (Process::start_alone(&launch, Log::new(None))?, Arc::new(Clock::new(settings.time)));
    let _watchdog = Watchdog::watch(process.clone(), clock.clone())?;
    if !clock.time(Task::Build, || process.succeeds()) {
        return Err(process.failure("its build failed"));
    }
    // A confined linker can't make what it has written runnable.
    #[cfg(unix)]
    for entry in WalkDir::new(copy.path()).into_iter().flatten().filter(|it| it.file_type().is_file()) {
        fs::set_permissions(entry.path(), std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    }
    Ok(copy.keep())
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    let mut bytes = 0;
    for entry in WalkDir::new(from).min_depth(1).into_iter().filter_entry(|it| it.file_name() != ".git") {
        let entry = entry?;
        let (kind, copy) = (entry.file_type(), to.join(entry.path().strip_prefix(from)?));
        // Even an empty file takes a block.
        bytes += entry.metadata()?.len().max(4096);
        ensure!(bytes <= MOST_MEBIBYTES << 20, "it is over the limit of {MOST_MEBIBYTES} MiB");
        match () {
            () if kind.is_dir() => fs::create_dir(copy)?,
            () if kind.is_file() => _ = fs::copy(entry.path(), copy)?,
            // Following a link would hand the bot whatever it leads to.
            #[cfg(unix)]
            () if kind.is_symlink() => std::os::unix::fs::symlink(fs::read_link(entry.path())?, copy)?,
            () => anyhow::bail!("{} is not a plain file", entry.path().display()),
        }
    }
    Ok(())
}
