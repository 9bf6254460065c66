use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use cabinet_engine::content::Kind;
use cabinet_engine::matches::{Match, Playable, SeatRequest, find_bot};
use cabinet_engine::plugin::Plugin;
use cabinet_engine::wording::players;
use cabinet_sdk::description::{Field, Message, RuleValues};
use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::output::{say, say_json, table};
use crate::installation::CATALOGUE;
use cabinet_room::controls::Controls;
use cabinet_system::stderr::warn;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet list
  cabinet list bomberman")]
pub struct List {
    /// A game's name, Lua file, folder or library
    game: Option<String>,
    /// Give the list as JSON
    #[arg(long)]
    json: bool,
}

/// A bot or a mod.
#[derive(Default, Serialize)]
struct ScriptEntry {
    name: String,
    source: String,
    summary: String,
    #[serde(skip_serializing_if = "RuleValues::is_empty")]
    options: RuleValues,
    /// Why it doesn't load.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl List {
    pub fn execute(self) -> Result<()> {
        match &self.game {
            Some(game) => self.describe(&CATALOGUE.playable(game.as_ref())?.game),
            None => self.list_games(),
        }
    }

    fn list_games(&self) -> Result<()> {
        let (games, errors) = CATALOGUE.all();
        errors.iter().for_each(warn);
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
            say(table(["Game", "Title", "Source"], rows))?;
            let (modes, errors) = CATALOGUE.modes();
            errors.iter().for_each(warn);
            let row = |mode: &Playable| {
                let (name, source) = mode.file.mode.clone().unwrap_or_default();
                [name, mode.game.info.name.clone(), mode.title(), source]
            };
            say(format_args!("\n{}", table(["Mode", "Game", "Title", "Source"], modes.iter().map(row))))?;
            let pack = |folder: PathBuf| {
                [folder.file_name().unwrap_or_default().display().to_string(), folder.display().to_string()]
            };
            let packs: Vec<_> = CATALOGUE.installation().packs().into_iter().map(pack).collect();
            if packs.is_empty() {
                Ok(())
            } else {
                say(format_args!("\n{}", table(["Pack", "Folder"], packs)))
            }
        }
    }

    fn describe(&self, game: &Arc<Plugin>) -> Result<()> {
        let info = &game.info;
        let (bots, mods, arenas) =
            (scripts(game, Kind::Bot), scripts(game, Kind::Mod), game.content.names(Kind::Arena));
        let source = |arena: &String| game.content.source(Kind::Arena, arena).unwrap_or_default();
        let modes =
            CATALOGUE.modes().0.into_iter().filter(|mode| mode.game.info.name == info.name).map(|mode| {
                let (name, source) = mode.file.mode.clone().unwrap_or_default();
                [name, source, mode.title(), mode.summary()]
            });
        let scoring = Match::declared_options(game, None, &*CATALOGUE).unwrap_or_default();
        let controls = Controls::load(game, None).inspect_err(|error| warn(error));
        let (keys, pad) = controls.map(|it| (it.names(info), it.pad.names(info))).unwrap_or_default();
        if self.json {
            return say_json(&json!({
                "name": info.name, "title": info.title, "source": game.source.to_string(),
                "instructions": info.instructions, "min_seats": info.min_seats, "max_seats": info.max_seats,
                "sides": info.sides, "teams": info.teams, "buttons": info.buttons, "bots": bots, "mods": mods, "arenas": arenas,
                "modes": modes.map(|[name, source, title, summary]| json!({"name": name, "source": source, "title": title, "summary": summary})).collect::<Value>(),
                "arena_sources": arenas.iter().map(|arena| (arena, source(arena))).collect::<Value>(),
                "default_arena": info.default_arena, "rules": info.rules, "scoring": scoring, "keys": keys, "pad": pad,
                "events": info.events, "queries": info.queries, "commands": info.commands,
            }));
        }
        let sides =
            if info.sides.is_empty() { String::new() } else { format!(" as {}", info.sides.join(" or ")) };
        let marked = |arena: &String| {
            let name =
                if *arena == info.default_arena { format!("{arena} (default)") } else { arena.clone() };
            [name, source(arena)]
        };
        let script_row = |ScriptEntry { name, source, summary, options, error }| {
            let options = settings(&name, &options);
            [name, source, error.unwrap_or(summary), options]
        };
        let humans = keys.iter().zip((1..).map(|number: u32| number.to_string()));
        let key_rows = humans.chain([(&pad, "gamepad".to_owned())]).map(|(set, who)| {
            let bindings = set.iter().map(|(button, keys)| format!("{button}: {}", words(keys)));
            [who, bindings.collect::<Vec<_>>().join("   ")]
        });
        let sections = [
            format!(
                "{} ({}), for {}{sides}\n{}",
                info.title,
                game.source,
                players(info.min_seats, info.max_seats),
                info.instructions
            ),
            table(["Bot", "From", "", ""], bots.into_iter().map(script_row)),
            table(["Mod", "From", "", "Options"], mods.into_iter().map(script_row)),
            table(["Mode", "From", "", ""], modes),
            table(["Arena", "From"], arenas.iter().map(marked)),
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
        if kind == Kind::Bot {
            let bot = find_bot(game, &SeatRequest::named(name), Path::new(""), &*CATALOGUE)?;
            return Ok((bot.summary().to_owned(), RuleValues::new()));
        }
        let summary = game.content.script(kind, name, Path::new(""))?.summary().to_owned();
        Ok((summary, Match::declared_options(game, Some(name), &*CATALOGUE)?))
    };
    let entry = |name: String| {
        let source = game.content.source(kind, &name).unwrap_or_default();
        match details(&name) {
            Ok((summary, options)) => ScriptEntry { name, source, summary, options, error: None },
            Err(error) => {
                ScriptEntry { name, source, error: Some(format!("{error:#}")), ..ScriptEntry::default() }
            }
        }
    };
    game.content.names(kind).into_iter().map(entry).collect()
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

fn words(list: &Value) -> String {
    list.as_array().into_iter().flatten().map(plain).collect::<Vec<_>>().join(" ")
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
