//! The room's loop, with no socket and no clock.

use std::time::Duration;

use cabinet::installation::CATALOGUE;
use cabinet_engine::System;
use cabinet_engine::matches::{Audience, Match, Request};
use cabinet_room::messages::{Arrival, Message, Snapshot};
use cabinet_room::{Lobby, LocalPlayers, PageControls, Room, RoomSettings, ServedRoom};
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};

#[derive(Debug)]
struct NoClock;

impl System for NoClock {
    fn random_bits(&self) -> u64 {
        rand::random()
    }
}

struct Evening(ServedRoom);

/// Dropping it closes the tab.
struct Tab {
    token: String,
    feed: watch::Receiver<Snapshot>,
}

impl Tab {
    fn news(&self, index: usize) -> Value {
        serde_json::from_str(&self.feed.borrow().texts[index]).unwrap()
    }

    fn room(&self) -> Value {
        self.news(1)
    }

    fn table(&self) -> Value {
        self.news(2)
    }

    fn you(&self) -> Value {
        self.news(3)
    }

    fn close(self) -> String {
        self.token
    }

    /// One value of each person.
    fn people(&self, key: &str) -> Value {
        self.room()["people"].as_array().unwrap().iter().map(|person| person[key].clone()).collect()
    }
}

impl Evening {
    fn room(idle: Option<Duration>) -> Room {
        Room::new(&NoClock, &*CATALOGUE, RoomSettings { seed: Some(1), idle, ..RoomSettings::default() })
    }

    fn with_lobby(game: &str, idle: Option<Duration>) -> Self {
        let mut room = Self::room(idle);
        let games = vec![CATALOGUE.find(game).unwrap().into(), CATALOGUE.playable("reef".as_ref()).unwrap()];
        let lobby = Lobby::of_games(games, Box::new(|_| PageControls::default()), &mut room).unwrap();
        Self(ServedRoom::with_lobby(room, lobby))
    }

    fn with_bomberman() -> Self {
        let request = Request { seed: Some(1), ..Request::default() };
        let plan = request.plan(CATALOGUE.find("bomberman").unwrap(), Audience::Remote, &*CATALOGUE).unwrap();
        let match_ = Match::new(plan).unwrap();
        Self(ServedRoom::with_match(Self::room(None), match_, &PageControls::default(), false, None).unwrap())
    }

    /// Ana, who hosts, and Bo, with no bots.
    fn for_two(game: &str) -> (Self, [Tab; 2]) {
        let mut evening = Self::with_lobby(game, None);
        let tabs = ["Ana", "Bo"].map(|name| evening.join(name));
        evening.say(&tabs[0], json!({"type": "choose", "bots": false}));
        (evening, tabs)
    }

    fn start(&mut self, tabs: &[&Tab]) {
        tabs.iter().for_each(|tab| self.say(tab, json!({"type": "ready", "ready": true})));
        self.wait(1);
        assert_eq!(tabs[0].room()["stage"], "match");
    }

    fn step(&mut self) {
        self.0.step(Duration::from_millis(250), LocalPlayers::default()).unwrap();
    }

    fn wait(&mut self, seconds: u32) {
        (0..4 * seconds).for_each(|_| self.step());
    }

    fn greet(&mut self, hello: Value) -> anyhow::Result<Tab> {
        let ((sender, feed), (reply, mut answer)) = (watch::channel(Snapshot::default()), oneshot::channel());
        let arrival = Arrival { hello: serde_json::from_value(hello).unwrap(), feed: sender, reply };
        self.0.room.door().inbox.send(Message::Hello(arrival)).unwrap();
        self.step();
        Ok(Tab { token: answer.try_recv().unwrap()?.unwrap(), feed })
    }

    fn join(&mut self, name: &str) -> Tab {
        self.greet(json!({"type": "join", "name": name})).unwrap()
    }

    fn resume(&mut self, token: &str) -> anyhow::Result<Tab> {
        self.greet(json!({"type": "resume", "token": token}))
    }

    fn say(&mut self, tab: &Tab, request: Value) {
        let (token, request) = (tab.token.clone(), serde_json::from_value(request).unwrap());
        self.0.room.door().inbox.send(Message::Request { token, request }).unwrap();
        self.step();
    }

    fn ticks(&self) -> u64 {
        self.0.match_().unwrap().state().ticks()
    }
}

#[test]
fn a_deserted_match_waits_a_while_and_then_newcomers_get_the_lobby() {
    let (mut evening, tabs) = Evening::for_two("bomberman");
    evening.start(&tabs.each_ref());
    evening.wait(4);
    let ([token, _], ticks) = (tabs.map(Tab::close), evening.ticks());
    evening.wait(8);
    let ana = evening.resume(&token).unwrap();
    assert_eq!((evening.ticks(), &ana.you()["seat"]), (ticks, &json!(1)));
    drop(ana);
    let cy = evening.join("Cy");
    evening.wait(9);
    assert_eq!(cy.you()["seat"], Value::Null);
    evening.wait(2);
    assert_eq!(
        json!([cy.room()["stage"], cy.room()["host"], cy.people("seat")]),
        json!(["lobby", cy.you()["id"], [null, null, 1]])
    );
}

#[test]
fn those_who_have_gone_hold_no_side_and_no_office() {
    let mut evening = Evening::with_lobby("predator", None);
    let tokens = ["A", "B", "C", "D"].map(|name| evening.join(name)).map(Tab::close);
    evening.wait(11);
    let [eve, _fay] = ["Eve", "Fay"].map(|name| evening.join(name));
    let sides = eve.people("side");
    assert_eq!(json!([sides[4], sides[5], eve.room()["hand_overs"]]), json!([sides[0], sides[1], []]));
    assert_eq!(evening.resume(&tokens[0]).unwrap().room()["host"], eve.you()["id"]);
}

#[test]
fn at_an_open_table_the_next_group_gets_a_new_match() {
    for have_left in [false, true] {
        let mut evening = Evening::with_bomberman();
        let tabs = ["Ana", "Bo"].map(|name| evening.join(name));
        evening.wait(5);
        tabs.iter().filter(|_| have_left).for_each(|tab| evening.say(tab, json!({"type": "leave"})));
        drop(tabs);
        evening.wait(11);
        let [cy, _di] = ["Cy", "Di"].map(|name| evening.join(name));
        assert_eq!(
            json!([cy.people("name"), cy.people("seat"), evening.ticks()]),
            json!([["Cy", "Di"], [1, 2], 0])
        );
        assert_eq!(cy.table()["round"], 1);
    }
}

#[test]
fn only_the_host_ends_a_match_or_sends_somebody_out() {
    let (mut evening, [ana, bo]) = Evening::for_two("bomberman");
    evening.start(&[&ana, &bo]);
    evening.say(&bo, json!({"type": "end"}));
    evening.say(&bo, json!({"type": "dismiss", "id": ana.you()["id"]}));
    assert_eq!(json!([bo.room()["stage"], bo.people("name")]), json!(["match", ["Ana", "Bo"]]));
    evening.say(&ana, json!({"type": "end"}));
    evening.step();
    assert_eq!(json!([bo.room()["stage"], bo.room()["standings"]]), json!(["lobby", null]));
    evening.say(&ana, json!({"type": "dismiss", "id": bo.you()["id"]}));
    assert_eq!(bo.feed.borrow().farewell.as_ref().unwrap().reason, "dismissed");
    assert!(evening.resume(&bo.token).is_err());
}

#[test]
fn a_name_gives_no_seat_back_but_the_host_can() {
    let (mut evening, [ana, bo]) = Evening::for_two("bomberman");
    evening.start(&[&ana, &bo]);
    evening.wait(15);
    let (from, lost) = (bo.you()["id"].clone(), bo.close());
    let again = evening.join("Bo");
    assert_eq!(json!([ana.people("name"), ana.people("seat")]), json!([["Ana", "Bo", "Bo 2"], [1, 2, null]]));
    let hand_over = json!({"type": "hand_over", "from": from, "to": again.you()["id"]});
    assert_eq!(ana.room()["hand_overs"], json!([{"from": from, "to": again.you()["id"]}]));
    evening.say(&again, hand_over.clone());
    assert_eq!(again.you()["seat"], Value::Null);
    evening.say(&ana, hand_over);
    assert_eq!(json!([ana.people("name"), again.you()["seat"]]), json!([["Ana", "Bo"], 2]));
    assert!(evening.resume(&lost).is_err() && evening.resume(&again.token).is_ok());
}

#[test]
fn wins_stay_with_the_person_and_not_the_name() {
    let (mut evening, [ana, bo]) = Evening::for_two("cervi");
    evening.say(&ana, json!({"type": "choose", "options": {"scoring.target": 1}}));
    evening.start(&[&ana, &bo]);
    evening.say(&ana, json!({"type": "hold", "buttons": ["left"]}));
    evening.wait(20);
    assert_eq!(ana.people("wins"), json!([0, 1]));
    evening.say(&bo, json!({"type": "leave"}));
    let _namesake = evening.join("Bo");
    assert_eq!(json!([ana.people("name"), ana.people("wins")]), json!([["Ana", "Bo"], [0, 0]]));
}

#[test]
fn a_place_at_a_full_table_is_kept_for_twenty_seconds_from_the_cut() {
    let mut evening = Evening::with_bomberman();
    let most = evening.0.match_().unwrap().plan().plugin.info.max_seats;
    let mut tabs: Vec<_> = (0..most).map(|_| evening.join("")).collect();
    evening.wait(25);
    tabs.pop();
    evening.wait(19);
    assert!(evening.greet(json!({"type": "join", "name": "Cy"})).is_err());
    evening.wait(1);
    evening.join("Cy");
}

#[test]
fn a_reload_in_the_lobby_changes_nothing() {
    let (mut evening, [ana, bo]) = Evening::for_two("predator");
    evening.say(&ana, json!({"type": "choose", "bots": true}));
    evening.say(&ana, json!({"type": "side", "side": "prey", "team": 0}));
    evening.say(&bo, json!({"type": "ready", "ready": true}));
    let (before, token) = (ana.room(), ana.close());
    evening.wait(5);
    assert_eq!(
        json!([bo.room()["stage"], bo.room()["host"], bo.room()["setup"]]),
        json!(["lobby", before["host"], before["setup"]])
    );
    let ana = evening.resume(&token).unwrap();
    assert_eq!(ana.room(), before);
    drop(ana);
    evening.wait(11);
    assert_eq!(bo.room()["stage"], "match", "nobody waits for ever");
}

#[test]
fn the_last_rival_leaving_ends_the_round_and_the_lobby_says_why() {
    for game in ["bomberman", "cervi", "predator"] {
        let (mut evening, [ana, bo]) = Evening::for_two(game);
        evening.say(&bo, json!({"type": "side", "side": "prey", "team": 0}));
        evening.start(&[&ana, &bo]);
        evening.wait(2);
        evening.step();
        evening.say(&bo, json!({"type": "leave"}));
        assert!(ana.table()["notice"].as_str().unwrap().contains("win"), "{game}: {}", ana.table());
        evening.wait(4);
        assert_eq!(ana.room()["stage"], "lobby");
        assert!(ana.room()["trouble"].is_string() || ana.room()["standings"].is_object());
    }
}

#[test]
fn the_idle_give_up_their_place_in_a_match_but_not_in_the_lobby() {
    let mut evening = Evening::with_lobby("bomberman", Some(Duration::from_secs(2)));
    let ana = evening.join("Ana");
    evening.wait(5);
    evening.start(&[&ana]);
    evening.wait(5);
    assert!(ana.feed.borrow().farewell.as_ref().unwrap().message.contains("idle"));
}

#[test]
fn people_take_the_chairs_of_a_mode_that_the_host_chooses() {
    let mut evening = Evening::with_lobby("bomberman", None);
    let [ana, bo] = ["Ana", "Bo"].map(|name| evening.join(name));
    evening.say(&ana, json!({"type": "choose", "game": "predator:reef"}));
    let cy = evening.join("Cy");
    assert_eq!(ana.people("side"), json!(["prey", "prey", "predator"]));
    evening.start(&[&ana, &bo, &cy]);
    assert_eq!(ana.table()["players"].as_array().unwrap().len(), 6);
}

#[test]
fn a_button_waits_for_its_tick_but_not_for_long_and_never_changes_the_past() {
    // How many quarters of a second pass before the piece has moved.
    let waited = [-50, 30, 1 << 40].map(|ahead| {
        let (mut evening, tabs) = Evening::for_two("bomberman");
        evening.start(&tabs.each_ref());
        evening.wait(5);
        let (start, tick) = (tabs[0].you()["at"].clone(), evening.ticks().saturating_add_signed(ahead));
        evening.say(&tabs[0], json!({"type": "hold", "buttons": ["right"], "tick": tick}));
        (0..9).take_while(|_| tabs[0].you()["at"] == start && (evening.step(), true).1).count()
    });
    assert_eq!(waited, [0, 1, 2]);
}

#[test]
fn a_visitors_room_closes_once_it_has_been_empty_for_a_while() {
    let mut evening = Evening::with_lobby("cervi", None);
    evening.0.room.settings.closes_after = Some(Duration::from_secs(10));
    let ana = evening.join("Ana");
    evening.wait(20);
    drop(ana);
    evening.wait(8);
    assert!(!evening.0.room.is_closed());
    evening.wait(3);
    assert!(evening.0.room.is_closed());
}

#[test]
fn a_bots_win_is_not_its_namesakes_too() {
    let players = ["rookie", "rookie", "rookie"].map(|it| it.parse().unwrap()).to_vec();
    let request = Request { players, seed: Some(1), rounds: Some(1), ..Request::default() };
    let plan = request.plan(CATALOGUE.find("cervi").unwrap(), Audience::Remote, &*CATALOGUE).unwrap();
    let (room, match_) = (Evening::room(None), Match::new(plan).unwrap());
    let mut evening =
        Evening(ServedRoom::with_match(room, match_, &PageControls::default(), false, None).unwrap());
    for _ in 0..2000 {
        if evening.0.room.tally.last_match.is_none() {
            evening.step();
        }
    }
    let rows = &evening.0.room.tally.last_match.as_ref().unwrap().rows;
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row.matches_won)), [1, 0, 0]);
}
