//! A Lua state with a game loaded into it, which plays any of that game's rounds, one call at a time.
//!
//! A round is its bytes: each call that changes it saves them anew, and the next restores them. So a copy, a
//! replay and the round itself can't differ, even in the order of `pairs`. The other half is `lua/game.h`.
#![expect(unsafe_code)]

use std::cell::Cell;
use std::ffi::c_int;
use std::sync::{Arc, Mutex, TryLockError};

use anyhow::{Context, Result};
use mlua::ffi::{self, lua_State};
use mlua::{Function, LightUserData, Table, Value};

use super::api::GameContext;
use crate::content::Script;
use crate::plots::Reading;
use crate::plugin::{Events, Packed, note_work};
use crate::script::sandbox::{Sandbox, SandboxConfig};
use crate::script::wire;

/// Instructions for one call into a game.
const BUDGET: u64 = 10_000_000;
/// As in the message in `snapshot.h`.
const LARGEST_STATE: usize = 1 << 20;
/// For restoring a state or saving it.
const BYTES_PER_INSTRUCTION: usize = 8;
/// More threads than this take turns.
const MOST_MACHINES: usize = 64;

unsafe extern "C-unwind" {
    fn cabinet_begin_game(state: *mut lua_State) -> c_int;
    fn cabinet_freeze_game(state: *mut lua_State) -> c_int;
    fn cabinet_call_game(state: *mut lua_State) -> c_int;
}

/// As in `game.h`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Looks,
    Changes,
    SetsRules,
}

/// Likewise.
#[repr(C)]
struct GameCall {
    access: Access,
    state: *const u8,
    state_length: usize,
    argument: *const u8,
    argument_length: usize,
    random: [u64; 4],
    out: *mut u8,
    out_length: usize,
    has_refused_change: c_int,
}

/// A function that the host calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    New,
    Stage,
    Tick,
    Outcome,
    Status,
    IsAlive,
    View,
    WholeState,
    HiddenKey,
    Draw,
    DrawBadge,
    Figures,
    Join,
    Leave,
    Command,
    Query,
    Imagine,
    HasFog,
    Sees,
    Observe,
    Safety,
    Rules,
}

/// In the same order, as `game.lua` has them.
pub const HOOKS: [&str; 22] = [
    "new",
    "stage",
    "tick",
    "outcome",
    "status",
    "is_alive",
    "view",
    "whole_state",
    "hidden_key",
    "draw",
    "draw_badge",
    "figures",
    "join",
    "leave",
    "command",
    "query",
    "imagine",
    "has_fog",
    "sees",
    "observe",
    "safety",
    "rules",
];

impl Hook {
    pub fn name(self) -> &'static str {
        HOOKS[self as usize]
    }
}

/// All that a call depends on, but for its argument.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub state: Arc<[u8]>,
    /// That of `math.random`.
    pub random: [u64; 4],
    /// All of them, as a map.
    pub rules: Arc<Packed>,
}

impl Snapshot {
    /// With `nil` for a state.
    pub fn blank(random: [u64; 4], rules: Packed) -> Self {
        Self { state: Arc::new([0; 5]), random, rules: Arc::new(rules) }
    }
}

pub struct Machine {
    hooks: Vec<Option<Function>>,
    entry: Function,
    /// What the Lua state holds, which saves restoring it for each look.
    restored: Option<Arc<[u8]>>,
    rules: Option<Arc<Packed>>,
    saved: Vec<u8>,
    /// Whether the latest call tried to change what it may not, which is the game's fault whoever asked.
    pub has_refused_change: bool,
    pub context: std::rc::Rc<GameContext>,
    /// What `game.lua` has found in the game.
    pub found: Table,
    pub sandbox: Sandbox,
}

// SAFETY: it owns its Lua state and all that shares an `Rc` with it, and the allocator takes any thread's blocks.
unsafe impl Send for Machine {}

impl Machine {
    /// Runs the game's file.
    pub fn load(script: &Script, is_heard: bool) -> Result<Self> {
        let sandbox = Sandbox::new(
            script,
            &SandboxConfig { budget: BUDGET, hides_paths: true, ..SandboxConfig::plain(script) },
        )?;
        // SAFETY: each keeps to Lua's calling convention.
        let native =
            |function: ffi::lua_CFunction| sandbox.host(|lua| unsafe { lua.create_c_function(function) });
        let (context, finish) = GameContext::install(&sandbox, script)?;
        sandbox.set_heard(is_heard);
        sandbox.call(&native(cabinet_begin_game)?, ())?;
        sandbox.run_main()?;
        context.is_loaded.set(true);
        let found = sandbox.call(&finish, ())?.as_table().cloned().context("game.lua returns a table")?;
        let hooks = sandbox.host(|_| {
            let hooks: Table = found.raw_get("hooks")?;
            HOOKS.iter().map(|name| hooks.raw_get(*name)).collect()
        })?;
        let freeze = native(cabinet_freeze_game)?;
        sandbox.host(|_| freeze.call::<()>(()))?;
        Ok(Self {
            hooks,
            entry: native(cabinet_call_game)?,
            restored: None,
            rules: None,
            saved: Vec::with_capacity(LARGEST_STATE),
            has_refused_change: false,
            context,
            found,
            sandbox,
        })
    }

    /// Which of the hooks the game has, by their order.
    pub fn hooks(&self) -> Vec<bool> {
        self.hooks.iter().map(Option::is_some).collect()
    }

    /// Calls a hook that can't change the round, with other random numbers than the round's own.
    pub fn look(&mut self, hook: Hook, round: &Snapshot, random: [u64; 4], argument: &[u8]) -> Result<Value> {
        self.take_rules(round)?;
        Ok(self.call(hook, Access::Looks, &round.state, random, argument)?.0)
    }

    /// Calls one that can, and gives its events. If it fails, the round is as it was.
    pub fn change(
        &mut self,
        hook: Hook,
        round: &mut Snapshot,
        argument: &[u8],
    ) -> Result<(Events, Vec<Reading>)> {
        self.take_rules(round)?;
        self.context.events.replace(Some(Events::default()));
        let called = self.call(hook, Access::Changes, &round.state, round.random, argument);
        let told = (self.context.events.take().unwrap_or_default(), self.context.readings.take());
        (round.random, round.state) = (called?.1, self.saved.as_slice().into());
        note_work((round.state.len() / BYTES_PER_INSTRUCTION) as u64);
        Ok(told)
    }

    fn take_rules(&mut self, round: &Snapshot) -> Result<()> {
        if self.rules.as_ref() != Some(&round.rules) {
            self.rules = None;
            self.enter(Hook::Rules, Access::SetsRules, &round.state, round.random, &round.rules.0)?;
            self.rules = Some(round.rules.clone());
        }
        Ok(())
    }

    /// It costs the same whether or not the state had to be restored.
    fn call(
        &mut self,
        hook: Hook,
        access: Access,
        state: &Arc<[u8]>,
        random: [u64; 4],
        argument: &[u8],
    ) -> Result<(Value, [u64; 4])> {
        let called = self.enter(hook, access, state, random, argument);
        note_work(self.sandbox.meter().spent() + (state.len() / BYTES_PER_INSTRUCTION) as u64);
        called
    }

    fn enter(
        &mut self,
        hook: Hook,
        access: Access,
        state: &Arc<[u8]>,
        random: [u64; 4],
        argument: &[u8],
    ) -> Result<(Value, [u64; 4])> {
        let is_restored = self.restored.take().is_some_and(|held| Arc::ptr_eq(&held, state));
        self.saved.clear();
        self.context.refusal.set(None);
        let mut call = GameCall {
            access,
            state: if is_restored { std::ptr::null() } else { state.as_ptr() },
            state_length: state.len(),
            argument: wire::padded(argument),
            argument_length: argument.len(),
            random,
            out: self.saved.as_mut_ptr(),
            out_length: LARGEST_STATE,
            has_refused_change: 0,
        };
        let called = self
            .sandbox
            .call(&self.entry, (LightUserData((&raw mut call).cast()), self.hooks[hook as usize].as_ref()));
        self.has_refused_change = call.has_refused_change != 0;
        let result = called?;
        match access {
            // SAFETY: the call has written so much of the room that it was given.
            Access::Changes => unsafe { self.saved.set_len(call.out_length) },
            _ => self.restored = Some(state.clone()),
        }
        Ok((result, call.random))
    }
}

/// A game's machines: one for each thread that is in it at once.
pub struct Machines {
    script: Script,
    slots: Vec<Mutex<Option<Machine>>>,
}

impl Machines {
    pub fn new(script: Script, first: Machine) -> Self {
        let others = std::iter::repeat_with(|| None).take(MOST_MACHINES - 1);
        Self { script, slots: [Some(first)].into_iter().chain(others).map(Mutex::new).collect() }
    }

    /// A thread goes back to the one that it had, which may still hold its round.
    pub fn with<T>(&self, work: impl FnOnce(&mut Machine) -> Result<T>) -> Result<T> {
        thread_local!(static USUAL: Cell<usize> = const { Cell::new(0) });
        let mut slot = loop {
            match self.slots[USUAL.get()].try_lock() {
                Ok(slot) => break slot,
                Err(TryLockError::Poisoned(slot)) => break slot.into_inner(),
                Err(TryLockError::WouldBlock) => USUAL.set((USUAL.get() + 1) % MOST_MACHINES),
            }
            std::thread::yield_now();
        };
        match &mut *slot {
            Some(machine) => work(machine),
            empty => work(empty.insert(Machine::load(&self.script, false)?)),
        }
    }
}
