use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use cabinet_engine::content::SearchPath;
use cabinet_sdk::abi::Table;

use crate::native::Native;
use crate::program::ProgramSettings;

/// Where games and their files are. Nothing is looked for anywhere else.
#[derive(Clone, Debug, Default)]
pub struct Installation {
    /// Folders that may hold `scripts/` and `arenas/`. The earliest wins.
    pub content_folders: Vec<PathBuf>,
    /// Scripts and arenas inside the program.
    pub bundled_files: Vec<(PathBuf, &'static [u8])>,
    /// Each folder in it is a pack.
    pub pack_folder: Option<PathBuf>,
    /// Games in Lua that come after those of the packs.
    pub other_games: Vec<PathBuf>,
    /// The user's own games: every library in it is one, and so is every `.link` file, which holds a library's path.
    pub plugin_folder: Option<PathBuf>,
    /// A folder that may hold anybody's libraries, of which those named `cabinet_GAME` are games.
    pub program_folder: Option<PathBuf>,
    /// Games inside the program, for when no library has them.
    pub bundled_games: Vec<&'static Table>,
    /// Where a library's private copy may be put, if it can't be kept in memory or in a temporary folder.
    pub scratch_folders: Vec<PathBuf>,
    pub program_settings: ProgramSettings,
}

impl Installation {
    /// What is in the current folder, in the user's and beside the program, with nothing bundled.
    pub fn usual(home: Option<PathBuf>, program_folder: Option<PathBuf>) -> Self {
        let folders = |first: PathBuf| {
            [Some(first), home.clone(), program_folder.clone()].into_iter().flatten().collect()
        };
        let readable = variable("CABINET_READABLE").iter().flat_map(env::split_paths).collect();
        Self {
            content_folders: folders(PathBuf::new()),
            pack_folder: home.as_ref().map(|home| home.join("packs")),
            plugin_folder: home.as_ref().map(|home| home.join("plugins")),
            scratch_folders: folders(env::temp_dir()),
            program_folder,
            program_settings: ProgramSettings {
                python: variable("CABINET_PYTHON"),
                readable,
                ..ProgramSettings::default()
            },
            ..Self::default()
        }
    }

    /// The folders of the packs, in the order of their names.
    pub fn packs(&self) -> Vec<PathBuf> {
        let entries = self.pack_folder.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        // One that is still being written is hidden.
        let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        let mut packs: Vec<_> = shown.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
        packs.sort();
        packs
    }

    pub(crate) fn search_path(&self) -> SearchPath {
        SearchPath {
            system: &Native,
            folders: self.content_folders.clone(),
            bundled_files: self.bundled_files.clone(),
            packs: self.packs(),
        }
    }
}

/// The user's own folder, for their scripts, arenas, packs, plugins and settings.
pub fn home() -> Option<PathBuf> {
    let usual = || Some(directories::ProjectDirs::from("", "", "cabinet")?.data_dir().to_owned());
    variable("CABINET_HOME").map(PathBuf::from).or_else(usual)
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}
