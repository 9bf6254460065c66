//! The files beside a script that it requires.
//!
//! Its folder may be anything, such as a home, so only what its text names is read.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};

use super::document::{Document, Limit};
use super::lua_text::without_comments;
use super::root::Root;
use crate::system::System;

const MOST_TEMPLATES: usize = 32;

/// The names that `require` looks for, in order. `path` is as `package.path`.
///
/// A module's name is its path within the script's folder, with dots between the parts and no ending.
pub fn module_names(wanted: &str, path: &str) -> impl Iterator<Item = String> {
    let templates = path.split(';').filter_map(|template| template.trim().strip_suffix(".lua"));
    let inside =
        templates.filter(|it| it.matches('?').count() == 1 && !it.contains("..") && !it.starts_with('/'));
    inside.chain(["?", "?/init"]).map(move |template| {
        let name = template.replace('?', wanted).replace(['/', '\\'], ".");
        name.strip_prefix("..").filter(|_| !wanted.starts_with("..")).map_or(name.clone(), str::to_owned)
    })
}

/// By their names as modules, leaving out those that the library has.
pub(super) fn required_by(
    system: &'static dyn System,
    main: &Document,
    path: &Path,
    library: &BTreeMap<String, Document>,
) -> Result<BTreeMap<String, Document>> {
    let folder = Root::Folder(system, path.with_file_name("").join("."));
    let (mut found, mut unread, mut bytes) = (BTreeMap::new(), vec![without_comments(&main.text)], 0);
    let mut templates = Vec::new();
    while let Some(text) = unread.pop() {
        templates.extend(quoted_after(&text, "package.path").flat_map(|it| it.split(';')).map(str::to_owned));
        templates.truncate(MOST_TEMPLATES);
        let search = templates.join(";");
        let names = quoted_after(&text, "require").flat_map(|wanted| module_names(wanted, &search));
        for name in names.flat_map(|name| completions(&folder, name)) {
            let [file, as_text] =
                [".lua", ".lua.txt"].map(|it| path.with_file_name(name.replace('.', "/") + it));
            let file = if system.is_file(&file) { file } else { as_text };
            let is_inside = !name.contains(':') && name.split('.').all(|part| !part.is_empty());
            if is_inside
                && !library.contains_key(&name)
                && !found.contains_key(&name)
                && system.is_file(&file)
            {
                let module = Document::read(system, &file, Limit::TEXT)?;
                bytes += module.text.len();
                let limit = Limit::TEXT;
                ensure!(
                    bytes <= limit.bytes,
                    "what {} requires is over the limit of {}",
                    main.label,
                    limit.wording
                );
                unread.push(without_comments(&module.text));
                found.insert(name, module);
            }
        }
    }
    Ok(found)
}

/// A name such as `plans.`, to which the script adds the rest, stands for each file of that folder.
fn completions(folder: &Root, name: String) -> Vec<String> {
    if name.len() < 2 || name.starts_with('.') || !name.ends_with('.') {
        return vec![name];
    }
    let files = folder.list(Path::new(&name.replace('.', "/")));
    files.iter().filter_map(|file| Some(format!("{name}{}", file.file_stem()?.to_str()?))).collect()
}

/// The strings that follow a word on its line.
fn quoted_after<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    let rests = text.split(['\n', '\r']).filter_map(move |line| Some(line.split_once(word)?.1));
    rests.flat_map(|rest| rest.split(['"', '\'']).skip(1).step_by(2))
}
