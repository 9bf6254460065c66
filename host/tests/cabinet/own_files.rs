//! Cabinet removes or replaces only what it wrote, and what nobody has changed since.

use std::fs;

use cabinet::controls::Key;

use crate::launcher::Evening;
use crate::stored::stored;
use crate::support::{Desk, IDLE, assert_mentions, named};

#[test]
fn an_update_leaves_what_was_in_the_folder_before() {
    let desk = Desk::new();
    let mine =
        ["replays/best.replay", "replays/old/000001.replay", ".update/notes", ".lock", "earlier/report.html"];
    mine.iter().for_each(|file| _ = desk.write(&format!("out/{file}"), "mine"));
    for entrants in ["rookie random", "rookie random veteran", "rookie veteran"] {
        desk.run(&format!("tournament cervi {entrants} --matches 2 --ticks 50 --out out --update"));
        assert!(mine.iter().all(|file| desk.read(&format!("out/{file}")) == "mine"), "{entrants}");
    }
    assert_eq!(desk.json("report out/earlier-2")["matches"], 6);
    assert_eq!(fs::read_dir(desk.path("out/replays")).unwrap().count(), 4);
}

#[test]
fn grading_again_leaves_what_the_teacher_has_edited() {
    let (desk, command) =
        (Desk::new(), "grade cervi class --against random --matches 2 --ticks 50 --out marks --update");
    desk.write("class/ana.lua", IDLE).write("class/bob.lua", IDLE).write("class/typo.lua", "(").run(command);
    let edited = ["marks/grades.csv", "marks/students/ana.html", "marks/students/index.html"];
    edited.iter().for_each(|file| _ = desk.write(file, "edited"));
    desk.write("marks/results.jsonl", desk.read("marks/results.jsonl").replacen('{', "{\"note\":1,", 1));
    desk.write("marks/practice.jsonl", desk.read("marks/practice.jsonl") + "a note");
    fs::rename(desk.path("class/typo.lua"), desk.path("class/cy.lua")).unwrap();
    for _ in 0..2 {
        assert_mentions(
            &desk.run(command).1,
            &[
                "grades.csv is not as Cabinet wrote it",
                "grades: marks/grades.new.csv".replace('/', std::path::MAIN_SEPARATOR_STR).as_str(),
            ],
        );
        assert!(edited.iter().all(|file| desk.read(file) == "edited"));
    }
    assert_mentions(&desk.read("marks/grades.new.csv"), &["students/ana.new.html", "students/cy.html"]);
    ["results", "practice"]
        .iter()
        .for_each(|log| assert_mentions(&desk.read(&format!("marks/{log}.jsonl.old1")), &["note"]));
    assert_eq!(named(&desk.json(command)["students"], "ana")["page"], "students/ana.new.html");
    assert!(!desk.path("marks/students/typo.html").exists());
    fs::remove_file(desk.path("marks/grades.csv")).unwrap();
    desk.run(command);
    assert!(desk.path("marks/grades.csv").exists() && !desk.path("marks/grades.new.csv").exists());
}

#[test]
fn grades_of_the_second_format_are_kept_whole_when_they_are_played_anew() {
    let (desk, command) = (Desk::new(), "grade cervi rookie --against random --matches 2 --out marks");
    for file in ["tournament.json", "results.jsonl", "replays/000001.replay"] {
        desk.write(&format!("marks/{file}"), stored(&format!("grades-2/{file}")));
    }
    desk.write("marks/grades.csv", "edited").write("marks/replays/000002.replay", "mine");
    let before = desk.json("report marks");
    desk.refuses(command, &["an earlier Cabinet's", "--update"]);
    desk.refuses(&format!("{command} --update"), &["000002.replay", "didn't write"]);
    fs::rename(desk.path("marks/replays/000002.replay"), desk.path("mine")).unwrap();
    assert_ne!(desk.json(command)["seed"], before["seed"], "its pages gave seeds away");
    assert_eq!(
        (desk.json("report marks/earlier"), desk.read("marks/earlier/grades.csv")),
        (before, "edited".into())
    );
    desk.run("replay marks/earlier/replays/000001.replay --verify");
}

#[test]
fn uninstalling_keeps_what_was_changed_or_added() {
    let desk = Desk::new();
    ["a", "b"].iter().for_each(|bot| _ = desk.write(&format!("party/scripts/cervi/bots/{bot}.lua"), IDLE));
    desk.run("install party");
    desk.run("uninstall party");
    assert!(!desk.path("home/uninstalled").exists());
    desk.run("install party");
    desk.write("home/packs/party/scripts/cervi/bots/a.lua", "changed")
        .write("home/packs/party/notes.txt", "added");
    assert_mentions(&desk.run("uninstall party").1, &["is kept in"]);
    let kept = ["scripts/cervi/bots/a.lua", "notes.txt"]
        .map(|file| desk.read(&format!("home/uninstalled/party/{file}")));
    assert_eq!(kept, ["changed", "added"]);
    assert!(!desk.path("home/uninstalled/party/scripts/cervi/bots/b.lua").exists());
    desk.run("install party");
}

#[test]
fn settings_that_were_edited_by_hand_are_kept() {
    let desk = Desk::new();
    for (settings, is_kept) in [(stored("settings.yaml"), false), (b"# quiet\nvolume: 20\n".to_vec(), true)] {
        Evening::at(desk.write("settings.yaml", settings)).keys(&[Key::Enter; 2]);
        assert_eq!(desk.path("settings.yaml.old1").exists(), is_kept);
    }
    assert_mentions(&desk.read("settings.yaml.old1"), &["# quiet"]);
}
