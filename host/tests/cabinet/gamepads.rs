//! Gamepads, through synthetic events and through a recorded device.

use std::process::Command;

use cabinet::window::{Input, Screen};
use cabinet_engine::matches::Request;
use cabinet_room::controls::Key::{self, Enter};
use cabinet_room::pad::PadButton::{self, *};
use cabinet_room::pad::{PadEvent, PadId, PadInput};
use serde_json::json;

use crate::keys::Window;
use crate::launcher::Evening;
use crate::support::{PROGRAM, TestDir, repository};
use crate::xvfb::Display;

fn pad(id: u32, event: PadEvent) -> Input {
    Input::Pad(PadInput { id: PadId(id), model: u64::from(id % 10), event })
}

fn tap<'a>(evening: &'a mut Evening, id: u32, buttons: &[PadButton]) -> &'a mut Evening {
    for &button in buttons {
        evening.give(pad(id, PadEvent::Pressed(button))).give(pad(id, PadEvent::Released(button)));
    }
    evening
}

#[test]
fn pads_alone_join_choose_a_game_and_stay_in_for_the_next() {
    let mut evening = Evening::at(&TestDir::new());
    tap(&mut evening, 1, &[South, Right, South]);
    tap(&mut evening, 2, &[Start]);
    assert_eq!(tap(&mut evening, 1, &[Start]).names()[..2], ["Pad 1", "Pad 2"]);
    evening.give(pad(2, PadEvent::Pressed(RightShoulder))).wait(13);
    assert_eq!(evening.match_().state().held()[..2].iter().map(|held| held.0).collect::<Vec<_>>(), [0, 2]);
    tap(&mut evening, 2, &[Start, Up, South, East, Left, South, South]);
    assert_eq!(
        (&*evening.match_().plan().plugin.info.name, &evening.names()[..2]),
        ("bomberman", &["Pad 1", "Pad 2"].map(String::from)[..])
    );
}

#[test]
fn unplugging_pauses_and_plugging_in_again_gets_the_seat_back() {
    let mut evening = Evening::at(&TestDir::new());
    tap(evening.keys(&[Enter]), 1, &[South]).keys(&[Enter, Enter]).wait(1);
    let ticks = evening.give(pad(1, PadEvent::Unplugged)).match_().state().ticks();
    assert_eq!(evening.wait(4).give(pad(11, PadEvent::Plugged)).wait(1).match_().state().ticks(), ticks);
    tap(&mut evening, 11, &[South]).give(pad(11, PadEvent::Pressed(Down))).wait(1);
    assert_eq!((evening.match_().state().held()[1].0, evening.names().len()), (2, 4));
}

#[test]
fn in_a_given_match_a_pad_shares_a_humans_seat_and_an_old_plugin_gets_buttons() {
    let dir = TestDir::new();
    let library = dir.library("fixture_games", "tally");
    assert_eq!(dir.json(&format!("list {library}"))["pad"], json!({"hold": ["South"], "fire": ["East"]}));
    let mut window = Window::open(dir, &format!("HERE/{library}"), &["eager", "human"], Request::default());
    for input in
        [pad(1, PadEvent::Pressed(North)), Input::Pressed(Key::Enter), pad(1, PadEvent::Pressed(South))]
    {
        window.screen.input(input).unwrap();
    }
    assert_eq!(window.wait(2).screen.match_().state().held()[1].0, 1);
}

#[test]
fn mistakes_in_the_controls_are_named() {
    let dir = TestDir::new();
    for (pad, expected) in [
        ("{left = 'Z'}", "unknown gamepad button 'Z'"),
        ("{left = 'Start'}", "keeps 'Start'"),
        ("{left = 'a', right = 'south'}", "bound twice"),
        ("{jump = 'A'}", "unknown button 'jump'"),
        ("'A'", "write pad ="),
    ] {
        dir.write("own.lua", format!("return {{ pad = {pad} }}"));
        dir.refuses("run cervi --controls own.lua", &["own.lua", expected]);
    }
    dir.refuses("play cervi -p human,keys=1 -p human,keys=1", &["seats 1 and 2", "keys=1"]);
}

#[test]
#[ignore = "needs Xvfb and umockdev"]
fn a_recorded_device_steers_by_its_stick_and_its_dpad() {
    let (dir, display) = (TestDir::new(), Display::start());
    let file =
        |kind: &str| repository().join("host/tests/gamepad/pad").with_extension(kind).display().to_string();
    let mut command = Command::new("umockdev-run");
    command.args(["-d", &file("umockdev"), "-i", &format!("/dev/input/event5={}", file("ioctl"))]);
    command.args(["-e", &format!("/dev/input/event5={}", file("events")), "--"]).arg(&*PROGRAM);
    command
        .args("play predator -p human --set moves_per_second=10 --ticks 150 --trace trace.jsonl".split(' '));
    command.envs(dir.command("").get_envs().filter_map(|(name, value)| Some((name, value?))));
    command.current_dir(dir.path("")).env("DISPLAY", &display.name).env("CABINET_RENDERER", "softbuffer");
    assert!(command.output().unwrap().status.success());
    let mut held: Vec<_> =
        dir.lines("trace.jsonl").into_iter().map(|line| line["buttons"][0].clone()).collect();
    held.retain(|buttons| *buttons != json!([]));
    held.dedup();
    assert_eq!(held, [json!(["left"]), json!(["right"])]);
}
