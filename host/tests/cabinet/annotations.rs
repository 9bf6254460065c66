//! `scripts/types/` against what the games really send.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use cabinet::installation::CATALOGUE;
use cabinet_engine::matches::{Audience, Match, Request};
use cabinet_engine::plugin::{Packed, Plugin};
use cabinet_sdk::Seat;
use cabinet_sdk::description::Field;
use serde_json::{Value, json};

use crate::support::{TestDir, repository};

/// The type of each alias, and of each field of each class. An optional field's type ends in `?`.
struct Annotations {
    classes: BTreeMap<String, BTreeMap<String, String>>,
    aliases: BTreeMap<String, String>,
}

impl Annotations {
    fn read(file: &str) -> Self {
        let read = |path: &str| std::fs::read_to_string(repository().join(path)).unwrap();
        let text = read(&format!("scripts/types/{file}.lua")) + &read("scripts/lib/grid.lua");
        let class = |block: &str| {
            let name = block.split([':', ' ', '\n']).next().unwrap().to_owned();
            (name, block.lines().filter_map(|line| line.strip_prefix("---@field ")).map(field).collect())
        };
        Self {
            classes: text.split("---@class ").skip(1).map(class).collect(),
            aliases: text.lines().filter_map(|line| line.strip_prefix("---@alias ")).map(field).collect(),
        }
    }

    #[track_caller]
    fn fields(&self, class: &str) -> &BTreeMap<String, String> {
        self.classes.get(class).unwrap_or_else(|| panic!("{class} is not annotated"))
    }

    fn fits(&self, value: &Value, kind: &str) -> bool {
        if let Some(present) = kind.strip_suffix('?') {
            return value.is_null() || self.fits(value, present);
        }
        if let Some(item) = kind.strip_suffix("[]") {
            return value.as_array().is_some_and(|items| items.iter().all(|each| self.fits(each, item)));
        }
        kind.split('|').any(|kind| match (kind, value) {
            ("nil", Value::Null) | ("boolean", Value::Bool(_)) | ("string", Value::String(_)) => true,
            ("number" | "integer", Value::Number(number)) => kind == "number" || !number.is_f64(),
            (_, Value::Object(entries)) if self.classes.contains_key(kind) => {
                entries.keys().all(|key| self.classes[kind].contains_key(key))
                    && self.classes[kind].iter().all(|(name, kind)| self.fits(&value[name], kind))
            }
            _ if kind.starts_with('"') => *value == kind.trim_matches('"'),
            _ => self.aliases.get(kind).is_some_and(|alias| self.fits(value, alias)),
        })
    }

    /// Some value of a type, with a class's optional fields left out.
    fn example(&self, kind: &str, number: i64) -> Value {
        match kind.split('|').next().unwrap() {
            "number" | "integer" => json!(number),
            list if list.ends_with("[]") => json!([self.example(&list[..list.len() - 2], number)]),
            word if word.starts_with('"') => json!(word.trim_matches('"')),
            name => match self.aliases.get(name) {
                Some(alias) => self.example(alias, number),
                None => {
                    let required = self.fields(name).iter().filter(|(_, kind)| !kind.ends_with('?'));
                    required.map(|(name, kind)| (name.clone(), self.example(kind, number))).collect()
                }
            },
        }
    }

    #[track_caller]
    fn assert_fits(&self, value: &Value, kind: &str) {
        assert!(self.fits(value, kind), "{value} is no {kind}");
    }
}

/// A function's type is taken to be what it returns.
fn field(line: &str) -> (String, String) {
    let (name, rest) = line.split_once(' ').unwrap_or((line, ""));
    let rest = if rest.starts_with("fun(") {
        rest.split_once("): ").map_or("nil", |(_, returned)| returned)
    } else {
        rest
    };
    let kind = rest.split(' ').next().unwrap().replace(['(', ')'], "");
    name.strip_suffix('?')
        .map_or((name.to_owned(), kind.clone()), |name| (name.to_owned(), format!("{kind}?")))
}

fn games() -> impl Iterator<Item = (Arc<Plugin>, Annotations)> {
    crate::support::keep_out_of_home();
    CATALOGUE.all().0.into_iter().map(|game| (game.clone(), Annotations::read(&game.info.name)))
}

#[test]
fn every_rule_event_query_and_command_is_annotated_with_its_fields() {
    for (game, types) in games() {
        let (info, mut expected) = (&game.info, BTreeMap::new());
        let names = |fields: &[Field]| fields.iter().map(|field| field.name.clone()).collect::<BTreeSet<_>>();
        expected.insert("Rules".to_owned(), names(&info.rules));
        expected.insert(
            "Game".to_owned(),
            info.queries.iter().chain(&info.commands).map(|call| call.name.clone()).collect(),
        );
        for (kind, messages) in
            [("event", &info.events), ("query", &info.queries), ("command", &info.commands)]
        {
            expected.extend(
                messages.iter().map(|message| (format!("{kind}.{}", message.name), names(&message.fields))),
            );
            let annotated =
                types.classes.keys().filter(|class| class.starts_with(&format!("{}.{kind}.", info.name)));
            assert_eq!(annotated.count(), messages.len(), "{} {kind}", info.name);
        }
        for (class, fields) in expected {
            let class = format!("{}.{class}", info.name);
            assert_eq!(types.fields(&class).keys().cloned().collect::<BTreeSet<_>>(), fields, "{class}");
        }
        let rules = game.game.complete_rules(&Default::default()).unwrap();
        types.assert_fits(&rules.into(), &format!("{}.Rules", info.name));
    }
}

#[test]
fn real_views_events_and_answers_have_the_annotated_types() {
    for (game, types) in games() {
        let (name, seat) = (&game.info.name, Seat::from_index(0));
        let request = Request { seed: Some(1), rounds: Some(2), ..Request::default() };
        let mut played =
            Match::new(request.plan(game.clone(), Audience::Headless, &*CATALOGUE).unwrap()).unwrap();
        let mut answered = BTreeSet::new();
        let watch = |played: &Match| {
            for event in played.events().iter().map(Result::unwrap) {
                types.assert_fits(
                    &rmp_serde::from_slice(event.fields).unwrap(),
                    &format!("{name}.event.{}", event.name),
                );
            }
            let state = played.state();
            let round = state.round().unwrap();
            if !state.ticks().is_multiple_of(7) || !round.is_alive(seat).unwrap() {
                return;
            }
            types.assert_fits(&round.view(Some(seat)).unwrap().decode().unwrap(), &format!("{name}.View"));
            for query in game.info.queries.iter().map(|query| &query.name) {
                let arguments = types.example(&format!("{name}.query.{query}"), 1 + state.ticks() as i64 % 5);
                let asked = round.query(seat, &Packed::of(&json!({query: arguments})).unwrap());
                let answer: Value = asked.unwrap().0.decode().unwrap();
                types.assert_fits(&answer, &types.fields(&format!("{name}.Game"))[query]);
                answered.extend((!answer.is_null()).then_some(query.clone()));
            }
        };
        played.play_out(watch).unwrap();
        assert_eq!(answered.len(), game.info.queries.len(), "{name} answered only {answered:?}");
    }
}

#[test]
fn the_hosts_own_names_are_annotated() {
    const LIST: &str =
        "local function list(prefix, table) for name in pairs(table) do print(prefix .. name) end end
        list('', _G) list('draw.', draw or {}) list('radio.', radio or {}) list('score.', score or {})";
    let dir = TestDir::new();
    dir.write("my.lua", format!("{LIST} function think(view) list('view ', view) end"))
        .write("mod.lua", format!("{LIST} function on.round_start() layer('paint', {{}}) end"));
    let mut real: BTreeSet<_> =
        dir.prints("run cervi -p my.lua -p rookie --mod mod.lua --ticks 1").into_iter().collect();
    mlua::Lua::new().globals().for_each(|name: String, _: mlua::Value| Ok(_ = real.remove(&name))).unwrap();
    assert!(real.remove("debug"), "Lua's own, though mlua leaves it out");

    let text = std::fs::read_to_string(repository().join("scripts/types/cabinet.lua")).unwrap();
    let declared = text.lines().filter(|line| !line.starts_with("--") && !line.is_empty());
    let globals = declared
        .map(|line| line.trim_start_matches("function ").split([' ', '(']).next().unwrap().to_owned());
    let (cabinet, cervi) = (Annotations::read("cabinet"), Annotations::read("cervi"));
    let view = cabinet.fields("cabinet.View").keys().chain(cervi.fields("cervi.View").keys());
    assert_eq!(real, globals.chain(view.map(|name| format!("view {name}"))).collect());
}
