use std::path::PathBuf;

use cabinet_sdk::abi::Table;

use crate::program::Terms;

/// Where games and their files are. The engine looks nowhere else.
#[derive(Clone, Debug, Default)]
pub struct Installation {
    /// Folders that may hold `scripts/` and `arenas/`. The earliest wins.
    pub content_folders: Vec<PathBuf>,
    /// Scripts and arenas inside the program, by paths such as `arenas/cervi/ring.yaml`. They come next.
    pub bundled_files: Vec<(PathBuf, &'static [u8])>,
    /// Each folder in it is a pack, with `scripts/` and `arenas/`. They come last, and so replace nothing.
    pub pack_folder: Option<PathBuf>,
    /// The user's own games: every library in it is one, and so is every `.link` file, which holds a library's path.
    pub plugin_folder: Option<PathBuf>,
    /// A folder that may hold anybody's libraries, of which those named `cabinet_GAME` are games.
    pub program_folder: Option<PathBuf>,
    /// Games inside the program, for when no library has them.
    pub bundled_games: Vec<&'static Table>,
    /// Where a library's private copy may be put, if it can't be kept in memory or in a temporary folder.
    pub scratch_folders: Vec<PathBuf>,
    /// What is allowed to the bots that are programs.
    pub program_terms: Terms,
}

impl Installation {
    /// The folders of the packs, in the order of their names.
    pub fn packs(&self) -> Vec<PathBuf> {
        let entries = self.pack_folder.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        // One that is still being written is hidden.
        let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        let mut packs: Vec<_> = shown.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
        packs.sort();
        packs
    }
}
