//! `cabinet grade`.

use serde_json::{Value, json};

use crate::support::{IDLE, TestDir, assert_mentions, named, repository};

const GRADE: &str = "grade cervi class --against rookie:30 --against champion:0 --matches 6";
const WOBBLY: &str = "function think() return ({'left', 'right'})[math.random(3)] end";

fn class() -> TestDir {
    let dir = TestDir::new();
    dir.write("class/Zoë.lua", std::fs::read(repository().join("scripts/cervi/bots/rookie.lua")).unwrap())
        .write("class/Twin One.lua", WOBBLY)
        .write("class/Twin Two.lua", WOBBLY)
        .write("class/Faulty.lua", "local function deep() error('<oops>') end\nfunction think() deep() end")
        .write("class/=Typo.lua", "function think(");
    dir
}

fn record(mark: &Value) -> [u64; 3] {
    ["wins", "draws", "losses"].map(|key| mark[key].as_u64().unwrap())
}

#[test]
fn marks_follow_the_code_alone() {
    let dir = class();
    let students = dir.json(&format!("{GRADE} --seed 1"))["students"].take();
    let student = |name| named(&students, name);
    assert_eq!(student("Twin One")["results"], student("Twin Two")["results"]);
    assert_eq!(student("Twin One")["same_as"], json!(["Twin Two"]));
    assert_eq!(["Zoë", "Faulty", "=Typo"].map(|name| &student(name)["passed"]), [true, false, false]);
    let [against_rookie, against_champion] = [0, 1].map(|index| &student("Faulty")["results"][index]);
    assert_eq!((record(against_rookie), &against_rookie["against"]), ([0, 0, 6], &json!("rookie")));
    assert_eq!([&against_rookie["passed"], &against_champion["passed"]], [false, true]);
    let alone = dir.json(&format!("{} --seed 1", GRADE.replace("class", "class/Twin~One.lua")));
    assert_eq!(alone["students"][0]["results"], student("Twin One")["results"]);
}

#[test]
fn the_seed_is_drawn_unless_it_is_given() {
    let dir = class();
    let seed = || dir.json("grade cervi class/Zoë.lua --against random --matches 1")["seed"].take();
    assert_ne!(seed(), seed());
}

#[test]
fn the_sheet_has_everyone_and_a_page_names_no_classmate() {
    let dir = class();
    let grades = dir.json(&format!("{GRADE} --out marks"));
    let sheet = dir.read("marks/grades.csv");
    assert!(sheet.starts_with("\u{feff}name,id,file,passed,refused,rookie percent,"), "{sheet}");
    assert_mentions(&sheet, &["\nZoë,", "\n'=Typo,"]);
    let students = grades["students"].as_array().unwrap();
    assert_eq!(csv::Reader::from_reader(sheet.as_bytes()).records().count(), students.len());
    for student in students {
        let page = dir.read(&format!("marks/{}", student["page"].as_str().unwrap()));
        for other in students {
            assert_eq!(page.contains(other["name"].as_str().unwrap()), other == student);
        }
        assert!(page.len() < 2_000_000 && !page.contains(&grades["seed"].to_string()));
    }
    assert_mentions(&dir.read("marks/students/Faulty.html"), &["Faulty.lua:1: &lt;oops&gt;", "Faulty.lua:2"]);
}

#[test]
fn shards_and_a_late_student_give_the_marks_of_one_run() {
    let dir = class();
    dir.run(&format!("{GRADE} --seed 1 --out early"));
    dir.write("class/Late.lua", IDLE);
    let whole = dir.json(&format!("{GRADE} --seed 1 --out whole"));
    for shard in 1..=2 {
        dir.run(&format!("{GRADE} --seed 1 --shard {shard}/2 --out part{shard}"));
    }
    assert!(!dir.path("part1/grades.csv").exists());
    assert_eq!(dir.json("report part1 part2 --out merged"), whole);
    assert_eq!(dir.json(&format!("{GRADE} --out early --update")), whole);
    for folder in ["merged", "early"] {
        assert_eq!(dir.read(&format!("{folder}/grades.csv")), dir.read("whole/grades.csv"));
    }
}

#[test]
fn a_game_that_is_played_alone_is_marked_by_score() {
    let dir = TestDir::new();
    let tally = dir.library("fixture_games", "tally");
    dir.write("count.lua", "function on.round_end() score.add(1, game.view().counts[1]) end")
        .write("half.lua", "function think() return 'hold' end")
        .write("class/idle.lua", IDLE)
        .write("class/level.lua", "function think() return { 'hold' } end")
        .write("class/keen.lua", "function think() return { 'hold', 'fire' } end");
    let grades = dir
        .json(&format!("grade {tally} class --seats 1 --scoring count.lua --against half.lua --matches 2"));
    let records =
        ["keen", "level", "idle"].map(|name| record(&named(&grades["students"], name)["results"][0]));
    assert_eq!(records, [[2, 0, 0], [0, 2, 0], [0, 0, 2]]);
}

#[test]
fn a_teachers_slips_are_named() {
    let dir = class();
    for (arguments, expected) in [
        ("cervi class", "--against"),
        ("cervi class --against rookie:170", "from 0 to 100"),
        ("cervi class --against rokie", "unknown bot 'rokie'"),
        ("cervi class --against class/=Typo.lua", "Typo"),
        ("cervi clas --against rookie", "clas"),
        ("predator class --against rookie --side cat", "unknown side 'cat'"),
    ] {
        dir.refuses(&format!("grade {arguments}"), &[expected]);
    }
}

#[test]
fn an_update_that_leaves_students_out_keeps_their_marks() {
    let dir = class();
    dir.run(&format!("{GRADE} --out marks"));
    let sheet = dir.read("marks/grades.csv");
    let late = format!("{} --out marks --update", GRADE.replace("class", "Late.lua"));
    assert_mentions(
        &dir.write("Late.lua", IDLE).run(&late).1,
        &["Twin Two, Zoë took part before", "earlier"],
    );
    assert_eq!(dir.read("marks/earlier/grades.csv"), sheet);
    assert!(
        dir.path("marks/earlier/students/Zoë.html").exists() && dir.path("marks/students/Late.html").exists()
    );
}

#[test]
fn doing_nothing_never_passes() {
    let dir = TestDir::new();
    dir.write("idle.lua", IDLE).write("other.lua", IDLE);
    for against in ["other.lua", "other.lua:0"] {
        let student = dir.json(&format!(
            "grade bomberman idle.lua --against {against} --ticks 100 --out {}",
            against.len()
        ))["students"][0]
            .take();
        let mark = &student["results"][0];
        assert_eq!(
            json!([mark["percent"], mark["idle_percent"], student["passed"], student["too_close"]]),
            json!([50.0, 50.0, false, false])
        );
    }
    assert_mentions(
        &dir.read("9/students/idle.html"),
        &["Not passed", "a bot that presses nothing, which got 50%"],
    );
}

#[test]
fn an_opponents_fault_stops_the_run() {
    let dir = class();
    dir.write("broken.lua", "\nfunction think(view) return view.tick > 3 and view.nope.x end");
    dir.refuses(
        "grade cervi class --against broken.lua --out marks",
        &["the opponent broken", "broken.lua:2"],
    );
    assert!(!dir.path("marks/grades.csv").exists());
    dir.write("broken.lua", IDLE).run("grade cervi class --against broken.lua --out marks");
}

#[test]
fn what_this_computer_lacks_is_no_students_result() {
    for (file, text, lack) in [
        ("ana.py", "def think(view): pass", "needs Python"),
        ("ana/bot.yaml", "build: [cc, bot.c]\nrun: ./a.out", "cannot start cc"),
    ] {
        let dir = class();
        dir.write(&format!("class/{file}"), text);
        for command in ["grade cervi class --against random", "tournament cervi class"] {
            let output = dir
                .command(command)
                .arg("--trust-programs")
                .env("PATH", "")
                .env_remove("CABINET_PYTHON")
                .output()
                .unwrap();
            assert!(!output.status.success() && output.stdout.is_empty());
            assert_mentions(
                &String::from_utf8_lossy(&output.stderr),
                &["this computer can't run the bot of ana", lack],
            );
        }
    }
}

#[test]
fn without_a_number_of_matches_each_plays_until_the_mark_is_sure() {
    let dir = class();
    let command = "grade cervi class/Faulty.lua class/Zoë.lua veteran --against rookie --seed 1";
    let grades = dir.json(&format!("{command} --jobs 1"));
    let summary = |name| {
        let student = named(&grades["students"], name);
        let [low, high] = ["low", "high"].map(|end| student["results"][0][end].as_f64().unwrap());
        assert_eq!(student["too_close"], low < 50.0 && high > 50.0, "{student}");
        (record(&student["results"][0]).iter().sum::<u64>(), student["too_close"] == true)
    };
    assert_eq!((summary("Faulty"), summary("Zoë")), ((10, false), (100, true)));
    assert!(matches!(summary("veteran"), (10..=90, false)));
    (1..=2).for_each(|shard| _ = dir.run(&format!("{command} --shard {shard}/2 --out part{shard}")));
    assert_mentions(&dir.run("report part1").0, &["unfinished"]);
    assert_eq!(dir.json("report part1 part2"), grades);
}

#[test]
fn two_opponents_of_one_name_are_told_apart() {
    let dir = class();
    dir.write("easy/bot.lua", IDLE).write("hard/bot.lua", WOBBLY);
    let grades = dir.json("grade cervi rookie --against easy/bot.lua --against hard/bot.lua --against random --against random:70 --matches 1");
    let names =
        grades["students"][0]["results"].as_array().unwrap().iter().map(|mark| mark["against"].clone());
    assert_eq!(names.collect::<Value>(), json!(["easy/bot", "hard/bot", "random", "random (2)"]));
}

#[test]
fn a_class_may_be_larger_than_a_league() {
    let dir = TestDir::new();
    (0..600).for_each(|number| {
        _ = dir.write(&format!("class/{number}.lua"), format!("{IDLE} --{}", number % 300))
    });
    let grades = dir.json("grade cervi class --against random --matches 1 --ticks 5");
    assert_eq!(grades["students"].as_array().unwrap().len(), 600);
}

#[test]
#[ignore = "needs Python"]
fn the_same_program_has_one_mark_even_if_it_draws_its_own_chance() {
    let dir = TestDir::new();
    let moody = "import os\ndef think(view): return ['left', 'right', None][os.urandom(1)[0] % 3]";
    let grade = |names: &[&str]| {
        for name in names {
            dir.write(&format!("class/{name}/bot.py"), moody)
                .write(&format!("class/{name}/report.pdf"), name);
        }
        dir.json("grade cervi class --against random --matches 20 --out marks --update")["students"].take()
    };
    let mark = grade(&["bob", "cy"])[0]["results"].take();
    assert!(grade(&["ana"]).as_array().unwrap().iter().all(|student| student["results"] == mark));
}

#[test]
#[ignore = "needs Python"]
fn the_same_code_with_other_data_is_played_for_itself() {
    let dir = TestDir::new();
    for (name, file, text) in
        [("ana", "nots.txt", "left"), ("bob", "notes.txt", "left"), ("cy", "notes.txt", "lfet")]
    {
        dir.write(&format!("class/{name}/main.py"), "def think(view): return open('notes.txt').read()")
            .write(&format!("class/{name}/{file}"), text);
    }
    let students = dir.json("grade cervi class --against random --matches 2")["students"].take();
    assert_eq!([0, 1, 2].map(|at| &students[at]["faults"]), [2, 0, 2]);
}
