//! Holes, ice, arrows and mortars, and the bonuses that came with them.

use std::collections::BTreeSet;

use cabinet_sdk::Game;
use serde_json::{Value, json};

use crate::{BOMB, LEFT, RIGHT, Round, seat};

fn burns_in(round: &Round, x: i32, y: i32) -> Value {
    round.ask(json!({"burns_in": {"x": x, "y": y}}))
}

#[test]
fn a_hole_kills_through_a_shield_once_the_centre_is_in_it() {
    let mut round = Round::new("1_.");
    round.give(1, "shield").hold(&[RIGHT], 12);
    assert_eq!(round.count("fall"), 0);
    round.hold(&[RIGHT], 1);
    assert_eq!((round.count("fall"), round.count("death"), round.places()), (1, 1, json!([2, 1])));
}

#[test]
fn flames_cross_a_hole_and_a_bomb_that_falls_in_is_given_back() {
    assert_eq!(Round::new("1.._.").bomb((2, 0), 2, 10).wait(1).picture(1), "*****");
    let mut round = Round::new("1>_");
    round.hold(&[RIGHT], 25).hold(&[BOMB], 1).wait(20).hold(&[BOMB], 1).wait(300);
    assert_eq!((round.count("drop"), round.count("sink"), round.count("explode")), (2, 2, 0));
}

#[test]
fn ice_adds_two_tiles_a_second_and_carries_a_player_on_to_the_ground() {
    let mut round = Round::new("1~~~~..");
    let (start, _) = round.hold(&[RIGHT], 20).me();
    assert!((round.hold(&[RIGHT], 10).me().0 - start - 0.6).abs() < 1e-9);
    assert!((round.wait(50).me().0 - start - 1.6).abs() < 1e-9);
    assert_eq!((round.count("skid"), &round.view()["me"]["skid"]), (1, &json!("right")));
    assert!((4.5..4.6).contains(&round.wait(200).me().0));
}

#[test]
fn arrows_start_and_turn_a_bomb_and_the_forecast_follows_it() {
    let mut round = Round::new("1#>.V|###..|###..");
    round.bomb((2, 0), 1, 1000).wait(10);
    let bomb = &round.view()["bombs"][0];
    assert_eq!(json!([bomb["motion"], bomb["direction"], bomb["speed"]]), json!(["sliding", "right", 5.0]));
    assert_eq!((burns_in(&round, 3, 2), burns_in(&round, 2, 0)), (json!(900), Value::Null));
    assert_eq!((round.wait(80).all("bombs"), round.count("deflect")), (vec![(4.0, 2.0)], 2));
    assert_eq!(round.wait(20).view()["flames"][0]["remaining_ms"], 200);
}

#[test]
fn a_mortar_fires_on_time_at_any_tile_but_a_wall_and_nothing_tells_where() {
    let (mut targets, mut answers) = (BTreeSet::new(), BTreeSet::new());
    for seed in 0..60 {
        let mut round = Round::with("1#@#+#.", json!({}), seed);
        round.bomb((2, 0), 0, 500).wait(150);
        assert_eq!((round.count("load"), round.count("launch")), (1, 0));
        assert_eq!((round.wait(80).count("launch"), round.count("land")), (1, 0));
        answers.insert(format!("{} {}", round.view(), round.ask(json!({"danger": {}}))));
        assert_eq!((round.wait(4).count("land"), round.count("explode")), (1, 0));
        targets.extend(round.wait(1).all("flames").iter().map(|&(x, y)| (x as i32, y as i32)));
    }
    assert_eq!(answers.len(), 1);
    assert_eq!(Vec::from_iter(targets), [(0, 0), (0, 2), (2, 0), (4, 0), (6, 0)]);
}

#[test]
fn a_thrown_bomb_flies_over_anything_and_bounces_until_it_has_room() {
    for (diagram, lands_at) in [(".1#...", 3.0), (".1.++..", 5.0)] {
        let mut round = Round::new(diagram);
        round.give(1, "throw").hold(&[LEFT], 1).hold(&[RIGHT], 1).hold(&[BOMB], 1).wait(100).hold(&[BOMB], 1);
        assert_eq!((round.count("throw"), burns_in(&round, lands_at as i32, 0)), (1, json!(2000)));
        assert_eq!(round.wait(199).all("bombs"), [(lands_at, 0.0)]);
        assert_eq!(round.wait(1).count("explode"), 1);
    }
}

#[test]
fn mirror_reverses_the_buttons_and_queries_allow_for_it() {
    let mut round = Round::new("..1..");
    assert_eq!(round.give(1, "mirror").hold(&[RIGHT], 25).me(), (1.0, 0.0));
    assert_eq!(round.ask(json!({"path": {"x": 4, "y": 0}})), json!({"button": "left", "length": 3}));
}

#[test]
fn too_fast_is_thirty_tiles_a_second_and_passes_no_wall_or_hole() {
    assert_eq!(Round::new("1....#.").give(1, "too_fast").hold(&[RIGHT], 10).me(), (3.0, 0.0));
    assert_eq!(Round::new("1....#.").give(1, "too_fast").hold(&[RIGHT], 50).me(), (4.0, 0.0));
    assert_eq!(Round::new("1~~~_..").give(1, "too_fast").hold(&[RIGHT], 50).count("fall"), 1);
}

#[test]
fn resurrect_brings_the_dead_back_bare_and_out_of_holes() {
    let mut round = Round::new("1.#2.#3_#4");
    round.give(2, "power").hold(&[0, RIGHT, RIGHT], 25).command(json!({"kill": {"seat": 2}})).unwrap();
    assert_eq!(round.give(1, "resurrect").all("players")[1..3], [(4.0, 0.0), (6.0, 0.0)]);
    assert_eq!((round.count("respawn"), &round.view()["players"][1]["power"]), (2, &json!(1)));
    assert!(round.game.is_alive(seat(3)));
}

#[test]
fn a_disguised_bonus_shows_as_such_and_turns_out_to_be_any_other_but_resurrect() {
    let kinds = (0..400).map(|seed| {
        let mut round = Round::with("1.", json!({}), seed);
        round.command(json!({"set_tile": {"x": 1, "y": 0, "tile": "G?"}})).unwrap();
        assert_eq!(round.view()["bonuses"][0]["kind"], "disguised");
        json!(round.hold(&[RIGHT], 25).events)[0]["pickup"]["kind"].to_string()
    });
    let kinds: BTreeSet<_> = kinds.collect();
    assert!(kinds.len() == 11 && !kinds.contains("\"resurrect\"") && !kinds.contains("\"disguised\""));
}

#[test]
fn ways_go_round_holes() {
    assert_eq!(
        Round::new("1_.|...").ask(json!({"path": {"x": 2, "y": 0}})),
        json!({"button": "down", "length": 4})
    );
    assert_eq!(Round::new("1._.").ask(json!({"can_escape": {}})), false);
}
