use proptest::prelude::*;

use super::*;

const OPEN: &str = "{width: 1000, height: 1000}";

fn pixel(game: &Cervi) -> [f64; 2] {
    read(game, 1, ["x", "y"]).map(f64::round)
}

fn at_full_speed(rotation_speed: f64, worm: Start) -> Cervi {
    let mut game = staged_with(Rules { rotation_speed, ..Rules::default() }, OPEN, &[worm, BYSTANDER]);
    let hurry = cabinet_cervi::Command::SetSpeed { seat: seat(1), speed: worm.speed.unwrap() };
    game.command(hurry, &mut Vec::new()).unwrap();
    game
}

#[test]
fn going_straight_ends_at_the_edge() {
    let mut game = staged(&[start(100.0, 200.0, 0.0, 100.0), BYSTANDER]);
    assert_eq!(play(&mut game, &[LEFT | RIGHT], 999), Some((547, vec![crash(1, Cause::Edge, None)])));
    assert_eq!((pixel(&game), places(&game)), ([598.0, 200.0], vec![2, 1]));
}

#[test]
fn a_full_circle_ends_on_the_own_trail() {
    let mut game = staged(&[start(300.0, 200.0, 0.0, 100.0), BYSTANDER]);
    assert_eq!(play(&mut game, &[RIGHT], 999), Some((141, vec![crash(1, Cause::Trail, Some(1))])));
    assert_eq!(pixel(&game), [298.0, 200.0]);
}

#[test]
fn a_head_on_is_a_draw_in_either_seat_order() {
    let (west, east) = (start(200.0, 200.0, 0.0, 100.0), start(400.0, 200.0, 180.0, 100.0));
    for starts in [[west, east], [east, west]] {
        let mut game = staged(&starts);
        let both = vec![crash(1, Cause::Trail, Some(2)), crash(2, Cause::Trail, Some(1))];
        assert_eq!(play(&mut game, &[], 999), Some((148, both)));
        assert_eq!(places(&game), [1, 1]);
    }
}

#[test]
fn fast_worms_do_not_pass_through_each_other_within_a_tick() {
    for gap in 0..20 {
        let far = 900.0 + f64::from(gap);
        let starts = [start(50.0, 500.0, 0.0, 1000.0), start(far, 500.0, 180.0, 1000.0)];
        let mut game = staged_with(Rules::default(), OPEN, &starts);
        play(&mut game, &[], 999).unwrap();
        assert!(read(&game, 1, ["x"]) < read(&game, 2, ["x"]), "{gap}");
    }
}

#[test]
fn turning_through_each_axis_is_safe_at_any_speed() {
    for speed in [3.0, 20.0, 70.0, 120.0, 333.0, 1000.0] {
        for (degrees, held) in (0..360).step_by(15).flat_map(|degrees| [(degrees, LEFT), (degrees, RIGHT)]) {
            let mut game = at_full_speed(10.0, start(500.3, 500.6, degrees.into(), speed));
            let most_of_a_circle = (80.0 / speed * 100.0) as u32;
            assert_eq!(play(&mut game, &[held], most_of_a_circle), None, "{speed} {degrees}");
        }
    }
}

/// Seat 1 lays a trail through the centre, and seat 2 comes to cross it there later.
fn cross(trail_degrees: f64, crossing_degrees: f64, offset: f64, speed: f64) -> Vec<Event> {
    let aimed = |degrees: f64, distance: f64, offset: f64, speed| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        start(500.0 + offset - distance * cos, 500.0 - distance * sin, degrees, speed)
    };
    let starts = [aimed(trail_degrees, 40.0, 0.0, 100.0), aimed(crossing_degrees, 60.0, offset, 1.0)];
    let mut game = staged_with(Rules::default(), OPEN, &starts);
    assert_eq!(play(&mut game, &[], 130), None);
    game.command(cabinet_cervi::Command::SetSpeed { seat: seat(2), speed }, &mut Vec::new()).unwrap();
    play(&mut game, &[], 999).unwrap().1
}

#[test]
fn a_diagonal_trail_has_no_holes() {
    for offset in 0..100 {
        assert_eq!(cross(45.0, 135.0, f64::from(offset) / 50.0, 100.0), [crash(2, Cause::Trail, Some(1))]);
    }
}

#[test]
fn a_crash_makes_survivors_faster_and_wider_down_to_a_floor() {
    for (rotation_loss, radius) in [(4.0, 25.0), (30.0, 150.0)] {
        let starts = [start(590.0, 50.0, 0.0, 100.0), start(50.0, 200.0, 0.0, 100.0), BYSTANDER];
        let mut game = staged_with(Rules { rotation_loss, ..Rules::default() }, CLASSIC, &starts);
        play(&mut game, &[], 99).unwrap();
        assert_eq!(play(&mut game, &[], 100), None);
        assert_eq!(read(&game, 2, ["speed", "radius"]), [120.0, radius]);
    }
}

#[test]
fn a_worm_that_leaves_is_out_and_has_no_place() {
    let mut game = set_up(1, Rules::default(), CLASSIC, 2).unwrap();
    game.leave(seat(9));
    assert_eq!(game.outcome(), None);
    game.leave(seat(1));
    assert!(!game.status(seat(1)).alive);
    assert_eq!(game.outcome().unwrap().0, [None, Some(1)]);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn no_worm_crashes_in_open_space(
        speed in 1.0..=1000.0,
        rotation in prop_oneof![1.0..30.0, Just(30.0)],
        (x, y, degrees) in (499.0..500.0, 499.0..500.0, 0.0..360.0),
        presses in prop::collection::vec((0..3u32, 1..8u32), 60),
    ) {
        let mut game = at_full_speed(rotation, start(x, y, degrees, speed));
        // A worm that stays within a right angle of its first heading cannot loop.
        let (turn_per_tick, mut turned) = (rotation * speed / 15_000.0, 0.0f64);
        let buttons = presses.into_iter().flat_map(|(bits, ticks)| (0..ticks).map(move |_| Buttons(bits)));
        for held in buttons.take((45_000.0 / speed) as usize) {
            let next = turned + turn_per_tick * [0.0, -1.0, 1.0][held.0 as usize];
            if next.abs() <= 1.55 {
                turned = next;
                prop_assert_eq!(play(&mut game, &[held], 1), None);
            }
        }
    }

    #[test]
    fn no_worm_passes_through_a_trail(
        (trail, between) in (0.0..360.0, prop_oneof![30.0..150.0, -150.0..-30.0]),
        offset in 0.0..1.0,
        speed in 40.0..=1000.0,
    ) {
        prop_assert_eq!(cross(trail, trail + between, offset, speed), [crash(2, Cause::Trail, Some(1))]);
    }
}
