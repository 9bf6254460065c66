//! Digests all that decides how a match goes. It also has the crate rebuilt for a new file, which `include_dir!` doesn't notice.

use std::path::Path;
use std::{fs, io};

use xxhash_rust::xxh3::Xxh3;

const FOLDERS: [&str; 11] = [
    "arenas",
    "games",
    "scripts",
    "sdk/src",
    "host/engine/src",
    "host/engine/lua",
    "plugins/bomberman/src",
    "plugins/cervi/src",
    "plugins/predator/src",
    "host/browser/src",
    "host/room/src",
];

fn main() -> io::Result<()> {
    let mut digest = Xxh3::new();
    for folder in FOLDERS.map(|folder| Path::new("../..").join(folder)) {
        println!("cargo::rerun-if-changed={}", folder.display());
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() && !entry.file_name().to_string_lossy().starts_with('.') {
                // Git may have checked it out with Windows' line ends.
                fs::read(entry.path())?.split(|byte| *byte == b'\r').for_each(|part| digest.update(part));
            }
        }
    }
    println!("cargo::rustc-env=CABINET_BUILD=cabinet-build-{:016x}", digest.digest());
    Ok(())
}
