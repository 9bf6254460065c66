//! `cabinet why`, and the same in the window.

use cabinet::installation::CATALOGUE;
use cabinet::window::{Input, ReplayScreen, Screen};
use cabinet_engine::matches::Request;
use cabinet_room::controls::Key;
use cabinet_system::files::open_replay;
use serde_json::{Value, json};

use crate::keys::Window;
use crate::support::{IDLE, TestDir, assert_mentions, game, repository};

/// Whether a bot that holds these steps from this tick on is alive a second after the death.
fn lives(dir: &TestDir, found: &Value, from: u64, steps: &Value, second: u64) -> bool {
    let step = |step: &Value| {
        format!("[{}] = {}", step["tick"], step["buttons"].to_string().replace('[', "{").replace(']', "}"))
    };
    let steps: Vec<_> = steps.as_array().unwrap().iter().map(step).collect();
    let text = format!(
        "local steps, held = {{{}}} function think(v) held = steps[v.tick] or held return held end",
        steps.join(", ")
    );
    let (round, seat, ticks) =
        (&found["round"], &found["seat"], found["died_at"].as_u64().unwrap() + second - from);
    let trace = dir.write("escape.lua", text).trace(&format!(
        "replay a.replay --from {round}:{from} --take-over {seat}=escape.lua --ticks {ticks}"
    ));
    let view = &trace.last().unwrap()["view"];
    let pieces = ["worms", "players", "pieces"].iter().find_map(|key| view[key].as_array()).unwrap();
    pieces.iter().any(|piece| piece["seat"] == *seat && piece["alive"] == true)
}

#[test]
fn every_escape_works_when_a_bot_takes_over_and_plays_it() {
    for (setup, second) in [
        ("cervi -p rookie,count=3", 100),
        ("bomberman -p random -p rookie -p veteran", 100),
        ("predator -p predator=rookie -p prey=random,count=3", 6),
    ] {
        let dir = TestDir::new();
        dir.run(&format!("run {setup} --seed 3 --rounds 2 --record a.replay"));
        let findings = dir.json("why a.replay");
        let escapes =
            Vec::from_iter(findings.as_array().unwrap().iter().filter(|it| it["last_chance"].is_u64()));
        assert!(escapes.len() >= 2, "{setup}: {findings}");
        for found in escapes {
            let last_chance = found["last_chance"].as_u64().unwrap();
            assert_eq!(found["escape"][0]["tick"], last_chance);
            assert!(lives(&dir, found, last_chance, &found["escape"], second), "{setup}: {found}");
        }
    }
}

#[test]
fn a_worm_that_runs_into_a_wall_could_have_turned_until_its_last_chance_and_no_later() {
    let dir = TestDir::new();
    dir.write("idle.lua", IDLE).run("run cervi -p idle.lua -p veteran --seed 1 --record a.replay");
    let found = &dir.json("why a.replay --seat 1 --round 1")[0];
    assert_eq!(found["could_have_known"], true);
    let later = found["last_chance"].as_u64().unwrap() + u64::from(game("cervi").info.think_every);
    for button in ["left", "right"] {
        assert!(!lives(&dir, found, later, &json!([{"tick": later, "buttons": [button]}]), 100));
    }
    assert_mentions(
        &dir.run("why a.replay").0,
        &["idle in seat 1 died at tick", "The way out: ", "could have known"],
    );
    dir.refuses("why a.replay --round 2", &["there is no round 2"]);
    dir.refuses("why a.replay --seat 3", &["no player is in seat 3"]);
}

#[test]
fn a_mouse_that_walks_into_a_dead_end_in_the_fog_could_not_have_known() {
    let dir = TestDir::new();
    dir.write("lane.txt", "#############\n#M.........C#\n#.###########\n#.###########\n#.###########\n#...........#\n#############");
    dir.write("cat.lua", "function think(v) return v.me.y == 1 and v.me.x > 1 and 'left' or nil end")
        .write("idle.lua", IDLE);
    dir.write("mouse.lua", "function think(v) return 'right' end");
    let known = |mouse: &str| {
        dir.run(&format!("run predator --arena lane.txt --set radius=1 -p predator=cat.lua -p prey={mouse} --record a.replay"));
        dir.json("why a.replay")[0]["could_have_known"].clone()
    };
    assert_eq!((known("mouse.lua"), known("idle.lua")), (json!(false), json!(true)));
}

#[test]
fn four_cats_that_react_leave_no_way_out_of_a_small_board() {
    let dir = TestDir::new();
    dir.write("a.replay", std::fs::read(repository().join("host/tests/stored/cornered.replay")).unwrap());
    // Solved exactly, no mouse here could have outlived its death by more than three moves.
    let findings = dir.json("why a.replay --round 1");
    let told = |index: usize| ["died_at", "last_chance"].map(|key| findings[index][key].clone());
    assert_eq!([told(0), told(1)], [[json!(16), json!(null)], [json!(46), json!(null)]]);
    // And the second was lost from tick 38 on, which a bounded search may only see later.
    assert!((38..43).contains(&findings[1]["trapped_at"].as_u64().unwrap()));
}

#[test]
fn an_escape_goes_back_to_where_the_mouse_turned_into_a_dead_end() {
    let dir = TestDir::new();
    dir.write("yard.txt", "##########\n#C.M.....#\n#.###.####\n#.....####\n##########")
        .write("cat.lua", "function think(v) return v.tick < 9 and 'right' or nil end");
    dir.write("mouse.lua", "function think(v) return 'right' end");
    dir.run("run predator --arena yard.txt --set radius=0 -p predator=cat.lua -p prey=mouse.lua --record a.replay");
    let found = &dir.json("why a.replay")[0];
    assert_eq!(
        (&found["died_at"], &found["escape"][0]),
        (&json!(7), &json!({"tick": 2, "buttons": ["down"]}))
    );
}

#[test]
fn a_cat_that_loses_on_time_learns_what_it_never_saw_and_what_it_missed() {
    let dir = TestDir::new();
    dir.write("idle.lua", IDLE).write("row.txt", "..CM.....M\n..........");
    dir.run("run predator --arena row.txt --set max_moves=5 -p predator=idle.lua -p prey=idle.lua,count=2 --record a.replay");
    let loss = &dir.json("why a.replay")[0]["loss"];
    assert_eq!(loss["unsearched"], json!({"percent": 50.0, "largest": [5.0, 0.0, 9.0, 1.0]}));
    assert_eq!(loss["missed"].as_array().unwrap().len(), 5);
    let told = [
        "idle in seat 1 lost the round",
        "Seat 3 was never seen",
        "At tick 0 seat 1 would have caught seat 2 with right.",
    ];
    assert_mentions(&dir.run("why a.replay").0, &told);
}

#[test]
fn a_death_that_a_mod_dealt_has_no_escape() {
    let dir = TestDir::new();
    dir.write("doom.lua", "function on.round_start() after(1, function() game.kill{seat = 1} end) end");
    dir.run("run bomberman -p rookie,count=2 --mod doom.lua --seed 1 --record a.replay");
    let expected = json!([{"round": 1, "seat": 1, "died_at": 100, "last_chance": null, "escape": [], "could_have_known": null}]);
    assert_eq!(dir.json("why a.replay"), expected);
}

#[test]
fn an_escape_says_when_a_mod_was_changing_the_buttons() {
    let dir = TestDir::new();
    dir.write("pull.lua", "function on.buttons(seat) if seat == 1 then return {'left'} end end");
    dir.run("run cervi -p rookie -p veteran --mod pull.lua --seed 1 --rounds 1 --record a.replay");
    assert_eq!(dir.json("why a.replay --seat 1")[0]["buttons_were_changed"], true);
}

#[test]
fn run_lists_the_rounds_that_each_seat_lost() {
    let dir = TestDir::new();
    dir.write("end.lua", "function on.round_start(round) end_round{round == 2 and 1 or 2, 1.5, 1.5} end");
    let (stdout, _) = dir.run("run cervi -p rookie,count=3 --rounds 3 --mod end.lua");
    assert_mentions(&stdout, &["Seat 1 lost rounds 1, 3.", "Seats 2, 3 lost round 2."]);
}

#[test]
fn one_key_in_the_viewer_goes_to_the_last_chance() {
    let dir = TestDir::new();
    dir.write("idle.lua", IDLE).run("run cervi -p idle.lua -p veteran --seed 1 --record a.replay");
    let recording = open_replay(&dir.path("a.replay"), |header| CATALOGUE.recorded(header)).unwrap();
    let mut screen = ReplayScreen::new(recording, 0, 0).unwrap();
    screen.input(Input::Pressed(Key::KeyW)).unwrap();
    assert_eq!(dir.json("why a.replay")[0]["last_chance"], screen.viewer.timeline().state().ticks());
    assert_ne!(screen.viewer.why().unwrap().way_out.last(), screen.viewer.why().unwrap().way_taken.last());
}

#[test]
fn a_person_who_lost_sees_why_tries_again_and_comes_back_to_the_match() {
    let shows_way_out = |window: &mut Window| window.frame().pixels().contains(&[0x5d, 0xf2, 0xa0, 0xff]);
    let mut window = Window::open(TestDir::new(), "cervi", &["human", "veteran"], Request::default());
    while window.screen.match_().rounds().is_empty() {
        assert!(!shows_way_out(window.tap(Key::F1).wait(100)));
    }
    assert!(shows_way_out(window.tap(Key::F1)));
    assert!(!shows_way_out(window.tap(Key::KeyT).wait(10)), "the other try is under way");
    assert!(shows_way_out(window.wait(1500)), "it is lost too");
    assert!(!shows_way_out(window.tap(Key::Escape).wait(1)));
    assert_eq!(window.screen.match_().rounds().len(), 1);
}
