//! Digests of scripts. They are blind to paths and line endings, which differ between computers.

use std::path::Path;

use anyhow::{Context, Result};
use bstr::ByteSlice;
use cabinet_engine::bot::BotSource;
use cabinet_engine::content::{Document, Script};
use cabinet_engine::options;
use xxhash_rust::xxh3::Xxh3;

use crate::submissions::is_write_up;

pub fn of_code(bot: &dyn BotSource) -> String {
    // A folder's main file is among its modules too, and a single file is not.
    let modules = bot.modules().into_iter().filter(|(_, module)| module.label != bot.main().label);
    of_documents(modules.chain([("", bot.main())]))
}

/// With its options. A write-up that the code doesn't name is no data.
pub fn of_code_and_data(bot: &dyn BotSource) -> Result<String> {
    let mut hasher = Xxh3::new();
    hasher.update(of_code(bot).as_bytes());
    hasher.update(options::in_words(&bot.options(), ",").as_bytes());
    let code: Vec<_> = bot.modules().into_iter().map(|(_, module)| module).chain([bot.main()]).collect();
    let is_named = |path: &Path| {
        code.iter().any(|it| it.text.contains(&*path.file_stem().unwrap_or_default().to_string_lossy()))
    };
    let folder = bot.main().path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    for path in bot.data().iter().filter(|path| !is_write_up(path) || is_named(path)) {
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/");
        hasher.update(format!("{name}\0{}\0", bytes.len()).as_bytes());
        hasher.update(&bytes);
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
        for line in [name.as_bytes()].into_iter().chain(document.bytes().lines()).chain([&b"\0"[..]]) {
            hasher.update(line);
            hasher.update(b"\n");
        }
    }
    format!("{:016x}", hasher.digest())
}

pub fn of_text(text: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}
