//! Digests the code and content of the web engine. It also has the crate rebuilt for a new file, which `include_dir!` doesn't notice.

use std::path::Path;
use std::{fs, io};

use xxhash_rust::xxh3::Xxh3;

const SOURCES: [&str; 15] = [
    "Cargo.lock",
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
    "host/web/site",
    "host/web/public",
    "host/web/package-lock.json",
];

fn main() -> io::Result<()> {
    let mut digest = Xxh3::new();
    for source in SOURCES.map(|source| Path::new("../..").join(source)) {
        println!("cargo::rerun-if-changed={}", source.display());
        for entry in walkdir::WalkDir::new(source).sort_by_file_name() {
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
