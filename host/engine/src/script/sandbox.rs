//! One script's Lua state: sealed, seeded and budgeted.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;
use std::sync::OnceLock;

use anyhow::{Result, anyhow};
use mlua::chunk::ChunkMode;
use mlua::state::{GcGenParams, GcMode};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, LuaString, StdLib, Table, Value};
use serde::Serialize;

use super::console::Console;
use super::errors::{HOST_CHUNK, MEMORY_COMPLAINT, cause, describe};
use super::meter::{Meter, MeteredLua, STRIDE};
use super::stopwatch::DEFAULT_BUDGET;
use super::{maths, own_names, pattern, wire};
use crate::content::{Document, Script};
use crate::plugin::Packed;
use crate::wording::{shortened, unknown};

/// The conditions that a script runs under.
#[derive(Clone, Debug)]
pub struct SandboxConfig {
    /// For `math.random`.
    pub seed: u64,
    /// The instructions that one call may take.
    pub budget: u64,
    /// What stands before its lines on standard error, or `None` to keep them from there.
    pub print_prefix: Option<String>,
}

impl SandboxConfig {
    /// For a script that only describes something, such as keys.
    pub fn plain(script: &Script) -> Self {
        Self { seed: 0, budget: DEFAULT_BUDGET, print_prefix: Some(format!("[{}] ", script.name)) }
    }
}

/// Lua of the host's own, compiled once for all states.
pub(super) struct Prelude {
    source: &'static str,
    bytecode: OnceLock<Vec<u8>>,
}

impl Prelude {
    pub const fn new(source: &'static str) -> Self {
        Self { source, bytecode: OnceLock::new() }
    }

    pub fn run<R: FromLuaMulti>(&self, lua: &Lua, arguments: impl IntoLuaMulti) -> mlua::Result<R> {
        let bytecode = self.bytecode.get_or_init(|| {
            // In a state of its own, so that the first script's memory is like every other's.
            let scratch = Lua::new();
            let chunk = scratch.load(self.source).set_name(format!("={HOST_CHUNK}"));
            chunk.into_function().expect("the host's own Lua compiles").dump(false)
        });
        lua.load(bytecode).set_mode(ChunkMode::Binary).call(arguments)
    }
}

static SEAL: Prelude = Prelude::new(include_str!("lua/seal.lua"));
static PATTERNS: Prelude = Prelude::new(include_str!("lua/patterns.lua"));

/// A script that can reach nothing but what it is handed.
pub struct Sandbox {
    main: Document,
    console: Rc<RefCell<Console>>,
    /// What `seal.lua` returned.
    tools: Table,
    xpcall: Function,
    explain: Function,
    /// Where the budget ran out, which the script may try to hide with `pcall`.
    exhausted_at: Rc<Cell<Option<String>>>,
    /// The host's globals that have given way to the script's own.
    withheld: Vec<&'static str>,
    state: MeteredLua,
}

impl Sandbox {
    /// A state for the script, which has not run yet.
    pub fn new(script: &Script, config: &SandboxConfig) -> Result<Self> {
        Self::build(script, config).map_err(|error| anyhow!("{}: {}", script.main.label, cause(&error)))
    }

    fn build(script: &Script, config: &SandboxConfig) -> mlua::Result<Self> {
        let libraries = StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
        let state = MeteredLua::new(Lua::new_with(libraries, LuaOptions::new())?, config.budget)?;
        let (lua, meter) = (&state.lua, &state.meter);
        let console = Rc::new(RefCell::new(Console::new(config.print_prefix.clone())));
        let exhausted_at = Rc::default();
        let explain = explainer(lua, meter.clone(), Rc::clone(&exhausted_at))?;
        let xpcall = lua.globals().get("xpcall")?;

        let native = lua.create_table()?;
        native.set("stride", STRIDE)?;
        native.set("explain", &explain)?;
        native.set("module", module_loader(lua, script)?)?;
        let (charged, printed) = (meter.clone(), console.clone());
        native.set("charge", lua.create_function(move |_, work: f64| charged.charge(work as u64))?)?;
        let print = move |_: &Lua, text: LuaString| {
            printed.borrow_mut().print(&text.as_bytes());
            Ok(())
        };
        native.set("print", lua.create_function(print)?)?;

        // Nearly all garbage is the view of the think before.
        lua.gc_set_mode(GcMode::Generational(GcGenParams::default()));
        maths::install(lua)?;
        PATTERNS.run::<()>(lua, pattern::scanners(lua, meter)?)?;
        let tools = SEAL.run(lua, (native, config.seed as i64))?;
        Ok(Self {
            main: script.main.clone(),
            console,
            tools,
            xpcall,
            explain,
            exhausted_at,
            withheld: Vec::new(),
            state,
        })
    }

    /// The state itself.
    pub fn lua(&self) -> &Lua {
        &self.state.lua
    }

    /// What messages call the script.
    pub fn label(&self) -> &str {
        &self.main.label
    }

    pub(super) fn console(&self) -> Ref<'_, Console> {
        self.console.borrow()
    }

    pub(super) fn meter(&self) -> &Rc<Meter> {
        &self.state.meter
    }

    pub(super) fn tools(&self) -> &Table {
        &self.tools
    }

    /// Takes away those of the host's later globals that the script has its own use for.
    pub(super) fn give_way(&mut self, script: &Script, names: &[&'static str]) -> Result<()> {
        for &name in names.iter().filter(|name| own_names::is_own(&self.state.lua, script, name)) {
            self.host(|lua| lua.globals().raw_remove(name))?;
            self.withheld.push(name);
        }
        Ok(())
    }

    /// Runs the script's main file, and gives what it returns.
    pub fn run_main(&self) -> Result<Value> {
        self.call(&self.host(|lua| compile(lua, &self.main))?, ())
    }

    /// Calls the script with a whole budget. An error names the file and the line.
    pub fn call(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<Value> {
        self.state.refill();
        self.call_on(function, arguments)
    }

    /// Calls the script with what is left of its budget.
    pub(super) fn call_on(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<Value> {
        Ok(self.protected(function, arguments)?.0)
    }

    /// Like [`call`](Self::call), for a function with two results.
    pub(super) fn call_for_two(
        &self,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Result<(Value, Value)> {
        self.state.refill();
        self.protected(function, arguments)
    }

    fn protected(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<(Value, Value)> {
        let (succeeded, result, second) =
            self.host(|_| self.xpcall.call((function, &self.explain, arguments)))?;
        self.meter().watch_the_clock();
        let exhausted_at = self.exhausted_at.take();
        let failure = match (succeeded, &result, self.meter().complaint()) {
            (false, Value::String(text), _) if text == "not enough memory" => MEMORY_COMPLAINT.to_owned(),
            (_, _, Some(complaint)) => {
                format!("{}: {complaint}", exhausted_at.unwrap_or_else(|| self.place_of(function)))
            }
            (true, _, None) => return Ok((result, second)),
            (false, _, None) => describe(&result),
        };
        Err(self.blame(&failure))
    }

    pub(super) fn refill(&self) {
        self.state.refill();
    }

    /// Does the host's own work in the state, which fails if the script has used up the memory.
    pub fn host<T>(&self, work: impl FnOnce(&Lua) -> mlua::Result<T>) -> Result<T> {
        work(self.lua()).map_err(|error| self.blame(&cause(&error)))
    }

    /// A global function, if the script has defined one.
    pub fn function(&self, name: &str) -> Result<Option<Function>> {
        Ok(self.host(|lua| lua.globals().raw_get::<Value>(name))?.as_function().cloned())
    }

    /// The Lua value for some data.
    pub fn value(&self, data: &impl Serialize) -> Result<Value> {
        self.unpack(&Packed::of(data)?.0)
    }

    /// The Lua value for some MessagePack.
    pub fn unpack(&self, bytes: &[u8]) -> Result<Value> {
        self.host(|lua| wire::unpack(lua, bytes))
    }

    /// The data in a Lua value.
    pub fn data<T: serde::de::DeserializeOwned>(&self, value: &Value) -> Result<T> {
        let packed = self.host(|lua| wire::pack(lua, value, wire::Packing::FOR_GAME))?;
        packed.decode().map_err(|error| self.blame(&error.to_string()))
    }

    /// The file and line on which a function starts.
    pub fn place_of(&self, function: &Function) -> String {
        let info = function.info();
        match (info.source.as_deref().and_then(|source| source.strip_prefix('@')), info.line_defined) {
            (Some(file), Some(line @ 1..)) => format!("{file}:{line}"),
            _ => self.main.label.clone(),
        }
    }

    fn blame(&self, failure: &str) -> anyhow::Error {
        let (mut failure, label) = (shortened(failure, 1000), self.label());
        if let Some(name) =
            self.withheld.iter().find(|name| failure.contains(&format!("nil value (global '{name}')")))
        {
            failure +=
                &format!("; the script sets a global `{name}` of its own, so it doesn't get Cabinet's");
        }
        // Lua cuts the front off a long path.
        let cut = failure.strip_prefix("...").and_then(|rest| rest.split_once(':'));
        match cut.filter(|(tail, _)| label.ends_with(tail)) {
            Some((_, rest)) => anyhow!("{label}:{rest}"),
            None if has_place(&failure) || failure.starts_with(label) => anyhow!(failure),
            None => anyhow!("{label}: {failure}"),
        }
    }
}

fn compile(lua: &Lua, file: &Document) -> mlua::Result<Function> {
    lua.load(&*file.text).set_name(format!("@{}", file.label)).set_mode(ChunkMode::Text).into_function()
}

fn module_loader(lua: &Lua, script: &Script) -> mlua::Result<Function> {
    let modules = script.modules.clone();
    lua.create_function(move |lua, name: String| match modules.get(&name.replace('/', ".")) {
        Some(file) => compile(lua, file),
        None => Err(mlua::Error::runtime(unknown("module", &name, modules.keys()))),
    })
}

/// The message handler: makes any error a string that starts with the script's file and line.
fn explainer(lua: &Lua, meter: Rc<Meter>, exhausted_at: Rc<Cell<Option<String>>>) -> mlua::Result<Function> {
    lua.create_function(move |lua, error: Value| {
        let place = script_place(lua);
        if meter.complaint().is_some() {
            exhausted_at.set(exhausted_at.take().or(place.clone()));
        }
        let mut message = describe(&error);
        if error.is_error()
            && message.starts_with("bad argument")
            && let Some(Some(name)) = lua.inspect_stack(1, |frame| frame.names().name.map(String::from))
        {
            message = message.replacen(" (", &format!(" to '{name}' ("), 1);
        }
        let message = message
            .strip_prefix(HOST_CHUNK)
            .and_then(|rest| rest.split_once(": "))
            .map_or(&*message, |(_, rest)| rest);
        Ok(match place {
            Some(place) if !has_place(message) => format!("{place}: {message}"),
            _ => message.to_owned(),
        })
    })
}

/// The innermost line of the script's own that is running.
fn script_place(lua: &Lua) -> Option<String> {
    let frames = (0..32).map_while(|level| {
        lua.inspect_stack(level, |frame| {
            Some(format!("{}:{}", frame.source().source?.strip_prefix('@')?, frame.current_line()?))
        })
    });
    frames.flatten().next()
}

fn has_place(message: &str) -> bool {
    let place = message.split_once(": ").and_then(|(place, _)| place.rsplit_once(':'));
    place.is_some_and(|(_, line)| line.parse::<u32>().is_ok())
}
