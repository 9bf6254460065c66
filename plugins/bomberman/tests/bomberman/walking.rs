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
    assert_eq!(round.hold(&[DOWN | RIGHT | UP], 12).me(), (1.0, 0.52));
    assert_eq!(round.hold(&[DOWN | RIGHT], 12).me(), (1.48, 1.0));
    assert_eq!(round.wait(1).hold(&[LEFT | DOWN], 12).me(), (1.0, 1.48));
}

#[test]
fn a_corner_leads_nobody_out_of_shelter() {
    let mut round = Round::new("1#|..|.#");
    round.hold(&[BOMB], 1).hold(&[DOWN], 25).hold(&[RIGHT], 14).hold(&[DOWN], 50);
    assert_eq!(round.me(), (1.0, 1.0));
}

#[test]
fn a_corner_never_snags() {
    for ticks in 13..=37 {
        assert_eq!(Round::new("1..|#.#").hold(&[RIGHT], ticks).hold(&[DOWN], 25).me(), (1.0, 1.0));
    }
}

const PILLARS: &str = "1......|.#.#.#.|.......|.#.#.#.|.......";

#[test]
fn a_direction_that_is_blocked_waits_for_the_first_opening() {
    for ticks in 13..=37 {
        let mut round = Round::new("1....|##.#.|##.#.");
        assert_eq!(round.hold(&[RIGHT], ticks).hold(&[RIGHT | DOWN], 100).me(), (2.0, 2.0), "{ticks}");
    }
    assert_eq!(Round::new(PILLARS).hold(&[RIGHT], 5).hold(&[RIGHT | UP], 95).me(), (4.0, 0.0));
}

#[test]
fn one_direction_slides_into_a_lane_that_the_player_overlaps() {
    for (ticks, x, y) in
        [(17, 0.0, 4.0), (21, 0.0, 4.0), (25, 1.0, 0.0), (27, 1.0, 0.0), (30, 2.0, 4.0), (37, 2.0, 4.0)]
    {
        assert_eq!(Round::new(PILLARS).hold(&[RIGHT], ticks).hold(&[DOWN], 200).me(), (x, y), "{ticks}");
    }
}

#[test]
fn two_directions_walk_a_staircase_through_the_pillars_even_with_the_bomb_button_going() {
    let mut round = Round::with(PILLARS, json!({"bombs": 0}), 1);
    round.hold(&[RIGHT], 25);
    let mut cells: Vec<_> = (0..250)
        .map(|tick| round.hold(&[RIGHT | DOWN | (tick % 2 * BOMB)], 1).me())
        .map(|(x, y)| (x.round() as i32, y.round() as i32))
        .collect();
    cells.dedup();
    assert_eq!(cells, [(1, 0), (2, 0), (2, 1), (2, 2), (3, 2), (4, 2), (4, 3), (4, 4), (5, 4), (6, 4)]);
}

#[test]
fn a_kicker_who_holds_two_directions_still_kicks() {
    let mut round = Round::new("1....|.....");
    round.give(1, "kick").bomb((1, 0), 1, 2000);
    assert_eq!(round.hold(&[DOWN], 1).hold(&[DOWN | RIGHT], 1).count("kick"), 1);
}

#[test]
fn the_first_revision_stands_still_at_a_corner() {
    let (text, players, mut warnings) = (arena(PILLARS), vec![Player::default(); 2], Vec::new());
    let setup = Setup::new(1, Default::default(), &text, &players, &mut warnings).at_revision(1);
    let mut round = Round { game: Bomberman::new(setup).unwrap(), events: Vec::new(), warnings };
    assert_eq!(round.hold(&[RIGHT], 35).hold(&[RIGHT | DOWN], 100).me(), (1.0, 0.0));
}

#[test]
fn shuffled_starts_are_the_same_places_in_any_order() {
    let starts = |seed| Round::with("1.2.3", json!({"shuffle_starts": true}), seed).all("players");
    let orders: std::collections::BTreeSet<_> = (0..60).map(|seed| format!("{:?}", starts(seed))).collect();
    assert_eq!(orders.len(), 6);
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
