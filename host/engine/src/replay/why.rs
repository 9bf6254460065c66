//! What can be said of a death, or of a round that was lost alive.

use anyhow::Result;
use cabinet_sdk::{Buttons, Point, Seat};
use serde::Serialize;

use super::inquiry::Inquiry;
use super::loss::Loss;
use super::timeline::{Setback, Timeline};
use crate::plugin::refusable;
use crate::wording::{held_in_words, listed};

/// What was found, in the shape of `--json`.
#[derive(Clone, Debug, Serialize)]
pub struct Why {
    /// The round's number.
    pub round: u32,
    /// Who died, or the first of those who lost alive.
    pub seat: Seat,
    /// The ticks that had been played by its death.
    pub died_at: Option<u64>,
    /// The `view.tick` at which the escape begins, if one was found.
    pub last_chance: Option<u64>,
    /// Buttons that have been played through with the others doing as recorded, and that keep a way open if rivals react.
    pub escape: Vec<Step>,
    /// Whether it dies just the same in most rounds that look alike to it at its last chance.
    pub could_have_known: Option<bool>,
    /// With no escape: the tick from which rivals who react could force its death within a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trapped_at: Option<u64>,
    /// Whether a mod had changed its buttons. The escape is in buttons as the game gets them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub buttons_were_changed: bool,
    /// If it didn't die.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loss: Option<Loss>,
    /// What it is about.
    #[serde(skip)]
    pub setback: Setback,
    /// "rookie in seat 1 died at tick 40."
    #[serde(skip)]
    pub headline: String,
    /// The rest, in sentences.
    #[serde(skip)]
    pub findings: Vec<String>,
    /// Where its piece goes from the last chance on, in the escape.
    #[serde(skip)]
    pub way_out: Vec<Point>,
    /// Where it went.
    #[serde(skip)]
    pub way_taken: Vec<Point>,
}

/// Buttons that are held from one think until the next step.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    /// The `view.tick` of that think.
    pub tick: u64,
    /// By name.
    pub buttons: Vec<String>,
}

/// Looks into one of the timeline's [`setbacks`](Timeline::setbacks).
pub fn why(timeline: &Timeline, setback: Setback) -> Result<Why> {
    let (seat, tick, moment) = (setback.seats[0], setback.tick, timeline.moment(setback.tick)?);
    let name = |seat: &Seat| moment.state().seats().latest(*seat).map(|it| &*it.player.name);
    let mut names = setback.seats.iter().map(name).collect::<Result<Vec<_>>>()?;
    names.dedup();
    let faults = timeline
        .recorded()
        .faults
        .iter()
        .filter(|it| setback.seats.contains(&it.seat) && it.newborn.is_none() && it.tick <= tick);
    let (died_at, last_chance, escape, could_have_known, buttons_were_changed, loss, way_out, way_taken) =
        Default::default();
    let mut why = Why {
        round: moment.state().round_number(),
        seat,
        died_at,
        last_chance,
        escape,
        could_have_known,
        trapped_at: None,
        buttons_were_changed,
        loss,
        headline: format!("{} in {}", names.join(", "), listed("seat", &setback.seats)),
        findings: faults.map(|fault| format!("It had held nothing since its fault: {fault}")).collect(),
        setback,
        way_out,
        way_taken,
    };
    if why.setback.is_loss {
        let loss = Loss::new(timeline, &why.setback.seats)?;
        why.headline += &format!(" lost the round at tick {tick}.");
        why.findings.extend(loss.sentences());
        why.loss = Some(loss);
    } else {
        why.look_into_death(timeline)?;
    }
    Ok(why)
}

impl Why {
    /// The tick that is worth watching from.
    pub fn moment(&self) -> u64 {
        let missed = self.loss.as_ref().and_then(|loss| loss.missed.first());
        self.last_chance.or(self.trapped_at).or(missed.map(|miss| miss.tick)).unwrap_or(self.setback.tick)
    }

    fn look_into_death(&mut self, timeline: &Timeline) -> Result<()> {
        let (died_at, state) = (self.setback.tick, timeline.state());
        let mut inquiry = Inquiry::new(timeline, self.seat, died_at)?;
        self.died_at = Some(died_at);
        self.headline +=
            &format!(" {} at tick {died_at}.", if inquiry.has_only_lost { "lost" } else { "died" });
        self.buttons_were_changed = timeline.recorded().has_filtered(self.seat, inquiry.goal);
        if timeline.was_dealt((died_at, self.seat))? {
            self.findings.push("A mod took it out, so the cause lies in that mod's rules.".to_owned());
            return Ok(());
        }
        let Some(blind) = inquiry.against_recording()? else {
            self.findings
                .push("No way out was found, even with the others doing just as they did.".to_owned());
            return Ok(());
        };
        let latest = blind.0;
        let Some((tick, moves)) = inquiry.against_rivals(blind)? else {
            self.findings.push("No way out was found that holds against rivals who react.".to_owned());
            if let Some((tick, moves)) = if inquiry.has_only_lost { None } else { inquiry.trap()? } {
                let (before, held) = moves[0];
                let held = held_in_words(&state.plugin().info.button_names(held));
                self.findings.push(format!(
                    "The trap closed at tick {tick}: from then on, they could force it within a second."
                ));
                self.findings
                    .push(format!("At tick {before} it could still be sure of another second, with {held}."));
                (self.trapped_at, self.way_taken) = (Some(tick), inquiry.way_taken(before)?);
            }
            return Ok(());
        };
        let named = |&(tick, held): &(u64, Buttons)| Step {
            tick,
            buttons: state.plugin().info.button_names(held).into_iter().map(str::to_owned).collect(),
        };
        (self.last_chance, self.escape) = (Some(tick), moves.iter().map(named).collect());
        inquiry
            .branch(tick)?
            .follow(&moves, inquiry.goal, |at| at.position().map(|it| self.way_out.extend(it)))?;
        self.way_taken = inquiry.way_taken(tick)?;
        self.could_have_known = refusable(inquiry.could_have_known(tick))?.ok();

        let seconds = (died_at - tick) as f64 * state.stage()?.tick.as_secs_f64();
        let trap = if tick < latest { " After that, rivals who react could cut off every way." } else { "" };
        let steps =
            self.escape.iter().map(|step| format!("{} from {}", held_in_words(&step.buttons), step.tick));
        self.findings.push(format!("Its last chance was at tick {tick}, {seconds:.2} s before.{trap}"));
        self.findings.push(format!("The way out: {}.", Vec::from_iter(steps).join(", then ")));
        if self.buttons_were_changed {
            self.findings
                .push("A mod was changing its buttons: these are what had to reach the game.".to_owned());
        }
        self.findings.push(String::from(match self.could_have_known {
            Some(true) => "It could have known: nothing that was hidden from it played a part.",
            Some(false) => "It could not have known: something that it couldn't see played a part.",
            None => "Whether it could have known is open: the game can't imagine what it hides.",
        }));
        Ok(())
    }
}
