//! Which of a script's files a `require` means.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use mlua::{Function, Lua, LuaString};

use super::chunks::Chunks;
use super::compile::compile;
use super::gauge::add_work;
use crate::content::{Script, module_names};
use crate::wording::unknown;

const LONGEST_REQUEST: usize = 4096;
const SINGLE_FILE_ADVICE: &str = "\n  a single file reaches only the neighbours that it names in quotes, \
    and no other entrant; a folder with a main.lua reaches all that it holds";

/// The labels of the files that have been required.
pub type Compiled = Rc<RefCell<BTreeSet<String>>>;

/// The function that `require.lua` builds on.
pub fn finder(lua: &Lua, script: &Script, chunks: Chunks, compiled: Compiled) -> mlua::Result<Function> {
    let modules = script.modules.clone();
    let advice = if script.is_single_file() { SINGLE_FILE_ADVICE } else { "" };
    lua.create_function(move |lua, (name, path): (LuaString, LuaString)| {
        if name.as_bytes().len() + path.as_bytes().len() > LONGEST_REQUEST {
            return Ok((
                None,
                format!("a module's name with package.path has a limit of {LONGEST_REQUEST} bytes"),
            ));
        }
        let (name, path) = (name.to_string_lossy(), path.to_string_lossy());
        let mut tried = module_names(&name, &path).inspect(|name| add_work(5 + name.len() as u64 / 8));
        let Some((module, file)) = tried.find_map(|name| modules.get_key_value(&name)) else {
            add_work(modules.keys().map(|name| 2 + name.len() as u64 / 16).sum());
            return Ok((None, format!("{}{advice}", unknown("module", &name, modules.keys()))));
        };
        // Like the main file, a module is read once for nothing.
        if !compiled.borrow_mut().insert(file.label.clone()) {
            add_work(file.text.len() as u64);
        }
        Ok((Some(compile(lua, file, &chunks.module_name(module, file))?), String::new()))
    })
}
