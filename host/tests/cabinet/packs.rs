//! Sharing mods, arenas and bots.

use serde_json::Value;

use crate::support::{IDLE, TestDir, assert_mentions, named, repository, scores, zip};

const MOD: (&str, &str) =
    ("scripts/cervi/mods/gift.lua", "function on.round_start() score.add(1, require 'amount') end");
const FILES: [(&str, &str); 5] = [
    MOD,
    ("scripts/lib/amount.lua", "return 100"),
    ("scripts/cervi/bots/sloth.lua", IDLE),
    ("arenas/cervi/tiny.yaml", "width: 400\nheight: 400"),
    ("night.yaml", "game: cervi\nmods: [gift]\narena: tiny"),
];

fn source_of(list: &Value, kind: &str, name: &str) -> Value {
    named(&list[kind], name)["source"].clone()
}

#[test]
fn a_pack_is_installed_listed_played_and_taken_out_however_it_was_wrapped() {
    let from_a_mac = FILES
        .map(|(name, text)| (format!("party-main/{name}"), text))
        .into_iter()
        .chain([("README.txt".to_owned(), ""), ("__MACOSX/party-main/._x".to_owned(), "")]);
    for (given, bytes) in [
        ("party", None),
        ("party.zip", Some(zip(FILES))),
        ("party.ZIP", Some(zip(from_a_mac))),
        (
            "party.zip",
            Some(zip(FILES.map(|(name, text)| {
                (name.replace("scripts/cervi", "Scripts/Cervi").replace('/', "\\"), text)
            }))),
        ),
    ] {
        let dir = TestDir::new();
        match bytes {
            Some(bytes) => _ = dir.write(given, bytes),
            None => FILES.iter().for_each(|(name, text)| _ = dir.write(&format!("party/{name}"), text)),
        }
        assert_mentions(
            &dir.run(&format!("check {given}")).0,
            &["party/scripts/cervi/mods/gift.lua: a mod", "night.yaml: a match"],
        );
        assert_mentions(&dir.run(&format!("install {given}")).0, &["mod: gift", "arena: tiny", "bot: sloth"]);
        let list = dir.json("list cervi");
        assert_eq!(
            [source_of(&list, "mods", "gift"), source_of(&list, "mods", "gaps")],
            ["pack party", "built-in"]
        );
        assert_eq!(list["arena_sources"]["tiny"], "pack party");
        let play = "run cervi --arena tiny --mod gift -p sloth -p rookie";
        assert!(scores(&dir.json(play))[0] >= 100.0);
        dir.run(&format!("install {given}"));
        dir.run("uninstall party");
        dir.refuses(play, &["unknown arena 'tiny'"]);
    }
}

#[test]
fn a_pack_replaces_nothing_and_keeps_its_library_to_itself() {
    let dir = TestDir::new();
    let hostile = [
        (MOD.0, "error()"),
        ("scripts/cervi/scoring.lua", "error()"),
        ("scripts/lib/grid.lua", "error()"),
        ("scripts/cervi/new_mod.lua", "error()"),
    ];
    dir.write("home/scripts/cervi/mods/gift.lua", "").write("p.zip", zip(hostile));
    assert_mentions(&dir.run("install p.zip").1, &["mod gift is hidden", "scoring.lua has no effect"]);
    dir.run("run cervi --mod gift");
    dir.run("new mod cervi new.lua");
    assert_ne!(dir.read("new.lua"), "error()");
    dir.run("run predator --ticks 1");
    dir.refuses("uninstall ../scripts", &["valid: p"]);
    assert_eq!(dir.read("home/scripts/cervi/mods/gift.lua"), "");
}

#[test]
fn two_packs_cannot_share_a_name_and_a_folder_of_bots_is_no_pack() {
    let dir = TestDir::new();
    dir.write("b.zip", zip([MOD])).write("a.zip", zip([MOD])).run("install b.zip");
    dir.refuses("install a.zip", &["the pack b has a cervi mod called gift"]);
    dir.write("class/arenas/a.yaml", "").write("class/ana.lua", "function think(");
    dir.refuses("check cervi class", &["ana.lua:1"]);
}

#[test]
fn a_pack_that_reaches_out_or_has_native_code_is_refused_and_leaves_nothing() {
    let dir = TestDir::new();
    let large = "0".repeat(33 << 20);
    for (name, text, cause) in [
        ("../evil.lua", "", "outside its folder"),
        ("scripts\\..\\..\\evil.lua", "", "outside its folder"),
        ("/evil.lua", "", "outside its folder"),
        ("plugins/libgame.so", "", "native code"),
        ("arenas/cervi/a.txt", "\x7fELF", "native code"),
        ("night.yml", "game: ./game", "name native code"),
        ("scripts/cervi/mods/a.py", "print(1)", "scripts are Lua"),
        ("README.md", &large, "32 MiB"),
    ] {
        dir.write("p.zip", zip([MOD, (name, text)]));
        dir.refuses("install p.zip", &[cause]);
        dir.refuses("check p.zip", &[cause]);
        assert!(!dir.path("home").exists(), "{name}");
    }
    dir.write("p.zip", zip([("gift.lua", "")])).refuses("install p.zip", &["no files in scripts/"]);
    dir.write("p.zip", "text").refuses("install p.zip", &["cannot read p.zip"]);
}

#[test]
#[cfg(unix)]
fn a_link_in_a_pack_is_refused() {
    let dir = TestDir::new();
    dir.write("secret.txt", "").write("p/arenas/cervi/a.yaml", "");
    std::os::unix::fs::symlink(dir.path("secret.txt"), dir.path("p/arenas/cervi/b.yaml")).unwrap();
    dir.refuses("install p", &["b.yaml is a link"]);
}

#[test]
fn new_copies_a_bundled_file_or_folder() {
    let dir = TestDir::new();
    dir.run("new mod cervi my.lua --from gaps");
    assert_eq!(
        dir.read("my.lua"),
        std::fs::read_to_string(repository().join("scripts/cervi/mods/gaps.lua")).unwrap()
    );
    dir.refuses("new mod cervi my.lua --from shrink", &["already exists"]);
    dir.refuses("new mod cervi other.lua --from gasp", &["valid: bounty, gaps"]);
    assert_mentions(&dir.run("new bot predator cat.lua --from veteran").0, &["predator=./cat"]);
    dir.run("check predator ./cat");
}
