//! Simulated pads, with the codes that their drivers report.

use std::path::Path;
use std::sync::{Arc, mpsc};

use cabinet_room::pad::PadButton::{self, *};
use cabinet_room::pad::PadEvent;

use super::super::state::PadNews;
use super::*;

struct Simulated {
    device: device::Device,
    switches: HashMap<u16, Source>,
    axes: HashMap<u16, Source>,
    news: mpsc::Receiver<PadNews>,
    question: Option<String>,
}

const HAT_X: u16 = 16;
const HAT_Y: u16 = 17;
const XBOX_KEYS: [u16; 11] = [0x130, 0x131, 0x133, 0x134, 0x136, 0x137, 0x13a, 0x13b, 0x13c, 0x13d, 0x13e];

impl Simulated {
    /// Axis 5 is a trigger.
    fn new(id: [u16; 4], keys: impl IntoIterator<Item = u16>, axes: &[u16], home: Option<&Path>) -> Self {
        let (switches, axes) = (
            numbered_switches(Vec::from_iter(keys)),
            numbered_axes([axes, &[HAT_X, HAT_Y]].concat(), |_| true),
        );
        let positions =
            axes.iter().map(|(&code, &source)| (source, if code == 5 { -1.0 } else { 0.02 })).collect();
        let (sender, news) = mpsc::channel();
        let pad = Pad::plug_in(id, Arc::new(move |news| _ = sender.send(news)));
        let device = device::Device::new(
            pad,
            Make { guid: guid(id), name: "A, B", database: DATABASE, positions },
            home,
        );
        Self { device, switches, axes, news, question: None }
    }

    /// What that presses. Codes from 0x100 on are keys.
    fn work(&mut self, moves: &[(u16, f32)]) -> Vec<PadButton> {
        for (code, position) in moves {
            self.device.hear(*self.axes.get(code).or(self.switches.get(code)).unwrap(), *position);
        }
        let pressed = self.news.try_iter().filter_map(|news| match news {
            PadNews::Input(input) => {
                if let PadEvent::Pressed(button) = input.event {
                    Some(button)
                } else {
                    None
                }
            }
            PadNews::Question(_, question) => (self.question = question, None).1,
        });
        pressed.collect()
    }

    fn tap(&mut self, codes: &[u16]) -> Vec<PadButton> {
        self.work(&Vec::from_iter(codes.iter().flat_map(|&code| [(code, 1.0), (code, 0.0)])))
    }
}

#[test]
fn an_xbox_pads_x_is_on_the_left_in_any_version_and_a_tremble_changes_nothing() {
    for version in [0x114, 0x7777] {
        let mut pad = Simulated::new([3, 0x45e, 0x28e, version], XBOX_KEYS, &[0, 1, 2, 3, 4, 5], None);
        assert_eq!(
            pad.tap(&[0x130, 0x131, 0x133, 0x134, 0x13b, 5, HAT_Y]),
            [South, East, West, North, Start, RightTrigger, Down]
        );
        assert_eq!(
            pad.work(&[(0, 0.45), (0, 0.6), (0, 0.45), (0, 0.6), (HAT_X, 1.0), (0, 0.0), (HAT_X, -1.0)]),
            [Right, Left]
        );
    }
}

#[test]
fn a_bluetooth_xbox_pads_triggers_are_its_gas_and_its_brake() {
    let mut pad = Simulated::new([5, 0x45e, 0xb13, 0x509], 0x130..=0x13e, &[0, 1, 2, 5, 9, 10], None);
    assert_eq!(pad.tap(&[10, 9, 2, 5, 0x133, 0x134]), [LeftTrigger, RightTrigger, West, North]);
}

#[test]
fn a_playstation_pad_and_a_generic_one_go_by_position() {
    let keys = XBOX_KEYS.into_iter().chain([0x138, 0x139]);
    let mut sony = Simulated::new([3, 0x54c, 0x9cc, 0x8111], keys, &[0, 1, 2, 3, 4, 5], None);
    assert_eq!(sony.tap(&[0x130, 0x131, 0x133, 0x134]), [South, East, North, West]);
    // A Logitech Dual Action, whose first button is the left one.
    let mut generic = Simulated::new([3, 0x46d, 0xc216, 0x111], 0x120..=0x12b, &[0, 1, 2, 5], None);
    assert_eq!(generic.tap(&[0x120, 0x121, 0x122, 0x123, 0x129]), [West, South, East, North, Start]);
}

#[test]
fn a_pad_that_nobody_knows_is_learnt_once() {
    let home = tempfile::tempdir().unwrap();
    let plug_in = || Simulated::new([3, 0xfffe, 1, 1], 0x120..=0x12b, &[0, 1, 5], Some(home.path()));
    let mut pad = plug_in();
    assert_eq!((pad.work(&[(0, 0.1)]), &pad.question), (vec![], &None));
    assert_eq!((pad.tap(&[0x120]), pad.question.as_deref()), (vec![], Some("New gamepad: press up")));
    pad.work(&[(HAT_Y, -1.0), (HAT_Y, 1.0), (HAT_Y, 0.0), (HAT_Y, 1.0), (HAT_Y, 0.0)]);
    pad.work(&[(HAT_X, -1.0), (HAT_X, 0.0), (HAT_X, 1.0), (HAT_X, 0.0)]);
    // It has no left trigger, and its right one is a switch too.
    pad.tap(&[0x123, 0x122, 0x121, 0x120, 0x124, 0x125, 0x123]);
    pad.work(&[(5, 0.0), (0x127, 1.0), (5, 1.0), (0x127, 0.0), (5, -1.0)]);
    assert_eq!((pad.tap(&[0x129, 0x128]), &pad.question), (vec![], &None));
    for mut pad in [pad, plug_in()] {
        assert_eq!(
            pad.tap(&[0x123, 0x120, 0x128, 5, HAT_X, 1]),
            [South, North, Select, RightTrigger, Right, Down]
        );
    }
}
