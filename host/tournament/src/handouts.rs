//! A student has the teacher's mods, arenas and opponents only if they were handed out, and not at the same paths.

use std::path::Path;

use cabinet_system::bot_files;

/// The game and the flags that set a match up, as a student would give them to `cabinet run`.
#[derive(Clone, Debug, Default)]
pub struct TypedSetup {
    pub words: Vec<String>,
    /// The teacher's files among them.
    pub handouts: Vec<String>,
}

impl TypedSetup {
    /// Adds a word that may be a file's path.
    pub fn add_path(&mut self, path: &Path) {
        self.words.push(as_handed_out(path));
        self.handouts.extend(self.words.last().and_then(|word| handout(word)));
    }
}

/// A name stays as it is, and a teacher's file is taken to lie beside the student's.
pub fn as_handed_out(path: &Path) -> String {
    let is_path = path.extension().is_some() || path.components().count() > 1 || bot_files::is_a_bot(path);
    let whole = std::path::absolute(path).ok().filter(|whole| is_path && whole.exists());
    whole
        .as_deref()
        .and_then(Path::file_name)
        .map_or(path.display().to_string(), |name| format!("./{}", name.display()))
}

/// The file that such a word names, if it names one.
pub fn handout(word: &str) -> Option<String> {
    word.strip_prefix("./").map(str::to_owned)
}
