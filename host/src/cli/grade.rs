//! `cabinet grade`.

use std::ffi::OsString;

use anyhow::{Context, Result, ensure};
use cabinet_engine::matches::SeatRequest;
use cabinet_engine::wording::counted;
use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};

use super::league::{League, Outputs, entrant, note_troubles, warn_of_unplayed};
use super::output::{say, say_json, table};
use crate::stderr::note;
use crate::tournament::{GRADES, Grades, Opponent, PAGES, RankBy, Results, Student};

const USUAL_PASS_MARK: f64 = 50.0;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet grade predator class.zip --side predator --against rookie:70 --against veteran:40 --out marks
  cabinet grade predator my.lua --side predator --against rookie:70 --against veteran:40")]
pub struct Grade {
    #[command(flatten)]
    league: League,
    /// A class's folder or zip, or one bot
    #[arg(required = true, value_parser = OsStringValueParser::new().try_map(entrant))]
    submissions: Vec<SeatRequest>,
    /// A bot that each student meets, and the percentage of the points that passes [default: 50]; repeatable
    #[arg(long, required = true, value_name = "BOT[:PERCENT]", value_parser = OsStringValueParser::new().try_map(opponent))]
    against: Vec<Opponent>,
    /// The side that the students play [default: each]
    #[arg(long)]
    side: Option<String>,
}

impl Grade {
    pub fn execute(mut self) -> Result<()> {
        ensure!(
            self.league.rank_by != RankBy::Speed,
            "a grade goes by places or by score; speed ranks a tournament"
        );
        self.submissions.iter_mut().for_each(|it| it.side = it.side.take().or(self.side.clone()));
        present(&self.league.play(self.submissions, self.against, false)?, &self.league.outputs)
    }
}

pub fn present(results: &Results, outputs: &Outputs) -> Result<()> {
    let (grades, is_complete) = (Grades::new(results), results.outcomes.len() == results.manifest.matches);
    note_troubles(results)?;
    warn_of_unplayed(results);
    if let Some(out) = outputs.out.as_ref().filter(|_| is_complete) {
        note(format_args!("grades: {}\npages: {}", out.join(GRADES).display(), out.join(PAGES).display()));
    }
    if outputs.json {
        return say_json(&grades);
    }
    let (students, passed) = (&grades.students, grades.students.iter().filter(|it| it.passed).count());
    let heading = ["Student", "Result", "Against", "Points", "Needs", "Won", "Drawn", "Lost", "Faults"];
    say(format_args!("{}, seed {}\n", results.manifest.title, grades.seed))?;
    say(table(heading, students.iter().flat_map(|student| rows(student, is_complete))))?;
    if is_complete {
        say(format_args!("\n{passed} of {} passed.", counted(students.len(), "student")))
    } else {
        Ok(())
    }
}

/// One for each opponent.
fn rows(student: &Student, is_complete: bool) -> Vec<[String; 9]> {
    let mut rows = vec![<[String; 9]>::default(); student.results.len().max(1)];
    for (row, mark) in rows.iter_mut().zip(&student.results) {
        let [wins, draws, losses] =
            [mark.tally.wins, mark.tally.draws, mark.tally.losses].map(|it| it.to_string());
        let [percent, needs] = [mark.percent, mark.pass_mark].map(|it| format!("{it}%"));
        row[2..8].clone_from_slice(&[mark.against.clone(), percent, needs, wins, draws, losses]);
    }
    let result = match student {
        Student { refused: Some(_), .. } => "refused",
        Student { passed: true, .. } => "passed",
        _ if is_complete => "failed",
        _ => "unfinished",
    };
    (rows[0][0], rows[0][1]) = (student.name.clone(), result.to_owned());
    rows[0][8] = if student.faults > 0 { student.faults.to_string() } else { String::new() };
    rows
}

fn opponent(text: OsString) -> Result<Opponent> {
    let parts = text.to_str().and_then(|text| text.rsplit_once(':'));
    // On Windows a path has a colon too.
    let Some((bot, percent)) = parts.filter(|(_, rest)| !rest.contains(std::path::is_separator)) else {
        return Ok(Opponent { request: entrant(text)?, pass_mark: USUAL_PASS_MARK });
    };
    let pass_mark = percent.trim().trim_end_matches('%').parse().ok().filter(|it| (0.0..=100.0).contains(it));
    let pass_mark = pass_mark.with_context(|| format!("'{percent}' is not a percentage from 0 to 100"))?;
    Ok(Opponent { request: entrant(bot.into())?, pass_mark })
}
