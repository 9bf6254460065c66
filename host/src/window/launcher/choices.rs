//! What can be chosen before a match, and how each choice steps through its values.

use std::sync::Arc;

use cabinet_engine::content::{Kind, Script};
use cabinet_engine::matches::{Match, Request, SeatRequest};
use cabinet_engine::plugin::Plugin;
use cabinet_sdk::description::Field;
use serde_json::Value;

use crate::window::settings::GameSetup;

const TEAMS: u8 = 10;

pub struct Choices {
    pub game: Arc<Plugin>,
    pub setup: GameSetup,
    pub key_sets: usize,
    /// The scoring's options, such as the length of a match, and then the game's rules.
    rules: Vec<Field>,
}

impl Choices {
    /// With no players yet, the default table is seated with a human in its first chair.
    pub fn new(game: Arc<Plugin>, mut setup: GameSetup, key_sets: usize) -> Self {
        let rules: Vec<_> = scoring_options(&game).into_iter().chain(game.info.rules.clone()).collect();
        // What was remembered may be gone, and would have no row to turn it off on.
        let mods = game.content.names(Kind::Mod);
        setup.mods.retain(|name| mods.contains(name));
        setup.rules.retain(|name, _| rules.iter().any(|rule| rule.name == *name));
        let mut choices = Self { game, setup, key_sets, rules };
        if choices.setup.players.is_empty() {
            choices.setup.players = SeatRequest::default_table(&choices.game);
            choices.join(1);
        }
        choices
    }

    pub fn request(&self) -> Request {
        let GameSetup { players, arena, mods, rules } = self.setup.clone();
        Request { players, arena, mods, settings: rules.into_iter().collect(), ..Request::default() }
    }

    /// Seats a human with this key set, from 1, in place of the first bot or else in a new chair.
    pub fn join(&mut self, keys: usize) {
        if self.is_taken(keys) || keys > self.key_sets {
            return;
        }
        if self.setup.players.iter().all(SeatRequest::is_human) {
            self.step_count(1);
        }
        if let Some(chair) = self.setup.players.iter_mut().find(|chair| !chair.is_human()) {
            (chair.who, chair.keys) = (SeatRequest::HUMAN.to_owned(), Some(keys));
        }
    }

    pub fn step_count(&mut self, by: i32) {
        let (info, players) = (&self.game.info, &mut self.setup.players);
        if by < 0 && players.len() > self.game.fewest_players().into() {
            players.pop();
        } else if by > 0 && players.len() < info.max_seats.into() {
            let table = SeatRequest::default_table(&self.game);
            players.push(table.into_iter().cycle().nth(players.len()).unwrap_or_default());
        }
    }

    /// Goes through a human with each free key set, and then the bots.
    pub fn step_who(&mut self, index: usize, by: i32) {
        let now = (self.setup.players[index].who.clone(), self.setup.players[index].keys);
        let free = (1..=self.key_sets).filter(|&keys| Some(keys) == now.1 || !self.is_taken(keys));
        let humans = free.map(|keys| (SeatRequest::HUMAN.to_owned(), Some(keys)));
        let bots = self.game.content.names(Kind::Bot).into_iter().map(|name| (name, None));
        let (next, chair) = (stepped(humans.chain(bots).collect(), now, by), &mut self.setup.players[index]);
        (chair.who, chair.keys) = next;
    }

    pub fn step_team(&mut self, index: usize, by: i32) {
        let teams = (0..TEAMS)
            .flat_map(|team| self.game.info.sides.iter().map(move |side| (Some(side.clone()), team)));
        let chair = &mut self.setup.players[index];
        let (side, team) = stepped(teams.collect(), (chair.side.clone(), chair.team.unwrap_or(0)), by);
        (chair.side, chair.team) = (side, Some(team));
    }

    pub fn arena(&self) -> String {
        self.setup.arena.clone().unwrap_or_else(|| self.game.info.default_arena.clone())
    }

    pub fn step_arena(&mut self, by: i32) {
        self.setup.arena = Some(stepped(self.game.content.names(Kind::Arena), self.arena(), by));
    }

    pub fn toggle_mod(&mut self, name: &str) {
        match self.setup.mods.iter().position(|chosen| chosen == name) {
            Some(index) => _ = self.setup.mods.remove(index),
            None => self.setup.mods.push(name.to_owned()),
        }
    }

    /// The rules that have a value to step through.
    pub fn rules(&self) -> impl Iterator<Item = &Field> {
        self.rules
            .iter()
            .filter(|rule| rule.default.is_number() || rule.default.is_boolean() || !rule.choices.is_empty())
    }

    pub fn rule<'a>(&'a self, rule: &'a Field) -> &'a Value {
        self.setup.rules.get(&rule.name).unwrap_or(&rule.default)
    }

    /// A rule that is back at its default is forgotten, so that mods can set it again.
    pub fn step_rule(&mut self, rule: &Field, by: i32) {
        let value = match self.rule(rule) {
            Value::Bool(is_on) => Value::Bool(!is_on),
            Value::Number(number) => stepped_number(rule, number.as_f64().unwrap_or_default(), by),
            other => {
                stepped(rule.choices.iter().map(|word| word.as_str().into()).collect(), other.clone(), by)
            }
        };
        if value == rule.default || (value.is_number() && value.as_f64() == rule.default.as_f64()) {
            self.setup.rules.remove(&rule.name);
        } else {
            self.setup.rules.insert(rule.name.clone(), value);
        }
    }

    pub fn is_taken(&self, keys: usize) -> bool {
        self.setup.players.iter().any(|chair| chair.keys == Some(keys))
    }
}

/// With a scoring that doesn't load there are none, and the lobby shows why.
fn scoring_options(game: &Arc<Plugin>) -> Vec<Field> {
    let scoring = game.content.game_script("scoring").ok().flatten();
    let field = |(name, default): (String, Value)| {
        let mut field = Field::default();
        (field.name, field.default, field.min) = (format!("scoring.{name}"), default, Some(0.0));
        field.meaning = scoring.as_ref().map_or("", Script::summary).to_owned();
        field
    };
    Match::declared_options(game, None).unwrap_or_default().into_iter().map(field).collect()
}

/// The option before or after `now`, going round; the first if `now` is none of them.
fn stepped<T: PartialEq>(mut options: Vec<T>, now: T, by: i32) -> T {
    match options.iter().position(|option| *option == now) {
        Some(index) => options.swap_remove((index as i32 + by).rem_euclid(options.len() as i32) as usize),
        None => options.into_iter().next().unwrap_or(now),
    }
}

/// Steps by a round number that suits the rule's default, and never past the default itself.
fn stepped_number(rule: &Field, now: f64, by: i32) -> Value {
    let is_share = rule.kind != "integer" && rule.max.is_some_and(|max| max <= 1.0);
    let default = rule.default.as_f64().unwrap_or_default();
    let step = if is_share { 0.1 } else { 10f64.powf((default.abs() / 3.0).max(1.0).log10().floor()) };
    let next = (((now / step).round() + f64::from(by)) * step * 10.0).round() / 10.0;
    let next = if (now - default) * (next - default) < 0.0 { default } else { next };
    let next = next.max(rule.min.unwrap_or(f64::MIN)).min(rule.max.unwrap_or(f64::MAX));
    if next.fract() == 0.0 { (next as i64).into() } else { next.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stepping_away_from_any_default_and_back_comes_to_it_again() {
        for default in [0.25, 3.0, 35.0, 2500.0] {
            let mut rule = Field::default();
            rule.default = default.into();
            let step = |now: &f64, by| stepped_number(&rule, *now, by).as_f64();
            let mut way_back = std::iter::successors(step(&default, 1), |now| step(now, -1));
            assert!(way_back.by_ref().take(4).any(|value| value == default), "{default}");
        }
    }
}
