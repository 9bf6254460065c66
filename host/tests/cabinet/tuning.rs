//! `cabinet tune`, on a game that is over in a moment.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{TestDir, assert_mentions};

const TUNE: &str = "tune race.lua my.lua rival.lua --matches 2 --seed 1";

/// The first to press `go` ten times wins. `my` does so most often with a `pace` of 6.
fn race(rival_pace: f64) -> TestDir {
    let dir = TestDir::new();
    let game = "info { seats = 2, buttons = { 'go' } }
        function new() return { x = { 0, 0 } } end
        function tick(s, held) for seat = 1, 2 do s.x[seat] = s.x[seat] + (held[seat].go and 1 or 0) end end
        function outcome(s) if math.max(s.x[1], s.x[2]) >= 10 then return { s.x[1] < 10 and 2 or 1, s.x[2] < 10 and 2 or 1 } end end";
    let my = "local o = options { pace = 1, noise = 0, nothing = 0 }
        for _ = 1, o.noise do math.random() end
        function think() return math.random() < 0.9 - math.abs(o.pace - 6) / 10 and 'go' or nil end";
    let rival = format!("function think() return math.random() < {rival_pace} and 'go' or nil end");
    dir.write("race.lua", game).write("my.lua", my).write("rival.lua", rival);
    dir
}

fn number(found: &Value, key: &str) -> f64 {
    found[key].as_f64().unwrap()
}

#[test]
fn it_finds_the_best_value_and_measures_its_gain_on_new_seeds() {
    let dir = race(0.7);
    let command = format!("{TUNE} --vary pace=0..8 --out tuning");
    let found = dir.json(&command);
    assert_eq!(
        (&found["best"], &found["by"], &found["found"]),
        (&json!({"pace": 6}), &json!("wins"), &json!(true))
    );
    assert!(50.0 < number(&found, "low") && number(&found, "low") < number(&found, "gain"), "{found}");
    assert_mentions(&dir.read("tuning/report.html"), &["<svg", "Best: pace=6."]);

    let log = dir.lines("tuning/results.jsonl");
    let (search, check) = log.split_at(log.len() - 4 * number(&found, "seeds") as usize);
    let seeds = |lines: &[Value]| BTreeSet::from_iter(lines.iter().map(|it| it["seed"].as_u64()));
    assert!(seeds(search).is_disjoint(&seeds(check)));

    let whole = dir.read("tuning/results.jsonl");
    dir.write("tuning/results.jsonl", &whole[..whole.len() / 2]);
    assert_eq!((dir.json(&format!("{command} -j 1")), dir.read("tuning/results.jsonl")), (found, whole));
    dir.refuses(&command.replace("0..8", "0..9"), &["--vary has changed"]);
    let page = dir.read("tuning/report.html");
    dir.run(&(command.replace("0..8", "1,6") + " --update"));
    assert_eq!(dir.read("tuning/earlier/report.html"), page);
}

#[test]
fn an_option_that_does_nothing_is_found_to_do_nothing() {
    let dir = race(0.4);
    let found = dir.json(&format!("{TUNE} --vary nothing=0..3"));
    assert_eq!((&found["best"], number(&found, "gain")), (&json!({"nothing": 0}), 0.0));
    assert_eq!(
        dir.json(&format!("{TUNE} --vary pace=1,6 --vary nothing=1..3"))["best"],
        json!({"pace": 6, "nothing": 0})
    );
    assert_mentions(&dir.run(&format!("{TUNE} --vary noise=0..5")).0, &["It found nothing"]);
}

#[test]
fn where_every_match_is_won_it_goes_by_speed() {
    let found = race(0.0).json(&format!("{TUNE} --vary pace=0.0..8.0"));
    assert_eq!(found["by"], "speed");
    assert!(
        (found["best"]["pace"].as_f64().unwrap() - 6.0).abs() < 1.0 && number(&found, "low") > 8.0,
        "{found}"
    );
}

#[test]
fn the_claim_names_a_bot_with_faults() {
    let dir = race(0.5);
    dir.write("rival.lua", "function think() error('oops') end");
    let found = dir.json(&format!("{TUNE} --vary pace=1,6 --out tuning"));
    let all = &found["matches"];
    assert_eq!(found["faults"], json!({ "rival": all }));
    assert_mentions(&dir.read("tuning/report.html"), &[&format!("rival lost {all} of the")]);
}

#[test]
fn an_entrant_that_never_meets_the_tuned_one_is_named() {
    let dir = TestDir::new();
    dir.write("my.lua", "options { bold = true } function think() end");
    let table = "predator=my.lua predator=rookie prey=random --seats predator=1,prey=1 --set max_moves=1";
    let (_, told) = dir.run(&format!("tune predator {table} --matches 1 --seed 1 --vary bold=true,false"));
    assert_eq!(told.matches("never meets").count(), 1);
    assert_mentions(&told, &["rookie never meets my"]);
}

#[test]
fn a_slip_is_refused_before_any_match() {
    let dir = race(0.5);
    dir.refuses(&format!("{TUNE} --vary pase=0..8"), &["unknown option of my 'pase'"]);
    dir.refuses(&format!("{TUNE} --vary pace=slow,fast"), &["--vary pace=slow"]);
    dir.refuses("tune race.lua rival.lua my.lua --vary pace=0..8", &["rival declares no options"]);
}
