//! Tournaments that are fair, and that last a term.

use std::collections::BTreeSet;
use std::process::Stdio;

use serde_json::Value;

use crate::stored::stored;
use crate::support::{IDLE, TestDir, assert_mentions, named};
use crate::tournaments::assert_same_files;

const LEFT: &str = "function think() return 'left' end";

fn each<'a>(result: &'a Value, key: &'a str) -> impl Iterator<Item = &'a Value> {
    result["standings"].as_array().unwrap().iter().map(move |standing| &standing[key])
}

#[test]
fn copies_of_one_bot_have_one_record_and_share_a_rank() {
    let result = TestDir::new().json("tournament cervi random,count=6 --matches 4 --seed 1");
    for key in ["wins", "draws", "rating", "rank"] {
        assert_eq!(each(&result, key).map(Value::to_string).collect::<BTreeSet<_>>().len(), 1, "{result}");
    }
}

#[test]
fn bots_do_not_see_their_rivals_names() {
    let nosy = "local function tell(t) for _, it in pairs(t) do
        assert(it ~= 'secret', 'a name shows') if type(it) == 'table' then tell(it) end end end
        function think(view) tell(view) end";
    let dir = TestDir::new();
    dir.write("nosy.lua", nosy).write("secret.lua", IDLE);
    for game in ["cervi", "bomberman", "predator --arena pantry --set radius=30"] {
        let result = dir.json(&format!("tournament {game} nosy.lua secret.lua --matches 1 --ticks 50"));
        assert!(each(&result, "faults").all(|faults| faults == 0), "{result}");
    }
    let (_, notes) =
        dir.run("run predator --set radius=30 -p predator=nosy.lua -p prey=secret.lua --ticks 50");
    assert_mentions(&notes, &["a name shows"]);
}

#[test]
fn an_update_plays_only_what_is_new_and_equals_a_fresh_run() {
    for table in ["cervi", "cervi --seats 3", "predator --arena pantry --ticks 40"] {
        let dir = TestDir::new();
        dir.write("class/ana.lua", IDLE).write("class/bob.lua", LEFT);
        let league =
            |flags: &str| dir.run(&format!("tournament {table} class random,count=3 --seed 1 {flags}"));
        league("--matches 2 --out term");
        let steps = [("class/late.lua", IDLE, 2), ("class/ana.lua", LEFT, 2), ("class/ana.lua", LEFT, 4)];
        for (step, (file, code, matches)) in steps.into_iter().enumerate() {
            dir.write(file, code);
            let (standings, notes) = league(&format!("--matches {matches} --out term --update"));
            assert!(notes.contains("term: kept") && !notes.contains("kept 0"), "{notes}");
            assert_eq!(standings, league(&format!("--matches {matches} --out fresh{step}")).0);
            assert_same_files(&dir, "term", &format!("fresh{step}"));
            let last = format!("replays/{:06}.replay", dir.lines("term/results.jsonl").len());
            assert_eq!(
                dir.json(&format!("replay term/{last}")),
                dir.json(&format!("replay fresh{step}/{last}"))
            );
        }
    }
}

#[test]
fn a_folder_of_the_first_format_is_kept_when_it_is_played_anew() {
    let dir = TestDir::new();
    for file in ["league/tournament.json", "league/results.jsonl"] {
        dir.write(file, stored(file));
    }
    let (before, command) =
        (dir.json("report league"), "tournament cervi rookie random --matches 2 --out league");
    dir.refuses(command, &["an earlier Cabinet's", "--update"]);
    assert_eq!(dir.json(&format!("{command} --update"))["matches"], 2);
    assert_eq!(dir.json("report league/earlier"), before);
}

#[test]
fn two_cats_are_compared_against_fixed_mice_by_wins_or_by_speed() {
    let dir = TestDir::new();
    let league = |cats: &str, flags: &str| {
        let cats = cats.replace(' ', " predator=");
        let table = "--arena pantry --seats predator=2,prey=1 --seed 1";
        dir.json(&format!("tournament predator predator={cats} prey=random {table} {flags}"))
    };
    assert_eq!(league("random rookie", "--until-sure")["verdict"]["better"], "rookie");
    let [by_wins, by_speed] =
        ["places", "speed"].map(|by| league("rookie champion", &format!("--rank-by {by}")));
    let ranks =
        |result: &Value| ["champion", "rookie"].map(|name| named(&result["standings"], name)["rank"].clone());
    assert_eq!((ranks(&by_wins), ranks(&by_speed)), ([1.into(), 1.into()], [1.into(), 2.into()]));
}

#[test]
fn when_both_bots_fault_both_lose_in_the_table_and_the_heat_map() {
    let dir = TestDir::new();
    dir.write("oops.lua", "function think() error('oops') end");
    let result = dir.json("tournament cervi oops.lua,count=2 --matches 2 --out out");
    assert!(each(&result, "losses").all(|losses| losses == 2), "{result}");
    assert_eq!(dir.read("out/report.html").matches(">0-0-2").count(), 2);
}

#[test]
fn a_failed_write_stops_the_run_and_the_match_is_played_on_resuming() {
    let (dir, command) = (TestDir::new(), "tournament cervi random rookie --matches 4 --seed 1 --jobs 1");
    dir.write("out/replays/000003.replay", "mine");
    dir.refuses(&format!("{command} --out out"), &["cannot write", "000003.replay", "didn't write"]);
    assert_eq!(dir.read("out/replays/000003.replay"), "mine");
    std::fs::remove_file(dir.path("out/replays/000003.replay")).unwrap();
    assert_eq!(dir.json(&format!("{command} --out out")), dir.json(command));
}

#[test]
fn runs_that_start_together_store_the_seed_that_was_played() {
    let dir = TestDir::new();
    for out in 0..10 {
        let command = format!("tournament cervi random random --matches 2 --ticks 5 --out {out}");
        let start = || dir.command(&command).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let ended = [start(), start()].map(|mut run| run.wait().unwrap());
        assert!(ended.iter().any(|status| status.success()));
        let seed = dir.json(&format!("report {out}"))["seed"].take();
        dir.run(&format!("{command}-again --seed {seed}"));
        assert_eq!(
            dir.read(&format!("{out}/results.jsonl")),
            dir.read(&format!("{out}-again/results.jsonl"))
        );
    }
}
