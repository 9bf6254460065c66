//! A library that is rebuilt while the window is open.

use std::fs;
use std::process::Command;

use cabinet_engine::matches::Request;
use cabinet_room::controls::Key;
use serde_json::Value;

use crate::keys::Window;
use crate::support::{TestDir, assert_mentions};

struct Workshop {
    window: Window,
    library: String,
    original: Vec<u8>,
}

impl Workshop {
    fn open() -> Self {
        Self::with_mod("")
    }

    fn with_mod(text: &str) -> Self {
        let dir = TestDir::new();
        dir.write("my.lua", text);
        let request = Request { mods: vec!["HERE/my.lua".into()], ..Request::default() };
        let library = dir.library("fixture_games", "tally");
        let original = fs::read(dir.path(&library)).unwrap();
        let window = Window::open(dir, &format!("HERE/{library}"), &["eager", "eager"], request);
        Self { window, library, original }
    }

    /// Overwrites the library in place, with some of its bytes changed.
    fn rebuild(&self, old: &str, new: &str) {
        let mut bytes = self.original.clone();
        for start in memchr::memmem::find_iter(&self.original, old) {
            bytes[start..start + old.len()].copy_from_slice(new.as_bytes());
        }
        assert_ne!(bytes, self.original);
        self.window.dir.write(&self.library, bytes);
        // Apple's processors run only what is signed.
        if cfg!(target_os = "macos") {
            let mut sign = Command::new("codesign");
            assert!(
                sign.args(["--force", "--sign", "-"])
                    .arg(self.window.dir.path(&self.library))
                    .status()
                    .unwrap()
                    .success()
            );
        }
    }

    /// Plays the round out and starts the next, whose build's name it gives.
    fn next_round(&mut self) -> String {
        self.window.wait(110).tap(Key::Enter).wait(1);
        self.build()
    }

    fn build(&self) -> String {
        let view: Value =
            self.window.screen.match_().state().round().unwrap().view(None).unwrap().decode().unwrap();
        view["build"].as_str().unwrap().to_owned()
    }

    fn errors(&self) -> String {
        self.window.screen.errors().collect()
    }
}

#[test]
fn each_of_twenty_builds_plays_from_the_next_round_and_the_scores_go_on() {
    let mut workshop = Workshop::open();
    for number in 1..=20 {
        let (before, name) = (workshop.build(), format!("tally build {number:02}"));
        workshop.rebuild("tally build 00", &name);
        workshop.window.wait(30);
        assert_eq!((workshop.build(), workshop.next_round()), (before, name));
    }
    assert_eq!(workshop.window.screen.finish().unwrap().players[0].score.0, 20.0);
}

#[test]
fn a_build_brings_its_own_scripts() {
    let mut workshop = Workshop::open();
    workshop.rebuild("1 --[[each]]", "7 --[[each]]");
    workshop.next_round();
    workshop.next_round();
    assert_eq!(workshop.window.screen.finish().unwrap().players[0].score.0, 1.0 + 7.0);
}

#[test]
fn a_half_written_or_panicking_build_leaves_the_last_good_one_playing() {
    let mut workshop = Workshop::open();
    workshop.window.dir.write(&workshop.library, &workshop.original[..5000]);
    assert_eq!(workshop.next_round(), "tally build 00");
    assert_mentions(&workshop.errors(), &["truncated"]);

    workshop.rebuild("tally build 00", "tally build !!");
    assert_eq!([workshop.next_round(), workshop.next_round()], ["tally build 00"; 2]);
    assert_mentions(&workshop.errors(), &["this build is broken on purpose"]);

    workshop.rebuild("tally build 00", "tally build 01");
    assert_eq!((workshop.next_round(), workshop.errors()), ("tally build 01".into(), String::new()));
}

#[test]
fn a_build_and_a_script_that_need_each_other_are_taken_up_together() {
    let mut workshop = Workshop::with_mod("rules.panic_at = 999");
    workshop.rebuild("panic_at", "crash_at");
    workshop.next_round();
    assert_mentions(&workshop.errors(), &["panic_at"]);
    workshop.window.dir.write("my.lua", "rules.crash_at = 999");
    workshop.next_round();
    assert_eq!(
        (workshop.errors(), &workshop.window.screen.match_().rules()["crash_at"]),
        (String::new(), &999.into())
    );
}

#[test]
fn a_build_that_panics_is_dropped_even_when_a_mod_was_saved_with_it() {
    let mut workshop = Workshop::open();
    workshop.rebuild("tally build 00", "tally build !!");
    workshop.window.dir.write("my.lua", "-- saved");
    assert_eq!([workshop.next_round(), workshop.next_round()], ["tally build 00"; 2]);
}

#[test]
fn a_build_that_panics_in_drawing_is_dropped_too() {
    let mut workshop = Workshop::open();
    workshop.rebuild("tally build 00", "tally build ??");
    assert_eq!(workshop.next_round(), "tally build ??");
    workshop.window.frame();
    assert_eq!(workshop.build(), "tally build 00");
    assert_mentions(&workshop.errors(), &["draws badly"]);
}
