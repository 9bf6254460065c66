//! What a stranger's script can't do.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::support::{TestDir, assert_mentions};

const MATCH: &str = "run cervi -p my.lua -p rookie --seed 1 --ticks 20";
const BUDGET: &[&str] = &["my.lua:2:", "budget of 1000000"];
const MEMORY: &[&str] = &["my.lua:2:", "memory limit of 64 MiB"];

fn with_think(body: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write(
        "my.lua",
        format!("local function spin() while true do end end function think(view)\n{body}\nend"),
    );
    dir
}

#[track_caller]
fn assert_faults(body: &str, expected: &[&str]) {
    let report = with_think(body).json(MATCH);
    let faults = report["faults"].as_array().unwrap();
    assert_eq!((faults.len(), &report["rounds"][0]["ticks"]), (1, &json!(20)), "{body}");
    assert_mentions(&format!("{body}\n=> {}", faults[0]["message"].as_str().unwrap()), expected);
}

#[test]
fn no_loop_outlives_the_budget() {
    for body in [
        "while true do end",
        "while true do pcall(spin) end",
        "return pcall(spin)",
        "while true do xpcall(spin, spin) end",
        "xpcall(error, spin)",
        "coroutine.wrap(spin)()",
        "while true do coroutine.resume(coroutine.create(spin)) end",
        "local function fork(n) for _ = 1, n > 0 and 3 or 0 do coroutine.wrap(fork)(n - 1) end end fork(40)",
        "return setmetatable({}, {__index = spin}).x",
        "local x <close> = setmetatable({}, {__close = spin}); spin()",
        "coroutine.wrap(function() local x <close> = setmetatable({}, {__close = spin}); spin() end)()",
        "local c = coroutine.create(function() local x <close> = setmetatable({}, {__close = spin}); spin() end) \
         coroutine.resume(c) coroutine.close(c)",
        "print(setmetatable({}, {__tostring = spin}))",
        "table.sort({1, 2, 3}, spin)",
        "load('while true do end')()",
    ] {
        assert_faults(body, &["=> my.lua:", "budget of 1000000"]);
    }
}

#[test]
fn no_library_call_outlives_the_budget() {
    for body in [
        "('a'):rep(1e4):find('.-.-.-.-b$')",
        "('a'):rep(1e4):gsub('a*a*a*a*b', '')",
        "for _ in ('('):rep(1e6):gmatch('%b()') do end",
        "local s = ('a'):rep(1e7) while true do s:find(s:sub(5e6) .. 'b', 1, true) end",
        "('a'):rep(1e6):find('[' .. ('b'):rep(1e6) .. 'a]*c')",
        "('a'):rep(1e6):gsub('', ('%0'):rep(1e6))",
        "local s = ('a'):rep(1e6) s:find('(a*)%1%1b')",
        "table.move({}, 1, 1e15, 2)",
        "getmetatable('').__add = function() return 0 end table.move({}, 1, '1000000000000000', 2)",
        "table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 0)",
        "table.remove(setmetatable({}, {__len = function() return 1 << 60 end}), 1)",
        "table.concat(setmetatable({}, {__index = type}), '', 1, 1e15)",
        "table.sort(setmetatable({}, {__len = function() return 1 << 30 end, __index = type, __newindex = type}))",
        "local s = ('x'):rep(1e7) while true do local _ = s .. s end",
        "while true do game.room{x = 5, y = 5, limit = 200000} end",
    ] {
        assert_faults(body, BUDGET);
    }
}

#[test]
fn memory_is_limited() {
    assert_faults("local _ = ('x'):rep(2^30)", MEMORY);
    assert_faults("local _ = ('x'):rep(2^31)", &["my.lua:2:", "too large"]);
    assert_faults("hoard = hoard or {} for _ = 1, 100 do hoard[#hoard + 1] = ('x'):rep(1e5) end", MEMORY);
    let stacks = "stacks = stacks or {} stacks[view.tick] = coroutine.wrap(function() coroutine.yield(table.unpack({}, 1, 4e5)) end)";
    let report =
        with_think(&format!("{stacks} stacks[view.tick]()")).json(&format!("{MATCH} --budget 100000000"));
    assert_mentions(&report["faults"].to_string(), &["too many results"]);
    assert_faults("local function down() return 1 + down() end down()", &["=> my.lua"]);
}

#[test]
fn the_sandbox_keeps_no_garbage_alive() {
    for body in [
        "local big = {('x'):rep(1e6)} local _ = tostring(big), ('%s'):format(big), tostring(function() return big end)",
        "cache = cache or setmetatable({}, {__mode = 'k'}) cache[view] = {view, ('x'):rep(1e6)}",
        "cache = cache or setmetatable({}, {__mode = 'v'}) cache[view.tick] = {('x'):rep(1e6)}",
    ] {
        let report =
            with_think(body).json("run predator -p predator=my.lua -p prey=veteran --seed 1 --rounds 2");
        assert_eq!(report["faults"], json!([]), "{body}");
        assert!(report["rounds"][0]["ticks"].as_u64() > Some(100));
    }
}

#[test]
fn the_collector_keeps_the_same_pace_wherever_a_script_lies() {
    let (dir, far) =
        (with_think("print(collectgarbage('count'))"), "a_folder_with_a_long_name/and_another/my.lua");
    dir.write(far, dir.read("my.lua"));
    assert_eq!(dir.prints(MATCH), dir.prints(&MATCH.replace("my.lua", far)));
}

#[test]
fn a_long_chain_of_weak_keys_stays_whole() {
    let body = "if view.tick == 0 then
          chain, first = setmetatable({}, {__mode = 'k'}), {}
          local key = first
          for _ = 1, 20000 do chain[key] = {} key = chain[key] end
        end
        local _, key, links = ('x'):rep(5e6), first, 0
        while chain[key] do key, links = chain[key], links + 1 end
        print(links)";
    assert_eq!(with_think(body).prints(MATCH), ["20000"; 10]);
}

#[test]
fn a_bot_that_has_run_out_of_memory_is_loaded_afresh() {
    let hoard =
        |size| format!("for _ = 1, 3e6 // ({size} + 100) do hoard = {{hoard, ('x'):rep({size})}} end");
    let caught = |size| format!("assert(pcall(function() {} end) or nil, 'no plan')", hoard(size));
    for body in [hoard(100), hoard(100_000), caught(100), caught(100_000)] {
        let report =
            with_think(&body).json("run predator -p predator=my.lua -p prey=veteran --seed 1 --rounds 3");
        let ticks: Vec<_> = report["faults"].as_array().unwrap().iter().map(|fault| &fault["tick"]).collect();
        assert_eq!(ticks, [ticks[0]; 3]);
        assert!(ticks[0].as_u64() > Some(10));
    }
}

#[test]
fn a_bot_in_a_crowd_keeps_its_views_and_loses_only_its_garbage() {
    let dir = TestDir::new();
    let bot = "local kept, weak = {}, setmetatable({}, { __mode = 'v' })
        function think(view)
          assert(view.tick == 0 or not weak[1])
          kept[#kept + 1], weak[1] = view.me, {}
          game.imagine():step({}, 1)
          for _, me in ipairs(kept) do assert(me.side == view.me.side) end
        end";
    dir.write("my.lua", bot).write("open.txt", (".".repeat(30) + "\n").repeat(30));
    let seats = "-p predator=my.lua,count=10 -p prey=my.lua,count=50";
    let report = dir.json(&format!("run predator --arena open.txt {seats} --seed 1 --ticks 20"));
    assert_eq!(report["faults"], serde_json::json!([]));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (body, expected) in [
        ("return 'upp'", &["my.lua:2: unknown button 'upp'; valid: left, right"][..]),
        ("return {left = true}", &["not a list of buttons"]),
        ("return view.nothing.x", &["my.lua:2:", "nothing"]),
        ("error(setmetatable({}, {__tostring = spin}))", &["my.lua:2: raised a table"]),
        ("table.insert(nil, 1)", &["=> my.lua:2: bad argument"]),
        ("math.sin('north')", &["my.lua:2:", "to 'sin' (number expected"]),
        ("game.rayz{}", &["my.lua:2: unknown query 'rayz'; valid: rays"]),
        ("game.rays(1, 2)", &["my.lua:2:", "one table"]),
        ("game.rays{angles = 'ahead'}", &["my.lua:2:", "angles", "a list"]),
        ("game.rays{angles = {0}, rnage = 5}", &["my.lua:2:", "rnage", "range"]),
        ("game.rays{angles = {0 / 0}}", &["my.lua:2:", "not a number"]),
        ("game.clear_trails{}", &["unknown query"]),
        ("rules.speed_up = 0", &["my.lua:2: a bot can't change the rules"]),
        ("local t = {} t[1] = t radio.send(t)", &["my.lua:2:", "contain themselves"]),
        ("radio.send(('x'):rep(2000))", &["my.lua:2:", "1024 bytes"]),
        ("while true do radio.send(1) end", &["4 messages"]),
        ("setmetatable({}, {__gc = spin})", &["my.lua:2: __gc is not available"]),
        ("string.format('%p', {})", &["%p is not available"]),
        ("io.open('my.lua')", &["my.lua:2: io.open: a script can't reach files"]),
        ("io.stderr:write('x')", &["my.lua:2:", "can't reach files"]),
        ("require('os').time()", &["my.lua:2: os.time:", "already seeded"]),
        ("require('../secret')", &["my.lua:2: unknown module"]),
    ] {
        assert_faults(body, expected);
    }
}

#[test]
fn a_loop_while_loading_is_refused_before_the_match() {
    TestDir::new().write("my.lua", "\nwhile true do end").refuses(MATCH, BUDGET);
}

#[test]
fn there_is_no_way_out() {
    let body = "if view.tick > 0 then return end
        print(debug.getinfo, package.loadlib, dofile, loadfile, string.dump, load('return dofile')())
        print(load('\\27Lua'))
        print(#(''):rep(1e15), (('word '):rep(40)):match('(%w+)%s+(%w+)%s+(%w+)'))
        local weak = setmetatable({{}}, {__mode = 'v'})
        for _ = 1, 200 do local _ = ('x'):rep(1e5) end
        print(weak, '\\27[2J')";
    let printed = with_think(body).prints(MATCH);
    assert_eq!(printed[0], ["nil"; 6].join("\t"));
    assert_mentions(&printed[1], &["attempt to load a binary chunk"]);
    assert_eq!(printed[2..], ["0\tword\tword\tword", "{}\t\u{fffd}[2J"]);
    TestDir::new().write("my.lua", b"\x1bLuaT\0").refuses(MATCH, &["my.lua", "binary chunk"]);
}

#[test]
fn printing_stops_at_its_limit() {
    let stderr = with_think("for _ = 1, 1000 do print(('x'):rep(1000)) end").run(MATCH).1;
    assert!(stderr.len() - stderr.lines().count() * "1:10 ".len() < 1 << 20);
    assert_mentions(&stderr[stderr.len() - 100..], &["limit of 1 MiB"]);
}

#[test]
fn a_script_behaves_the_same_in_every_process() {
    let dir = with_think(
        "local keys, ties = {}, {}
        for key in pairs{left = 1, right = 2, up = 3, down = 4, fire = 5} do keys[#keys + 1] = key end
        for i = 1, 300 do ties[i] = {rank = i % 2, id = i} end
        table.sort(ties, function(a, b) return a.rank < b.rank end)
        math.randomseed()
        print(keys, next(view), ties[7].id, tostring(setmetatable({}, {__metatable = {__tostring = 1}})), ('%s'):format(spin), math.random(1e9), collectgarbage('count'))",
    );
    assert_eq!((0..20).map(|_| dir.prints(MATCH)).collect::<HashSet<_>>().len(), 1);
}

#[test]
fn a_bot_changes_nobody_elses_game() {
    let run = |body| with_think(body).json("run cervi -p my.lua -p random -p veteran --seed 2 --rounds 3");
    assert_eq!(
        run(""),
        run("math.randomseed(0) view.worms[2].x = 0 view.me = nil string.rep = nil math.random = nil")
    );
}

#[test]
fn swapping_a_bot_keeps_every_rounds_starts() {
    let starts = |bot: &str| -> Vec<Value> {
        let dir = TestDir::new();
        dir.write("start.lua", "function on.round_start() print(game.view().worms, math.random()) end");
        let printed =
            dir.prints(&format!("run cervi -p {bot} -p random --seed 3 --rounds 4 --mod start.lua"));
        printed.into_iter().map(Value::from).collect()
    };
    assert_eq!(starts("random"), starts("veteran"));
}

#[test]
fn arguments_that_prove_too_large_are_paid_for_all_the_same() {
    let dir = TestDir::new();
    let huge = "local t = {1.5} for _ = 1, 20 do t = {t, t} end";
    dir.write(
        "my.lua",
        format!("{huge} function think() while true do pcall(game.rays, {{angles = t}}) end end"),
    );
    let report = dir.json("run cervi -p my.lua -p rookie --ticks 1");
    assert_mentions(report["faults"][0]["message"].as_str().unwrap(), &["spent its budget"]);
}
