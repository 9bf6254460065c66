//! A mod's own settings: `options{size = 8}` and `--set gaps.size=12`.

use std::mem::discriminant;

use anyhow::{Result, ensure};
use cabinet_sdk::description::RuleValues;

use crate::wording::unknown;

pub struct Options {
    owner: String,
    chosen: RuleValues,
    declared: RuleValues,
    closed: bool,
}

impl Options {
    pub fn new(owner: &str, chosen: RuleValues) -> Self {
        Self { owner: owner.to_owned(), chosen, declared: RuleValues::new(), closed: false }
    }

    /// Gives each option the user's value, or else its default.
    pub fn declare(&mut self, mut defaults: RuleValues) -> Result<RuleValues> {
        ensure!(!self.closed, "options belongs at the top of the file");
        for (name, value) in &mut defaults {
            if let Some(chosen) = self.chosen.get(name) {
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
        self.closed = true;
        self.declared.sort_keys();
        let full_name = |name: &String| format!("{}.{name}", self.owner);
        match self.chosen.keys().find(|name| !self.declared.contains_key(*name)) {
            Some(stray) => Err(unknown("option", &full_name(stray), self.declared.keys().map(full_name))),
            None => Ok(()),
        }
    }
}
