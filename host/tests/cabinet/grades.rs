//! `cabinet grade`.

use serde_json::{Value, json};

use crate::support::{Desk, IDLE, assert_mentions, named, repository};

const GRADE: &str = "grade cervi class --against random:60 --against rookie:0 --matches 6";
const WOBBLY: &str = "function think() return ({'left', 'right'})[math.random(3)] end";

fn class() -> Desk {
    let desk = Desk::new();
    desk.write("class/Zoë.lua", std::fs::read(repository().join("scripts/cervi/bots/rookie.lua")).unwrap())
        .write("class/Twin One.lua", WOBBLY)
        .write("class/Twin Two.lua", WOBBLY)
        .write("class/Faulty.lua", "local function deep() error('<oops>') end\nfunction think() deep() end")
        .write("class/=Typo.lua", "function think(");
    desk
}

fn record(mark: &Value) -> [u64; 3] {
    ["wins", "draws", "losses"].map(|key| mark[key].as_u64().unwrap())
}

#[test]
fn marks_follow_the_code_alone() {
    let desk = class();
    let students = desk.json(&format!("{GRADE} --seed 1"))["students"].take();
    let student = |name| named(&students, name);
    assert_eq!(student("Twin One")["results"], student("Twin Two")["results"]);
    assert_eq!(student("Twin One")["same_as"], json!(["Twin Two"]));
    assert_eq!(["Zoë", "Faulty", "=Typo"].map(|name| &student(name)["passed"]), [true, false, false]);
    let [against_random, against_rookie] = [0, 1].map(|index| &student("Faulty")["results"][index]);
    assert_eq!((record(against_random), &against_random["against"]), ([0, 0, 6], &json!("random")));
    assert_eq!([&against_random["passed"], &against_rookie["passed"]], [false, true]);
    let alone = desk.json(&format!("{} --seed 1", GRADE.replace("class", "class/Twin~One.lua")));
    assert_eq!(alone["students"][0]["results"], student("Twin One")["results"]);
}

#[test]
fn the_seed_is_drawn_unless_it_is_given() {
    let desk = class();
    let seed = || desk.json("grade cervi class/Zoë.lua --against random --matches 1")["seed"].take();
    assert_ne!(seed(), seed());
}

#[test]
fn the_sheet_has_everyone_and_a_page_names_no_classmate() {
    let desk = class();
    let grades = desk.json(&format!("{GRADE} --out marks"));
    let sheet = desk.read("marks/grades.csv");
    assert!(sheet.starts_with("\u{feff}name,id,file,passed,refused,random percent,"), "{sheet}");
    assert_mentions(&sheet, &["\nZoë,", "\n'=Typo,"]);
    let students = grades["students"].as_array().unwrap();
    assert_eq!(csv::Reader::from_reader(sheet.as_bytes()).records().count(), students.len());
    for student in students {
        let page = desk.read(&format!("marks/{}", student["page"].as_str().unwrap()));
        for other in students {
            assert_eq!(page.contains(other["name"].as_str().unwrap()), other == student);
        }
        assert!(page.len() < 2_000_000 && !page.contains(&grades["seed"].to_string()));
    }
    assert_mentions(
        &desk.read("marks/students/Faulty.html"),
        &["Faulty.lua:1: &lt;oops&gt;", "Faulty.lua:2"],
    );
}

#[test]
fn the_command_on_a_page_plays_the_lost_match_again() {
    let lazy = "function think() return ({'up', 'left'})[math.random(2)] end";
    for (game, bot) in
        [("cervi", WOBBLY), ("predator --side predator", lazy), ("bomberman --seats 2v2", lazy)]
    {
        let desk = Desk::new();
        desk.write("class/ana/work/bot.lua", bot).write("class/bob.lua", IDLE).write("bot.lua", bot);
        desk.run(&format!("grade {game} class --against champion:100 --matches 2 --seed 1 --out marks"));
        let page = desk.read("marks/students/ana.html");
        let run = page.split_once(">cabinet run ").unwrap().1.split_once('<').unwrap().0;
        let path = page.split(".replay").find(|before| before.ends_with(char::is_numeric)).unwrap();
        let recorded = desk.json(&format!("replay marks/replays/{}.replay", &path[path.len() - 6..]));
        assert_eq!(desk.json(&format!("run {run}"))["rounds"], recorded["rounds"], "{game}");
    }
}

#[test]
fn shards_and_a_late_student_give_the_marks_of_one_run() {
    let desk = class();
    desk.run(&format!("{GRADE} --seed 1 --out early"));
    desk.write("class/Late.lua", IDLE);
    let whole = desk.json(&format!("{GRADE} --seed 1 --out whole"));
    for shard in 1..=2 {
        desk.run(&format!("{GRADE} --seed 1 --shard {shard}/2 --out part{shard}"));
    }
    assert!(!desk.path("part1/grades.csv").exists());
    assert_eq!(desk.json("report part1 part2 --out merged"), whole);
    assert_eq!(desk.json(&format!("{GRADE} --out early --update")), whole);
    for folder in ["merged", "early"] {
        assert_eq!(desk.read(&format!("{folder}/grades.csv")), desk.read("whole/grades.csv"));
    }
}

#[test]
fn a_game_that_is_played_alone_is_marked_by_score() {
    let desk = Desk::new();
    let tally = desk.library("fixture_games", "tally");
    desk.write("count.lua", "function on.round_end() score.add(1, game.view().counts[1]) end")
        .write("half.lua", "function think() return 'hold' end")
        .write("class/idle.lua", IDLE)
        .write("class/level.lua", "function think() return { 'hold' } end")
        .write("class/keen.lua", "function think() return { 'hold', 'fire' } end");
    let grades = desk
        .json(&format!("grade {tally} class --seats 1 --scoring count.lua --against half.lua --matches 2"));
    let records =
        ["keen", "level", "idle"].map(|name| record(&named(&grades["students"], name)["results"][0]));
    assert_eq!(records, [[2, 0, 0], [0, 2, 0], [0, 0, 2]]);
}

#[test]
fn a_teachers_slips_are_named() {
    let desk = class();
    for (arguments, expected) in [
        ("cervi class", "--against"),
        ("cervi class --against rookie:170", "from 0 to 100"),
        ("cervi class --against rokie", "unknown bot 'rokie'"),
        ("cervi class --against class/=Typo.lua", "Typo"),
        ("cervi clas --against rookie", "clas"),
        ("predator class --against rookie --side cat", "unknown side 'cat'"),
    ] {
        desk.refuses(&format!("grade {arguments}"), &[expected]);
    }
}

#[test]
fn an_update_that_leaves_students_out_keeps_their_marks() {
    let desk = class();
    desk.run(&format!("{GRADE} --out marks"));
    let sheet = desk.read("marks/grades.csv");
    let late = format!("{} --out marks --update", GRADE.replace("class", "Late.lua"));
    assert_mentions(
        &desk.write("Late.lua", IDLE).run(&late).1,
        &["Twin Two, Zoë took part before", "earlier"],
    );
    assert_eq!(desk.read("marks/earlier/grades.csv"), sheet);
    assert!(
        desk.path("marks/earlier/students/Zoë.html").exists()
            && desk.path("marks/students/Late.html").exists()
    );
}

#[test]
fn a_page_shows_the_moment_of_a_fault_and_the_draws_that_failed() {
    let desk = Desk::new();
    desk.write("class/ana.lua", "function think(view) assert(view.tick < 40) end")
        .write("class/bob.lua", IDLE);
    desk.write("idle.lua", IDLE)
        .run("grade bomberman class --against idle.lua:60 --matches 2 --ticks 900 --out marks");
    assert_mentions(&desk.read("marks/students/ana.html"), &[">tick 40<"]);
    assert!(!desk.read("marks/students/ana.html").contains("The film starts at"));
    assert_mentions(&desk.read("marks/students/bob.html"), &["A draw with idle"]);
}
