use super::*;

#[test]
fn a_bomb_dropped_in_tick_1_burns_from_tick_251_for_30_ticks() {
    let mut round = Round::new("1...");
    assert_eq!(round.hold(&[BOMB], 1).hold(&[RIGHT], 249).picture(1), "....");
    assert_eq!(round.wait(1).picture(1), "**..");
    assert_eq!(round.wait(29).picture(1), "**..");
    assert_eq!(round.wait(1).picture(1), "....");
    assert_eq!(round.hold(&[BOMB], 1).count("drop"), 2);
}

#[test]
fn where_an_arm_stops() {
    for (diagram, burning, after) in [
        (".....1", "****..", "......"),
        ("..#..1", "**#...", "..#..."),
        (".++..1", "**+...", "..+..."),
        (".P...1", "*b....", ".b...."),
        (".pp..1", "**b...", "..b..."),
    ] {
        let mut round = Round::new(diagram);
        assert_eq!(round.bomb((0, 0), 3, 10).wait(1).picture(1), burning);
        assert_eq!(round.wait(30).picture(1), after);
    }
}

#[test]
fn a_chain_has_one_outcome_in_all_six_orders() {
    let bombs = [((0, 0), 4, 10), ((1, 0), 4, 900), ((2, 0), 4, 900)];
    let outcomes = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]].map(|order| {
        let mut round = Round::new("...P+|#.1##");
        for (cell, power, fuse_ms) in order.map(|index| bombs[index]) {
            round.bomb(cell, power, fuse_ms);
        }
        assert_eq!(round.give(1, "shield").wait(1).picture(2), "***b+|#**##");
        assert_eq!(["explode", "brick", "shielded"].map(|name| round.count(name)), [3, 1, 1]);
        assert_eq!(round.wait(40).count("death"), 0);
        (round.state(), round.events)
    });
    assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]));
}

#[test]
fn a_lingering_flame_sets_off_bombs_and_kills() {
    let mut round = Round::new("...1");
    assert_eq!(round.bomb((1, 0), 1, 10).wait(5).bomb((0, 0), 1, 9000).wait(1).count("explode"), 2);
    assert_eq!(round.hold(&[LEFT], 12).count("death"), 0);
    assert_eq!(round.hold(&[LEFT], 1).count("death"), 1);
}

#[test]
fn deaths_in_one_tick_share_a_place_and_so_do_survivors() {
    let mut round = Round::with("12..3.4", json!({"round_seconds": 3}), 1);
    assert_eq!(round.hold(&[BOMB], 1).wait(298).places(), Value::Null);
    assert_eq!(round.wait(1).places(), json!([3, 3, 1, 1]));
    assert!(round.events.contains(&Event::Death { seat: seat(1), by: Some(seat(1)) }));
}

#[test]
fn a_player_who_leaves_has_no_place() {
    let mut round = Round::new("1.2");
    round.game.leave(seat(1));
    assert_eq!(round.places(), json!([null, 1]));
}
