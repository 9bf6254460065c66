use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use cabinet_engine::System;
use cpu_time::ThreadTime;

use crate::stderr::note;

/// The computer that this runs on.
#[derive(Debug)]
pub struct Native;

impl System for Native {
    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    fn processor_time(&self) -> Duration {
        ThreadTime::now().as_duration()
    }

    fn random_bits(&self) -> u64 {
        getrandom::u64().expect("the system gives no random numbers")
    }

    fn print(&self, line: &str) {
        note(line);
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(File::open(path)?))
    }

    fn entries(&self, folder: &Path) -> Vec<OsString> {
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()).collect()
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let whole = Path::new(".").join(path);
        // A pipe is there, and has no path.
        whole.canonicalize().ok().or_else(|| whole.exists().then_some(whole))
    }

    fn is_program(&self, path: &Path) -> bool {
        crate::bot_files::main_of(path).is_some()
    }
}
