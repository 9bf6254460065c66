//! A mod's `players`.

use cabinet_sdk::Seat;
use mlua::{Lua, Table};

use crate::state::{Occupant, Seats};

#[derive(Default)]
pub struct Players {
    entries: Vec<Entry>,
}

/// A table of the list, with the side and team that the host last wrote there.
struct Entry {
    seat: Seat,
    table: Table,
    side: Option<String>,
    team: Option<u8>,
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
            self.entries.push(Entry {
                seat: *seat,
                table: entry,
                side: player.side.clone(),
                team: player.team,
            });
        }
        Ok(())
    }

    /// Writes the changes of side, and leaves the mod's own fields alone.
    pub fn follow_sides(&mut self, seats: &Seats) -> mlua::Result<()> {
        for Entry { seat, table, side, team } in &mut self.entries {
            if let Ok(Occupant { player, .. }) = seats.get(*seat)
                && (&player.side, player.team) != (side, *team)
            {
                (*side, *team) = (player.side.clone(), player.team);
                table.raw_set("side", side.as_deref())?;
                table.raw_set("team", *team)?;
            }
        }
        Ok(())
    }

    /// Whether the mod has written over a side or a team. Where there is none, the field is the mod's own.
    pub fn has_side_been_set(&self) -> bool {
        self.entries.iter().any(|Entry { table, side, team, .. }| {
            (side.is_some() && table.raw_get("side").ok() != Some(side.clone()))
                || (team.is_some() && table.raw_get("team").ok() != Some(*team))
        })
    }
}
