//! Where the files of modes are.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::SearchPath;
use super::document::Document;
use super::root::Root;

/// A match file that goes by its name, not yet read.
#[derive(Debug)]
pub struct ModeFile {
    /// That of the file, in small letters and without its ending.
    pub name: String,
    /// What its place says that its game is, as a match file would write it.
    pub game: Option<String>,
    root: Root,
    path: PathBuf,
}

impl ModeFile {
    /// Where it comes from: `built-in`, `pack NAME`, or a folder.
    pub fn source(&self) -> String {
        self.root.to_string()
    }

    /// Whether it is a pack's, and so may be a stranger's.
    pub fn is_foreign(&self) -> bool {
        self.root.is_foreign()
    }

    /// Its path, if it is on a disk and says what its game is.
    pub fn on_disk(&self) -> Option<PathBuf> {
        self.root.on_disk(&self.path).filter(|_| self.game.is_none())
    }

    /// The folder that all of its paths must stay in, if it may be a stranger's.
    pub(crate) fn confines(&self) -> Option<PathBuf> {
        self.root.on_disk(Path::new("")).filter(|_| self.is_foreign())
    }

    pub(crate) fn read(&self) -> Result<Document> {
        self.root.read(&self.path)
    }
}

impl SearchPath {
    /// In the order in which they count: in `scripts/GAME/modes`, at the top of a pack, or in `modes` of these games' folders.
    pub fn modes(&self, game_folders: &[PathBuf]) -> Vec<ModeFile> {
        let folders = self.folders.iter().map(|folder| Root::Folder(self.system, folder.clone()));
        let bundled = self.bundled_files.iter().filter(|(path, _)| is_yaml(path));
        let packs = self.packs.iter().map(|folder| Root::Pack(self.system, folder.clone()));
        let games = game_folders.iter().map(|folder| Root::Game(self.system, folder.clone()));
        let mut found = Vec::new();
        for root in folders.chain([Root::embedded(bundled, &Default::default())]).chain(packs).chain(games) {
            let of_game = |folder: PathBuf| {
                (folder.join("modes"), folder.file_name().map(|it| it.to_string_lossy().into_owned()))
            };
            let mut places = Vec::from_iter(root.list(Path::new("scripts")).into_iter().map(of_game));
            match root {
                Root::Pack(..) => places.push((PathBuf::new(), None)),
                Root::Game(..) => places = vec![("modes".into(), Some("../".to_owned()))],
                _ => {}
            }
            for (folder, game) in places {
                for path in root.list(&folder).into_iter().filter(|path| is_yaml(path) && root.is_file(path))
                {
                    let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
                    if game.is_some() || root.read(&path).is_ok_and(|it| names_game(&it.text)) {
                        found.push(ModeFile { name, game: game.clone(), root: root.clone(), path });
                    }
                }
            }
        }
        found
    }
}

/// Whether a path ends in `.yaml` or `.yml`, in any case.
pub fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|own| ["yaml", "yml"].iter().any(|yaml| own.eq_ignore_ascii_case(yaml)))
}

/// Whether a YAML text has the look of a match file, and not of one that merely comes along in a pack.
pub fn names_game(text: &str) -> bool {
    let starts_key = |before: &str| before.trim_end_matches([' ', '"', '\'']).ends_with(['\n', '{', ',']);
    let text = format!("\n{text}");
    text.match_indices("game").any(|(at, key)| {
        starts_key(&text[..at])
            && text[at + key.len()..].trim_start_matches([' ', '"', '\'']).starts_with(':')
    })
}
