//! What Cabinet needs of an operating system: folders and packs, libraries, and bots that are programs.
#![expect(missing_docs, reason = "it serves Cabinet's own front ends; it is not an API")]

pub mod archive;
pub mod bot_files;
mod catalogue;
pub mod cleanup;
pub mod files;
mod installation;
mod library;
mod native;
mod own_files;
pub mod pack;
mod program;
mod recent_replays;
pub mod stderr;
mod unpacked;

pub use catalogue::Catalogue;
pub use installation::{Installation, home};
pub use native::Native;
pub use own_files::OwnFiles;
pub use program::{ProgramSettings, TimeLimits};
pub use recent_replays::RecentReplays;
pub use unpacked::Unpacked;
