use std::f64::consts::{FRAC_PI_2, PI, TAU};

use cabinet_cervi::Placing;

use super::*;

fn gap(a: f64, b: f64) -> f64 {
    ((a - b + PI).rem_euclid(TAU) - PI).abs()
}

fn poses(game: &Cervi, count: u16) -> Vec<[f64; 3]> {
    let from_center = |[x, y, angle]: [f64; 3]| [x - 300.0, y - 205.0, angle];
    (1..=count).map(|number| from_center(read(game, number, ["x", "y", "angle"]))).collect()
}

#[test]
fn scattered_worms_stand_apart_and_face_the_center() {
    for seed in 0..100 {
        let poses = poses(&set_up(seed, Rules::default(), CLASSIC, 8).unwrap(), 8);
        for (index, &[x, y, angle]) in poses.iter().enumerate() {
            assert!(gap(angle, (-y).atan2(-x)) < 1e-9);
            assert!((1.0 / 3.0..2.0 / 3.0).contains(&(x / 300.0).hypot(y / 205.0)));
            for other in &poses[..index] {
                assert!(gap(angle, other[2]) >= 0.4 && (x - other[0]).hypot(y - other[1]) > 50.0);
            }
        }
    }
}

#[test]
fn a_star_points_outwards_from_the_top() {
    let rules =
        Rules { placing: Placing::LookFromCenter, min_speed: 100.0, max_speed: 100.0, ..Rules::default() };
    for count in 2..=8 {
        let game = set_up(count.into(), rules.clone(), CLASSIC, count.into()).unwrap();
        let spacing = TAU / f64::from(count);
        for (index, [x, y, angle]) in poses(&game, count).into_iter().enumerate() {
            assert!(gap(angle, spacing * index as f64 - FRAC_PI_2) <= spacing / 10.0);
            assert!(gap(angle, y.atan2(x)) < 1e-9);
            assert!((x.hypot(y) - 3.75 * f64::from(count + 2)).abs() < 1e-9);
        }
    }
}

#[test]
fn impossible_starts_are_refused() {
    let given = |starts: &[Start]| Rules { starts: Some(starts.to_vec()), ..Rules::default() };
    let walled = "{width: 600, height: 410, walls: [{x: 10, y: 10, radius: 5}]}";
    for (rules, arena, players, cause) in [
        (Rules::default(), "{width: 100, height: 100}", 8, "too small"),
        (Rules { min_speed: 200.0, ..Rules::default() }, CLASSIC, 2, "min_speed"),
        (given(&[BYSTANDER]), CLASSIC, 2, "each of the 2 seats"),
        (given(&[BYSTANDER, start(700.0, 5.0, 0.0, 9.0)]), CLASSIC, 2, "seat 2"),
        (given(&[BYSTANDER, BYSTANDER]), walled, 2, "inside a wall"),
    ] {
        let error = set_up(0, rules, arena, players).unwrap_err();
        assert!(error.message.contains(cause), "{error}");
    }
}
