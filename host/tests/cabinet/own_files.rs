//! Cabinet removes or replaces only what it wrote, and what nobody has changed since.

use std::fs;

use cabinet_room::controls::Key;

use crate::launcher::Evening;
use crate::stored::stored;
use crate::support::{IDLE, TestDir, assert_mentions, named};

#[test]
fn an_update_leaves_what_was_in_the_folder_before() {
    let dir = TestDir::new();
    let mine =
        ["replays/best.replay", "replays/old/000001.replay", ".update/notes", ".lock", "earlier/report.html"];
    mine.iter().for_each(|file| _ = dir.write(&format!("out/{file}"), "mine"));
    for entrants in ["rookie random", "rookie random veteran", "rookie veteran"] {
        dir.run(&format!("tournament cervi {entrants} --matches 2 --ticks 50 --out out --update"));
        assert!(mine.iter().all(|file| dir.read(&format!("out/{file}")) == "mine"), "{entrants}");
    }
    assert_eq!(dir.json("report out/earlier-2")["matches"], 6);
    assert_eq!(fs::read_dir(dir.path("out/replays")).unwrap().count(), 4);
}

#[test]
fn grading_again_leaves_what_the_teacher_has_edited() {
    let (dir, command) =
        (TestDir::new(), "grade cervi class --against random --matches 2 --ticks 50 --out marks --update");
    dir.write("class/ana.lua", IDLE).write("class/bob.lua", IDLE).write("class/typo.lua", "(").run(command);
    let edited = ["marks/grades.csv", "marks/students/ana.html", "marks/students/index.html"];
    edited.iter().for_each(|file| _ = dir.write(file, "edited"));
    dir.write("marks/results.jsonl", dir.read("marks/results.jsonl").replacen('{', "{\"note\":1,", 1));
    dir.write("marks/practice.jsonl", dir.read("marks/practice.jsonl") + "a note");
    fs::rename(dir.path("class/typo.lua"), dir.path("class/cy.lua")).unwrap();
    for _ in 0..2 {
        assert_mentions(
            &dir.run(command).1,
            &[
                "grades.csv is not as Cabinet wrote it",
                "grades: marks/grades.new.csv".replace('/', std::path::MAIN_SEPARATOR_STR).as_str(),
            ],
        );
        assert!(edited.iter().all(|file| dir.read(file) == "edited"));
    }
    assert_mentions(&dir.read("marks/grades.new.csv"), &["students/ana.new.html", "students/cy.html"]);
    ["results", "practice"]
        .iter()
        .for_each(|log| assert_mentions(&dir.read(&format!("marks/{log}.jsonl.old1")), &["note"]));
    assert_eq!(named(&dir.json(command)["students"], "ana")["page"], "students/ana.new.html");
    assert!(!dir.path("marks/students/typo.html").exists());
    fs::remove_file(dir.path("marks/grades.csv")).unwrap();
    dir.run(command);
    assert!(dir.path("marks/grades.csv").exists() && !dir.path("marks/grades.new.csv").exists());
}

#[test]
fn grades_of_the_second_format_are_kept_whole_when_they_are_played_anew() {
    let (dir, command) = (TestDir::new(), "grade cervi rookie --against random --matches 2 --out marks");
    for file in ["tournament.json", "results.jsonl", "replays/000001.replay"] {
        dir.write(&format!("marks/{file}"), stored(&format!("grades-2/{file}")));
    }
    dir.write("marks/grades.csv", "edited").write("marks/replays/000002.replay", "mine");
    let before = dir.json("report marks");
    dir.refuses(command, &["an earlier Cabinet's", "--update"]);
    dir.refuses(&format!("{command} --update"), &["000002.replay", "didn't write"]);
    fs::rename(dir.path("marks/replays/000002.replay"), dir.path("mine")).unwrap();
    assert_ne!(dir.json(command)["seed"], before["seed"], "its pages gave seeds away");
    assert_eq!(
        (dir.json("report marks/earlier"), dir.read("marks/earlier/grades.csv")),
        (before, "edited".into())
    );
    dir.run("replay marks/earlier/replays/000001.replay --verify");
}

#[test]
fn uninstalling_keeps_what_was_changed_or_added() {
    let dir = TestDir::new();
    ["a", "b"].iter().for_each(|bot| _ = dir.write(&format!("party/scripts/cervi/bots/{bot}.lua"), IDLE));
    dir.run("install party");
    dir.run("uninstall party");
    assert!(!dir.path("home/uninstalled").exists());
    dir.run("install party");
    dir.write("home/packs/party/scripts/cervi/bots/a.lua", "changed")
        .write("home/packs/party/notes.txt", "added");
    assert_mentions(&dir.run("uninstall party").1, &["is kept in"]);
    let kept = ["scripts/cervi/bots/a.lua", "notes.txt"]
        .map(|file| dir.read(&format!("home/uninstalled/party/{file}")));
    assert_eq!(kept, ["changed", "added"]);
    assert!(!dir.path("home/uninstalled/party/scripts/cervi/bots/b.lua").exists());
    dir.run("install party");
}

#[test]
fn settings_that_were_edited_by_hand_are_kept() {
    let dir = TestDir::new();
    for (settings, is_kept) in [(stored("settings.yaml"), false), (b"# quiet\nvolume: 20\n".to_vec(), true)] {
        Evening::at(dir.write("settings.yaml", settings)).keys(&[Key::Enter; 2]);
        assert_eq!(dir.path("settings.yaml.old1").exists(), is_kept);
    }
    assert_mentions(&dir.read("settings.yaml.old1"), &["# quiet"]);
}
