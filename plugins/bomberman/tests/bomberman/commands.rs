use cabinet_sdk::Rng;

use super::*;

fn set_tile(x: i32, tile: &str) -> Value {
    json!({"set_tile": {"x": x, "y": 0, "tile": tile}})
}

#[test]
fn a_wall_returns_a_crushed_bombs_slot_and_kills() {
    let mut round = Round::new("1..");
    round.hold(&[BOMB], 1).hold(&[RIGHT], 25).command(set_tile(0, "wn")).unwrap();
    assert_eq!(round.hold(&[BOMB], 1).all("bombs"), [(1.0, 0.0)]);
    assert_eq!(round.command(set_tile(1, "WN")).unwrap().places(), json!([2, 1]));
    assert_eq!(round.events.last(), Some(&Event::Death { seat: seat(1), by: None }));
}

#[test]
fn a_refused_command_changes_nothing() {
    for (command, cause) in [
        (set_tile(i32::MIN, "WN"), "off the"),
        (set_tile(1, "XN"), "unknown surface"),
        (set_tile(1, "RT"), "unknown bonus"),
        (set_tile(1, "wall"), "two letters"),
        (json!({"add_bomb": {"x": 2, "y": 0}}), "not ground"),
        (json!({"add_bomb": {"x": 0, "y": i32::MAX}}), "off the"),
        (json!({"give": {"seat": 3, "kind": "kick"}}), "nobody is in seat 3"),
    ] {
        let mut round = Round::new("1.#");
        let error = round.command(command).err().expect(cause);
        assert!(error.message.contains(cause), "{error}");
        assert_eq!(round.state(), Round::new("1.#").state());
    }
}

#[test]
fn random_play_and_commands_keep_each_bomb_on_a_tile_of_its_own() {
    for seed in 0..20 {
        let mut rng = Rng::new(seed);
        let mut round = Round::with("1.......2|.........", json!({"bombs": 3, "speed": 1 + seed}), seed);
        for _ in 0..60 {
            round.give(1, "kick").give(2, "kick").give(1, "shield").give(2, "shield");
            round.hold(&[rng.below(32) as u32, rng.below(32) as u32], 1 + rng.below(20) as u32);
            let x = rng.below(9) as i32;
            let is_empty = round.all("players").iter().all(|at| (at.0 - f64::from(x)).abs() > 0.5);
            let tile = *rng.pick(&["GN", "GN", "RR", if is_empty { "WN" } else { "GN" }]).unwrap();
            round.command(set_tile(x, tile)).unwrap().ask(json!({"can_escape": {}}));
            let bombs = round.all("bombs");
            let near = |a: &(f64, f64), b: &(f64, f64)| (a.0 - b.0).abs().max((a.1 - b.1).abs()) < 0.5;
            assert!(bombs.iter().all(|a| bombs.iter().filter(|b| near(a, b)).count() == 1), "{bombs:?}");
        }
    }
}
