//! `--roster`: the course system's sheet goes back with one column filled in.

use std::fs;

use crate::support::{IDLE, TestDir, assert_mentions};

const GRADE: &str = "grade cervi class --against idle.lua --against other.lua --matches 2 --ticks 5 --out out --roster sheet.csv";

/// The first draws every match, the second faults, and the third is in no sheet.
fn class(files: [&str; 3]) -> TestDir {
    let dir = TestDir::new();
    for (file, code) in files.into_iter().zip([IDLE, "function think() oops() end", IDLE]) {
        dir.write(&format!("class/{file}"), code);
    }
    dir.write("idle.lua", IDLE).write("other.lua", IDLE);
    dir
}

/// `<...>` stands for what is filled in.
#[track_caller]
fn assert_fills(dir: &TestDir, flags: &str, sheet: &[u8]) -> String {
    let pieces = || sheet.split(|byte| b"<>".contains(byte));
    let given = pieces().step_by(2).collect::<Vec<_>>().concat();
    let notes = dir.write("sheet.csv", &given).run(&format!("{GRADE} {flags}")).1;
    let [found, wanted] =
        [fs::read(dir.path("out/sheet.csv")).unwrap(), pieces().collect::<Vec<_>>().concat()];
    assert_eq!(found.escape_ascii().to_string(), wanted.escape_ascii().to_string());
    assert_eq!(fs::read(dir.path("sheet.csv")).unwrap(), given);
    notes
}

#[test]
fn moodles_worksheet_is_filled_in_any_language() {
    let dir = class(
        ["Ana_4711", "Bo_47", "Cy_5"]
            .map(|who| format!("{who}_assignsubmission_file_/bot.lua"))
            .each_ref()
            .map(String::as_str),
    );
    let english = "\u{feff}Identifier,\"Full name\",Grade,\"Maximum Grade\",Feedback\r\n\
        \"Participant 47\",Bo,<0>,25.00,\"a \"\"b\"\",\nc\"\r\n\"Participant 4711\",\"Ana\",<12.5>,25.00,=1\r\n\"Participant 711\",Dee,3,25.00,\r\n";
    assert_mentions(
        &assert_fills(&dir, "", english.as_bytes()),
        &["Cy (5) has a mark, but no row", "Participant 711, Dee is in sheet.csv"],
    );
    let german = b"ID;Name;Bewertung;Bestwertung\nTeilnehmer/in4711;M\xfcller;<7,5>;15,00";
    assert_mentions(&assert_fills(&dir, "--column bewertung", german), &["the mark of Ana goes to M"]);
    dir.refuses(GRADE, &["--column", "Bewertung"]);
    dir.write("sheet.csv", "Name,ID number,Grade\nDee,4711,\n").refuses(GRADE, &["no row of sheet.csv"]);
}

#[test]
fn canvass_gradebook_is_filled_by_id_up_to_the_points_possible() {
    let dir = class(["silvaana_4711_901_bot.lua", "bo_4712_902_bot.lua", "cy_4713_903_bot.lua"]);
    let sheet = "Student,ID,SIS User ID,Essay (7),Bot (8),Current Score\n,,,Manual Posting,,\n    Points Possible,,,5.00,40.00,(read only)\n\
        \"Silva, Ana\",4711,4712,4,<20>,80\nStudent 2,4712,4713,<,0>\nDee,4799,4711,,,\n";
    let notes = assert_fills(&dir, "--column Bot", sheet.as_bytes());
    assert!(!notes.contains("Points Possible"), "{notes}");
    dir.refuses(GRADE, &["--column: Essay (7), Bot (8)"]);
    dir.refuses(&format!("{GRADE} --column Bit"), &["unknown column 'Bit'"]);
    assert_fills(&dir, "", b"Student,ID,Bot (8)\nPoints Possible,,10\nAna,4711,<5>\n");
}

#[test]
fn other_sheets_are_filled_by_user_name_or_by_name() {
    let dir = class(["asilva.lua", "Bo Young.lua", "cy.lua"]);
    assert_fills(&dir, "", b"Last Name,Username,HW [Total Pts: 8 Score] |77\nSilva,asilva,<4>\n");
    assert_fills(&dir, "", b"Name;Id;HW [Total Pts: 1,001 Score]\nasilva;;<500.5>\n");
    assert_fills(&dir, "", b"Name,ID,Grade\nasilva,11,<50>\ndee,,4\n");
    assert_fills(&dir, "--column Mark", b"sep=;\nLast;First;Mark\nYoung;Bo;<0>\n");
    dir.write("sheet.csv", "Name,Grade\n\"cy,\n").refuses(GRADE, &["a quote that is not closed"]);
    dir.write("sheet.csv", "Student,ID,Grade\nPoints Possible,,inf\ncy,1,\n").run(GRADE);
    assert!(!dir.read("out/sheet.csv").contains("NaN"));
}
