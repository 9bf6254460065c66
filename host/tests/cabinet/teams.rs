//! Teams in games that have no sides.

use cabinet::installation::CATALOGUE;
use cabinet_engine::matches::{Audience, Match, Request};
use cabinet_engine::state::standing;
use cabinet_sdk::Seat;
use serde_json::json;

use crate::support::{IDLE, TestDir, assert_mentions, game, scores};

#[test]
fn the_round_ends_when_one_team_is_left_and_all_of_it_wins() {
    let dir = TestDir::new();
    dir.write("idle.lua", IDLE)
        .write("m.lua", "function on.tick(tick) game.kill{seat = ({1, 2, 4})[tick]} end");
    for name in ["cervi", "bomberman"] {
        let play = format!(
            "run {name} -p idle.lua,team=0 -p idle.lua,team=1 -p idle.lua,team=0 -p idle.lua,team=1 --mod m.lua"
        );
        let report = dir.json(&format!("{play} --record a.replay"));
        let round = &report["rounds"][0];
        assert_eq!(
            json!([round["ticks"], round["places"], round["winning_team"]]),
            json!([3, [1, 3, 1, 3], 0])
        );
        assert_eq!(scores(&report), [1.0, 0.0, 1.0, 0.0]);
        assert_eq!(dir.json("replay a.replay"), report);
        assert_mentions(&dir.run(&play).0, &["Team 0 won 1 round. Team 1 won 0 rounds."]);
    }
}

#[test]
fn team_mates_look_alike_and_a_pair_has_no_edge_in_points_over_one_alone() {
    let dir = TestDir::new();
    dir.write("m.lua", "function on.round_start(round) end_round(round == 1 and {1, 1, 2} or {2, 2, 1}) score.add(3, 0.1) end");
    for name in ["cervi", "bomberman"] {
        let players = ["rookie,team=1,count=2", "rookie,name=Solo"].map(|it| it.parse().unwrap()).into();
        let mods = vec![dir.path("m.lua")];
        let request = Request { players, mods, rounds: Some(2), ..Request::default() };
        let mut played =
            Match::new(request.plan(game(name), Audience::Headless, &*CATALOGUE).unwrap()).unwrap();
        played.start_round().unwrap();
        let [first, second, third] =
            [0, 1, 2].map(|index| played.state().status(Seat::from_index(index)).unwrap().color);
        assert!(first == second && first != third);
        assert_eq!(
            standing::round_title(played.state()).unwrap(),
            ("Team 1 wins the round".to_owned(), first)
        );
        played.start_round().unwrap();
        assert_eq!(standing::match_title(played.state()).unwrap().0, "Solo wins the match");
    }
}

#[test]
fn only_team_mates_share_the_radio() {
    let dir = TestDir::new();
    dir.write(
        "bot.lua",
        "function think(view) radio.send(1) if view.tick > 0 then print(#view.radio, view.me.team) end end",
    );
    let heard = dir.prints("run cervi -p bot.lua,team=3,count=2 -p bot.lua,count=2 --ticks 3");
    assert_eq!(heard, ["1\t3", "1\t3", "0\tnil", "0\tnil"]);
}

#[test]
fn without_friendly_fire_only_ones_own_flames_and_enemies_hurt() {
    let dir = TestDir::new();
    dir.write("row.txt", "1 9\nGN GN GN GN GN GN GN GN GN\n0 0\n0 1\n0 8\n0 2").write("idle.lua", IDLE);
    dir.write("drop.lua", "function think(view) return view.tick == 0 and 'bomb' end");
    let alive = |fourth: &str, rule: bool| {
        let table = format!("-p drop.lua,team=0 -p idle.lua,team=0 -p idle.lua,team=1 -p {fourth}");
        let lines = dir
            .trace(&format!("run bomberman --arena row.txt {table} --set friendly_fire={rule} --ticks 300"));
        json!([0, 1].map(|index| lines.last().unwrap()["view"]["players"][index]["alive"].clone()))
    };
    assert_eq!(alive("idle.lua,team=0", true), json!([false, false]));
    assert_eq!(alive("idle.lua,team=0", false), json!([false, true]));
    assert_eq!(alive("drop.lua,team=1", false), json!([false, false]));
}

#[test]
fn a_tournament_seats_an_entrant_as_a_team() {
    let dir = TestDir::new();
    dir.run("tournament cervi veteran random --seats 2v2 --matches 2 --seed 1 --out league");
    let report = dir.json("replay league/replays/000001.replay");
    let seated: Vec<_> =
        report["players"].as_array().unwrap().iter().map(|it| json!([it["name"], it["team"]])).collect();
    assert_eq!(json!(seated), json!([["random", 0], ["random", 0], ["veteran", 1], ["veteran", 1]]));
    dir.refuses("tournament predator veteran random --seats 2v2", &["has sides"]);
    dir.refuses("run cervi -p red=rookie -p rookie", &["no sides", "team=0"]);
}
