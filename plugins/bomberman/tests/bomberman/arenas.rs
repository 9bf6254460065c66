use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const CLEAN: &str = "2 3\nGN RR BP\nWN GN GN\n0 0\n1 2\n";

fn read(text: &str) -> Result<Round> {
    Round::set_up(text, 2, json!({}), 1)
}

#[test]
fn seats_take_the_positions_in_turn() {
    assert_eq!(
        Round::set_up(CLEAN, 3, json!({}), 1).unwrap().all("players"),
        [(0.0, 0.0), (2.0, 1.0), (0.0, 0.0)]
    );
    assert_eq!(read(Bomberman::INFO.arena_template).unwrap().warnings, []);
}

#[test]
fn an_untidy_file_reads_like_a_clean_one() {
    for text in [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.to_lowercase(),
        CLEAN.replace(' ', " \t "),
        CLEAN.replace('\n', "  \n\n "),
        CLEAN.replace('\n', " # 1 1\n# GN\n"),
        CLEAN.replace("0 0", "2\n0 0"),
        CLEAN.trim_end().to_owned(),
        format!("Level 2\n{CLEAN}"),
        format!("1942\nby Žofie\n{CLEAN}"),
    ] {
        let round = read(&text).unwrap();
        assert_eq!((round.state(), round.warnings), (read(CLEAN).unwrap().state(), vec![]), "{text:?}");
    }
}

#[test]
fn a_doubt_is_one_warning_with_its_line() {
    for (text, line, cause) in [
        (CLEAN.replace("GN", "GT"), 2, "unknown bonus letter T"),
        (CLEAN.replace("0 0", "3\n0 0"), 4, "count of positions is 3"),
        (CLEAN.replace("RR BP", "RN BN"), 1, "bricks but no bonus"),
    ] {
        let warnings = read(&text).unwrap().warnings;
        let [warning] = &warnings[..] else { panic!("{warnings:?}") };
        assert!(warning.arena_line == Some(line) && warning.message.contains(cause), "{warning}");
    }
}

#[test]
fn a_bad_file_names_its_line_and_cause() {
    for (from, to, line, cause) in [
        (CLEAN, "", 1, "expected the size"),
        ("2 3", "2x3", 1, "expected the size"),
        ("2 3", "99999 99999", 1, "from 1 to 128"),
        ("2 3", "2 99999999999999999999", 1, "from 1 to 128"),
        ("2 3", "0 -3", 1, "from 1 to 128"),
        ("WN", "XN", 3, "unknown surface"),
        ("WN", "é", 3, "two letters"),
        ("WN ", "", 3, "too short"),
        ("BP", "BP BP", 2, "too long"),
        ("2 3", "3 3", 4, "missing rows"),
        ("2 3", "1 3", 3, "too many rows"),
        ("0 0\n1 2\n", "", 3, "no starting position"),
        ("1 2", "2 1", 5, "outside the map"),
        ("1 2", "1 0", 5, "in a wall"),
        ("1 2", "1, 2", 5, "a row and a column"),
    ] {
        let error = read(&CLEAN.replace(from, to)).err().expect(to);
        assert!(error.arena_line == Some(line) && error.message.contains(cause), "{to}: {error}");
    }
}

#[test]
fn a_start_ringed_by_random_tiles_has_room_to_bomb_and_hide() {
    for diagram in ["?????|?#?#?|??1??|?#?#?|?????", "1??|?#?|???", "1????"] {
        for seed in 0..1000 {
            let round = Round::with(diagram, json!({"power": 1 + seed % 3}), seed);
            assert_eq!(round.ask(json!({"can_escape": {}})), true, "{seed}: {}", round.picture(1));
        }
    }
}

#[test]
fn the_largest_arena_fits_a_frame() {
    let text = format!("128 128\n{}0 0", ("GN ".repeat(128) + "\n").repeat(128));
    assert_eq!(read(&text).unwrap().game.stage().natural_size(), (4096, 4096));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_plays_or_is_refused_with_a_line(
        at in 0..CLEAN.len(),
        cut in 0..4usize,
        noise in "([GWBR][A-Z] |-?[0-9]{1,12}|[ #\r\n\t]|\\PC){0,4}",
    ) {
        let mut text = CLEAN.to_owned();
        text.replace_range(at..(at + cut).min(CLEAN.len()), &noise);
        match read(&text) {
            Ok(mut round) => prop_assert!(round.hold(&[BOMB, RIGHT], 251).count("death") > 0),
            Err(error) => prop_assert!(error.arena_line.is_some()),
        }
    }
}
