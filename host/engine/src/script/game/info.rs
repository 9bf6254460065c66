//! What a game says about itself in `info { ... }`.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::description::{Arrays, Description, TablePlace};
use cabinet_sdk::{Buttons, Rect, Stage};
use serde::Deserialize;
use serde_json::{Value, json};

use super::fields;
use crate::script::data::worded;
use crate::wording::unknown;

const MOST_SEATS: u16 = 1000;
const MOST_BUTTONS: usize = 32;
/// A stage is scaled up by whole numbers, until its longer side would have more pixels than this.
const NATURAL_SIDE: f32 = 960.0;

/// All that `info` was given, checked.
#[derive(Clone, Debug)]
pub struct Info {
    /// What the game has left out is still empty.
    pub description: Description,
    pub stage: StageFields,
    pub has_layers: bool,
    /// The arenas and bots that are written in the file, by their paths in a folder.
    pub files: Vec<(String, String)>,
}

/// The part of `info` that a round may have otherwise.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StageFields {
    size: Option<(f32, f32)>,
    origin: Option<(f32, f32)>,
    board: Option<(f32, f32, f32, f32)>,
    unit: Option<f32>,
    ticks_per_second: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    name: String,
    title: String,
    instructions: String,
    seats: Value,
    sides: Vec<String>,
    teams: bool,
    table: Vec<Value>,
    buttons: Vec<String>,
    one_shot: Vec<String>,
    size: Option<(f32, f32)>,
    origin: Option<(f32, f32)>,
    board: Option<(f32, f32, f32, f32)>,
    unit: Option<f32>,
    ticks_per_second: Option<f64>,
    think_every: Option<u32>,
    rules: Value,
    events: Value,
    queries: Value,
    commands: Value,
    has_secrets: Option<bool>,
    has_layers: bool,
    arenas: BTreeMap<String, String>,
    bots: BTreeMap<String, String>,
    default_arena: String,
    actions: Vec<Vec<String>>,
    observation: Option<WrittenArrays>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenArrays {
    version: Option<u32>,
    planes: Value,
    width: u16,
    height: u16,
    rays: Vec<String>,
    ray_count: u16,
    vector: Vec<String>,
}

impl Info {
    pub fn read(written: Value) -> Result<Self> {
        let it: Written = worded(written)?;
        ensure!(it.buttons.len() <= MOST_BUTTONS, "a game has at most {MOST_BUTTONS} buttons");
        if let Some(twice) =
            it.buttons.iter().find(|one| it.buttons.iter().filter(|it| it == one).count() > 1)
        {
            bail!("the button '{twice}' is listed twice");
        }
        let button = |name: &String| {
            let index = it.buttons.iter().position(|button| button == name);
            index.map(Buttons::nth).ok_or_else(|| unknown("button", name, &it.buttons))
        };
        let buttons = |names: &Vec<String>| names.iter().map(button).collect::<Result<Buttons>>();
        let (min_seats, max_seats) = seats(it.seats)?;
        let table = it.table.into_iter().map(|chair| place(chair, &it.sides));
        let table: Vec<_> = table.collect::<Result<_>>().context("table")?;
        ensure!(table.len() <= max_seats.into(), "the table has more chairs than the game has seats");
        let stage = StageFields {
            size: it.size,
            origin: it.origin,
            board: it.board,
            unit: it.unit,
            ticks_per_second: it.ticks_per_second,
        };
        stage.or(StageFields::default())?;
        let description = Description {
            min_seats,
            max_seats,
            table,
            one_shot: buttons(&it.one_shot).context("one_shot")?,
            actions: it.actions.iter().map(buttons).collect::<Result<_>>().context("actions")?,
            observation: it.observation.map(arrays).transpose().context("observation")?,
            think_every: it.think_every.unwrap_or(1),
            rules: fields::rules(&it.rules).context("rules")?,
            events: fields::messages(&it.events).context("events")?,
            queries: fields::messages(&it.queries).context("queries")?,
            commands: fields::messages(&it.commands).context("commands")?,
            name: it.name,
            title: it.title,
            instructions: it.instructions,
            sides: it.sides,
            teams: it.teams,
            buttons: it.buttons,
            has_secrets: it.has_secrets,
            default_arena: it.default_arena,
            ..Description::default()
        };
        let arenas = it.arenas.into_iter().map(|(name, text)| (format!("arenas/{name}.txt"), text));
        let bots = it.bots.into_iter().map(|(name, text)| (format!("bots/{name}.lua"), text));
        Ok(Self { description, stage, has_layers: it.has_layers, files: arenas.chain(bots).collect() })
    }
}

impl StageFields {
    /// The stage, with what is missing here taken from the other.
    pub fn or(self, other: Self) -> Result<Stage> {
        let (width, height) = self.size.or(other.size).unwrap_or((320.0, 180.0));
        ensure!(width > 0.0 && height > 0.0, "size is a width and a height above 0, such as {{ 320, 180 }}");
        let fitting = NATURAL_SIDE / width.max(height);
        let unit = self.unit.or(other.unit).unwrap_or(if fitting < 1.0 { fitting } else { fitting.floor() });
        let rate = self.ticks_per_second.or(other.ticks_per_second).unwrap_or(30.0);
        ensure!((0.1..=1000.0).contains(&rate), "ticks_per_second must be from 0.1 to 1000, not {rate}");
        let (x, y) = self.origin.or(other.origin).unwrap_or_default();
        let stage = Stage::new(Rect::new(x, y, width, height), unit, Duration::from_secs_f64(1.0 / rate));
        let board = self.board.or(other.board).map(|(x, y, width, height)| Rect::new(x, y, width, height));
        let stage = board.map_or(stage, |board| stage.with_board(board));
        crate::plugin::check_stage(&stage).map(|()| stage)
    }
}

fn seats(written: Value) -> Result<(u16, u16)> {
    let both = match written {
        Value::Null => json!([2, 8]),
        Value::Number(_) => json!([written, written]),
        Value::Array(only) if only.len() == 1 => json!([only[0], only[0]]),
        both => both,
    };
    let range = serde_json::from_value(both).ok();
    range.filter(|&(fewest, most)| 1.max(fewest) <= most && most <= MOST_SEATS).with_context(|| {
        format!("seats is a number, or the fewest and the most as in {{ 2, 4 }}, up to {MOST_SEATS}")
    })
}

fn place(chair: Value, sides: &[String]) -> Result<TablePlace> {
    let place: Option<TablePlace> =
        serde_json::from_value(if chair.is_string() { json!({ "bot": chair }) } else { chair }).ok();
    let place = place.filter(|place| !place.bot.is_empty());
    let place = place.context(r#"a chair is a bot's name, or { bot = "rookie", side = "hunter" }"#)?;
    match &place.side {
        Some(side) if !sides.contains(side) => Err(unknown("side", side, sides)),
        _ => Ok(place),
    }
}

fn arrays(
    WrittenArrays { version, planes, width, height, rays, ray_count, vector }: WrittenArrays,
) -> Result<Arrays> {
    let plane = |(name, greatest): (String, Value)| Ok((name, worded::<Option<u8>>(greatest)?.unwrap_or(1)));
    let planes = fields::entries(&planes)?.into_iter().map(plane).collect::<Result<_>>()?;
    let arrays = Arrays { version: version.unwrap_or(1), planes, width, height, rays, ray_count, vector };
    ensure!(arrays.planes.is_empty() || width.min(height) > 0, "planes need a width and a height");
    ensure!(arrays.rays.is_empty() || ray_count > 0, "rays need a ray_count");
    Ok(arrays)
}
