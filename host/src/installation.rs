//! Where this program looks for games and their files, and those that it carries itself.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use cabinet_engine::Installation;
use cabinet_engine::plugin::Catalogue;
use cabinet_engine::program::Terms;
use include_dir::{Dir, DirEntry, File, include_dir};

static BUNDLED_FOLDERS: [(&str, Dir); 2] = [
    ("scripts", include_dir!("$CARGO_MANIFEST_DIR/../scripts")),
    ("arenas", include_dir!("$CARGO_MANIFEST_DIR/../arenas")),
];

static GIVEN_HOME: OnceLock<PathBuf> = OnceLock::new();
static PROGRAM_TERMS: OnceLock<Terms> = OnceLock::new();

/// The games in the user's folder, those beside the program, and those inside it.
pub static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    let program_folder = std::env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
    let folders =
        |first: PathBuf| [Some(first), home(), program_folder.clone()].into_iter().flatten().collect();
    let bundled_files = BUNDLED_FOLDERS.iter().flat_map(|(top, folder)| {
        embedded_files(folder).map(move |file| (Path::new(top).join(file.path()), file.contents()))
    });
    Catalogue::new(Installation {
        content_folders: folders(PathBuf::new()),
        bundled_files: bundled_files.collect(),
        pack_folder: home().map(|home| home.join("packs")),
        plugin_folder: plugin_folder(),
        program_folder: program_folder.clone(),
        bundled_games: vec![
            &cabinet_bomberman::CABINET_TABLE,
            &cabinet_cervi::CABINET_TABLE,
            &cabinet_predator::CABINET_TABLE,
        ],
        scratch_folders: folders(std::env::temp_dir()),
        program_terms: PROGRAM_TERMS.get().cloned().unwrap_or_default(),
    })
});

/// The user's own folder, for their scripts, arenas, packs, plugins and settings.
pub fn home() -> Option<PathBuf> {
    let chosen = || std::env::var_os("CABINET_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
    let usual = || Some(directories::ProjectDirs::from("", "", "cabinet")?.data_dir().to_owned());
    GIVEN_HOME.get().cloned().or_else(chosen).or_else(usual)
}

/// Keeps this process out of the user's real folder, as a test must be. The first call counts.
pub fn use_as_home(folder: PathBuf) {
    GIVEN_HOME.get_or_init(|| folder);
}

/// Says what bots that are programs may do, before any game is looked for. The first call counts.
pub fn set_program_terms(terms: Terms) {
    PROGRAM_TERMS.get_or_init(|| terms);
}

/// Where the user's own games are.
pub fn plugin_folder() -> Option<PathBuf> {
    Some(home()?.join("plugins"))
}

/// Every file under a folder that is inside the program.
pub fn embedded_files(folder: &'static Dir) -> impl Iterator<Item = &'static File<'static>> {
    let mut unvisited: Vec<&DirEntry> = folder.entries().iter().collect();
    let entries =
        std::iter::from_fn(move || unvisited.pop().inspect(|entry| unvisited.extend(entry.children())));
    entries.filter_map(DirEntry::as_file)
}
