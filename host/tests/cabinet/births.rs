//! Pieces that a mod has be born, and the meadow.

use cabinet::installation::CATALOGUE;
use cabinet_engine::matches::{Audience, Driver, Match, Request, SeatPlan};
use cabinet_sdk::Player;
use serde_json::json;

use crate::support::{TestDir, assert_mentions, game, scores};

const TABLE: &str = "run predator -p predator=my.lua,set.fear=3 -p prey=random --set open_ended=true --mod breed.lua --seed 1";

fn nursery(breed: &str) -> TestDir {
    let dir = TestDir::new();
    let bot = "local o, thinks = options { fear = 2, pace = 1 }, 0
        function think(v) thinks = thinks + 1 if thinks == 1 then print(v.seat, v.me.side, o.fear, o.pace) end end";
    dir.write("my.lua", bot).write("breed.lua", breed);
    dir
}

#[test]
fn a_newborn_has_a_fresh_bot_with_its_parents_options_and_a_dead_ones_seat() {
    let dir = nursery(
        "function on.tick(tick)
          if tick == 1 then birth(1, { pace = 5 }) end
          if tick == 2 then birth(3, { fear = options_of(3).fear + 1 }) end
          if tick == 3 then game.kill { seat = 3 } birth(4) end
        end",
    );
    let prints = dir.prints(&format!("{TABLE} --ticks 5 --record a.replay"));
    let told = Vec::from_iter(prints.iter().map(|it| Vec::from_iter(it.split_whitespace()).join(" ")));
    assert_eq!(told, ["1 predator 3 1", "3 predator 3 5", "4 predator 4 5", "3 predator 4 5"]);
    assert_eq!(dir.json("replay a.replay"), dir.json(&format!("{TABLE} --ticks 5")));
}

#[test]
fn a_newborn_plays_for_its_founder_and_goes_with_the_round() {
    let dir = nursery(
        "replace_scoring()
        function on.round_start() local child = birth(birth(2)) score.add(child, child) assert(#players == 2) end
        function on.tick() end_round { 2, 1 } end",
    );
    let report = dir.json(&format!("{TABLE} --rounds 2 --record a.replay"));
    assert_eq!((scores(&report), &report["rounds"][1]["places"]), (vec![0.0, 8.0], &json!([2, 1])));
    assert_eq!(dir.json("replay a.replay"), report);
}

#[test]
fn a_newborns_fault_stays_with_its_founder_when_its_seat_changes_sides() {
    let dir = nursery(
        "function on.tick(tick) if tick == 1 then birth(1) elseif tick == 3 then game.kill { seat = 3 } birth(2) end end",
    );
    dir.write("my.lua", "options { fear = 2 } function think(v) assert(v.seat == 1) end");
    let fault = &dir.json(&format!("{TABLE} --ticks 5"))["faults"][0];
    assert_eq!((&fault["seat"], &fault["newborn"]), (&json!(1), &json!(3)));
}

#[test]
fn a_birth_that_cannot_be_says_why() {
    let dir = nursery(
        "function on.round_start() repeat local seat, why = birth(2) if why then print(why) end until why end",
    );
    assert_mentions(&dir.run(&format!("{TABLE} --ticks 1")).1, &["the board has no free cell"]);
    assert_mentions(&dir.run(&format!("{TABLE} --ticks 1 --arena meadow")).1, &["the table is full"]);
    for (call, expected) in [("birth(1, { faer = 1 })", "unknown option"), ("birth(9)", "there is no seat 9")]
    {
        dir.write("breed.lua", format!("function on.tick() {call} end"))
            .refuses(TABLE, &["breed.lua:1", expected]);
    }
}

#[test]
fn somebody_can_join_among_newborns_and_keeps_the_seat() {
    let dir = nursery("function on.round_start() birth(1) birth(1) end");
    let players = ["predator=random", "prey=random"].map(|it| it.parse().unwrap()).into();
    let request = Request { players, mods: vec![dir.path("breed.lua")], seed: Some(1), ..Request::default() };
    let mut match_ =
        Match::new(request.plan(game("predator"), Audience::Remote, &*CATALOGUE).unwrap()).unwrap();
    match_.start_round().unwrap();
    let guest =
        SeatPlan { player: Player::named("Ana").on_side("prey", 0), driver: Driver::Human { keys: None } };
    let seat = match_.join(guest).unwrap().unwrap();
    for _ in 0..2 {
        match_.cut_round().and_then(|()| match_.start_round()).and_then(|()| match_.tick()).unwrap();
        assert_eq!(Vec::from_iter(match_.plan().humans()), [(seat, None)]);
        assert_eq!(match_.state().seats().get(seat).unwrap().player.name, "Ana");
        assert_eq!((match_.bots().len(), match_.state().held().len()), (4, 5));
    }
}

#[test]
fn the_meadow_has_cycles_and_ends_when_a_side_dies_out() {
    let dir = TestDir::new();
    assert_eq!(dir.json("run meadow --ticks 500 --seed 1 --plots p.csv")["rounds"][0]["ticks"], 500);
    for name in ["grass", "mice", "cats"] {
        let value = |line: &str| line.split_once(&format!(",{name},"))?.1.parse().ok();
        let counts: Vec<f64> = dir.read("p.csv").lines().filter_map(value).skip(100).collect();
        let (least, most) =
            counts.iter().fold((f64::MAX, 0.0), |(least, most), it| (it.min(least), it.max(most)));
        assert!(counts.len() == 400 && least > 0.0 && most > 1.5 * least, "{name}: {least} to {most}");
    }
    let report = dir.json("run meadow --set meadow.meal=0 --seed 1");
    assert_eq!(report["rounds"][0]["winning_side"], "prey");
    assert!(report["rounds"][0]["ticks"].as_u64() < Some(50));
}
