//! A class's work as course systems deliver it.

use cabinet_system::bot_files;
use serde_json::Value;

use crate::support::{IDLE, TestDir, assert_mentions, named, zip};

const WITH_HELPER: &str = "local helper = require 'helper'\nfunction think() return helper end";

fn students(dir: &TestDir, class: &str) -> Value {
    dir.json(&format!("grade cervi {class} --against random --matches 1 --seed 1"))["students"].take()
}

/// Each name, with the id if there is one, and `!` if they were refused.
fn roll(students: &Value) -> Vec<String> {
    let entry = |student: &Value| {
        let id = student["id"].as_str().map(|id| format!(" {id}")).unwrap_or_default();
        format!(
            "{}{id}{}",
            student["name"].as_str().unwrap(),
            if student["refused"].is_null() { "" } else { "!" }
        )
    };
    students.as_array().unwrap().iter().map(entry).collect()
}

#[test]
fn every_submission_of_a_moodle_download_plays_or_is_listed_with_the_reason() {
    let inner = zip([("hw3/src/bot.lua", WITH_HELPER), ("hw3/src/helper.lua", "return 'left'")]);
    let files: [(_, _, &[u8]); 11] = [
        ("Ana Núñez_11", "bot.lua", IDLE.as_bytes()),
        ("Bob_12", "bot.lua", WITH_HELPER.as_bytes()),
        ("Bob_12", "helper.lua", b"return 'right'"),
        ("Cy_13", "bot.lua.txt", b"\xef\xbb\xbffunction think()\r\nend\r\n"),
        ("Dee_14", "hw3.zip", &inner),
        ("Dee_14", "__MACOSX/._hw3.zip", b"litter"),
        ("Eve_15", "first.lua", IDLE.as_bytes()),
        ("Eve_15", "final.lua", b"function think() return 'left' end"),
        ("Fay_16", "essay.pdf", b"%PDF"),
        ("Gus_17", "bot.lua", b"\nfunction think("),
        ("Hal_18", "torn.zip", &inner[..40]),
    ];
    let dir = TestDir::new();
    let class = files.map(|(who, file, bytes)| (format!("{who}_assignsubmission_file_/{file}"), bytes));
    dir.write("class.zip", zip(class));
    let students = students(&dir, "class.zip");
    let expected = ["Ana Núñez 11", "Bob 12", "Cy 13", "Dee 14", "Eve 15!", "Fay 16!", "Gus 17!", "Hal 18!"];
    assert_eq!(roll(&students), expected);
    let reasons = [
        ("Eve", "more than one file could be the bot: final.lua, first.lua"),
        ("Fay", "no bot in essay.pdf"),
        ("Gus", "bot.lua:2:"),
        ("Hal", "cannot unpack"),
    ];
    let (_, notes) = dir.run("tournament cervi class.zip --matches 1 --out league");
    for (name, reason) in reasons {
        assert_mentions(named(&students, name)["refused"].as_str().unwrap(), &[reason]);
        for output in [&notes, &dir.read("league/report.html"), &dir.read("league/standings.csv")] {
            assert_mentions(output, &[name, reason]);
        }
        dir.refuses("check cervi class.zip", &["Ana Núñez", name, reason]);
    }
}

#[test]
fn what_lies_beside_a_bot_or_comes_after_it_does_not_take_its_place() {
    let starter = "function think()\n  error('the starter')\nend\n";
    let besides = [
        ("plot.py", "\"\"\"Plots what\ndef think(view) did.\"\"\""),
        ("analyse.py", "# def think(view)\ndef think_time(x): print('def think()')"),
        ("main.lua", "print('my tests') -- for think"),
        ("main.lua", &starter.replace('\n', "\r\n")),
    ];
    let dir = TestDir::new();
    for (id, (name, text)) in (1..).zip(besides) {
        let folder = format!("class/S{id}_{id}_assignsubmission_file_");
        dir.write(&format!("{folder}/bot.lua"), IDLE).write(&format!("{folder}/{name}"), text);
    }
    dir.write("class/main.lua", starter)
        .write("class/5-618463 - S5 - Oct 14, 2026 208 PM - bot.lua", IDLE)
        .write("class/5-618463 - S5 - Oct 15, 2026 208 PM - plot.py", "# I think this plots");
    for _ in 0..2 {
        let students = students(&dir, "class --out class");
        assert_eq!(roll(&students), ["S1 1", "S2 2", "S3 3", "S4 4", "S5 5"]);
        assert!(students.as_array().unwrap().iter().all(|it| it["faults"] == 0), "{students}");
    }
}

#[test]
fn pythons_comments_and_strings_are_told_from_its_code() {
    let dir = TestDir::new();
    for (text, is_bot) in [
        ("#\"\"\"\ndef think (view): pass\n#\"\"\"", true),
        ("# don't use ''' here\nx = '\\'#', \"'''\"\rdef think(view): pass", true),
        ("'''é\n\"\"\"\ndef think(view): pass'''", false),
        ("x = 'def think(view)' # def think(view)", false),
    ] {
        let file = dir.write("bot.py", text).path("bot.py");
        assert_eq!([bot_files::defines_think(&file), bot_files::is_a_bot(&file)], [is_bot; 2], "{text}");
    }
}

#[test]
fn names_and_ids_come_from_the_path() {
    let long = "Computer Science 101 - Homework 3 - Cervi bot (Autumn 2025) -";
    let cases: [(&[&str], &[&str]); 5] = [
        (
            &["silvaana_4711_90210_bot-1.lua", "youngcy_LATE_4712_90211_my_bot.lua", "zed_4713_text.html"],
            &["silvaana 4711", "youngcy 4712", "zed 4713!"],
        ),
        (&["hw3-submissions/hw3-ana/src/bot.lua", "hw3-submissions/hw3-bob/bot.lua"], &["ana", "bob"]),
        (&["term/week 3/ana/deep/er/bot.lua", "term/week 3/bob.lua.txt"], &["ana", "bob"]),
        (&[&format!("{long} Ana.lua"), &format!("{long} Cy Young.lua")], &["Ana", "Cy Young"]),
        (&["Ana_1_assignsubmission_file_bot.lua", "Bo_2_assignsubmission_file_bot.lua"], &["Ana 1", "Bo 2"]),
    ];
    for (files, expected) in cases {
        let dir = TestDir::new();
        dir.write("class.zip", zip(files.iter().map(|file| (file, IDLE))));
        files.iter().for_each(|file| _ = dir.write(&format!("class/{file}"), IDLE));
        for class in ["class", "class.zip"] {
            assert_eq!(roll(&students(&dir, class)), expected, "{class}");
        }
    }
}

#[test]
fn no_student_is_mistaken_for_another() {
    let dir = TestDir::new();
    for file in ["class/ana.lua", "class/gus/bot.lua", "other/ana.lua"] {
        dir.write(file, IDLE);
    }
    assert_eq!(roll(&students(&dir, "class other")), ["class/ana", "gus", "other/ana"]);
    assert_eq!(roll(&students(dir.write("class/main.lua", IDLE), "class")), ["ana", "gus"]);
    assert_mentions(&dir.run("check cervi class").1, &["main.lua is not taken for a submission"]);
}

#[test]
fn each_course_systems_download_is_read() {
    const OLD: &str = "function think() error('an earlier attempt') end";
    const PROSE: &str = "In my function think I turn left:\nfunction think(view)";
    let metadata = "submission_2001:\n  :submitters:\n  - :name: Ana Silva\n    :sid: '0471'\n    :email: a@example.org\n  :created_at: 2026-10-14 12:00:00.000000000 Z\n\
        submission_2002:\n  :submitters:\n  - :name: Bo\n    :sid: 472\n  - :name: Cy\n    :sid:\n";
    type Files<'a> = &'a [(&'a str, &'a str)];
    let cases: [(Files<'_>, &[&str]); 13] = [
        (
            &[
                ("ngdee_4715_90215_bot.lua", WITH_HELPER),
                ("ngdee_4715_90216_helper-0b8f4c1e-7c3a-4a53-9c2e-2f6a1d9b7e10.lua", "return 'left'"),
                ("silvaana_4711_90209_bot.lua", OLD),
                (
                    "silvaana_4711_90210_bot-1.lua",
                    "require 'util' require 'level-1' require 'level' function think() end",
                ),
                ("silvaana_4711_90211_util-1.lua.txt", ""),
                ("silvaana_4711_90212_level-1.lua", ""),
                ("team_red_4713_90214_bot.lua", IDLE),
                ("group_12_4714_90217_bot.lua", IDLE),
                ("main.lua", IDLE),
            ],
            &["group_12 4714", "ngdee 4715", "silvaana 4711", "team_red 4713"],
        ),
        (
            &[("anon_Zx81b_9002_bot.lua", IDLE), ("LATE_anon_Qq3rT_9004_my.lua", IDLE)],
            &["anon (Qq3rT) Qq3rT", "anon (Zx81b) Zx81b"],
        ),
        (
            &[
                ("Default group_assignsubmission_file/bot.lua", IDLE),
                ("Default group_assignsubmission_file/design.txt", PROSE),
                ("Default group_assignsubmission_file/bot.lua.bak", OLD),
                ("Default group_assignsubmission_onlinetext/onlinetext.html", "Hello"),
                ("main.lua", IDLE),
            ],
            &["Default group"],
        ),
        (
            &[
                (
                    "HW_03_a_silva_attempt_2026-10-14-12-00-00.txt",
                    "Name: Ana Silva (a_silva)\r\nAssignment: HW_03",
                ),
                ("HW_03_a_silva_attempt_2026-10-14-12-00-00_my_bot.lua", IDLE),
                ("HW_03_a_silva_attempt_2026-10-09-23-00-00.txt", "Name: Ana Silva (a_silva)"),
                ("HW_03_a_silva_attempt_2026-10-09-23-00-00_bot.lua", OLD),
                ("HW_03_20231001_attempt_2026-10-14-12-00-00_bot.lua", IDLE),
                ("HW_03_cy_attempt_2026-10-14-12-00-00.txt", "Name: Cy Young (cy)"),
            ],
            &["20231001 20231001", "Ana Silva a_silva", "Cy Young cy!"],
        ),
        (
            &[
                ("117493-618463 - Ana Silva - Oct 14, 2026 208 PM - bot.lua", IDLE),
                ("117493-618463 - Ana Silva - Oct 14, 2026 1208 PM - bot.lua", OLD),
                ("117493-618463 - Ana Silva - Oct 14, 2026 1115 AM - bot.lua", OLD),
                ("117493-618463 - Ana Silva - Sep 30, 2026 908 PM - other.lua", OLD),
                ("117494-618463 - Bo - Oct 2, 2026 209 PM - report.pdf", ""),
                ("117494-618463 - Bo - Oct 2, 2026 208 PM/bot - final.lua", IDLE),
                ("index.html", ""),
            ],
            &["Ana Silva 117493", "Bo 117494"],
        ),
        (
            &[
                ("assignment_1_export/submission_metadata.yml", metadata),
                ("assignment_1_export/submission_2001/bot.lua", IDLE),
                ("assignment_1_export/submission_2002/main.lua", IDLE),
            ],
            &["Ana Silva 0471", "Bo 472", "Cy"],
        ),
        (
            &[
                ("main.lua", OLD),
                ("Al_1_assignsubmission_file_/main.lua", OLD),
                ("Al_1_assignsubmission_file_/my.lua", IDLE),
            ],
            &["Al 1"],
        ),
        (
            &[("ana_cs_101_2026_bot.lua", IDLE), ("bo_cs_101_2026_bot.lua", IDLE)],
            &["ana_cs_101_2026_bot", "bo_cs_101_2026_bot"],
        ),
        (
            &[
                ("HW_ana_sa_attempt_2026-10-14-12-00-00_bot.lua", IDLE),
                ("HW_rui_sa_attempt_2026-10-15-12-00-00_bot.lua", IDLE),
            ],
            &["ana_sa ana_sa", "rui_sa rui_sa"],
        ),
        (
            &[
                ("17-6 - Jo - 30 September 2026 1200 - bot.lua", OLD),
                ("17-6 - Jo - 2 Oktober 2026 1200 - bot.lua", IDLE),
            ],
            &["Jo 17!"],
        ),
        (
            &[("cs_101_20231001_bot.lua", IDLE), ("cs_101_20231002_bot.lua", IDLE)],
            &["cs_101_20231001_bot", "cs_101_20231002_bot"],
        ),
        (
            &[("cs_101_7745_ana.lua", IDLE), ("cs_101_7746_bob.lua", IDLE), ("cs_101_7746_bob.pdf", "")],
            &["cs_101_7745_ana", "cs_101_7746_bob"],
        ),
        (
            &[
                ("bot.lua", IDLE),
                ("report.txt", PROSE),
                ("results.txt", "my function think wins"),
                ("plots/a.png", ""),
            ],
            &["class"],
        ),
    ];
    for (files, expected) in cases {
        let dir = TestDir::new();
        dir.write("class.zip", zip(files.iter().copied()));
        files.iter().for_each(|(file, text)| _ = dir.write(&format!("class/{file}"), text));
        for students in ["class", "class.zip"].map(|class| students(&dir, class)) {
            assert_eq!(roll(&students), expected, "{students}");
            assert!(students.as_array().unwrap().iter().all(|it| it["faults"] == 0), "{students}");
        }
    }
}

#[test]
fn unpacking_keeps_to_its_folder_and_its_limits() {
    let nested = (0..6).fold(zip([("bot.lua", IDLE)]), |inner, _| zip([("again.zip", inner)]));
    let dir = TestDir::new();
    dir.write("class/ana.lua", IDLE)
        .write("class/climber.zip", zip([("../../bot.lua", IDLE)]))
        .write("class/huge.zip", zip([("bot.lua", vec![b' '; 65 << 20])]))
        .write("class/nested.zip", nested);
    let students = students(&dir, "class");
    assert_eq!(roll(&students), ["ana", "climber!", "huge!", "nested!"]);
    for (name, reason) in [("climber", "outside its folder"), ("huge", "64 MiB"), ("nested", "zips")] {
        assert_mentions(named(&students, name)["refused"].as_str().unwrap(), &[reason]);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_python_submission_plays_with_its_helper() {
    let dir = TestDir::new();
    let bot = "import helper\n\ndef think(view):\n    return helper.TURN\n";
    let files = [("ana/hw/bot.py", bot), ("ana/hw/helper.py", "TURN = 'left'"), ("bob.lua", IDLE)];
    let students = students(dir.write("class.zip", zip(files)), "class.zip");
    assert_eq!((roll(&students), &students[0]["faults"]), (vec!["ana".into(), "bob".into()], &0.into()));
}
