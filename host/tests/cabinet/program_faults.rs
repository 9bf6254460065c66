//! Whatever goes wrong in a program is its own fault, and the message names the cause.

use serde_json::json;

use crate::programs::{CHASE, raw};
use crate::support::{TestDir, assert_mentions};

/// The one fault of two rounds, which falls in the first.
#[track_caller]
fn fault(dir: &TestDir, bot: &str, flags: &str) -> String {
    let report =
        dir.json(&format!("run predator -p predator={bot} {CHASE} --set max_moves=10 --rounds 2 {flags}"));
    let [fault] = &report["faults"].as_array().unwrap()[..] else { panic!("{}", report["faults"]) };
    assert_eq!((&fault["seat"], &fault["round"]), (&json!(1), &json!(1)));
    fault["message"].as_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs Python"]
fn each_way_of_breaking_the_protocol_costs_one_round() {
    let (dir, hurry) = (TestDir::new(), "--bank-ms 500");
    for (body, flags, words) in [
        (
            "print('last words', file=sys.stderr); os._exit(3)",
            "",
            &["ended before", "exit status: 3", "last words"][..],
        ),
        ("os.abort()", "", &["SIGABRT"]),
        ("os.fork() and os._exit(4); time.sleep(99)", "", &["exit status: 4"]),
        ("all(iter(lambda: 1, 0))", hurry, &["ran out of time", "bank of 500 ms"]),
        ("os.write(1, b'{\"type\": \"act\"'); input()", hurry, &["ran out of time", "flush"]),
        ("print('debugging', flush=True)", "", &["stray text: debugging", "standard error"]),
        ("print({'type': 'act'}, flush=True)", "", &["broken JSON"]),
        ("any(not os.write(1, b'x' * 9999) for _ in iter(int, 1))", "", &["limit of 1 MiB"]),
        ("any(not os.write(2, b'x' * 99999) for _ in iter(int, 1))", "", &["standard error"]),
        ("any(say(type='noise') for _ in iter(int, 1))", "", &["spent its budget"]),
        ("say(type='act', id=0)", "", &["with id 3", "with id 0"]),
        ("say(type='act', id=m['id'], buttons=['jump'])", "", &["unknown button 'jump'"]),
        ("say(type='ask', queries=[dict(name='paht')])", "", &["unknown query 'paht'", "path"]),
    ] {
        raw(&dir, &format!("if (m['view']['round'], m['view']['tick']) == (1, 2): {body}"));
        assert_mentions(&fault(&dir, "raw", flags), &[&["raw/bot.yaml: "], words].concat());
    }
}

#[test]
#[ignore = "needs Python"]
fn a_python_fault_has_its_file_and_line() {
    let dir = TestDir::new();
    for (line, flags, words) in [
        (
            "1 / 0",
            "",
            "bots/my.py:3: ZeroDivisionError: division by zero\n  bots/my.py:3: in slip\n  bots/my.py:5",
        ),
        ("game.path(x=1)", "", "bots/my.py:3: QueryError"),
        ("input()", "", "bots/my.py:3: EOFError"),
        ("raise SystemExit", "", "bots/my.py:3: SystemExit"),
        ("return 'jump'", "", "bots/my.py:4: think returned 'jump'"),
        ("time.sleep(99)", "--bank-ms 500", "bots/my.py:3: it was stopped here"),
    ] {
        let head = "import time; from cabinet import game\ndef slip():\n";
        dir.write(
            "bots/my.py",
            format!("{head} {line}\ndef think(view):\n return view.round == 1 and slip()"),
        );
        assert_mentions(&fault(&dir, "bots/my.py", flags), &[words]);
    }
    dir.write("my.py", "def think(view): pass\ndef on_round_end(result): assert result.round == 2");
    assert_mentions(&fault(&dir, "my.py", ""), &["my.py:2: AssertionError"]);
    dir.write("my.py", "x = 1").refuses("run cervi -p my.py -p rookie", &["my.py", "def think(view)"]);
}

#[test]
#[cfg(unix)]
fn a_line_that_only_the_programs_end_completes_is_too_late() {
    let dir = TestDir::new();
    dir.write("my/bot.yaml", r#"run: [sh, -c, 'printf {\"type\":\"ready\"}; exec sleep 99']"#);
    dir.refuses("run cervi -p my -p rookie", &["not ready within 10s", "end its line"]);
}

#[test]
#[ignore = "needs Python"]
fn the_bank_lasts_a_match_and_a_switch_lifts_it() {
    let dir = TestDir::new();
    dir.write("my.py", "import time\ndef think(view): view.round == 1 and time.sleep(0.3)");
    assert_mentions(&fault(&dir, "my.py", "--bank-ms 400"), &["ran out of time"]);
    let lifted =
        format!("run predator -p predator=my.py {CHASE} --ticks 2 --think-ms 0 --bank-ms 0 --no-time-limit");
    assert_eq!(dir.json(&lifted)["faults"], json!([]));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Python"]
fn no_process_and_no_scratch_folder_outlives_cabinet() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    use crate::programs::eventually;

    let dir = TestDir::new();
    dir.write(
        "my.py",
        "import os, subprocess, time
def think(view):
    child = subprocess.Popen(['sleep', '99'], start_new_session=True)
    print(os.getpid(), child.pid, os.environ['CABINET_SCRATCH'])
    time.sleep(99 if view.seat == 1 else 0)
",
    );
    for (table, is_killed) in
        [("my.py -p rookie", true), ("my.py -p rookie --trust-programs", true), ("rookie -p my.py", false)]
    {
        let mut command = dir.command(&format!("run cervi -p {table} --ticks 1 --no-time-limit"));
        let mut cabinet = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(cabinet.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        let [bot, child, scratch] = line.split_once("] ").unwrap().1.split(' ').collect::<Vec<_>>()[..]
        else {
            panic!("{line}")
        };
        if is_killed {
            cabinet.kill().unwrap();
        }
        cabinet.wait().unwrap();
        let has_ended =
            |id| std::fs::read_to_string(format!("/proc/{id}/stat")).map_or(true, |it| it.contains(") Z"));
        eventually(|| has_ended(bot) && has_ended(child) && !std::path::Path::new(scratch).exists());
    }
}
