//! What comes with Cabinet, and where it looks for more. The program and the Python package share it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cabinet_engine::Installation;
use cabinet_engine::program::Terms;
use include_dir::{Dir, DirEntry, File, include_dir};

static BUNDLED_FOLDERS: [(&str, Dir); 2] = [
    ("scripts", include_dir!("$CARGO_MANIFEST_DIR/../../scripts")),
    ("arenas", include_dir!("$CARGO_MANIFEST_DIR/../../arenas")),
];

/// What is in the current folder, in the user's, beside the program, and inside it.
pub fn installation(home: Option<PathBuf>, program_folder: Option<PathBuf>) -> Installation {
    let folders =
        |first: PathBuf| [Some(first), home.clone(), program_folder.clone()].into_iter().flatten().collect();
    let bundled_files = BUNDLED_FOLDERS.iter().flat_map(|(top, folder)| {
        embedded_files(folder).map(move |file| (Path::new(top).join(file.path()), file.contents()))
    });
    Installation {
        content_folders: folders(PathBuf::new()),
        bundled_files: bundled_files.collect(),
        pack_folder: home.as_ref().map(|home| home.join("packs")),
        plugin_folder: home.as_ref().map(|home| home.join("plugins")),
        bundled_games: vec![
            &cabinet_bomberman::CABINET_TABLE,
            &cabinet_cervi::CABINET_TABLE,
            &cabinet_predator::CABINET_TABLE,
        ],
        scratch_folders: folders(env::temp_dir()),
        program_folder,
        program_terms: program_terms(),
    }
}

/// The user's own folder, for their scripts, arenas, packs, plugins and settings.
pub fn home() -> Option<PathBuf> {
    let usual = || Some(directories::ProjectDirs::from("", "", "cabinet")?.data_dir().to_owned());
    variable("CABINET_HOME").map(PathBuf::from).or_else(usual)
}

/// The usual terms, with what the environment says of them.
pub fn program_terms() -> Terms {
    let readable = variable("CABINET_READABLE").iter().flat_map(env::split_paths).collect();
    Terms { python: variable("CABINET_PYTHON"), readable, ..Terms::default() }
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// Every file under a folder that is inside the program.
pub fn embedded_files(folder: &'static Dir) -> impl Iterator<Item = &'static File<'static>> {
    let mut unvisited: Vec<&DirEntry> = folder.entries().iter().collect();
    let entries =
        std::iter::from_fn(move || unvisited.pop().inspect(|entry| unvisited.extend(entry.children())));
    entries.filter_map(DirEntry::as_file)
}
