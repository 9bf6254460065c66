use super::*;

#[test]
fn a_hundred_ticks_cover_four_tiles() {
    assert_eq!(Round::new("1......").hold(&[RIGHT], 100).me(), (4.0, 0.0));
}

#[test]
fn a_position_on_a_border_rounds_to_the_tile_that_gets_the_bomb() {
    for direction in [LEFT, RIGHT] {
        let mut round = Round::with(".1.", json!({"speed": 5}), 1);
        round.hold(&[direction], 10).hold(&[BOMB], 1);
        assert_eq!((round.me().0.round(), round.all("bombs")[0].0), (1.0, 1.0));
    }
}

#[test]
fn walls_bricks_and_the_edge_block_but_players_do_not() {
    for (diagram, x) in [("1.#.", 1.0), ("1.+.", 1.0), ("1...", 3.0), ("1.2.", 3.0)] {
        assert_eq!(Round::new(diagram).hold(&[RIGHT], 200).me(), (x, 0.0), "{diagram}");
    }
}

#[test]
fn the_newest_direction_wins_and_falls_back() {
    let mut round = Round::new("1..|...|...");
    assert_eq!(round.hold(&[DOWN], 25).hold(&[DOWN | RIGHT], 25).me(), (1.0, 1.0));
    assert_eq!(round.hold(&[DOWN | RIGHT | UP], 25).hold(&[DOWN | RIGHT], 25).me(), (2.0, 0.0));
    assert_eq!(round.wait(1).hold(&[LEFT | DOWN], 25).me(), (2.0, 1.0));
}

#[test]
fn a_corner_never_snags() {
    for ticks in 13..=37 {
        assert_eq!(Round::new("1..|#.#").hold(&[RIGHT], ticks).hold(&[DOWN], 25).me(), (1.0, 1.0));
    }
}

#[test]
fn a_bomb_blocks_a_rival_as_its_owner_steps_off_and_then_the_owner() {
    let mut round = Round::new("21..");
    round.hold(&[BOMB | RIGHT, RIGHT], 1).hold(&[RIGHT, RIGHT], 24).hold(&[LEFT, RIGHT], 50);
    assert_eq!(round.all("players"), [(2.0, 0.0), (0.0, 0.0)]);
}

#[test]
fn a_kicked_bomb_slides_over_bonuses_until_something_stops_it() {
    for (diagram, x) in [("1.p.#.", 3.0), ("1..+..", 2.0), ("1...2.", 3.0), ("1.....", 4.0)] {
        let mut round = Round::new(diagram);
        round.give(1, "kick").bomb((1, 0), 1, 2000).bomb((5, 0), 1, 2000);
        assert_eq!(round.hold(&[RIGHT], 1).wait(24).all("bombs")[0], (2.0, 0.0));
        assert_eq!(round.wait(174).all("bombs")[0], (x, 0.0), "{diagram}");
        assert_eq!((round.count("kick"), round.count("explode")), (1, 0));
        assert_eq!(round.wait(1).count("explode"), 2);
    }
}

#[test]
fn a_kicked_bomb_never_shares_a_tile_with_a_player_or_a_bomb() {
    for (delay, rival_kicks) in (0..60).flat_map(|delay| [(delay, false), (delay, true)]) {
        let mut round = Round::new("1.....2");
        round.give(1, "kick").bomb((1, 0), 1, 9000);
        if rival_kicks {
            round.give(2, "kick").bomb((5, 0), 1, 9000);
        }
        round.hold(&[RIGHT], 1).wait(delay);
        for _ in 0..120 {
            let bombs = round.hold(&[0, LEFT], 1).all("bombs");
            let next = bombs.get(1).copied().unwrap_or_else(|| round.all("players")[1]);
            assert!(next.0.round() > bombs[0].0.round(), "{delay}: {bombs:?} {next:?}");
        }
    }
}
