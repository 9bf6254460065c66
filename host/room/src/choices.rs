//! What can be chosen before a match, and how each choice steps through its values.

use std::sync::Arc;

use anyhow::{Context, Result};
use cabinet_engine::content::{Kind, Script};
use cabinet_engine::matches::{Loader, Match, MatchFile, Playable, Request, SeatRequest};
use cabinet_engine::plugin::Plugin;
use cabinet_engine::script::{Sandbox, SandboxConfig};
use cabinet_engine::state::standing::Team;
use cabinet_engine::wording::readable;
use cabinet_sdk::description::{Field, RuleValues};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::messages::Choice;

const SCORING: &str = "scoring.";
const MOST_TEAMS: usize = 4;

/// What was chosen before a game's last match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GameSetup {
    pub players: Vec<SeatRequest>,
    pub arena: Option<String>,
    pub mods: Vec<String>,
    pub rules: RuleValues,
}

pub struct Choices {
    pub game: Arc<Plugin>,
    /// The mode, which the setup adds to. It is empty for a game as it is.
    pub file: Arc<MatchFile>,
    pub setup: GameSetup,
    pub key_sets: usize,
    /// Whether bots play in the chairs that no person takes.
    pub with_bots: bool,
    /// The rules once the mods have had their say.
    pub(crate) in_force: RuleValues,
    /// The scoring's options, such as the length of a match, and then the game's rules.
    rules: Vec<Field>,
    /// What the mode sets, or else the game's `lobby.lua`.
    presets: RuleValues,
}

impl Choices {
    /// With no players yet, the default table is seated with a human in its first chair.
    pub fn new(playable: Playable, mut setup: GameSetup, key_sets: usize, loader: &dyn Loader) -> Self {
        let Playable { game, file } = playable;
        let mut rules: Vec<_> = scoring_options(&game, loader)
            .into_iter()
            .filter(|_| !file.is_modded())
            .chain(game.info.rules.clone())
            .collect();
        rules
            .iter_mut()
            .filter(|rule| rule.title.is_empty())
            .for_each(|rule| rule.title = readable(&rule.name));
        // What was remembered may be gone, and would have no row to turn it off on.
        let mods = game.content.names(Kind::Mod);
        setup.mods.retain(|name| mods.contains(name) && !file.mods().contains(name));
        setup.rules.retain(|name, _| rules.iter().any(|rule| rule.name == *name));
        let mut presets = match file.mode {
            Some(_) => RuleValues::new(),
            None => presets(&game).inspect_err(|error| game.system().warn(error)).unwrap_or_default(),
        };
        presets.extend(file.rules().map(|(name, value)| (name.clone(), value.clone())));
        let mut choices = Self {
            game,
            file,
            setup,
            key_sets,
            with_bots: true,
            in_force: RuleValues::new(),
            rules,
            presets,
        };
        if choices.setup.players.is_empty() {
            choices.setup.players = choices.usual_table();
            choices.join(1);
        }
        choices
    }

    /// The setup, with no table unless that was changed: the game's or the mode's own may be another next time.
    pub fn to_remember(&self, loader: &dyn Loader) -> GameSetup {
        let usual = Self::new(self.playable(), GameSetup::default(), self.key_sets, loader).setup.players;
        let players = if self.setup.players == usual { Vec::new() } else { self.setup.players.clone() };
        GameSetup { players, ..self.setup.clone() }
    }

    pub fn playable(&self) -> Playable {
        Playable { game: self.game.clone(), file: self.file.clone() }
    }

    /// Those that can be switched on or off, as against the mode's own.
    pub fn mods(&self) -> Vec<String> {
        let mut names = self.game.content.names(Kind::Mod);
        names.retain(|name| !self.file.names(Kind::Mod, name));
        names
    }

    fn usual_table(&self) -> Vec<SeatRequest> {
        self.file.table_of_bots(&self.game)
    }

    pub fn request(&self) -> Request {
        let GameSetup { players, arena, mods, rules } = self.setup.clone();
        let settings = self.presets.clone().into_iter().chain(rules).collect();
        let (arena, mods) = (arena.map(Into::into), mods.into_iter().map(Into::into).collect());
        Request { players, arena, mods, settings, ..Request::default() }
    }

    /// The key sets that are in use, in the order of their chairs.
    pub fn keyboard(&self) -> Vec<usize> {
        self.setup.players.iter().filter_map(|chair| chair.keys).collect()
    }

    /// Has humans with these key sets sit at the keyboard, and no others.
    pub fn seat_keyboard(&mut self, key_sets: &[usize]) {
        let usual = self.usual_table();
        let is_leaving =
            |chair: &SeatRequest| chair.is_human() && !chair.keys.is_some_and(|it| key_sets.contains(&it));
        for (chair, usual) in
            self.setup.players.iter_mut().zip(usual.iter().cycle()).filter(|(it, _)| is_leaving(it))
        {
            (chair.who, chair.keys, chair.set) = (usual.who.clone(), None, usual.set.clone());
        }
        key_sets.iter().for_each(|&keys| self.join(keys));
    }

    /// Takes what a host in a browser has chosen, as far as it is on offer.
    pub fn take(&mut self, Choice { arena, mods, bots, teams, options, .. }: Choice) {
        let (arenas, all_mods) = (self.game.content.names(Kind::Arena), self.mods());
        self.setup.arena = arena.filter(|name| arenas.contains(name)).or(self.setup.arena.take());
        if let Some(mods) = mods {
            self.setup.mods = all_mods.into_iter().filter(|name| mods.contains(name)).collect();
        }
        self.with_bots = bots.unwrap_or(self.with_bots);
        if let Some(count) = teams.filter(|count| self.team_counts().contains(count)) {
            self.deal_teams(count);
        }
        for (name, value) in options {
            if self.scoring_options().any(|option| option.name == name) {
                self.setup.rules.insert(name, value.into());
            }
        }
    }

    /// Those that are whole numbers, such as the length of a match.
    pub fn scoring_options(&self) -> impl Iterator<Item = &Field> {
        self.rules.iter().filter(|rule| rule.name.starts_with(SCORING) && rule.default.is_u64())
    }

    /// Seats a human with this key set, from 1, in a chair that the mode has for one, in place of the first bot, or else in a new chair.
    pub fn join(&mut self, keys: usize) {
        if self.is_taken(keys) || keys > self.key_sets {
            return;
        }
        if self.setup.players.iter().all(SeatRequest::is_human) {
            self.step_count(1);
        }
        let meant = self.file.table(&self.game);
        let free = self.setup.players.iter_mut().enumerate().filter(|(_, chair)| !chair.is_human());
        if let Some((_, chair)) =
            free.min_by_key(|(index, _)| !meant.get(*index).is_some_and(SeatRequest::is_human))
        {
            chair.give_to(SeatRequest::HUMAN, Some(keys));
        }
    }

    pub fn step_count(&mut self, by: i32) {
        let (teams, info, players) = (self.teams(), &self.game.info, &mut self.setup.players);
        if by < 0 && players.len() > self.game.fewest_players().into() {
            players.pop();
        } else if by > 0 && players.len() < info.max_seats.into() {
            let table = self.file.table_of_bots(&self.game);
            let usual = table.into_iter().cycle().nth(players.len()).unwrap_or_default();
            players.push(SeatRequest { team: (players.len() as u8).checked_rem(teams), ..usual });
        }
    }

    /// Goes through a human with each free key set, and then the bots.
    pub fn step_who(&mut self, index: usize, by: i32) {
        let now = (self.setup.players[index].who.clone(), self.setup.players[index].keys);
        let free = (1..=self.key_sets).filter(|&keys| Some(keys) == now.1 || !self.is_taken(keys));
        let humans = free.map(|keys| (SeatRequest::HUMAN.into(), Some(keys)));
        let bots = self.game.content.names(Kind::Bot).into_iter().map(|name| (name.into(), None));
        let (next, chair) = (stepped(humans.chain(bots).collect(), now, by), &mut self.setup.players[index]);
        chair.give_to(next.0, next.1);
    }

    pub fn step_team(&mut self, index: usize, by: i32, teams: Vec<Team>) {
        let chair = &mut self.setup.players[index];
        let next = stepped(teams, Team { side: chair.side.clone(), number: chair.team.unwrap_or(0) }, by);
        (chair.side, chair.team) = (next.side, Some(next.number));
    }

    /// How many teams there are in a game without sides; 0 when it is everybody for themselves.
    pub fn teams(&self) -> u8 {
        let highest = self.setup.players.iter().filter_map(|chair| chair.team).max();
        highest.filter(|_| self.game.info.sides.is_empty()).map_or(0, |team| team.max(1).saturating_add(1))
    }

    /// What [`teams`](Self::teams) can be; nothing in a game that has no such choice.
    pub fn team_counts(&self) -> Vec<u8> {
        let most = self.setup.players.len().min(MOST_TEAMS) as u8;
        if self.game.info.teams { std::iter::once(0).chain(2..=most).collect() } else { Vec::new() }
    }

    /// Deals the chairs out to so many teams in turn.
    pub fn deal_teams(&mut self, count: u8) {
        (0u8..).zip(&mut self.setup.players).for_each(|(index, chair)| chair.team = index.checked_rem(count));
    }

    pub fn arena(&self) -> String {
        self.setup.arena.as_deref().or(self.file.arena()).unwrap_or(&self.game.info.default_arena).to_owned()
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

    /// The value that a match would be played with.
    pub fn rule<'a>(&'a self, rule: &'a Field) -> &'a Value {
        [&self.setup.rules, &self.presets, &self.in_force]
            .iter()
            .find_map(|it| it.get(&rule.name))
            .unwrap_or(&rule.default)
    }

    /// A rule that is back at what it would be anyway is forgotten, so that mods can set it again.
    pub fn step_rule(&mut self, rule: &Field, by: i32) {
        let value = match self.rule(rule) {
            Value::Bool(is_on) => Value::Bool(!is_on),
            Value::Number(number) => stepped_number(rule, number.as_f64().unwrap_or_default(), by),
            other => {
                stepped(rule.choices.iter().map(|word| word.as_str().into()).collect(), other.clone(), by)
            }
        };
        let usual = self.presets.get(&rule.name).unwrap_or(&rule.default);
        let is_usual = value == *usual || (value.is_number() && value.as_f64() == usual.as_f64());
        if is_usual && self.setup.rules.contains_key(&rule.name) {
            self.setup.rules.remove(&rule.name);
        } else {
            self.setup.rules.insert(rule.name.clone(), value);
        }
    }

    pub fn is_taken(&self, keys: usize) -> bool {
        self.setup.players.iter().any(|chair| chair.keys == Some(keys))
    }
}

fn presets(game: &Plugin) -> Result<RuleValues> {
    let Some(script) = game.content.game_script("lobby")? else { return Ok(RuleValues::new()) };
    let sandbox = Sandbox::new(&script, &SandboxConfig::plain(&script))?;
    let returned: Value = sandbox.data(&sandbox.run_main()?)?;
    let rules = returned["rules"].as_object().cloned();
    rules.with_context(|| format!("{}: it must return {{ rules = {{ NAME = VALUE }} }}", sandbox.label()))
}

/// With a scoring that doesn't load there are none, and the lobby shows why.
fn scoring_options(game: &Arc<Plugin>, loader: &dyn Loader) -> Vec<Field> {
    let scoring = game.content.game_script("scoring").ok().flatten();
    let field = |(name, default): (String, Value)| {
        let mut field = Field::default();
        (field.name, field.default, field.min) = (format!("{SCORING}{name}"), default, Some(0.0));
        field.title = readable(&format!("match {name}"));
        field.meaning = scoring.as_ref().map_or("", Script::summary).to_owned();
        field
    };
    Match::declared_options(game, None, loader).unwrap_or_default().into_iter().map(field).collect()
}

/// The option before or after `now`, going round; the first if `now` is none of them.
pub fn stepped<T: PartialEq>(mut options: Vec<T>, now: T, by: i32) -> T {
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
