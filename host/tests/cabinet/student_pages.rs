//! What `cabinet grade` gives each student.

use crate::support::{IDLE, TestDir, assert_mentions};

const LAZY: &str = "function think() return ({ 'left', 'right' })[math.random(3)] end";

fn commands(page: &str) -> Vec<String> {
    let texts = page.split("class=\"command\">").skip(1).map(|rest| rest.split_once('<').unwrap().0);
    texts.map(|text| text.replace("&quot;", "\"").replace("&#x2f;", "/").replace("&#x27;", "'")).collect()
}

fn seed_in(command: &str) -> u64 {
    command.split_once("--seed ").unwrap().1.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn the_command_on_a_page_plays_the_lost_match_again() {
    for game in ["cervi", "predator --side predator", "bomberman --seats 2v2"] {
        let dir = TestDir::new();
        dir.write("class/ana/work/bot.lua", LAZY).write("class/bob.lua", IDLE).write("bot.lua", LAZY);
        dir.run(&format!("grade {game} class --against champion:100 --matches 2 --seed 1 --out marks"));
        let command = commands(&dir.read("marks/students/ana.html")).remove(0);
        let practice = dir.lines("marks/practice.jsonl");
        let shown =
            practice.iter().find(|it| it["seed"] == seed_in(&command) && it.to_string().contains("ana"));
        let recorded = dir
            .json(&format!("replay marks/practice/{:06}.replay", shown.unwrap()["match"].as_u64().unwrap()));
        assert_eq!(dir.json(&command["cabinet".len()..])["rounds"], recorded["rounds"], "{game}");
    }
}

#[test]
fn a_page_names_all_of_the_teachers_files_and_keeps_them_apart_from_the_students() {
    let dir = TestDir::new();
    dir.write("class/Ana_1_assignsubmission_file_/bot.lua", "function think() error('oops') end")
        .write("teacher/bot.lua", IDLE)
        .write("teacher/hw.yaml", "{game: cervi, mods: [slow.lua]}")
        .write("teacher/slow.lua", "rules.speed_up = 1");
    dir.run("grade teacher/hw.yaml class --against teacher/bot.lua --matches 2 --seed 1 --out marks");
    let page = dir.read("marks/students/Ana.html").replace("&#x2f;", "/");
    assert_mentions(&page, &["teacher/hw.yaml, teacher/slow.lua, teacher/bot.lua"]);
    let report = dir
        .write("bot.lua", "function think() error('oops') end")
        .json(&commands(&page)[0]["cabinet".len()..]);
    assert_eq!(report["faults"].as_array().unwrap().len(), 1);
}

#[test]
#[cfg(unix)]
#[ignore = "needs Python"]
fn every_command_works_as_pasted_in_the_students_own_folder() {
    use std::fs;

    use crate::support::{PROGRAM, zip};

    let python = "def think(view): pass";
    let folders: [&[(&str, &str)]; 7] = [
        &[("bot.lua.txt", "require 'util' function think() end"), ("util.lua.txt", "")],
        &[("Ana's bot (final).lua", IDLE)],
        &[("a=b.lua", "function think() error('oops') end")],
        &[("my bot.py", python)],
        &[("bot.py.txt", python)],
        &[("main.py", python)],
        &[("main.lua.txt", IDLE)],
    ];
    let dir = TestDir::new();
    let files = (0..).zip(folders).flat_map(|(id, files)| {
        files.iter().map(move |(name, text)| (format!("S{id}_{id}_assignsubmission_file_/{name}"), text))
    });
    dir.write("class.zip", zip(files)).write("course/slow.lua", "rules.speed_up = 1");
    dir.run(
        "grade cervi class.zip --against champion --mod course/slow.lua --matches 2 --seed 1 --out marks",
    );
    for (id, files) in (0..).zip(folders) {
        let own = TestDir::new();
        own.write("old.lua", IDLE).write("old.py", python).write("slow.lua", dir.read("course/slow.lua"));
        files.iter().for_each(|(name, text)| _ = own.write(name, text));
        let commands = commands(&dir.read(&format!("marks/students/S{id}.html")));
        assert!(!commands.is_empty());
        for command in commands {
            let mut shell = std::process::Command::new("sh");
            shell
                .args(["-c", &command.replacen("cabinet", "\"$0\"", 1)])
                .arg(&*PROGRAM)
                .current_dir(own.path(""));
            let output = shell.env("CABINET_HOME", own.path("home")).output().unwrap();
            assert!(
                output.status.success() && fs::exists(own.path("again.replay")).unwrap(),
                "{command}: {output:?}"
            );
        }
    }
}

#[test]
fn a_page_tells_no_seed_that_counts_and_names_no_twin() {
    let dir = TestDir::new();
    let long = "Somebody With A Very Long Name Indeed And Then Some More_4711_assignsubmission_file_";
    for folder in [long, "Zed_4712_assignsubmission_file_"] {
        dir.write(
            &format!("class/{folder}/bot.lua"),
            "local part = require 'part'\nfunction think() part() end",
        )
        .write(&format!("class/{folder}/part.lua"), "return function() error('oops') end");
    }
    let seed = dir.json("grade cervi class --against rookie --out marks")["seed"].take();
    let page = dir.read("marks/students/Zed.html");
    assert_mentions(
        &page,
        &["In 10 matches", "Zed_4712_assignsubmission_file_&#x2f;part.lua:1: oops", "--seed 1001"],
    );
    assert!(!page.contains("4711_") && !page.contains("Some More") && !page.contains(&seed.to_string()));
    assert!(
        dir.lines("marks/results.jsonl").iter().all(|counted| !page.contains(&counted["seed"].to_string()))
    );
}

#[test]
fn a_refusal_is_the_same_whatever_the_secret_seed() {
    let dir = TestDir::new();
    dir.write("ana.lua", "error('drew ' .. math.random(1 << 40))").write("bo.lua", "function think() end");
    let [one, other] = [41, 42].map(|seed| {
        let grade = format!("grade cervi ana.lua bo.lua --against random --matches 1 --seed {seed}");
        dir.json(&grade)["students"][0]["refused"].take()
    });
    assert_mentions(one.as_str().unwrap(), &["drew"]);
    assert_eq!(one, other);
}

#[test]
fn a_fault_cannot_carry_a_number_out_of_a_match_that_counts() {
    let dir = TestDir::new();
    dir.write("ana.lua", "function think() error('seen ' .. math.random(1e12, 1e13)) end");
    dir.run("grade cervi ana.lua --against rookie --out marks");
    let (page, counted) = (dir.read("marks/students/ana.html"), dir.lines("marks/results.jsonl"));
    let faults =
        counted.iter().flat_map(|it| it["players"].as_array().unwrap()).filter_map(|it| it["fault"].as_str());
    assert_eq!(faults.map(|fault| page.contains(fault)).collect::<Vec<_>>(), [false; 10]);
    assert_mentions(&page, &["In 10 matches", "ana.lua:1: seen "]);
}

#[test]
fn a_fault_that_no_practice_match_shows_is_only_counted() {
    let dir = TestDir::new();
    dir.write("ana.lua", "function think() error('ana.lua:' .. math.random(1e8, 1e9) .. ': oops', 0) end");
    dir.run("grade cervi ana.lua --against rookie --matches 2 --seed 7 --out marks");
    let (page, counted) = (dir.read("marks/students/ana.html"), dir.read("marks/results.jsonl"));
    let numbers = Vec::from_iter(counted.split("ana.lua:").skip(1).map(|rest| &rest[..9]));
    assert!(!numbers.is_empty() && numbers.iter().all(|number| !page.contains(number)));
    assert_mentions(&page, &["In 2 matches", "only your teacher has it"]);
}

#[test]
fn a_page_shows_the_moment_of_a_fault_and_the_draws_that_failed() {
    let dir = TestDir::new();
    dir.write("class/ana.lua", "function think(view) assert(view.tick < 40) end")
        .write("class/bob.lua", IDLE);
    dir.write("idle.lua", IDLE)
        .run("grade bomberman class --against idle.lua:60 --matches 2 --ticks 900 --out marks");
    assert_mentions(&dir.read("marks/students/ana.html"), &[">tick 40<"]);
    assert!(!dir.read("marks/students/ana.html").contains("The film starts at"));
    assert_mentions(&dir.read("marks/students/bob.html"), &["A draw with idle", "teacher's <code>idle.lua"]);
}
