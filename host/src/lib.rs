//! The Cabinet host. Each floor uses only those below it:
//!
//! | Floor | Modules |
//! |---|---|
//! | 4 | [`cli`] |
//! | 3 | [`window`], [`serve`], [`tournament`], [`playback`], [`check`], [`bench`], [`sound`] |
//! | 2 | [`matches`] |
//! | 1 | [`plugin`], [`script`] |
//! | 0 | [`content`], [`wording`] |
#![expect(missing_docs, reason = "the library serves the binary and its tests; it is not an API")]

pub mod bench;
pub mod check;
pub mod cli;
pub mod content;
pub mod matches;
pub mod picture;
pub mod playback;
pub mod plugin;
pub mod script;
pub mod serve;
pub mod sound;
pub mod tournament;
pub mod window;
pub mod wording;

/// Scripts make and drop small tables at a rate that the system's allocator spends a quarter of a
/// match on.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
