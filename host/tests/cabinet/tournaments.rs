use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{IDLE, TestDir, assert_mentions, named};

const LEAGUE: &str = "tournament cervi rookie random random --matches 4";
const BROKEN_AT_LINE_2: &str = "function think()\n  error('oops')\nend";

fn standings(result: &Value) -> &[Value] {
    result["standings"].as_array().unwrap()
}

#[track_caller]
fn standing<'a>(result: &'a Value, name: &str) -> &'a Value {
    named(&result["standings"], name)
}

fn played(standing: &Value) -> u64 {
    ["wins", "draws", "losses"].iter().map(|key| standing[key].as_u64().unwrap()).sum()
}

fn is_clearly_above(one: &Value, other: &Value) -> bool {
    one["low"].as_f64() > other["high"].as_f64()
}

pub fn assert_same_files(dir: &TestDir, one: &str, other: &str) {
    for file in ["results.jsonl", "standings.csv", "report.html"] {
        assert!(dir.read(&format!("{one}/{file}")) == dir.read(&format!("{other}/{file}")), "{file} differs");
    }
}

#[test]
fn the_better_bot_is_rated_higher() {
    let result = TestDir::new().json("tournament cervi random rookie --matches 20 --seed 1");
    let keys = |object: &Value| object.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ");
    let [first, second] = standings(&result) else { panic!("{result}") };
    assert_eq!(keys(&result), "game seed matches standings");
    assert_eq!(keys(first), "name side rating low high wins draws losses faults rank");
    assert_eq!((&result["matches"], &first["name"], played(first)), (&json!(20), &json!("rookie"), 20));
    assert!(is_clearly_above(first, second), "{result}");
}

#[test]
fn neither_the_jobs_nor_the_order_of_naming_change_anything() {
    let dir = TestDir::new();
    let alone = dir.json(&format!("{LEAGUE} --seed 1 --jobs 1"));
    assert_eq!(alone, dir.json(&format!("{LEAGUE} --seed 1 --jobs 7")));
    assert_eq!(alone, dir.json("tournament cervi random random rookie --matches 4 --seed 1"));
}

#[test]
fn four_copies_of_one_bot_are_distinct_and_equal() {
    for game in ["cervi", "cervi --seats 3", "predator --seats predator=2,prey=3"] {
        let result = TestDir::new().json(&format!("tournament {game} random,count=4 --matches 4 --seed 1"));
        standing(&result, "random (4)");
        for one in standings(&result) {
            assert!(!standings(&result).iter().any(|other| is_clearly_above(one, other)), "{result}");
        }
    }
}

#[test]
fn everyone_plays_equally_often_and_every_seed_in_every_seat() {
    let dir = TestDir::new();
    let result = dir.json("tournament cervi random,count=6 --seats 4 --matches 6 --seed 1 --out out");
    assert!(standings(&result).iter().all(|standing| played(standing) == 16), "{result}");
    let mut seats = BTreeMap::<_, Vec<usize>>::new();
    for line in dir.lines("out/results.jsonl") {
        for (seat, player) in line["players"].as_array().unwrap().iter().enumerate() {
            seats.entry((line["seed"].as_u64(), player["id"].as_u64())).or_default().push(seat);
        }
    }
    for mut taken in seats.into_values() {
        taken.sort();
        assert_eq!(taken, [[0; 4], [1; 4], [2; 4], [3; 4]].concat());
    }
}

#[test]
fn an_entrant_fills_its_side_or_plays_both() {
    let dir = TestDir::new();
    let entrants = "rookie PREY=random predator=random --seats prey=3,predator=2";
    let result = dir.json(&format!("tournament predator {entrants} --matches 2 --seed 1 --out out"));
    assert_eq!((standings(&result).len(), &result["matches"]), (4, &json!(8)));
    let replay = dir.json("replay out/replays/000002.replay");
    let seated = replay["players"]
        .as_array()
        .unwrap()
        .iter()
        .map(|seat| format!("{} {}", seat["side"], seat["name"]).replace('"', ""));
    let expected = [["prey random"; 3].as_slice(), &["predator rookie"; 2]].concat();
    assert_eq!(seated.collect::<Vec<_>>(), expected);
    assert_eq!(replay["seed"], dir.lines("out/results.jsonl")[1]["seed"]);
    assert_eq!(dir.json("tournament predator random,count=3 --matches 1")["matches"], 6);
}

#[test]
fn matches_can_be_longer_and_judged_by_score() {
    let dir = TestDir::new();
    let losers_score = "function on.round_end(result) score.add(3 - result.winners[1], 1) end";
    dir.write("losers.lua", losers_score);
    let command = "tournament cervi random rookie --matches 4 --rounds 3 --scoring losers.lua --seed 1";
    assert_eq!(standings(&dir.json(command))[0]["name"], "rookie");
    assert_eq!(standings(&dir.json(&format!("{command} --rank-by score")))[0]["name"], "random");
}

#[test]
fn bad_bots_lose_or_are_disqualified_and_the_rest_go_on() {
    let dir = TestDir::new();
    dir.write("class/idle/main.lua", IDLE)
        .write("class/oops.lua", BROKEN_AT_LINE_2)
        .write("class/loop.lua", "function think() while true do end end")
        .write("class/typo.lua", "\n\nfunction think(")
        .write("class/huge.lua", " ".repeat(2 << 20))
        .write("class/notes.txt", "not a bot");
    let result = dir.json("tournament cervi class --matches 2 --seed 1 --out out");
    assert_eq!((&standing(&result, "idle")["wins"], standings(&result).len()), (&json!(4), 3));
    for name in ["oops", "loop"] {
        assert_eq!([&standing(&result, name)["losses"], &standing(&result, name)["faults"]], [4, 4]);
    }
    assert_mentions(&dir.read("out/report.html"), &["oops.lua:2: oops", "typo.lua:3:", "over the limit"]);
    assert_mentions(&dir.run("tournament cervi class --seats 4").0, &["Disqualified: huge, typo"]);
}

#[test]
fn a_bot_that_only_sometimes_loads_faults_when_it_does_not() {
    let dir = TestDir::new();
    dir.write("moody.lua", format!("assert(math.random() < 0.7)\n{IDLE}"));
    let result = dir.json("tournament cervi moody.lua rookie --matches 20 --seed 1");
    assert!((1..20).contains(&standing(&result, "moody")["faults"].as_u64().unwrap()), "{result}");
}

#[test]
fn a_mod_that_fails_stops_the_run_and_the_folder_takes_it_mended() {
    let dir = TestDir::new();
    for (command, out) in
        [("tournament cervi random random", "league"), ("grade cervi random --against random", "marks")]
    {
        let command = format!("{command} --matches 20 --seed 1 --mod flaky.lua --out {out}");
        dir.write("flaky.lua", "\nfunction on.round_end(result) assert(result.winners[1] == 1) end");
        dir.refuses(&command, &["flaky.lua:2"]);
        assert!(["report.html", "grades.csv"].iter().all(|file| !dir.path(out).join(file).exists()));
        dir.refuses(&format!("report {out}"), &["an error stopped"]);
        dir.write("flaky.lua", "function on.round_end() end").run(&command);
        dir.run(&format!("report {out}"));
    }
}

#[test]
fn names_stay_text() {
    let dir = TestDir::new();
    dir.write("=1+1.lua", "function think() error('<script>') end");
    dir.run("tournament cervi =1+1.lua random,name=<b>x</b> --matches 2 --out out");
    let page = dir.read("out/report.html");
    assert_mentions(&page, &["&lt;b&gt;x", "&lt;script&gt;"]);
    assert!(!page.contains("<b>x") && !page.contains("<script>"));
    assert_mentions(
        &dir.read("out/standings.csv"),
        &["\u{feff}name,side,rating,", "\n'=1+1,", "\n<b>x</b>,"],
    );
}

#[test]
fn a_killed_run_resumes_with_its_own_seed() {
    let dir = TestDir::new();
    let command = "tournament cervi random random --matches 200";
    let mut run =
        dir.command(&format!("{command} --jobs 1 --out killed")).stdout(Stdio::null()).spawn().unwrap();
    while !dir.path("killed/replays/000005.replay").exists() && run.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    let log = dir.read("killed/results.jsonl");
    dir.write("killed/results.jsonl", &log[..log.len() - 9]);
    dir.write("killed/replays/000001.replay", "played before the kill");
    let resumed = dir.json(&format!("{command} --out killed"));
    assert_eq!(dir.read("killed/replays/000001.replay"), "played before the kill");
    let seed = &serde_json::from_str::<Value>(&dir.read("killed/tournament.json")).unwrap()["seed"];
    assert_eq!(resumed, dir.json(&format!("{command} --seed {seed} --out whole")));
    assert_eq!(dir.read("killed/results.jsonl"), dir.read("whole/results.jsonl"));
}

#[test]
fn a_changed_tournament_is_not_resumed() {
    let dir = TestDir::new();
    let command = "tournament cervi mine random --matches 2 --out out";
    dir.write("mine/main.lua", IDLE).write("mine/part.lua", "return 1\n").run(command);
    let log = dir.read("out/results.jsonl");
    for flag in ["--seed 1", "--rounds 2", "--budget 5000", "--rank-by score", "--set speed_up=1"] {
        let expected = ["another tournament", flag.split(' ').next().unwrap()];
        dir.refuses(&format!("{command} {flag} --update"), &expected);
    }
    dir.refuses(&format!("{command} --arena pillars"), &["the arena has changed"]);
    dir.write("mine/part.lua", "return 2\n").refuses(command, &["the bot 'mine' has changed", "--update"]);
    dir.write("mine/part.lua", "return 1\r\n").run(command);
    assert_eq!(dir.read("out/results.jsonl"), log);
    dir.write("out/results.jsonl", log + "nonsense\n").refuses(command, &["results.jsonl:3 is damaged"]);
    fs::remove_file(dir.path("out/tournament.json")).unwrap();
    dir.refuses(command, &["would be overwritten"]);
}

#[test]
fn until_sure_stops_when_it_knows() {
    let dir = TestDir::new();
    dir.write("idle.lua", IDLE);
    let command = "tournament cervi random rookie --until-sure --seed 1";
    let result = dir.json(&format!("{command} --jobs 1"));
    assert_eq!(result["verdict"]["better"], "rookie");
    assert!(result["matches"].as_u64() <= Some(40), "{result}");
    for _ in 0..2 {
        assert_eq!(dir.json(&format!("{command} --jobs 5 --out out")), result);
    }
    let twins = dir.json("tournament cervi idle.lua idle.lua --until-sure");
    assert!(
        twins["verdict"] == json!({ "better": null }) && twins["matches"].as_u64() < Some(200),
        "{twins}"
    );
    assert_mentions(&dir.run(&format!("{command} --matches 2")).0, &["too close to tell"]);
}

#[test]
fn merged_shards_equal_one_run() {
    let dir = TestDir::new();
    let whole = dir.json(&format!("{LEAGUE} --seed 1 --out whole"));
    for shard in 1..=2 {
        dir.run(&format!("{LEAGUE} --seed 1 --shard {shard}/2 --out part{shard}"));
    }
    assert_eq!(dir.json("report part2 part1 part2 --out merged"), whole);
    assert_same_files(&dir, "whole", "merged");
    assert_mentions(&dir.run("report part1").1, &["only 6 of the tournament's 12"]);
    dir.run(&format!("{LEAGUE} --seed 2 --shard 12/12 --out other"));
    dir.refuses("report part1 other", &["different tournaments", "--seed"]);
}

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_spreads_a_league() {
    let dir = TestDir::new();
    let mut parallel = Command::new("parallel");
    parallel.arg("--quote").arg(&*crate::support::PROGRAM).current_dir(dir.path(""));
    parallel.args(format!("{LEAGUE} --seed 1 --jobs 1 --shard {{}}/3 --out part{{}} ::: 1 2 3").split(' '));
    let output = parallel.env("CABINET_HOME", dir.path("home")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let whole = dir.json(&format!("{LEAGUE} --seed 1 --out whole"));
    assert_eq!(dir.json("report part1 part2 part3 --out merged"), whole);
    assert_same_files(&dir, "whole", "merged");
}

#[test]
fn mistakes_are_named() {
    let dir = TestDir::new();
    for (arguments, expected) in [
        ("cervi rookie", "two entrants"),
        ("cervi rookie rokie", "unknown bot 'rokie'"),
        ("cervi rookie missing.lua", "cannot read missing.lua"),
        ("cervi rookie human", "bots only"),
        ("cervi rookie random --seats 3", "cannot fill 3 seats"),
        ("cervi rookie random --seats 9999", "not 9999"),
        ("cervi rookie random --seats prey=2", "no sides"),
        ("cervi rookie,count=4000000000", "at most 500"),
        ("cervi rookie random --matches 4000000000", "the limit"),
        ("cervi rookie,count=3 --until-sure", "two entrants, not 3"),
        ("cervi rookie random --shard 1/2 --out out", "--seed"),
        ("cervi rookie random --shard 0/2 --seed 1 --out out", "from 1 to N"),
        ("predator predator=rookie prey=rookie --until-sure", "two on one side"),
        ("predator rookie random --seats 4", "prey=N,predator=N"),
        ("predator rookie cat=random", "unknown side 'cat'"),
        ("predator prey=rookie prey=random", "no entrant plays predator"),
    ] {
        dir.refuses(&format!("tournament {arguments}"), &[expected]);
    }
    dir.refuses("report nowhere", &["cannot read", "tournament.json"]);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Landlock"]
fn what_is_public_quotes_nobodys_source() {
    let dir = TestDir::new();
    dir.write("class/ana/bot.yaml", "build: [cc, -o, bot, bot.c]\nrun: [./bot]")
        .write("class/ana/bot.c", "int main() {\n int secret[] = {3} oops;\n}")
        .write("class/bob.lua", "function think() return 'secret\nend");
    dir.run("tournament cervi class rookie random --matches 1 --out league");
    dir.run("grade cervi class --against random --out marks");
    for (file, has_source) in [
        ("league/report.html", false),
        ("league/standings.csv", false),
        ("marks/grades.csv", false),
        ("marks/students/ana.html", true),
        ("marks/students/bob.html", true),
    ] {
        assert_eq!(dir.read(file).contains("secret"), has_source, "{file}");
    }
    assert_mentions(&dir.read("league/report.html"), &["its build failed", "bob.lua:1: unfinished string"]);
}

#[test]
fn the_best_match_says_who_won_the_round_and_the_match() {
    let dir = TestDir::new();
    dir.run("tournament cervi veteran random --matches 2 --rounds 3 --seed 1 --out out");
    assert_mentions(&dir.read("out/report.html"), &[" of 3,", "which veteran won. veteran won the match."]);
}
