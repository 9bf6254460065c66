//! The Cabinet program: the front ends that stand on [`cabinet_engine`].
#![expect(missing_docs, reason = "the library serves the binary and its tests; it is not an API")]

pub mod bench;
pub mod check;
pub mod cli;
pub mod gamepad;
pub mod installation;
pub mod serve;
pub mod sound;
mod web_engine;
pub mod window;

/// Scripts make and drop small tables at a rate that the system's allocator spends a quarter of a
/// match on.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
