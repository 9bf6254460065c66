use std::collections::BTreeSet;

use super::*;

#[test]
fn each_rule_of_a_tick() {
    for (rule, board, moves, expected) in [
        ("a step", "C..|...", "v", "...|1.."),
        ("nothing held", "C..", ".", "1.."),
        ("a wall", "C#.", ">", "1#."),
        ("over an edge", "C..", "<", "..1"),
        ("a wall beyond the edge", "C.#", "<", "1.#"),
        ("following", "CC.", ">>", ".12"),
        ("a blocked queue", "MMM#", ">>>", "123#"),
        ("cats don't swap", "CC.", "><", "12."),
        ("mice don't swap", "MM.", "><", "12."),
        ("a ring turns", "CC#|CC#|###", ">v^<", "31#|42#|###"),
        ("a cat that stays bars the way", "MMC", ">>.", "123"),
        ("so does a blocked cat", "MC#", ">>", "12#"),
        ("a mouse follows a cat", "MC.", ">>", ".12"),
        ("a mouse gets away", "CM.", ">>", ".12"),
        ("a sitting mouse is caught", "CM.", ">.", ".1."),
        ("meeting on a cell", "C.M", "><", ".1."),
        ("meeting head on", "CM.", "><", ".1."),
        ("meeting across the edge", "C.M", "<>", "..1"),
    ] {
        let mut game = round(board, json!({}));
        play(&mut game, moves);
        assert_eq!(diagram(&game), expected, "{rule}");
    }
}

#[test]
fn without_wrap_an_edge_is_a_wall() {
    let mut game = round("C..", json!({"wrap": false}));
    play(&mut game, "<");
    assert_eq!(diagram(&game), "1..");
}

#[test]
fn the_earlier_of_two_buttons_counts() {
    let mut game = round("C..|...", json!({}));
    game.tick(&[Buttons::nth(1) | Buttons::nth(3)], &mut Vec::new());
    assert_eq!(diagram(&game), "...|1..");
}

#[test]
fn chance_settles_a_contested_cell_and_the_loser_holds_up_its_queue() {
    let result = |seed| {
        let mut game = set_up("CC.C", "CCC", json!({}), seed).unwrap();
        play(&mut game, ">><");
        diagram(&game)
    };
    assert_eq!((0..20).map(result).collect::<BTreeSet<_>>(), [".123".into(), "123.".into()].into());
}

#[test]
fn the_last_catch_wins_the_round() {
    let mut game = round("CCM.", json!({"max_moves": 1}));
    assert_eq!(play(&mut game, ">><"), [Event::Catch { seat: seat(3), by: seat(2), x: 2, y: 0 }]);
    assert_eq!(game.outcome().unwrap().0, [1, 1, 2].map(Some));
}

#[test]
fn idle_players_reach_the_move_limit() {
    let mut game = round("C.M", json!({}));
    for _ in 0..200 {
        assert_eq!(game.outcome(), None);
        play(&mut game, "..");
    }
    assert_eq!(game.outcome().unwrap().0, [2, 1].map(Some));
}

#[test]
fn a_commanded_move_happens_at_once_and_alone() {
    for (board, expected, catches) in [
        ("C.M", ".12", 0),
        ("CM.", ".1.", 1),
        ("MC.", "12.", 0),
        ("CC.", "12.", 0),
        ("MM.", "12.", 0),
        ("C#.", "1#.", 0),
    ] {
        let mut game = round(board, json!({}));
        let events = command(&mut game, json!({"move": {"seat": 1, "button": "right"}})).unwrap();
        assert_eq!((diagram(&game).as_str(), events.len()), (expected, catches), "{board}");
        assert_eq!(view(&game, 1)["moves_left"], 200);
    }
}

#[test]
fn a_wall_goes_only_on_a_free_cell() {
    let mut game = round("C.#", json!({}));
    for (x, tile, allowed) in [(0, "#", false), (3, "#", false), (1, "#", true), (2, ".", true)] {
        assert_eq!(command(&mut game, json!({"set_tile": {"x": x, "y": 0, "tile": tile}})).is_ok(), allowed);
    }
    assert_eq!(diagram(&game), "1#.");
}
