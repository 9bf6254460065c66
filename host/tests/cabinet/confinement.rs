//! What a stranger's program can and can't do. It is aimed only at files, sockets and processes made here.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixDatagram;
use std::process::Command;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use serde_json::json;

use crate::support::{TestDir, assert_mentions};

/// A bot that prints, for each expression, its value or `refused`.
fn trying(attempts: &[&str]) -> String {
    let attempts: Vec<_> = attempts.iter().map(|attempt| format!("lambda: {attempt}")).collect();
    format!(
        "import ctypes, os, resource, socket, subprocess, tempfile
def think(view):
    for attempt in [{}]:
        try: print(attempt())
        except (OSError, ValueError, MemoryError): print('refused')
",
        attempts.join(", ")
    )
}

/// What the bots print, of a command that must succeed.
pub fn prints(command: &mut Command) -> Vec<String> {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{said}");
    said.lines().map(|line| line.split_once("] ").map_or(line, |it| it.1).to_owned()).collect()
}

#[test]
#[ignore = "needs Python and Landlock"]
fn a_program_reaches_only_its_own_things_unless_it_is_trusted() {
    let dir = TestDir::new();
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix = UnixDatagram::bind(dir.path("socket")).unwrap();
    let mut bystander = Command::new("sleep").arg("99").spawn().unwrap();
    let [tcp_port, udp_port] = [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port());
    let allowed =
        ["open('data/x.txt').read()", "tempfile.TemporaryFile().write(b'x')", "os.system('ls . >/dev/null')"];
    let refused = [
        "open('../ben/main.py').read()",
        "os.listdir('..')",
        "open('new.txt', 'w')",
        "os.truncate('data/x.txt', 1)",
        "os.open('data/x.txt', os.O_RDONLY | os.O_TRUNC)",
        // The same through `openat2`.
        "os.fstat(ctypes.CDLL(None).syscall(437, -100, b'data/x.txt', (ctypes.c_uint64 * 3)(os.O_TRUNC), 24))",
        "open(f'/proc/{os.getppid()}/cmdline').read()",
        &format!("socket.create_connection(('127.0.0.1', {tcp_port}))"),
        &format!("socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp_port}))"),
        "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '../../socket')",
        &format!("os.kill({}, 0)", bystander.id()),
        &format!("resource.prlimit({}, resource.RLIMIT_CORE, (0, 0))", bystander.id()),
    ];
    dir.write("class/ana/data/x.txt", "x").write("class/ben/main.py", "# Ben's");
    dir.write("class/ana/main.py", trying(&[&allowed[..], &refused].concat()));
    let play = "run cervi -p class/ana -p rookie --ticks 1";
    let by_abi = ["1", "2", "3", "99"].map(|abi| prints(dir.command(play).env("CABINET_LANDLOCK_ABI", abi)));
    let (confined, trusted) = (dir.prints(play), dir.prints(&format!("{play} --trust-programs")));
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    assert_eq!(confined, [&["x", "1", "0"][..], &["refused"; 12]].concat());
    assert!(by_abi.iter().all(|it| *it == confined), "{by_abi:?}");
    assert!(trusted.len() == confined.len() && !trusted.contains(&"refused".to_owned()), "{trusted:?}");
}

#[test]
#[ignore = "needs Python and Landlock"]
fn it_changes_no_permissions_and_sees_no_secrets_in_the_environment() {
    let dir = TestDir::new();
    let permissions = || dir.path("notes").metadata().unwrap().permissions();
    dir.write("notes", "")
        .write("my/main.py", trying(&["os.chmod('../notes', 0)", "os.getenv('CABINET_HOME')"]));
    let before = permissions();
    assert_eq!(dir.prints("run cervi -p my -p rookie --ticks 1"), ["None", "None"]);
    assert_eq!(permissions(), before);
}

#[test]
#[ignore = "needs Python and Landlock"]
fn a_bot_of_one_file_reads_what_it_names_but_no_other_bot() {
    let dir = TestDir::new();
    let names = ["'weights.txt'", "'ben.py'", "'.token'", "'link'", "'NOTES'.lower()"];
    let attempts = names.map(|name| format!("open({name}).read()"));
    dir.write("class/ana.py", trying(&attempts.each_ref().map(String::as_str)));
    dir.write("class/ben.py", "def think(view): pass").write("class/weights.txt", "0.5");
    dir.write("class/.token", "").write("class/notes", "").write("diary", "");
    std::os::unix::fs::symlink("../diary", dir.path("class/link")).unwrap();
    assert_eq!(
        dir.prints("run cervi -p class/ana.py -p rookie --ticks 1"),
        [&["0.5"][..], &["refused"; 4]].concat()
    );

    let helped = "from plans import far\ndef think(view): print(far.AWAY)";
    dir.write("plans/far.py", "import os\nAWAY = open(os.path.join('data', 'w.txt')).read()")
        .write("data/w.txt", "7");
    assert_eq!(dir.write("my.py", helped).prints("run cervi -p my.py -p rookie --ticks 1"), ["7"]);

    dir.write("class/ana.py", "def think(view): open('weights.txt')");
    dir.refuses("check cervi class", &["class/ana.py:1: PermissionError", "confined"]);
    dir.write("solo.py", "def think(view): pass")
        .run("tournament cervi solo.py rookie --matches 2 --out league");
    dir.write("spy.py", "open('league/tournament.json')\ndef think(view): pass");
    assert!(dir.path("league/tournament.json").is_file());
    dir.refuses("tournament cervi spy.py rookie --out league", &["spy.py:1: PermissionError"]);
}

#[test]
#[ignore = "needs Python and Landlock"]
fn memory_processes_and_files_have_limits() {
    let dir = TestDir::new();
    for (greed, words) in [
        ("[subprocess.Popen(['sleep', '99']) for _ in range(40)]", "limit of 32 processes"),
        ("[os.system('sleep 99 &') for _ in range(40)]", "limit of 32 processes"),
        ("b'x' * (1100 << 20)", "limit of 1024 MiB"),
        ("b'x' * (3 << 30)", "MemoryError"),
        ("[open(f'{tempfile.mkdtemp()}/x', 'w').truncate(250 << 20) for _ in range(5)]", "1 GiB in files"),
        (
            "[(it, it.truncate(250 << 20)) for it in [tempfile.TemporaryFile() for _ in range(5)]]",
            "1 GiB in files",
        ),
        ("[os.close(tempfile.mkstemp()[0]) for _ in range(51_000)]", "50000 files"),
        ("os.mkdir(os.environ['HOME'] + '/hidden', 0o300)", "OSError"),
    ] {
        dir.write(
            "my.py",
            format!("import os, subprocess, tempfile, time\ndef think(view): x = {greed}; time.sleep(99)"),
        );
        let faults = dir.json("run cervi -p my.py -p rookie --ticks 1 --bank-ms 60000")["faults"].take();
        assert_mentions(&faults.to_string(), &[words]);
    }
}

#[test]
#[ignore = "needs Python and Landlock"]
fn a_program_that_computes_outside_its_turn_is_paused_between_turns() {
    let dir = TestDir::new();
    // It notes the longest that its spinning has stood still, while its rival takes a second over each think.
    dir.write(
        "hog.py",
        "import threading, time
gap = 0
def spin():
    global gap
    last = time.monotonic()
    while True:
        now = time.monotonic()
        gap, last = max(gap, now - last), now
threading.Thread(target=spin, daemon=True).start()
def think(view):
    time.sleep(0.02)
    print(gap > 0.5)",
    );
    dir.write("slow.py", "import time\ndef think(view): time.sleep(1)");
    let play = "run predator -p predator=hog.py -p prey=slow.py --arena pantry --ticks 4 --bank-ms 60000";
    assert_eq!(dir.prints(play).last().unwrap(), "True");
}

#[test]
#[ignore = "needs Landlock"]
fn a_build_is_confined_too() {
    let dir = TestDir::new();
    dir.write("secret", "x")
        .write("my/bot.yaml", format!("build: [cat, {:?}]\nrun: [cat]", dir.path("secret")));
    dir.refuses("run cervi -p my -p rookie", &["build failed", "Permission denied", "CABINET_READABLE"]);
}

#[test]
#[ignore = "needs Python's venv and Landlock"]
fn a_virtual_environments_packages_import() {
    let dir = TestDir::new();
    assert!(
        Command::new("python3")
            .args(["-m", "venv", "--without-pip"])
            .arg(dir.path("venv"))
            .status()
            .unwrap()
            .success()
    );
    let library = dir.path("venv/lib").read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::write(library.join("site-packages/shiny.py"), "ANSWER = 42").unwrap();
    dir.write("my.py", "import shiny\ndef think(view): print(shiny.ANSWER)");
    let mut command = dir.command("run cervi -p my.py -p rookie --ticks 1");
    let output = command.env("CABINET_PYTHON", dir.path("venv/bin/python")).output().unwrap();
    assert_mentions(&String::from_utf8_lossy(&output.stderr), &["] 42"]);
}

#[test]
#[ignore = "needs Python"]
fn without_landlock_only_a_program_that_is_named_or_trusted_runs() {
    let without_landlock = || {
        let (calls, absent) =
            ([(libc::SYS_landlock_create_ruleset, vec![])], SeccompAction::Errno(libc::ENOSYS as u32));
        let filter = SeccompFilter::new(
            calls.into(),
            SeccompAction::Allow,
            absent,
            std::env::consts::ARCH.try_into().unwrap(),
        );
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        let (dir, idle) = (TestDir::new(), "def think(view): pass");
        dir.write("class/ana.py", idle)
            .write("class/ben.py", idle)
            .write("pack/scripts/cervi/bots/cy.py", idle);
        dir.write("match.yaml", "game: cervi\nplayers: [class/ana.py, rookie]").run("install pack");
        for command in ["run match.yaml", "tournament cervi class --matches 2", "run cervi -p cy -p rookie"] {
            dir.refuses(command, &["can't be confined here", "--trust-programs"]);
            dir.run(&format!("{command} --trust-programs"));
        }
        assert_eq!(dir.json("run cervi -p class/ana.py -p rookie")["faults"], json!([]));
        let warnings = |flag| dir.run(&format!("run cervi -p class/ana.py,count=2 {flag}")).1;
        assert_eq!(
            ["", "--trust-programs"].map(|flag| warnings(flag).matches("runs unconfined").count()),
            [1, 0]
        );
        dir.run("tournament cervi class/ana.py class/ben.py --matches 2");
    };
    // The filter holds for this thread, and for all that it starts.
    std::thread::spawn(without_landlock).join().unwrap();
}
