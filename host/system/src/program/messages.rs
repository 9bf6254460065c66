//! The lines that a program writes.

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::{Buttons, Color, Point};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use cabinet_engine::bot::{
    MOST_RADIO_BYTES, MOST_RADIO_MESSAGES, MOST_SHAPES, Queries, Shape, brief, buttons, listed,
};
use cabinet_engine::plots::Reading;
use cabinet_engine::plugin::{Packed, Plugin, Round};
use cabinet_engine::wording::{one_line, shortened};

/// As for a Lua bot, which could be the team-mate that hears it.
const DEEPEST: usize = 32;

/// One line, of any type.
pub struct Message {
    pub kind: String,
    pub fields: Map<String, Value>,
}

/// A program's decision.
#[derive(Default)]
pub struct Act {
    pub buttons: Buttons,
    pub radio: Vec<Packed>,
    pub overlay: Vec<Shape>,
    pub readings: Vec<Reading>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", expecting = "an object with a type")]
enum Drawn {
    Line {
        x1: f32,
        y1: f32,
        x2: f32,
        y2: f32,
        color: Option<u32>,
    },
    Circle {
        x: f32,
        y: f32,
        radius: f32,
        color: Option<u32>,
    },
    Text {
        x: f32,
        y: f32,
        text: String,
        color: Option<u32>,
    },
    #[serde(other)]
    Unknown,
}

impl Message {
    /// Writes the reply to an `ask`. A query that fails is a fault, unless the program would `catch` it.
    pub fn answer(&self, seat: &mut Queries, round: &dyn Round, out: &mut Vec<u8>) -> Result<()> {
        let queries = self.get("queries").as_array().context("an ask needs a list of \"queries\"")?;
        let (mut answers, mut failure) = (Vec::new(), None);
        for query in queries {
            match seat.one(query, round) {
                Ok(answer) => answers.push(answer),
                Err(error) if self.get("catch") == true => {
                    failure = Some(format!("{error:#}"));
                    break;
                }
                Err(error) => return Err(error.context(format!("the query {}", brief(query)))),
            }
        }
        out.extend(br#"{"type":"answers","answers":"#);
        Packed::list(&answers).write_json(out)?;
        out.extend(failure.map(|error| format!(r#","error":{}"#, json!(error))).unwrap_or_default().bytes());
        out.extend(b"}\n");
        Ok(())
    }

    pub fn parse(line: &[u8]) -> Result<Self> {
        let text = encoding_rs::UTF_8.decode_with_bom_removal(line).0;
        let advice = "standard output is for the protocol alone, so print to standard error";
        let quoted = || one_line(text.trim(), 200);
        let mut fields: Map<String, Value> =
            serde_json::from_str(&text).map_err(|error| match text.trim() {
                object if object.starts_with('{') => {
                    anyhow::anyhow!("wrote broken JSON, {error}: {}", quoted())
                }
                _ => anyhow::anyhow!("wrote stray text: {}\n  {advice}", quoted()),
            })?;
        match fields.swap_remove("type") {
            Some(Value::String(kind)) => Ok(Self { kind, fields }),
            _ => bail!("wrote a line with no \"type\": {}\n  {advice}", quoted()),
        }
    }

    pub fn get(&self, key: &str) -> &Value {
        self.fields.get(key).unwrap_or(&Value::Null)
    }

    /// Reads it as the answer to the think of this id.
    pub fn act(&self, plugin: &Plugin, id: u64) -> Result<Act> {
        let given = self.get("id");
        ensure!(*given == id, "answered the think with id {id} by an act with id {}", brief(given));
        let radio = listed(self.get("radio"));
        ensure!(
            radio.len() <= MOST_RADIO_MESSAGES,
            "the radio's limit is {MOST_RADIO_MESSAGES} messages a think"
        );
        ensure!(
            radio.iter().all(|it| depth(it) <= DEEPEST),
            "a radio message is nested more than {DEEPEST} deep"
        );
        let radio: Vec<Packed> = radio.iter().map(Packed::of).collect::<Result<_>>()?;
        let fits = radio.iter().all(|message| message.0.len() <= MOST_RADIO_BYTES);
        ensure!(fits, "a radio message is over the limit of {MOST_RADIO_BYTES} bytes");
        let shapes = listed(self.get("draw")).iter().take(MOST_SHAPES).filter_map(|it| shape(it).transpose());
        Ok(Act {
            buttons: buttons(plugin, self.get("buttons"))?,
            radio,
            overlay: shapes.collect::<Result<_>>()?,
            readings: self.readings()?,
        })
    }

    pub fn readings(&self) -> Result<Vec<Reading>> {
        let mut readings = Vec::new();
        for point in listed(self.get("plot")) {
            let read = point["name"].as_str().zip(point["value"].as_f64());
            let (name, value) =
                read.with_context(|| format!("cannot plot {}: it needs a name and a value", brief(point)))?;
            Reading::new(name.to_owned(), value)?.add_to(&mut readings)?;
        }
        Ok(readings)
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(list) => 1 + list.iter().map(depth).max().unwrap_or(0),
        Value::Object(map) => 1 + map.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn shape(value: &Value) -> Result<Option<Shape>> {
    let ink = |color: Option<u32>| color.map(Color::hex);
    Ok(match Drawn::deserialize(value).with_context(|| format!("cannot draw {}", brief(value)))? {
        Drawn::Line { x1, y1, x2, y2, color } => {
            Some(Shape::Line { from: Point::new(x1, y1), to: Point::new(x2, y2), color: ink(color) })
        }
        Drawn::Circle { x, y, radius, color } => {
            Some(Shape::Circle { center: Point::new(x, y), radius, color: ink(color) })
        }
        Drawn::Text { x, y, text, color } => {
            Some(Shape::Text { at: Point::new(x, y), text: shortened(&text, 80), color: ink(color) })
        }
        Drawn::Unknown => None,
    })
}
