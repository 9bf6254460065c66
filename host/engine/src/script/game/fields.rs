//! A game's rules, events, queries and commands: how `info` declares them, and what values they take.

use anyhow::{Context, Result, anyhow, bail, ensure};
use cabinet_sdk::description::{Field, Message, RuleValues};
use serde_json::{Map, Value, json};

use crate::wording::{shortened, unknown};

const FIELD_KEYS: [&str; 6] = ["default", "min", "max", "choices", "title", "meaning"];
const MESSAGE_KEYS: [&str; 2] = ["meaning", "fields"];

/// Each name with what is said of it, from a table that may mix `"name"` and `name = ...`.
pub fn entries(written: &Value) -> Result<Vec<(String, Value)>> {
    let all: Vec<(Option<&str>, &Value)> = match written {
        Value::Null => Vec::new(),
        Value::Array(names) => names.iter().map(|name| (None, name)).collect(),
        Value::Object(table) => {
            table.iter().map(|(key, value)| (key.parse::<u32>().is_err().then_some(&**key), value)).collect()
        }
        other => bail!("it must be a table, not {other}"),
    };
    let entry = |(key, value): (Option<&str>, &Value)| match (key, value) {
        (Some(name), said) => Ok((name.to_owned(), said.clone())),
        (None, Value::String(name)) => Ok((name.clone(), Value::Null)),
        (None, other) => bail!("{other} is not a name"),
    };
    let mut entries = all.into_iter().map(entry).collect::<Result<Vec<_>>>()?;
    // Lua keeps no order among named keys.
    if !written.is_array() {
        entries.sort_by(|one, other| one.0.cmp(&other.0));
    }
    Ok(entries)
}

/// Each is a default, or a table that has one.
pub fn rules(written: &Value) -> Result<Vec<Field>> {
    let rule = |name: &str, said: Value| {
        let mut rule = field(name, if said.is_object() { said } else { json!({ "default": said }) })?;
        let is_plain = rule.default.is_number() || rule.default.is_boolean() || rule.default.is_string();
        ensure!(is_plain, "a rule needs a default, which is a number, a boolean or a string");
        rule.default = fitted(&rule, &rule.default)?;
        Ok(rule)
    };
    let named = |(name, said): (String, Value)| rule(&name, said).context(name);
    entries(written)?.into_iter().map(named).collect()
}

/// Each is a name, perhaps with its meaning, or with a table of that and its fields.
pub fn messages(written: &Value) -> Result<Vec<Message>> {
    let message = |name: &str, said: Value| -> Result<Message> {
        let mut said =
            keys_among(if said.is_string() { json!({ "meaning": said }) } else { said }, &MESSAGE_KEYS)?;
        let fields = entries(&said.remove("fields").unwrap_or_default())?.into_iter().map(|(name, said)| {
            ensure!(said.get("default").is_none(), "{name}: only a rule has a default");
            field(&name, said).context(name)
        });
        let fields = fields.collect::<Result<_>>()?;
        let mut message: Message = serde_path_to_error::deserialize(Value::from(said))?;
        (message.name, message.fields) = (name.to_owned(), fields);
        Ok(message)
    };
    let named = |(name, said): (String, Value)| message(&name, said).context(name);
    entries(written)?.into_iter().map(named).collect()
}

fn field(name: &str, said: Value) -> Result<Field> {
    let said = keys_among(said, &FIELD_KEYS)?;
    let numbers = Vec::from_iter(["default", "min", "max"].into_iter().filter_map(|key| said.get(key)));
    let kind = match numbers.first() {
        Some(Value::Bool(_)) => "boolean",
        Some(Value::String(_)) => "string",
        Some(_) if numbers.iter().all(|number| number.is_i64()) => "integer",
        Some(_) => "number",
        None if said.contains_key("choices") => "string",
        None => "",
    };
    let mut field: Field = serde_path_to_error::deserialize(Value::from(said))?;
    (field.name, field.kind) = (name.to_owned(), kind.to_owned());
    Ok(field)
}

fn keys_among(said: Value, valid: &[&str]) -> Result<Map<String, Value>> {
    let table = match said {
        Value::Object(table) => table,
        _ if said.is_null() || said == json!([]) => Map::new(),
        other => bail!("it must be a table with any of {}, not {other}", valid.join(", ")),
    };
    match table.keys().find(|key| !valid.contains(&key.as_str())) {
        Some(stray) => Err(unknown("key", stray, valid)),
        None => Ok(table),
    }
}

/// All the rules, with those that are given in place of their defaults.
pub fn complete_rules(rules: &[Field], given: &RuleValues) -> Result<RuleValues> {
    refuse_strays("rule", rules, given)?;
    let value = |rule: &Field| given.get(&rule.name).map_or(Ok(rule.default.clone()), |it| fitted(rule, it));
    rules.iter().map(|rule| Ok((rule.name.clone(), value(rule)?))).collect()
}

/// Refuses a key that is none of the fields.
pub fn refuse_strays(what: &str, fields: &[Field], given: &Map<String, Value>) -> Result<()> {
    let names = || fields.iter().map(|field| &field.name);
    given
        .keys()
        .find(|key| !names().any(|name| name == *key))
        .map_or(Ok(()), |key| Err(unknown(what, key, names())))
}

/// The value as the game is to see it, if the field takes it.
pub fn fitted(field: &Field, value: &Value) -> Result<Value> {
    let wrong =
        |wanted: &str| anyhow!("{} must be {wanted}, not {}", field.name, shortened(&value.to_string(), 80));
    let number = |wanted| {
        let number = value.as_f64().ok_or_else(|| wrong(wanted))?;
        match (field.min, field.max) {
            (Some(min), Some(max)) if !(min..=max).contains(&number) => {
                Err(wrong(&format!("from {min} to {max}")))
            }
            (Some(min), _) if number < min => Err(wrong(&format!("at least {min}"))),
            (_, Some(max)) if number > max => Err(wrong(&format!("at most {max}"))),
            _ => Ok(number),
        }
    };
    match (field.kind.as_str(), value) {
        ("integer", _) => match number("a whole number")? {
            number if number as i64 as f64 == number => Ok(value.as_i64().unwrap_or(number as i64).into()),
            _ => Err(wrong("a whole number")),
        },
        ("number", _) => Ok(number("a number")?.into()),
        ("boolean", _) if !value.is_boolean() => Err(wrong("true or false")),
        ("string", Value::String(word)) if !field.choices.is_empty() && !field.choices.contains(word) => {
            Err(unknown(&field.name, word, &field.choices))
        }
        ("string", _) if !value.is_string() => Err(wrong("a string")),
        _ => Ok(value.clone()),
    }
}
