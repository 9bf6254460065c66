//! The launcher and the match's menus, through synthetic events.

use std::time::Duration;

use cabinet::sound::Speaker;
use cabinet::window::{AppContext, Flow, Input, Launcher, Screen};
use cabinet_engine::matches::{Match, Phase};
use cabinet_room::controls::Key::{self, *};
use cabinet_sdk::{Image, Point};

use crate::support::{TestDir, assert_mentions};

pub struct Evening {
    pub launcher: Launcher,
    flow: Flow,
}

impl Evening {
    pub fn at(dir: &TestDir) -> Self {
        Self {
            launcher: Launcher::new(AppContext::new(Some(dir.path("")), Speaker::default())),
            flow: Flow::Rest,
        }
    }

    /// Each input is followed by an update and a frame, as in a window.
    pub fn give(&mut self, input: Input) -> &mut Self {
        self.launcher.input(input).unwrap();
        self.flow = self.launcher.update(Duration::ZERO).unwrap();
        self.launcher.draw(&mut Image::new(440, 310)).unwrap();
        self
    }

    pub fn keys(&mut self, keys: &[Key]) -> &mut Self {
        for &key in keys {
            self.give(Input::Pressed(key)).launcher.input(Input::Released(key)).unwrap();
        }
        self
    }

    pub fn wait(&mut self, quarters: u32) -> &mut Self {
        (0..quarters).for_each(|_| _ = self.launcher.update(Duration::from_millis(250)).unwrap());
        self
    }

    pub fn match_(&self) -> &Match {
        self.launcher.playing().expect("a match is on").match_()
    }

    pub fn names(&self) -> Vec<String> {
        self.match_().state().seats().iter().map(|seated| seated.player.name.clone()).collect()
    }
}

#[test]
fn enter_twice_starts_each_game_and_escape_leads_back() {
    let mut evening = Evening::at(&TestDir::new());
    for name in ["bomberman", "cervi", "predator"] {
        let game = evening.keys(&[Enter, Enter]).wait(16).match_();
        assert_eq!((&*game.plan().plugin.info.name, game.plan().humans().count()), (name, 1));
        assert!(game.state().ticks() > 0);
        assert!(evening.keys(&[Escape, ArrowUp, Enter]).launcher.playing().is_none());
        evening.keys(&[Escape, ArrowRight]);
    }
    assert_eq!(evening.keys(&[Escape]).flow, Flow::Close);
}

#[test]
fn the_mouse_alone_starts_a_match() {
    let mut evening = Evening::at(&TestDir::new());
    evening
        .give(Input::FocusLost)
        .give(Input::Clicked(Point::new(170.0, 90.0)))
        .give(Input::Clicked(Point::new(100.0, 42.0)));
    assert_eq!(evening.match_().plan().plugin.info.name, "cervi");
}

#[test]
fn friends_join_by_their_keys_and_the_setup_is_remembered() {
    let dir = TestDir::new();
    let mut evening = Evening::at(&dir);
    evening.keys(&[ArrowRight, Enter, KeyS, KeyD, Digit1, ArrowDown, ArrowRight, ArrowDown, ArrowRight]);
    // Up from the top: the defaults, a switch, six numbers, the placing, the target, and then the mods.
    evening
        .keys(&[ArrowUp; 7])
        .keys(&[ArrowRight])
        .keys(&[ArrowUp; 4])
        .keys(&[ArrowRight, ArrowUp, ArrowUp, ArrowRight, F3, Enter]);
    let chosen = |evening: &Evening| {
        let plan = evening.match_().plan();
        let mods: Vec<_> = plan.mods.iter().map(|script| &script.name).collect();
        let keys: Vec<_> = plan.humans().filter_map(|(_, keys)| keys).collect();
        format!(
            "{:?} {keys:?} {} {mods:?} {}",
            evening.names(),
            plan.arena.label,
            serde_json::json!(plan.rules)
        )
    };
    let expected = [
        "\"Player 3\", \"rookie\", \"veteran\"] [1, 4, 2]",
        "courtyard",
        "survival",
        "look_from_center",
        "\"speed_up\":21",
    ];
    assert_mentions(&chosen(&evening), &expected);
    assert_eq!(chosen(Evening::at(&dir).keys(&[Enter, Enter])), chosen(&evening));
    assert_mentions(&dir.read("settings.yaml"), &["version: 1", "volume: 60"]);
}

#[test]
fn damaged_settings_are_kept_aside() {
    let dir = TestDir::new();
    dir.write("settings.yaml.old1", "older").write("settings.yaml", "volume: [loud");
    Evening::at(&dir).keys(&[F9]);
    assert_eq!([dir.read("settings.yaml.old1"), dir.read("settings.yaml.old2")], ["older", "volume: [loud"]);
    assert_mentions(&dir.read("settings.yaml"), &["muted: true"]);
}

#[test]
fn a_setup_that_no_longer_works_spoils_nothing_else() {
    let dir = TestDir::new();
    dir.write(
        "settings.yaml",
        "last_game: cervi\nsetups: {cervi: {arena: gone}, predator: {mods: [gone], rules: {gone: 1}}}",
    );
    let mut evening = Evening::at(&dir);
    assert!(evening.keys(&[Enter, Enter]).launcher.playing().is_none());
    assert_eq!(evening.keys(&[ArrowUp, Enter, ArrowDown, Enter]).names().len(), 4);
    assert_eq!(Evening::at(&dir).keys(&[ArrowRight, Enter, Enter]).match_().plan().mods.len(), 1);
}

#[test]
fn keys_rebound_from_the_pause_menu_steer_at_once_and_are_saved() {
    let dir = TestDir::new();
    dir.write(
        "scripts/cervi/controls.lua",
        "return {{left = 'A', right = 'B'}, {left = '\\\\', right = 'D'}} -- mine",
    );
    let mut evening = Evening::at(&dir);
    evening.keys(&[ArrowRight, Enter, KeyD, Enter, Escape, ArrowDown, ArrowDown, Enter]);
    evening
        .keys(&[Enter, KeyD, Escape, ArrowUp, ArrowUp, Enter, Enter])
        .give(Input::Pressed(KeyD))
        .give(Input::Pressed(KeyA));
    let held = evening.wait(1).match_().state().held().to_vec();
    assert_eq!((held[0].0, held[1].0), (1, 2), "the two keys have changed places");
    assert_mentions(&dir.read("scripts/cervi/controls.lua.old1"), &["mine"]);
    assert_eq!(dir.json("list cervi")["keys"][1], serde_json::json!({"left": ["\\"], "right": ["A"]}));
}

#[test]
fn saved_keys_outlast_a_change_of_the_games_buttons() {
    let (dir, heading) =
        (TestDir::new(), "-- Saved from the keys screen: one table for each human, in order.");
    dir.write("scripts/cervi/controls.lua", format!("{heading}\nreturn {{{{ left = 'A', fire = 'P' }}}}"));
    let keys = dir.json("list cervi")["keys"][0].take();
    assert_eq!((keys["left"][0].as_str(), keys["right"].as_array().unwrap().len()), (Some("A"), 1));
}

#[test]
fn a_table_that_was_left_as_it_came_is_not_remembered() {
    let dir = TestDir::new();
    assert_eq!(Evening::at(&dir).keys(&[Enter, Enter]).names().len(), 4);
    assert_mentions(&dir.read("settings.yaml"), &["last_game: bomberman", "players: []"]);
}

#[test]
fn a_key_set_can_be_added_and_joined_by() {
    let dir = TestDir::new();
    dir.write("scripts/cervi/controls.lua", "return {{left = 'A', right = 'B'}, pad = {left = 'X'}}");
    let mut evening = Evening::at(&dir);
    evening
        .keys(&[ArrowRight, Enter])
        .keys(&[ArrowDown; 9])
        .keys(&[Enter, ArrowUp, Enter, KeyO, KeyP, Escape]);
    assert_eq!(evening.keys(&[KeyP, ArrowDown, Enter]).match_().plan().humans().count(), 2);
    let listed = dir.json("list cervi");
    assert_eq!(listed["keys"][1], serde_json::json!({"left": ["O"], "right": ["P"]}));
    assert_eq!(listed["pad"], serde_json::json!({"left": ["West"], "right": ["Right"]}));
}

#[test]
fn the_lobby_deals_the_chairs_out_to_teams_and_remembers_them() {
    let dir = TestDir::new();
    let teams = |evening: &Evening| {
        Vec::from_iter(evening.match_().plan().seats.iter().map(|it| it.player.team.unwrap()))
    };
    let mut evening = Evening::at(&dir);
    assert_eq!(teams(evening.keys(&[Enter]).keys(&[ArrowDown; 7]).keys(&[ArrowRight, Enter])), [0, 1, 0, 1]);
    assert_eq!(
        teams(Evening::at(&dir).keys(&[Enter]).keys(&[ArrowDown; 4]).keys(&[ArrowRight, Enter])),
        [1, 1, 0, 1]
    );
}

#[test]
fn the_lobby_shuffles_bombermans_starts_and_nothing_else_does() {
    let dir = TestDir::new();
    assert_eq!(Evening::at(&dir).keys(&[Enter, Enter]).match_().rules()["shuffle_starts"], true);
    let mut evening = Evening::at(&dir);
    assert_eq!(
        evening.keys(&[Enter]).keys(&[ArrowUp; 14]).keys(&[ArrowRight, Enter]).match_().rules()["shuffle_starts"],
        false
    );
    assert_eq!(
        dir.write("my.lua", "print(rules.shuffle_starts)").prints("run bomberman --mod my.lua --ticks 1"),
        ["false"]
    );
}

#[test]
fn a_round_can_be_restarted_and_a_finished_match_watched_and_played_again() {
    let dir = TestDir::new();
    let setup =
        "{players: [{who: human, keys: 1}, {who: veteran}], mods: [survival], rules: {scoring.target: 1}}";
    dir.write("settings.yaml", format!("last_game: cervi\nsetups: {{cervi: {setup}}}"));
    let mut evening = Evening::at(&dir);
    assert_eq!(evening.keys(&[Enter; 3]).wait(2).match_().state().ticks(), 50);
    assert_eq!(evening.keys(&[Escape, ArrowDown, Enter]).match_().state().ticks(), 0);
    assert_eq!(evening.wait(200).match_().phase(), Phase::Over);
    assert_eq!(evening.keys(&[ArrowDown, Enter]).flow, Flow::Animate, "the replay is playing");
    assert_eq!(evening.keys(&[Escape, ArrowUp, Enter]).match_().phase(), Phase::Playing);
}
