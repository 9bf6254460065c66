use serde_json::json;

use crate::support::{IDLE, TestDir, assert_mentions, wins};

const ARENA: &str = "3 7\nGN GN GN BP RR GN GN\nGN WN GI WN GN WN GN\nGN GN RD BG GN GN GN\n0 0\n2 6\n";

#[test]
fn each_bot_beats_the_one_below() {
    for (better, worse, rounds) in
        [("champion", "veteran", 10), ("veteran", "rookie", 20), ("rookie", "random", 20)]
    {
        let report =
            TestDir::new().json(&format!("run bomberman -p {better} -p {worse} --rounds {rounds} --seed 1"));
        assert!(wins(&report, 0, 1) > 2 * wins(&report, 1, 0), "{better}: {}", report["rounds"]);
        assert_eq!(report["faults"], json!([]));
    }
}

#[test]
fn an_arena_of_any_game_gives_the_same_hash_however_it_was_saved() {
    for (game, arena) in
        [("bomberman", ARENA), ("predator", "C..#\n.#.M\n....\n"), ("cervi", "width: 500\nheight: 400\n")]
    {
        let play = |bytes: Vec<u8>| {
            TestDir::new().write("own", bytes).json(&format!("run {game} --arena own --seed 1 --ticks 20"))
        };
        let utf16 = format!("\u{feff}{arena}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        let spellings =
            [format!("\u{feff}{arena}"), arena.replace('\n', " \r\n\r\n"), arena.trim_end().to_lowercase()];
        for saved in spellings.map(String::into_bytes).into_iter().chain([utf16]) {
            assert_eq!(play(saved), play(arena.into()), "{game}");
        }
    }
}

#[test]
fn an_arenas_mistakes_name_its_file_and_line() {
    let dir = TestDir::new();
    dir.write("own", ARENA.replace("GI", "XI")).refuses("run bomberman --arena own", &["own:3:"]);
    dir.write("own", "99999 99999").refuses("check bomberman own", &["own:1:", "128"]);
    let warnings = dir
        .write("own", ARENA.replace("BP", "BT"))
        .run("run bomberman --arena own -p rookie,count=2 --rounds 3 --set round_seconds=1")
        .1;
    assert_eq!(warnings.lines().count(), 1);
    assert_mentions(&warnings, &["warning: own:2:"]);
}

#[test]
fn sudden_death_ends_a_round_in_which_nobody_moves() {
    let dir = TestDir::new();
    let flags = "-p idle.lua,count=2 --arena own --mod sudden_death --set sudden_death.delay=1";
    let report = dir.write("idle.lua", IDLE).write("own", ARENA).json(&format!("run bomberman {flags}"));
    assert_eq!(
        (&report["rounds"][0]["ticks"], &report["rounds"][0]["places"]),
        (&json!(125), &json!([2, 1]))
    );
}
