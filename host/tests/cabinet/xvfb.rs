//! Real keys in a real window. Run with `--ignored`; they need Xvfb and xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Desk, assert_mentions};

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// Plays until the trace shows the wanted buttons, and gives what went to standard error.
fn play(desk: &Desk, environment: (&str, &str), keys: &str, wanted: Value) -> String {
    let xvfb = Command::new("Xvfb")
        .args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut xvfb = Running(xvfb.expect("Xvfb is installed"));
    let number = BufReader::new(xvfb.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let display = format!(":{number}");
    let xdotool = |words: &str| {
        let done = Command::new("timeout")
            .args(["60", "xdotool"])
            .args(words.split(' '))
            .env("DISPLAY", &display)
            .status();
        assert!(done.unwrap().success(), "xdotool {words}");
    };

    let mut cabinet = desk.command("play cervi -p human,count=5 --seed 1 --trace trace.jsonl");
    cabinet.env("DISPLAY", &display).env(environment.0, environment.1).stdout(Stdio::null());
    let mut cabinet =
        Running(cabinet.stderr(std::fs::File::create(desk.path("stderr")).unwrap()).spawn().unwrap());
    xdotool("search --sync --onlyvisible --name Cabinet windowfocus --sync");
    xdotool(&format!("sleep 0.5 keydown {keys}"));
    let arrived = (0..600).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        desk.read("trace.jsonl").contains(&format!("\"buttons\":{wanted}"))
    });
    assert!(arrived, "{wanted} is not in the trace:\n{}", desk.read("stderr"));
    xdotool("key Escape sleep 0.2 key Escape");
    assert!(cabinet.0.wait().unwrap().success());
    desk.read("stderr")
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn keys_arrive_through_pixels_even_with_shift_held() {
    let wanted = json!([["left"], ["right"], ["left"], [], ["left"]]);
    let stderr = play(&Desk::new(), ("CABINET_RENDERER", "pixels"), "n KP_End Shift_L 2 bracketleft", wanted);
    assert!(!stderr.contains("softbuffer"), "{stderr}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn edited_keys_arrive_through_the_fallback_when_there_is_no_gpu() {
    let desk = Desk::new();
    desk.write("scripts/cervi/controls.lua", "return {{left = 'q'}, {right = 'SPACE'}, {}, {}, {}}");
    let stderr = play(&desk, ("WGPU_BACKEND", "metal"), "q space", json!([["left"], ["right"], [], [], []]));
    assert_mentions(&stderr, &["softbuffer"]);
}
