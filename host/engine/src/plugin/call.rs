//! The host's side of one call across the ABI.
#![expect(unsafe_code)]

use std::ffi::c_void;

use anyhow::{Result, anyhow, ensure};
use cabinet_sdk::abi::{self, Code, Frame, Sink, Slice};
use cabinet_sdk::{Image, Stage};

use super::packed::Packed;

/// Makes a call that appends its output to `out`. A refusal comes back as a [`cabinet_sdk::Error`].
#[inline]
pub fn append(out: &mut Vec<u8>, call: impl FnOnce(Sink) -> Code) -> Result<()> {
    unsafe extern "C" fn write(out: *mut c_void, bytes: Slice<u8>) {
        // SAFETY: `out` is the vector below, and the plugin lends valid bytes.
        unsafe {
            (*out.cast::<Vec<u8>>()).extend_from_slice(std::slice::from_raw_parts(bytes.items, bytes.len))
        }
    }
    let start = out.len();
    match call(Sink { context: std::ptr::from_mut(out).cast(), write }) {
        abi::OK => Ok(()),
        code => Err(failure(code, Packed(out.split_off(start)))),
    }
}

#[inline]
pub fn output(call: impl FnOnce(Sink) -> Code) -> Result<Packed> {
    let mut out = Vec::new();
    append(&mut out, call).map(|()| Packed(out))
}

#[cold]
fn failure(code: Code, output: Packed) -> anyhow::Error {
    match output.decode::<cabinet_sdk::Error>() {
        Ok(refusal) if code == abi::REFUSED => refusal.into(),
        Ok(panic) => anyhow!("the game panicked: {panic}"),
        Err(_) => anyhow!("the game failed with code {code} and no message"),
    }
}

pub fn frame(image: &mut Image) -> Result<Frame> {
    let (width, height) = image.size();
    check_frame_size(width, height)?;
    Ok(Frame { pixels: image.pixels_mut().as_mut_ptr().cast(), width, height })
}

pub fn check_stage(stage: &Stage) -> Result<()> {
    let (width, height) = stage.natural_size();
    check_frame_size(width, height)?;
    ensure!(!stage.tick.is_zero(), "the game's tick takes no time");
    Ok(())
}

fn check_frame_size(width: u32, height: u32) -> Result<()> {
    let (most, sides) = (Stage::MAX_SIDE, 1..=Stage::MAX_SIDE);
    let fits = sides.contains(&width) && sides.contains(&height);
    ensure!(fits, "a frame of {width} x {height} is outside the limit of 1 x 1 to {most} x {most}");
    Ok(())
}
