use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use cabinet_sdk::description::{Field, Message, RuleValues};
use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::output::{note, say, say_json, table};
use crate::content::Kind;
use crate::matches::{Audience, Match, Plan, Request};
use crate::plugin::{self, Plugin};
use crate::window::Controls;

#[derive(Args)]
pub struct List {
    /// A game's name or a plugin library
    game: Option<String>,
    /// Give the list as JSON
    #[arg(long)]
    json: bool,
}

/// A bot or a mod.
#[derive(Serialize)]
struct ScriptEntry {
    name: String,
    summary: String,
    #[serde(skip_serializing_if = "RuleValues::is_empty")]
    options: RuleValues,
}

impl List {
    pub fn execute(self) -> Result<()> {
        match &self.game {
            Some(game) => self.describe(&plugin::find(game)?),
            None => self.list_games(),
        }
    }

    fn list_games(&self) -> Result<()> {
        let (games, errors) = plugin::all();
        errors.iter().for_each(|error| note(format_args!("warning: {error:#}")));
        let rows = games
            .iter()
            .map(|game| [game.info.name.clone(), game.info.title.clone(), game.source.to_string()]);
        if self.json {
            say_json(
                &rows
                    .map(|[name, title, source]| json!({"name": name, "title": title, "source": source}))
                    .collect::<Vec<_>>(),
            )
        } else {
            say(table(["Game", "Title", "Source"], rows))
        }
    }

    fn describe(&self, game: &Arc<Plugin>) -> Result<()> {
        let info = &game.info;
        let (bots, mods, arenas) =
            (scripts(game, Kind::Bot), scripts(game, Kind::Mod), game.content.names(Kind::Arena));
        let scoring = options(game, None).unwrap_or_default();
        let controls =
            Controls::load(game, None).inspect_err(|error| note(format_args!("warning: {error:#}")));
        let keys = controls.map(|controls| controls.names(info)).unwrap_or_default();
        if self.json {
            return say_json(&json!({
                "name": info.name, "title": info.title, "source": game.source.to_string(),
                "instructions": info.instructions, "min_seats": info.min_seats, "max_seats": info.max_seats,
                "sides": info.sides, "buttons": info.buttons, "bots": bots, "mods": mods, "arenas": arenas,
                "default_arena": info.default_arena, "rules": info.rules, "scoring": scoring, "keys": keys,
                "events": info.events, "queries": info.queries, "commands": info.commands,
            }));
        }
        let sides =
            if info.sides.is_empty() { String::new() } else { format!(" as {}", info.sides.join(" or ")) };
        let marked = |arena: &String| {
            if *arena == info.default_arena { format!("{arena} (default)") } else { arena.clone() }
        };
        let script_row =
            |entry: ScriptEntry| [settings(&entry.name, &entry.options), entry.name, entry.summary];
        let script_rows = |entries: Vec<ScriptEntry>| {
            entries.into_iter().map(script_row).map(|[options, name, summary]| [name, summary, options])
        };
        let key_rows = keys.iter().zip(1..).map(|(set, number): (_, u32)| {
            let bindings = set.iter().map(|(button, keys)| format!("{button}: {}", words(keys, " ")));
            [number.to_string(), bindings.collect::<Vec<_>>().join("   ")]
        });
        let sections = [
            format!(
                "{} ({}), for {} to {} players{sides}\n{}",
                info.title, game.source, info.min_seats, info.max_seats, info.instructions
            ),
            table(["Bot", "", ""], script_rows(bots)),
            table(["Mod", "", "Options"], script_rows(mods)),
            table(["Arenas"], [[arenas.iter().map(marked).collect::<Vec<_>>().join(", ")]]),
            table(["Rule", "Default", "Range", "Meaning"], info.rules.iter().map(rule_row)),
            table(["Scoring"], [[settings("scoring", &scoring)]]),
            table(["Human", "Keys"], key_rows),
            table(["Event", ""], info.events.iter().map(message_row)),
            table(["Query", ""], info.queries.iter().map(message_row)),
            table(["Command", ""], info.commands.iter().map(message_row)),
        ];
        say(sections
            .into_iter()
            .filter(|section| !section.trim().is_empty())
            .collect::<Vec<_>>()
            .join("\n\n"))
    }
}

/// A script that is broken is listed with its error.
fn scripts(game: &Arc<Plugin>, kind: Kind) -> Vec<ScriptEntry> {
    let details = |name: &str| -> Result<_> {
        let summary = game.content.script(kind, name, Path::new(""))?.summary().to_owned();
        Ok((summary, if kind == Kind::Mod { options(game, Some(name))? } else { RuleValues::new() }))
    };
    let entry = |name: String| {
        let (summary, options) =
            details(&name).unwrap_or_else(|error| (format!("{error:#}"), RuleValues::new()));
        ScriptEntry { name, summary, options }
    };
    game.content.names(kind).into_iter().map(entry).collect()
}

/// The options that a mod declares when it is loaded, or with no name, that the scoring does.
fn options(game: &Arc<Plugin>, name: Option<&str>) -> Result<RuleValues> {
    let request = Request { mods: name.map(str::to_owned).into_iter().collect(), ..Request::default() };
    let loaded = Match::new(Plan { prints: false, ..request.plan_for(game.clone(), Audience::Headless)? })?;
    Ok(loaded.options().pop().map(|(_, options)| options).unwrap_or_default())
}

fn settings(owner: &str, options: &RuleValues) -> String {
    options
        .iter()
        .map(|(name, value)| format!("{owner}.{name}={}", plain(value)))
        .collect::<Vec<_>>()
        .join(" ")
}

fn rule_row(rule: &Field) -> [String; 4] {
    let range = match (rule.min, rule.max) {
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("{min} or more"),
        _ if rule.kind == "boolean" => "true, false".to_owned(),
        _ => rule.choices.join(", "),
    };
    [rule.name.clone(), plain(&rule.default), range, rule.meaning.clone()]
}

fn message_row(message: &Message) -> [String; 2] {
    let fields: Vec<&str> = message.fields.iter().map(|field| field.name.as_str()).collect();
    [format!("{}{{{}}}", message.name, fields.join(", ")), message.meaning.clone()]
}

fn words(list: &Value, separator: &str) -> String {
    list.as_array().into_iter().flatten().map(plain).collect::<Vec<_>>().join(separator)
}

/// A value as one would type it.
fn plain(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        Value::String(text) => text.clone(),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}
