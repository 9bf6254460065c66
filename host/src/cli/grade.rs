//! `cabinet grade`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use cabinet_engine::matches::SeatRequest;
use cabinet_engine::wording::counted;
use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};

use super::league::{League, Outputs, entrant, note_troubles};
use super::output::{say, say_json, table};
use cabinet_system::stderr::{note, warn};
use cabinet_tournament::{GRADES, Gradebook, Grades, Opponent, PAGES, RankBy, Results, Student};

const USUAL_PASS_MARK: f64 = 50.0;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet grade predator class.zip --side predator --against rookie:70 --against veteran:40 --out marks
  cabinet grade cervi class.zip --against rookie --roster worksheet.csv --out marks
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
    #[command(flatten)]
    sheet: Sheet,
}

#[derive(Args)]
pub struct Sheet {
    /// The sheet that the course system gave out; it is written into --out with the marks filled in
    #[arg(long, value_name = "SHEET.csv", requires = "out")]
    roster: Option<PathBuf>,
    /// The heading of its column for the marks, where that isn't plain
    #[arg(long, value_name = "NAME", requires = "roster")]
    column: Option<String>,
}

impl Sheet {
    pub fn read(&self) -> Result<Option<Gradebook>> {
        self.roster.as_ref().map(|path| Gradebook::read(path, self.column.clone())).transpose()
    }
}

impl Grade {
    pub fn execute(mut self) -> Result<()> {
        ensure!(
            self.league.rank_by != RankBy::Speed,
            "a grade goes by places or by score; speed ranks a tournament"
        );
        self.submissions.iter_mut().for_each(|it| it.side = it.side.take().or(self.side.clone()));
        let gradebook = self.sheet.read()?;
        let results = self.league.play(self.submissions, self.against, false, gradebook.as_ref())?;
        present(&results, &self.league.outputs, gradebook.as_ref())
    }
}

pub fn present(results: &Results, outputs: &Outputs, gradebook: Option<&Gradebook>) -> Result<()> {
    let grades = Grades::new(results);
    let count = |is_counted: fn(&Student) -> bool| grades.students.iter().filter(|it| is_counted(it)).count();
    let class = counted(grades.students.len(), "student");
    note_troubles(results);
    warn_of_easy_opponents(&grades);
    if !grades.is_complete {
        warn(format_args!("only {} of {class} have played all their matches", count(|it| it.is_finished)));
    } else if let Some(out) = &outputs.out {
        let files = [("grades", GRADES), ("pages", PAGES)]
            .into_iter()
            .chain(gradebook.map(|it| ("roster", it.name())));
        files.for_each(|(what, name)| {
            note(format_args!("{what}: {}", out.join(results.name_of(name)).display()))
        });
    }
    if outputs.json {
        return say_json(&grades);
    }
    let heading = [
        "Student",
        "Result",
        "Against",
        "Points",
        "95% interval",
        "Needs",
        "Idle bot",
        "Won",
        "Drawn",
        "Lost",
        "Faults",
    ];
    say(format_args!("{}, seed {}\n", results.manifest.title, grades.seed))?;
    say(table(heading, grades.students.iter().flat_map(rows)))?;
    match count(|it| it.too_close) {
        _ if !grades.is_complete => Ok(()),
        0 => say(format_args!("\n{} of {class} passed.", count(|it| it.passed))),
        close => say(format_args!(
            "\n{} of {class} passed. For {close}, it is too close to call; more --matches may settle that.",
            count(|it| it.passed)
        )),
    }
}

fn warn_of_easy_opponents(grades: &Grades) {
    let marks = grades.students.iter().flat_map(|student| &student.results);
    let easy: BTreeSet<_> =
        marks.filter(|mark| mark.idle_percent == Some(100.0)).map(|mark| &mark.against).collect();
    for name in easy {
        warn(format_args!(
            "a bot that presses nothing takes every point from {name}, so nobody can do better and pass"
        ));
    }
}

/// One for each opponent.
fn rows(student: &Student) -> Vec<[String; 11]> {
    let mut rows = vec![<[String; 11]>::default(); student.results.len().max(1)];
    for (row, mark) in rows.iter_mut().zip(&student.results).filter(|(_, mark)| mark.tally.played() > 0) {
        let [wins, draws, losses] =
            [mark.tally.wins, mark.tally.draws, mark.tally.losses].map(|it| it.to_string());
        let [percent, needs, idle] = [Some(mark.percent), Some(mark.pass_mark), mark.idle_percent]
            .map(|it| it.map(|it| format!("{it}%")).unwrap_or_default());
        let interval = format!("{} to {}", mark.low, mark.high);
        row[2..10].clone_from_slice(&[
            mark.against.clone(),
            percent,
            interval,
            needs,
            idle,
            wins,
            draws,
            losses,
        ]);
    }
    let result = match student {
        Student { refused: Some(_), .. } => "refused",
        Student { is_finished: false, .. } => "unfinished",
        Student { passed: true, .. } => "passed",
        Student { passed: false, .. } => "failed",
    };
    rows[0][0].clone_from(&student.name);
    rows[0][1] = format!("{result}{}", if student.too_close { ", too close" } else { "" });
    rows[0][10] = if student.faults > 0 { student.faults.to_string() } else { String::new() };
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
