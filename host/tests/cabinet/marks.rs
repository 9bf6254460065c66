//! What mods show to people and tell to bots.

use cabinet::installation::CATALOGUE;
use cabinet_engine::matches::{Audience, Match, Request};
use cabinet_engine::replay::Playback;
use cabinet_sdk::{Look, Seat};
use cabinet_system::files::open_replay;
use cabinet_system::files::save_png;
use serde_json::json;

use crate::support::{IDLE, TestDir, assert_mentions, game};

const LISTER: &str = "function think(view)
    local kinds = {} for _, mark in ipairs(view.marks) do kinds[#kinds + 1] = mark.kind end
    print(table.concat(kinds, ' '))
end";

/// A cat in the top left corner and a mouse in the bottom right, out of each other's sight.
fn den(dir: &TestDir, script: &str) -> &'static str {
    dir.write("den.txt", "C......\n.......\n.......\n.......\n......M").write("m.lua", script);
    dir.write("bot.lua", LISTER).write("idle.lua", IDLE);
    "run predator --arena den.txt -p predator=bot.lua -p prey=bot.lua --mod m.lua --seed 1"
}

#[test]
fn fog_and_seats_hide_marks_from_bots_but_not_from_the_trace() {
    let dir = TestDir::new();
    let play = den(
        &dir,
        "function on.round_start()
            mark{kind = 'near', x = 1, y = 1, data = {[7] = true}}
            mark{kind = 'beacon', x = 3, y = 4, through_fog = true}
            mark{kind = 'secret', x = 1, y = 0, seats = {2}, through_fog = true}
            mark{kind = 'fogged', x = 0, y = 0, seats = {2}}
        end",
    );
    assert_eq!(dir.prints(&format!("{play} --ticks 1")), ["near beacon", "beacon secret"]);
    let marks = &dir.trace(&format!("{play} --ticks 1"))[0]["view"]["marks"];
    assert_eq!(marks[0], json!({"id": 1, "kind": "near", "x": 1, "y": 1, "data": {"7": true}}));
    assert_eq!(marks.as_array().unwrap().len(), 4);
}

#[test]
fn a_picture_shows_only_the_marks_that_its_eyes_see() {
    let dir = TestDir::new();
    let pictures = |script: &str| {
        den(&dir, script);
        let players = ["predator=rookie", "prey=rookie"].map(|it| it.parse().unwrap()).into();
        let request = Request {
            players,
            arena: Some(dir.path("den.txt")),
            mods: vec![dir.path("m.lua")],
            ..Request::default()
        };
        let mut played =
            Match::new(request.plan(game("predator"), Audience::Headless, &*CATALOGUE).unwrap()).unwrap();
        played.start_round().unwrap();
        [&[Seat::FIRST][..], &[Seat::from_index(1)], &[]]
            .map(|eyes| played.state().picture(200, Look::new(eyes, 1.0)).unwrap())
    };
    let (bare, marked) =
        (pictures(""), pictures("function on.round_start() mark{kind = 'star', x = 1, y = 1} end"));
    assert_eq!([0, 1, 2].map(|eyes| bare[eyes] != marked[eyes]), [true, false, true]);
}

#[test]
fn a_handle_changes_and_removes_its_mark_and_all_ends_with_the_round() {
    let dir = TestDir::new();
    let play = den(
        &dir,
        "local flag
        function on.round_start(round)
            if round == 2 then flag:remove() return flag:set{x = 0} end
            flag = mark{kind = 'flag', x = 1, y = 2, data = 5}
            publish('goal', {3, 4})
        end
        function on.tick(tick)
            if tick == 2 and #game.view().marks > 0 then flag:set{x = flag.x + 0.5} publish('goal', nil) end
        end",
    );
    let play = format!("{play} --rounds 2 --set max_moves=2");
    let seen: Vec<_> = dir
        .trace(&play)
        .iter()
        .map(|line| json!([line["view"]["marks"][0]["x"], line["view"]["published"]]))
        .collect();
    assert_eq!(json!(seen), json!([[1, {"goal": [3, 4]}], [1.5, {}], [null, {}], [null, {}]]));
    assert_mentions(&dir.run(&play).1, &["m.lua: :set does nothing"]);
}

#[test]
fn a_replay_shows_the_marks_with_no_mod() {
    let dir = TestDir::new();
    let play =
        den(&dir, "function on.tick(tick) mark{kind = 'gem', x = tick, y = 2, text = tick} hud(tick) end");
    dir.run(&format!("{play} --set max_moves=4 --record a.replay --screenshot live.png"));
    std::fs::remove_file(dir.path("m.lua")).unwrap();
    let recording = open_replay(&dir.path("a.replay"), |header| Ok(game(&header.game))).unwrap();
    let mut playback = Playback::new(&recording, 0).unwrap();
    playback.play_to(4).unwrap();
    save_png(&playback.state().picture(4096, Look::SPECTATOR).unwrap(), &dir.path("again.png")).unwrap();
    let [live, again] = ["live.png", "again.png"].map(|name| std::fs::read(dir.path(name)).unwrap());
    assert!(live == again);
    assert!(playback.state().additions().hud().eq(["4"]));
}

#[test]
fn marks_work_in_a_game_that_knows_nothing_of_them() {
    let dir = TestDir::new();
    let race = crate::abi::race(&dir);
    dir.write("bot.lua", LISTER)
        .write("m.lua", "function on.round_start() mark{kind = 'key', x = 1, y = 0} end");
    assert_eq!(dir.prints(&format!("run {race} -p bot.lua -p runner --mod m.lua --ticks 1")), ["key"]);
}

#[test]
fn mistakes_and_excess_name_their_cause() {
    let dir = TestDir::new();
    for (call, cause) in [
        ("mark{x = 1, y = 1}", "needs a kind"),
        ("mark{kind = 'a', x = 1}", "missing field `y`"),
        ("mark{kind = 'a', x = 1, y = 1, colour = 3}", "unknown key `colour`"),
        ("mark{kind = 'a', x = 1, y = 1, icon = 'cat'}", "`cheese`"),
        ("mark{kind = 'a', x = 0/0, y = 1}", "not a number"),
        ("mark{kind = 'a', x = 1, y = 1, size = 99}", "at most 7"),
        ("mark{kind = 'a', x = 1, y = 1, seats = {3}}", "no seat 3"),
        ("mark{kind = 'a', x = 1, y = 1, data = ('x'):rep(2000)}", "1024 bytes"),
        ("mark{kind = 'a', x = 1, y = 1}.x = 2", ":set{x"),
        ("for _ = 1, 1001 do mark{kind = 'a', x = 1, y = 1, size = 0.1} end", "1000 marks"),
        ("for _ = 1, 5 do mark{kind = 'a', x = 1, y = 1, size = 7} end", "4 times"),
        ("publish('a', {[{}] = 1})", "no table as a key"),
        ("for key = 1, 65 do publish(key, 1) end", "64 published"),
        ("badge(1, 'a', -1)", "whole number"),
        ("define_sound('a', {notes = 'C4'})", "top of the file"),
    ] {
        dir.refuses(den(&dir, &format!("function on.round_start() {call} end")), &["m.lua:1", cause]);
    }
    dir.refuses(den(&dir, "hud('early')"), &["m.lua:1", "from on.round_start onwards"]);
    dir.refuses(den(&dir, "define_sound('a', {notes = 'H4'})"), &["m.lua:1", "'H4' is not a note"]);
    assert_mentions(
        &dir.run(den(&dir, "function on.round_start() sound('ding') end")).1,
        &["unknown sound 'ding'"],
    );
}

#[test]
fn a_mod_may_overwrite_the_hosts_globals() {
    let dir = TestDir::new();
    let play = den(
        &dir,
        "hud = {'own'}  function sound(name) return name end  print(hud[1], sound('mine'), type(mark))",
    );
    assert_eq!(dir.prints(&format!("{play} --ticks 1"))[0], "own\tmine\tfunction");
}
