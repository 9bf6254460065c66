//! Loads a real server over loopback: `cargo bench --workspace --bench server [rooms]`.
#![allow(dead_code, reason = "the tests' helpers do more than this needs")]

#[path = "../tests/cabinet/served.rs"]
mod served;
#[path = "../tests/cabinet/support.rs"]
mod support;

use std::path::Path;
use std::thread::scope;
use std::time::{Duration, Instant};

use serde_json::json;

use served::{Browser, Served};
use support::TestDir;

const CLIENTS: usize = 8;
const PIECES: usize = 30;
const REQUESTS_IN_A_BATCH: usize = 50_000;
const BATCHES: usize = 4;
const ROOMS: usize = 50;

fn main() {
    if !std::env::args().any(|it| it == "rooms") {
        line_protocol();
        browsers();
    }
    ["bomberman --arena colosseum", "cervi", "predator", "snake"].into_iter().for_each(rooms);
}

/// Only cats play, so that the round never ends and every reply is a map.
fn line_protocol() {
    let server = Served::start(TestDir::new(), "predator 0 1 1 false false 2");
    println!("{PIECES} pieces, {CLIENTS} clients, one connection a request");
    for batch in 1..=BATCHES {
        let started = Instant::now();
        let timed = |request: usize| {
            let (line, sent) = (
                format!("predator,0,{},{}", request % PIECES, ["w", "a", "s", "d"][request / 7 % 4]),
                Instant::now(),
            );
            assert!(server.ask(&line).ends_with(';'));
            sent.elapsed()
        };
        let mut times = in_parallel(0..CLIENTS, |client| {
            (client..REQUESTS_IN_A_BATCH).step_by(CLIENTS).map(timed).collect::<Vec<_>>()
        })
        .concat();
        let rate = times.len() as f64 / started.elapsed().as_secs_f64();
        times.sort();
        let (total, p99) = (batch * REQUESTS_IN_A_BATCH, times[times.len() * 99 / 100]);
        println!("  after {total:6} requests: {rate:.0} a second, p99 {p99:.2?}, peak {}", resident(&server));
    }
}

/// Every worm is alive and moving for as long as is measured.
fn browsers() {
    const SPAN: Duration = Duration::from_secs(5);
    let starts = (0..CLIENTS).map(|row| format!("{{x:~10,y:~{},degrees:~0,speed:~120}}", 30 + 50 * row));
    let server = Served::start(
        TestDir::new(),
        &format!("cervi --set starts=[{}]", starts.collect::<Vec<_>>().join(",")),
    );
    let joined: Vec<Browser> = (0..CLIENTS).map(|_| server.join("", None).0).collect();
    let rates = in_parallel(joined, |mut browser| {
        browser.until("table", |table| table["countdown"].is_null());
        (0..4).for_each(|_| browser.say(json!({"type": "seen"})));
        let (started, mut pictures, mut bytes) = (Instant::now(), 0.0, 0.0);
        while started.elapsed() < SPAN {
            let message = browser.0.read().unwrap();
            bytes += message.len() as f64;
            if message.is_binary() {
                pictures += 1.0;
                browser.say(json!({"type": "seen"}));
            }
        }
        (pictures / SPAN.as_secs_f64(), bytes / SPAN.as_secs_f64() / 1000.0)
    });
    let (fewest, most) =
        rates.iter().fold((f64::MAX, 0.0), |(fewest, most), rate| (rate.0.min(fewest), rate.1.max(most)));
    println!(
        "{CLIENTS} WebSockets playing Cervi: at least {fewest:.1} pictures a second each, at most {most:.0} kB/s"
    );
}

/// Full rooms of pages that predict, and change their buttons five times a second. It needs the web engine.
fn rooms(game: &str) {
    const SPAN: Duration = Duration::from_secs(15);
    let (dir, web) = (TestDir::new(), Path::new(env!("CARGO_BIN_EXE_cabinet")).with_file_name("../web"));
    for name in ["build.txt", "predictor.js", "site/engine.bin"] {
        dir.write(
            &format!("home/web/{name}"),
            std::fs::read(web.join(name)).expect("build the web engine first"),
        );
    }
    let server = Served::with_no_line_port(dir, &format!("{game} --rooms {ROOMS}"));
    let paths = Vec::from_iter((0..ROOMS).map(|_| server.open_room("").unwrap()));
    let seen = in_parallel(0..ROOMS * CLIENTS, |index| {
        // A page gets pictures until it asks for updates, and not all come in the same instant.
        std::thread::sleep(Duration::from_millis(10) * index as u32);
        let side = (game == "predator").then_some(["predator", "prey"][index % 2]);
        let mut browser = Browser::in_room(
            server.web,
            &paths[index / CLIENTS],
            json!({"type": "join", "name": "", "side": side}),
        );
        browser.say(json!({"type": "updates", "wanted": true}));
        assert_eq!(browser.next("room")["engine"], true, "build the web engine again");
        let (started, mut bytes, mut turn) = (Instant::now(), 0, 0);
        let (mut offset, mut before, mut delays) = (f64::MAX, 0.0, Vec::new());
        while started.elapsed() < SPAN {
            let (message, now) = (browser.0.read().unwrap().into_data(), started.elapsed().as_secs_f64());
            bytes += message.len();
            if std::mem::replace(&mut turn, (5.0 * now) as usize) != turn {
                let button = ["left", "right", "up", "down"][(index + turn * turn / 3) % 4];
                browser.say(json!({"type": "hold", "buttons": [button]}));
            }
            if !message.starts_with(b"{") {
                browser.say(json!({"type": "seen"}));
            }
            if message.starts_with(&[0, 0]) {
                let [time, rate] =
                    [4, 12].map(|at| f64::from_le_bytes(message[at..at + 8].try_into().unwrap()));
                if rate == 0.0 || time < std::mem::replace(&mut before, time) {
                    offset = f64::MAX;
                } else {
                    // By the round's earliest update, when was this one due?
                    offset = offset.min(now - time / rate);
                    delays.push(now - time / rate - offset);
                }
            }
        }
        (delays, bytes as f64 / SPAN.as_secs_f64() / 1000.0)
    });
    let mut delays = Vec::from_iter(seen.iter().flat_map(|(delays, _)| delays).map(|it| 1000.0 * it));
    delays.sort_by(f64::total_cmp);
    let (median, p99) = (delays[delays.len() / 2], delays[delays.len() * 99 / 100]);
    let most = seen.iter().map(|(_, rate)| *rate).fold(0.0, f64::max);
    println!(
        "{ROOMS} rooms of {CLIENTS}, {game}: ticks arrive {median:.0} ms late, p99 {p99:.0}; at most {most:.1} kB/s; peak {}",
        resident(&server)
    );
}

fn in_parallel<I: Send, O: Send>(
    inputs: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> O + Sync,
) -> Vec<O> {
    scope(|scope| {
        let threads: Vec<_> = inputs.into_iter().map(|input| scope.spawn(|| work(input))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn resident(server: &Served) -> String {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().to_owned()
}
