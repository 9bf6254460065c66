//! The strings that a mod's tables are read by. To make one anew costs more than the lookup.

use mlua::{Lua, LuaString};

pub struct Keys {
    pub on: LuaString,
    pub name: LuaString,
    pub side: LuaString,
    pub team: LuaString,
    /// In the order of the game's events.
    pub events: Vec<LuaString>,
}

impl Keys {
    pub fn new<'a>(lua: &Lua, events: impl Iterator<Item = &'a str>) -> mlua::Result<Self> {
        let key = |text: &str| lua.create_string(text);
        let events = events.map(key).collect::<Result<_, _>>()?;
        Ok(Self { on: key("on")?, name: key("name")?, side: key("side")?, team: key("team")?, events })
    }
}
