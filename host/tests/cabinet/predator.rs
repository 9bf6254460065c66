use cabinet::installation::CATALOGUE;
use cabinet_engine::matches::{Audience, Match, Request};
use cabinet_engine::state::standing;
use serde_json::json;

use crate::manual::blocks;
use crate::support::{self, TestDir, wins};

/// The percentage of rounds that two such cats win against three such mice.
fn cat_wins(dir: &TestDir, cats: &str, mice: &str) -> usize {
    let rounds = if mice == "veteran" { 40 } else { 200 }; // these mice think harder
    let table = format!("-p predator={cats},count=2 -p prey={mice},count=3");
    let report = dir.json(&format!("run predator {table} --arena pantry --rounds {rounds} --seed 1"));
    assert_eq!(report["faults"], json!([]));
    100 * wins(&report, 0, 2) / rounds
}

fn tutorial_blocks(language: &str) -> impl Iterator<Item = String> {
    let blocks = blocks("docs/tutorial.md").into_iter();
    blocks.filter(move |(words, _)| words.starts_with(language)).map(|(_, text)| text)
}

fn tutorial_cats() -> impl Iterator<Item = String> {
    tutorial_blocks("lua").take(3)
}

#[test]
fn the_tutorials_mouse_loses_as_told_and_its_fix_is_proved() {
    let dir = TestDir::new();
    for (file, mouse) in ["mouse.lua", "mouse2.lua"].into_iter().zip(tutorial_blocks("lua").skip(3)) {
        dir.write(file, mouse);
    }
    let commands: String = tutorial_blocks("sh").collect();
    let command = |part| &commands.lines().find(|line| line.contains(part)).unwrap()["cabinet ".len()..];
    dir.run(command("--record"));
    assert!(dir.run(command(" why ")).0.starts_with(&tutorial_blocks("text").next().unwrap()));
    let standings = dir.json(command(" tournament "))["standings"].take();
    let bound =
        |name, end| standings.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()[end].as_f64();
    assert!(bound("mouse2", "low") > bound("mouse", "high"), "{standings}");
}

#[test]
fn the_tutorials_cat_starts_behind_the_rookie_and_then_beats_it() {
    let dir = TestDir::new();
    let rookie = cat_wins(&dir, "rookie", "rookie");
    let is_ahead =
        tutorial_cats().map(|cat| cat_wins(dir.write("cat.lua", cat), "cat.lua", "rookie") > rookie);
    assert_eq!(is_ahead.collect::<Vec<_>>(), [false, true, true]);
}

#[test]
fn the_tutorials_pack_catches_more_veterans_than_its_lone_cats() {
    let dir = TestDir::new();
    let wins = tutorial_cats().skip(1).map(|cat| cat_wins(dir.write("cat.lua", cat), "cat.lua", "veteran"));
    let wins: Vec<_> = wins.collect();
    assert!(wins[0] + 10 < wins[1], "{wins:?}");
}

#[test]
fn each_bot_beats_the_one_below_on_both_sides() {
    let dir = TestDir::new();
    let as_cats = ["random", "rookie", "veteran"].map(|cats| cat_wins(&dir, cats, "rookie"));
    let against = [cat_wins(&dir, "rookie", "random"), as_cats[1], cat_wins(&dir, "rookie", "veteran")];
    assert!(as_cats.is_sorted_by(|worse, better| worse + 10 < *better), "{as_cats:?}");
    assert!(against.is_sorted_by(|worse, better| *worse > better + 10), "{against:?}");
}

#[test]
fn the_veteran_beats_the_rookie_on_both_sides_against_veterans() {
    let dir = TestDir::new();
    let tables = [("rookie", "veteran"), ("veteran", "veteran"), ("veteran", "rookie")];
    let wins = tables.map(|(cats, mice)| cat_wins(&dir, cats, mice));
    assert!(wins.is_sorted_by(|fewer, more| fewer + 10 <= *more), "{wins:?}");
}

#[test]
fn the_radio_reaches_only_team_mates_and_at_their_next_think() {
    let dir = TestDir::new();
    dir.write(
        "my.lua",
        "function think(view)
        for _, message in ipairs(view.radio) do print(view.tick, view.seat, message.seat, message.value) end
        if view.tick == 0 then radio.send {view.seat, 0.5, {true}} end
    end",
    );
    let table = "-p prey=my.lua -p prey.1=my.lua -p predator=my.lua -p prey.0=my.lua";
    let heard = dir.prints(&format!("run predator {table} --ticks 3"));
    assert_eq!(heard, ["1\t1\t4\t{4, 0.5, {true}}", "1\t4\t1\t{1, 0.5, {true}}"]);
}

#[test]
fn sides_and_teams_are_checked_and_reported() {
    let dir = TestDir::new();
    let players = &dir.json("run predator -p Predator.2=rookie -p prey=rookie,name=Pip --ticks 1")["players"];
    assert_eq!((&players[0]["side"], &players[0]["team"]), (&json!("predator"), &json!(2)));
    assert_eq!(players[1], json!({"name": "Pip", "side": "prey", "team": 0, "score": 0}));
    dir.refuses("run predator -p dog=rookie", &["unknown side 'dog'", "prey, predator"]);
    dir.refuses("run predator -p prey.10=rookie", &["team"]);
    dir.refuses("run predator -p prey=rookie,count=257", &["256"]);
}

#[test]
fn the_veteran_ignores_a_strangers_radio() {
    let dir = TestDir::new();
    dir.write(
        "noisy.lua",
        "function think(view)
        local x, y = view.me.x, view.me.y
        local function report(seen) return {veteran = {x = x, y = y, seen = seen}} end
        local noise = {
            'hi', view.me, {{}, 1}, {veteran = true}, {veteran = {}}, {veteran = {x = 'a', y = y, seen = {}}},
            {veteran = {x = x + 0.5, y = y, seen = {}}}, report(nil), report(7), report {true, {}},
            report {{x = x, y = y, tick = 0}}, report {{seat = 9, x = x, y = y, tick = 'now'}},
            report {{seat = 9, x = 1 << 40, y = y, tick = view.tick}},
        }
        radio.send()
        for i = 1, 3 do radio.send(noise[(3 * view.tick + i) % #noise + 1]) end
    end",
    );
    let table = "-p predator=veteran -p predator=noisy.lua -p prey=veteran -p prey=noisy.lua";
    assert_eq!(dir.json(&format!("run predator {table} --seed 1"))["faults"], json!([]));
}

#[test]
fn a_winning_team_is_named_when_its_side_has_a_losing_one() {
    let players = ["predator.0=random", "predator.1=random", "predator.2=random", "prey=random"];
    let dir = TestDir::new();
    let request = Request {
        players: players.map(|who| who.parse().unwrap()).into(),
        mods: vec![dir.path("m.lua")],
        ..Request::default()
    };
    for (places, title) in [
        ("2, 1, 2, 2", "predator team 1 wins the round"),
        ("1, 1, 2, 2", "The round is a draw"),
        ("1, 1, 1, 2", "The predator side wins the round"),
    ] {
        dir.write("m.lua", format!("function on.round_start() end_round{{{places}}} end"));
        let mut match_ =
            Match::new(request.plan(support::game("predator"), Audience::Headless, &*CATALOGUE).unwrap())
                .unwrap();
        match_.start_round().unwrap();
        assert_eq!(standing::round_title(match_.state()).unwrap().0, title);
    }
}
