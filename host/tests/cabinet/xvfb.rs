//! Real keys in a real window. Run with `--ignored`; they need Xvfb and xdotool.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{TestDir, assert_mentions};

/// A process that ends with the test.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// An X server of the test's own.
pub struct Display {
    pub name: String,
    _server: Running,
}

impl Display {
    pub fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-screen", "0", "1600x900x24", "-noreset"]);
        let mut server = Running::start(command.stdout(Stdio::piped()).stderr(Stdio::null()));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { name: format!(":{number}"), _server: server }
    }

    pub fn run(&self, command: &str) {
        let done =
            Command::new("timeout").arg("60").args(command.split(' ')).env("DISPLAY", &self.name).status();
        assert!(done.unwrap().success(), "{command}");
    }

    /// Opens a window and gives it the keyboard. Its standard error goes to the file `stderr`.
    pub fn open(&self, dir: &TestDir, arguments: &str, (variable, value): (&str, &str)) -> Running {
        let mut cabinet = dir.command(arguments);
        cabinet.env("DISPLAY", &self.name).env(variable, value).stdout(Stdio::null());
        let cabinet = Running::start(cabinet.stderr(File::create(dir.path("stderr")).unwrap()));
        self.run("xdotool search --sync --onlyvisible --name Cabinet windowfocus --sync sleep 0.5");
        cabinet
    }

    /// Holds keys until the trace shows the wanted buttons.
    fn play(&self, dir: &TestDir, environment: (&str, &str), keys: &str, wanted: Value) {
        let mut cabinet =
            self.open(dir, "play cervi -p human,count=5 --seed 1 --trace trace.jsonl", environment);
        self.run(&format!("xdotool {keys}"));
        let arrived = eventually(|| dir.read("trace.jsonl").contains(&format!("\"buttons\":{wanted}")));
        assert!(arrived, "{wanted} is not in the trace:\n{}", dir.read("stderr"));
        self.run("xdotool key Escape Up Return");
        assert!(cabinet.0.wait().unwrap().success());
    }
}

pub fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    (0..600).inspect(|_| std::thread::sleep(Duration::from_millis(100))).any(|_| holds())
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn keys_arrive_through_pixels_even_with_shift_held() {
    let (dir, wanted) = (TestDir::new(), json!([["left"], ["right"], ["left"], [], ["left"]]));
    Display::start().play(
        &dir,
        ("CABINET_RENDERER", "pixels"),
        "keydown n KP_End Shift_L 2 bracketleft",
        wanted,
    );
    assert!(!dir.read("stderr").contains("softbuffer"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn edited_keys_arrive_through_the_fallback_when_there_is_no_gpu() {
    let dir = TestDir::new();
    dir.write("scripts/cervi/controls.lua", "return {{left = 'q'}, {right = 'SPACE'}, {}, {}, {}}");
    Display::start().play(
        &dir,
        ("WGPU_BACKEND", "metal"),
        "keydown q space",
        json!([["left"], ["right"], [], [], []]),
    );
    assert_mentions(&dir.read("stderr"), &["softbuffer"]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn the_layout_num_lock_and_the_scale_factor_change_nothing() {
    for layout in ["cz", "de"] {
        let display = Display::start();
        display.run(&format!("setxkbmap {layout}"));
        // X's codes for Num Lock, and for the keys at 2, [ and Numpad1.
        let (keys, wanted) = ("key 77 keydown 11 34 87", json!([[], ["right"], ["left"], [], ["left"]]));
        display.play(&TestDir::new(), ("WINIT_X11_SCALE_FACTOR", "1.25"), keys, wanted);
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn keys_alone_lead_from_the_launcher_through_each_game_and_back() {
    let (dir, display) = (TestDir::new(), Display::start());
    let mut cabinet = display.open(&dir, "", ("CABINET_RENDERER", "softbuffer"));
    for (played, game) in ["bomberman", "cervi", "predator"].into_iter().enumerate() {
        display.run("xdotool key Return Return Return");
        let mut replay = None;
        assert!(eventually(|| {
            let mut kept: Vec<_> = fs::read_dir(dir.path("home/replays"))
                .into_iter()
                .flatten()
                .map(|entry| entry.unwrap().path())
                .filter(|path| path.extension().is_some_and(|it| it == "replay"))
                .collect();
            kept.sort();
            replay = kept.get(played).filter(|path| fs::metadata(path).unwrap().len() > 100).cloned();
            replay.is_some()
        }));
        display.run("xdotool key Escape Up Return Escape Right");
        assert_eq!(dir.json(&format!("replay {}", replay.unwrap().display()))["game"], game);
    }
    display.run("xdotool key Escape");
    assert!(eventually(|| cabinet.0.try_wait().unwrap().is_some_and(|status| status.success())));
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn hundreds_of_quick_resizes_never_freeze_pixels() {
    let (dir, display) = (TestDir::new(), Display::start());
    let mut cabinet = display.open(&dir, "play cervi -p veteran -p veteran", ("CABINET_RENDERER", "pixels"));
    let sizes = (0..400).map(|step| {
        format!("windowsize %1 {} {} sleep 0.0{}", 300 + step * 37 % 900, 200 + step * 53 % 600, step % 4)
    });
    display
        .run(&format!("xdotool search --onlyvisible --name Cabinet {}", sizes.collect::<Vec<_>>().join(" ")));
    display.run("xdotool key Escape Up Return");
    assert!(eventually(|| cabinet.0.try_wait().unwrap().is_some_and(|status| status.success())));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_missing_library_or_a_stale_wayland_display_is_named() {
    let (dir, display) = (TestDir::new(), Display::start());
    let play = |variables: &[(&str, &str)]| {
        let mut command = dir.command("play cervi -p rookie -p rookie --ticks 1");
        let output =
            command.env("CABINET_RENDERER", "softbuffer").envs(variables.iter().copied()).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    let (stale, x11) = (("WAYLAND_DISPLAY", "wayland-gone"), ("DISPLAY", &*display.name));
    for (variables, code) in [(&[stale][..], 1), (&[stale, x11], 0)] {
        let (status, stderr) = play(variables);
        assert!(status == Some(code) && stderr.contains("wayland-gone"), "{stderr}");
    }
    for library in ["libXcursor.so.1", "libXi.so.6", "libxkbcommon-x11.so.0"] {
        let folder = dir.write(&format!("{library}/{library}"), "").path(library);
        let (status, stderr) = play(&[x11, ("LD_LIBRARY_PATH", folder.to_str().unwrap())]);
        assert!(status == Some(1) && stderr.contains(library), "{stderr}");
    }
}
