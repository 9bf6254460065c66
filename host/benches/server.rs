//! Loads a real server over loopback: `cargo bench --workspace --bench server`.
#![allow(dead_code, reason = "the tests' helpers do more than this needs")]

#[path = "../tests/cabinet/served.rs"]
mod served;
#[path = "../tests/cabinet/support.rs"]
mod support;

use std::thread::scope;
use std::time::{Duration, Instant};

use serde_json::json;

use served::{Browser, Served};
use support::TestDir;

const CLIENTS: usize = 8;
const PIECES: usize = 30;
const REQUESTS_IN_A_BATCH: usize = 50_000;
const BATCHES: usize = 4;

fn main() {
    line_protocol();
    browsers();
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
        println!(
            "  after {total:6} requests: {rate:.0} a second, p99 {p99:.2?}, resident {}",
            resident(&server)
        );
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
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("unknown").trim().to_owned()
}
