//! A script's own settings: `options{size = 8}`, with `--set gaps.size=12` or `-p my.lua,set.size=12`.

use std::mem::discriminant;

use anyhow::{Result, bail, ensure};
use cabinet_sdk::description::RuleValues;
use serde_json::Value;

use crate::wording::unknown;

/// What the user has chosen for a mod or a bot, and what that declares.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What stands before a name where the user writes it.
    owner: String,
    chosen: RuleValues,
    /// The user's values for the scoring's options, which become this mod's if it replaces the scoring.
    scoring: RuleValues,
    inherits: bool,
    /// Whether a fraction stays one where it is set to 3.
    keeps_fractions: bool,
    declared: RuleValues,
}

impl Options {
    pub(crate) fn of_mod(owner: &str, chosen: RuleValues, scoring: RuleValues) -> Self {
        Self { owner: owner.to_owned(), chosen, scoring, ..Self::default() }
    }

    /// With these values of the user's.
    pub fn of_bot(chosen: RuleValues) -> Self {
        Self { owner: "set".to_owned(), chosen, keeps_fractions: true, ..Self::default() }
    }

    pub(crate) fn take_over_scoring(&mut self) {
        self.inherits = true;
    }

    /// The scoring's options that the user has set, and that no longer have any effect.
    pub(crate) fn orphans(&self) -> impl Iterator<Item = &String> {
        self.scoring.keys().filter(|_| self.inherits)
    }

    /// Gives each option the user's value, or else its default.
    pub fn declare(&mut self, defaults: Value) -> Result<RuleValues> {
        let mut defaults = named(defaults)?;
        for (name, value) in &mut defaults {
            let inherited = self.inherits.then(|| self.scoring.remove(name)).flatten();
            if let Some(chosen) = self.chosen.get(name).or(inherited.as_ref()) {
                let alike = discriminant(chosen) == discriminant(value);
                ensure!(alike, "{}.{name} must be a value like {value}, not {chosen}", self.owner);
                let fraction = chosen.as_f64().filter(|_| self.keeps_fractions && value.is_f64());
                *value = fraction.map_or_else(|| chosen.clone(), Value::from);
            }
        }
        self.declared.extend(defaults.clone());
        Ok(defaults)
    }

    /// With the values in force.
    pub fn declared(&self) -> &RuleValues {
        &self.declared
    }

    /// Ends the declaring, and refuses a value for an option that was never declared.
    pub fn close(&mut self) -> Result<()> {
        self.declared.sort_keys();
        let full_name = |name: &String| format!("{}.{name}", self.owner);
        match self.chosen.keys().find(|name| !self.declared.contains_key(*name)) {
            Some(stray) if self.declared.is_empty() => {
                bail!("{} is set, and it declares no options", full_name(stray))
            }
            Some(stray) => Err(unknown("option", &full_name(stray), self.declared.keys().map(full_name))),
            None => Ok(()),
        }
    }
}

/// Options as a script writes them.
pub(crate) fn named(table: Value) -> Result<RuleValues> {
    match table {
        Value::Object(values) => Ok(values),
        // A table with nothing in it reads as a list.
        Value::Array(list) if list.is_empty() => Ok(RuleValues::new()),
        Value::Null => Ok(RuleValues::new()),
        _ => bail!("options have names and values: {{size = 8}}"),
    }
}

/// `fear=3, patience=0.5`, with this between them.
pub fn in_words(values: &RuleValues, between: &str) -> String {
    Vec::from_iter(values.iter().map(|(name, value)| format!("{name}={}", as_typed(value)))).join(between)
}

/// As it would follow an equals sign.
pub fn as_typed(value: &Value) -> String {
    match value {
        Value::String(text) if crate::yaml::parse::<Value>(text).is_ok_and(|it| it == *value) => text.clone(),
        other => other.to_string(),
    }
}
