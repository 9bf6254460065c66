//! What people who know Lua, or are learning it, expect to work.

use cabinet_engine::matches::Request;
use cabinet_room::controls::Key;

use crate::keys::Window;
use crate::support::{IDLE, TestDir, assert_mentions};

const MATCH: &str = "run cervi -p bot -p rookie --seed 1 --ticks 1";

#[track_caller]
fn fault(dir: &TestDir, arguments: &str) -> String {
    dir.json(arguments)["faults"][0]["message"].as_str().expect("a fault").to_owned()
}

#[test]
fn a_fault_shows_the_calls_that_led_to_it() {
    let dir = TestDir::new();
    dir.write(
        "bot/main.lua",
        "local far = require 'far'\nlocal function plan()\nfar.gap()\nend\nfunction think()\nplan()\nend",
    );
    for (body, cause) in [
        ("return nothing.x", "attempt to index a nil value (global 'nothing')"),
        ("while true do end", "spent its budget of 1000000 instructions"),
        ("local _ = ('x'):rep(2^30)", "passed the memory limit of 64 MiB"),
        ("game.rayz()", "unknown query 'rayz'; valid: rays, survival, room, territory"),
    ] {
        dir.write("bot/far.lua", format!("return {{gap = function()\n{body}\nend}}"));
        let expected = format!(
            "bot/far.lua:2: {cause}\n  from bot/main.lua:3: in function 'plan'\n  from bot/main.lua:6"
        );
        assert_eq!(fault(&dir, MATCH), expected);
    }
}

#[test]
fn debug_traceback_works_as_a_handler() {
    let dir = TestDir::new();
    dir.write("bot/main.lua", "local function fail()\nerror('no')\nend\nprint(xpcall(function()\nfail()\nend, debug.traceback))\nfunction think() end");
    let printed = dir.prints(MATCH);
    assert_eq!(
        printed[..4],
        [
            "false\tbot/main.lua:2: no",
            "stack traceback:",
            "\tbot/main.lua:2: in function 'fail'",
            "\tbot/main.lua:5"
        ]
    );
}

#[test]
fn a_wrong_button_is_blamed_on_its_return() {
    let dir = TestDir::new();
    dir.write("bot/main.lua", "local function pick(n)\nif n > 1 then return 'left' end\nreturn 'lfet'\nend\nfunction think()\npick(2)\nreturn pick(1)\nend");
    assert_mentions(&fault(&dir, MATCH), &["bot/main.lua:3: unknown button 'lfet'"]);
}

#[test]
fn require_finds_what_lua_would_in_a_folder_and_beside_a_file() {
    let text = "package.path = './lib/?.lua;' .. package.path
        local plan = 'bold'
        print(require 'steer', require('deep'), require('plans.' .. plan), require 'string' == string, (pcall(require, 'io')))
        function think() end";
    for (main, who) in [("bot/main.lua", "bot"), ("bot/my.lua", "bot/my.lua")] {
        let dir = TestDir::new();
        dir.write(main, text).write("bot/steer/init.lua", "return require 'steer.part'");
        dir.write("bot/steer/part.lua", "return 1")
            .write("bot/lib/deep.lua", "return 2")
            .write("bot/plans/bold.lua", "return 3");
        assert_eq!(dir.prints(&MATCH.replace("bot", who)), ["1\t2\t3\ttrue\ttrue"]);
    }
}

#[test]
fn nothing_outside_a_scripts_folder_can_be_required() {
    let dir = TestDir::new();
    let secret = dir.write("secret.lua", "return 1").path("secret");
    for line in [
        "require '../secret'".to_owned(),
        "package.path = '../?.lua' require 'secret'".into(),
        format!("require {secret:?}"),
    ] {
        dir.write("bot/my.lua", format!("{line} {IDLE}"));
        dir.refuses("run cervi -p bot/my.lua -p rookie", &["unknown module"]);
    }
}

#[test]
fn entrants_cannot_reach_each_other() {
    let dir = TestDir::new();
    dir.write("class/ana.lua", IDLE).write("class/ben.lua", "require 'ana'").write("class/cyd.lua", IDLE);
    dir.run("run cervi -p class/ben.lua -p rookie --ticks 1");
    dir.refuses("check cervi class", &["unknown module 'ana'"]);
    for entrants in ["class", "class/ana.lua class/ben.lua class/cyd.lua"] {
        let (_, stderr) = dir.run(&format!("tournament cervi {entrants} --matches 1"));
        assert_mentions(&stderr, &["disqualified: ben", "unknown module 'ana'"]);
    }
}

#[test]
fn a_bot_hears_each_round_start_and_end() {
    let dir = TestDir::new();
    dir.write(
        "end.lua",
        "function on.round_start(round) after(0.1, function() end_round{round, 1.5} end) end",
    );
    let handlers = "function on.round_start(round) print('start', round, game.rays{angles = {0}}[1] > 0) end
        function on.round_end(result) print(result.round, result.places, result.place, result.won) end";
    for preamble in ["", "on = on or {}"] {
        dir.write("bot/main.lua", format!("{preamble} {handlers} {IDLE}"));
        let stderr = dir.run("run cervi -p bot -p rookie --rounds 2 --mod end.lua").1;
        let expected = [
            "1:0 [1 bot] start\t1\ttrue",
            "1:10 [1 bot] 1\t{1, 2}\t1\ttrue",
            "2:0 [1 bot] start\t2\ttrue",
            "2:10 [1 bot] 2\t{2, 1}\t2\tfalse",
        ];
        assert_eq!(stderr.lines().collect::<Vec<_>>(), expected);
    }
    dir.write("bot/main.lua", format!("function on.crash() end {IDLE}"))
        .refuses(MATCH, &["valid: round_start, round_end"]);
}

#[test]
fn a_bot_may_overwrite_the_hosts_globals() {
    let text = "debug, package, on = 1, 2, 3 function think() print(debug + package + on) end";
    assert_eq!(TestDir::new().write("my.lua", text).prints("run cervi -p my.lua -p rookie --ticks 1"), ["6"]);
}

#[test]
fn words_in_strings_and_comments_change_no_global_and_require_nothing() {
    let dir = TestDir::new();
    dir.write("huge.lua", " ".repeat(20 << 20)).write(
        "my.lua",
        "-- require 'huge'
        local text = 'if on then' --[[
        if package then ]]
        function on.round_start() print(type(package.loaded)) end function think() end",
    );
    assert_eq!(dir.prints("run cervi -p my.lua -p rookie --ticks 1"), ["table"]);
}

#[test]
fn a_web_of_shared_tables_is_printed_within_the_budget() {
    let text = "local t = {} for _ = 1, 30 do t = {t, t} end function think() print(t) end";
    let report = TestDir::new().write("my.lua", text).json("run cervi -p my.lua -p rookie --ticks 1");
    assert_eq!(report["faults"], serde_json::json!([]));
}

#[test]
fn a_bot_that_is_reloaded_in_mid_round_starts_it_or_is_told_how() {
    let dir = TestDir::new();
    dir.write("my.lua", IDLE);
    let mut window = Window::open(dir, "cervi", &["HERE/my.lua", "veteran"], Request::default());
    window.dir.write(
        "my.lua",
        "local seen function on.round_start() seen = {} end function think(v) seen[v.tick] = true end",
    );
    assert_eq!(window.wait(30).screen.match_().faults(), []);
    window.dir.write(
        "my.lua",
        "local seen function think(v) if v.tick == 0 then seen = {} end seen[v.tick] = true end",
    );
    assert_mentions(
        &window.wait(30).screen.match_().faults()[0].message,
        &["upvalue 'seen'", "on.round_start"],
    );
}

#[test]
fn while_paused_tab_shows_the_overlay_at_once_over_the_board_that_the_bot_saw() {
    let dir = TestDir::new();
    dir.write("my.lua", "function think() draw.circle(300, 200, 50, 0x123456) end");
    let mut window = Window::open(dir, "cervi", &["HERE/my.lua", "veteran"], Request::default());
    window.wait(20).tap(Key::F5).tap(Key::Tab);
    assert!(window.frame().pixels().contains(&[0x12, 0x34, 0x56, 0xff]));
    let every = u64::from(window.screen.match_().plan().plugin.info.think_every);
    assert_eq!(window.screen.match_().seen().unwrap().ticks(), (window.tick() - 1) / every * every);
}

#[test]
fn a_printed_table_loads_as_it_was() {
    let value = r#"{0.1 + 0.2, 3.0, 1e300, 1/0, math.mininteger, 'a"b\n\0\255é\u{85}', true, [20] = 1, [1.5] = 2, [true] = 3,
        ['two words'] = 4, ['end'] = 5, name = {{{{{{{'deep'}}}}}}}}"#;
    let dir = TestDir::new();
    let printed = dir.write("bot/main.lua", format!("print {value} {IDLE}")).prints(MATCH);
    let compare = "local function same(a, b)
          if type(a) ~= 'table' then return a == b and math.type(type(a) == 'number' and a) == math.type(type(b) == 'number' and b) end
          for key in pairs(a) do if not same(a[key], b[key]) then return false end end
          for key in pairs(b) do if a[key] == nil then return false end end
          return true
        end";
    dir.write("bot/main.lua", format!("{compare} print(same({value}, {})) {IDLE}", printed.concat()));
    assert_eq!(dir.prints(MATCH), ["true"], "{printed:?}");
    dir.write("bot/main.lua", format!("local t = {{1}} t.own = t print(t, 'plain', 0.1 + 0.2) {IDLE}"));
    assert_eq!(dir.prints(MATCH), ["{1, own = {...}}\tplain\t0.3"]);
}

#[test]
fn what_a_word_processor_puts_in_is_named() {
    for (text, name) in [
        ("\nx = “prey”".as_bytes(), "curly (smart) quote"),
        ("\nx = \"prey”\n".as_bytes(), "curly (smart) quote"),
        (b"\nx = \x93prey\x94", "curly (smart) quote"),
        ("\nx = 1 – 2".as_bytes(), "long dash"),
        ("\nx =\u{a0}1".as_bytes(), "special space"),
    ] {
        TestDir::new().write("bot/main.lua", text).refuses(MATCH, &["main.lua:2:", name]);
    }
}

#[test]
fn a_script_that_notepad_saved_as_text_is_checked_as_a_script() {
    assert_mentions(
        &TestDir::new().write("bot.lua.txt", IDLE).run("check cervi bot.lua.txt").0,
        &["ok", "a bot"],
    );
}

#[test]
fn a_path_may_hold_commas() {
    let dir = TestDir::new();
    dir.write("Doe, Jo/a,b.lua", IDLE);
    let report = dir.json("run cervi -p Doe,~Jo/a,b.lua -p Doe,~Jo/a,b.lua,name=Jo,count=2 --ticks 1");
    assert_eq!([0, 1, 2].map(|seat| report["players"][seat]["name"].clone()), ["a,b", "Jo", "Jo"]);
    dir.refuses("run cervi -p rookie,cuont=2", &["unknown player option 'cuont'"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_may_hold_bytes_that_are_not_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let dir = TestDir::new();
    dir.write("class/ana.lua", IDLE).run("run cervi --ticks 9 --record a.replay");
    for (name, text) in
        [(&b"class/zo\xeb.lua"[..], IDLE), (b"m\xf6d.lua", ""), (b"\xe9.yaml", "{width: 500, height: 400}")]
    {
        std::fs::write(dir.path("").join(OsStr::from_bytes(name)), text).unwrap();
    }
    for arguments in [
        &b"run cervi -p class/zo\xeb.lua,count=2 --mod m\xf6d.lua --arena \xe9.yaml"[..],
        b"check cervi class class/zo\xeb.lua \xe9.yaml",
        b"tournament cervi class --matches 1 --out league",
        b"tournament cervi class/zo\xeb.lua rookie --matches 1",
        b"replay a.replay --bot 1=class/zo\xeb.lua --json",
    ] {
        let output = dir
            .command("")
            .args(arguments.split(|&byte| byte == b' ').map(OsStr::from_bytes))
            .output()
            .unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !stderr.contains("disqualified"), "{stderr}");
    }
}

#[test]
fn a_bundle_of_libraries_loads() {
    let text =
        "package.preload.log = function(name) return {name = name, out = io.stderr, now = os.clock} end
        table.insert(package.searchers, function(name) return string.upper, name end)
        print(require('log').name, require('io') == io, require('own')) function think() end";
    assert_eq!(
        TestDir::new().write("my.lua", text).prints("run cervi -p my.lua -p rookie --ticks 1"),
        ["log\ttrue\tOWN"]
    );
}

#[test]
fn source_is_bytes_and_other_files_must_be_text() {
    let dir = TestDir::new();
    dir.write("my.lua", b"-- caf\xe9\nprint('\xe9' == '\xe8', ('\xe9'):byte(1, -1)) function think() end")
        .write("match.yaml", b"game: cervi\nplayers:\n  - rookie,name=Jos\xe9\n")
        .write("field.yaml", b"width: 500\nheight: 400 # \xe9\n")
        .write("mod.lua", b"function on.round_start()\nbanner('\xe9') end");
    assert_eq!(dir.prints("run cervi -p my.lua -p rookie --ticks 1"), ["false\t233"]);
    dir.refuses("run match.yaml", &["match.yaml:3:", "UTF-8"]);
    dir.refuses("run cervi --arena field.yaml", &["field.yaml:2:", "UTF-8"]);
    dir.refuses("run cervi --mod mod.lua", &["mod.lua:2:", "UTF-8"]);
}
