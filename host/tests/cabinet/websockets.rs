//! The server's side of browser play, over real sockets.

use std::io::Read;

use serde_json::{Value, json};
use tungstenite::Message;
use tungstenite::client::IntoClientRequest;

use crate::served::{Served, connect};
use crate::support::{IDLE, TestDir, assert_mentions};

fn serve(arguments: &str) -> Served {
    Served::start(TestDir::new(), arguments)
}

fn names(table: &Value) -> Vec<&str> {
    table["players"].as_array().unwrap().iter().map(|player| player["name"].as_str().unwrap()).collect()
}

#[test]
fn the_page_and_the_games_description_are_served_and_nothing_else() {
    let server = serve("cervi");
    assert_mentions(&server.request("GET /", ""), &["200 OK", "text/html", "default-src 'self'"]);
    assert_mentions(&server.request("GET /game.json", ""), &["\"title\":\"Cervi\"", "\"left\":[\"KeyN\"]"]);
    assert_mentions(&server.request("GET /../package.json", ""), &["404"]);
}

#[test]
fn people_take_the_bots_chairs_and_a_latecomer_watches_until_the_next_round() {
    let server = serve("cervi --set min_speed=300 --set max_speed=300");
    let (mut first, _) = server.join("<b>Ana</b>", None);
    let table = first.until("table", |table| table["countdown"].is_null());
    assert_eq!(names(&table), ["<b>Ana</b>", "veteran", "rookie", "rookie"]);
    let (mut late, _) = server.join("", None);
    assert_eq!(late.next("you")["seat"], json!(null));
    assert!(!late.picture().is_empty());
    late.until("you", |you| you["seat"] == 2);
    assert_eq!(names(&late.next("table")), ["<b>Ana</b>", "Player 2", "rookie", "rookie"]);
}

#[test]
fn a_round_waits_for_enough_players() {
    let server = serve("cervi -p human -p human");
    let (mut first, _) = server.join("Ana", None);
    assert_eq!(first.next("table")["notice"], "Waiting for players");
    let _second = server.join("Bo", None);
    assert_eq!(names(&first.until("table", |table| table["countdown"].is_number())), ["Ana", "Bo"]);
}

#[test]
fn browsers_sockets_bots_and_mods_share_a_round_and_a_tap_is_one_move() {
    let dir = TestDir::new();
    dir.write("idle.lua", IDLE).write("row.txt", "C#..........");
    dir.write(
        "hello.lua",
        "function on.round_start() every(0.2, function() banner(#players .. ' here') end) end",
    );
    let server =
        Served::start(dir, "predator --arena row.txt -p predator=idle.lua --mod hello.lua --set radius=0");
    server.ask("prey,0,sock,look");
    let (mut browser, _) = server.join("web", Some("predator"));
    browser.until("table", |table| table["banner"]["text"] == "3 here");
    let before = server.ask("prey,0,sock,look");
    assert_mentions(&before, &["10idle|", "00sock|", "10web|"]);
    let button = if before.contains("10web|,") { "right" } else { "left" };
    browser.say(json!({"type": "hold", "buttons": [button, "no such button"]}));
    browser.say(json!({"type": "hold", "buttons": []}));
    let serial = browser.next("table")["banner"]["serial"].as_u64();
    browser.until("table", |table| table["banner"]["serial"].as_u64() > serial.map(|serial| serial + 8));
    assert_eq!(
        server.ask("prey,0,sock,look").find("10web|").unwrap().abs_diff(before.find("10web|").unwrap()),
        1
    );
}

#[test]
fn a_seat_obeys_only_its_token_which_brings_it_back() {
    let server = serve("predator");
    let (mut first, token) = server.join("Ana", Some("prey"));
    let seat = first.next("you")["seat"].take();
    let mut second = server.browser(json!({"type": "resume", "token": token}));
    assert_eq!(second.next("you")["seat"], seat);
    assert_mentions(&first.next("refused").to_string(), &["another window"]);
    drop(second);
    let mut third = server.browser(json!({"type": "resume", "token": token}));
    assert_eq!(third.next("you")["seat"], seat);
    third.say(json!({"type": "leave"}));
    third.next("refused");
    server.browser(json!({"type": "resume", "token": token})).next("refused");
}

#[test]
fn only_the_printed_link_sees_through_the_fog() {
    let pictures = |board: &str| {
        let dir = TestDir::new();
        dir.write("idle.lua", IDLE).write("board.txt", board);
        let server = Served::start(
            dir,
            "predator --arena board.txt -p predator=idle.lua -p predator=idle.lua --set radius=1 --set max_moves=0",
        );
        server.browser(json!({"type": "watch", "key": "guess"})).next("refused");
        let own = server.join("Ana", Some("prey")).0.picture();
        (own, server.browser(json!({"type": "watch", "key": server.watch_key})).picture())
    };
    let (one, other) = (pictures("CC.######M"), pictures("C.C######M"));
    assert_eq!(one.0, other.0);
    assert_ne!(one.1, other.1);
}

#[test]
fn bad_joins_are_refused_with_their_cause() {
    let (predator, cervi) = (serve("predator --set prey_teams=1"), serve("cervi -p rookie,count=8"));
    for (server, hello, cause) in [
        (&predator, json!({"type": "join", "name": "", "side": "dog"}), "unknown side"),
        (&predator, json!({"type": "join", "name": "", "side": "prey", "team": 4}), "team 4"),
        (&predator, json!({"type": "dance"}), "not a greeting"),
        (&cervi, json!({"type": "join", "name": "ninth"}), "full"),
    ] {
        assert_mentions(&server.browser(hello).next("refused").to_string(), &[cause]);
    }
}

#[test]
fn a_foreign_origin_is_refused() {
    let server = serve("cervi");
    for (origin, is_welcome) in [
        (format!("http://{}", server.web), true),
        ("http://elsewhere.example".into(), false),
        ("null".into(), false),
    ] {
        let mut request = format!("ws://{}/ws", server.web).into_client_request().unwrap();
        request.headers_mut().insert("origin", origin.parse().unwrap());
        assert_eq!(tungstenite::client(request, connect(server.web)).is_ok(), is_welcome, "{origin}");
    }
}

#[test]
fn a_flood_or_an_oversized_message_ends_the_connection() {
    let server = serve("cervi");
    for messages in [vec![json!({"type": "seen"}).to_string(); 2000], vec!["x".repeat(2000)]] {
        let (mut browser, _) = server.join("Ana", None);
        let _ = messages.into_iter().try_for_each(|text| browser.0.send(Message::text(text)).ok());
        assert!((0..500).any(|_| browser.0.read().is_err()));
    }
}

#[test]
fn a_slow_reader_gets_four_pictures_and_then_the_newest() {
    let server = serve("cervi");
    let mut watcher = server.browser(json!({"type": "watch", "key": server.watch_key}));
    let messages = std::iter::repeat_with(|| watcher.0.read().unwrap());
    let mut pings = 0;
    let in_four_seconds = messages.take_while(|message| {
        pings += usize::from(message.is_ping());
        pings < 5
    });
    assert_eq!(in_four_seconds.filter(Message::is_binary).count(), 4);
    watcher.say(json!({"type": "seen"}));
    assert!(!watcher.picture().is_empty());
}

#[test]
fn silence_ends_a_connection_and_idleness_a_seat() {
    let server = serve("predator --idle 1");
    let (mut silent, (mut idle, _)) = (connect(server.web), server.join("Ana", None));
    assert_mentions(&idle.next("refused").to_string(), &["idle"]);
    assert!(silent.read_to_end(&mut Vec::new()).is_ok());
}

#[test]
fn a_set_number_of_ticks_plays_out_like_run() {
    let table = "cervi -p veteran -p rookie --seed 1 --ticks 40";
    assert_eq!(
        TestDir::new().json(&format!("serve {table} --web-port 0")),
        TestDir::new().json(&format!("run {table}"))
    );
}

#[test]
fn a_mod_may_score_for_somebody_who_has_left() {
    let dir = TestDir::new();
    dir.write(
        "my.lua",
        "function on.round_start() every(0.05, function()
        if #players == 3 then full = true banner('three') end
        if full and #players == 2 then score.add(3, 1) banner('left with ' .. score.get(3), 3) end end) end",
    );
    dir.write("idle.lua", IDLE);
    let server = Served::start(dir, "predator -p predator=idle.lua,count=2 --mod my.lua");
    let mut watcher = server.browser(json!({"type": "watch", "key": server.watch_key}));
    let (mut guest, _) = server.join("Ana", None);
    guest.until("table", |table| table["banner"]["text"] == "three");
    guest.say(json!({"type": "leave"}));
    watcher.until("table", |table| {
        table["banner"]["text"].as_str().is_some_and(|text| text.starts_with("left with"))
    });
}

#[test]
fn a_server_with_nobody_on_it_plays_no_tick() {
    let server = serve("cervi --trace trace.jsonl");
    std::thread::sleep(std::time::Duration::from_secs(2));
    assert_eq!(server.dir.read("trace.jsonl"), "");
}

#[test]
fn a_bots_faults_and_places_stay_its_own_when_a_guest_moves_it() {
    let dir = TestDir::new();
    dir.write("scripts/cervi/bots/rookie.lua", "function think() error('no') end");
    dir.write(
        "brief.lua",
        "function on.round_start() after(0.05, function() end_round {4, 3, 2, 1} end) end",
    );
    let mut server = Served::start(dir, "cervi --mod brief.lua --rounds 2 --json --record served.replay");
    let mut watcher = server.browser(json!({"type": "watch", "key": server.watch_key}));
    watcher.until("table", |table| table["notice"].is_string());
    let _guests = ["A", "B", "C"].map(|name| server.join(name, None));
    let report: Value = serde_json::from_reader(server.process.stdout.take().unwrap()).unwrap();
    let faulted = report["faults"].as_array().unwrap().iter().map(|fault| &fault["seat"]);
    assert!(faulted.eq([4, 4].iter()), "{report}");
    assert_eq!(report["rounds"][0]["places"], json!([null, null, null, 1]));
}
