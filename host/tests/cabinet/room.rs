//! One room for the keyboard, gamepads and browsers. The page's own tests are in `host/web/test`.

use std::net::{Ipv4Addr, TcpListener};

use cabinet_room::controls::Key::{ArrowLeft, Digit1, Enter, Escape};
use serde_json::{Value, json};

use crate::launcher::Evening;
use crate::served::{Browser, Served};
use crate::support::{TestDir, assert_mentions};
use crate::xvfb::eventually;

/// The launcher, with its room open on loopback, and a browser that has joined.
fn party(dir: &TestDir) -> (Evening, Browser) {
    let (mut evening, address) =
        (Evening::at(dir), TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    evening.launcher.invite(std::net::IpAddr::from(Ipv4Addr::LOCALHOST), &[address.port()]).unwrap();
    let browser = Browser::open(address, json!({"type": "join", "name": "Ana"}));
    (evening, browser)
}

/// The window shares this thread, so it is kept going while another reads.
fn hear(
    evening: &mut Evening,
    browser: &mut Browser,
    kind: &str,
    is_wanted: impl Fn(&Value) -> bool + Send,
) -> Value {
    std::thread::scope(|scope| {
        let reader = scope.spawn(move || browser.until(kind, is_wanted));
        assert!(eventually(|| {
            evening.wait(1);
            reader.is_finished()
        }));
        reader.join().unwrap()
    })
}

#[test]
fn a_browser_and_the_keyboard_share_each_match_of_an_evening() {
    let dir = TestDir::new();
    dir.write("settings.yaml", "{last_game: cervi, setups: {cervi: {rules: {scoring.target: 1}}}}");
    let (mut evening, mut browser) = party(&dir);
    hear(&mut evening, &mut browser, "room", |room| room["stage"] == "choosing");
    assert_eq!(evening.keys(&[Enter, Digit1, Enter]).names()[..2], ["Player 1", "Ana"]);
    for _ in 0..40 {
        // The server drops a browser that stays silent, and this may take a while.
        evening.wait(10);
        browser.say(json!({"type": "ping", "at": 0}));
    }
    let room = hear(&mut evening, &mut browser, "room", |room| !room["standings"].is_null());
    let best = &room["standings"]["rows"][0];
    assert_eq!(best["wins"], u8::from(best["won"] == true));
    evening.keys(&[Escape, Escape, ArrowLeft, Enter]);
    hear(&mut evening, &mut browser, "game", |game| game["name"] == "bomberman");
    assert_eq!(evening.keys(&[Enter]).names()[..2], ["Player 1", "Ana"]);
    browser.say(json!({"type": "hold", "buttons": ["down"]}));
    assert!(eventually(|| evening.wait(1).match_().state().held()[1].0 == 2));
}

#[test]
fn only_the_host_chooses_and_only_by_name() {
    let dir = TestDir::new();
    dir.write("own.lua", "error('ran')");
    let server = Served::start(dir, "");
    let [mut host, mut guest] = ["Ana", "Ana"].map(|name| server.join(name, None).0);
    guest.say(json!({"type": "choose", "game": "predator"}));
    guest.say(json!({"type": "ready", "ready": true}));
    host.until("room", |room| room["people"][1]["ready"] == true);
    host.say(
        json!({"type": "choose", "game": "./x.so", "arena": "./own.lua", "mods": ["./own.lua", "maze"]}),
    );
    let room = guest.until("room", |room| room["setup"]["mods"] != json!([]));
    assert_eq!(
        json!([room["setup"]["mods"], room["setup"]["arena"], room["people"][1]["name"]]),
        json!([["maze"], "classic", "Ana 2"])
    );
}

#[test]
fn serve_refuses_each_flag_that_it_has_no_use_for() {
    for (flags, cause) in [
        ("--mod maze", "name a game"),
        ("--trust-library", "name a game"),
        ("--window --json", "prints no result"),
        ("--port 9001 --web-port 9002", "the same port"),
        ("cervi --port 9001 --web-port 9002", "the same port"),
        ("cervi --fair", "no line protocol"),
    ] {
        TestDir::new().refuses(&format!("serve {flags}"), &[cause]);
    }
}

#[test]
fn one_side_alone_waits_and_leaving_in_the_countdown_gives_no_points() {
    for (game, sides) in [("predator", [Some("prey"), Some("predator")]), ("cervi", [None; 2])] {
        let server = Served::start(TestDir::new(), &format!("{game} -p human"));
        let (mut first, _) = server.join("Ana", sides[0]);
        assert_eq!(first.next("table")["notice"], "Waiting for players");
        let (mut second, _) = server.join("Bo", sides[1]);
        first.until("table", |table| table["countdown"].is_number());
        second.say(json!({"type": "leave"}));
        let table = first.until("table", |table| table["players"][1].is_null());
        assert_eq!(json!([table["notice"], table["players"][0]["score"]]), json!(["Waiting for players", 0]));
    }
}

#[test]
fn a_name_that_cannot_be_seen_is_refused() {
    let server = Served::start(TestDir::new(), "cervi");
    for name in ["\u{200b}", "\u{200d} \u{feff}", "\u{3164}", "\u{2800}"] {
        let refusal = server.browser(json!({"type": "join", "name": name})).next("refused");
        assert_mentions(&refusal.to_string(), &["can't be seen"]);
    }
}
