use cabinet_engine::matches::Request;
use cabinet_room::controls::Key;
use serde_json::json;

use crate::cervi::FIRST_WINS;
use crate::keys::Window;
use crate::support::{IDLE, TestDir, assert_mentions, scores};

fn with_mod(text: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("idle.lua", IDLE).write("my.lua", text);
    dir
}

#[test]
fn mods_stack_in_order_and_rules_start_afresh_each_round() {
    let dir = with_mod(
        "rules.speed_up = rules.speed_up + 1 function on.setup() rules.speed_up = rules.speed_up * 2 end",
    );
    dir.write(
        "last.lua",
        "function on.setup() rules.speed_up = rules.speed_up + 100 end
        function on.round_start() print(rules.speed_up, #players, players[2].name) end",
    );
    let printed = dir.prints(&format!("run {FIRST_WINS} --mod my.lua --mod last.lua --rounds 2"));
    assert_eq!(printed, ["142.0\t2\tidle"; 2]);
}

#[test]
fn a_list_of_rules_can_be_built_in_place() {
    let dir = with_mod(
        "rules.starts = {}
        for seat = 1, #players do rules.starts[seat] = {x = 100 * seat, y = 50, degrees = 90} end
        function on.round_start() print(game.view().worms[2].x, #rules.starts) end",
    );
    assert_eq!(dir.prints("run cervi --mod my.lua --ticks 1"), ["200.0\t4"]);
}

#[test]
fn timers_run_on_game_time_and_end_with_the_round() {
    let dir = with_mod(
        "function on.round_start()
            local ticks = 0
            every(0.01, function() ticks = ticks + 1 end)
            local beat = every(0.05, function() print('beat', ticks + 1) end)
            after(0.12, function() beat:cancel() print('stop') end)
            after(0.2, function() end_round{7, 3} end)
            after(0.25, function() print('too late') end)
        end
        function on.round_end(result) print(result.places, result.winners) end",
    );
    let round = ["beat\t5", "beat\t10", "stop", "{2, 1}\t{2}"];
    assert_eq!(dir.prints("run cervi -p idle.lua,count=2 --mod my.lua --rounds 2"), [round, round].concat());
}

#[test]
fn options_scores_queries_and_commands() {
    let dir = with_mod(
        "local settings = options{points = 1, word = 'a'}
        function on.round_start()
            game.add_wall{x = 110, y = 0, width = 5, height = 400}
            score.add(2, settings.points)
            print(settings.word, score.get(1), score.get(2), game.rays{seat = 1, angles = {0}}[1] < 12)
        end
        function on.crash(event) print(event.name, event.seat, event.cause) end",
    );
    let arguments = format!("run {FIRST_WINS} --mod my.lua --set my.points=0.5");
    assert_eq!(dir.prints(&arguments)[..2], ["a\t0\t0.5\ttrue", "crash\t1\twall"]);
    assert_eq!(scores(&dir.json(&format!("{arguments} --scoring bounty"))), [0.0, 0.5]);
}

#[test]
fn a_failing_mod_stops_the_match_with_its_line() {
    for (second_line, cause) in [
        ("while true do end", "budget"),
        ("function on.crash() while true do pcall(error) end end", "budget"),
        ("function on.crash(event) return event.no.such end", "attempt to index"),
        ("function on.crsh() end", "unknown event 'crsh'; valid: setup, round_start, round_end, crash"),
        ("rules.sped_up = 1", "unknown rule 'sped_up'"),
        ("rules.speed_up = 1e9", "from 0 to 1000"),
        ("function on.crash() rules.speed_up = 1 end", "on.setup"),
        ("function on.crash() options{late = 1} end", "top of the file"),
        ("every(1, print)", "on.round_start"),
        ("function on.round_start() after(-1, print) end", "0 seconds or more"),
        ("function on.round_start() while true do after(9, print) end end", "10000 timers"),
        ("function on.round_start() game.set_speed{seat = 1, speed = 1e300} end", "from 1 to 1000"),
        ("function on.round_start() game.set_speed{seat = 1, speed = 0 / 0} end", "not a number"),
        ("function on.round_start() game.set_speed{seat = 7, speed = 9} end", "no seat 7"),
        ("function on.round_start() game.set_speed{seat = 1} end", "speed"),
        (
            "function on.round_start() while true do game.add_wall{x = 0, y = 0, width = 1, height = 1} end end",
            "1024 walls",
        ),
        ("function on.round_start() game.rays{angles = {0}} end", "seat = 1"),
        ("function on.round_start() game.explode{} end", "add_wall"),
        ("function on.round_start() score.add(0, 1) end", "no seat 0"),
        ("function on.round_start() score.add(1, math.huge) end", "a score must"),
        ("function on.round_start() banner('hi', 9) end", "no seat 9"),
        ("function on.round_start() end_round{1} end", "each of the 2 seats"),
        ("function on.round_end() game.clear_trails{} end", "round is over"),
        ("function arena() return 5 end", "must return text"),
        ("function arena() return 'width: 5\\nheight: 500' end", "generated arena:1"),
    ] {
        with_mod(&format!("\n{second_line}"))
            .refuses(&format!("run {FIRST_WINS} --mod my.lua"), &["my.lua:2:", cause]);
    }
}

#[test]
fn a_mod_that_would_do_nothing_is_refused() {
    for (text, cause) in [
        ("rules = {speed_up = 1}", "rules.NAME"),
        ("on = {crsh = print}", "unknown event 'crsh'"),
        ("function on_crash() end", "on.crash"),
        (IDLE, "it is a bot"),
    ] {
        with_mod(text).refuses("run cervi --mod my.lua", &["my.lua", cause]);
    }
}

#[test]
fn no_command_of_any_game_panics_on_absurd_values() {
    for game in TestDir::new().json("list").as_array().unwrap() {
        let game = game["name"].as_str().unwrap();
        let mut script = "function on.round_start() every(0.3, function() for _ = 1, 150 do\n".to_owned();
        for command in TestDir::new().json(&format!("list {game}"))["commands"].as_array().unwrap() {
            let fields = command["fields"].as_array().unwrap().iter().map(|field| {
                let words = field["choices"].as_array().unwrap().iter().map(|word| format!("{word}, "));
                format!("{} = any{{{}}}, ", field["name"].as_str().unwrap(), words.collect::<String>())
            });
            script += &format!(
                "try(game.{}, {{{}}})\n",
                command["name"].as_str().unwrap(),
                fields.collect::<String>()
            );
        }
        script += "end end) end
            local VALUES = {0, 1, 1, 2, 2, 3, 5, -1, 300, 65536, 1 << 31, (1 << 31) - 1, -1 << 63, 0.5, 1e300, true, '', 'WN', 'é'}
            function any(words) return words[math.random(#words + 1)] or VALUES[math.random(#VALUES)] end
            function try(...) local _, problem = pcall(...) assert(not tostring(problem):find('panic'), problem) end";
        assert_eq!(
            with_mod(&script).json(&format!("run {game} --mod my.lua --seed 1 --ticks 200"))["faults"],
            json!([])
        );
    }
}

#[test]
fn every_bundled_mod_changes_the_match_and_all_stack() {
    let dir = TestDir::new();
    for game in dir.json("list").as_array().unwrap() {
        let game = game["name"].as_str().unwrap();
        let listing = dir.json(&format!("list {game}"));
        let flags = listing["mods"].as_array().unwrap().iter().map(|entry| {
            let name = entry["name"].as_str().unwrap();
            let hurry = entry["options"].get("delay").map(|_| format!("--set {name}.delay=1"));
            format!("--mod {name} {} ", hurry.unwrap_or_default())
        });
        let run = |flags: &str| dir.json(&format!("run {game} --seed 1 --rounds 3 --ticks 3000 {flags}"));
        let plain = run("");
        flags.clone().for_each(|flag| assert_ne!(run(&flag), plain, "{game} {flag}"));
        assert_eq!(run(&flags.collect::<String>())["faults"], json!([]));
    }
}

#[test]
fn cervis_bundled_mods_do_what_they_say() {
    let dir = with_mod(
        "function on.round_start() print(rules.min_speed, rules.max_speed, rules.rotation_loss) end",
    );
    assert_eq!(dir.prints("run cervi -p random,count=5 --mod original --mod my.lua"), ["55.0\t105.0\t1.0"]);
    // The third worm meets the edge, and then the second meets the first one's trail.
    dir.write(
        "match.yaml",
        "game: cervi\nplayers: ['idle.lua,count=3']\nrules:\n  starts:
    - {x: 100, y: 200, degrees: 0, speed: 100}
    - {x: 110, y: 100, degrees: 90, speed: 100}
    - {x: 590, y: 50, degrees: 0, speed: 100}",
    );
    assert_eq!(scores(&dir.json("run match.yaml --scoring survival")), [2.0, 1.0, 0.0]);
    assert_eq!(scores(&dir.json("run match.yaml --scoring bounty")), [1.0, 0.0, 0.0]);
}

#[test]
fn a_saved_mod_or_arena_takes_effect_next_round_and_a_broken_one_does_not() {
    let script = |points: &str| {
        format!(
            "function on.round_start() after(0.05, function() score.add(2, {points}) end_round{{1, 2}} end) end"
        )
    };
    let dir = with_mod(&script("1"));
    dir.write("field.yaml", "{width: 500, height: 400}");
    let request = Request {
        mods: vec!["HERE/my.lua".into()],
        arena: Some("HERE/field.yaml".into()),
        settings: vec![("scoring.target".into(), json!(0))],
        ..Request::default()
    };
    let mut window = Window::open(dir, "cervi", &["rookie", "rookie"], request);
    let mut save = |file: &str, text: &str| {
        window.wait(20).dir.write(file, text);
        let screen = &window.tap(Key::Enter).wait(20).screen;
        let table = screen.match_().state();
        (
            table.seats().iter().last().unwrap().score.0,
            table.stage().unwrap().area.width,
            screen.errors().collect::<String>(),
        )
    };
    assert_eq!(save("my.lua", &script("10")), (11.0, 500.0, String::new()));
    for (file, text, score, place) in
        [("my.lua", script("nil"), 21.0, "my.lua:1:"), ("my.lua", "function (".to_owned(), 31.0, "my.lua:1:")]
    {
        let (total, _, error) = save(file, &text);
        assert_eq!(total, score);
        assert_mentions(&error, &[place]);
    }
    save("my.lua", &script("0"));
    assert_mentions(&save("field.yaml", "width: 1\nheight: 400").2, &["field.yaml:1:"]);
    assert_eq!(save("field.yaml", "{width: 700, height: 400}"), (31.0, 700.0, String::new()));
}

#[test]
fn a_round_that_a_saved_mod_breaks_is_played_again_without_its_points() {
    let request = Request { mods: vec!["HERE/my.lua".into()], ..Request::default() };
    let mut window = Window::open(with_mod("-- nothing yet"), "cervi", &["veteran", "veteran"], request);
    window.dir.write("my.lua", "function on.round_start() score.add(1, 5) after(0.1, error) end");
    window.tap(Key::Escape).tap(Key::ArrowDown).tap(Key::Enter);
    let score = |window: &Window| window.screen.match_().state().seats().iter().next().unwrap().score.0;
    assert_eq!((score(&window), score(window.wait(20))), (5.0, 0.0));
}
