//! Predator's line protocol, over real sockets.

use std::io::Write;
use std::net::Shutdown;
use std::process::Command;
use std::thread::{scope, sleep};
use std::time::Duration;

use crate::manual::blocks;
use crate::served::{Served, reply};
use crate::support::{IDLE, TestDir, assert_mentions, repository};

const NO_FOG: &str = "0 2 2 false false 0";

fn on_board(board: &str, arguments: &str) -> Served {
    let dir = TestDir::new();
    dir.write("board.txt", board).write("idle.lua", IDLE);
    Served::start(dir, &format!("predator {arguments} --arena board.txt"))
}

/// Steers a piece of a row to its left end, which needs `wrap` off.
fn to_the_left(server: &Served, piece: &str) -> String {
    (0..10).fold(String::new(), |_, _| server.ask(&format!("{piece},a")))
}

#[test]
fn the_examples_byte_for_byte() {
    let row = on_board("..........", &format!("{NO_FOG} --set wrap=false"));
    to_the_left(&row, "predator,0,12");
    to_the_left(&row, "prey,0,7");
    (0..4).for_each(|_| _ = row.ask("prey,0,7,d"));
    assert_eq!((0..4).fold(String::new(), |_, _| row.ask("predator,0,12,d")), ",,,,1012|007|,,,,;");

    let classic = Served::start(TestDir::new(), "predator 4444 1 1 false false 1 --set wrap=false");
    (0..10).for_each(|_| _ = classic.ask("prey,0,1,w"));
    assert_eq!(
        to_the_left(&classic, "prey,0,1"),
        format!("001|,XXXXXXXX;,,XXXXXXXX;{}", "XXXXXXXXXX;".repeat(8))
    );
}

#[test]
fn every_spelling_and_ending_is_understood() {
    let server = on_board("#.#", NO_FOG);
    for sent in [
        "prey,1,A_b-9,look\n",
        " PREY , 1 , A_b-9 , W \r\n",
        "prey,1,A_b-9,s,more,fields\nand lines\n",
        "predator,0,A_b-9,x\n",
    ] {
        let mut stream = server.connect();
        stream.write_all(sent.as_bytes()).unwrap();
        assert_eq!(reply(stream), "X01A_b-9|X;", "{sent:?}");
    }
    for ends_stream in [true, false] {
        let mut stream = server.connect();
        stream.write_all(b"prey,1,A_b-9,w").unwrap();
        if ends_stream {
            stream.shutdown(Shutdown::Write).unwrap();
        }
        assert_eq!(reply(stream), "X01A_b-9|X;");
    }
}

#[test]
fn each_direction_moves_at_once_and_any_other_word_looks() {
    let server = on_board("..\n..", &format!("{NO_FOG} --set wrap=false"));
    server.ask("prey,0,m,w");
    let replies =
        ["a", "D", "dd", "s", "a", "w"].map(|direction| server.ask(&format!("prey,0,m,{direction}")));
    assert_eq!(replies, ["00m|,;,,;", ",00m|;,,;", ",00m|;,,;", ",,;,00m|;", ",,;00m|,;", "00m|,;,,;"]);
}

#[test]
fn a_malformed_request_or_a_full_board_gets_an_error_and_changes_nothing() {
    let server = on_board(".", NO_FOG);
    let (long_id, long_line) =
        (format!("prey,0,{},w", "i".repeat(33)), format!("prey,0,1,w,{}", "x".repeat(5000)));
    for (line, cause) in [
        ("", "type,team,id,direction"),
        ("prey,0,1", "type,team,id,direction"),
        ("dog,0,1,w", "predator or prey"),
        ("prey,-1,1,w", "team"),
        ("prey,2,1,w", "team 2"),
        ("prey,0,a|b,w", "an id is"),
        ("prey,0,é,w", "an id is"),
        ("prey,0,,w", "an id is"),
        (&long_id, "an id is"),
        (&long_line, "256 bytes"),
    ] {
        let answer = server.ask(line);
        assert!(answer.starts_with("error: ") && answer.contains(cause), "{line}: {answer}");
    }
    assert_eq!(server.ask("predator,0,1,w"), "101|;");
    assert!(server.ask("predator,0,2,w").starts_with("error: "));
}

#[test]
fn a_catch_the_end_of_the_game_and_the_next_round() {
    let server = on_board("..", NO_FOG);
    server.ask("prey,0,m,look");
    let before = server.ask("predator,0,c,look");
    assert_eq!(server.ask("prey,0,m,d"), before, "a step onto a piece does nothing");
    assert!(["10c|,;", ",10c|;"].contains(&&*server.ask("predator,0,c,d")));
    assert_eq!(server.ask("prey,0,m,d"), "you got eated");
    assert_eq!(server.ask("predator,0,c,d"), "Game over, predators win!");
    assert_eq!(server.ask("prey,0,late,d"), "Game over, predators win!");
    let mut answers =
        (0..600).map(|_| server.ask("predator,1,m,look")).inspect(|_| sleep(Duration::from_millis(100)));
    assert!(["11m|,;", ",11m|;"].contains(&&*answers.find(|answer| answer != "you got eated").unwrap()));
}

#[test]
fn show_side_and_show_team_reveal_only_their_pieces() {
    for (flags, expected) in [("false false", ""), ("false true", "mate"), ("true false", "mate rival")] {
        let bots = "-p prey=idle.lua,name=mate -p prey.1=idle.lua,name=rival -p predator=idle.lua,name=cat";
        let answer = on_board("M#M#C##.", &format!("0 2 2 {flags} 1 {bots}")).ask("prey,0,me,look");
        let seen: Vec<_> =
            ["mate", "rival", "cat"].into_iter().filter(|name| answer.contains(name)).collect();
        assert_eq!(seen.join(" "), expected, "{answer}");
    }
}

#[test]
fn two_worlds_that_differ_under_the_fog_get_the_same_reply() {
    let answer = |board| {
        on_board(board, "0 1 1 false false 1 -p predator=idle.lua -p predator=idle.lua").ask("prey,0,me,look")
    };
    assert_eq!([answer("C#C####."), answer("#C#C###.")], ["XXXXXXX00me|;"; 2]);
}

#[test]
fn a_name_cannot_break_the_format() {
    assert_eq!(
        on_board("C.", &format!("{NO_FOG} -p predator=idle.lua,name=a|b;é")).ask("prey,0,m,x"),
        "10a_b___|00m|;"
    );
}

#[test]
fn fair_moves_wait_for_the_tick_and_a_faster_client_gains_nothing() {
    let server = on_board(&".".repeat(200), &format!("{NO_FOG} --fair --set moves_per_second=1 --ticks 3"));
    let start = server.ask("predator,0,c,look").find('1').unwrap();
    let steps = |answer: String| (answer.find('1').unwrap() + 200 - start) % 200;
    assert_eq!(steps(server.ask("predator,0,c,d")), 1);
    let hurried: Vec<_> = scope(|scope| {
        let clients: Vec<_> = (0..10).map(|_| scope.spawn(|| server.ask("predator,0,c,d"))).collect();
        clients.into_iter().map(|client| client.join().unwrap()).collect()
    });
    let farthest = hurried.into_iter().filter(|answer| !answer.starts_with("error")).map(steps).max();
    assert!(matches!(farthest, Some(2 | 3)), "{farthest:?} steps in three ticks");
}

#[test]
fn slow_silent_and_vanishing_clients_hold_nobody_up() {
    let server = on_board(".", NO_FOG);
    let (silent, mut slow) = (server.connect(), server.connect());
    server.connect().write_all(b"prey,0").unwrap();
    for byte in b"prey,0,1," {
        slow.write_all(&[*byte]).unwrap();
        assert_eq!(server.ask("prey,0,1,w"), "001|;");
        sleep(Duration::from_millis(250));
    }
    slow.write_all(b"w\n").unwrap();
    assert_eq!(reply(slow), "001|;");
    assert_mentions(&reply(silent), &["error: ", "five seconds"]);
}

#[test]
fn connections_past_the_limit_are_refused() {
    rlimit::increase_nofile_limit(4096).unwrap();
    let server = on_board(".", NO_FOG);
    let crowd: Vec<_> = (0..1024).map(|_| server.connect()).collect();
    assert_eq!(reply(server.connect()), "error: too many connections");
    crowd.into_iter().for_each(|stream| _ = stream.shutdown(Shutdown::Write).map(|()| reply(stream)));
    assert_eq!(server.ask("prey,0,1,w"), "001|;");
}

#[test]
#[cfg(target_os = "linux")]
fn an_id_obeys_only_the_address_that_first_used_it() {
    let server = on_board(".", NO_FOG);
    server.ask("prey,0,1,w");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap();
    let mut stranger = runtime.block_on(async {
        let socket = tokio::net::TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 2], 0).into()).unwrap();
        socket.connect(server.line.unwrap()).await.unwrap().into_std().unwrap()
    });
    stranger.set_nonblocking(false).unwrap();
    stranger.write_all(b"prey,0,1,w\n").unwrap();
    assert_mentions(&reply(stranger), &["error: ", "another address"]);
}

#[test]
fn an_idle_piece_gives_up_its_place() {
    let server = on_board(".", &format!("{NO_FOG} --idle 1"));
    server.ask("predator,0,old,w");
    let mut answers =
        (0..600).map(|_| server.ask("predator,0,new,w")).inspect(|_| sleep(Duration::from_millis(100)));
    assert_eq!(answers.find(|answer| !answer.starts_with("error")).unwrap(), "10new|;");
}

#[test]
fn wrong_arguments_and_a_port_in_use_are_named() {
    let (dir, server) = (TestDir::new(), on_board(".", NO_FOG));
    for (arguments, expected) in [
        ("predator 0 1 1".to_owned(), "PORT PREY_TEAMS"),
        ("predator 0 1 1 maybe false 2".to_owned(), "SHOW_SIDE is true or false"),
        ("predator 0 11 1 false false 2".to_owned(), "from 1 to 10"),
        ("cervi 4444".to_owned(), "no line protocol"),
        (format!("predator {} 1 1 false false 2 --web-port 0", server.line.unwrap().port()), "--port"),
        (format!("cervi --web-port {}", server.web.port()), "--web-port"),
    ] {
        dir.refuses(&format!("serve {arguments}"), &[expected]);
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_stops_the_server_with_a_result() {
    let mut server = on_board("..", &format!("{NO_FOG} --json"));
    server.ask("prey,0,m,w");
    Command::new("sh").args(["-c", &format!("kill -INT {}", server.process.id())]).status().unwrap();
    let report: serde_json::Value = serde_json::from_reader(server.process.stdout.take().unwrap()).unwrap();
    assert!(server.process.wait().unwrap().success());
    assert_eq!(report["players"][0]["name"], "m");
}

#[test]
#[ignore = "needs python3"]
fn the_manuals_python_client_catches_a_mouse() {
    let server = on_board("M....\n.....\n.....", "0 1 1 false false 2 -p prey=idle.lua");
    let (_, client) = blocks("docs/server.md").into_iter().find(|(words, _)| words == "python").unwrap();
    assert!(client.lines().count() <= 20);
    let script = server.dir.write("cat.py", client).path("cat.py");
    let output =
        Command::new("python3").arg(script).arg(server.line.unwrap().port().to_string()).output().unwrap();
    assert_mentions(&String::from_utf8_lossy(&output.stdout), &["Game over, predators win!"]);
}

#[test]
fn a_line_that_trips_up_the_protocols_script_stops_nobody_else() {
    let dir = TestDir::new();
    let script = std::fs::read_to_string(repository().join("scripts/predator/protocol.lua")).unwrap();
    let touchy =
        script.replace("function parse(line)", "function parse(line) assert(line ~= 'boo', 'startled')");
    dir.write("scripts/predator/protocol.lua", touchy);
    let server = Served::start(dir, &format!("predator {NO_FOG}"));
    assert_mentions(&server.ask("boo"), &["error: ", "startled"]);
    assert!(!server.ask("prey,0,7,a").contains("error"));
}
