//! Digests of scripts. They are blind to paths and line endings, which differ between computers.

use anyhow::{Context, Result};
use cabinet_engine::bot::BotSource;
use cabinet_engine::content::{Document, Script};
use xxhash_rust::xxh3::Xxh3;

use crate::submissions::is_write_up;

pub fn of_code(bot: &dyn BotSource) -> String {
    // A folder's main file is among its modules too, and a single file is not.
    let modules = bot.modules().into_iter().filter(|(_, module)| module.label != bot.main().label);
    of_documents(modules.chain([("", bot.main())]))
}

pub fn of_code_and_data(bot: &dyn BotSource) -> Result<String> {
    let mut hasher = Xxh3::new();
    hasher.update(of_code(bot).as_bytes());
    for path in bot.data().iter().filter(|path| !is_write_up(path)) {
        hasher.update(&std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?);
    }
    Ok(format!("{:016x}", hasher.digest()))
}

pub fn of_script(script: &Script) -> String {
    let modules = script.modules.iter().map(|(name, module)| (name.as_str(), module));
    of_documents(modules.chain([("", &script.main)]))
}

pub fn of_documents<'a>(documents: impl IntoIterator<Item = (&'a str, &'a Document)>) -> String {
    let mut hasher = Xxh3::new();
    for (name, document) in documents {
        for line in [name].into_iter().chain(document.text.lines()).chain(["\0"]) {
            hasher.update(line.as_bytes());
            hasher.update(b"\n");
        }
    }
    format!("{:016x}", hasher.digest())
}
