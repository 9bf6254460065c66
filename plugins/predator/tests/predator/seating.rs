use super::*;

#[test]
fn starts_go_to_each_side_in_reading_order() {
    assert_eq!(diagram(&set_up("C.M\nM.C", "MCCM", json!({}), 1).unwrap()), "2.1|4.3");
}

#[test]
fn others_land_more_than_two_steps_away_where_there_is_room() {
    for seed in 0..50 {
        assert_eq!(diagram(&set_up("C.....", "MC", json!({}), seed).unwrap()), "2..1..");
    }
    assert_eq!(diagram(&set_up("C.", "MC", json!({}), 1).unwrap()), "21");
}

#[test]
fn too_many_players_and_teams_are_refused() {
    assert!(set_up("..", "CMM", json!({}), 1).unwrap_err().message.contains("too few"));
    assert!(set_up("..", "m", json!({"prey_teams": 1}), 1).unwrap_err().message.contains("no prey team 1"));
}

#[test]
fn an_empty_round_waits_for_players_who_come_and_go() {
    let mut game = set_up("..", "", json!({"max_moves": 0}), 1).unwrap();
    play(&mut game, "");
    game.join(seat(1), player('C')).unwrap();
    play(&mut game, ".");
    assert_eq!(game.outcome(), None);
    assert!(game.join(seat(1), player('M')).is_err());
    game.join(seat(2), player('M')).unwrap();
    assert!(game.join(seat(3), player('M')).unwrap_err().message.contains("no free cell"));

    game.leave(seat(1));
    game.join(seat(1), player('M')).unwrap();
    assert_eq!(view(&game, 1)["prey_left"], 2);
    game.leave(seat(2));
    assert_eq!(game.outcome(), None);
    game.leave(seat(1));
    assert_eq!(game.outcome().unwrap().0, [None, None]);
}
