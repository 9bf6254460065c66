//! The table that every match of a tournament is played at.

use std::collections::BTreeSet;
use std::fmt;
use std::num::NonZero;
use std::str::FromStr;

use anyhow::{Result, anyhow, bail, ensure};
use cabinet_engine::matches::{Plan, SeatRequest};
use cabinet_engine::plugin::Plugin;
use serde::{Deserialize, Serialize};

/// `--seats`, as it was typed.
#[derive(Clone, Debug)]
pub enum TableSize {
    Count(usize),
    /// The size of each team.
    Teams(Vec<usize>),
    BySide(Vec<(String, usize)>),
}

/// What one entrant fills: a seat, a team, or in a game with sides, a whole side.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Slot {
    pub side: Option<String>,
    pub seats: usize,
}

impl Slot {
    /// With no side, an entrant plays each.
    pub fn is_open_to(&self, side: &Option<String>) -> bool {
        side.is_none() || self.side == *side
    }
}

/// The table that was asked for; or else a mode's teams or seats, a duel, or the sides of the mode's or the game's table.
pub fn slots(Plan { plugin, file, .. }: &Plan, wanted: Option<&TableSize>) -> Result<Vec<Slot>> {
    let info = &plugin.info;
    let table = if file.mode.is_some() { file.table(plugin) } else { SeatRequest::default_table(plugin) };
    let teams = BTreeSet::from_iter(table.iter().filter_map(|chair| chair.team));
    let lone_seats = |count| vec![Slot { side: None, seats: 1 }; count];
    let slots = match (wanted, info.sides.is_empty()) {
        (None, true) if teams.len() > 1 => {
            let size = |team| table.iter().filter(|chair| chair.team == Some(team)).count();
            teams.into_iter().map(|team| Slot { side: None, seats: size(team) }).collect()
        }
        (None, true) if file.mode.is_some() && file.has_players() => lone_seats(table.len()),
        (None, true) => lone_seats(info.min_seats.max(2).min(info.max_seats).into()),
        (Some(TableSize::Count(count)), true) => lone_seats(*count),
        (Some(TableSize::Teams(sizes)), true) => {
            ensure!(info.teams, "{} has no teams; write --seats 4", info.name);
            sizes.iter().map(|&seats| Slot { side: None, seats }).collect()
        }
        (Some(TableSize::BySide(_)), true) => bail!("{} has no sides; write --seats 4", info.name),
        (None, false) => {
            let chairs = table.into_iter().filter_map(|chair| Some((chair.side?, 1)));
            sides(plugin, &chairs.collect::<Vec<_>>())?
        }
        (Some(TableSize::BySide(counts)), false) => sides(plugin, counts)?,
        (Some(TableSize::Count(_) | TableSize::Teams(_)), false) => {
            bail!("{} has sides; write --seats {}=N", info.name, info.sides.join("=N,"))
        }
    };
    let seats: usize = slots.iter().map(|slot| slot.seats).sum();
    let (least, most) = (info.min_seats.into(), info.max_seats.into());
    ensure!((least..=most).contains(&seats), "{} takes {least} to {most} players, not {seats}", info.name);
    Ok(slots)
}

/// The sides in the game's own order, so that the order of typing changes nothing.
fn sides(plugin: &Plugin, counts: &[(String, usize)]) -> Result<Vec<Slot>> {
    counts.iter().try_for_each(|(side, _)| plugin.side(side).map(drop))?;
    let slot = |side: &String| {
        let named = counts.iter().filter(|(name, _)| name.eq_ignore_ascii_case(side));
        Slot { side: Some(side.clone()), seats: named.map(|(_, count)| count).sum() }
    };
    Ok(plugin.info.sides.iter().map(slot).filter(|slot| slot.seats > 0).collect())
}

impl FromStr for TableSize {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let count = |text: &str| match text.trim().parse::<NonZero<u16>>() {
            Ok(count) => Ok(usize::from(count.get())),
            Err(_) => Err(anyhow!("'{text}' is not a number of seats")),
        };
        if !text.contains('=') {
            let sizes: Vec<_> =
                text.to_lowercase().replace("vs", "v").split('v').map(count).collect::<Result<_>>()?;
            return Ok(if let [seats] = sizes[..] { Self::Count(seats) } else { Self::Teams(sizes) });
        }
        let side = |part: &str| match part.split_once('=') {
            Some((side, seats)) => Ok((side.trim().to_owned(), count(seats)?)),
            None => bail!("'{part}' is not SIDE=N"),
        };
        let parts = text.split(',').filter(|part| !part.trim().is_empty());
        parts.map(side).collect::<Result<_>>().map(Self::BySide)
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.side.as_deref().unwrap_or("seat"), self.seats)
    }
}
