use serde_json::json;

use crate::support::{IDLE, TestDir, assert_mentions};

#[test]
fn a_bot_sees_its_seat_the_round_the_tick_and_the_rules() {
    let dir = TestDir::new();
    dir.write("my.lua", "local at_load = rules.speed_up
        function think(view) print(view.seat, view.round, view.tick, view.me.seat, view.radio, at_load, rules.starts) end");
    let printed = dir.prints("run cervi -p rookie -p my.lua --ticks 3 --set speed_up=5");
    assert_eq!(printed, ["2\t1\t0\t2\t{}\t5.0\tnil", "2\t1\t2\t2\t{}\t5.0\tnil"]);
}

#[test]
fn a_fault_costs_the_rest_of_the_round_only() {
    let dir = TestDir::new();
    dir.write(
        "my.lua",
        "function think(view)\nassert(view.round > 1 or view.tick < 4, 'oops') return {'left'} end",
    );
    let report = dir.json("run cervi -p my.lua -p veteran --rounds 2 --seed 1 --trace trace.jsonl");
    assert_eq!(report["faults"], json!([{"seat": 1, "round": 1, "tick": 4, "message": "my.lua:2: oops"}]));
    for line in dir.lines("trace.jsonl") {
        let is_steering = line["round"] == 2 || line["tick"].as_u64() <= Some(4);
        assert_eq!(line["buttons"][0] == json!(["left"]), is_steering, "{line}");
    }
}

#[test]
fn the_budget_can_be_changed() {
    let dir = TestDir::new();
    dir.write("my.lua", "function think() for _ = 1, 2e6 do end end");
    let faults = |flags| {
        dir.json(&format!("run cervi -p my.lua -p rookie --ticks 1 {flags}"))["faults"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!([faults(""), faults("--budget 3000000")], [1, 0]);
}

#[test]
fn a_script_loads_however_it_was_saved() {
    let dir = TestDir::new();
    dir.write("mé boty/žížala.lua", "\u{feff}-- žížala\r\nfunction think()\r\n  return 'left'\r\nend\r\n");
    dir.write("latin.LUA", b"-- caf\xe9\nfunction think() return 'right' end");
    let trace = dir.trace("run cervi -p mé~boty/žížala.lua -p latin.LUA --ticks 1");
    assert_eq!(trace[0]["buttons"], json!([["left"], ["right"]]));
}

#[test]
fn require_reaches_the_library_and_a_folders_own_files_but_no_neighbours() {
    let dir = TestDir::new();
    dir.write("scripts/lib/shared.lua", "return 'shared'").write("class/secret.lua", "return 'secret'");
    dir.write("class/ana/parts/own.lua", "print('loading') return 'own'");
    dir.write(
        "class/ana/main.lua",
        format!("print(require 'shared', require 'parts.own', require 'parts.own') {IDLE}"),
    );
    assert_eq!(dir.prints("run cervi -p class/ana -p rookie --ticks 1"), ["loading", "shared\town\town"]);
    assert_eq!(dir.json("run cervi -p class/ana/ -p rookie --ticks 1")["players"][0]["name"], "ana");
    dir.write("class/cy/main.lua", "require 'secret'")
        .refuses("run cervi -p class/cy -p rookie", &["unknown module 'secret'"]);
}

#[test]
fn new_writes_files_that_work_and_never_overwrites() {
    for game in TestDir::new().json("list").as_array().unwrap() {
        let (dir, game) = (TestDir::new(), game["name"].as_str().unwrap());
        for (what, file) in [("bot", "bots/my.lua"), ("mod", "my.lua"), ("arena", "my.txt")] {
            let advice = dir.run(&format!("new {what} {game} {file}")).0;
            let (_, command) = advice.split_once("cabinet play").unwrap();
            assert_eq!(dir.json(&format!("run {command} --ticks 500"))["faults"], json!([]));
            assert_mentions(&dir.run(&format!("check {game} {file}")).0, &["ok", what]);
            dir.write(file, "mine").refuses(&format!("new {what} {game} {file}"), &["already exists"]);
            assert_eq!(dir.read(file), "mine");
        }
    }
}

#[test]
fn check_reports_each_bots_faults_and_peak() {
    let dir = TestDir::new();
    dir.write("class/busy.lua", "function think(view) for _ = 1, view.tick == 2 and 500000 or 0 do end end");
    dir.write("class/faulty.lua", "function think()\nreturn 'upp' end")
        .write("class/unfinished.lua", "function think(");
    dir.refuses(
        "check cervi class",
        &["ok     class/busy.lua", "50.0% of the budget", "'upp'", "unfinished.lua:1:", "2 of 3"],
    );
}
