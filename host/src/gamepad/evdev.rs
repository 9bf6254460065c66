//! The back end for Linux, which follows the kernel's layout for gamepads and needs no library.

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;
use std::io;
use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::Duration;

use evdev::{AbsoluteAxisCode as Axis, Device, EventSummary, KeyCode};

use super::state::{Pad, Report};
use cabinet_room::pad::PadButton::{self, *};

const DEVICES: &str = "/dev/input";
const SCAN_PERIOD: Duration = Duration::from_millis(500);

/// A pad that the kernel takes for a joystick has numbered buttons, of which this is the usual order.
const NUMBERED: [PadButton; 10] =
    [North, East, South, West, LeftShoulder, RightShoulder, LeftTrigger, RightTrigger, Select, Start];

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
    let ranges: HashMap<_, _> =
        device.get_absinfo()?.map(|(axis, it)| (axis, (it.minimum(), it.maximum()))).collect();
    // Elsewhere these two axes are a second stick.
    let has_triggers = ranges.contains_key(&Axis::ABS_RX);
    let id = device.input_id();
    let mut pad = Pad::plug_in((id.vendor(), id.product(), device.unique_name()), report);
    loop {
        for event in device.fetch_events()? {
            let source = u32::from(event.code());
            match event.destructure() {
                EventSummary::Key(_, key, value) => {
                    button(key).into_iter().for_each(|it| pad.push(source, it, value as f32))
                }
                EventSummary::AbsoluteAxis(_, axis, value) => {
                    let (least, most) = ranges.get(&axis).copied().unwrap_or((-1, 1));
                    let share = (value as f32 - least as f32) / (most as f32 - least as f32);
                    match axis {
                        Axis::ABS_X | Axis::ABS_HAT0X => pad.lean(source, [Left, Right], 2.0 * share - 1.0),
                        Axis::ABS_Y | Axis::ABS_HAT0Y => pad.lean(source, [Up, Down], 2.0 * share - 1.0),
                        Axis::ABS_Z if has_triggers => pad.push(source, LeftTrigger, share),
                        Axis::ABS_RZ if has_triggers => pad.push(source, RightTrigger, share),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }
}

fn button(key: KeyCode) -> Option<PadButton> {
    Some(match key {
        KeyCode::BTN_DPAD_UP | KeyCode::BTN_TRIGGER_HAPPY3 => Up,
        KeyCode::BTN_DPAD_DOWN | KeyCode::BTN_TRIGGER_HAPPY4 => Down,
        KeyCode::BTN_DPAD_LEFT | KeyCode::BTN_TRIGGER_HAPPY1 => Left,
        KeyCode::BTN_DPAD_RIGHT | KeyCode::BTN_TRIGGER_HAPPY2 => Right,
        KeyCode::BTN_SOUTH => South,
        KeyCode::BTN_EAST => East,
        KeyCode::BTN_WEST => West,
        KeyCode::BTN_NORTH => North,
        KeyCode::BTN_TL => LeftShoulder,
        KeyCode::BTN_TR => RightShoulder,
        KeyCode::BTN_TL2 => LeftTrigger,
        KeyCode::BTN_TR2 => RightTrigger,
        KeyCode::BTN_START => Start,
        KeyCode::BTN_SELECT => Select,
        _ => *NUMBERED.get(usize::from(key.code().checked_sub(KeyCode::BTN_TRIGGER.code())?))?,
    })
}
