//! The one gate that every call from the host passes.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use serde::Serialize;

use super::encode::Encoder;
use crate::abi::{Code, OK, PANICKED, REFUSED, Sink};
use crate::{Error, Result};

thread_local! {
    /// Borrowed for as long as a guarded call runs.
    static OUTPUT: RefCell<Output> = const { RefCell::new(Output(Encoder(Vec::new()))) };
    static PANIC_PLACE: Cell<String> = const { Cell::new(String::new()) };
}

/// What a call has written. It reaches the sink only if the call succeeds.
pub struct Output(Encoder);

impl Output {
    pub fn put(&mut self, value: &impl Serialize) -> Result<()> {
        value.serialize(&mut self.0)
    }

    /// Leaves out the names of fields, for data that only this build reads.
    pub fn put_compact(&mut self, value: &impl Serialize) -> Result<()> {
        rmp_serde::encode::write(&mut self.0.0, value).map_err(Error::new)
    }
}

/// Runs `call`, and hands its output, its refusal or its panic to the sink.
///
/// # Safety
///
/// The sink must be the one that the host passed to the current call.
pub unsafe fn guard(sink: Sink, call: impl FnOnce(&mut Output) -> Result<()>) -> Code {
    OUTPUT.with_borrow_mut(|output| {
        output.0.0.clear();
        let result = panic::catch_unwind(AssertUnwindSafe(|| call(output)));
        let code = match result {
            Ok(Ok(())) => OK,
            Ok(Err(refusal)) => fail(output, REFUSED, &refusal),
            Err(payload) => {
                let owned = payload.downcast_ref::<String>().map(String::as_str);
                let cause = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
                fail(output, PANICKED, &Error::new(format!("{cause}{}", PANIC_PLACE.take())))
            }
        };
        if !output.0.0.is_empty() {
            // SAFETY: the caller vouches for the sink, and the bytes outlive the write.
            unsafe { (sink.write)(sink.context, output.0.0.as_slice().into()) };
        }
        code
    })
}

#[cold]
fn fail(output: &mut Output, code: Code, error: &Error) -> Code {
    output.0.0.clear();
    // A string and a number always encode.
    let _ = output.put(error);
    code
}

/// Makes a guarded panic note its place for the host to report, in place of printing it.
pub fn quieten_panics() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| match info.location() {
            Some(place) if is_guarded() => PANIC_PLACE.set(format!(" (at {place})")),
            _ => usual(info),
        }));
    });
}

fn is_guarded() -> bool {
    OUTPUT.try_with(|output| output.try_borrow().is_err()).unwrap_or(false)
}
