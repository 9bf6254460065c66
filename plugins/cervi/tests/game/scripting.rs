use std::f64::consts::FRAC_PI_2;

use cabinet_sdk::{Cost, Image, Look};
use serde_json::{from_value, json, to_value};

use super::*;

fn ask(game: &Cervi, number: u16, query: Value) -> Result<Value> {
    let mut cost = Cost::default();
    Ok(to_value(game.query(seat(number), from_value(query).unwrap(), &mut cost)?).unwrap())
}

fn order(game: &mut Cervi, command: Value) -> Result<()> {
    game.command(from_value(command).unwrap(), &mut Vec::new())
}

fn under_way() -> Cervi {
    let mut game = staged(&[start(100.0, 200.0, 0.0, 100.0), BYSTANDER]);
    assert_eq!(play(&mut game, &[], 100), None);
    game
}

fn frame(game: &Cervi, width: u32, height: u32) -> Image {
    let mut image = Image::new(width, height);
    game.draw(Look::SPECTATOR, &mut image.canvas(game.stage().area));
    image
}

#[test]
fn territory_goes_to_the_nearer_worm_and_a_wall_leaves_each_alone() {
    let mut game = staged(&[start(105.0, 205.0, 0.0, 100.0), start(305.0, 205.0, 0.0, 100.0)]);
    let territory = |game: &Cervi| {
        let answer = ask(game, 1, json!({"territory": {}})).unwrap();
        let columns = [0, 1].map(|index| (answer["pixels"][index].as_f64().unwrap() / 410.0 / 100.0).round());
        (columns, answer["alone"].as_bool().unwrap())
    };
    assert_eq!(territory(&game), ([2.0, 4.0], false));
    order(&mut game, json!({"add_wall": {"x": 292, "y": 0, "width": 4, "height": 410}})).unwrap();
    assert_eq!(territory(&game), ([3.0, 3.0], true));
}

#[test]
fn rays_measure_from_the_heading_and_skip_the_head() {
    let rays = json!({"rays": {"angles": [0, -FRAC_PI_2, FRAC_PI_2], "range": 300}});
    assert_eq!(ask(&under_way(), 1, rays).unwrap(), json!([300.0, 201.0, 210.0]));
}

#[test]
fn survival_foretells_the_crash() {
    for (steer, held) in [("left", LEFT), ("right", RIGHT), ("straight", NONE)] {
        for turn_ticks in [0, 10, 47, 80, 88, 200] {
            let mut game = staged(&[start(300.0, 200.0, 20.0, 100.0), BYSTANDER]);
            let query = json!({"survival": {"steer": steer, "turn_ticks": turn_ticks, "ticks": 999}});
            let foretold = ask(&game, 1, query).unwrap();
            let lives =
                |tick: &u32| play(&mut game, &[if *tick < turn_ticks { held } else { NONE }], 1).is_none();
            assert_eq!(foretold, (0..999).take_while(lives).count(), "{steer} {turn_ticks}");
        }
    }
}

proptest::proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn survival_foretells_it_at_a_steady_speed_among_walls(
        degrees in 0.0..360.0,
        speed in 40.0..1000.0,
        rotation_speed in 2.0..30.0,
        turn_ticks in 0..150_u32,
    ) {
        let arena = "{width: 2000, height: 2000, walls: [{x: 500, y: 0, width: 1, height: 2000}, {x: 1300, y: 1300, radius: 2}]}";
        let rules = Rules { rotation_speed, ..Rules::default() };
        let mut game = staged_with(rules, arena, &[start(1000.0, 1000.0, degrees, speed), BYSTANDER]);
        proptest::prop_assume!(play(&mut game, &[], 101).is_none());
        let query = json!({"survival": {"steer": "left", "turn_ticks": turn_ticks, "ticks": 600}});
        let foretold = ask(&game, 1, query).unwrap();
        let lives = |tick: &u32| play(&mut game, &[if *tick < turn_ticks { LEFT } else { NONE }], 1).is_none();
        proptest::prop_assert_eq!(foretold, (0..600).take_while(lives).count());
    }
}

#[test]
fn room_counts_up_to_walls_or_the_limit() {
    let mut game = under_way();
    order(&mut game, json!({"add_wall": {"x": 500, "y": 0, "width": 10, "height": 410}})).unwrap();
    for (room, area) in [
        (json!({"x": 550, "y": 5, "limit": 1e18}), 90 * 410),
        (json!({"x": 505, "y": 5}), 0),
        (json!({"x": -1e300, "y": 1e300}), 0),
        (json!({}), 10_000),
    ] {
        assert_eq!(ask(&game, 1, json!({"room": room})).unwrap(), area);
    }
}

#[test]
fn bad_arguments_and_missing_seats_are_refused() {
    let mut game = under_way();
    assert!(ask(&game, 3, json!({"room": {}})).is_err());
    assert!(ask(&game, 1, json!({"survival": {"ticks": -1}})).is_err());
    assert!(ask(&game, 1, json!({"rays": {"angles": vec![0; 361]}})).is_err());
    assert!(order(&mut game, json!({"set_speed": {"seat": 3, "speed": 50}})).is_err());
    assert!(order(&mut game, json!({"set_pen": {"seat": 3, "down": true}})).is_err());
}

#[test]
fn a_lifted_pen_leaves_a_gap_but_is_no_shield() {
    let mut game = under_way();
    for down in [false, true, false] {
        order(&mut game, json!({"set_pen": {"seat": 1, "down": down}})).unwrap();
        assert_eq!(play(&mut game, &[], 20), None);
    }
    let room_at = |x| ask(&game, 1, json!({"room": {"x": x, "y": 200, "limit": 1}})).unwrap();
    assert_eq!([140, 160, 180].map(room_at), [0, 1, 0]);
    assert_eq!(play(&mut game, &[], 999).unwrap().1, [crash(1, Cause::Edge, None)]);
}

#[test]
fn clearing_trails_keeps_walls() {
    let mut game = under_way();
    order(&mut game, json!({"add_wall": {"x": 0, "y": 0, "width": 10, "height": 10}})).unwrap();
    order(&mut game, json!({"clear_trails": {}})).unwrap();
    assert_eq!(ask(&game, 1, json!({"room": {"limit": 1e6}})).unwrap(), 600 * 410 - 100);
}

#[test]
fn the_cached_picture_equals_a_fresh_one() {
    let mut game = under_way();
    for command in [
        json!({"set_pen": {"seat": 1, "down": false}}),
        json!({"set_pen": {"seat": 1, "down": true}}),
        json!({"add_wall": {"x": 120, "y": 190, "width": 10, "height": 30}}),
        json!({"clear_trails": {}}),
    ] {
        let before = frame(&game, 450, 308);
        order(&mut game, command).unwrap();
        play(&mut game, &[RIGHT], 15);
        let restored: Cervi = from_value(to_value(&game).unwrap()).unwrap();
        let after = frame(&game, 450, 308);
        assert!(after != before && after == frame(&restored, 450, 308));
    }
    for (width, height) in [(0, 0), (1, 1), (3, 200)] {
        assert_eq!(frame(&game, width, height), frame(&game.clone(), width, height));
    }
}
