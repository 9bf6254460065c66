//! The plugin's side of the ABI. Only [`export!`](crate::export!) should name what is here.
#![expect(unsafe_code)]

mod calls;
mod decode;
mod encode;
mod guard;

pub use calls::table;

/// Exports a [`Game`](crate::Game) from a `cdylib` crate, and defines its `CABINET_TABLE`.
///
/// The exported function is named after the library, so that several games can be linked into
/// one program. A library that holds several gives each a name of its own, in a module of its own:
/// `export!(MyGame, "my_game")`. The name of its file then picks one.
#[macro_export]
macro_rules! export {
    ($game:ty) => {
        $crate::export!($game, env!("CARGO_CRATE_NAME"));
    };
    ($game:ty, $library:expr) => {
        /// This game's side of Cabinet's ABI.
        pub static CABINET_TABLE: $crate::abi::Table = $crate::export::table::<$game>();

        #[unsafe(export_name = concat!("cabinet_plugin_", $library))]
        extern "C" fn cabinet_plugin() -> *const $crate::abi::Table {
            &raw const CABINET_TABLE
        }
    };
}
