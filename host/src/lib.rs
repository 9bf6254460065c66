//! The Cabinet host. Each floor uses only those below it:
//!
//! | Floor | Modules |
//! |---|---|
//! | 5 | [`cli`] |
//! | 4 | [`window`], [`serve`], [`tournament`], [`check`], [`mod@bench`] |
//! | 3 | [`playback`], [`sound`], [`controls`] |
//! | 2 | [`matches`] |
//! | 1 | [`script`], which uses [`plugin`] |
//! | 0 | [`content`], [`picture`], [`wording`], [`stderr`] |
#![expect(missing_docs, reason = "the library serves the binary and its tests; it is not an API")]

pub mod bench;
pub mod check;
pub mod cli;
pub mod content;
pub mod controls;
pub mod matches;
pub mod picture;
pub mod playback;
pub mod plugin;
pub mod script;
pub mod serve;
pub mod sound;
pub mod stderr;
pub mod tournament;
pub mod window;
pub mod wording;

/// Scripts make and drop small tables at a rate that the system's allocator spends a quarter of a
/// match on.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
