//! How a mod gets between the players and the game, and what the trace shows of it.

use serde_json::{Value, json};

use crate::support::{IDLE, TestDir, assert_mentions, scores};

#[test]
fn a_filter_decides_each_ticks_buttons_and_the_replay_needs_no_mod() {
    let dir = TestDir::new();
    dir.write("left.lua", "function think() return 'left' end").write(
        "m.lua",
        "local now = 0
         function on.tick(tick) now = tick end
         function on.buttons(seat, held)
            if seat == 1 and now == 0 then return held[1] == 'left' and {'right'} end
            if now == 2 then return {} end
         end",
    );
    let play = "run cervi -p left.lua -p left.lua --mod m.lua --ticks 4 --seed 1";
    let held: Vec<Value> = dir.trace(play).iter().map(|line| line["buttons"].clone()).collect();
    let left = json!([["left"], ["left"]]);
    assert_eq!(held, [json!([["right"], ["left"]]), left.clone(), json!([[], []]), left]);
    assert_eq!(dir.json(&format!("{play} --record a.replay")), dir.json("replay a.replay"));

    dir.write("m.lua", "\nfunction on.buttons() return {'jump'} end");
    dir.refuses(play, &["m.lua:2", "unknown button 'jump'"]);
}

#[test]
fn a_replays_trace_has_what_a_filter_does_on_the_same_line() {
    let dir = TestDir::new();
    let handlers =
        "function on.round_start() banner('start') end function on.tick(tick) now = tick banner('tick') end
        function on.buttons(seat) banner('buttons') if now == 9 then end_round { 1, 2, 2, 2 } end end";
    let live = dir.write("m.lua", handlers).trace("run cervi --mod m.lua --seed 1 --record a.replay");
    assert_eq!(dir.trace("replay a.replay"), live);
}

#[test]
fn a_round_that_a_filter_ends_replays() {
    let dir = TestDir::new();
    dir.write("m.lua", "function on.buttons(seat, held) if held[1] then game.kill{seat = seat} end end");
    let report = dir.json("run cervi -p rookie -p rookie --mod m.lua --seed 1 --record a.replay");
    assert_eq!(report, dir.json("replay a.replay"));
}

#[test]
fn a_mod_can_replace_the_scoring_and_takes_over_its_options() {
    let dir = TestDir::new();
    dir.write(
        "m.lua",
        "replace_scoring()
         local settings = options{target = 1}
         function on.round_end() score.add(2, settings.target) end",
    );
    let play = "run cervi -p veteran -p random --mod m.lua --seed 1 --set scoring.target=7";
    assert_eq!(scores(&dir.json(play)), [0.0, 7.0]);
    dir.write("m.lua", "replace_scoring()");
    assert_mentions(&dir.run(play).1, &["scoring.target does nothing"]);
    dir.write("m.lua", "function on.round_start() replace_scoring() end");
    dir.refuses(play, &["m.lua:1", "top of the file"]);
}

#[test]
fn the_trace_has_commands_banners_and_what_ends_a_round_between_ticks() {
    let dir = TestDir::new();
    dir.write("idle.lua", IDLE).write(
        "m.lua",
        "function on.round_start() game.kill{seat = 2} end
         function on.round_end() banner('OVER', 1) end",
    );
    let lines = dir.trace("run cervi -p idle.lua -p idle.lua --mod m.lua");
    let [line] = &lines[..] else { panic!("{lines:?}") };
    assert_eq!((&line["tick"], &line["commands"]), (&json!(0), &json!([{"name": "kill", "seat": 2}])));
    assert_eq!(line["events"], json!([{"name": "crash", "seat": 2, "cause": "killed"}]));
    assert_eq!(line["banners"], json!([{"text": "OVER", "seat": 1}]));
}

#[test]
fn a_round_can_be_lost_by_everybody() {
    let dir = TestDir::new();
    dir.write(
        "m.lua",
        "function on.tick() end_round('lost') end function on.round_end(r) print(#r.winners, r.draw) end",
    );
    let play = "run predator -p prey=rookie --mod m.lua --record a.replay";
    assert_eq!(dir.prints(play), ["0\tfalse"]);
    assert_eq!(dir.json("replay a.replay")["rounds"][0]["places"], json!([2]));
    assert_mentions(&dir.run(play).0, &[" 0\n", "Seat 1 lost round 1."]);
}

#[test]
fn a_setup_handler_counts_from_when_it_is_set_until_it_is_taken_away() {
    let dir = TestDir::new();
    let late = "function on.round_start(round)
        print(rules.max_moves)
        on.setup = round == 2 and function() rules.max_moves = 7 end or nil
    end";
    assert_eq!(
        dir.write("late.lua", late).prints("run predator --mod late.lua --rounds 5"),
        ["200", "200", "7", "200", "200"]
    );
}
