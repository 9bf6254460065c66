//! The back end for Linux, which needs no library. It numbers a pad's parts as SDL does, so that its mappings fit.

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;
use std::io;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::Duration;

use evdev::{AbsInfo, AbsoluteAxisCode as Axis, Device, EventSummary, KeyCode};

use super::device::{self, Make};
use super::layout::Source;
use super::state::{Pad, Report};
use crate::installation::home;

const DEVICES: &str = "/dev/input";
const SCAN_PERIOD: Duration = Duration::from_millis(500);
const DATABASE: &str = include_str!("../../gamepads/gamecontrollerdb.txt");
const HATS: RangeInclusive<u16> = Axis::ABS_HAT0X.0..=Axis::ABS_HAT3Y.0;

pub fn listen(report: Report) {
    let (mut readers, mut others) = (HashMap::<PathBuf, JoinHandle<_>>::new(), HashSet::new());
    loop {
        let entries = std::fs::read_dir(DEVICES).into_iter().flatten().flatten();
        let present: HashSet<_> = entries
            .filter(|entry| entry.file_name().to_string_lossy().starts_with("event"))
            .map(|entry| entry.path())
            .collect();
        readers.retain(|_, reader| !reader.is_finished());
        others.retain(|path| present.contains(path));
        for path in present {
            if readers.contains_key(&path) || others.contains(&path) {
                continue;
            }
            // One that can't be opened is tried again, since permission comes a moment after the device.
            match Device::open(&path) {
                Ok(device) if is_pad(&device) => {
                    let report = report.clone();
                    readers.insert(path, std::thread::spawn(move || read(device, report)));
                }
                Ok(_) => _ = others.insert(path),
                Err(_) => {}
            }
        }
        std::thread::sleep(SCAN_PERIOD);
    }
}

fn is_pad(device: &Device) -> bool {
    device
        .supported_keys()
        .is_some_and(|keys| keys.contains(KeyCode::BTN_SOUTH) || keys.contains(KeyCode::BTN_TRIGGER))
}

/// Ends when the pad is unplugged.
fn read(mut device: Device, report: Report) -> io::Result<Infallible> {
    let keys = device.supported_keys().into_iter().flatten().map(KeyCode::code);
    let switches = numbered_switches(keys.collect());
    let ranges: HashMap<_, _> = device.get_absinfo()?.map(|(axis, range)| (axis.0, range)).collect();
    // Some hats are touchpads or triggers.
    let is_digital = |it: &AbsInfo| {
        (it.minimum(), it.maximum()) == (-1, 1) || (it.fuzz(), it.flat(), it.resolution()) == (0, 0, 0)
    };
    let axes = numbered_axes(ranges.keys().copied().collect(), |code| is_digital(&ranges[&code]));
    let position = |axis: u16, value: i32| {
        let (least, most) = (ranges[&axis].minimum() as f32, ranges[&axis].maximum() as f32);
        2.0 * (value as f32 - least) / (most - least).max(1.0) - 1.0
    };
    let id = device.input_id();
    let make = Make {
        guid: guid([id.bus_type().0, id.vendor(), id.product(), id.version()]),
        name: device.name().unwrap_or("Gamepad"),
        database: DATABASE,
        positions: axes
            .iter()
            .map(|(&axis, &source)| (source, position(axis, ranges[&axis].value())))
            .collect(),
    };
    let pad = Pad::plug_in((id.vendor(), id.product(), device.unique_name()), report);
    let mut pad = device::Device::new(pad, make, home().as_deref());
    loop {
        for event in device.fetch_events()? {
            let code = event.code();
            match event.destructure() {
                EventSummary::Key(_, _, value) if switches.contains_key(&code) => {
                    pad.hear(switches[&code], value.min(1) as f32)
                }
                EventSummary::AbsoluteAxis(_, _, value) if axes.contains_key(&code) => {
                    pad.hear(axes[&code], position(code, value))
                }
                _ => {}
            }
        }
    }
}

/// From the bus, the maker, the product and the version.
fn guid(numbers: [u16; 4]) -> String {
    numbers.map(|number| format!("{:04x}0000", number.swap_bytes())).concat()
}

/// A keyboard's keys come last.
fn numbered_switches(mut codes: Vec<u16>) -> HashMap<u16, Source> {
    codes.sort_by_key(|&code| (code < KeyCode::BTN_TRIGGER.code(), code));
    codes.into_iter().zip((0..).map(Source::Switch)).collect()
}

fn numbered_axes(mut codes: Vec<u16>, is_digital: impl Fn(u16) -> bool) -> HashMap<u16, Source> {
    codes.sort();
    let (hats, axes): (Vec<_>, Vec<_>) =
        codes.into_iter().partition(|code| HATS.contains(code) && is_digital(*code));
    hats.into_iter()
        .zip((0..).map(Source::Hat))
        .chain(axes.into_iter().zip((0..).map(Source::Axis)))
        .collect()
}

#[cfg(test)]
#[path = "evdev_tests.rs"]
mod tests;
