//! A bot with some of its options set.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use cabinet_sdk::description::RuleValues;

use super::{Bot, BotSetup, BotSource};
use crate::content::{Content, Document, Script};

/// The same bot with these values, and any others that it had.
pub fn with_options(source: Arc<dyn BotSource>, values: &RuleValues) -> Arc<dyn BotSource> {
    if values.is_empty() {
        return source;
    }
    let mut options = source.options();
    options.extend(values.clone());
    Arc::new(Tuned { source, options })
}

#[derive(Debug)]
struct Tuned {
    source: Arc<dyn BotSource>,
    options: RuleValues,
}

impl BotSource for Tuned {
    fn name(&self) -> &str {
        self.source.name()
    }

    fn summary(&self) -> &str {
        self.source.summary()
    }

    fn main(&self) -> &Document {
        self.source.main()
    }

    fn modules(&self) -> Vec<(&str, &Document)> {
        self.source.modules()
    }

    fn data(&self) -> &[PathBuf] {
        self.source.data()
    }

    fn options(&self) -> RuleValues {
        self.options.clone()
    }

    fn script(&self) -> Option<&Script> {
        self.source.script()
    }

    fn reread(&self, content: &Content) -> Result<Arc<dyn BotSource>> {
        Ok(with_options(self.source.reread(content)?, &self.options))
    }

    fn load(&self, setup: &BotSetup<'_>) -> Result<Box<dyn Bot>> {
        self.source.load(setup)
    }
}
