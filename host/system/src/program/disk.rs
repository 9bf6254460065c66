//! What a process and its descendants keep on the disk, as Linux tells it.

use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::PathBuf;

use walkdir::WalkDir;

const MOST_GIBIBYTES: u64 = 1;
/// A file that is removed and then only mapped shows nowhere, so writing has a limit of its own.
const MOST_GIBIBYTES_WRITTEN: u64 = 4;
const MOST_FILES: usize = 50_000;

/// The limit that they are over, if any. `processes` are folders of `/proc`.
pub fn exceeded(writable: &[PathBuf], processes: &[PathBuf]) -> Option<String> {
    let mut bytes = processes
        .iter()
        .flat_map(|it| it.join("fd").read_dir())
        .flatten()
        .flatten()
        .flat_map(|open| fs::metadata(open.path()))
        .map(|it| size_if_removed(&it))
        .sum::<u64>();
    for (count, entry) in writable.iter().flat_map(WalkDir::new).enumerate() {
        match entry.and_then(|it| it.metadata()) {
            _ if count > MOST_FILES => return Some(format!("{MOST_FILES} files")),
            Ok(file) => bytes += file.len(),
            Err(error) if error.io_error().is_some_and(|it| it.kind() == ErrorKind::InvalidFilename) => {
                return Some("4096 bytes in a path".into());
            }
            // It has just been removed.
            Err(_) => {}
        }
    }
    if bytes > MOST_GIBIBYTES << 30 {
        return Some(format!("{MOST_GIBIBYTES} GiB in files"));
    }
    let counts: String = processes.iter().flat_map(|it| fs::read_to_string(it.join("io"))).collect();
    let total = |key| counts.lines().filter_map(|it| it.strip_prefix(key)?.parse::<u64>().ok()).sum::<u64>();
    let written = total("write_bytes: ").saturating_sub(total("cancelled_write_bytes: "));
    (written > MOST_GIBIBYTES_WRITTEN << 30)
        .then(|| format!("{MOST_GIBIBYTES_WRITTEN} GiB written to the disk"))
}

fn size_if_removed(file: &Metadata) -> u64 {
    #[cfg(unix)]
    let has_name = std::os::unix::fs::MetadataExt::nlink(file) > 0;
    #[cfg(not(unix))]
    let has_name = true;
    if has_name { 0 } else { file.len() }
}
