//! Players who come and go during a match.

use cabinet::installation::CATALOGUE;
use cabinet_engine::matches::{Audience, Driver, Match, Phase, Request, SeatPlan};
use cabinet_engine::replay::{Recording, Timeline, verify};
use cabinet_engine::report::Report;
use cabinet_sdk::{Buttons, Player, Rng, Seat};
use cabinet_system::files::open_replay;
use cabinet_system::files::output;
use serde_json::{Value, json};

use crate::served::Served;
use crate::support::{TestDir, game};

/// Has seat 1 win each round at once, or whoever has the lowest seat.
const LOWEST_WINS: &str = "function on.round_start() after(0, function()
    local places = {}
    for index, player in ipairs(players) do places[player.seat] = index end
    end_round(places)
  end) end";

struct Evening {
    match_: Match,
    dir: TestDir,
}

impl Evening {
    fn of(name: &str, mod_text: &str) -> Self {
        let dir = TestDir::new();
        let mods = vec![dir.write("my.lua", mod_text).path("my.lua")];
        let request = Request { mods, seed: Some(1), ..Request::default() };
        let mut match_ =
            Match::new(request.plan(game(name), Audience::Remote, &*CATALOGUE).unwrap()).unwrap();
        match_.record_to(output(&dir.path("a.replay")).unwrap()).unwrap();
        Self { match_, dir }
    }

    fn join(&mut self, player: Player) -> Seat {
        self.match_.join(SeatPlan { player, driver: Driver::Human { keys: None } }).unwrap().unwrap()
    }

    fn play_round(&mut self) {
        self.match_.step().unwrap();
        while self.match_.phase() == Phase::Playing {
            self.match_.tick().unwrap();
        }
    }

    fn recording(&self) -> Recording {
        open_replay(&self.dir.path("a.replay"), |header| CATALOGUE.recorded(header)).unwrap()
    }

    /// Each player's name, score and rounds won, which the replay must agree with.
    fn result(&mut self) -> Value {
        let report: Report = self.match_.finish().unwrap();
        assert_eq!(verify(&self.recording()).unwrap(), report);
        report
            .players
            .iter()
            .enumerate()
            .map(|(at, it)| json!([it.player.name, it.score, report.wins(at)]))
            .collect()
    }
}

#[test]
fn the_others_keep_their_seats_and_colours_when_the_first_leaves() {
    let server = Served::start(TestDir::new(), "bomberman -p human");
    let mut browsers = ["A", "B", "C", "D"].map(|name| server.join(name, None).0);
    let players = |table: &Value| table["players"].as_array().unwrap().clone();
    let before = players(&browsers[3].until("table", |table| players(table).len() == 4));
    browsers[0].say(json!({"type": "leave"}));
    browsers[3].until("table", |table| players(table).len() == 3);
    let _newcomer = server.join("E", None);
    let after = players(&browsers[3].until("table", |table| players(table).len() == 4));
    assert_eq!((&after[0]["name"], &after[1..]), (&json!("E"), &before[1..]));
}

#[test]
fn a_seat_stays_empty_from_round_to_round_in_every_game() {
    for name in ["cervi", "bomberman", "predator"] {
        let mut evening = Evening::of(name, LOWEST_WINS);
        for (who, side) in [("A", "prey"), ("B", "predator"), ("C", "predator")] {
            let player = Player::named(who);
            evening.join(if name == "predator" { player.on_side(side, 0) } else { player });
        }
        evening.match_.leave(Seat::FIRST).unwrap();
        (0..2).for_each(|_| evening.play_round());
        assert!(!evening.match_.state().round().unwrap().is_alive(Seat::FIRST).unwrap());
        let rounds = evening.match_.finish().unwrap().rounds;
        assert_eq!(json!([rounds[1].ticks, rounds[1].places]), json!([1, [null, 1, 2]]), "{name}");
        assert_eq!(verify(&evening.recording()).unwrap().rounds, rounds);
    }
}

#[test]
fn a_streak_does_not_go_with_the_seat() {
    let mut evening = Evening::of("cervi", LOWEST_WINS);
    let [first, _] = ["A", "B"].map(|name| evening.join(Player::named(name)));
    (0..2).for_each(|_| evening.play_round());
    evening.match_.leave(first).unwrap();
    assert_eq!(evening.join(Player::named("C")), first);
    evening.play_round();
    assert_eq!(evening.result(), json!([["C", 1, 1], ["B", 0, 0], ["A", 2, 2]]));
}

#[test]
fn rounds_won_stay_with_each_player_and_leaving_is_no_death() {
    let mut evening = Evening::of("predator", "rules.max_moves = 2");
    for (name, side) in [("mouse", "prey"), ("other", "prey"), ("cat", "predator")] {
        evening.join(Player::named(name).on_side(side, 0));
    }
    evening.play_round();
    (0..2).try_for_each(|_| evening.match_.step()).unwrap();
    evening.match_.leave(Seat::FIRST).unwrap();
    assert_eq!(evening.join(Player::named("late").on_side("predator", 0)), Seat::FIRST);
    evening.match_.leave(Seat::from_index(2)).unwrap();
    evening.play_round();
    assert_eq!(evening.result(), json!([["late", 0, 0], ["other", 6, 2], ["cat", 0, 0], ["mouse", 3, 1]]));
    assert_eq!(Timeline::load(&evening.recording(), 1).unwrap().deaths, []);
}

#[test]
fn mods_hear_who_comes_and_goes_and_of_each_round_once() {
    let dir = TestDir::new();
    dir.write(
        "my.lua",
        "local heard = {}
         local function note(what) return function(number)
           heard[#heard + 1] = what .. number
           banner(table.concat(heard, ' '))
         end end
         on.setup, on.round_start, on.join, on.leave = note 's', note 'r', note 'j', note 'l'
         function on_join() end",
    );
    let server = Served::start(dir, "predator -p predator=rookie --mod my.lua");
    let (mut browser, _) = server.join("Ana", None);
    assert_eq!(browser.next("table")["banner"]["text"], "j2 s1 r1");
    browser.until("table", |table| table["countdown"].is_null());
    let (mut other, _) = server.join("Bo", None);
    browser.until("table", |table| table["banner"]["text"] == "j2 s1 r1 j3");
    other.say(json!({"type": "leave"}));
    browser.until("table", |table| table["banner"]["text"] == "j2 s1 r1 j3 l3");
}

#[test]
fn a_mod_that_counts_its_players_from_one_survives_an_empty_seat() {
    let mut evening = Evening::of(
        "cervi",
        "function on.round_start()
           for seat = 1, #players do game.set_speed { seat = seat, speed = 50 } end
           end_round { 2, 1 }
         end",
    );
    let [first, ..] = ["A", "B", "C"].map(|name| evening.join(Player::named(name)));
    evening.match_.leave(first).unwrap();
    evening.play_round();
    assert_eq!(evening.result(), json!([["A", 0, 0], ["B", 0, 0], ["C", 1, 1]]));
}

/// Scores at every turn, between rounds too, and has a say in buttons and in when rounds end.
const MEDDLER: &str = "
    function on.join(seat) score.add(seat, 0.5) end
    function on.leave(seat) score.add(seat, -1) end
    function on.round_start() after(math.random() * 3, function()
      local places = {}
      for _, player in ipairs(players) do places[player.seat] = math.random(3) end
      if #players > 0 then end_round(places) end
    end) end
    function on.buttons(seat, held)
      if math.random(20) == 1 then score.add(seat, 1) end
      if math.random(4) == 1 then return { 'left' } end
      return held
    end";

#[test]
fn whoever_comes_and_goes_a_replay_gives_the_live_result() {
    for (seed, name) in (0..90).zip(["cervi", "bomberman", "predator"].into_iter().cycle()) {
        let (mut chance, mut evening) = (Rng::new(seed), Evening::of(name, ["", MEDDLER][seed as usize % 2]));
        let mut rounds = 0;
        while rounds < 6 && evening.match_.phase() != Phase::Over {
            let seated: Vec<_> = evening.match_.state().seats().iter().map(|it| it.seat).collect();
            let (is_playing, somebody) =
                (evening.match_.phase() == Phase::Playing, seated.get(chance.below(seated.len().max(1))));
            match (chance.below(10), somebody) {
                (0..=2, _) | (_, None) => {
                    let player = Player::named(["Ana", "Bo", "Cy"][chance.below(3)]);
                    let side = ["prey", "predator"][chance.below(2)];
                    let player = if name == "predator" { player.on_side(side, 0) } else { player };
                    _ = evening
                        .match_
                        .join(SeatPlan { player, driver: Driver::Human { keys: None } })
                        .unwrap();
                }
                (3 | 4, Some(&seat)) => evening.match_.leave(seat).unwrap(),
                (5, _) if chance.chance(0.5) => evening.match_.clear_round(),
                (5, _) => evening.match_.cut_round().unwrap(),
                (6 | 7, Some(&seat)) if is_playing => {
                    evening.match_.hold(seat, Buttons::nth(chance.below(2))).unwrap();
                    for _ in 0..chance.below(200) {
                        if evening.match_.phase() == Phase::Playing {
                            evening.match_.tick().unwrap();
                        }
                    }
                }
                _ => rounds += usize::from(evening.match_.start_round().is_ok()),
            }
        }
        if chance.chance(0.5) {
            let first = evening.match_.state().seats().iter().next().map(|it| it.seat);
            first.into_iter().for_each(|seat| evening.match_.leave(seat).unwrap());
        }
        let live = evening.match_.finish().unwrap();
        assert_eq!(
            verify(&evening.recording()).map_err(|error| format!("{error:#}")),
            Ok(live),
            "seed {seed}"
        );
    }
}
