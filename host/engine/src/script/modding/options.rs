//! A mod's own settings: `options{size = 8}` and `--set gaps.size=12`.

use std::mem::discriminant;

use anyhow::{Result, ensure};
use cabinet_sdk::description::RuleValues;

use crate::wording::unknown;

pub struct Options {
    owner: String,
    chosen: RuleValues,
    /// The user's values for the scoring's options, which become this mod's if it replaces the scoring.
    scoring: RuleValues,
    inherits: bool,
    declared: RuleValues,
}

impl Options {
    pub fn new(owner: &str, chosen: RuleValues, scoring: RuleValues) -> Self {
        Self { owner: owner.to_owned(), chosen, scoring, inherits: false, declared: RuleValues::new() }
    }

    pub fn take_over_scoring(&mut self) {
        self.inherits = true;
    }

    /// The scoring's options that the user has set, and that no longer have any effect.
    pub fn orphans(&self) -> impl Iterator<Item = &String> {
        self.scoring.keys().filter(|_| self.inherits)
    }

    /// Gives each option the user's value, or else its default.
    pub fn declare(&mut self, mut defaults: RuleValues) -> Result<RuleValues> {
        for (name, value) in &mut defaults {
            let inherited = self.inherits.then(|| self.scoring.remove(name)).flatten();
            if let Some(chosen) = self.chosen.get(name).or(inherited.as_ref()) {
                let alike = discriminant(chosen) == discriminant(value);
                ensure!(alike, "{}.{name} must be a value like {value}, not {chosen}", self.owner);
                value.clone_from(chosen);
            }
        }
        self.declared.extend(defaults.clone());
        Ok(defaults)
    }

    pub fn declared(&self) -> &RuleValues {
        &self.declared
    }

    /// Ends the declaring, and refuses a value for an option that was never declared.
    pub fn close(&mut self) -> Result<()> {
        self.declared.sort_keys();
        let full_name = |name: &String| format!("{}.{name}", self.owner);
        match self.chosen.keys().find(|name| !self.declared.contains_key(*name)) {
            Some(stray) => Err(unknown("option", &full_name(stray), self.declared.keys().map(full_name))),
            None => Ok(()),
        }
    }
}
