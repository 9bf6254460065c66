//! Windows gives a program that is started by a double click a console, which nobody wants.
//!
//! Cabinet stays a console program all the same, since a terminal waits for no other kind.
#![expect(unsafe_code)]

use std::ptr;

use anyhow::Result;
use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};
use windows_sys::w;

/// Closes a console that is Cabinet's alone, and then shows an error in a box.
pub fn without_own_console(work: impl FnOnce() -> Result<()>) -> Result<()> {
    // SAFETY: there is room for one id, and `std` writes to a console that has gone without harm.
    let was_own = unsafe { GetConsoleProcessList(&mut 0, 1) == 1 && FreeConsole() != 0 };
    work().inspect_err(|error| {
        if was_own {
            let text: Vec<u16> = format!("{error:#}\0").encode_utf16().collect();
            // SAFETY: both texts end in a zero.
            unsafe { MessageBoxW(ptr::null_mut(), text.as_ptr(), w!("Cabinet"), MB_ICONERROR) };
        }
    })
}
