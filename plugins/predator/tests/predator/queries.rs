use super::*;

#[test]
fn a_path_goes_around_what_is_known_to_be_in_the_way() {
    for (board, x, expected) in [
        ("C..M#", 3, json!({"button": "right", "length": 3})),
        ("C..M.", 3, json!({"button": "left", "length": 2})),
        ("C#.#|...#|####", 2, json!({"button": "down", "length": 4})),
        ("MC.#|...#|####", 2, json!({"button": "down", "length": 4})),
        ("M..C.#", 4, json!({"button": "right", "length": 4})),
        ("C..", 0, json!({"length": 0})),
        ("C#.#", 2, Value::Null),
        ("C#.", 1, Value::Null),
        ("C..", i32::MIN, Value::Null),
    ] {
        assert_eq!(
            ask(&round(board, json!({})), 1, json!({"path": {"x": x, "y": 0}})).0,
            expected,
            "{board}"
        );
    }
}

#[test]
fn a_cat_may_step_onto_a_mouse_and_nobody_onto_anything_else() {
    let game = round("CCM#", json!({}));
    assert_eq!(ask(&game, 2, json!({"moves": {}})).0, json!([{"button": "right", "x": 2, "y": 0}]));
    let measured = json!([{"button": "right", "x": 2, "y": 0, "distance": 2}]);
    assert_eq!(ask(&game, 2, json!({"moves": {"x": 0, "y": 0}})).0, measured);
    assert_eq!(ask(&game, 3, json!({"moves": {}})).0, json!([]));
}

#[test]
fn distances_count_from_the_nearest_source() {
    let cells = |columns: &[i32]| columns.iter().map(|x| json!({"x": x, "y": 0})).collect::<Vec<_>>();
    let query = json!({"distances": {"from": cells(&[0, 5, -7]), "to": cells(&[2, 4, 0, 6, 7, 99])}});
    assert_eq!(ask(&round("C.....#.#", json!({})), 1, query).0, json!([2, 1, 0, null, null, null]));
}

#[test]
fn a_path_over_open_ground_costs_by_its_length() {
    let board = format!("C{}", &format!("{}|", ".".repeat(256)).repeat(256)[1..]);
    let (route, cost) = ask(&round(&board, json!({})), 1, json!({"path": {"x": 100, "y": 100}}));
    assert_eq!(route["length"], 200);
    assert!(cost.0 < 1000, "{cost:?}");
}
