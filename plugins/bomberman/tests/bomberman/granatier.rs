//! Granatier's arena files, and the rules that its mod sets.

use serde_json::json;

use crate::{LEFT, RIGHT, Round};

fn xml(rows: &[&str]) -> String {
    let body: String = rows.iter().map(|row| format!("  <Row>{row}</Row>\n")).collect();
    let size = format!("rowCount=\"{}\" colCount=\"{}\"", rows.len(), rows[0].len());
    format!("<?xml version=\"1.0\"?>\n<Arena arenaFileVersion=\"1\" {size}>\n{body}</Arena>\n")
}

fn round(text: &str, seed: u64) -> Round {
    Round::set_up(text, 2, json!({}), seed).unwrap()
}

#[test]
fn each_character_is_its_tile_and_spaces_at_the_ends_count() {
    let round = round(&xml(&[" =_+-ourdl ", "p_________p"]), 1);
    assert_eq!(round.picture(1), "o#.+~m^>v<o");
    assert!(round.warnings.is_empty(), "{:?}", round.warnings);
}

#[test]
fn starts_are_shuffled_and_beyond_the_edge_is_a_hole() {
    let text = xml(&["p___p", "__p__"]);
    let mut starts: Vec<_> = (0..20).map(|seed| round(&text, seed).me().0 as i32).collect();
    starts.sort_unstable();
    starts.dedup();
    assert_eq!(starts, [0, 2, 4]);
    assert_eq!(round(&text, 1).hold(&[LEFT], 200).count("fall"), 1);
}

#[test]
fn what_is_missing_or_unknown_is_filled_in_with_a_warning() {
    let round = round(&xml(&["p___p", "_Z_"]), 1);
    let warnings = format!("{:?}", round.warnings);
    assert_eq!(round.picture(2), ".....|...##");
    assert!(warnings.contains("colCount is 5, but found 3") && warnings.contains("'Z'"), "{warnings}");
}

#[test]
fn a_broken_file_is_refused_with_its_cause() {
    let good = xml(&["p___p"]);
    for (text, cause) in [
        (good.replace("</Arena>", ""), "bad XML"),
        (good.replace("colCount=\"5\"", "colCount=\"500\""), "colCount is from 1 to 128"),
        (good.replace('p', "_"), "no starting position"),
        ("[Arena]\nName=Yard\nFileName=yard.xml".into(), "give the .xml beside it"),
    ] {
        let error = Round::set_up(&text, 2, json!({}), 1).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn four_bricks_in_ten_hide_a_bonus_and_at_most_one_is_resurrect() {
    let bricks = "+".repeat(20);
    for seed in 0..20 {
        let state = round(&xml(&["p__________________p", &bricks, &bricks, &bricks, &bricks]), seed).state();
        let text = state["field"].to_string();
        assert_eq!(text.matches("\"bonus\":\"").count(), 32);
        assert!(text.matches("resurrect").count() <= 1);
    }
}

#[test]
fn each_link_of_a_slow_chain_waits_and_one_shield_lasts_through_it() {
    let mut round = Round::with(".1..", json!({"chain_ms": 200}), 1);
    round.give(1, "shield").bomb((0, 0), 2, 10).bomb((2, 0), 1, 9000);
    assert_eq!([round.wait(20).count("explode"), round.wait(1).count("explode")], [1, 2]);
    assert_eq!((round.wait(100).count("shielded"), round.count("death")), (1, 0));
}

#[test]
fn the_last_player_has_to_outlive_the_others_by_enough() {
    for (fuse_ms, places) in [(1400, json!([1, 1])), (1600, json!([1, 2]))] {
        let mut round = Round::with("1.", json!({"outlive_ms": 1500}), 1);
        round.bomb((1, 0), 1, fuse_ms).command(json!({"kill": {"seat": 2}})).unwrap();
        assert_eq!(round.wait(200).places(), places);
    }
}

#[test]
fn rules_cap_bonuses_and_let_them_cure_and_burn_through() {
    let rules =
        json!({"max_power": 2, "shields_add_up": false, "bonuses_cure": true, "bonuses_stop_flames": false});
    let mut round = Round::with("1#.p.", rules, 1);
    let me =
        round.give(1, "wet").give(1, "power").give(1, "power").give(1, "shield").give(1, "shield").view();
    assert_eq!(json!([me["me"]["power"], me["me"]["shields"], me["me"]["curse"]]), json!([2, 1, null]));
    assert_eq!(round.bomb((2, 0), 2, 10).wait(1).picture(1), ".#***");

    let mut round = Round::with("1.....", json!({"kick_speed": 5}), 1);
    assert_eq!(
        round.give(1, "kick").bomb((1, 0), 1, 9000).hold(&[RIGHT], 2).view()["bombs"][0]["speed"],
        5.0
    );
}
