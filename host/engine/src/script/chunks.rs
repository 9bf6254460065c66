//! What Lua calls a script's files, and what messages do.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::content::{Document, MAIN, Script};

#[derive(Clone)]
pub struct Chunks {
    pub main: Document,
    pub modules: Arc<BTreeMap<String, Document>>,
    hides_paths: bool,
}

impl Chunks {
    pub fn of(script: &Script, hides_paths: bool) -> Self {
        Self { main: script.main.clone(), modules: script.modules.clone(), hides_paths }
    }

    pub fn main_name(&self) -> &str {
        if self.hides_paths { MAIN } else { &self.main.label }
    }

    pub fn module_name(&self, module: &str, file: &Document) -> String {
        if self.hides_paths { path_of(module) } else { file.label.clone() }
    }

    /// An error, with each file's label in place of Lua's name for it.
    pub fn labelled(&self, error: &str) -> String {
        let before_colon = |text: &str| {
            let mut starts =
                [0].into_iter().chain(text.match_indices([' ', '\n', '\t']).map(|(at, _)| at + 1));
            starts.find_map(|at| {
                Some(format!("{}{}:", &text[..at], self.file(text[at..].strip_suffix(':')?)?.label))
            })
        };
        error.split_inclusive(':').map(|text| before_colon(text).unwrap_or_else(|| text.to_owned())).collect()
    }

    fn file(&self, wanted: &str) -> Option<&Document> {
        // Lua cuts the front off a long name.
        let is_wanted = |name: &str| {
            wanted.strip_prefix("...").map_or(name == wanted, |it| !it.is_empty() && name.ends_with(it))
        };
        let mut modules = self.modules.iter();
        match is_wanted(self.main_name()) {
            true => Some(&self.main),
            false => modules.find(|(module, file)| is_wanted(&self.module_name(module, file))).map(|it| it.1),
        }
    }
}

/// Where a module would be in a folder.
pub fn path_of(module: &str) -> String {
    module.replace('.', "/") + ".lua"
}
