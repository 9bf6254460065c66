//! The back end for every system but Linux, where the `gilrs` feature builds it too.

use std::collections::HashMap;

use gilrs::{Axis, Button, Event, EventType, Gilrs};

use super::state::{Pad, Report};
use cabinet_room::pad::PadButton::{self, *};
use cabinet_system::stderr::note;

pub fn listen(report: Report) {
    let mut gilrs = match Gilrs::new() {
        Ok(gilrs) => gilrs,
        Err(error) => return note(format_args!("note: playing without gamepads: {error}")),
    };
    let mut pads = HashMap::new();
    loop {
        let Some(Event { id, event, .. }) = gilrs.next_event_blocking(None) else { continue };
        let pad = pads.entry(id).or_insert_with(|| Pad::plug_in(gilrs.gamepad(id).uuid(), report.clone()));
        match event {
            EventType::ButtonChanged(own, depth, code) => {
                button(own).into_iter().for_each(|button| pad.push(code.into_u32(), button, depth))
            }
            EventType::AxisChanged(Axis::LeftStickX, at, code) => {
                pad.lean(code.into_u32(), [Left, Right], at)
            }
            EventType::AxisChanged(Axis::LeftStickY, at, code) => pad.lean(code.into_u32(), [Down, Up], at),
            EventType::Disconnected => _ = pads.remove(&id),
            _ => {}
        }
    }
}

fn button(own: Button) -> Option<PadButton> {
    Some(match own {
        Button::DPadUp => Up,
        Button::DPadDown => Down,
        Button::DPadLeft => Left,
        Button::DPadRight => Right,
        Button::South => South,
        Button::East => East,
        Button::West => West,
        Button::North => North,
        Button::LeftTrigger => LeftShoulder,
        Button::RightTrigger => RightShoulder,
        Button::LeftTrigger2 => LeftTrigger,
        Button::RightTrigger2 => RightTrigger,
        Button::Start => Start,
        Button::Select => Select,
        _ => return None,
    })
}
