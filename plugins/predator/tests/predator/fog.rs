use cabinet_sdk::{Image, Look, Rng};

use super::*;

fn picture(game: &Predator, eyes: &[Seat], progress: f32) -> Image {
    let mut image = Image::new(160, 160);
    game.draw(Look::new(eyes, progress), &mut image.canvas(game.stage().area));
    image
}

/// All that seat 1 can find out: its view, answers with their costs, and pictures.
fn knowledge(game: &Predator) -> (Value, Vec<(Value, Cost)>, [Image; 2]) {
    let cells: Vec<_> = (0..64).map(|n| json!({"x": n % 8, "y": n / 8})).collect();
    let distances = json!({"distances": {"from": [cells[0]], "to": cells}});
    let mut queries =
        vec![json!({"moves": {}}), json!({"moves": {"x": 1, "y": 1}}), json!({"tiles": {}}), distances];
    queries.extend(cells.iter().flat_map(|cell| [json!({"path": cell}), json!({"visible": cell})]));
    let answers = queries.into_iter().map(|query| ask(game, 1, query)).collect();
    (view(game, 1), answers, [0.3, 1.0].map(|progress| picture(game, &[seat(1)], progress)))
}

#[test]
fn each_rule_of_sight() {
    for (rule, board, rules, expected) in [
        ("a square", "C...|....|....|....", json!({}), "ooo-|ooo-|ooo-|----"),
        ("through walls, not over edges", "C#M..M", json!({}), "ooo---"),
        ("no fog", "C....M", json!({"radius": 0}), "oooooo"),
        ("an endless radius", "C....M", json!({"radius": u32::MAX}), "oooooo"),
        ("the side", "C..C.c.M", json!({"radius": 1, "show_side": true}), "oo-o-o--"),
        ("the team", "C..C.c.M", json!({"radius": 1, "show_team": true}), "oo-o----"),
    ] {
        let game = round(board, rules);
        let sees = |x: usize, y: usize| ask(&game, 1, json!({"visible": {"x": x, "y": y}})).0 == true;
        let spell =
            |(y, row): (usize, &str)| (0..row.len()).map(|x| if sees(x, y) { 'o' } else { '-' }).collect();
        let rows: Vec<String> = board.split('|').enumerate().map(spell).collect();
        assert_eq!(rows.join("|"), expected, "{rule}");
        let in_sight =
            board.chars().zip(expected.chars()).filter(|(tile, fog)| tile.is_alphabetic() && *fog == 'o');
        assert_eq!(view(&game, 1)["pieces"].as_array().unwrap().len(), in_sight.count(), "{rule}");
    }
}

#[test]
fn a_command_changes_the_radius() {
    let mut game = round("C...M...", json!({}));
    command(&mut game, json!({"set_radius": {"radius": 4}})).unwrap();
    assert_eq!(view(&game, 1)["pieces"][1]["x"], 4);
}

#[test]
fn several_eyes_see_more_than_either() {
    let game = round("C.......M...", json!({}));
    let both = picture(&game, &[seat(1), seat(2)], 1.0);
    assert!([&[seat(1)][..], &[seat(2)], &[]].iter().all(|eyes| picture(&game, eyes, 1.0) != both));
}

#[test]
fn what_happened_in_the_fog_leaves_no_trace() {
    for (case, histories) in [
        ("out of the fog", [("C....|.....|...M.|.....", ".<"), ("C....|.....|.....|..M..", ".^")]),
        ("into view as the fog lifts", [("C..M..|......", ">v"), ("C.....|...M..", ">.")]),
        ("a catch", [("C...CM.M..", ".>.."), ("C...M.CM..", "..>.")]),
    ] {
        let [one, other] = histories.map(|(board, moves)| {
            let mut game = round(board, json!({}));
            play(&mut game, moves);
            knowledge(&game)
        });
        assert!(one == other, "{case}");
    }
}

#[test]
fn changing_what_a_seat_cannot_see_changes_nothing_that_it_knows() {
    let arena = "........\n.##..#..\n........\n...#....\n".repeat(2);
    let mut changed = 0;
    for seed in 0..60 {
        let mut rng = Rng::new(seed);
        let rules = json!({"radius": 1 + rng.below(2), "wrap": rng.chance(0.5),
                           "show_side": rng.chance(0.3), "show_team": rng.chance(0.3)});
        let players = if rng.chance(0.5) { "CCcMMmm" } else { "MMmmCCc" };
        let mut game = set_up(&arena, players, rules, seed).unwrap();
        for _ in 0..rng.below(30) {
            game.tick(&[(); 7].map(|()| Buttons::nth(rng.below(4))), &mut Vec::new());
        }
        let (view_before, answers_before, _) = knowledge(&game);
        let [one, other] = [1, 2].map(|dream| game.imagine(seat(1), dream));
        let known = knowledge(&one);
        assert!(known == knowledge(&other), "seed {seed}");
        assert_eq!((view_before, answers_before), (known.0, known.1), "seed {seed}");

        let [one_again, other_again] = [&one, &other].map(|game| to_value(game.imagine(seat(1), 3)).unwrap());
        assert_eq!(one_again, to_value(game.imagine(seat(1), 3)).unwrap(), "seed {seed}");
        assert_eq!(one_again, other_again, "seed {seed}");
        changed += usize::from(diagram(&one) != diagram(&other));
    }
    assert!(changed > 50, "{changed}");
}
