//! `sounds.lua`, soundtracks, and what reaches a real sound server.

use std::f32::consts::TAU;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Result;
use cabinet::installation::CATALOGUE;
use cabinet::sound::Speaker;
use cabinet_engine::audio::Soundtrack;
use cabinet_engine::content::Kind;
use cabinet_engine::matches::{Audience, Match, Phase, Request};
use serde_json::json;

use crate::support::{self, TestDir, assert_mentions};
use crate::xvfb::{Display, Running, eventually};

const RATE: u32 = 48_000;

pub fn soundtrack(game: &str, text: &str) -> Result<Soundtrack> {
    let (dir, plugin) = (TestDir::new(), support::game(game));
    let path = dir.write("sounds.lua", text).path("sounds.lua");
    let script = plugin.content.script(Kind::GameScript, &path, Path::new(""))?;
    Soundtrack::read(&plugin.info, &script)
}

/// A round between bots, and a speaker to listen to.
struct Listener {
    match_: Match,
    soundtrack: Soundtrack,
    speaker: Speaker,
}

impl Listener {
    fn new(game: &str, soundtrack: Soundtrack, request: Request) -> Self {
        let plan = Request { seed: Some(1), ..request }
            .plan(support::game(game), Audience::Headless, &*CATALOGUE)
            .unwrap();
        let mut match_ = Match::new(plan).unwrap();
        match_.start_round().unwrap();
        Self { match_, soundtrack, speaker: Speaker::default() }
    }

    fn tick(&mut self) {
        self.match_.tick().unwrap();
        self.speaker.mix(|mixer| self.soundtrack.follow(&self.match_, mixer));
    }

    fn listen(&self, seconds: f32) -> Vec<f32> {
        let mut samples = vec![0.0; (seconds * RATE as f32) as usize];
        self.speaker.render(&mut samples, RATE);
        samples
    }
}

fn is_audible(samples: &[f32]) -> bool {
    samples.iter().any(|sample| sample.abs() > 0.02)
}

/// Whether these samples are audible, and mostly a sine of this pitch.
fn is_tone(samples: &[f32], hertz: f32) -> bool {
    let along = |wave: fn(f32) -> f32| -> f32 {
        samples.iter().zip(0..).map(|(sample, at)| sample * wave(TAU * hertz * at as f32 / RATE as f32)).sum()
    };
    let at_pitch = 2.0 * (along(f32::sin).powi(2) + along(f32::cos).powi(2)) / samples.len() as f32;
    is_audible(samples) && at_pitch > 0.8 * samples.iter().map(|sample| sample * sample).sum::<f32>()
}

#[test]
fn every_bundled_game_is_heard_and_then_falls_silent() {
    for game in ["cervi", "bomberman", "predator"] {
        let soundtrack = Soundtrack::load(&support::game(game)).unwrap();
        let mut listener =
            Listener::new(game, soundtrack, Request { ticks: Some(300), ..Request::default() });
        while listener.match_.phase() == Phase::Playing {
            listener.tick();
        }
        assert!(is_audible(&listener.listen(3.0)), "{game}");
        assert!(!is_audible(&listener.listen(1.0)), "{game}");
    }
}

#[test]
fn an_effect_sounds_in_the_ticks_of_its_event_and_no_others() {
    let text = "return {effects = {crash = {wave = 'sine', notes = 'A5', seconds = 0.02, fade = 0}}}";
    let mut listener = Listener::new("cervi", soundtrack("cervi", text).unwrap(), Request::default());
    let mut crashes = 0;
    while crashes < 2 {
        listener.tick();
        let (crashed, samples) = (!listener.match_.events().is_empty(), listener.listen(0.02));
        assert_eq!((is_audible(&samples), is_tone(&samples, 880.0)), (crashed, crashed));
        crashes += usize::from(crashed);
    }
}

#[test]
fn a_banner_and_the_end_of_a_round_each_sound_once() {
    let dir = TestDir::new();
    let script = "after(0.1, function() banner('Hey') end) after(0.2, function() banner('Hey') end)";
    dir.write("herald.lua", format!("function on.round_start() {script} end"));
    let mods = vec![dir.path("herald.lua")];
    let text = "local function beep(note) return {wave = 'sine', notes = note, seconds = 0.02, fade = 0} end
        return {effects = {banner = beep('A5'), round_end = beep('A6')}}";
    let request = Request { mods, ticks: Some(60), ..Request::default() };
    let mut listener = Listener::new("cervi", soundtrack("cervi", text).unwrap(), request);
    let mut heard = Vec::new();
    for _ in 0..60 {
        listener.tick();
        let samples = listener.listen(0.02);
        heard.extend([880.0, 1760.0].into_iter().filter(|hertz| is_tone(&samples, *hertz)));
    }
    assert_eq!(heard, [880.0, 880.0, 1760.0]);
}

#[test]
fn cervis_tune_hurries_with_the_worms_and_can_be_hushed() {
    let first_note_length = |speed: u32| {
        let start = |y| json!({"x": 50, "y": y, "degrees": 0, "speed": speed});
        let settings = vec![("starts".into(), json!([100, 200, 300, 400].map(start)))];
        let soundtrack = Soundtrack::load(&support::game("cervi")).unwrap();
        let mut listener = Listener::new("cervi", soundtrack, Request { settings, ..Request::default() });
        (0..100).for_each(|_| listener.tick());
        listener.speaker.hush();
        assert!(!is_audible(&listener.listen(1.0)));
        listener.tick();
        listener.listen(1.0).chunks(480).position(|stretch| !is_audible(stretch))
    };
    let (slow, fast) = (first_note_length(20).unwrap(), first_note_length(200).unwrap());
    assert!(0 < fast && fast * 5 < slow * 4, "{fast} hundredths of a second, against {slow}");
}

#[test]
fn a_tune_plays_on_whatever_its_tempo_function_does() {
    for body in ["error('oh')", "while true do end", "return 'fast'", "return 0/0", "return 1/0", "return -1"]
    {
        let text = format!("return {{tune = {{notes = 'A4'}}, tempo = function() {body} end}}");
        let mut listener = Listener::new("cervi", soundtrack("cervi", &text).unwrap(), Request::default());
        listener.tick();
        assert!(is_audible(&listener.listen(0.1)), "{body}");
    }
}

#[test]
fn mistakes_name_the_file_and_what_would_be_right() {
    let crash = |part: &str| format!("return {{effects = {{crash = {part}}}}}");
    for (text, expected) in [
        ("return {".into(), "sounds.lua:1"),
        ("".into(), "must return a table"),
        ("return {crash = {}}".into(), "unknown field 'crash'; valid: effects, tune, tempo"),
        ("return {{notes = 'C4'}}".into(), "valid: effects, tune, tempo"),
        ("return {effects = 3}".into(), "effects must be a table"),
        (
            "return {effects = {boom = {}}}".into(),
            "unknown event 'boom'; valid: crash, respawn, round_end, banner",
        ),
        ("return {tempo = 90}".into(), "tempo must be a function"),
        ("return {tune = {{notes = 'C4'}, {notes = 'H4'}}}".into(), "tune: part 2: 'H4' is not a note"),
        (crash("'C4'"), "effect crash: a part must be a table"),
        (crash("{wave = 'sine'}"), "it needs notes"),
        (crash("{notes = 440}"), "notes must be a string"),
        (crash("{notes = 'C4', wave = 'tuba'}"), "valid: sine, triangle, square, saw, noise"),
        (crash("{notes = 'C4', pitch = 1}"), "unknown field 'pitch'; valid: notes, wave"),
        (crash("{notes = 'C4', seconds = 0}"), "seconds must be a number from 0.01 to 5"),
        (crash("{notes = 'C4', volume = 0/0}"), "sounds.lua"),
        (crash(&format!("{{{}}}", "{notes = 'C4'},".repeat(9))), "the limit is 8"),
    ] {
        let error = soundtrack("cervi", &text).err().unwrap_or_else(|| panic!("accepted: {text}"));
        assert_mentions(&format!("{error:#}"), &["sounds.lua", expected]);
    }
    for text in ["return {}", "return {effects = {}, tune = {}}", &crash("{}")] {
        soundtrack("cervi", text).unwrap();
    }
}

/// Keeps a program to the test's own sound server, whether or not that is running.
fn confined<'a>(dir: &TestDir, command: &'a mut Command) -> &'a mut Command {
    let socket = |name| dir.path(name).display().to_string();
    let folders = ["HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "PULSE_RUNTIME_PATH"];
    command.envs(folders.map(|name| (name, dir.path(""))));
    // With no cookie, a busy server may miss who the client is, and refuse its first try.
    command.env("PULSE_COOKIE", dir.path("cookie"));
    command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", socket("no-bus")));
    command.env("PULSE_SERVER", format!("unix:{}", socket("sound")))
}

/// Bots playing Bomberman in a window, and the display that it is on.
fn play(dir: &TestDir) -> (Running, Display) {
    let display = Display::start();
    let mut cabinet = dir.command("play bomberman -p veteran,count=4 --seed 1 --trace trace.jsonl");
    cabinet.env("DISPLAY", &display.name).env("CABINET_RENDERER", "softbuffer");
    cabinet.stdout(Stdio::null()).stderr(File::create(dir.path("stderr")).unwrap());
    (Running::start(confined(dir, &mut cabinet)), display)
}

fn has_exploded(dir: &TestDir) -> bool {
    fs::read_to_string(dir.path("trace.jsonl")).is_ok_and(|trace| trace.contains("\"explode\""))
}

/// Starts a sound server, and a recorder of what it plays.
fn start_sound_server(dir: &TestDir) -> [Running; 2] {
    let mut server = Command::new("pulseaudio");
    server.args("-n --daemonize=no --exit-idle-time=-1 --realtime=no --high-priority=no".split(' '));
    server.args(["-L", "module-null-sink sink_name=nowhere rate=48000", "-L"]);
    let [socket, cookie] = ["sound", "cookie"].map(|name| dir.path(name).display().to_string());
    server.arg(format!("module-native-protocol-unix socket='{socket}' auth-cookie='{cookie}'"));
    let server = Running::start(confined(dir, &mut server).stderr(Stdio::null()));
    let answers = || confined(dir, Command::new("pactl").arg("info")).output().unwrap().status.success();
    assert!(eventually(answers), "PulseAudio didn't start");

    let mut recorder = Command::new("parec");
    recorder
        .args("-d nowhere.monitor --format=float32le --rate=48000 --channels=1 --latency-msec=20".split(' '));
    recorder.stdout(File::create(dir.path("recording")).unwrap());
    let recorder = Running::start(confined(dir, &mut recorder));
    assert!(eventually(|| !recording(dir).is_empty()), "nothing is being recorded");
    [recorder, server]
}

fn recording(dir: &TestDir) -> Vec<f32> {
    let bytes = fs::read(dir.path("recording")).unwrap();
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn an_explosion_reaches_a_null_sink_even_after_the_server_restarts() {
    let dir = TestDir::new();
    let beep = "{wave = 'sine', notes = 'A5', seconds = 0.5, fade = 0}";
    dir.write("scripts/bomberman/sounds.lua", format!("return {{effects = {{explode = {beep}}}}}"));

    let first_server = start_sound_server(&dir);
    let _playing = play(&dir);
    let assert_heard = || {
        let heard = eventually(|| recording(&dir).chunks_exact(960).any(|stretch| is_tone(stretch, 880.0)));
        assert!(heard, "no explosion was heard:\n{}", dir.read("stderr"));
    };
    assert_heard();
    assert!(!dir.read("stderr").contains("without sound"), "{}", dir.read("stderr"));
    drop(first_server);
    let _second_server = start_sound_server(&dir);
    assert_heard();
}

#[test]
#[ignore = "needs Xvfb"]
fn with_no_sound_server_the_game_plays_on_after_one_notice() {
    let dir = TestDir::new();
    let _playing = play(&dir);
    let notices = || dir.read("stderr").matches("playing without sound").count();
    assert!(eventually(|| has_exploded(&dir) && notices() > 0), "{}", dir.read("stderr"));
    assert_eq!(notices(), 1);
}
