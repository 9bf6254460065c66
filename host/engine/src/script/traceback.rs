//! Where a script is, in its own files.
#![expect(unsafe_code)]

use std::ffi::{CStr, c_char, c_int};

use mlua::Lua;
use mlua::ffi::{self, lua_State};

use super::gauge::add_work;
use crate::wording::shortened;

const DEEPEST_LEVEL: c_int = 48;
const MOST_FRAMES: usize = 10;
const FRAME_COST: u64 = 5;

unsafe extern "C" {
    fn cabinet_last_return(thread: *mut lua_State, line: &mut c_int) -> *const c_char;
}

/// The calls that are under way, the innermost first. A recursion shows once.
#[derive(Debug, Default)]
pub struct Traceback(Vec<Frame>);

#[derive(Debug, PartialEq)]
struct Frame {
    place: String,
    function: Option<String>,
}

impl Traceback {
    /// For a native function to call.
    pub fn of(lua: &Lua) -> Self {
        // SAFETY: it is the thread that is running.
        unsafe { Self::of_thread(lua.state()) }
    }

    /// # Safety
    ///
    /// The thread must be live. It may be out of memory, or about to unwind.
    pub unsafe fn of_thread(thread: *mut lua_State) -> Self {
        let mut frames = Vec::new();
        // SAFETY: zeros are a valid record. These fields are filled in with no allocation.
        unsafe {
            let mut call: ffi::lua_Debug = std::mem::zeroed();
            for level in 0..DEEPEST_LEVEL {
                if frames.len() == MOST_FRAMES || ffi::lua_getstack(thread, level, &mut call) == 0 {
                    break;
                }
                add_work(FRAME_COST);
                ffi::lua_getinfo(thread, c"Sl".as_ptr(), &mut call);
                if let Some(place) = place(call.source, call.currentline) {
                    ffi::lua_getinfo(thread, c"n".as_ptr(), &mut call);
                    frames.push(Frame { place, function: text(call.name).map(|name| shortened(&name, 60)) });
                    frames.dedup_by(|outer, inner| outer.place == inner.place);
                }
            }
        }
        Self(frames)
    }

    /// The innermost file and line.
    pub fn place(&self) -> Option<&str> {
        self.0.first().map(|frame| frame.place.as_str())
    }

    /// For `debug.traceback`, from this level of the script's own.
    pub fn as_lua_words_it(&self, level: i64) -> String {
        let lines = self.lines().skip(level.max(1) as usize - 1);
        lines.fold("stack traceback:".to_owned(), |text, line| format!("{text}\n\t{line}"))
    }

    /// Adds a line for each call that led to the place that the message starts with.
    pub fn add_to(&self, message: String) -> String {
        let is_named = self.place().is_some_and(|place| message.starts_with(&format!("{place}:")));
        self.lines().skip(is_named.into()).fold(message, |message, line| format!("{message}\n  from {line}"))
    }

    fn lines(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|Frame { place, function }| match function {
            Some(name) => format!("{place}: in function '{name}'"),
            None => place.clone(),
        })
    }
}

/// The file and line of the `return` that ended the latest call into the state, if it is the script's own.
pub fn last_return(lua: &Lua) -> Option<String> {
    let mut line = 0;
    // SAFETY: the state is live, and the name is read before it runs again.
    unsafe { place(cabinet_last_return(lua.state(), &mut line), line) }
}

unsafe fn place(chunk: *const c_char, line: c_int) -> Option<String> {
    // SAFETY: the caller's promise, as for `text`.
    Some(format!("{}:{line}", unsafe { text(chunk) }?.strip_prefix('@').filter(|_| line > 0)?))
}

unsafe fn text(pointer: *const c_char) -> Option<String> {
    // SAFETY: the caller passes null or a C string.
    let bytes = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_bytes())?;
    add_work(bytes.len() as u64 / 64);
    Some(String::from_utf8_lossy(bytes).into_owned())
}
