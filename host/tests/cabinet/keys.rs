//! The window's behaviour, through synthetic events and with no display.

use std::time::Duration;

use cabinet::installation::CATALOGUE;
use cabinet::sound::Speaker;
use cabinet::window::{AppContext, Flow, Input, MatchScreen, Screen};
use cabinet_engine::matches::{Audience, Match, Request};
use cabinet_room::controls::{Controls, Key};
use cabinet_sdk::Image;
use serde_json::{Value, json};

use crate::support::{TestDir, assert_mentions};

const TICK: Duration = Duration::from_millis(10);

pub struct Window {
    pub screen: MatchScreen,
    pub dir: TestDir,
}

impl Window {
    /// `HERE` in a player or a mod stands for the test's folder.
    pub fn open(dir: TestDir, game: &str, players: &[&str], request: Request) -> Self {
        let here = |text: &str| text.replace("HERE", dir.path("").to_str().unwrap());
        let players = players.iter().map(|player| here(player).parse().unwrap()).collect();
        let file = |name: &std::path::PathBuf| here(name.to_str().unwrap()).into();
        let (mods, arena) = (request.mods.iter().map(file).collect(), request.arena.as_ref().map(file));
        let plan = Request { players, mods, arena, seed: Some(1), ..request }
            .plan(CATALOGUE.find(here(game)).unwrap(), Audience::Window, &*CATALOGUE)
            .unwrap();
        let controls = Controls::load(&plan.plugin, None).unwrap();
        let mut match_ = Match::new(plan).unwrap();
        match_.trace_to(cabinet_system::files::output(&dir.path("trace.jsonl")).unwrap());
        Self {
            screen: MatchScreen::new(
                match_,
                &controls,
                AppContext::new(Some(dir.path("")), Speaker::default()),
            )
            .unwrap(),
            dir,
        }
    }

    fn cervi(players: &[&str]) -> Self {
        Self::open(TestDir::new(), "cervi", players, Request::default())
    }

    fn hold(&mut self, key: Key) -> &mut Self {
        self.screen.input(Input::Pressed(key)).unwrap();
        self
    }

    pub fn tap(&mut self, key: Key) -> &mut Self {
        self.hold(key).screen.input(Input::Released(key)).unwrap();
        self
    }

    /// Lets hundredths of a second pass.
    pub fn wait(&mut self, hundredths: u32) -> &mut Self {
        (0..hundredths).for_each(|_| _ = self.screen.update(TICK).unwrap());
        self
    }

    pub fn tick(&self) -> u64 {
        self.screen.match_().state().ticks()
    }

    pub fn frame(&mut self) -> Image {
        let mut frame = Image::new(800, 600);
        self.screen.draw(&mut frame).unwrap();
        frame
    }

    fn buttons(&mut self) -> Vec<Value> {
        self.screen.finish().unwrap();
        self.dir.lines("trace.jsonl").into_iter().map(|line| line["buttons"].clone()).collect()
    }
}

#[test]
fn all_sixteen_worm_keys_arrive_at_once() {
    use Key::*;
    let mut window = Window::cervi(&["human,count=8"]);
    for key in [KeyN, KeyM, Digit1, Digit2, BracketLeft, BracketRight, KeyS, KeyD] {
        window.hold(key);
    }
    for key in [Numpad1, Numpad2, NumpadAdd, NumpadSubtract, ArrowLeft, ArrowRight, Digit6, Digit7] {
        window.hold(key);
    }
    assert_eq!(window.tap(Enter).wait(1).buttons(), [json!(vec![["left", "right"]; 8])]);
}

#[test]
fn a_key_held_in_the_countdown_steers_from_the_first_tick_and_a_tap_there_does_not() {
    let mut window = Window::cervi(&["human", "human"]);
    assert_eq!(window.hold(Key::KeyN).tap(Key::Digit1).wait(300).tick(), 0);
    assert_eq!(window.wait(1).buttons(), [json!([["left"], []])]);
}

#[test]
fn a_lone_human_may_use_any_set_and_others_the_one_they_ask_for() {
    let mut alone = Window::cervi(&["human", "rookie"]);
    assert_eq!(alone.tap(Key::Enter).hold(Key::ArrowRight).wait(1).buttons()[0][0], json!(["right"]));
    let mut pair = Window::cervi(&["human", "human,keys=1"]);
    assert_eq!(
        pair.tap(Key::Enter).hold(Key::KeyN).hold(Key::Digit2).wait(1).buttons(),
        [json!([["right"], ["left"]])]
    );
}

#[test]
fn a_tap_between_ticks_counts_once_and_so_does_a_held_one_shot() {
    let dir = TestDir::new();
    let game = format!("HERE/{}", dir.library("fixture_games", "tally"));
    let mut window = Window::open(dir, &game, &["human", "human"], Request::default());
    window.tap(Key::Enter).tap(Key::KeyH).wait(2).hold(Key::Space).wait(2).tap(Key::KeyF).wait(1);
    let first_seat: Value = window.buttons().iter().map(|held| held[0].clone()).collect();
    assert_eq!(first_seat, json!([["hold"], [], ["fire"], [], ["fire"]]));
}

#[test]
fn losing_focus_pauses_and_lets_go() {
    let mut window = Window::cervi(&["human", "human"]);
    window.tap(Key::Enter).hold(Key::KeyN).wait(1).screen.input(Input::FocusLost).unwrap();
    assert_eq!(window.wait(50).screen.update(TICK).unwrap(), Flow::Rest);
    assert_eq!(window.tap(Key::Enter).wait(1).buttons(), [json!([["left"], []]), json!([[], []])]);
}

#[test]
fn the_frame_rate_changes_nothing() {
    let report = |rate: u32| {
        let request = Request { ticks: Some(90), ..Request::default() };
        let mut window = Window::open(TestDir::new(), "cervi", &["human", "veteran"], request);
        window.hold(Key::KeyM);
        while window.screen.update(Duration::from_secs(1) / rate).unwrap() != Flow::Close {}
        window.screen.finish().unwrap()
    };
    assert_eq!([report(30), report(144)], [report(60), report(60)]);
}

#[test]
fn each_seat_keeps_its_own_options_when_its_bot_is_saved() {
    let dir = TestDir::new();
    dir.write("my.lua", "options { turn = 'left' } function think() end");
    let mut window =
        Window::open(dir, "cervi", &["HERE/my.lua,set.turn=right", "HERE/my.lua"], Request::default());
    window.dir.write("my.lua", "local o = options { turn = 'left' } function think() return o.turn end");
    let state = window.wait(1000).screen.match_().state();
    let held = state.held().iter().flat_map(|&held| state.plugin().info.button_names(held));
    assert_eq!(Vec::from_iter(held), ["right", "left"]);
}

#[test]
fn any_window_size_draws() {
    let mut window = Window::cervi(&["human", "rookie,count=7"]);
    for key in [Key::F7, Key::Enter, Key::Tab, Key::Escape] {
        window.tap(key).wait(10);
        for (width, height) in [(0, 0), (1, 1), (2, 900), (900, 2), (320, 200), (1600, 900)] {
            let mut frame = Image::new(width, height);
            window.screen.draw(&mut frame).unwrap();
            assert!(frame.pixels().iter().all(|pixel| pixel[3] == u8::MAX), "{width} x {height}");
        }
    }
}

#[test]
fn pause_step_and_speed() {
    let mut window = Window::cervi(&["veteran", "veteran"]);
    assert_eq!(window.wait(4).tap(Key::Pause).wait(9).tick(), 4);
    assert_eq!(window.tap(Key::F6).wait(9).tick(), 5);
    assert_eq!(window.tap(Key::F5).tap(Key::F8).wait(10).tick(), 25);
    assert_eq!(window.tap(Key::F7).tap(Key::F7).wait(10).tick(), 30);
    assert_eq!(window.tap(Key::Escape).tap(Key::Escape).wait(10).tick(), 35);
    assert_eq!(
        window.tap(Key::Escape).tap(Key::ArrowUp).tap(Key::Enter).screen.update(TICK).unwrap(),
        Flow::Close
    );
}

#[test]
fn rounds_follow_by_themselves_until_scoring_ends_the_match() {
    let request = Request { settings: vec![("scoring.target".into(), json!(2))], ..Request::default() };
    let mut window = Window::open(TestDir::new(), "cervi", &["veteran", "random"], request);
    assert_eq!(window.wait(5000).screen.match_().rounds().len(), 2);
    assert_eq!(window.tap(Key::Enter).screen.match_().rounds().len(), 0, "a rematch");
    assert_eq!(window.screen.finish().unwrap().rounds.len(), 2, "the result is the finished match's");
}

#[test]
fn a_saved_bot_takes_over_and_a_broken_save_leaves_the_last_good_one_playing() {
    let dir = TestDir::new();
    dir.write("my.lua", "function think() end");
    let mut window = Window::open(dir, "cervi", &["HERE/my.lua", "veteran"], Request::default());
    let mut save = |text: &str| {
        window.dir.write("my.lua", text);
        let screen = &window.wait(25).screen;
        (screen.match_().state().held()[0].0, screen.errors().collect::<String>())
    };
    assert_eq!(save("function think() return 'left' end"), (1, String::new()));
    let (held, error) = save("\nfunction think(");
    assert_eq!(held, 1);
    assert_mentions(&error, &["my.lua:2:"]);
    assert_eq!(save("function think() return 'right' end"), (2, String::new()));
}

#[test]
fn a_bots_overlay_shows_only_through_its_eyes_and_changes_no_match() {
    let play = |keys: &[Key]| {
        let dir = TestDir::new();
        dir.write("my.lua", "function think() draw.circle(300, 200, 50, 0x123456) end");
        let mut window = Window::open(dir, "cervi", &["HERE/my.lua", "veteran"], Request::default());
        keys.iter().for_each(|&key| _ = window.tap(key));
        let shown = window.wait(10).frame().pixels().contains(&[0x12, 0x34, 0x56, 0xff]);
        (shown, window.screen.match_().bots()[0].bot.inspect().peak, window.screen.finish().unwrap())
    };
    let (unwatched, watched) = (play(&[]), play(&[Key::Tab]));
    assert_eq!((unwatched.0, watched.0), (false, true));
    assert_eq!((unwatched.1, unwatched.2), (watched.1, watched.2));
}
