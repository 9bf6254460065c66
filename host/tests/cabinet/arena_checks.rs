//! Arenas that read well and can't be played.

use crate::support::{TestDir, assert_mentions, repository};

#[test]
fn check_warns_of_each_kind() {
    let dir = TestDir::new();
    let bomberman = |middle: &str, starts: &str| {
        format!("3 5\nGN GN {middle} GN GN\nGN GN {middle} GN GN\nGN GN {middle} GN GN\n{starts}")
    };
    for (game, text, warning) in [
        ("predator", "#######\n#CC#MM#\n#CC#..#\n#######".to_owned(), "walls part a mouse from every cat"),
        ("bomberman", bomberman("WN", "0 0\n2 0\n0 4\n2 4"), "a:7: walls part the start `0 4` from `0 0`"),
        ("bomberman", bomberman("BN", "0 0"), "a:5: 4 players have to share the starts"),
        ("bomberman", bomberman("BN", "0 0\n2 0\n0 0\n2 4"), "a:7: the start `0 0` is listed twice"),
        (
            "bomberman",
            "2 6\nGN GN BN GN GN GN\nWN WN WN GN GN GN\n0 0\n0 3\n0 5\n1 4".to_owned(),
            "a:4: the start `0 0` has no room",
        ),
        (
            "cervi",
            "width: 600\nheight: 400\nwalls:\n  - {x: 3000, y: 200, radius: 30}".to_owned(),
            "wall 1 lies outside",
        ),
    ] {
        dir.write("a", text);
        assert_mentions(&dir.run(&format!("check {game} ./a")).0, &[warning]);
    }
    dir.write("a", "# my den\n#######\n#C.#.M#");
    dir.refuses("check predator ./a", &["a:1", "a comment starts with `;`"]);
}

#[test]
fn no_bundled_arena_gives_a_warning() {
    let dir = TestDir::new();
    for folder in repository().join("arenas").read_dir().unwrap().map(Result::unwrap) {
        for arena in folder.path().read_dir().unwrap().map(Result::unwrap) {
            let play = format!(
                "run {} --arena {} --ticks 1",
                folder.file_name().display(),
                arena.file_name().display()
            );
            assert_eq!(dir.run(&play).1, "", "{play}");
        }
    }
}

#[test]
fn check_takes_a_match_file_mods_settings_and_a_screenshot() {
    let dir = TestDir::new();
    dir.write("night.yaml", "game: cervi\nplayers: [human, rookie]\nmods: [gaps]");
    assert_mentions(&dir.run("check night.yaml").0, &["a match; 3 rounds played"]);
    dir.refuses("check night.yaml --set gaps.sise=3", &["unknown option 'gaps.sise'"]);
    dir.refuses("check cervi --mod gasp", &["unknown mod 'gasp'"]);
    dir.run("new arena predator den.txt --from pantry");
    dir.run("check predator den.txt --mod cheese --set cheese.each=1 --screenshot den.png");
    assert!(std::fs::read(dir.path("den.png")).unwrap().starts_with(b"\x89PNG"));
    dir.refuses("check predator den.txt --screenshot den.txt", &["would be overwritten"]);
}
