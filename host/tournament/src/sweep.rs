//! One table, played on the same seeds with each combination of some rules and options.

mod findings;

use std::num::NonZero;

use anyhow::{Context, Result, ensure};
use cabinet_engine::matches::{Driver, Match, Plan, SeatPlan};
use cabinet_engine::options::as_typed;
use cabinet_engine::wording::unknown;
use cabinet_sdk::Seat;
use cabinet_sdk::description::RuleValues;
use serde_json::{Value, json};

pub use self::findings::Sweep;
use crate::field::{Competitor, Entrant, Field};
use crate::lineup::{parties, set_options};
use crate::manifest::{Format, Manifest};
use crate::schedule::{Schedule, check_size};
use crate::table::Slot;
use crate::varied::Varied;
use crate::workers::Workers;
use crate::{Tournament, Varies, digest};

/// What a varied name stands for.
pub enum Target {
    /// A rule, or a mod's option.
    Setting,
    /// This option of the bots in the seats at these indices.
    Bots(String, Vec<usize>),
}

impl Tournament {
    /// Tries out each value, and draws up the matches. The plan has its players.
    pub fn sweep(plan: Plan, format: &Format, jobs: Option<NonZero<usize>>) -> Result<Self> {
        let base = Plan { prints: false, ..plan };
        let varied = format.experiment.as_ref().context("a sweep varies something")?.varied()?;
        check_size(varied.iter().map(|it| it.step_count() as usize).fold(1, usize::saturating_mul))?;
        let (usual, field) = (Match::new(base.clone())?, field_of(&base)?);
        let targets = varied.iter().map(|it| target(&usual, &it.name)).collect::<Result<Vec<_>>>()?;
        for (it, target) in varied.iter().zip(&targets) {
            for value in it.samples() {
                let mut plan = base.clone();
                let tried =
                    target.set(&mut plan, &it.name, &value).and_then(|()| Match::new(plan)?.start_round());
                tried.with_context(|| format!("--vary {}={}", it.name, as_typed(&value)))?;
            }
        }
        let schedule =
            Schedule::sweep(&field, combinations(varied), format.matches.unwrap_or(1) as usize, base.seed)?;
        let manifest = Manifest::new(&base, &field, format, schedule.most_matches());
        let (rank_by, workers) = (format.rank_by, Workers::new(jobs)?);
        Ok(Self { base, field, schedule, varies: Varies::Table(targets), rank_by, workers, manifest })
    }
}

pub fn varied(mut plan: Plan, targets: &[Target], values: &RuleValues) -> Result<Plan> {
    values.iter().zip(targets).try_for_each(|((name, value), target)| target.set(&mut plan, name, value))?;
    Ok(plan)
}

impl Target {
    fn set(&self, plan: &mut Plan, name: &str, value: &Value) -> Result<()> {
        match self {
            Self::Setting => plan.set(name, value)?,
            Self::Bots(option, seats) => {
                set_options(plan, seats, &RuleValues::from_iter([(option.clone(), value.clone())]))
            }
        }
        Ok(())
    }
}

/// The last name changes fastest.
fn combinations(varied: &[Varied]) -> Vec<RuleValues> {
    varied.iter().fold(vec![RuleValues::new()], |so_far, next| {
        let extended = |before: &RuleValues| {
            Vec::from_iter(
                next.steps()
                    .map(|value| before.clone().into_iter().chain([(next.name.clone(), value)]).collect()),
            )
        };
        so_far.iter().flat_map(extended).collect()
    })
}

/// A rule, or `MOD.OPTION`; or else a bot's option, perhaps after its name, its side or its seat.
fn target(usual: &Match, wanted: &str) -> Result<Target> {
    let mut known = Vec::from_iter(usual.rules().keys().cloned());
    for (owner, options) in usual.options_of_mods() {
        known.extend(options.keys().map(|option| format!("{owner}.{option}")));
    }
    if known.iter().any(|name| name == wanted) {
        return Ok(Target::Setting);
    }
    let ((owner, option), mut seats) = (wanted.rsplit_once('.').unwrap_or(("", wanted)), Vec::new());
    for seated in usual.bots() {
        let (player, options) = (&usual.plan().seats[seated.seat.index()].player, seated.bot.options());
        let names = ["", &player.name, &seated.seat.to_string(), player.side.as_deref().unwrap_or_default()];
        seats.extend((names.contains(&owner) && options.contains_key(option)).then_some(seated.seat.index()));
        let new =
            options.keys().map(|option| format!("{}.{option}", player.name)).filter(|it| !known.contains(it));
        known.extend(Vec::from_iter(new));
    }
    ensure!(!seats.is_empty(), unknown("rule or option", wanted, known));
    Ok(Target::Bots(option.to_owned(), seats))
}

/// A competitor for each side, team or lone seat.
fn field_of(plan: &Plan) -> Result<Field> {
    let mut field = Field::default();
    for (bot, own) in parties(&plan.seats).into_iter().enumerate() {
        let player = &plan.seats[own[0]].player;
        let name = match (&player.side, player.team) {
            (Some(side), _) => side.clone(),
            (None, Some(team)) => format!("team {team}"),
            (None, None) => format!("seat {}", Seat::from_index(own[0])),
        };
        let digest_of = |&index: &usize| match &plan.seats[index] {
            SeatPlan { player, driver: Driver::Bot(bot) } => {
                Ok(json!([index, player, digest::of_code_and_data(&**bot)?]))
            }
            _ => anyhow::Ok(Value::Null),
        };
        field
            .digests
            .push(digest::of_text(&own.iter().map(digest_of).collect::<Result<Value>>()?.to_string()));
        field.slots.push(Slot { side: player.side.clone(), seats: own.len() });
        field.competitors.push(Competitor { name: name.as_str().into(), side: None, bot });
        field.entrants.push(Entrant { name, ..Entrant::default() });
    }
    Ok(field)
}
