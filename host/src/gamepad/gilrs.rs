//! The back end for every system but Linux, where the `gilrs` feature builds it too.

use std::collections::HashMap;

use gilrs::{Axis, Button, Event, EventType, Gamepad, Gilrs, MappingSource};

use self::Plugged::*;
use super::device::{Device, Make};
use super::layout::Source;
use super::lesson::STICK;
use super::state::{Pad, Report};
use crate::installation::home;
use cabinet_room::pad::PadButton::{self, *};
use cabinet_system::stderr::note;

enum Plugged {
    Mapped(Pad),
    Raw(Box<Device>),
}

pub fn listen(report: Report) {
    let mut gilrs = match Gilrs::new() {
        Ok(gilrs) => gilrs,
        Err(error) => return note(format_args!("note: playing without gamepads: {error}")),
    };
    let mut pads = HashMap::new();
    loop {
        let Some(Event { id, event, .. }) = gilrs.next_event_blocking(None) else { continue };
        let pad = pads.entry(id).or_insert_with(|| plug_in(gilrs.gamepad(id), &report));
        match (event, pad) {
            (EventType::Disconnected, _) => _ = pads.remove(&id),
            (EventType::ButtonChanged(own, depth, code), Mapped(pad)) => {
                button(own).into_iter().for_each(|button| pad.push(code.into_u32(), button, depth))
            }
            (EventType::AxisChanged(Axis::LeftStickX, at, code), Mapped(pad)) => {
                lean(pad, code.into_u32(), [Left, Right], at)
            }
            (EventType::AxisChanged(Axis::LeftStickY, at, code), Mapped(pad)) => {
                lean(pad, code.into_u32(), [Down, Up], at)
            }
            (EventType::ButtonChanged(_, depth, code), Raw(device)) => {
                device.hear(Source::Switch(code.into_u32()), depth)
            }
            (EventType::AxisChanged(Axis::LeftStickX, at, _), Raw(device)) => device.hear(STICK[0], at),
            (EventType::AxisChanged(Axis::LeftStickY, at, _), Raw(device)) => device.hear(STICK[1], -at),
            (EventType::AxisChanged(_, at, code), Raw(device)) => {
                device.hear(Source::Axis(code.into_u32() + 2), at)
            }
            _ => {}
        }
    }
}

/// `gilrs` has SDL's mappings, and gives no id to a pad whose layout the system knows. It only guesses at the others.
fn plug_in(gamepad: Gamepad<'_>, report: &Report) -> Plugged {
    let (pad, id) = (Pad::plug_in(gamepad.uuid(), report.clone()), u128::from_be_bytes(gamepad.uuid()));
    if id == 0 || gamepad.mapping_source() == MappingSource::SdlMappings {
        return Mapped(pad);
    }
    let make = Make {
        guid: format!("{id:032x}"),
        name: gamepad.os_name(),
        database: "",
        positions: STICK.map(|axis| (axis, 0.0)).into(),
    };
    Raw(Box::new(Device::new(pad, make, home().as_deref())))
}

/// From -1 towards the first button to 1 towards the second.
fn lean(pad: &mut Pad, source: u32, [low, high]: [PadButton; 2], position: f32) {
    let (from, to) = if position > 0.0 { (low, high) } else { (high, low) };
    pad.push(source, from, 0.0);
    pad.push(source, to, position.abs());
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
