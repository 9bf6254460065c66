use serde_json::json;

use crate::manual::blocks;
use crate::support::{Desk, wins};

/// Of 200 rounds, those that two such cats win against three such mice.
fn cat_wins(desk: &Desk, cats: &str, mice: &str) -> usize {
    let table = format!("-p predator={cats},count=2 -p prey={mice},count=3");
    let report = desk.json(&format!("run predator {table} --arena pantry --rounds 200 --seed 1"));
    assert_eq!(report["faults"], json!([]));
    wins(&report, 0, 2)
}

#[test]
fn the_tutorials_cat_starts_behind_the_rookie_and_then_beats_it() {
    let desk = Desk::new();
    let rookie = cat_wins(&desk, "rookie", "rookie");
    let cats = blocks("docs/tutorial.md").into_iter().filter(|(words, _)| words.starts_with("lua"));
    let is_ahead = cats.map(|(_, cat)| cat_wins(desk.write("cat.lua", cat), "cat.lua", "rookie") > rookie);
    assert_eq!(is_ahead.collect::<Vec<_>>(), [false, true, true]);
}

#[test]
fn each_bot_beats_the_one_below_on_both_sides() {
    let desk = Desk::new();
    let as_cats = ["random", "rookie", "veteran"].map(|cats| cat_wins(&desk, cats, "rookie"));
    let against = [cat_wins(&desk, "rookie", "random"), as_cats[1], cat_wins(&desk, "rookie", "veteran")];
    assert!(as_cats.is_sorted_by(|worse, better| worse + 20 < *better), "{as_cats:?}");
    assert!(against.is_sorted_by(|worse, better| *worse > better + 20), "{against:?}");
}

#[test]
fn the_radio_reaches_only_team_mates_and_at_their_next_think() {
    let desk = Desk::new();
    desk.write(
        "my.lua",
        "function think(view)
        for _, message in ipairs(view.radio) do print(view.tick, view.seat, message.seat, message.value) end
        if view.tick == 0 then radio.send {view.seat, 0.5, {true}} end
    end",
    );
    let table = "-p prey=my.lua -p prey.1=my.lua -p predator=my.lua -p prey.0=my.lua";
    let heard = desk.prints(&format!("run predator {table} --ticks 3"));
    assert_eq!(heard, ["1\t1\t4\t{4, 0.5, {true}}", "1\t4\t1\t{1, 0.5, {true}}"]);
}

#[test]
fn sides_and_teams_are_checked_and_reported() {
    let desk = Desk::new();
    let players =
        &desk.json("run predator -p Predator.2=rookie -p prey=rookie,name=Pip --ticks 1")["players"];
    assert_eq!((&players[0]["side"], &players[0]["team"]), (&json!("predator"), &json!(2)));
    assert_eq!(players[1], json!({"name": "Pip", "side": "prey", "team": 0, "score": 0}));
    desk.refuses("run predator -p dog=rookie", &["unknown side 'dog'", "prey, predator"]);
    desk.refuses("run predator -p prey.10=rookie", &["team"]);
    desk.refuses("run predator -p prey=rookie,count=257", &["256"]);
}

#[test]
fn the_veteran_ignores_a_strangers_radio() {
    let desk = Desk::new();
    desk.write(
        "noisy.lua",
        "function think(view) radio.send() radio.send('hi') radio.send(view.me) radio.send{{}, 1} end",
    );
    let table = "-p predator=veteran -p predator=noisy.lua -p prey=veteran -p prey=noisy.lua";
    assert_eq!(desk.json(&format!("run predator {table} --seed 1"))["faults"], json!([]));
}
