use std::fs;
use std::time::Duration;

use cabinet::installation::CATALOGUE;
use cabinet::window::{Flow, Input, ReplayScreen, Screen};
use cabinet_engine::matches::Request;
use cabinet_engine::replay::Timeline;
use cabinet_room::controls::Key;
use cabinet_sdk::{Image, Point};
use cabinet_system::files::open_replay;
use serde_json::json;

use crate::cervi::FIRST_WINS;
use crate::keys::Window;
use crate::replay_sizes::{packed, unpacked};
use crate::served::Served;
use crate::support::{IDLE, TestDir, assert_mentions, game, scores};
use crate::xvfb::eventually;

fn recorded(arguments: &str) -> (TestDir, serde_json::Value) {
    let dir = TestDir::new();
    let report = dir.write("idle.lua", IDLE).json(&format!("run {arguments} --seed 1 --record a.replay"));
    (dir, report)
}

#[test]
fn every_game_replays_to_the_same_result_with_its_mods() {
    for arguments in [
        "cervi --mod gaps --mod shrink --mod bounty --rounds 2",
        "bomberman --mod maze --mod sudden_death --set sudden_death.delay=2 --rounds 2",
        "predator --mod nightfall --mod maze --rounds 2 --ticks 150",
    ] {
        let (dir, report) = recorded(arguments);
        assert_eq!(dir.json("replay a.replay"), report, "{arguments}");
    }
}

#[test]
fn a_replay_needs_no_bot_mod_or_arena_and_keeps_faults_and_banners() {
    let dir = TestDir::new();
    dir.write("gone/bot.lua", "function think(view) assert(view.tick < 20) return 'left' end");
    dir.write("gone/field.yaml", "{width: 500, height: 400}");
    dir.write("gone/mod.lua", "score.add(1, 5)
        function on.round_start() after(0.5, function() score.add(2, 0.5) banner('Čau', 2) end_round{2, 1} end) end");
    let report = dir.json("run cervi -p gone/bot.lua -p rookie --arena gone/field.yaml --mod gone/mod.lua --rounds 2 --record a.replay");
    fs::remove_dir_all(dir.path("gone")).unwrap();
    assert_eq!(dir.json("replay a.replay"), report);
    let mut timeline =
        Timeline::load(&open_replay(&dir.path("a.replay"), |header| CATALOGUE.recorded(header)).unwrap(), 1)
            .unwrap();
    timeline.seek(u64::MAX).unwrap();
    assert_eq!(timeline.state().banner().unwrap().text, "Čau");
}

#[test]
fn a_server_records_joins_and_moves_and_a_killed_one_leaves_a_replay_that_plays() {
    let dir = TestDir::new();
    dir.write("board.txt", "...");
    let mut server = Served::start(dir, "predator 0 1 1 false false 0 --arena board.txt --record a.replay");
    let size = || fs::metadata(server.dir.path("a.replay")).unwrap().len();
    ["prey,0,m,x", "prey,0,n,x", "predator,0,c,d"].into_iter().for_each(|line| _ = server.ask(line));
    // Two more writes, so that the second is sure to come after the catch.
    for _ in 0..2 {
        let before = size();
        assert!(eventually(|| size() > before));
    }
    let _ = (server.process.kill(), server.process.wait());
    assert_mentions(&server.dir.run("replay a.replay --verify").1, &["stops before its match did"]);
    assert_eq!(scores(&server.dir.json("replay a.replay")), [0.0, 0.0, 1.0]);
}

#[test]
fn a_cut_file_plays_as_far_as_it_goes_and_a_damaged_one_is_named() {
    let (dir, report) = recorded("cervi -p rookie -p random --rounds 3");
    let whole = fs::read(dir.path("a.replay")).unwrap();
    let cut = dir.write("a.replay", &whole[..whole.len() - 100]).json("replay a.replay");
    assert_eq!(cut["rounds"].as_array().unwrap()[..2], report["rounds"].as_array().unwrap()[..2]);

    let flipped = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
    for (bytes, cause) in [
        (flipped(300), "is damaged"),
        (flipped(15), "format 252"),
        (whole[..40].to_vec(), "is damaged"),
        (vec![], "not a Cabinet replay"),
    ] {
        dir.write("a.replay", bytes).refuses("replay a.replay --verify", &["a.replay", cause]);
    }
}

#[test]
fn any_bit_flipped_near_the_end_is_damage_or_harmless_and_any_cut_is_a_cut() {
    let (dir, _) = recorded("cervi -p rookie -p random --rounds 2 --ticks 400");
    let (whole, cervi) = (fs::read(dir.path("a.replay")).unwrap(), game("cervi"));
    let open = |bytes: &[u8]| {
        let opened = open_replay(&dir.write("b.replay", bytes).path("b.replay"), |_| Ok(cervi.clone()));
        opened
            .map(|it| {
                (
                    it.is_whole,
                    format!(
                        "{:?}",
                        Vec::from_iter((0..it.rounds.len()).map(|index| it.round(index).unwrap()))
                    ),
                )
            })
            .map_err(|error| format!("{error:#}"))
    };
    let intact = open(&whole).unwrap();
    for (at, bit) in (whole.len() - 150..whole.len()).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
        let mut flipped = whole.clone();
        flipped[at] ^= 1 << bit;
        match open(&flipped) {
            Ok(read) => assert_eq!(read, intact, "byte {at}, bit {bit}"),
            Err(error) => assert_mentions(&error, &["is damaged"]),
        }
    }
    (1..=25).for_each(|cut| assert!(!open(&whole[..whole.len() - cut]).unwrap().0));
}

#[test]
fn an_end_round_that_comes_too_late_is_warned_of_and_left_out() {
    let dir = TestDir::new();
    dir.write("idle.lua", IDLE).write("late.lua", "function on.round_end() end_round { 2, 1 } end");
    let (_, warnings) = dir.run("run cervi -p veteran -p idle.lua --seed 1 --mod late.lua --record a.replay");
    assert_mentions(&warnings, &["late.lua: end_round does nothing"]);
    assert_eq!(dir.json("replay a.replay")["rounds"][0]["places"], json!([1, 2]));
}

#[test]
fn a_missing_game_is_named_and_a_changed_one_is_noticed() {
    let dir = TestDir::new();
    let library = dir.library("fixture_games", "tally");
    let report = dir.json(&format!("run {library} --record a.replay"));
    dir.refuses("replay a.replay --verify", &["needs the game 'tally'"]);
    assert_eq!(dir.json(&format!("replay a.replay --game {library}")), report);

    let (dir, _) = recorded(FIRST_WINS);
    let mut records = unpacked(&fs::read(dir.path("a.replay")).unwrap());
    let event = memchr::memmem::find(&records, b"\x81\xa6events").unwrap();
    let seat = event + memchr::memmem::find(&records[event..], b"\xa4seat").unwrap() + 5;
    records[seat] ^= 3;
    dir.write("a.replay", packed([records]))
        .refuses("replay a.replay --verify", &["round 1", "lacks the event"]);
}

#[test]
fn a_lost_round_can_be_taken_over() {
    let (dir, report) = recorded("cervi -p idle.lua -p rookie --rounds 2 --set placing=look_from_center");
    assert_eq!(report["rounds"][1]["places"], json!([2, 1]));
    assert_eq!(
        dir.json("replay a.replay --from 2:50 --take-over 1=idle.lua")["rounds"][0],
        report["rounds"][1]
    );
    let retried = dir.json("replay a.replay --from 2:50 --take-over 1=veteran");
    assert_eq!((&retried["rounds"][0]["places"], retried["players"][0].get("score")), (&json!([1, 2]), None));
    dir.refuses("replay a.replay --from 3:0 --take-over 1=veteran", &["no round 3"]);
    dir.refuses("replay a.replay --from 1:99999 --take-over 1=veteran", &["has only"]);
    dir.refuses("replay a.replay --from 1:5 --take-over 7=veteran", &["seat 7"]);
}

#[test]
fn seeking_either_way_reaches_the_same_state() {
    let (dir, _) = recorded("bomberman --ticks 3000");
    let mut timeline =
        Timeline::load(&open_replay(&dir.path("a.replay"), |header| CATALOGUE.recorded(header)).unwrap(), 0)
            .unwrap();
    let mut hash_at = |tick| timeline.seek(tick).and_then(|()| timeline.state().round()?.hash()).unwrap();
    let (forwards, mut backwards) =
        ([0, 999, 1000, 2500].map(&mut hash_at), [2500, 1000, 999, 0].map(&mut hash_at));
    backwards.reverse();
    assert_eq!(forwards, backwards);
}

#[test]
fn the_viewer_steps_seeks_and_marks_deaths() {
    let (dir, report) = recorded("cervi -p rookie -p random --rounds 2");
    let length = report["rounds"][0]["ticks"].as_u64().unwrap();
    let mut screen = ReplayScreen::new(
        open_replay(&dir.path("a.replay"), |header| CATALOGUE.recorded(header)).unwrap(),
        0,
        10,
    )
    .unwrap();
    assert_eq!(screen.viewer.timeline().deaths.iter().map(|(tick, _)| *tick).collect::<Vec<_>>(), [length]);
    let mut after = |input| {
        screen.input(input).and_then(|()| screen.draw(&mut Image::new(880, 620))).unwrap();
        (screen.viewer.timeline().index, screen.viewer.timeline().state().ticks())
    };
    let keys = [Key::Period, Key::Comma, Key::End, Key::ArrowRight, Key::ArrowLeft, Key::Tab, Key::Home];
    let moments = [(0, 11), (0, 10), (0, length), (1, 0), (0, length), (0, length), (0, 0)];
    assert_eq!(keys.map(|key| after(Input::Pressed(key))), moments);
    assert!(after(Input::Dragged(Point::new(261.0, 598.0))).1.abs_diff(length / 2) < 5);
    assert_eq!(screen.update(Duration::from_secs(1)).unwrap(), Flow::Rest);
}

#[test]
fn the_window_keeps_its_last_twenty_matches_and_all_that_is_not_its_own() {
    let mut dir = TestDir::new();
    dir.write("replays/match-1.replay", "mine");
    let (mut files, mut report) = (Vec::new(), None);
    for _ in 0..23 {
        let mut window = Window::open(dir, "cervi", &["human", "rookie"], Request::default());
        window.screen.input(Input::Pressed(Key::KeyN)).unwrap();
        report = window.wait(350).screen.finish().ok();
        dir = window.dir;
        let all = fs::read_dir(dir.path("replays")).unwrap().map(|entry| entry.unwrap().path());
        files.extend(all.max_by_key(|path| (path.as_os_str().len(), path.clone())));
        fs::write(&files[0], "changed").unwrap();
    }
    let gone: Vec<_> = (0..23).filter(|&age| !files[age].exists()).collect();
    assert_eq!((gone, dir.read("replays/match-1.replay")), (vec![1, 2], "mine".to_owned()));
    let latest = open_replay(&files[22], |header| CATALOGUE.recorded(header)).unwrap();
    assert_eq!(cabinet_engine::replay::verify(&latest).ok(), report);
}

#[test]
fn a_gif_has_a_frame_for_each_twentieth_of_a_second() {
    let (dir, _) = recorded("cervi --ticks 50");
    dir.run("replay a.replay --gif a.gif");
    let gif = gif::Decoder::new(fs::File::open(dir.path("a.gif")).unwrap()).unwrap();
    assert_eq!((gif.width(), gif.height(), gif.into_iter().count()), (600, 410, 11));
}
