//! What compiled plugins rely on: the stored bytes of each message, and a game written in C.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::process::Command;

use cabinet::installation::CATALOGUE;
use cabinet_engine::content::SearchPath;
use cabinet_engine::matches::{Audience, Match, Request, SeatRequest};
use cabinet_engine::observation::{Observer, Scene};
use cabinet_engine::plugin::{Events, NativeGame, Packed, Plugin, Source};
use cabinet_engine::state::Additions;
use cabinet_sdk::abi::Table;
use cabinet_sdk::description::{Description, RoundSetup, RuleValues};
use cabinet_sdk::{Buttons, Error, Places, Player, Seat, Stage, Status};
use cabinet_system::Native;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::stored::stored;
use crate::support::{TestDir, assert_mentions, repository};

fn golden(name: &str) -> Packed {
    Packed(stored(&format!("abi/{name}.msgpack")))
}

/// A message may gain keys, and nothing else.
fn extends(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| extends(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| extends(new, old))
        }
        _ => new == old,
    }
}

#[track_caller]
fn assert_written_as(name: &str, today: &Packed) {
    let [new, old] = [today, &golden(name)].map(|packed| packed.decode::<Value>().unwrap());
    assert!(extends(&new, &old), "{name} was {old}, and is now {new}");
}

/// Reads a stored message, and checks that nothing of it was lost.
#[track_caller]
fn read<T: Serialize + DeserializeOwned>(name: &str) -> T {
    let value = golden(name).decode().unwrap();
    assert_written_as(name, &Packed::of(&value).unwrap());
    value
}

#[track_caller]
fn assert_unchanged<T: Serialize + DeserializeOwned>(name: &str, today: &T) {
    read::<T>(name);
    assert_written_as(name, &Packed::of(today).unwrap());
}

#[test]
fn every_message_is_read_and_written_as_it_was_released() {
    let dir = TestDir::new();
    let plugin = CATALOGUE.load(&dir.path(&dir.library("fixture_games", "specimen"))).unwrap();
    assert_unchanged::<Description>("description", &plugin.info);
    let setup: RoundSetup = read("setup");
    assert_unchanged::<RuleValues>("rules", &plugin.game.complete_rules(&setup.rules).unwrap());
    let refusal = plugin.game.complete_rules(json!({"size": 10}).as_object().unwrap()).unwrap_err();
    assert_eq!(refusal.downcast::<Error>().unwrap().arena_line, read::<Error>("refusal").arena_line);

    let (mut round, warnings) = plugin.new_round(&setup).unwrap();
    round.join(Seat::from_index(2), &read::<Player>("player")).unwrap();
    assert_unchanged::<Vec<Error>>("warnings", &warnings);
    assert_unchanged::<Stage>("stage", &round.stage().unwrap());
    assert_unchanged::<Status>("status", &round.status(Seat::FIRST).unwrap());
    assert_unchanged::<Places>("places", &round.outcome().unwrap().unwrap());
    assert_written_as("view", &round.view(None).unwrap());
    assert_written_as("answer", &round.query(Seat::FIRST, &golden("query")).unwrap().0);

    let mut events = Events::default();
    round.command(&golden("command"), &mut events).unwrap();
    round.tick(&[Buttons::nth(1), Buttons::NONE], &mut events).unwrap();
    assert_eq!(Packed::of(&events).unwrap().decode::<Packed>().unwrap(), golden("events"));
}

#[test]
fn a_library_that_answers_seat_by_seat_gives_what_one_call_for_all_does() {
    let (dir, table) = (TestDir::new(), cabinet_bundle::GAMES[0]);
    dir.write("idle.lua", "function think() end");
    let older = Box::leak(Box::new(Table { alive_all: None, observe_all: None, ..*table }));
    let [whole, by_seat] = [table, older].map(|table| {
        let plugin = Plugin::new(
            NativeGame(table),
            Source::BuiltIn,
            &SearchPath { bundled_files: cabinet_bundle::files(), ..SearchPath::bare(&Native) },
        )
        .unwrap();
        let players = vec![SeatRequest::named(dir.path("idle.lua")); 2];
        let plan = Request { players, seed: Some(1), ..Request::default() }.plan(
            plugin,
            Audience::Headless,
            &*CATALOGUE,
        );
        let mut match_ = Match::quiet(plan.unwrap()).unwrap();
        match_.start_round().unwrap();
        (0..20).for_each(|_| match_.tick().unwrap());
        let (state, mut alive) = (match_.state(), [2; 2]);
        let round = state.round().unwrap();
        round.are_alive(&mut alive).unwrap();
        let scene = Scene { round, stage: round.stage().unwrap(), additions: &Additions::default() };
        (alive, Observer::of(&state.plugin().info).unwrap().values(&scene, Seat::from_index(1)).unwrap())
    });
    assert_eq!((whole.0, &whole), ([1, 1], &by_seat));
    assert!(whole.1.2.iter().any(|&value| value != 0.0));
}

/// Compiles the game in C, and gives the library's path.
pub fn race(dir: &TestDir) -> String {
    let library = format!("./{DLL_PREFIX}race{DLL_SUFFIX}");
    let mut compiler = Command::new(std::env::var_os("CC").unwrap_or("cc".into()));
    compiler.args(["-std=c99", "-Wall", "-Werror", "-shared", "-fPIC", "-Isdk/include", "-o"]);
    compiler.arg(dir.path(&library)).arg("host/tests/c_game/race.c").current_dir(repository());
    assert!(compiler.status().unwrap().success());
    library
}

#[test]
fn a_game_in_c_passes_the_conformance_suite() {
    let dir = TestDir::new();
    assert_mentions(&dir.run(&format!("check {}", race(&dir))).0, &["ok     commands"]);
}

#[test]
fn a_game_in_c_plays_with_bots_and_mods_and_replays() {
    let dir = TestDir::new();
    dir.write(
        "leaper.lua",
        "function think(view) print(view.steps[2], game.steps_left{runner = 2}) return 'leap' end",
    );
    dir.write(
        "push.lua",
        "function on.round_start() game.push{runner = 2} end
         function on.arrive(event) score.add(event.runner, 5) end",
    );
    let library = race(&dir);
    let play = format!("run {library} -p runner -p leaper.lua --mod push.lua --set length=9 --seed 1");
    // A leap is three steps, once for each think; if it lasted, the round would take three ticks.
    assert_eq!(dir.prints(&play), ["1\t8", "4\t5", "7\t2"]);
    let report = dir.json(&format!("{play} --record a.replay --screenshot a.png"));
    assert_eq!((&report["rounds"][0]["ticks"], &report["rounds"][0]["places"]), (&json!(9), &json!([1, 1])));
    assert_eq!(report["players"][1]["score"], 5);
    assert_eq!(dir.json(&format!("replay a.replay --game {library}")), report);
    dir.refuses(&format!("run {library} --set length=101"), &["from 1 to 100"]);
}
