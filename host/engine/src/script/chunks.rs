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

    /// An error, with the file's label wherever a line starts with Lua's name for it.
    pub fn labelled(&self, error: &str) -> String {
        let line = |line: &str| {
            let rest = line.strip_prefix("  from ").unwrap_or(line);
            let (name, after) = rest.split_once(':')?;
            Some(format!("{}{}:{after}", &line[..line.len() - rest.len()], self.file(name)?.label))
        };
        Vec::from_iter(error.split('\n').map(|it| line(it).unwrap_or_else(|| it.to_owned()))).join("\n")
    }

    fn file(&self, wanted: &str) -> Option<&Document> {
        // Lua cuts the front off a long name.
        let is_wanted =
            |name: &str| wanted.strip_prefix("...").map_or(name == wanted, |it| name.ends_with(it));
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
