//! A mod's `players`.

use cabinet_sdk::Seat;
use mlua::{Lua, Table, Value};

use crate::state::{Occupant, Seats};

#[derive(Default)]
pub struct Players {
    /// Each entry of the list, with the side and team that the host last wrote there.
    entries: Vec<(Seat, Table, Option<String>, Option<u8>)>,
}

impl Players {
    /// Fills the same table, so that a mod's own reference to it stays true.
    pub fn fill(&mut self, lua: &Lua, list: &Table, seats: &Seats) -> mlua::Result<()> {
        list.clear()?;
        self.entries.clear();
        for Occupant { seat, player, .. } in seats.iter() {
            let entry = lua.create_table_with_capacity(0, 4)?;
            entry.raw_set("seat", seat.number())?;
            entry.raw_set("name", player.name.as_str())?;
            entry.raw_set("side", player.side.as_deref())?;
            entry.raw_set("team", player.team)?;
            list.raw_push(&entry)?;
            self.entries.push((*seat, entry, player.side.clone(), player.team));
        }
        Ok(())
    }

    /// Writes the changes of side, and leaves the mod's own fields alone.
    pub fn follow_sides(&mut self, seats: &Seats) -> mlua::Result<()> {
        for (seat, entry, side, team) in &mut self.entries {
            if let Ok(Occupant { player, .. }) = seats.get(*seat)
                && (&player.side, player.team) != (side, *team)
            {
                (*side, *team) = (player.side.clone(), player.team);
                entry.raw_set("side", side.as_deref())?;
                entry.raw_set("team", *team)?;
            }
        }
        Ok(())
    }

    /// Whether the mod has written over a side.
    pub fn has_side_been_set(&self) -> bool {
        self.entries.iter().any(|(_, entry, side, _)| match (side, entry.raw_get("side")) {
            (Some(side), Ok(Value::String(now))) => now != side.as_str(),
            (side, _) => side.is_some(),
        })
    }
}
