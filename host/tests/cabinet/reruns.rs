//! `replay --bot` and `replay --trace`.

use cabinet::installation::CATALOGUE;
use cabinet::window::{Input, ReplayScreen, Screen};
use cabinet_engine::matches::{SeatRequest, find_bot};
use cabinet_engine::replay::Rerun;
use cabinet_room::controls::Key;
use cabinet_sdk::{Image, Seat};
use cabinet_system::files::open_replay;
use serde_json::json;

use crate::support::{TestDir, assert_mentions};

const WAVERS: &str = "local rounds = 0
    function on.round_end() rounds = rounds + 1 end
    function think(view)
      print(view.tick)
      draw.circle(300, 200, 50, 0x123400 + view.tick)
      local turn = math.random(2) == 1 and 'left' or 'right'
      if rounds == 1 and view.tick >= 30 then return CHANGE end
      return turn
    end";

fn recorded() -> TestDir {
    let dir = TestDir::new();
    dir.write("old.lua", WAVERS.replace("CHANGE", "turn")).write("new.lua", WAVERS.replace("CHANGE", "nil"));
    dir.run("run cervi -p old.lua -p rookie --rounds 3 --record a.replay");
    dir
}

#[test]
fn the_same_bot_does_the_same_with_its_radio_its_chance_and_the_mods_marks() {
    for (setup, bot) in [
        ("cervi -p champion -p veteran --mod powerups", "1=champion"),
        ("bomberman --mod hill --ticks 3000", "1=veteran"),
        ("predator --mod cheese", "3=veteran"),
        ("predator -p predator=champion,count=2 -p prey=random,count=2", "2=champion"),
    ] {
        let dir = TestDir::new();
        dir.run(&format!("run {setup} --seed 5000000000000000 --rounds 2 --record a.replay"));
        assert_eq!(dir.json(&format!("replay a.replay --bot {bot}")), json!({"differs_at": null}), "{setup}");
    }
}

#[test]
fn a_bot_sees_again_what_it_saw_before_a_mod_acted_on_its_buttons() {
    let dir = TestDir::new();
    dir.write("count.lua", "local n = 0 function on.buttons() n = n + 1 publish('n', n) end")
        .write(
            "bot.lua",
            "function think(v) return (v.published and v.published.n or 0) % 3 == 0 and 'left' end",
        )
        .run("run cervi -p bot.lua -p rookie --mod count.lua --rounds 2 --ticks 600 --record a.replay");
    assert_eq!(dir.json("replay a.replay --bot 1=bot.lua"), json!({"differs_at": null}));
}

#[test]
fn a_bot_that_fails_as_it_did_is_not_given_the_all_clear() {
    let dir = TestDir::new();
    dir.write("bot.lua", "function think() return os.time() end");
    dir.run("run cervi -p bot.lua -p veteran --seed 1 --rounds 1 --record a.replay");
    let faults = &dir.json("replay a.replay --bot 1=bot.lua")["faults"];
    assert_mentions(faults[0]["message"].as_str().unwrap(), &["bot.lua:1", "can't reach files or the clock"]);
    assert_mentions(&dir.run("replay a.replay --bot 1=bot.lua --verify").0, &["It has 1 fault"]);
    assert_mentions(&dir.run("why a.replay --seat 1").0, &["since its fault", "bot.lua:1"]);
    dir.refuses("replay a.replay --gif x --trace x", &["would overwrite"]);
    dir.refuses("replay a.replay --from 1:2 --trace x", &["the whole replay"]);
}

#[test]
fn a_changed_bot_differs_at_the_first_think_that_it_answers_otherwise() {
    let dir = recorded();
    assert_eq!(dir.json("replay a.replay --bot 1=new.lua"), json!({"differs_at": {"round": 2, "tick": 30}}));
    assert_mentions(
        &dir.run("replay a.replay --bot 1=new.lua --verify").0,
        &["first differs at 2:30, with no button"],
    );
    dir.refuses("replay a.replay --bot 3=new.lua --json", &["nobody is in seat 3"]);
}

#[test]
fn the_viewer_shows_the_bots_overlay_at_any_tick_and_goes_to_the_difference() {
    let dir = recorded();
    let recording = open_replay(&dir.path("a.replay"), |header| CATALOGUE.recorded(header)).unwrap();
    let source = find_bot(
        &recording.plugin,
        &SeatRequest::named(dir.path("new.lua")),
        "".as_ref(),
        &*cabinet::installation::CATALOGUE,
    )
    .unwrap();
    let rerun = Rerun::new(&recording, (Seat::FIRST, &*source), 1_000_000, true).unwrap();
    let think = rerun.think_at(2, 29).unwrap().clone();
    assert_eq!(think.inspection.prints.last().unwrap(), &format!("2:{0} {0}", think.tick));
    let mut viewer = ReplayScreen::new(recording, 0, 0).unwrap().with_rerun(Some(rerun));
    for (key, tick) in [(Key::KeyD, 30), (Key::Comma, think.tick as u8)] {
        let mut frame = Image::new(1280, 720);
        viewer.input(Input::Pressed(key)).and_then(|()| viewer.draw(&mut frame)).unwrap();
        assert!(frame.pixels().contains(&[0x12, 0x34, tick, 0xff]), "{tick}");
    }
}

#[test]
fn a_replays_trace_is_the_matchs_own() {
    for setup in ["cervi --mod shrink", "bomberman --mod hill --ticks 1500", "predator --mod infection"] {
        let dir = TestDir::new();
        let live = dir.trace(&format!("run {setup} --seed 1 --rounds 2 --record a.replay"));
        let replayed = dir.trace("replay a.replay");
        assert_eq!(live.len(), replayed.len(), "{setup}");
        live.iter().zip(&replayed).for_each(|(live, replayed)| assert_eq!(live, replayed, "{setup}"));
        dir.refuses("replay a.replay --trace a.replay", &["would overwrite the replay"]);
    }
}
