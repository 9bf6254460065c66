//! The engine in a page's Worker: JSON in, and JSON and bytes out. The other end is `web/site/worker.js`.
#![expect(unsafe_code)]

mod calls;
mod files;
mod games;
mod live;
mod remote;
mod review;
mod screen;

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};

use serde_json::json;

use self::calls::Engine;

thread_local! {
    static ENGINE: RefCell<(Engine, CString)> = RefCell::default();
}

fn main() {
    // The program checks that this is in an engine before it hands one out.
    std::hint::black_box(cabinet_bundle::BUILD);
}

/// Gives `{value}` or `{error}`, with `prints`. It lasts until the next call, as do the bytes that it points to.
///
/// # Safety
/// The call is a string that ends in a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cabinet_call(call: *const c_char) -> *const c_char {
    // SAFETY: as the caller promises.
    let call = unsafe { CStr::from_ptr(call) }.to_bytes();
    ENGINE.with_borrow_mut(|(engine, kept)| {
        let mut answer =
            match serde_json::from_slice(call).map_err(Into::into).and_then(|call| engine.answer(call)) {
                Ok(value) => json!({ "value": value }),
                Err(error) => json!({ "error": format!("{error:#}") }),
            };
        answer["prints"] = files::PAGE.take_prints().into();
        *kept = CString::new(answer.to_string()).expect("JSON has no zeros");
        kept.as_ptr()
    })
}
