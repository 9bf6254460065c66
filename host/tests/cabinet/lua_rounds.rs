//! A round of a game in Lua is a value, whatever its author does.

use cabinet::installation::CATALOGUE;
use cabinet_engine::plugin::{Events, Packed, RandomPlay};
use cabinet_sdk::description::RoundSetup;
use cabinet_sdk::{Look, Player, Rng, Seat};
use serde_json::json;

use crate::support::{TestDir, assert_mentions, keep_out_of_home, repository};

/// With a third line of this text, which may replace any function.
fn game(line: &str) -> String {
    let top = "info { seats = 1, buttons = { 'go' }, size = { 8, 8 }, rules = { n = 1 }, events = { 'e' } }";
    let made = "local count, LIST, Class = 0, { 2, 1, inner = {} }, {}; function new() return { list = { 1 } } end \
                function tick() end function outcome() end";
    format!("{top}\n{made}\n{line}\n")
}

#[track_caller]
fn assert_fails(line: &str, expected: &[&str]) {
    TestDir::new().write("g.lua", game(line)).refuses("run g.lua --ticks 3 --screenshot a.png", expected);
}

#[test]
fn a_change_outside_the_state_is_an_error_at_its_line() {
    for slip in [
        "total = 1",
        "tick = nil",
        "_G['to' .. 'tal'] = 1",
        "count = count + 1",
        "LIST[1] = 5",
        "LIST[count + 1] = 5",
        "LIST[3] = 5",
        "LIST.inner = 5",
        "LIST.inner.deep = 5",
        "state.held = LIST; state.held.x = 1",
        "table.insert(LIST, 3)",
        "table.remove(LIST)",
        "table.sort(LIST)",
        "table.move({ 7 }, 1, 1, 1, LIST)",
        "rawset(LIST, 1, 0)",
        "setmetatable(LIST, {})",
        "setmetatable({}, { __newindex = LIST })[1] = 0",
        "Class.__index = Class",
        "rules.n = 2",
        "math.pi = 3",
        "getmetatable('').x = 1",
        "load('total = 1')()",
        "coroutine.wrap(function() count = 1 end)()",
        "words()",
        "counter()",
    ] {
        let made =
            "local words, counter = ('a b'):gmatch('%a'), coroutine.wrap(function() coroutine.yield() end)";
        let place = if slip.starts_with("load") { "load:1" } else { "g.lua:3" };
        assert_fails(&format!("{made} function tick(state) {slip} end"), &[place, "in state"]);
    }
    assert_fails("function new() total = 0 return {} end", &["g.lua:3", "the global 'total'"]);
    assert_fails("function tick() count = 1 end", &["the top-level local 'count'"]);
    assert_fails("local n = rules.n", &["g.lua:3", "inside a function"]);
    assert_fails("function tick() require 'grid' end", &["g.lua:3", "top of the file"]);
}

#[test]
fn looking_cannot_change_the_round() {
    for hook in ["draw", "view", "outcome", "status", "is_alive"] {
        for slip in ["state.x = 1", "table.insert(state.list, 2)"] {
            assert_fails(&format!("function {hook}(state) {slip} end"), &["g.lua:3", "only looks"]);
        }
        assert_fails(&format!("function {hook}() emit('e') end"), &["g.lua:3", "emit is for"]);
    }
    let dir = TestDir::new();
    dir.write("g.lua", game("function query.ask(state) state.x = 1 end"));
    dir.write("bot.lua", "function think() pcall(game.ask, {}) end");
    dir.refuses("run g.lua -p bot.lua --ticks 3", &["failed in a query"]);
}

#[test]
fn slips_are_named_and_limits_hold() {
    for (line, expected) in [
        ("function tick() while true do end end", "g.lua:3: spent its budget"),
        ("while true do end", "g.lua:3: spent its budget"),
        ("function draw() while true do canvas.clear(0) end end", "g.lua:3: spent its budget"),
        ("function tick() local t = {} for i = 1, 99 do t[i] = ('x'):rep(1e6) end end", "memory limit"),
        ("function tick(state) state.big = ('x'):rep(2e6) end", "limit of 1 MiB"),
        ("function tick(state) state.co = coroutine.wrap(print) end", "can't hold a coroutine"),
        ("function tick(_, held) return held[1].og end", "g.lua:3: unknown button 'og'; valid: go"),
        ("function tick() return rules.m end", "g.lua:3: unknown rule 'm'; valid: n"),
        ("function tick() emit('f') end", "g.lua:3: unknown event 'f'"),
        ("function tick() canvas.clear(0) end", "g.lua:3: the canvas is for draw"),
        ("function draw() canvas.rect(0, 0, 1, 1, 0xff0000ff) end", "g.lua:3: bad argument #5"),
        ("function draw() canvas.sprite('hat', 0, 0) end", "g.lua:3: unknown sprite 'hat'"),
        ("define_sprite('hat', { 'ab' }, { a = 1 })", "g.lua:3: the sprite's palette has no colour for 'b'"),
        ("function new() end", "new must return"),
        ("function new() refuse('too few') end", "too few"),
        ("function outcome() return true end", "g.lua:3: outcome: it must return a place"),
        ("function outcome() return { 25 } end", "is it a score?"),
        ("function tick(_, held) return held.go end", "g.lua:3: held is by seat"),
        ("function tick(state) return copy(state) end", "has to change the one that it is given"),
        ("function draw() canvas.square() end", "unknown function of the canvas 'square'; valid: camera"),
        ("function tick() pcall(string.rep, 'x', 1e8) end", "memory limit"),
        ("function outcome() return {} end", "no place to seat 1"),
        ("function status() return { colour = 1 } end", "g.lua:3: status: colour: unknown key"),
        ("function view() return 3 end", "g.lua:3: view: a view is a table"),
        ("tick = nil", "a game needs a global function called tick"),
    ] {
        assert_fails(line, &[expected]);
    }
    for (info, expected) in [
        ("seat = 2", "unknown key `seat`"),
        ("seats = { 3, 2 }", "seats is a number"),
        ("size = 100", "size: "),
        ("buttons = { 'a' }, one_shot = { 'b' }", "unknown button 'b'"),
        ("rules = { n = { default = 0, min = 1 } }", "n must be at least 1"),
        ("table = { '../program.py' }", "unknown bot in the table"),
        ("bots = { ['a.py'] = '' }", "without a dot"),
        ("has_secrets = true", "needs a view function"),
        ("default_arena = '../secret.txt'", "unknown default_arena"),
    ] {
        let text = format!("info {{ {info} }} function new() return {{}} end function tick() end");
        TestDir::new().write("g.lua", text).refuses("run g.lua --ticks 1", &["g.lua", expected]);
    }
}

#[test]
fn what_would_leak_or_never_run_is_a_warning() {
    for (line, command, expected) in [
        ("local function view() return {} end", "run g.lua --ticks 1", "view is never called"),
        ("function Draw() end", "run g.lua --ticks 1", "write function draw"),
        ("function draw(_, look) return look.eyes end", "run g.lua --ticks 1", "bots see the whole state"),
        ("function view() return { round = 1 } end", "run g.lua --ticks 1", "view.round is the host's"),
        ("function view() return {} end function imagine() end", "check g.lua", "imagine changes nothing"),
        ("", "check g.lua", "hasn't ended"),
    ] {
        let (stdout, stderr) = TestDir::new().write("g.lua", game(line)).run(command);
        assert_mentions(&(stdout + &stderr), &[expected]);
    }
}

#[test]
fn every_kind_of_value_survives_and_nothing_depends_on_earlier_calls() {
    let dir = TestDir::new();
    dir.write("zoo.lua", include_str!("../games/menagerie.lua")).run("check zoo.lua");
    dir.write(
        "bot.lua",
        "function think(view) print(view.favourite.rival.name, view.favourite.rival.rival, view.count) end",
    );
    assert_eq!(dir.prints("run zoo.lua -p bot.lua -p random --ticks 1 --trace t.jsonl"), ["hen\tnil\tnil"]);

    let setup = RoundSetup { seed: 1, players: vec![Player::default(); 2], ..RoundSetup::default() };
    let course = |meddles: bool| {
        let game = CATALOGUE.find(dir.path("zoo.lua")).unwrap();
        let (mut play, mut other) =
            (RandomPlay::new(&game, &setup).unwrap(), RandomPlay::new(&game, &setup).unwrap());
        let (query, mut course) = (Packed::of(&json!({"spell": {}})).unwrap(), Vec::new());
        while play.tick().unwrap() {
            for _ in 0..if meddles { play.ticks % 4 } else { 0 } {
                other.tick().unwrap();
                play.round.picture_within(8, Look::SPECTATOR).unwrap();
                play.round.query(Seat::FIRST, &query).unwrap();
            }
            course.push((
                play.round.hash().unwrap(),
                play.events.clone(),
                play.round.query(Seat::FIRST, &query).unwrap(),
            ));
        }
        course
    };
    assert!(course(false) == course(true));
}

#[test]
fn a_damaged_save_is_no_crash() {
    keep_out_of_home();
    let game = CATALOGUE.find(repository().join("host/tests/games/menagerie.lua")).unwrap();
    let setup = RoundSetup { players: vec![Player::default(); 2], ..RoundSetup::default() };
    let (saved, mut rng, mut errors) =
        (game.new_round(&setup).unwrap().0.save().unwrap(), Rng::new(1), String::new());
    for _ in 0..500 {
        let mut damaged = saved.clone();
        damaged.0[rng.below(700)] = rng.below(24) as u8;
        let played = game
            .game
            .restore_round(&damaged)
            .and_then(|mut it| it.tick(&[Default::default(); 2], &mut Events::default()));
        errors.extend(played.err().map(|error| error.to_string()));
    }
    assert_mentions(&errors, &["the saved round is damaged"]);
}

#[test]
fn sides_newcomers_commands_and_arrays_reach_the_host() {
    let dir = TestDir::new();
    dir.write("tag.lua", "info { seats = { 2, 3 }, sides = { 'it', 'free' }, events = { 'tag' },
          observation = { planes = { height = 9 }, width = 2, height = 2, rays = { 'far' }, ray_count = 2, vector = { 'a', 'b' } } }
        function new(setup) return { sides = { setup.players[1].side, setup.players[2].side } } end
        function tick() end
        function join(state, seat, player) state.sides[seat] = player.side end
        function status(state, seat) return { side = state.sides[seat], badges = { tags = 2 } } end
        function command.tag(state, who) state.sides[2] = 'it'; if who.not_really then refuse('no') end emit('tag') end
        function observe(_, seat, _, into) into.planes.height[2][1] = 9; into.rays.far[2] = -3; into.vector.b = seat / 4 end");
    dir.write(
        "m.lua",
        "function on.tick(tick) print(pcall(game.tag, { not_really = tick == 1 }), game.view().sides[2]) end",
    );
    assert_eq!(dir.prints("run tag.lua --mod m.lua --ticks 2"), ["false\tfree", "true\tit"]);

    let game = CATALOGUE.find(dir.path("tag.lua")).unwrap();
    let setup = RoundSetup { players: vec![Player::default().on_side("it", 0); 2], ..RoundSetup::default() };
    let (mut round, third) = (game.new_round(&setup).unwrap().0, Seat::from_index(2));
    round.join(third, &Player::default().on_side("free", 0)).unwrap();
    let status = round.status(third).unwrap();
    assert_eq!((status.side.as_deref(), status.badges[0].count), (Some("free"), 2));
    let (mut planes, mut rays, mut vector) = ([0; 4], [0.0; 2], [0.0; 2]);
    round.observe(third, &[], cabinet_sdk::Observation::new(&mut planes, &mut rays, &mut vector)).unwrap();
    assert_eq!((planes, rays, vector), ([0, 0, 9, 0], [0.0, -1.0], [0.0, 0.75]));
}

#[test]
fn the_canvas_paints_in_the_games_units() {
    let drawing = "define_sprite('s', { 'a.', '.o' }, { a = 0x0000ff, o = 'owner' })
        function draw() canvas.rect(0, 0, 4, 4, 0xff0000); canvas.rect(0, 0, 2, 2, canvas.faded(0x00ff00, 0.5))
          canvas.fill({ { 4, 0 }, { x = 8, y = 0 }, { 8, 4 } }, 0xffffff)
          canvas.camera(10, 0); canvas.sprite('s', 10, 4, { width = 4, color = 0x00ff00 }) end";
    let dir = TestDir::new();
    let game = CATALOGUE.find(dir.write("g.lua", game(drawing)).path("g.lua")).unwrap();
    let round = game.new_round(&RoundSetup::default()).unwrap().0;
    let picture = round.picture_within(8, Look::SPECTATOR).unwrap();
    let at = |x: usize, y: usize| <[u8; 3]>::try_from(&picture.pixels()[8 * y + x][..3]).unwrap();
    assert_eq!([at(0, 0), at(3, 3), at(7, 1), at(4, 3)], [[127, 128, 0], [255, 0, 0], [255; 3], [0; 3]]);
    assert_eq!([at(1, 5), at(3, 5), at(3, 7)], [[0, 0, 255], [0; 3], [0, 255, 0]]);
}
