//! What a game in Lua gets from the host.

use std::time::Duration;

use cabinet::installation::CATALOGUE;
use cabinet_engine::content::Kind;
use cabinet_engine::matches::{Audience, Loader, Match, Phase, Request};
use cabinet_engine::reload::HotReload;
use cabinet_system::files::output;
use serde_json::json;

use crate::manual::blocks;
use crate::support::{IDLE, TestDir, assert_mentions, named, scores, zip};

const RUNNER: &str = "function think() return 'right' end";

/// The manual's game that has these words.
pub fn shown(words: &str) -> String {
    blocks("docs/writing-a-game.md").into_iter().find(|(_, text)| text.contains(words)).unwrap().1
}

fn with_race() -> TestDir {
    let dir = TestDir::new();
    dir.write("race.lua", shown("Race")).write("runner.lua", RUNNER).write("idle.lua", IDLE);
    dir
}

#[test]
fn the_race_gets_bots_look_ahead_mods_and_rules() {
    let dir = with_race();
    dir.write("seer.lua", "function think(view) local sim = game.imagine()
        if view.tick == 0 then print(view.x[1] + sim:step({ 'right' }, 500), sim:places()[1], sim:alive(2)) end end");
    dir.write("short.lua", "rules.length = 20; function on.finish(event) score.add(event.seat, 10) end");
    assert_eq!(dir.prints("run race.lua -p seer.lua -p runner.lua --set length=40"), ["40\t1\tfalse"]);
    let report = dir.json("run race.lua -p idle.lua -p runner.lua -p idle.lua --mod short.lua");
    assert_eq!((&report["rounds"][0]["places"], scores(&report)), (&json!([2, 1, 2]), vec![0.0, 12.0, 0.0]));
    assert!(report["rounds"][0]["ticks"].as_u64() < Some(20));

    let listed = dir.json("list race.lua");
    assert_eq!(named(&listed["rules"], "length")["default"], 90);
    assert_eq!((&listed["keys"][1]["left"], &listed["pad"]["right"]), (&json!(["A"]), &json!(["Right"])));
    dir.refuses("run race.lua --set lenght=3", &["unknown rule 'lenght'", "length"]);
    dir.refuses("run race.lua --set length=far", &["length must be a whole number"]);
    dir.refuses("run race", &["write race.lua"]);
    dir.refuses("run runner.lua", &["runner.lua is no game"]);
    dir.write("night/match.yaml", "game: ../race.lua\nrules: {length: 9}").run("run night/match.yaml");
}

#[test]
fn a_replay_plays_after_its_game_is_gone_and_why_finds_a_way_to_win() {
    let dir = with_race();
    dir.write(
        "race.lua",
        shown("Race").replace("0x182030", "SKY").replace("info {", "local SKY = require 'sky'\ninfo {"),
    );
    dir.write("sky.lua", "return 0x182030")
        .write("late.lua", "function think(view) return view.tick > 5 and 'right' end");
    let live =
        dir.json("run race.lua -p late.lua -p runner.lua --set length=30 --rounds 2 --record a.replay");
    for file in ["race.lua", "sky.lua"] {
        std::fs::remove_file(dir.path(file)).unwrap();
    }
    assert_eq!(dir.json("replay a.replay"), live);
    dir.run("replay a.replay --gif a.gif");
    let found = dir.json("why a.replay");
    assert!(found.as_array().unwrap().iter().all(|loss| loss["seat"] == 1), "{found}");
    dir.run("run snake --record b.replay");
    dir.run("replay b.replay --bot 1=veteran --json");
}

#[test]
fn an_error_that_a_game_catches_reads_the_same_in_its_replay() {
    let dir = TestDir::new();
    let game = "local move = require 'move'
        info { seats = 1 } function new() return { errors = {} } end
        function tick(state)
          state.errors[#state.errors + 1] = select(2, pcall(move)) .. select(2, pcall(error, 'too far', 2))
          if #state.errors == 5 then error(select(2, pcall(move))) end
        end";
    dir.write("my games/cards.lua", game)
        .write("my games/move.lua", "return function() error('illegal') end");
    let live = dir.json("run my~games/cards.lua --ticks 4 --record a.replay");
    assert_eq!(dir.json("replay a.replay"), live);
    dir.refuses("run my~games/cards.lua", &["my games/cards.lua:5: my games/move.lua:1: illegal"]);
}

#[test]
fn the_replay_of_a_game_that_fails_has_the_ticks_before() {
    let dir = with_race();
    dir.write("race.lua", shown("Race").replace("x + 1", "x + 1; assert(x < 20)"));
    dir.refuses(
        "run race.lua -p runner.lua,count=2 --seed 1 --record a.replay --trace live.jsonl",
        &["race.lua:"],
    );
    assert_eq!(dir.trace("replay a.replay"), dir.lines("live.jsonl"));
    dir.run("replay a.replay --verify");
}

#[test]
fn check_tries_what_is_in_a_games_folder_and_warns_of_its_slips() {
    let dir = TestDir::new();
    let slips = "function veiw() end query = {} function query.far() return nothing.x end";
    let race = shown("Race")
        .replace("x = {}", "x = {}, marks = {}")
        .replace("if held", "pcall(function() lost = 1 end) if held");
    dir.write("race/main.lua", race + slips)
        .write("race/bots/zed.lua", "function think(")
        .write("race/mods/broken.lua", "end");
    dir.write("race/modes/bad.yaml", "players: [nobody, random]");
    let warnings = ["veiw is never called", "the query far", "the mods' marks", "has caught"];
    dir.refuses(
        "check race",
        &[&warnings[..], &["zed.lua:1", "broken.lua:1", "unknown bot 'nobody'"]].concat(),
    );
}

#[test]
fn a_pack_brings_a_game_with_its_mode_and_another_adds_to_it() {
    let dir = TestDir::new();
    dir.write("own/games/race/main.lua", shown("Race"))
        .write("own/sprint.yaml", "{game: race, players: [human, 'random,count=2']}")
        .write("own/by_path.yaml", "game: games/race")
        .write("own/typo.yaml", "gmae: race\nplayers: []")
        .write("more/duel.yaml", "{game: race, players: [ace, random]}")
        .write("more/scripts/race/bots/ace.lua", RUNNER);
    dir.run("run own/sprint.yaml --ticks 1");
    assert_mentions(&dir.run("install own").1, &["typo.yaml"]);
    assert_mentions(&dir.run("check more").0, &["ace.lua: a bot"]);
    assert_mentions(&dir.run("install more").0, &["mode: race:duel"]);
    assert_eq!(dir.json("run by_path --ticks 1")["players"][0]["name"], "random");
    dir.run("grade sprint ace --against random --matches 1 --ticks 1 --out marks");
    assert_eq!(dir.lines("marks/results.jsonl")[0]["players"].as_array().unwrap().len(), 3);
}

#[test]
fn it_is_graded_and_a_changed_game_is_another_tournament() {
    let dir = with_race();
    dir.write("class/ana.lua", RUNNER).write("class/bo.lua", IDLE);
    dir.run("grade race.lua class --against random --matches 6 --out marks");
    assert_mentions(&dir.read("marks/students/bo.html"), &["race.lua"]);
    let league = "tournament race.lua runner.lua random --seed 1 --matches 2 --out league";
    dir.run(league);
    dir.write("race.lua", shown("Race").replace('\n', "\r\n")).run(league);
    dir.write("race.lua", shown("Race").replace("x + 1", "x + 2")).refuses(league, &["game"]);
}

#[test]
fn secrets_stay_hidden_from_look_ahead() {
    let (dir, game) = (TestDir::new(), shown("function imagine"));
    dir.write(
        "cheat.lua",
        "function think(view) if view.tick > 0 then return end
        local found = {}
        for _ = 1, 20 do local sim, count = game.imagine(), 0
          while not sim:places() do sim:step({ 'guess' }); count = count + 1 end
          found[count] = true end
        print(next(found, (next(found))) ~= nil) end",
    );
    let run = "run guess.lua -p cheat.lua -p random --seed 1";
    assert_eq!(dir.write("guess.lua", &game).prints(run), ["true"]);
    dir.write("guess.lua", game.replace("function imagine", "function unused"));
    assert_mentions(&dir.run(run).1, &["fault", "cheat.lua:3", "no imagine"]);
    assert_mentions(&dir.run("check guess.lua").0, &["warning", "no imagine"]);
    dir.run("run guess.lua --record a.replay");
    dir.run("why a.replay");
    dir.run("bench guess.lua --seconds 0.01");

    dir.write(
        "dice.lua",
        "info { seats = 1 } function new() return { rolls = {} } end
        function tick(state) table.insert(state.rolls, math.random(1 << 40)) end
        function view(state) return { last = state.rolls[#state.rolls], peek = math.random(1 << 40) } end
        function imagine() end",
    );
    dir.write(
        "seer.lua",
        "function think(view) assert(view.tick == 0 or view.last ~= seen and view.last ~= peek)
        local sim = game.imagine(); sim:step(); seen, peek = sim:view().last, view.peek end",
    );
    assert_eq!(dir.json("run dice.lua -p seer.lua --ticks 9")["faults"], json!([]));
}

#[test]
fn a_bot_pays_for_what_it_makes_the_game_do() {
    let dir = TestDir::new();
    dir.write("slow.lua", "info { seats = 1 } function new() return {} end
        local function work() for _ = 1, 100000 do end end
        function tick() work() end function query.sum() work() end function query.fail() work(); error('no') end");
    for call in ["sim:step()", "game.sum {}", "pcall(game.fail, {})"] {
        let bot = |times| {
            format!("function think() local sim = game.imagine() for _ = 1, {times} do {call} end end")
        };
        let faults = |times| {
            dir.write("bot.lua", bot(times)).json("run slow.lua -p bot.lua --ticks 1")["faults"].to_string()
        };
        assert_eq!(faults(9), "[]");
        assert_mentions(&faults(11), &["budget"]);
    }
}

#[test]
fn a_folder_brings_its_own_files_and_can_be_installed_alone_or_in_a_pack() {
    let game = shown("Race")
        .replace("math.random(5)", "tonumber(setup.arena) + require('parts.start')")
        .replace("info {", "require 'parts.start'\ninfo {");
    let files = [
        ("main.lua", &*game),
        ("parts/start.lua", "return 1"),
        ("bots/ace.lua", RUNNER),
        ("mods/long.lua", "rules.length = 100"),
        ("arenas/near.txt", "79\r\n"),
        ("scoring.lua", "function on.finish() score.add(1, 7) end"),
    ];
    let plays = |dir: &TestDir, name: &str| {
        let report = dir.json(&format!("run {name} --mod long"));
        assert_eq!((&report["rounds"][0]["ticks"], scores(&report)), (&json!(20), vec![14.0, 0.0]));
    };
    let dir = TestDir::new();
    files.iter().for_each(|(path, text)| _ = dir.write(&format!("My Dash/{path}"), text));
    plays(&dir, "./My~Dash");
    plays(&dir, "My~Dash/main.lua");
    let zipped = |prefix: &str| zip(files.map(|(path, text)| (format!("{prefix}{path}"), text)));
    dir.write("v2.zip", zipped("my-dash/")).write("party.zip", zipped("party/games/my-dash/"));
    for source in ["My~Dash", "v2.zip", "party.zip", "--link My~Dash"] {
        dir.run(&format!("install {source}"));
        dir.run(&format!("install {source}"));
        plays(&dir, "my_dash");
        if source == "party.zip" {
            dir.refuses("uninstall my_dash", &["part of the pack party"]);
        }
        dir.run(if source == "party.zip" { "uninstall party" } else { "uninstall my_dash" });
        dir.refuses("run my_dash", &["unknown game"]);
    }
    assert_mentions(&dir.run("check party.zip").0, &["my-dash: saving"]);

    dir.write("race.lua", shown("Race")).run("install race.lua");
    dir.write("race.lua", "info {} function new( end").refuses("install race.lua", &["race.lua:1"]);
    assert_eq!(dir.json("run race")["game"], "race");
    dir.write("cervi.lua", shown("Race")).refuses("run cervi.lua", &["the name cervi is taken"]);
    // One that has Snake's name gets none of its files.
    dir.write("snake.lua", shown("Race")).refuses("install snake.lua", &["snake already"]);
    assert_eq!(dir.json("list snake.lua")["bots"].as_array().unwrap().len(), 1);
}

#[test]
fn a_saved_game_is_taken_up_at_the_next_round_and_the_replay_follows() {
    let (dir, race) = (with_race(), shown("Race").replace("math.random(5)", "0"));
    let players = vec![dir.path("runner.lua").to_str().unwrap().parse().unwrap(); 2];
    let request = Request { players, rounds: Some(4), ..Request::default() };
    let game = CATALOGUE.find(dir.write("race.lua", &race).path("race.lua")).unwrap();
    let mut match_ = Match::new(request.plan(game, Audience::Headless, &*CATALOGUE).unwrap()).unwrap();
    match_.record_to(output(&dir.path("a.replay")).unwrap()).unwrap();
    let mut reload = HotReload::new(&*CATALOGUE);
    let mut play = |text: String| {
        dir.write("race.lua", text);
        reload.poll(Duration::from_secs(1), &mut match_);
        reload.start_round(&mut match_).unwrap();
        while match_.phase() == Phase::Playing {
            match_.step().or_else(|failure| reload.recover(&mut match_, failure)).unwrap();
        }
        (match_.state().ticks(), String::from_iter(reload.errors()))
    };
    assert_eq!(play(race.clone()), (90, String::new()));
    assert_eq!(play(race.replace("x + 1", "x + 2").replace("finish", "flag")), (45, String::new()));
    for broken in ["x +", "x + nil"] {
        let (ticks, errors) = play(race.replace("x + 1", broken));
        assert_eq!(ticks, 45);
        assert_mentions(&errors, &["race.lua:13", "last good version"]);
    }
    let live = serde_json::to_value(match_.finish().unwrap()).unwrap();
    assert_eq!(dir.json("replay a.replay"), live);
}

#[test]
fn a_saved_game_keeps_the_pack_that_it_is_played_from() {
    let dir = TestDir::new();
    dir.write("games/race.lua", shown("Race")).write("scripts/race/bots/runner.lua", RUNNER);
    dir.write("duel.yaml", "game: race\nplayers: [runner, runner]");
    let mode = CATALOGUE.playable(&dir.path("duel.yaml")).unwrap();
    let plan = Request::default().plan(mode, Audience::Headless, &*CATALOGUE).unwrap();
    dir.write("games/race.lua", shown("Race").replace("x + 1", "x + 2"));
    let saved = plan.on(CATALOGUE.rebuilt(&plan.plugin).unwrap().unwrap()).unwrap();
    assert_eq!(saved.plugin.content.names(Kind::Bot), ["random", "runner"]);
}

#[test]
fn the_new_game_passes_its_checks_and_its_bot_beats_chance() {
    let dir = TestDir::new();
    dir.run("new game tennis.lua");
    dir.refuses("new game tennis.lua", &["already exists"]);
    assert!(!dir.run("check tennis.lua").0.contains("warning"));
    assert_eq!(scores(&dir.json("run tennis.lua -p keeper -p random --rounds 3 --seed 1")), [3.0, 0.0]);
}

#[test]
fn a_game_that_fails_with_no_good_version_waits_for_a_fix() {
    let (dir, race) = (with_race(), shown("Race"));
    let game =
        CATALOGUE.find(dir.write("race.lua", race.replace("x + 1", "x + nil")).path("race.lua")).unwrap();
    let request = Request {
        players: vec![dir.path("runner.lua").to_str().unwrap().parse().unwrap(); 2],
        ..Request::default()
    };
    let mut match_ = Match::new(request.plan(game, Audience::Window, &*CATALOGUE).unwrap()).unwrap();
    let mut reload = HotReload::new(&*CATALOGUE);
    reload.start_round(&mut match_).unwrap();
    let failure = match_.step().unwrap_err();
    reload.recover(&mut match_, failure).unwrap();
    reload.poll(Duration::from_secs(1), &mut match_);
    assert!(reload.is_waiting() && String::from_iter(reload.errors()).contains("race.lua:13"));
    dir.write("race.lua", race);
    reload.poll(Duration::from_secs(1), &mut match_);
    assert!(!reload.is_waiting() && reload.errors().next().is_none());
    reload.start_round(&mut match_).and_then(|()| match_.step()).unwrap();
}

#[test]
fn putting_a_loss_off_is_no_way_out() {
    let dir = TestDir::new();
    dir.write("sticks.lua", shown("sticks").replace("sticks = 15", "sticks = 4"));
    dir.write("greedy.lua", "function think() return 'three' end")
        .run("run sticks.lua -p greedy.lua -p greedy.lua --record a.replay");
    assert_mentions(&dir.run("why a.replay").0, &["seat 1 lost at tick 2", "No way out"]);
}

#[test]
fn marks_scroll_with_the_camera() {
    let dir = with_race();
    let picture = |camera: u32| {
        let draw = format!("function draw() canvas.camera({camera}, 0) canvas.camera() end");
        dir.write("g.lua", shown("Race") + &draw);
        dir.write(
            "m.lua",
            format!("function on.round_start() mark {{ kind = 'gem', x = {camera} + 9, y = 9 }} end"),
        );
        dir.run("run g.lua --mod m.lua --ticks 1 --screenshot a.png");
        std::fs::read(dir.path("a.png")).unwrap()
    };
    assert!(picture(0) == picture(512));
}

#[test]
fn a_games_mode_plays_by_its_path_and_through_a_link() {
    let dir = TestDir::new();
    dir.write("dash/main.lua", shown("Race")).write("dash/modes/sprint.yaml", "rules: {length: 1}");
    dir.write("scripts/cervi/modes/pair.yaml", "players: [rookie, rookie]").run("install --link dash");
    for mode in ["dash/modes/sprint.yaml", "sprint"] {
        assert_eq!(dir.json(&format!("run {mode} --rounds 1"))["rounds"][0]["ticks"], 1);
    }
    assert_eq!(scores(&dir.json("run scripts/cervi/modes/pair.yaml --ticks 1")).len(), 2);
}

#[test]
fn a_replay_of_an_older_version_can_be_taken_over_by_the_games_bots() {
    let dir = TestDir::new();
    dir.write("dash/main.lua", shown("Race")).write("dash/bots/ace.lua", RUNNER).run("install dash");
    assert_mentions(
        &dir.run("run dash -p random -p random --rounds 1 --seed 2 --record a.replay").1,
        &["./dash"],
    );
    dir.write("dash/main.lua", shown("Race") + "-- newer").run("install dash");
    assert_eq!(
        dir.json("replay a.replay --from 1:0 --take-over 2=ace")["rounds"][0]["places"],
        json!([2, 1])
    );
}

#[test]
fn waiting_is_no_way_to_win_against_a_rival_who_can_run() {
    let dir = with_race();
    dir.run("run race.lua -p random -p random --rounds 1 --seed 2 --record a.replay");
    assert_mentions(&dir.run("why a.replay").0, &["lost at tick 252", "No way out was found that holds"]);
}
