//! Reads a game's JSON Schemas, so that what is documented and what is enforced can't drift.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Result, ensure};

/// A rule, or one field of a [`Message`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Field {
    /// Its key.
    pub name: String,
    /// What a menu calls it, from `#[schemars(title = "...")]`; empty if the key will do.
    pub title: String,
    /// Its doc comment.
    pub meaning: String,
    /// Its JSON Schema type: `integer`, `number`, `boolean`, `string`, `array` or `object`.
    pub kind: String,
    /// Its value when none is given.
    pub default: Value,
    /// Its least value.
    pub min: Option<f64>,
    /// Its greatest value.
    pub max: Option<f64>,
    /// The words that it may be, if it is one of a few.
    pub choices: Vec<String>,
}

/// An event, a query or a command.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Message {
    /// Its name.
    pub name: String,
    /// Its doc comment.
    pub meaning: String,
    /// Its fields.
    pub fields: Vec<Field>,
}

pub fn of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// The fields of a struct.
pub fn fields(schema: &Value) -> Vec<Field> {
    let field = |(name, property): (&String, &Value)| {
        let forms = forms(property);
        let mut kinds = forms.iter().flat_map(|form| one_or_many(&form["type"]));
        let words = forms.iter().flat_map(|form| [&form["enum"], &form["const"]]).flat_map(one_or_many);
        Field {
            name: name.clone(),
            title: property["title"].as_str().unwrap_or_default().to_owned(),
            meaning: meaning(property),
            kind: kinds.find(|kind| *kind != "null").unwrap_or_default().to_owned(),
            default: property["default"].clone(),
            min: forms.iter().find_map(|form| form["minimum"].as_f64()),
            max: forms.iter().find_map(|form| form["maximum"].as_f64()),
            choices: words.map(str::to_owned).collect(),
        }
    };
    schema["properties"].as_object().into_iter().flatten().map(field).collect()
}

/// The variants of an enum.
pub fn messages(schema: &Value) -> Result<Vec<Message>> {
    let unbraced = forms(schema)
        .into_iter()
        .flat_map(|form| [&form["enum"], &form["const"]])
        .flat_map(one_or_many)
        .next();
    if let Some(name) = unbraced {
        return Err(Error::new(format!("the variant '{name}' needs braces, even with no fields")));
    }
    let message = |variant: &Value| {
        let (name, body) = variant["properties"].as_object()?.iter().next()?;
        Some(Message { name: name.clone(), meaning: meaning(variant), fields: fields(body) })
    };
    Ok(forms(schema).into_iter().filter_map(message).collect())
}

/// Refuses unknown keys and numbers out of range, at any depth. Serde checks the rest.
pub fn check(name: &str, value: &Value, schema: &Value) -> Result<()> {
    let forms = forms(schema);
    match value {
        Value::Number(number) => {
            let number = number.as_f64().unwrap_or_default();
            let limit = |key: &str| forms.iter().find_map(|form| form[key].as_f64());
            match (limit("minimum"), limit("maximum")) {
                (Some(min), Some(max)) => {
                    ensure!((min..=max).contains(&number), "{name} must be from {min} to {max}, not {value}");
                }
                (Some(min), None) => {
                    ensure!(number >= min, "{name} must be at least {min}, not {value}");
                }
                (None, Some(max)) => {
                    ensure!(number <= max, "{name} must be at most {max}, not {value}");
                }
                (None, None) => {}
            }
        }
        Value::Array(items) => {
            let item_schema = forms.iter().find_map(|form| form.get("items")).unwrap_or(&Value::Null);
            items.iter().try_for_each(|item| check(name, item, item_schema))?;
        }
        Value::Object(entries) => {
            let known: Vec<_> =
                forms.iter().filter_map(|form| form["properties"].as_object()).flatten().collect();
            let takes_any_key = |form: &&Value| {
                form.get("patternProperties").is_some()
                    || form.get("additionalProperties").is_some_and(|any| any != false)
            };
            let is_struct = forms.iter().any(|form| one_or_many(&form["type"]).contains(&"object"))
                && !forms.iter().any(takes_any_key);
            for (key, entry) in entries.iter().filter(|_| is_struct) {
                let Some((_, property)) = known.iter().find(|(known, _)| *known == key) else {
                    let valid: Vec<&str> = known.iter().map(|(key, _)| key.as_str()).collect();
                    let valid = if valid.is_empty() {
                        "there are none".to_owned()
                    } else {
                        format!("valid: {}", valid.join(", "))
                    };
                    return Err(Error::new(format!("unknown {name} '{key}'; {valid}")));
                };
                let inner =
                    if entry.is_object() || entry.is_array() { format!("{key} field") } else { key.clone() };
                check(&inner, entry, property)?;
            }
        }
        Value::Null | Value::Bool(_) | Value::String(_) => {}
    }
    Ok(())
}

/// A schema and all its alternatives.
fn forms(schema: &Value) -> Vec<&Value> {
    let alternatives = ["oneOf", "anyOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    std::iter::once(schema).chain(alternatives.flat_map(forms)).collect()
}

fn one_or_many(words: &Value) -> Vec<&str> {
    match words {
        Value::Array(words) => words.iter().filter_map(Value::as_str).collect(),
        word => word.as_str().into_iter().collect(),
    }
}

fn meaning(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde_json::json;

    use super::*;
    use crate::NoRules;

    #[test]
    fn a_struct_with_no_fields_takes_no_key_and_a_map_takes_any() {
        let given = json!({"7": 1});
        let refusal = check("rule", &given, &of::<NoRules>()).unwrap_err();
        assert_eq!(refusal.message, "unknown rule '7'; there are none");
        for map in [of::<BTreeMap<String, u8>>(), of::<BTreeMap<u8, u8>>(), of::<Value>()] {
            assert_eq!(check("rule", &given, &map), Ok(()));
        }
    }
}
