//! Where this program looks for games and their files.

use std::path::PathBuf;
use std::sync::{LazyLock, OnceLock};

use cabinet_system::{Catalogue, Installation, TimeLimits};

static GIVEN_HOME: OnceLock<PathBuf> = OnceLock::new();
static PROGRAM_LIMITS: OnceLock<(Option<TimeLimits>, bool)> = OnceLock::new();

/// The games in the user's folder, those beside the program, and those inside it.
pub static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    let program_folder = std::env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
    let mut installation = Installation::usual(home(), program_folder);
    (installation.bundled_games, installation.bundled_files) =
        (cabinet_bundle::GAMES.into(), cabinet_bundle::files());
    if let Some(&limits) = PROGRAM_LIMITS.get() {
        (installation.program_settings.time, installation.program_settings.is_trusted) = limits;
    }
    Catalogue::new(installation)
});

/// The user's own folder, for their scripts, arenas, packs, plugins and settings.
pub fn home() -> Option<PathBuf> {
    GIVEN_HOME.get().cloned().or_else(cabinet_system::home)
}

/// Keeps this process out of the user's real folder, as a test must be. The first call counts.
pub fn use_as_home(folder: PathBuf) {
    GIVEN_HOME.get_or_init(|| folder);
}

/// Says what bots that are programs may do, before any game is looked for. The first call counts.
pub fn limit_programs(time: Option<TimeLimits>, are_trusted: bool) {
    PROGRAM_LIMITS.get_or_init(|| (time, are_trusted));
}
