//! All of a script's work is counted, and no result depends on a clock or an address.

use std::collections::HashSet;

use cabinet::installation::CATALOGUE;
use cabinet_engine::matches::{Audience, Match, Request};

use crate::support::{IDLE, TestDir, assert_mentions, game, repository};

#[test]
fn the_budget_and_never_the_clock_stops_each_costly_bot() {
    let text = std::fs::read_to_string(repository().join("benchmarks/costly.txt")).unwrap();
    let mut lines = text.lines().filter(|line| !line.starts_with('#'));
    let (harness, dir) = (lines.next().unwrap(), TestDir::new());
    for case in lines {
        let [game, setup, body] = case.splitn(3, '|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        dir.write("my.lua", harness.replace("SETUP", setup).replace("BODY", body));
        let (game, flags) = game.split_once(' ').unwrap_or((game, ""));
        let (seats, ticks) = match game {
            "predator" => ("-p predator=my.lua -p prey=rookie", 12),
            _ => ("-p my.lua -p rookie", 600),
        };
        let report = dir.json(&format!("run {game} {seats} {flags} --seed 1 --ticks {ticks}"));
        let fault = &report["faults"][0];
        assert_mentions(&format!("{case}\n=> {fault}"), &["spent its budget"]);
        assert_ne!(fault["tick"], 0, "{case}: its setup has spent the budget");
    }
}

#[test]
fn a_file_that_is_made_to_compile_slowly_is_refused() {
    let text = format!("if a then {} end {IDLE}", "elseif a then ".repeat(70_000));
    TestDir::new()
        .write("my.lua", text)
        .refuses("run cervi -p my.lua -p rookie", &["my.lua", "too much work to compile"]);
}

#[test]
fn tables_functions_and_coroutines_as_keys_keep_their_order_in_every_process() {
    let dir = TestDir::new();
    dir.write(
        "my.lua",
        "function think()
           local set, order = {[print] = 'p', [type] = 't', [next] = 'n', [game.rays] = 'r'}, {}
           for i = 1, 60 do set[i % 3 == 0 and {} or i % 3 == 1 and function() return i end or coroutine.create(type)] = i end
           for _, value in pairs(set) do order[#order + 1] = value end
           print(order, collectgarbage('count'))
         end",
    );
    let runs: HashSet<_> =
        (0..10).map(|_| dir.prints("run cervi -p my.lua -p rookie --seed 1 --ticks 30")).collect();
    assert_eq!(runs.len(), 1);
}

#[test]
fn powers_are_the_same_everywhere_and_exact_where_they_can_be() {
    let dir = TestDir::new();
    dir.write("my.lua", "print({2 ^ 10, 10 ^ -2, 81 ^ 0.5, 1.1 ^ 7.3}) function think() end");
    let printed = dir.prints("run cervi -p my.lua -p rookie --ticks 1");
    assert_eq!(printed, [format!("{{1024.0, 0.01, 9.0, {:?}}}", 2.005_241_119_382_375_4)]);
}

#[test]
fn whole_numbers_become_the_same_text_as_in_plain_lua() {
    let dir = TestDir::new();
    dir.write(
        "my.lua",
        "print(0 .. ' ' .. -7 .. ' ' .. 1090 .. ' ' .. math.maxinteger .. ' ' .. math.mininteger) function think() end",
    );
    let printed = dir.prints("run cervi -p my.lua -p rookie --ticks 1");
    assert_eq!(printed, [format!("0 -7 1090 {} {}", i64::MAX, i64::MIN)]);
}

#[test]
fn a_view_is_a_plain_table_of_its_own_each_time() {
    let dir = TestDir::new();
    dir.write(
        "my.lua",
        "local kept = {}
         function think(view)
           assert(getmetatable(view) == nil and view.extra == nil and view.me.x and #view.pieces > 0)
           kept[view.tick], view.me.x, view.extra = view, nil, {}
           for i = 1, 40 do view.me['key' .. i] = i end
           for tick, old in pairs(kept) do assert(old.tick == tick and old.me.key40 == 40 and old.me.y) end
           local strange = {[view.tick .. 'a'] = 1, [view.tick .. 'b'] = {[1.5] = true, [('k'):rep(50)] = false}}
           radio.send(strange)
           for _, heard in ipairs(view.radio) do
             local inner = heard.value[view.tick - 1 .. 'b']
             assert(heard.value[view.tick - 1 .. 'a'] == 1 and inner[1.5] and inner[('k'):rep(50)] == false)
           end
           if view.tick == 199 then print(#view.radio) end
         end",
    );
    assert_eq!(dir.prints("run predator -p predator=my.lua,count=2 -p prey=rookie --seed 2"), ["1", "1"]);
}

#[test]
fn a_drawn_seed_is_large_and_so_is_each_that_follows_from_it() {
    let dir = TestDir::new();
    let is_large = |seed: &serde_json::Value| (1 << 48..1 << 53).contains(&seed.as_u64().unwrap());
    let report = dir.json("run cervi -p random -p rookie");
    assert!(is_large(&report["seed"]));
    assert_eq!(dir.json(&format!("run cervi -p random -p rookie --seed {}", report["seed"])), report);
    dir.run("tournament cervi random rookie --matches 4 --out league");
    assert!(dir.lines("league/results.jsonl").iter().all(|outcome| is_large(&outcome["seed"])));
}

#[test]
fn only_in_live_play_does_a_slow_bot_think_less_often_and_get_named() {
    let dir = TestDir::new();
    dir.write("slow.lua", "function think() for _ = 1, 4e7 do end end");
    let thinks = |is_throttled| {
        let players = [dir.path("slow.lua").to_str().unwrap(), "rookie"].map(|it| it.parse().unwrap()).into();
        let request = Request { players, budget: Some(50_000_000), ticks: Some(30), ..Request::default() };
        let mut match_ =
            Match::new(request.plan(game("cervi"), Audience::Headless, &*CATALOGUE).unwrap()).unwrap();
        match_.thinking().is_throttled = is_throttled;
        match_.play_out(|_| {}).unwrap();
        (match_.bots()[0].decisions, match_.bots()[1].decisions, match_.warnings().concat())
    };
    let ((all, _, unsaid), (fewer, others, said)) = (thinks(false), thinks(true));
    assert!(fewer < all && others == all && unsaid.is_empty());
    assert_mentions(&said, &["slow in seat 1 can't keep up"]);
}

#[test]
fn whatever_is_sent_arrives_the_same() {
    let dir = TestDir::new();
    dir.write(
        "my.lua",
        "local KEYS = {'x', 'y', 'kind', 'just_eight', 'fifteen_letters', 'sixteen_letters_', '\\193', '', 1, 2, 2.5, true}
         local function value(depth)
           local kind = math.random(depth < 2 and 7 or 5)
           if kind == 1 then return math.random(-1, 1) * (1 << math.random(0, 63)) + math.random(-1, 1) end
           if kind == 2 then return math.random(0, 130) end
           if kind == 3 then return math.random() < 0.5 and math.random() or math.random() < 0.5 end
           if kind < 6 then return ('\\193'):rep(math.random(0, 33)) end
           local made = {}
           for i = 1, math.random(0, 3) do made[kind == 6 and i or KEYS[math.random(math.random(#KEYS))]] = value(depth + 1) end
           return made
         end
         local function same(a, b)
           if type(a) ~= 'table' then return assert(a == b and math.type(a) == math.type(b)) end
           for key, item in pairs(a) do same(item, b[key]) end
           for key in pairs(b) do assert(a[key] ~= nil) end
         end
         local sent, count = {}, 0
         math.randomseed(1)
         function think(view)
           for i, heard in ipairs(view.radio) do same(sent[i], heard.value) count = count + 1 end
           for i = 1, 4 do sent[i] = {x = value(0), y = value(0)} radio.send(sent[i]) end
           if view.tick == 199 then print(count) end
         end",
    );
    assert_eq!(dir.prints("run predator -p predator=my.lua,count=2 -p prey=rookie --seed 2"), ["796"; 2]);
}
