use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn read(arena: &str) -> Result<String> {
    set_up(arena, "CM", json!({}), 1).map(|game| diagram(&game))
}

#[test]
fn an_untidy_file_reads_like_a_clean_one() {
    for text in [
        "C.#\r\n..M\r\n",
        "; a note\rC.#\r..M\r",
        "\n\tc.#  \n\n..m",
        "; a note\nC.# // another\n..M ; and one more",
    ] {
        assert_eq!(read(text).unwrap(), "1.#|..2", "{text:?}");
    }
}

#[test]
fn a_bad_file_names_its_line_and_cause() {
    for (text, line, cause) in [
        ("; nothing", 1, "no rows"),
        ("...\n\n.é.", 3, "unknown tile 'é' in cell 2"),
        ("...\r\n\r...\n.x.", 4, "unknown tile 'x'"),
        ("...\n..", 2, "has 2 cells, but the first has 3"),
        (&".".repeat(257), 1, "the most is 256"),
        (&".\n".repeat(257), 257, "at most 256 rows"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.arena_line == Some(line) && error.message.contains(cause), "{error}");
    }
}

#[test]
fn in_the_bundled_arenas_all_floor_is_connected() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../arenas/predator")).unwrap();
    let texts = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    for text in texts.chain([Predator::INFO.arena_template.to_owned()]) {
        let game = set_up(&text, "C", json!({}), 1).unwrap();
        let mut floor = Vec::new();
        for (y, row) in diagram(&game).split('|').enumerate() {
            floor.extend(row.match_indices('.').map(|(x, _)| json!({"x": x, "y": y})));
        }
        let (steps, _) = ask(&game, 1, json!({"distances": {"from": [view(&game, 1)["me"]], "to": floor}}));
        assert!(steps.as_array().unwrap().iter().all(Value::is_number), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_read_or_refused_with_a_cause(text in "([.#CMcm]{3}\n|[;/ \r\n\t.#]|\\PC){0,8}") {
        match read(&text) {
            Ok(board) => prop_assert!(board.contains('1') && board.contains('2')),
            Err(error) => prop_assert!(error.arena_line.is_some() || error.message.contains("too few")),
        }
    }
}
