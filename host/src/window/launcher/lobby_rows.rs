//! The lobby's menu: a row for each choice and each player, and what to say of it.

use std::collections::HashSet;
use std::path::Path;

use cabinet_engine::content::Kind;
use cabinet_engine::matches::{Match, SeatRequest, find_bot};
use cabinet_engine::state::standing::Team;
use cabinet_room::messages::HandOver;
use cabinet_sdk::Seat;
use serde_json::Value;

use crate::installation::CATALOGUE;
use crate::window::menu::Row;
use crate::window::{Controls, Key, invitation, keys};
use cabinet_engine::wording::readable;
use cabinet_room::{Lobby, Member, MemberId, Room, SeatOwner};

/// Nobody can join by these, so a set that has them is chosen on a seat's row.
pub const MENU_KEYS: [Key; 4] = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];

#[derive(Clone)]
pub enum Item {
    Start,
    Arena,
    Count,
    Bots,
    Teams,
    Who(usize),
    Team(usize),
    Member(MemberId),
    HandOver(HandOver),
    Invite,
    Keys,
    Mod(String),
    Rule(usize),
    Reset,
}

pub struct Rows<'a> {
    pub lobby: &'a Lobby,
    pub controls: &'a Controls,
    pub room: &'a Room,
    pub down: &'a HashSet<Key>,
    pub is_inviting: bool,
}

impl Rows<'_> {
    pub fn all(&self) -> Vec<Row<Item>> {
        let (lobby, choices) = (self.lobby, &self.lobby.choices);
        let mut rows = vec![Row::new(Item::Start, "Start")];
        if !choices.game.info.default_arena.is_empty() {
            rows.push(Row::new(Item::Arena, "Arena").with_value(choices.arena()));
        }
        rows.push(Row::new(Item::Count, "Chairs").with_value(choices.setup.players.len()));
        if self.is_inviting || !self.room.members.is_empty() || !choices.with_bots {
            rows.push(Row::new(Item::Bots, "Bots fill them").with_value(worded(&choices.with_bots.into())));
        }
        for (seat, owner) in Seat::all().zip(&lobby.owners) {
            let chip = Some((seat.number(), lobby.color_of(seat)));
            match *owner {
                SeatOwner::Member(id) => {
                    rows.extend(self.room.member(id).map(|it| Row { chip, ..member_row(it) }))
                }
                SeatOwner::Chair(index) => {
                    let Some(chair) = choices.setup.players.get(index) else { continue };
                    rows.push(Row { chip, ..self.chair_row(index, chair) });
                    let number = chair.team.or(chair.side.as_ref().map(|_| 0));
                    let team = number.map(|number| Team { side: chair.side.clone(), number });
                    rows.extend(team.map(|team| Row::new(Item::Team(index), "").with_value(team)));
                }
            }
        }
        for member in self.room.members.iter().filter(|member| lobby.seat_of(member.id).is_none()) {
            rows.push(member_row(member).with_value(if member.is_away() {
                "away"
            } else {
                "waits for a seat"
            }));
        }
        for hand_over in self.room.possible_hand_overs() {
            rows.push(Row::new(Item::HandOver(hand_over), invitation::hand_over_label(self.room, hand_over)));
        }
        if !choices.team_counts().is_empty() {
            let count =
                if choices.teams() == 0 { worded(&false.into()) } else { choices.teams().to_string() };
            rows.push(Row::new(Item::Teams, "Teams").with_value(count));
        }
        rows.extend((!self.is_inviting).then(|| Row::new(Item::Invite, "Invite friends")));
        rows.push(Row::new(Item::Keys, "Change or test the keys"));
        for name in choices.mods() {
            let is_on = choices.setup.mods.contains(&name).into();
            rows.push(
                Row::new(Item::Mod(name.clone()), format!("Mod: {}", readable(&name)))
                    .with_value(worded(&is_on)),
            );
        }
        for (index, rule) in choices.rules().enumerate() {
            rows.push(Row::new(Item::Rule(index), &rule.title).with_value(worded(choices.rule(rule))));
        }
        rows.push(Row::new(Item::Reset, "Back to the defaults"));
        rows
    }

    pub fn help(&self, item: &Item) -> String {
        let (choices, game) = (&self.lobby.choices, &self.lobby.choices.game);
        let goal = self.lobby.preview.as_ref().map(Match::goal).unwrap_or_default();
        match item {
            Item::Mod(name) => match game.content.script(Kind::Mod, name, Path::new("")) {
                Ok(script) => script.summary().to_owned(),
                Err(error) => format!("{error:#}"),
            },
            Item::Who(index) if !choices.setup.players[*index].is_human() => {
                let bot = find_bot(game, &choices.setup.players[*index], Path::new(""), &*CATALOGUE);
                bot.map(|bot| bot.summary().to_owned()).unwrap_or_default()
            }
            Item::Rule(index) => match choices.rules().nth(*index) {
                Some(rule) if choices.scoring_options().any(|it| it.name == rule.name) => {
                    format!("{goal}\n{}", rule.meaning)
                }
                rule => rule.map(|rule| rule.meaning.replace('`', "")).unwrap_or_default(),
            },
            Item::Team(_) => "The team of the seat above.".to_owned(),
            Item::Teams => "Team-mates share a colour, and win or lose together.".to_owned(),
            Item::Bots => "Whether bots play in the chairs that nobody takes.".to_owned(),
            Item::Member(_) => {
                "Delete sends them out of the room, and so does Select on their gamepad.".to_owned()
            }
            Item::HandOver(_) => {
                "For somebody who has come back on another browser: they get their name and wins again."
                    .to_owned()
            }
            Item::Invite => "Lets phones and laptops on this network join, by a QR code.".to_owned(),
            _ => format!("{goal}\n{}", self.how_to_join()),
        }
    }

    fn how_to_join(&self) -> String {
        let (choices, controls) = (&self.lobby.choices, self.controls);
        let sets = (1..).zip(&controls.sets).filter(|(number, set)| {
            !choices.is_taken(*number) && !set.iter().all(|(key, _)| MENU_KEYS.contains(key))
        });
        let sets: Vec<_> = sets
            .map(|(_, set)| keys::legend(set.iter().map(|(key, _)| *key)).replace(' ', "\u{a0}"))
            .collect();
        let buttons = choices.game.info.buttons.join(", ");
        match sets.is_empty() {
            true => "To join, press a button on a gamepad.".to_owned(),
            false => format!(
                "To join, press a gamepad's button or your own keys ({buttons}): {}",
                sets.join("  |  ")
            ),
        }
    }

    fn chair_row(&self, index: usize, chair: &SeatRequest) -> Row<Item> {
        let set = chair.keys.and_then(|number| self.controls.sets.get(number.wrapping_sub(1)));
        let (label, value) = match set {
            Some(set) => ("Keyboard", keys::legend(set.iter().map(|(key, _)| *key))),
            None if chair.is_human() => ("Keyboard", "any free keys".to_owned()),
            None => ("Bot", chair.who.file_stem().unwrap_or_default().display().to_string()),
        };
        let is_lit = set.is_some_and(|set| set.iter().any(|(key, _)| self.down.contains(key)));
        Row { is_lit, ..Row::new(Item::Who(index), label).with_value(value) }
    }
}

fn member_row(member: &Member) -> Row<Item> {
    let value = match Team::of(&member.player) {
        _ if member.is_away() => "away".to_owned(),
        Some(team) => team.to_string(),
        None => if member.is_pad() { "gamepad" } else { "browser" }.to_owned(),
    };
    Row {
        is_lit: member.is_ready,
        ..Row::new(Item::Member(member.id), &member.player.name).with_value(value)
    }
}

fn worded(value: &Value) -> String {
    match value {
        Value::Bool(is_on) => if *is_on { "on" } else { "off" }.to_owned(),
        Value::String(word) => word.replace('_', " "),
        Value::Null => "none".to_owned(),
        other => other.as_f64().unwrap_or_default().to_string(),
    }
}
