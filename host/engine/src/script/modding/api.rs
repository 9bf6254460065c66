//! The globals that a mod is given.

use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::Result;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Table, Value};

use super::context::{ModContext, act, in_round, to_seat, with_state};
use crate::script::sandbox::Prelude;
use crate::state::{ModAction, Points};

static PRELUDE: Prelude = Prelude::new(include_str!("../lua/mod.lua"));

/// What any native call costs, so that a loop of them ends as soon as one of plain Lua would.
const CALL_COST: u64 = 100;

/// Sets the globals, and gives what `mod.lua` returns.
pub fn install(lua: &Lua, tools: &Table, context: &Rc<ModContext>) -> mlua::Result<Table> {
    let (globals, bind) = (lua.globals(), Binder { lua, context });
    let add = bind.function(|_, _, (seat, points)| act(ModAction::Score(to_seat(seat)?, Points(points))))?;
    let get = bind.function(|_, _, seat| {
        let points = with_state(|state| Ok(state.seats().latest(to_seat(seat)?)?.score))?;
        Ok(points.whole().map_or(Value::Number(points.0), Value::Integer))
    })?;
    globals.set("score", lua.create_table_from([("add", add), ("get", get)])?)?;
    globals.set("finish", bind.function(|_, _, ()| act(ModAction::Finish))?)?;
    globals.set("end_round", bind.function(ModContext::end_round)?)?;
    globals.set("banner", bind.function(ModContext::banner)?)?;
    globals.set("options", bind.function(ModContext::declare_options)?)?;
    globals.set("replace_scoring", bind.function(ModContext::replace_scoring)?)?;
    globals.set("publish", bind.function(ModContext::publish)?)?;
    globals.set("plot", bind.function(ModContext::plot)?)?;
    globals.set("birth", bind.function(ModContext::birth)?)?;
    globals.set("options_of", bind.function(ModContext::options_of)?)?;
    globals.set("hud", bind.function(ModContext::hud)?)?;
    globals.set("badge", bind.function(ModContext::badge)?)?;
    globals.set("sound", bind.function(ModContext::sound)?)?;
    globals.set("define_sound", bind.function(ModContext::define_sound)?)?;
    globals.set("define_sprite", bind.function(ModContext::define_sprite)?)?;
    globals.set("define_button", bind.function(ModContext::define_button)?)?;
    globals.set("skin", bind.function(ModContext::skin)?)?;
    globals.set("team_color", bind.function(ModContext::team_color)?)?;

    let native = lua.create_table()?;
    native.set("check_rule", bind.function(ModContext::check_rule)?)?;
    native.set("check_handler", bind.function(|context, _, name: String| context.check_handler(&name))?)?;
    native.set("schedule", bind.function(ModContext::schedule)?)?;
    native.set("set_mark", bind.function(ModContext::set_mark)?)?;
    native.set("remove_mark", bind.function(ModContext::remove_mark)?)?;
    native.set("position", bind.function(ModContext::position)?)?;
    native.set("add_layer", bind.function(ModContext::add_layer)?)?;
    native.set("get_cell", bind.function(ModContext::get_cell)?)?;
    native.set("set_cell", bind.function(ModContext::set_cell)?)?;
    native.set("fill_layer", bind.function(ModContext::fill_layer)?)?;
    native.set("count_cells", bind.function(ModContext::count_cells)?)?;
    let game = bind.game()?;
    native.set("game_names", game.keys().copied().collect::<Vec<_>>().join(", "))?;
    native.set("game", game)?;
    PRELUDE.run(lua, (tools, native))
}

struct Binder<'a> {
    lua: &'a Lua,
    context: &'a Rc<ModContext>,
}

impl<'a> Binder<'a> {
    fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        body: impl Fn(&ModContext, &Lua, A) -> Result<R> + 'static,
    ) -> mlua::Result<Function> {
        let context = self.context.clone();
        self.lua.create_function(move |lua, arguments| {
            context.meter.charge(CALL_COST)?;
            body(&context, lua, arguments).map_err(|error| context.meter.refusal(error))
        })
    }

    fn game(&self) -> mlua::Result<BTreeMap<&'a str, Function>> {
        let info = &self.context.plugin.info;
        let view =
            self.function(|context, lua, ()| context.answer(lua, &in_round(|state| state.view(None))?))?;
        let mut game = BTreeMap::from([("view", view)]);
        for query in &info.queries {
            let (name, keeps_seat) =
                (query.name.clone(), query.fields.iter().any(|field| field.name == "seat"));
            let ask = move |context: &ModContext, lua: &Lua, arguments| {
                context.query(lua, &name, arguments, keeps_seat)
            };
            game.insert(&query.name, self.function(ask)?);
        }
        for command in &info.commands {
            let name = command.name.clone();
            let give =
                move |context: &ModContext, lua: &Lua, arguments| context.command(lua, &name, &arguments);
            game.insert(&command.name, self.function(give)?);
        }
        Ok(game)
    }
}
