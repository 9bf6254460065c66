use super::*;

fn burns_in(round: &Round, x: f64) -> Value {
    round.ask(json!({"burns_in": {"x": x, "y": 0}}))
}

#[test]
fn burns_in_follows_chains_and_bricks_that_will_be_gone() {
    let mut round = Round::new("...+..#1");
    round.bomb((2, 0), 1, 500).bomb((1, 0), 0, 9000).bomb((4, 0), 4, 2000);
    let times = [0.0, 1.0, 3.4, 5.0, 7.0, -1e30].map(|x| burns_in(&round, x));
    assert_eq!(json!(times), json!([2000, 500, 500, 2000, null, null]));
    assert_eq!(burns_in(round.wait(60), 1.0), 0);
}

#[test]
fn burns_in_follows_a_kicked_bomb() {
    let mut round = Round::new("1......");
    round.give(1, "kick").bomb((1, 0), 1, 2000).hold(&[RIGHT], 1);
    assert_eq!(json!([burns_in(&round, 1.0), burns_in(&round, 5.0)]), json!([null, 1990]));
}

#[test]
fn a_path_crosses_a_blast_only_with_time_to_spare() {
    for (fuse_ms, expected) in [(2000, json!({"button": "right", "length": 4})), (500, Value::Null)] {
        let mut round = Round::new("1....|##.##");
        assert_eq!(round.bomb((2, 1), 1, fuse_ms).ask(json!({"path": {"x": 4, "y": 0}})), expected);
    }
}

#[test]
fn nearest_finds_each_kind() {
    let round = Round::new("+.1w.p|##.###|##2###");
    for (what, expected) in [
        ("safe", json!({"length": 0, "x": 2, "y": 0})),
        ("brick", json!({"button": "left", "length": 2, "x": 0, "y": 0})),
        ("bonus", json!({"button": "right", "length": 3, "x": 5, "y": 0})),
        ("enemy", json!({"button": "down", "length": 2, "x": 2, "y": 2})),
    ] {
        assert_eq!(round.ask(json!({"nearest": {"what": what}})), expected);
    }
}

#[test]
fn an_escape_needs_room_and_time() {
    for (diagram, fuse_ms, expected) in [("1..", 2500, true), ("1.+", 2500, false), ("1..", 300, false)] {
        let round = Round::with(diagram, json!({"fuse_ms": fuse_ms}), 1);
        assert_eq!(round.ask(json!({"can_escape": {}})), expected, "{diagram}");
    }
}

#[test]
fn hidden_bonuses_and_the_generator_show_nowhere() {
    let [a, b] = [("..+..1|+#.###", 1), ("..P..1|K#.###", 2)].map(|(diagram, seed)| {
        let mut round = Round::with(diagram, json!({}), seed);
        round.bomb((2, 1), 1, 100).bomb((4, 0), 4, 2000);
        let (view, beyond_the_bricks) = (round.view(), burns_in(&round, 0.0));
        round.game = round.game.imagine(seat(1), 7);
        assert_eq!(round.view(), view);
        (view, beyond_the_bricks, round.state())
    });
    assert_eq!(a, b);
}
