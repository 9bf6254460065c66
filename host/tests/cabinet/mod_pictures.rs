//! Sprites, skins, layers of cells and buttons.

use cabinet::installation::CATALOGUE;
use cabinet_engine::matches::{Audience, Match, Request};
use cabinet_engine::replay::Playback;
use cabinet_sdk::{Color, Image, Look, Rect, Seat};
use cabinet_system::files::{open_replay, save_png};
use serde_json::json;

use crate::support::{IDLE, TestDir, assert_mentions, game};

const PINK: [u8; 4] = [255, 0, 255, 255];
const SQUARE: &str = "define_sprite('square', { 'a' }, { a = 0xff00ff })\n";
const PLAY: &str = "run predator --arena den.txt -p predator=cat.lua -p prey=mouse.lua --mod m.lua --seed 1";

/// A cat walks right from the top left corner. A mouse sits in the bottom right, out of its sight.
fn den(script: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("den.txt", "C.......\n........\n........\n........\n.......M").write("m.lua", script);
    dir.write("cat.lua", "function think() return 'right' end").write("mouse.lua", IDLE);
    dir
}

fn after_a_move(dir: &TestDir) -> Match {
    let seat = |side, bot| format!("{side}={}", dir.path(bot).display()).parse().unwrap();
    let request = Request {
        players: vec![seat("predator", "cat.lua"), seat("prey", "mouse.lua")],
        arena: Some(dir.path("den.txt")),
        mods: vec![dir.path("m.lua")],
        ..Request::default()
    };
    let mut played =
        Match::new(request.plan(game("predator"), Audience::Headless, &*CATALOGUE).unwrap()).unwrap();
    played.start_round().and_then(|()| played.tick()).unwrap();
    played
}

/// The mean column of the pink pixels, in cells, and how many there are.
fn pink(played: &Match, look: Look<'_>) -> (f32, usize) {
    let picture = played.state().picture(400, look).unwrap();
    let width = picture.size().0 as usize;
    let columns =
        Vec::from_iter((0..).zip(picture.pixels()).filter(|(_, it)| **it == PINK).map(|(at, _)| at % width));
    let mean = (columns.iter().sum::<usize>() as f32 / columns.len() as f32 + 0.5) * 8.0 / width as f32 - 0.5;
    ((mean * 4.0).round() / 4.0, columns.len())
}

#[test]
fn a_mark_that_follows_a_piece_or_is_moved_with_it_keeps_its_pace() {
    for script in [
        "function on.round_start() mark { kind = 'square', follow = 1, size = 0.4 } end",
        "function on.round_start() skin(1, 'square', { size = 0.4 }) end",
        "local m function on.round_start() m = mark { kind = 'square', x = 0, y = 0, size = 0.5 } end
         function on.tick() m:set { x = game.view().pieces[1].x } end",
    ] {
        let played = after_a_move(&den(&format!("{SQUARE}{script}")));
        assert_eq!(
            [0.0, 0.5, 1.0].map(|it| pink(&played, Look::new(&[], it)).0),
            [0.0, 0.5, 1.0],
            "{script}"
        );
        assert_eq!(pink(&played, Look::new(&[Seat::from_index(1)], 1.0)).1, 0, "{script}");
    }
}

#[test]
fn a_bot_has_the_true_place_of_a_following_mark_unless_the_fog_hides_it() {
    let dir = den("function on.round_start() mark { kind = 'hat', follow = 1 } end");
    let lister = "function think(view) print(view.marks[1] and view.marks[1].x) return view.seat == 1 and 'right' or nil end";
    dir.write("cat.lua", lister).write("mouse.lua", lister);
    assert_eq!(dir.prints(&format!("{PLAY} --ticks 2")), ["0", "nil", "1", "nil"]);
}

#[test]
fn the_floor_lies_under_a_piece_and_a_skin_takes_its_place() {
    let shown = |line: &str| {
        let script =
            format!("{SQUARE}define_sprite('ghost', {{ '.' }}, {{}}) function on.round_start() {line} end");
        pink(&after_a_move(&den(&script)), Look::SPECTATOR).1
    };
    let floor = "mark { kind = 'square', x = 1, y = 0, layer = 'floor' }";
    let (on_top, under, unseen) = (
        shown("mark { kind = 'square', x = 1, y = 0 }"),
        shown(floor),
        shown(&format!("{floor} skin(1, 'ghost')")),
    );
    assert!(0 < under && under < unseen && unseen <= on_top, "{under} {unseen} {on_top}");
}

#[test]
fn bots_read_a_layer_within_their_sight_and_a_replay_needs_no_mod_for_any_of_it() {
    let dir = den("define_sprite('dot', 'dot.png') local paint
        function on.round_start() paint = layer('paint', { p = 'dot' }) layer('grass', { 0 }, { scenery = true }) skin(2, 'dot') end
        function on.tick() local cat = game.view().pieces[1] paint:set(cat.x, cat.y, 'p') hud(paint:count('p') .. ' painted') end");
    let mut dot = Image::new(2, 2);
    dot.canvas(Rect::UNIT).clear(Color::hex(0xff00ff));
    save_png(&dot, &dir.path("dot.png")).unwrap();
    dir.write(
        "cat.lua",
        "function think(view) print(view.layers.paint[1], view.layers.grass) return 'right' end",
    );
    let printed = dir.prints(&format!("{PLAY} --ticks 3 --record a.replay --screenshot live.png"));
    assert_eq!(printed, ["...?????\tnil", ".p..????\tnil", ".pp..???\tnil"]);
    ["m.lua", "dot.png"].iter().for_each(|name| std::fs::remove_file(dir.path(name)).unwrap());
    let mut playback =
        Playback::new(&open_replay(&dir.path("a.replay"), |_| Ok(game("predator"))).unwrap(), 0).unwrap();
    playback.play_to(3).unwrap();
    save_png(&playback.state().picture(4096, Look::SPECTATOR).unwrap(), &dir.path("again.png")).unwrap();
    assert!(std::fs::read(dir.path("live.png")).unwrap() == std::fs::read(dir.path("again.png")).unwrap());
}

#[test]
fn a_mods_button_reaches_mods_alone_and_is_replayed() {
    let dir = den("define_button('dash', { one_shot = true })
        function on.buttons(seat, held) if held[2] == 'dash' then game.move { seat = seat, button = held[1] } end end");
    dir.write("cat.lua", "function think() return { 'dash', 'right' } end");
    let trace = dir.trace(&format!("{PLAY} --ticks 2 --record a.replay"));
    assert_eq!(
        (&trace[1]["buttons"][0], &trace[1]["view"]["pieces"][0]["x"]),
        (&json!(["right", "dash"]), &json!(4))
    );
    dir.run("replay a.replay --verify");
}

#[test]
fn a_floor_leaves_cervis_trails_in_sight() {
    let dir = TestDir::new();
    dir.write("m.lua", "function on.round_start() layer('l', { a = 0xff00ff }):fill('a') end");
    let request = Request { mods: vec![dir.path("m.lua")], seed: Some(1), ..Request::default() };
    let mut played =
        Match::new(request.plan(game("cervi"), Audience::Headless, &*CATALOGUE).unwrap()).unwrap();
    let mut floor_after = |steps| {
        (0..steps).try_for_each(|_| played.step()).unwrap();
        pink(&played, Look::SPECTATOR).1
    };
    assert!(floor_after(2) > floor_after(200) + 1000);
}

#[test]
fn mistakes_name_their_cause() {
    for (script, expected) in [
        ("function on.round_start() skin(1, 'hat') end", "unknown sprite 'hat'"),
        ("function on.round_start() define_sprite('a', { 'a' }, { a = 1 }) end", "top of the file"),
        ("define_sprite('a', '../a.png')", "unknown PNG"),
        ("define_sprite('a', { ('a'):rep(257) }, { a = 1 })", "1 to 256 pixels"),
        (
            "function on.round_start() layer('a', { p = 1 }):set(0, 0, 'q') end",
            "unknown letter of the layer 'q'",
        ),
        ("function on.round_start() layer('a', {}, { size = 0.001 }) end", "at most 65536 cells"),
        ("function on.round_start() mark { kind = 'a', follow = 9 } end", "seat 9"),
        ("define_button('left')", "left"),
    ] {
        den(script).refuses(&format!("{PLAY} --ticks 1"), &["m.lua:1", expected]);
    }
    let dir = den("function on.round_start() mark { kind = 'a', x = 1, y = 1, text = 'ž👻' } end");
    assert_mentions(&dir.run(&format!("{PLAY} --ticks 1")).1, &["warning", "👻"]);
}

#[test]
fn in_bomberman_a_mod_knows_each_teams_colour_sets_a_speed_and_takes_a_bonus() {
    let dir = TestDir::new();
    dir.write(
        "m.lua",
        "function on.round_start()
        print(players[1].color == team_color(1), players[2].color == team_color(0))
        for _ = 1, 2 do game.give { seat = 1, kind = 'bomb' } end
        game.take { seat = 1, kind = 'bomb' }
        game.set_speed { seat = 1, speed = 8 }
        local one, other = table.unpack(game.view().players)
        print(one.bombs - other.bombs, one.speed == 8, other.speed == 8)
    end",
    );
    let printed = dir.prints("run bomberman -p rookie,team=1 -p rookie,team=0 --mod m.lua --ticks 1");
    assert_eq!(printed, ["true\ttrue", "1\ttrue\tfalse"]);
}
