//! What comes with Cabinet. Nothing else in the host knows these games.

use std::path::{Path, PathBuf};

use cabinet_sdk::abi::Table;
use include_dir::{Dir, DirEntry, File, include_dir};

/// The same for a program and a web engine that play alike.
pub const BUILD: &str = env!("CABINET_BUILD");

/// The games that are linked in.
pub static GAMES: [&Table; 3] =
    [&cabinet_bomberman::CABINET_TABLE, &cabinet_cervi::CABINET_TABLE, &cabinet_predator::CABINET_TABLE];

static BUNDLED_FOLDERS: [(&str, Dir); 3] = [
    ("games", include_dir!("$CARGO_MANIFEST_DIR/../../games")),
    ("scripts", include_dir!("$CARGO_MANIFEST_DIR/../../scripts")),
    ("arenas", include_dir!("$CARGO_MANIFEST_DIR/../../arenas")),
];

/// Their scripts and arenas, and the games in Lua, by paths such as `arenas/cervi/ring.yaml`.
pub fn files() -> Vec<(PathBuf, &'static [u8])> {
    let within = |(top, folder): &'static (&str, Dir)| {
        embedded_files(folder).map(move |file| (Path::new(top).join(file.path()), file.contents()))
    };
    BUNDLED_FOLDERS.iter().flat_map(within).collect()
}

/// Every file under a folder that is inside the program.
pub fn embedded_files(folder: &'static Dir) -> impl Iterator<Item = &'static File<'static>> {
    let mut unvisited: Vec<&DirEntry> = folder.entries().iter().collect();
    let entries =
        std::iter::from_fn(move || unvisited.pop().inspect(|entry| unvisited.extend(entry.children())));
    entries.filter_map(DirEntry::as_file)
}
