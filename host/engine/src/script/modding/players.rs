//! A mod's `players`.

use cabinet_sdk::Seat;
use mlua::{FromLua, Lua, Table};
use serde::Serialize;

use super::keys::Keys;
use crate::plugin::Packed;
use crate::script::wire;
use crate::sprite::number_of;
use crate::state::{MatchState, SeatState};

#[derive(Default)]
pub struct Players {
    entries: Vec<PlayerTable>,
}

/// What the mod is told of a player.
#[derive(Serialize)]
struct Fields<'a> {
    seat: Seat,
    name: &'a str,
    side: Option<&'a str>,
    team: Option<u8>,
    color: i64,
}

/// A table of the list, with the side and team that the host last wrote there.
struct PlayerTable {
    seat: Seat,
    table: Table,
    side: Option<String>,
    team: Option<u8>,
}

impl Players {
    /// Fills the same table, so that a mod's own reference to it stays true.
    pub fn fill(&mut self, lua: &Lua, list: &Table, state: &MatchState) -> mlua::Result<()> {
        let seats = state.seats();
        list.clear()?;
        self.entries.clear();
        let colors = state.colors();
        let fields = seats.iter().map(|SeatState { seat, player, .. }| Fields {
            seat: *seat,
            name: &player.name,
            side: player.side.as_deref(),
            team: player.team,
            color: number_of(colors[seat.index()]),
        });
        let packed = Packed::of(&Vec::from_iter(fields)).map_err(mlua::Error::runtime)?;
        let made = Table::from_lua(wire::unpack(lua, &packed.0)?, lua)?;
        for (SeatState { seat, player, .. }, entry) in seats.iter().zip(made.sequence_values()) {
            let entry: Table = entry?;
            list.raw_push(&entry)?;
            self.entries.push(PlayerTable {
                seat: *seat,
                table: entry,
                side: player.side.clone(),
                team: player.team,
            });
        }
        Ok(())
    }

    /// They are the game's to give, so before a round they are only the usual ones.
    pub fn follow_colors(&self, state: &MatchState) -> mlua::Result<()> {
        let colors = state.colors();
        self.entries.iter().try_for_each(|it| it.table.raw_set("color", number_of(colors[it.seat.index()])))
    }

    /// Writes the changes of side, and leaves the mod's own fields alone.
    pub fn follow_sides(&mut self, state: &MatchState) -> mlua::Result<()> {
        for PlayerTable { seat, table, side, team } in &mut self.entries {
            if let Ok(SeatState { player, .. }) = state.seats().get(*seat)
                && (&player.side, player.team) != (side, *team)
            {
                (*side, *team) = (player.side.clone(), player.team);
                table.raw_set("side", side.as_deref())?;
                table.raw_set("team", *team)?;
                table.raw_set("color", number_of(state.shown_status(*seat).color))?;
            }
        }
        Ok(())
    }

    /// Whether the mod has written over a side or a team. Where there is none, the field is the mod's own.
    pub fn has_side_been_set(&self, keys: &Keys) -> bool {
        self.entries.iter().any(|PlayerTable { table, side, team, .. }| {
            (side.is_some() && table.raw_get(&keys.side).ok() != Some(side.clone()))
                || (team.is_some() && table.raw_get(&keys.team).ok() != Some(*team))
        })
    }
}
