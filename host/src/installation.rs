//! Where this program looks for games and their files.

use std::path::PathBuf;
use std::sync::{LazyLock, OnceLock};

use cabinet_engine::Installation;
use cabinet_engine::plugin::Catalogue;
use cabinet_engine::program::Terms;

static GIVEN_HOME: OnceLock<PathBuf> = OnceLock::new();
static PROGRAM_TERMS: OnceLock<Terms> = OnceLock::new();

/// The games in the user's folder, those beside the program, and those inside it.
pub static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    let program_folder = std::env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
    let program_terms = PROGRAM_TERMS.get().cloned().unwrap_or_default();
    Catalogue::new(Installation { program_terms, ..cabinet_bundle::installation(home(), program_folder) })
});

/// The user's own folder, for their scripts, arenas, packs, plugins and settings.
pub fn home() -> Option<PathBuf> {
    GIVEN_HOME.get().cloned().or_else(cabinet_bundle::home)
}

/// Keeps this process out of the user's real folder, as a test must be. The first call counts.
pub fn use_as_home(folder: PathBuf) {
    GIVEN_HOME.get_or_init(|| folder);
}

/// Says what bots that are programs may do, before any game is looked for. The first call counts.
pub fn set_program_terms(terms: Terms) {
    PROGRAM_TERMS.get_or_init(|| terms);
}
