//! Killing, respawning, teleporting and changing sides, in each game.

use serde_json::{Value, json};

use crate::support::{IDLE, TestDir, assert_mentions};

/// Each game with two idle players, where its view lists them, and a free place.
const GAMES: [(&str, &str, [u32; 2]); 3] = [
    ("cervi -p idle.lua -p idle.lua", "worms", [300, 200]),
    ("bomberman -p idle.lua -p idle.lua", "players", [7, 3]),
    ("predator --arena den.txt -p predator=idle.lua -p prey=idle.lua", "pieces", [3, 1]),
];

fn desk_with(script: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("idle.lua", IDLE).write("den.txt", "C.....\n......\n..#..M").write("m.lua", script);
    dir
}

#[test]
fn an_open_ended_round_outlasts_a_death_and_takes_the_player_back() {
    for (table, list, [x, y]) in GAMES {
        let dir = desk_with(&format!(
            "local steps = {{
                function() game.kill{{seat = 2}} end,
                function() game.kill{{seat = 2}} game.teleport{{seat = 2, x = {x}, y = {y}}} end,
                function() game.respawn{{seat = 2}} end,
                function() game.teleport{{seat = 2, x = {x}, y = {y}}} end,
                function() game.kill{{seat = 2}} game.respawn{{seat = 2, x = {x}, y = {y}}} end,
                function() end_round{{2, 1}} end,
            }}
            function on.tick(tick) steps[tick]() end"
        ));
        let play = format!("run {table} --mod m.lua --seed 1");
        let lines = dir.trace(&format!("{play} --set open_ended=true --record a.replay"));
        let second = |tick: usize| &lines[tick - 1]["view"][list][1];
        let alive: Vec<_> = (1..=6).map(|tick| second(tick)["alive"].clone()).collect();
        assert_eq!(json!(alive), json!([false, false, true, true, true, true]), "{table}");
        assert_eq!(lines[1]["events"], json!([]), "{table}");
        for tick in [4, 5] {
            assert_eq!(
                ["x", "y"].map(|axis| second(tick)[axis].as_f64()),
                [x, y].map(|it| Some(it.into())),
                "{table}"
            );
        }
        assert_eq!(dir.json("replay a.replay")["rounds"][0]["places"], json!([2, 1]), "{table}");
        assert_eq!(dir.json(&play)["rounds"][0]["ticks"], 1, "{table}");
    }
}

#[test]
fn a_time_limit_ends_an_open_ended_round() {
    let dir = desk_with("function on.round_start() game.kill{seat = 2} end");
    for ((table, ..), limit) in GAMES.into_iter().zip(["round_seconds=1", "round_seconds=1", "max_moves=100"])
    {
        let round = &dir
            .json(&format!("run {table} --mod m.lua --set open_ended=true --set {limit} --seed 1"))["rounds"]
            [0];
        assert_eq!((&round["ticks"], &round["places"]), (&json!(100), &json!([1, 2])), "{table}");
    }
}

#[test]
fn a_place_that_is_no_place_is_refused() {
    for (table, ..) in GAMES {
        for (call, cause) in
            [("teleport{seat = 1, x = 4000, y = 1}", "off the"), ("respawn{seat = 1, x = 1}", "both x and y")]
        {
            let dir = desk_with(&format!("function on.round_start() game.{call} end"));
            dir.refuses(&format!("run {table} --mod m.lua"), &["m.lua:1", cause]);
        }
    }
}

#[test]
fn a_respawn_keeps_clear_of_bombs_trails_and_cats() {
    let again_and_again = "function on.round_start() every(0.5, function() game.respawn{seat = 2} end) end";
    let dir = desk_with(again_and_again);
    let crashes = |lines: Vec<Value>| {
        lines
            .iter()
            .flat_map(|line| line["events"].as_array().unwrap().clone())
            .filter(|event| event["name"] != "respawn" && event["seat"] == 2)
            .count()
    };
    assert_eq!(
        crashes(dir.trace(
            "run cervi -p veteran -p idle.lua --mod m.lua --set open_ended=true --ticks 3000 --seed 1"
        )),
        0
    );
    dir.write("m.lua", again_and_again.replace("0.5", "0.3"));
    assert_eq!(
        crashes(dir.trace("run predator -p predator=veteran -p prey=idle.lua --mod m.lua --seed 1")),
        0
    );
    dir.write("m.lua", "function on.round_start() game.add_bomb{x = 13, y = 11} game.respawn{seat = 2} end");
    let lines = dir.trace("run bomberman -p idle.lua -p idle.lua --mod m.lua --ticks 300 --seed 1");
    assert_eq!(crashes(lines), 0);
}

#[test]
fn the_radio_the_players_and_the_result_follow_a_change_of_side() {
    let dir = desk_with(
        "function on.round_start() players[2].lives = 3 print('starts as', players[2].side) end
         function on.tick(tick)
            if tick == 1 then game.set_side{seat = 2, side = 'predator'} print(players[2].side, players[2].lives) end
            if tick == 3 then game.kill{seat = 3} end
         end",
    );
    dir.write("caller.lua", "function think() radio.send(1) end");
    dir.write(
        "listener.lua",
        "function think(view) if view.radio[1] then print('hears', view.radio[1].seat) end end",
    );
    let play = "run predator -p predator=caller.lua -p prey=listener.lua -p prey=idle.lua --mod m.lua --rounds 2 --seed 1";
    let round = ["starts as\tprey", "predator\t3", "hears\t1", "hears\t1"];
    assert_eq!(dir.prints(play), [round, round].concat());
    let report = dir.json(&format!("{play} --record a.replay"));
    assert_eq!(
        (&report["rounds"][1]["places"], &report["rounds"][1]["winning_side"]),
        (&json!([1, 1, 2]), &json!("predator"))
    );
    assert_eq!(
        (&report["players"][1]["side"], &report["players"][1]["starting_side"]),
        (&json!("predator"), &json!("prey"))
    );
    assert_eq!(dir.json("replay a.replay"), report);
}

#[test]
fn writing_a_side_into_players_warns_unless_the_game_has_none() {
    let dir = desk_with("function on.round_start() players[1].side = 'left' print(players[1].side) end");
    assert_mentions(&dir.run(&format!("run {} --mod m.lua", GAMES[2].0)).1, &["] left", "game.set_side"]);
    assert!(!dir.run(&format!("run {} --mod m.lua", GAMES[0].0)).1.contains("warning"));
}
