use super::*;

#[test]
fn each_letter_is_picked_up_and_shows_in_the_view_and_as_a_badge() {
    for (letter, kind, field, value) in [
        ('b', "bomb", "bombs", json!(2)),
        ('p', "power", "power", json!(2)),
        ('s', "speed", "speed", json!(5.0)),
        ('k', "kick", "kick", json!(true)),
        ('i', "shield", "shields", json!(1)),
        ('l', "slow", "speed", json!(1.0)),
        ('h', "hyperactive", "curse", json!("hyperactive")),
        ('w', "wet", "curse", json!("wet")),
    ] {
        let mut round = Round::new(&format!("1{letter}"));
        assert_eq!(round.hold(&[RIGHT], 13).view()["me"][field], value);
        assert_eq!(to_value(&round.events).unwrap(), json!([{"pickup": {"seat": 1, "kind": kind}}]));
        assert_eq!(to_value(round.game.status(seat(1)).badges).unwrap(), json!([{"name": kind, "count": 1}]));
    }
}

#[test]
fn bonuses_change_the_distance_walked_and_the_bombs_dropped() {
    for (kinds, buttons, x, drops) in [
        (&[][..], RIGHT | BOMB, 4.0, 1),
        (&["bomb"], RIGHT | BOMB, 4.0, 2),
        (&["bomb"], BOMB, 0.0, 1),
        (&["speed"], RIGHT, 5.0, 0),
        (&["speed"; 30], RIGHT, 20.0, 0),
        (&["speed", "slow"], RIGHT, 1.0, 0),
        (&["bomb", "hyperactive"], RIGHT, 4.0, 2),
        (&["wet"], RIGHT | BOMB, 4.0, 0),
        (&["slow", "wet"], RIGHT | BOMB, 4.0, 0),
    ] {
        let mut round = Round::new(&format!("{:.<30}", 1));
        kinds.iter().for_each(|kind| _ = round.give(1, kind));
        assert_eq!((round.hold(&[buttons], 100).me().0, round.count("drop")), (x, drops), "{kinds:?}");
    }
}

#[test]
fn power_lengthens_the_flames() {
    let mut round = Round::new("1....");
    assert_eq!(round.give(1, "power").hold(&[BOMB], 1).hold(&[RIGHT], 250).picture(1), "***..");
}

#[test]
fn a_curse_wears_off() {
    let mut round = Round::new("1.");
    assert_eq!(round.give(1, "wet").hold(&[BOMB], 1500).count("drop"), 0);
    assert_eq!(round.hold(&[BOMB], 1).count("drop"), 1);
}

#[test]
fn each_shield_absorbs_one_flame() {
    let mut round = Round::new("1.");
    round.give(1, "shield").give(1, "shield");
    for expected in [(1, 0), (2, 0), (2, 1)] {
        round.bomb((1, 0), 1, 10).wait(30);
        assert_eq!((round.count("shielded"), round.count("death")), expected);
    }
}

#[test]
fn random_letters_have_even_odds() {
    const GOOD: &[&str] = &["Bomb", "Power", "Speed", "Kick", "Shield"];
    const BAD: &[&str] = &["Slow", "Hyperactive", "Wet"];
    const TILES: usize = 100 * 100;
    let all = &[GOOD, BAD].concat()[..];
    for (tile, chance, field, values, share) in [
        ("RN", 0.0, "surface", &["Bricks", "Ground"][..], 0.5),
        ("GG", 0.0, "bonus", GOOD, 0.2),
        ("BD", 0.0, "bonus", BAD, 1.0 / 3.0),
        ("RR", 0.0, "bonus", all, 1.0 / 9.0),
        ("BN", 0.4, "bonus", all, 0.05),
        ("GN", 1.0, "bonus", all, 0.0),
    ] {
        let text = format!("100 100\n{}0 0", (format!("{tile} ").repeat(100) + "\n").repeat(100));
        let round = Round::set_up(&text, 2, json!({"brick_bonus_chance": chance}), 1).unwrap();
        let state = serde_json::to_string(&round.game).unwrap().to_lowercase();
        for value in values {
            let found = state.matches(&format!("\"{field}\":\"{}\"", value.to_lowercase())).count();
            assert!((found as f64 / TILES as f64 - share).abs() < 0.015, "{tile}: {found} of {value}");
        }
    }
}
