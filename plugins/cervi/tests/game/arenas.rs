use cabinet_cervi::Placing;
use proptest::prelude::*;

use super::*;

fn load(text: &str) -> Result<Value> {
    set_up(0, Rules::default(), text, 2).map(|game| serde_json::to_value(game).unwrap())
}

#[test]
fn every_bundled_arena_seats_eight() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../arenas/cervi")).unwrap();
    let texts = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    for text in texts.chain([Cervi::INFO.arena_template.to_owned()]) {
        for (seed, placing) in (0..60).zip([Placing::LookAtCenter, Placing::LookFromCenter].iter().cycle()) {
            let mut game = set_up(seed, Rules { placing: *placing, ..Rules::default() }, &text, 8).unwrap();
            assert_eq!(play(&mut game, &[], 50), None, "{text}");
        }
    }
}

#[test]
fn untidy_files_load_like_clean_ones() {
    let clean = Cervi::INFO.arena_template;
    for ending in ["\r\n", "  \n", "\n\n"] {
        assert_eq!(load(&clean.replace('\n', ending)).unwrap(), load(clean).unwrap());
    }
    assert_eq!(load("width:\t600\t\nheight: 410.0\nwalls:").unwrap(), load(CLASSIC).unwrap());
}

#[test]
fn a_bad_arena_names_its_line_and_cause() {
    let wall = |wall: &str| format!("{CLASSIC}walls:\n  - {{x: 1, y: 1, radius: 3}}\n  - {wall}\n");
    for (text, line, cause) in [
        (String::new(), 1, "width"),
        ("width: 600\nheight: 99".to_owned(), 2, "from 100 to 4096"),
        ("width: 600\nheight: tall".to_owned(), 2, "a number"),
        (format!("{CLASSIC}Walls: []"), 3, "`walls`"),
        (wall("{x: 1, y: 1, width: 5}"), 5, "a width and a height"),
        (wall("{x: 1, y: 1, radius: .nan}"), 5, "from 1 to 4096"),
        (wall("{x: 1, y: 1, size: 3}"), 5, "`size`"),
        ("#".repeat(70_000), 1, "64 KiB"),
        ("[".repeat(60_000), 1, "brackets"),
    ] {
        let error = load(&text).unwrap_err();
        assert!(error.arena_line == Some(line) && error.message.contains(cause), "{error}");
    }
}

#[test]
fn both_kinds_of_wall_stop_a_worm() {
    for wall in ["{x: 200, y: -50, width: 1, height: 900}", "{x: 230, y: 200, radius: 30}"] {
        let arena = format!("{CLASSIC}walls: [{wall}]");
        let mut game = staged_with(Rules::default(), &arena, &[start(100.0, 200.0, 0.0, 100.0), BYSTANDER]);
        assert_eq!(play(&mut game, &[], 999).unwrap().1, [crash(1, Cause::Wall, None)]);
        assert_eq!(read(&game, 1, ["x"])[0].round(), 198.0);
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn no_text_panics_the_reader(at in 0..Cervi::INFO.arena_template.len(), noise in "[-0-9:,{}&*!e. \n\t]{0,6}|.{0,9}") {
        let mut damaged = Cervi::INFO.arena_template.to_owned();
        damaged.insert_str(at, &noise);
        for text in [damaged, noise] {
            if let Err(error) = set_up(0, Rules::default(), &text, 2) {
                prop_assert!(error.arena_line.is_some() || error.message.contains("too small"), "{}", error);
            }
        }
    }
}
