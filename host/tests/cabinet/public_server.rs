//! A server that faces the internet, as its proxy sees it.

use serde_json::json;
use tungstenite::client::IntoClientRequest;

use crate::served::{Browser, Served, connect};
use crate::support::{TestDir, assert_mentions};

const ORIGIN: &str = "https://play.example.org";

fn serve(dir: TestDir, arguments: &str) -> Served {
    Served::with_no_line_port(dir, &format!("{arguments} --public {ORIGIN}/cabinet"))
}

fn join(server: &Served, path: &str, name: &str) -> Browser {
    Browser::in_room(server.web, path, json!({"type": "join", "name": name}))
}

fn lets_in(server: &Served, path: &str, origin: &str) -> bool {
    let mut request = format!("ws://{}{path}ws", server.web).into_client_request().unwrap();
    request.headers_mut().insert("origin", origin.parse().unwrap());
    tungstenite::client(request, connect(server.web)).is_ok()
}

#[test]
fn only_the_secret_link_on_the_public_page_leads_in_and_the_host_can_renew_it() {
    for game in ["predator", ""] {
        let server = serve(TestDir::new(), game);
        let path = server.link.strip_prefix(ORIGIN).unwrap();
        assert_eq!(server.line, None);
        // A proxy may take its own part off.
        for path in [path, path.strip_prefix("/cabinet").unwrap()] {
            assert_mentions(&server.request(&format!("GET {path}game.json"), ""), &["200 OK"]);
            assert!(lets_in(&server, path, ORIGIN));
        }
        assert!(
            !lets_in(&server, path, "http://play.example.org")
                && !lets_in(&server, path, &format!("http://{}", server.web))
        );
        for guess in ["/", "/cabinet/", "/cabinet/0/", &path.replace("t/", "t/0")] {
            assert!(!lets_in(&server, guess, ORIGIN));
            assert_mentions(&server.request(&format!("GET {guess}game.json"), ""), &["404"]);
        }

        let mut host = join(&server, path, "Ana");
        let key = host.next("room")["key"].take();
        let mut guest = join(&server, path, "Bo");
        guest.say(json!({"type": "renew_link"}));
        guest.say(json!({"type": "leave"}));
        guest.next("refused");
        assert!(lets_in(&server, path, ORIGIN));
        let mut lurker = Browser(
            tungstenite::client(format!("ws://{}{path}ws", server.web), connect(server.web)).unwrap().0,
        );
        host.say(json!({"type": "renew_link"}));
        let key = host.until("room", |room| room["key"] != key)["key"].take();
        lurker.say(json!({"type": "join", "name": "Bo"}));
        assert_eq!(lurker.next("refused")["message"], "The host has renewed the link.");
        assert!(
            !lets_in(&server, path, ORIGIN)
                && lets_in(&server, &format!("/{}/", key.as_str().unwrap()), ORIGIN)
        );
    }
}

#[test]
fn visitors_open_rooms_of_their_own_within_the_limits() {
    let server = serve(TestDir::new(), "--rooms 12");
    let open =
        |address: &str| server.open_room(&format!("origin: {ORIGIN}\r\nx-forwarded-for: {address}\r\n"));
    assert_mentions(&server.open_room("origin: https://example.com\r\n").unwrap_err(), &["403"]);
    let paths = Vec::from_iter((0..10).map(|it| open(&format!("192.0.2.{it}, 192.0.2.99")).unwrap()));
    assert_mentions(&open("192.0.2.99").unwrap_err(), &["429", "from your address"]);
    assert!(open("192.0.2.1").is_ok() && open("192.0.2.2").is_ok());
    assert_mentions(&open("192.0.2.3").unwrap_err(), &["429", "All rooms are taken"]);
    let mut people = [(0, "Ana"), (1, "Bo")].map(|(room, name)| (join(&server, &paths[room], name), name));
    for (browser, name) in &mut people {
        let people = browser.next("room")["people"].take();
        assert_eq!((people[0]["name"].as_str(), people.get(1)), (Some(*name), None));
    }
}

#[test]
fn a_room_that_fails_leaves_the_others_playing() {
    let dir = TestDir::new();
    dir.write(
        "picky.lua",
        "function on.tick() for _, it in ipairs(players) do assert(it.name ~= 'Bo') end end",
    );
    let server = serve(dir, "bomberman --rooms 2 --mod picky.lua");
    let [mut ana, mut bo] = ["Ana", "Bo"].map(|name| join(&server, &server.open_room("").unwrap(), name));
    assert_eq!(bo.next("refused")["reason"], "stopped");
    let start = ana.until("you", |you| you["at"].is_array())["at"].take();
    ana.say(json!({"type": "hold", "buttons": ["right"]}));
    ana.until("you", |you| you["at"] != start);
    while server.open_room("").is_err() {
        std::thread::yield_now();
    }
}
