//! One script's Lua state: sealed, seeded and budgeted.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;
use std::sync::OnceLock;

use anyhow::{Result, anyhow, ensure};
use mlua::chunk::ChunkMode;
use mlua::state::{GcGenParams, GcMode};
use mlua::{
    FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, LuaString, RegistryKey, StdLib, Table, Value,
};
use serde::Serialize;

use super::call::{Caller, Outcome};
use super::chunks::Chunks;
use super::compile::compile;
use super::errors::{HOST_CHUNK, MEMORY_COMPLAINT, cause, describe, explain, has_place, lifted};
use super::literal::literal;
use super::meter::{DEFAULT_BUDGET, Meter};
use super::traceback::{self, Traceback};
use super::{maths, modules, wire};
use crate::console::Console;
use crate::content::{Document, Script};
use crate::plugin::Packed;
use crate::system::System;
use crate::wording::shortened;

const LONGEST_MESSAGE: usize = 1000;

/// The conditions that a script runs under.
#[derive(Clone, Debug)]
pub struct SandboxConfig {
    /// For `math.random`.
    pub seed: u64,
    /// The instructions that one call may take.
    pub budget: u64,
    /// What stands before its lines on standard error, or `None` to keep them from there.
    pub print_prefix: Option<String>,
    /// Whether an error that it catches reads the same wherever its files are, as in a replay that carries them.
    pub hides_paths: bool,
}

impl SandboxConfig {
    /// For a script that only describes something, such as keys.
    pub fn plain(script: &Script) -> Self {
        let print_prefix = Some(format!("[{}] ", script.name));
        Self { seed: 0, budget: DEFAULT_BUDGET, print_prefix, hides_paths: false }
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
static REQUIRE: Prelude = Prelude::new(include_str!("lua/require.lua"));
static PRINT: Prelude = Prelude::new(include_str!("lua/print.lua"));

/// A script that can reach nothing but what it is handed.
pub struct Sandbox {
    chunks: Chunks,
    compiled: modules::Compiled,
    console: Rc<RefCell<Console>>,
    /// What `seal.lua` returned.
    tools: Table,
    /// The message handler for the host's own calls.
    explain: RegistryKey,
    is_full: Cell<bool>,
    system: &'static dyn System,
    meter: Rc<Meter>,
    lua: Lua,
}

impl Sandbox {
    /// A state for the script, which has not run yet.
    pub fn new(script: &Script, config: &SandboxConfig) -> Result<Self> {
        let console = Rc::new(RefCell::new(Console::new(script.system, config.print_prefix.clone())));
        Self::build(script, config, console)
            .map_err(|error| anyhow!("{}: {}", script.main.label, cause(&error)))
    }

    /// Another, whose prints count towards the same limit.
    pub(super) fn afresh(&self, script: &Script, config: &SandboxConfig) -> Result<Self> {
        self.host(|_| Self::build(script, config, self.console.clone()))
    }

    fn build(script: &Script, config: &SandboxConfig, console: Rc<RefCell<Console>>) -> mlua::Result<Self> {
        let libraries = StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
        let (lua, meter) =
            (Lua::new_with(libraries, LuaOptions::new())?, Rc::new(Meter::new(script.system, config.budget)));
        // The limit is in `lua/heap.h`. This only has mlua expect that memory may run out.
        lua.set_memory_limit(isize::MAX as usize)?;
        // Nearly all garbage is the view of the think before.
        lua.gc_set_mode(GcMode::Generational(GcGenParams::default().minor_multiplier(35)));
        let (printed, compiled) = (console.clone(), modules::Compiled::default());

        let native = lua.create_table_from([
            ("explain", lua.create_function(|lua, error| Ok(explain(lua, &error, &Traceback::of(lua))))?),
            (
                "has_tostring",
                lua.create_function(|_, table: Table| {
                    table.metatable().map_or(Ok(false), |it| Ok(!it.raw_get::<Value>("__tostring")?.is_nil()))
                })?,
            ),
            (
                "refusal",
                lua.create_function(|lua, message: String| {
                    lua.create_function(move |_, ()| Err::<(), _>(mlua::Error::runtime(&message)))
                })?,
            ),
            ("traceback", lua.create_function(|lua, level| Ok(Traceback::of(lua).as_lua_words_it(level)))?),
        ])?;
        let write = lua.create_function(move |_, text: LuaString| {
            printed.borrow_mut().print(&text.as_bytes());
            Ok(())
        })?;
        maths::install(&lua)?;
        let tools: Table = SEAL.run(&lua, (native, config.seed as i64))?;
        let chunks = Chunks::of(script, config.hides_paths);
        REQUIRE
            .run::<()>(&lua, (&tools, modules::finder(&lua, script, chunks.clone(), compiled.clone())?))?;
        PRINT.run::<()>(&lua, (&tools, lua.create_function(literal)?, write))?;

        let explain = lua.create_function(|lua, error| {
            let traceback = Traceback::of(lua);
            Ok(traceback.add_to(shortened(&explain(lua, &error, &traceback), LONGEST_MESSAGE)))
        })?;
        Ok(Self {
            chunks,
            compiled,
            console,
            tools,
            explain: lua.create_registry_value(explain)?,
            is_full: Cell::new(false),
            system: script.system,
            meter,
            lua,
        })
    }

    /// The state itself.
    pub fn lua(&self) -> &Lua {
        &self.lua
    }

    /// What messages call the script.
    pub fn label(&self) -> &str {
        &self.chunks.main.label
    }

    pub(super) fn console(&self) -> Ref<'_, Console> {
        self.console.borrow()
    }

    /// Says which round and tick its prints belong to.
    pub(super) fn set_moment(&self, moment: Option<(u32, u64)>) {
        self.console.borrow_mut().set_moment(moment);
    }

    /// Says whether its prints are shown at all.
    pub(super) fn set_heard(&self, is_heard: bool) {
        self.console.borrow_mut().is_muted = !is_heard;
    }

    /// Whether `require` has run this file.
    pub(super) fn has_required(&self, file: &Document) -> bool {
        self.compiled.borrow().contains(&file.label)
    }

    pub(super) fn meter(&self) -> &Rc<Meter> {
        &self.meter
    }

    pub(super) fn tools(&self) -> &Table {
        &self.tools
    }

    /// Runs the script's main file, and gives what it returns.
    pub fn run_main(&self) -> Result<Value> {
        // Compiling has a budget of its own, which only a file that is made to be slow can spend.
        let meter = Meter::new(self.system, DEFAULT_BUDGET);
        let compiled = meter.run(|| compile(&self.lua, &self.chunks.main, self.chunks.main_name()));
        ensure!(!meter.has_halted(), "{}: it takes too much work to compile", self.label());
        self.call(&self.host(|_| compiled)?, ())
    }

    /// Calls the script with a whole budget. An error names the file and the line.
    pub fn call(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<Value> {
        self.meter.refill();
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
        self.meter.refill();
        self.protected(function, arguments)
    }

    /// Like [`call`](Self::call), for the global function of a name, and one argument in MessagePack.
    /// Gives nothing if there is no such function.
    pub(super) fn call_global(&self, name: &RegistryKey, argument: &[u8]) -> Result<Option<Value>> {
        self.meter.refill();
        let Some(outcome) = self.host(|_| self.caller().call_global(name, argument))? else {
            return Ok(None);
        };
        let place = || self.place_of_global(&self.lua.registry_value::<String>(name).unwrap_or_default());
        self.judge(outcome, place).map(Some)
    }

    /// Frees the latest call's garbage at once, if the state is small.
    pub(super) fn collect_young(&self) -> Result<()> {
        self.host(|_| self.caller().collect_young())
    }

    /// Whether it has failed for want of memory, and would most likely do so again.
    pub(super) fn is_full(&self) -> bool {
        self.is_full.get()
    }

    fn caller(&self) -> Caller<'_> {
        Caller { lua: &self.lua, meter: &self.meter, message_handler: &self.explain }
    }

    fn protected(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<(Value, Value)> {
        self.judge(self.host(|_| self.caller().call(function, arguments))?, || self.place_of(function))
    }

    /// A script that has been stopped has failed, even if it caught that and returned.
    #[inline]
    fn judge<T>(&self, outcome: Outcome<T>, place: impl FnOnce() -> String) -> Result<T> {
        match outcome {
            Ok(results) if self.meter.may_go_on() => Ok(results),
            outcome => Err(self.failure(outcome.err(), place())),
        }
    }

    fn failure(&self, error: Option<Value>, start: String) -> anyhow::Error {
        // It may have caught that, and raised an error of its own.
        self.is_full.set(self.is_full.get() || self.meter.has_had_emergency());
        let is_out_of_memory =
            |error: &Value| error.as_string().is_some_and(|text| text == "not enough memory");
        let complaint = match (error, self.meter.complaint()) {
            (Some(error), _) if is_out_of_memory(&error) && !self.meter.has_halted() => {
                MEMORY_COMPLAINT.to_owned()
            }
            // Collections that the limit forces can spend a budget before an allocation fails.
            (_, Some(complaint)) if self.meter.has_had_emergency() => {
                format!("all but {MEMORY_COMPLAINT}, and with so little room {complaint}")
            }
            (_, Some(complaint)) => complaint,
            (error, None) => return self.blame(&describe(&error.unwrap_or_default())),
        };
        let traceback = self.meter.take_stop();
        let place = traceback.place().unwrap_or(&start);
        self.blame(&traceback.add_to(format!("{place}: {complaint}")))
    }

    pub(super) fn refill(&self) {
        self.meter.refill();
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

    /// A value that a call has returned, encoded on what is left of its budget.
    pub(super) fn pack(&self, value: &Value, packing: wire::Packing) -> Result<Packed> {
        lifted(self.meter.run(|| wire::pack(&self.lua, value, packing)))
    }

    /// The data in a Lua value.
    pub fn data<T: serde::de::DeserializeOwned>(&self, value: &Value) -> Result<T> {
        // A value can be made to take long to encode.
        let meter = Meter::new(self.system, DEFAULT_BUDGET);
        let packed = self.host(|lua| meter.run(|| wire::pack(lua, value, wire::Packing::FOR_GAME)))?;
        packed.decode().map_err(|error| self.blame(&error.to_string()))
    }

    /// The file and line on which a function starts.
    pub fn place_of(&self, function: &Function) -> String {
        let info = function.info();
        match (info.source.as_deref().and_then(|source| source.strip_prefix('@')), info.line_defined) {
            (Some(file), Some(line @ 1..)) => self.chunks.labelled(&format!("{file}:{line}")),
            _ => self.label().to_owned(),
        }
    }

    /// The file and line of the `return` that has just ended a call into the script, if it was its own.
    pub(super) fn place_of_return(&self) -> Option<String> {
        traceback::last_return(&self.lua)
    }

    pub(super) fn place_of_global(&self, name: &str) -> String {
        self.function(name)
            .ok()
            .flatten()
            .map_or(self.label().to_owned(), |function| self.place_of(&function))
    }

    fn blame(&self, failure: &str) -> anyhow::Error {
        self.is_full.set(self.is_full.get() || failure.contains(MEMORY_COMPLAINT));
        let (failure, label) = (self.chunks.labelled(&shortened(failure, 2 * LONGEST_MESSAGE)), self.label());
        if has_place(&failure) || failure.starts_with(label) {
            anyhow!(failure)
        } else {
            anyhow!("{label}: {failure}")
        }
    }
}
