use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::bot::{BotSource, ProgramRequest};
use crate::plugin::Plugin;

/// Finds the code that the engine can't read for itself: games, and bots that are not in Lua.
pub trait Loader: Sync {
    /// The game of this name, or at this path.
    fn game(&self, wanted: &Path) -> Result<Arc<Plugin>>;

    /// The game as its files now are, if they have changed since it was loaded.
    fn rebuilt(&self, _game: &Plugin) -> Result<Option<Arc<Plugin>>> {
        Ok(None)
    }

    /// The bot at a path, unless it may be in Lua.
    fn program(&self, _request: ProgramRequest<'_>) -> Result<Option<Arc<dyn BotSource>>> {
        Ok(None)
    }
}
