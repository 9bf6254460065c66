//! A readable round of each game, so that a change of rules shows in review. The buttons are drawn
//! here, so a better bot changes nothing. Accept a change with `INSTA_UPDATE=always cargo test`.

use std::fmt::Write;

use cabinet_engine::plugin::{Events, Round};
use cabinet_sdk::description::RoundSetup;
use cabinet_sdk::{Buttons, Player, Rng, Seat};
use serde_json::{Value, json};

use crate::support::game;

struct Playthrough<'a> {
    game: &'a str,
    arena: &'a str,
    rules: Value,
    players: Vec<Player>,
    /// What a seat may hold; it chooses again every `stride` ticks.
    choices: &'a [&'a str],
    stride: u64,
}

impl Playthrough<'_> {
    fn text(self) -> String {
        let plugin = game(self.game);
        let rules = plugin.game.complete_rules(self.rules.as_object().unwrap()).unwrap();
        let mut text = format!("revision {}\nrules {}\n", plugin.info.revision, json!(rules));
        let seats = self.players.len();
        let setup = RoundSetup {
            seed: 1,
            rules,
            arena: self.arena.into(),
            players: self.players,
            ..RoundSetup::default()
        };
        let (mut round, mut rng) = (plugin.new_round(&setup).unwrap().0, Rng::new(1));
        let (mut held, mut tick) = (vec![Buttons::NONE; seats], 0);
        text += &view(&*round);
        while round.outcome().unwrap().is_none() {
            if tick % self.stride == 0 {
                write!(text, "\ntick {tick}").unwrap();
                for (seat, held) in
                    Seat::all().zip(&mut held).filter(|(seat, _)| round.is_alive(*seat).unwrap())
                {
                    let choice = rng.pick(self.choices).unwrap();
                    *held = choice.split('+').filter_map(|name| plugin.info.button(name)).collect();
                    let at = round.status(seat).unwrap().position.unwrap();
                    write!(text, " | {seat} at {:.2},{:.2} holds {choice}", at.x, at.y).unwrap();
                }
            }
            let mut events = Events::default();
            round.tick(&held, &mut events).unwrap();
            held.iter_mut().for_each(|held| *held = *held & !plugin.info.one_shot);
            tick += 1;
            events
                .iter()
                .for_each(|it| write!(text, "\n  {tick}: {}", it.unwrap().to_json().unwrap()).unwrap());
        }
        format!("{text}\n\nplaces {} after {tick} ticks\n{}", json!(round.outcome().unwrap()), view(&*round))
    }
}

/// The spectator's view, with a line for each item of a list.
fn view(round: &dyn Round) -> String {
    let view: Value = round.view(None).unwrap().decode().unwrap();
    let lines = view.as_object().unwrap().iter().map(|(key, value)| match value.as_array() {
        Some(items) => {
            format!("{key}:\n{}", items.iter().map(|item| format!("  {item}\n")).collect::<String>())
        }
        None => format!("{key}: {value}\n"),
    });
    lines.collect()
}

fn nameless(count: usize) -> Vec<Player> {
    vec![Player::default(); count]
}

#[test]
fn cervi() {
    let playthrough = Playthrough {
        game: "cervi",
        arena: "{width: 500, height: 400, walls: [{x: 250, y: 200, radius: 20}]}",
        rules: json!({}),
        players: nameless(4),
        choices: &["left", "right", "nothing", "nothing", "left+right"],
        stride: 20,
    };
    insta::assert_snapshot!(playthrough.text());
}

#[test]
fn bomberman() {
    let playthrough = Playthrough {
        game: "bomberman",
        arena: "5 7
            GN GK GN BB GN GS GN
            GI WN BN WN BP WN GI
            GN GP GN GL GN GB GN
            GI WN BP WN BN WN GI
            GN GS GN BB GN GK GN
            0 0
            4 6
            0 6
            4 0",
        rules: json!({}),
        players: nameless(4),
        choices: &["up", "down", "left", "right", "up+left", "down+right", "right+bomb", "nothing"],
        stride: 35,
    };
    insta::assert_snapshot!(playthrough.text());
}

#[test]
fn predator() {
    let sides = ["predator", "predator", "prey", "prey"];
    let playthrough = Playthrough {
        game: "predator",
        arena: ".....\n.#.#.\n.....",
        rules: json!({}),
        players: sides.map(|side| Player::named(side).on_side(side, 0)).into(),
        choices: &["up", "down", "left", "right", "nothing"],
        stride: 1,
    };
    insta::assert_snapshot!(playthrough.text());
}
