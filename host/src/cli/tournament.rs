//! `cabinet tournament`.

use anyhow::Result;
use cabinet_engine::matches::SeatRequest;
use cabinet_engine::wording::counted;
use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};

use super::league::{League, Outputs, entrant, note_files, note_troubles};
use super::output::{say, say_json, table};
use cabinet_system::stderr::warn;
use cabinet_tournament::{REPORT, Results, Standing, Standings};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet tournament cervi class.zip veteran --out league
  cabinet tournament cervi class.zip late/ veteran --out league --update
  cabinet tournament predator predator=old.lua predator=new.lua prey=rookie --until-sure")]
pub struct Tournament {
    #[command(flatten)]
    league: League,
    /// A bot's name, file or folder, or a class's folder or zip, then any of ,name= ,count= ,set.OPTION=
    #[arg(required = true, value_name = "[SIDE=]ENTRANT", value_parser = OsStringValueParser::new().try_map(entrant))]
    entrants: Vec<SeatRequest>,
    /// Play two entrants until one is better or they are too close to tell; --matches is then the most
    #[arg(long, conflicts_with = "shard")]
    until_sure: bool,
}

impl Tournament {
    pub fn execute(self) -> Result<()> {
        present(&self.league.play(self.entrants, Vec::new(), self.until_sure, None)?, &self.league.outputs)
    }
}

pub fn present(results: &Results, outputs: &Outputs) -> Result<()> {
    let standings = Standings::new(results);
    note_troubles(results);
    if standings.verdict.is_none() && standings.matches < results.manifest.matches {
        let planned = counted(results.manifest.matches, "match");
        warn(format_args!("these are only {} of the tournament's {planned}", standings.matches));
    }
    note_files(results, outputs, &[("report", REPORT)]);
    if outputs.json { say_json(&standings) } else { say_standings(results, &standings) }
}

fn say_standings(Results { manifest, .. }: &Results, standings: &Standings) -> Result<()> {
    let matches = counted(standings.matches, "match");
    say(format_args!("{}, seed {}: {matches}", manifest.title, manifest.seed))?;
    for side in standings.by_side() {
        let heading = [
            "#",
            "Bot",
            "Side",
            "Rating",
            "95% interval",
            "Won",
            "Drawn",
            "Lost",
            "Faults",
            "Ticks to win",
            "To spare",
        ];
        say(format_args!("\n{}", table(heading, side.into_iter().map(row))))?;
    }
    if !standings.disqualified.is_empty() {
        let names: Vec<_> = standings.disqualified.iter().map(|out| out.name.as_str()).collect();
        say(format_args!("\nDisqualified: {}", names.join(", ")))?;
    }
    standings.verdict.as_ref().map_or(Ok(()), |verdict| say(format_args!("\n{verdict}")))
}

fn row(standing: &Standing) -> [String; 11] {
    let ticks = |mean: Option<f64>| mean.map(|mean| format!("{mean:.1}")).unwrap_or_default();
    [
        standing.rank.to_string(),
        standing.name.clone(),
        standing.side.clone().unwrap_or_default(),
        standing.rating.round().to_string(),
        format!("{} to {}", standing.low.round(), standing.high.round()),
        standing.tally.wins.to_string(),
        standing.tally.draws.to_string(),
        standing.tally.losses.to_string(),
        if standing.faults > 0 { standing.faults.to_string() } else { String::new() },
        ticks(standing.speed.and_then(|speed| speed.ticks_to_win)),
        ticks(standing.speed.map(|speed| speed.ticks_to_spare)),
    ]
}
