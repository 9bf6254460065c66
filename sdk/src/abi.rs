//! The C interface between the host and a plugin. [`export!`](crate::export!) implements it.
//!
//! # Contract
//!
//! - A library exports `const Table *cabinet_plugin_NAME(void)`, where NAME is the library's own
//!   name. The table lives for ever: the host never unloads a library.
//! - Functions are only ever appended. The host calls none that lies beyond [`Table::size`].
//! - Any thread may make a call, but never two at once on the same [`Handle`].
//! - Every pointer, and the [`Sink`], is valid only until the call returns.
//! - Structured data is MessagePack, with structs as maps. A reader ignores keys that it doesn't
//!   know. An event, a command or a query is a map of one entry: `{name: {fields}}`.
//! - Each call returns a [`Code`]. With [`OK`] the sink holds what the function's comment says.
//!   Otherwise it holds an [`Error`](crate::Error). No call unwinds.
//! - Seats count from 1.

use std::ffi::c_void;

use crate::SeenMark;

/// The version of this contract.
pub const VERSION: u32 = 1;

/// How the name of a plugin's exported function starts.
pub const SYMBOL_PREFIX: &str = "cabinet_plugin_";

/// How a call went.
pub type Code = u32;
/// The call was carried out.
pub const OK: Code = 0;
/// The call was refused, and changed nothing.
pub const REFUSED: Code = 1;
/// The game has a bug. The round may only be destroyed.
pub const PANICKED: Code = 2;

/// A round, owned by the plugin and opaque to the host.
pub type Handle = *mut c_void;

/// Items that the caller lends for one call. The pointer is never null.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Slice<T> {
    /// The first item.
    pub items: *const T,
    /// How many there are.
    pub len: usize,
}

impl<T> From<&[T]> for Slice<T> {
    fn from(items: &[T]) -> Self {
        Self { items: items.as_ptr(), len: items.len() }
    }
}

/// The caller's buffer for a call's output.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Sink {
    /// The first argument of `write`.
    pub context: *mut c_void,
    /// Appends a copy of the bytes.
    pub write: unsafe extern "C" fn(context: *mut c_void, bytes: Slice<u8>),
}

/// The host's pixels: premultiplied RGBA8, row after row with no padding.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Frame {
    /// `4 * width * height` bytes.
    pub pixels: *mut u8,
    /// From 1 to 4096.
    pub width: u32,
    /// From 1 to 4096.
    pub height: u32,
}

/// Memory that the caller lends for one call, to be written. The pointer is never null.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Buffer<T> {
    /// The first item.
    pub items: *mut T,
    /// How many there are.
    pub len: usize,
}

impl<T> From<&mut [T]> for Buffer<T> {
    fn from(items: &mut [T]) -> Self {
        Self { items: items.as_mut_ptr(), len: items.len() }
    }
}

/// An [`Observation`](crate::Observation): zeros, as many as the description's layout has.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[expect(missing_docs)]
pub struct Buffers {
    pub planes: Buffer<u8>,
    pub rays: Buffer<f32>,
    pub vector: Buffer<f32>,
}

/// The `progress` of a picture taken as the next tick falls due.
pub const FULL_PROGRESS: u32 = 1 << 16;

/// The size of the shortest table that a host must accept: the one that ends with `draw_badge`.
pub const FIRST_TABLE_SIZE: usize = 8 + 20 * size_of::<usize>();

/// All that a plugin offers. It will gain fields, so leave making one to [`export!`](crate::export!).
///
/// A function that is added after `draw_badge` must be an `Option`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Table {
    /// [`VERSION`].
    pub version: u32,
    /// The size of this table in bytes.
    pub size: u32,
    /// Writes a [`Description`](crate::description::Description).
    pub describe: unsafe extern "C" fn(out: Sink) -> Code,
    /// Checks a map of some rules, and writes all of them with the defaults filled in.
    pub rules: unsafe extern "C" fn(rules: Slice<u8>, out: Sink) -> Code,
    /// Makes a round from a [`RoundSetup`](crate::description::RoundSetup), and writes a list of warnings.
    pub create: unsafe extern "C" fn(setup: Slice<u8>, made: *mut Handle, out: Sink) -> Code,
    /// Frees a round.
    pub destroy: unsafe extern "C" fn(round: Handle, out: Sink) -> Code,
    /// Writes the [`Stage`](crate::Stage).
    pub stage: unsafe extern "C" fn(round: Handle, out: Sink) -> Code,
    /// Seats a [`Player`](crate::Player).
    pub join: unsafe extern "C" fn(round: Handle, seat: u16, player: Slice<u8>, out: Sink) -> Code,
    /// Empties a seat.
    pub leave: unsafe extern "C" fn(round: Handle, seat: u16, out: Sink) -> Code,
    /// Carries out a command, and writes its events one after another.
    pub command: unsafe extern "C" fn(round: Handle, command: Slice<u8>, out: Sink) -> Code,
    /// Advances a tick with these buttons by seat, and writes its events one after another.
    pub tick: unsafe extern "C" fn(round: Handle, held: Slice<u32>, out: Sink) -> Code,
    /// Writes the [`Places`](crate::Places), or nothing while the round goes on.
    pub outcome: unsafe extern "C" fn(round: Handle, out: Sink) -> Code,
    /// Sets `alive` to 1 if the seat is still in the round, else to 0.
    pub alive: unsafe extern "C" fn(round: Handle, seat: u16, alive: *mut u8, out: Sink) -> Code,
    /// Writes a seat's [`Status`](crate::Status).
    pub status: unsafe extern "C" fn(round: Handle, seat: u16, out: Sink) -> Code,
    /// Writes a seat's view as a map; seat 0 is a spectator.
    pub view: unsafe extern "C" fn(round: Handle, seat: u16, out: Sink) -> Code,
    /// Writes the answer to a query, and sets its [`Cost`](crate::Cost).
    pub query:
        unsafe extern "C" fn(round: Handle, seat: u16, query: Slice<u8>, cost: *mut u64, out: Sink) -> Code,
    /// Makes an exact copy.
    pub copy: unsafe extern "C" fn(round: Handle, made: *mut Handle, out: Sink) -> Code,
    /// Makes a copy with all that the seat can't see drawn afresh.
    pub imagine:
        unsafe extern "C" fn(round: Handle, seat: u16, seed: u64, made: *mut Handle, out: Sink) -> Code,
    /// Writes the whole state, in a form that only this build's `restore` need read.
    pub save: unsafe extern "C" fn(round: Handle, out: Sink) -> Code,
    /// Makes a round from what `save` wrote.
    pub restore: unsafe extern "C" fn(state: Slice<u8>, made: *mut Handle, out: Sink) -> Code,
    /// Fills the frame with the stage, as seen by any of `eyes`, or by a spectator with none.
    pub draw:
        unsafe extern "C" fn(round: Handle, eyes: Slice<u16>, progress: u32, frame: Frame, out: Sink) -> Code,
    /// Paints the icon of the badge with this UTF-8 name over the frame.
    pub draw_badge: unsafe extern "C" fn(name: Slice<u8>, frame: Frame, out: Sink) -> Code,
    /// Sets `seen` to 1 if the point is free of the seat's fog, else to 0. Without it, every point is.
    pub sees: Option<
        unsafe extern "C" fn(round: Handle, seat: u16, x: f32, y: f32, seen: *mut u8, out: Sink) -> Code,
    >,
    /// Fills in what a living seat sees. It is called only if the description has an `observation`.
    pub observe: Option<
        unsafe extern "C" fn(
            round: Handle,
            seat: u16,
            marks: Slice<SeenMark>,
            into: *const Buffers,
            out: Sink,
        ) -> Code,
    >,
    /// Sets `rank` to how safe it is for a living seat to choose these buttons at so many thinks.
    pub safety: Option<
        unsafe extern "C" fn(
            round: Handle,
            seat: u16,
            held: u32,
            thinks: u32,
            rank: *mut u8,
            out: Sink,
        ) -> Code,
    >,
    /// Sets `fog` to 1 if a seat's picture may now show less than a spectator's, else to 0. Without
    /// it, a game has fog if it has secrets.
    pub has_fog: Option<unsafe extern "C" fn(round: Handle, fog: *mut u8, out: Sink) -> Code>,
    /// As `draw`, for one [`Layer`](crate::Layer) over those before it, and without the living pieces of `skinned`.
    pub draw_layer: Option<
        unsafe extern "C" fn(
            round: Handle,
            eyes: Slice<u16>,
            progress: u32,
            layer: u8,
            skinned: Slice<u16>,
            frame: Frame,
            out: Sink,
        ) -> Code,
    >,
    /// Writes a list of [`Figure`](crate::Figure)s, or nothing to leave them to the host.
    pub figures:
        Option<unsafe extern "C" fn(round: Handle, eyes: Slice<u16>, progress: u32, out: Sink) -> Code>,
    /// As `alive`, for each seat from the first. It only saves time.
    pub alive_all: Option<unsafe extern "C" fn(round: Handle, alive: Buffer<u8>, out: Sink) -> Code>,
    /// As `observe` with no marks, into an equal part of each array for each of `seats`. A 0 leaves its part alone.
    pub observe_all: Option<
        unsafe extern "C" fn(round: Handle, seats: Slice<u16>, into: *const Buffers, out: Sink) -> Code,
    >,
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use super::*;

    macro_rules! offsets {
        ($($function:ident)*) => { [$(offset_of!(Table, $function)),*] };
    }

    #[test]
    fn the_layout_never_changes() {
        let word = size_of::<usize>();
        let functions = offsets!(describe rules create destroy stage join leave command tick outcome alive status
            view query copy imagine save restore draw draw_badge);
        assert_eq!(offsets!(version size), [0, 4]);
        assert_eq!(functions.to_vec(), (8..FIRST_TABLE_SIZE).step_by(word).collect::<Vec<_>>());
        assert_eq!(
            offsets!(sees observe safety has_fog draw_layer figures alive_all observe_all),
            [0, 1, 2, 3, 4, 5, 6, 7].map(|later| FIRST_TABLE_SIZE + later * word)
        );
        assert_eq!((size_of::<SeenMark>(), size_of::<Buffers>()), (20, 6 * word));
        assert_eq!((offset_of!(Slice<u8>, len), offset_of!(Sink, write)), (word, word));
        assert_eq!((offset_of!(Frame, width), offset_of!(Frame, height)), (word, word + 4));
        assert_eq!((VERSION, OK, REFUSED, PANICKED), (1, 0, 1, 2));
    }
}
