//! `cabinet tune`.

use anyhow::Result;
use cabinet_engine::matches::SeatRequest;
use cabinet_engine::options::in_words;
use cabinet_engine::wording::{counted, quoted};
use cabinet_tournament::{Figure, Mean, REPORT, Varied};
use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};

use super::league::{League, entrant, note_files, note_troubles};
use super::output::{say, say_json, table};

const LONGEST_BAR: f64 = 30.0;

#[derive(Args)]
#[command(
    mut_arg("shard", |shard| shard.hide(true)),
    mut_arg("matches", |matches| matches.help("Matches for each set of values at first; the whole tuning takes 500 to 700 times as many [default: 10]")),
    mut_arg("out", |out| out.help("Keep the results and a page here, and go on from what it holds")),
    mut_arg("update", |update| update.help("Start afresh in that folder, after a change to a bot or to --vary")),
    after_help = "\
Examples:
  cabinet tune predator predator=my.lua prey=veteran --seats predator=2,prey=3 --vary fear=0..8 --vary patience=0.0..1.0
  cabinet tune cervi my.py rookie --vary style=calm,bold --out tuning"
)]
pub struct Tune {
    #[command(flatten)]
    league: League,
    /// The bot to tune, and then its opponents
    #[arg(required = true, value_name = "[SIDE=]ENTRANT", value_parser = OsStringValueParser::new().try_map(entrant))]
    entrants: Vec<SeatRequest>,
    /// One of its options, with a range such as 0..8 or 0.0..1.0, or a list such as 1,2,4; repeatable
    #[arg(long, required = true, value_name = "OPTION=VALUES")]
    vary: Vec<Varied>,
}

impl Tune {
    pub fn execute(self) -> Result<()> {
        let (tuning, results) = self.league.tune(&self.entrants, self.vary)?;
        note_troubles(&results);
        note_files(&results, &self.league.outputs, &[("report", REPORT)]);
        if self.league.outputs.json {
            return say_json(&tuning);
        }
        say(format_args!(
            "{}, seed {}: {}\n",
            results.manifest.title,
            tuning.seed,
            counted(tuning.matches, "match")
        ))?;
        tuning.figures.iter().try_for_each(|figure| say(format_args!("{}\n", bars(figure))))?;
        say(tuning.sentences().join("\n"))?;
        let SeatRequest { who, set, .. } = &self.entrants[0];
        let all = set.clone().into_iter().chain(tuning.best).collect();
        let named = format!("{},set.{}", who.display(), in_words(&all, ",set."));
        if tuning.found {
            say(format_args!("Put those in the file, or name it as {}", quoted(&named)))
        } else {
            Ok(())
        }
    }
}

fn bars(Figure { title, across, labels, lines }: &Figure) -> String {
    let means = || lines.iter().flat_map(|(_, means)| means);
    let (least, most) =
        means().fold((0.0, f64::MIN_POSITIVE), |(least, most), it| (it.mean.min(least), it.mean.max(most)));
    let bar = |it: &Mean| "#".repeat((LONGEST_BAR * (it.mean - least) / (most - least)).round() as usize);
    table(
        [across, title, ""],
        labels.iter().zip(means()).map(|(label, it)| [label.clone(), it.in_words(), bar(it)]),
    )
}
