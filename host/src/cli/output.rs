//! What the commands print.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{ErrorKind, Write};

use anyhow::Result;
use cabinet_engine::matches::Match;
use cabinet_engine::report::Report;
use cabinet_engine::state::standing::Team;
use cabinet_engine::wording::{counted, listed};
use cabinet_sdk::Seat;
use comfy_table::{ContentArrangement, Table, presets};
use serde::Serialize;

use cabinet_system::stderr::{note, warn};

/// Writes a result. A reader that has gone, such as `head`, is no error.
pub fn say(text: impl Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn say_json(value: &impl Serialize) -> Result<()> {
    say(serde_json::to_string(value)?)
}

/// Columns under a heading. A column with nothing in it is left out.
pub fn table(
    heading: impl IntoIterator<Item = impl Display>,
    rows: impl IntoIterator<Item = impl AsRef<[String]>>,
) -> String {
    let (heading, rows) = (Vec::from_iter(heading), Vec::from_iter(rows));
    let rows = Vec::from_iter(rows.iter().map(AsRef::as_ref));
    let shown: Vec<usize> =
        (0..heading.len()).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).collect();
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
    if let Some((width, _)) = terminal_size::terminal_size_of(std::io::stdout()) {
        table.set_width(width.0);
    }
    table.set_header(shown.iter().map(|&column| &heading[column]));
    table.add_rows(rows.iter().map(|row| shown.iter().map(|&column| &row[column])));
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.trim_fmt()
}

/// Passes on a match's warnings and faults as they come.
#[derive(Default)]
pub struct Commentary {
    warnings: usize,
    faults: usize,
}

impl Commentary {
    pub fn catch_up(&mut self, match_: &Match) {
        // A rematch starts its list afresh.
        self.faults = self.faults.min(match_.faults().len());
        match_.warnings().iter().skip(self.warnings).for_each(warn);
        match_.faults().iter().skip(self.faults).for_each(|fault| note(format_args!("fault: {fault}")));
        (self.warnings, self.faults) = (match_.warnings().len(), match_.faults().len());
    }
}

pub fn say_report(report: &Report, json: bool) -> Result<()> {
    if json {
        return say_json(report);
    }
    let rows = Seat::all().zip(&report.players).map(|(seat, entry)| {
        let faults = report.faults.iter().filter(|fault| fault.seat == seat).count();
        [
            entry.left_seat.map_or(seat.to_string(), |left| format!("{left} (left)")),
            entry.player.name.clone(),
            entry.starting_side.iter().chain(&entry.player.side).cloned().collect::<Vec<_>>().join(", then "),
            entry.player.team.map(|team| team.to_string()).unwrap_or_default(),
            entry.score.to_string(),
            report.wins(seat.index()).to_string(),
            if faults > 0 { faults.to_string() } else { String::new() },
        ]
    });
    let ticks = report.rounds.iter().map(|round| round.ticks as usize).sum();
    let rounds = counted(report.rounds.len(), "round");
    say(format_args!("{}, seed {}: {rounds}, {}\n", report.game, report.seed, counted(ticks, "tick")))?;
    say(table(["Seat", "Player", "Side", "Team", "Score", "Rounds won", "Faults"], rows))?;
    let teams: BTreeSet<_> = report.players.iter().filter_map(|it| Team::of(&it.player)).collect();
    let record = |team: Team| {
        let won = report.rounds.iter().filter(|round| round.winning_team == Some(team.number)).count();
        format!("{team} won {}.", counted(won, "round"))
    };
    let records: Vec<_> = teams.into_iter().filter(|team| team.side.is_none()).map(record).collect();
    if records.is_empty() { Ok(()) } else { say(format_args!("\n{}", records.join(" "))) }
}

/// A line for each seat that lost any rounds, or for several that lost the same.
pub fn say_losses(report: &Report) -> Result<()> {
    let mut groups: Vec<(Vec<usize>, Vec<usize>)> = Vec::new();
    for (index, lost) in (0..report.players.len()).map(|index| (index, report.losses(index))) {
        match groups.iter_mut().find(|(rounds, _)| *rounds == lost) {
            Some((_, seats)) => seats.push(index + 1),
            None if lost.is_empty() => {}
            None => groups.push((lost, vec![index + 1])),
        }
    }
    let line = |(rounds, seats): &(Vec<_>, Vec<_>)| {
        format!("\n{} lost {}.", listed("Seat", seats), listed("round", rounds))
    };
    if groups.is_empty() { Ok(()) } else { say(groups.iter().map(line).collect::<String>()) }
}
