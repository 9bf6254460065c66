//! For a round that a seat lost alive: who got away, where nobody looked, and which catches were missed.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use cabinet_sdk::{Buttons, Point, Rect, Seat};
use serde::Serialize;
use serde_json::json;

use super::chase::gap;
use super::escape::Branch;
use super::playback::Playback;
use super::timeline::Timeline;
use crate::plugin::{Packed, refusable};
use crate::state::{MatchState, PlayerId};
use crate::wording::{counted, held_in_words, listed, rounded};

/// A larger board is looked over in patches of several cells.
const MOST_PATCHES_A_SIDE: f32 = 64.0;
/// The ticks that may be played in the search for missed catches.
const MOST_WORK: u64 = 100_000;
const MOST_TOLD: usize = 3;

/// What was found, in the shape of `--json`. A seat's side or team looks and catches with it.
#[derive(Clone, Debug, Serialize)]
pub struct Loss {
    /// The round's length.
    pub tick: u64,
    /// The seat's.
    pub place: u32,
    /// The seats in first place.
    pub winners: Vec<Seat>,
    /// The mods' lines of text at the end.
    pub hud: Vec<String>,
    /// The rivals that were alive at the end.
    pub survivors: Vec<Survivor>,
    /// `None` if the game had no fog.
    pub unsearched: Option<Unsearched>,
    /// In order. Each has been played through.
    pub missed: Vec<Miss>,
}

/// A rival that got away.
#[derive(Clone, Debug, Serialize)]
pub struct Survivor {
    /// Which.
    pub seat: Seat,
    /// For how many ticks it was in sight.
    pub ticks_seen: u64,
    /// The last of those.
    pub last_seen: Option<u64>,
    /// Where it ended.
    pub at: Option<[f32; 2]>,
    #[serde(skip)]
    id: PlayerId,
}

impl Survivor {
    /// Another may have had its seat before it.
    fn is_in(&self, state: &MatchState) -> bool {
        state.seats().get(self.seat).is_ok_and(|it| it.id == self.id)
    }
}

/// The ground that was never in sight.
#[derive(Clone, Debug, Serialize)]
pub struct Unsearched {
    /// Of all the ground.
    pub percent: f64,
    /// The least and the most x and y of its largest part.
    pub largest: Option<[f32; 4]>,
    #[serde(skip)]
    pub(super) patches: Vec<Rect>,
}

/// Other buttons at one think, which would have killed a survivor before it could react.
#[derive(Clone, Debug, Serialize)]
pub struct Miss {
    /// The think's `view.tick`.
    pub tick: u64,
    /// Who missed it.
    pub seat: Seat,
    /// What would have done it.
    pub buttons: Vec<String>,
    /// The survivor.
    pub rival: Seat,
}

impl Loss {
    /// `own` are the seats that it is about.
    pub(super) fn new(timeline: &Timeline, own: &[Seat]) -> Result<Self> {
        let end = timeline.moment(timeline.length)?;
        let (state, round, seat) = (end.state(), end.state().round()?, own[0]);
        let (mut survivors, places) = (Vec::new(), state.places().context("the round has no result")?);
        for rival in state.seats().rivals_of(seat) {
            let status = round.status(rival)?;
            let at = status.position.map(|at| [at.x, at.y]);
            survivors.extend(status.alive.then_some(Survivor {
                seat: rival,
                ticks_seen: 0,
                last_seen: None,
                at,
                id: state.seats().get(rival)?.id,
            }));
        }
        let mut loss = Self {
            tick: timeline.length,
            place: places.0.get(seat.index()).copied().flatten().unwrap_or(0),
            winners: places.winners(),
            hud: state.additions().hud().map(str::to_owned).collect(),
            survivors,
            unsearched: None,
            missed: Vec::new(),
        };
        let (mut playback, mut ground) = (timeline.moment(0)?, Ground::new(state, seat)?);
        let (mut has_fog, mut work_left) = (false, MOST_WORK);
        loop {
            let (state, round) = (playback.state(), playback.state().round()?);
            let rivals = Vec::from_iter(state.seats().rivals_of(seat));
            let is_eye = |it: &Seat| !rivals.contains(it) && round.is_alive(*it).unwrap_or(false);
            let eyes = Vec::from_iter(state.seats().by_seat().iter().map(|it| it.seat).filter(is_eye));
            has_fog |= round.has_fog()? == Some(true) && !round.hides_places();
            ground.look_over(state, &eyes)?;
            loss.watch_survivors(state, &eyes)?;
            if playback.is_over() {
                return Ok(Self { unsearched: has_fog.then(|| ground.unsearched()), ..loss });
            } else if state.ticks().is_multiple_of(state.plugin().info.think_every.into()) {
                let mut hunters = own.iter().filter(|it| eyes.contains(it));
                hunters.try_for_each(|&it| loss.try_catches(&playback, it, &mut work_left))?;
            }
            playback.tick()?;
        }
    }

    /// What there is to say of it.
    pub(super) fn sentences(&self) -> Vec<String> {
        let seats = |seats: Vec<Seat>| listed("seat", &seats);
        let mut told = vec![match self.winners.is_empty() {
            true => "Nobody won.".to_owned(),
            false => format!("First place went to {}.", seats(self.winners.clone())),
        }];
        told.extend(self.hud.iter().map(|line| format!("The scoreboard ended on \"{line}\".")));
        if let Some(Unsearched { percent, largest, .. }) = &self.unsearched {
            for Survivor { seat, ticks_seen, last_seen, at, .. } in self.survivors.iter().take(MOST_TOLD) {
                let [x, y] = at.unwrap_or_default().map(|it| rounded(it.into()));
                let end = if at.is_some() { format!(", and ended at ({x}, {y})") } else { String::new() };
                let seen = counted(*ticks_seen as usize, "tick");
                told.push(match last_seen {
                    None => format!("Seat {seat} was never seen{end}."),
                    Some(tick) => format!(
                        "Seat {seat} got away, though it was in sight for {seen}, last at tick {tick}."
                    ),
                });
            }
            let rest = self.survivors.get(MOST_TOLD..).unwrap_or_default();
            let unseen = rest.iter().filter(|it| it.last_seen.is_none()).count();
            told.extend(
                (!rest.is_empty())
                    .then(|| format!("Of {} more that got away, {unseen} stayed unseen.", rest.len())),
            );
            told.push(match largest.map(|it| it.map(|it| rounded(it.into()))) {
                None => "All of the ground was in sight at some time.".to_owned(),
                Some([left, top, right, bottom]) => format!(
                    "{}% of the ground was never searched; the largest part is from ({left}, {top}) to ({right}, {bottom}).",
                    percent.ceil()
                ),
            });
        }
        for Miss { tick, seat, buttons, rival } in self.missed.iter().take(MOST_TOLD) {
            let held = if buttons.is_empty() { "no button".to_owned() } else { held_in_words(buttons) };
            told.push(format!("At tick {tick} seat {seat} would have caught seat {rival} with {held}."));
        }
        let more = self.missed.len().saturating_sub(MOST_TOLD);
        told.extend((more > 0).then(|| format!("It had {} like that.", counted(more, "more chance"))));
        told
    }

    fn watch_survivors(&mut self, state: &MatchState, eyes: &[Seat]) -> Result<()> {
        let round = state.round()?;
        for survivor in self.survivors.iter_mut().filter(|it| !eyes.is_empty() && it.is_in(state)) {
            let status = round.status(survivor.seat)?;
            if status.alive && status.position.map_or(Ok(true), |at| round.any_sees(eyes, at))? {
                (survivor.ticks_seen, survivor.last_seen) = (survivor.ticks_seen + 1, Some(state.ticks()));
            }
        }
        Ok(())
    }

    /// All seats think at once, so what the others did at this think they would have done anyway.
    fn try_catches(&mut self, now: &Playback, seat: Seat, work_left: &mut u64) -> Result<()> {
        let (state, round, info) = (now.state(), now.state().round()?, &now.state().plugin().info);
        let (tick, here, mut near) = (state.ticks(), round.status(seat)?.position, Vec::new());
        for rival in self.survivors.iter().filter(|it| it.is_in(state)).map(|it| it.seat) {
            let status = round.status(rival)?;
            if status.alive && status.position.map_or(Ok(true), |at| round.sees(seat, at))? {
                near.push((gap(state, rival, here)?, rival));
            }
        }
        let Some((_, rival)) = near.into_iter().min_by(|one, other| one.0.total_cmp(&other.0)) else {
            return Ok(());
        };
        let mut is_caught_with = |buttons: Buttons| {
            let Some(left) = work_left.checked_sub(info.think_every.into()) else { return Ok(false) };
            let mut branch = Branch::new(now.try_clone()?, seat, None);
            *work_left = left;
            anyhow::Ok(
                branch.hold(buttons, branch.next_think(u64::MAX))?
                    && !branch.state.round()?.is_alive(rival)?,
            )
        };
        for buttons in [Buttons::NONE].into_iter().chain((0..info.buttons.len()).map(Buttons::nth)) {
            // One that a mod brings back to life may have been caught just then.
            if is_caught_with(buttons)? && !is_caught_with(state.counted_buttons()[seat.index()])? {
                let buttons = info.button_names(buttons).into_iter().map(str::to_owned).collect();
                self.missed.push(Miss { tick, seat, buttons, rival });
                break;
            }
        }
        Ok(())
    }
}

/// The board in patches, each judged by its middle.
struct Ground {
    /// Those that nobody has seen yet, by column and row.
    unseen: BTreeMap<(u32, u32), Rect>,
    patches: usize,
    /// Where each seat last looked from.
    looked_from: BTreeMap<Seat, Option<Point>>,
}

impl Ground {
    /// A game that has the query `tiles` tells by it where its walls are.
    fn new(state: &MatchState, seat: Seat) -> Result<Self> {
        let (stage, query) = (state.stage()?, Packed::of(&json!({ "tiles": {} }))?);
        let tiles = refusable(state.round()?.query(seat, &query))?
            .ok()
            .and_then(|(rows, _)| rows.decode::<Vec<String>>().ok());
        let tile =
            |at: Point| tiles.as_ref()?.get(at.y.round() as usize)?.as_bytes().get(at.x.round() as usize);
        let board = stage.board.unwrap_or(stage.area);
        let size = (board.width.max(board.height) / MOST_PATCHES_A_SIDE).ceil();
        let [columns, rows] = [board.width, board.height].map(|side| (side / size).round().max(1.0) as u32);
        let patch = |x: u32, y: u32| {
            ((x, y), Rect::new(board.x + x as f32 * size, board.y + y as f32 * size, size, size))
        };
        let mut unseen = BTreeMap::from_iter((0..columns).flat_map(|x| (0..rows).map(move |y| patch(x, y))));
        unseen.retain(|_, patch| tile(patch.center()) != Some(&b'#'));
        Ok(Self { patches: unseen.len().max(1), unseen, looked_from: BTreeMap::new() })
    }

    fn look_over(&mut self, state: &MatchState, eyes: &[Seat]) -> Result<()> {
        // Sight may also grow where a piece stands still.
        const STANDING_LOOKS: u64 = 8;
        let round = state.round()?;
        for &seat in eyes {
            let here = round.status(seat)?.position;
            if self.looked_from.insert(seat, here) != Some(here)
                || state.ticks().is_multiple_of(STANDING_LOOKS)
            {
                self.unseen.retain(|_, patch| !round.sees(seat, patch.center()).unwrap_or(false));
            }
        }
        Ok(())
    }

    fn unsearched(mut self) -> Unsearched {
        let (patches, mut largest) = (Vec::from_iter(self.unseen.values().copied()), Vec::new());
        while let Some(first) = self.unseen.pop_first() {
            let (mut part, mut done) = (vec![first], 0);
            while let Some(&((x, y), _)) = part.get(done) {
                let beside = [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))];
                part.extend(beside.iter().filter_map(|it| self.unseen.remove_entry(it)));
                done += 1;
            }
            if part.len() > largest.len() {
                largest = part;
            }
        }
        let corners = largest.iter().map(|(_, patch)| patch.center()).map(|it| [it.x, it.y, it.x, it.y]);
        let largest = corners
            .reduce(|all, it| [all[0].min(it[0]), all[1].min(it[1]), all[2].max(it[2]), all[3].max(it[3])]);
        Unsearched { percent: 100.0 * patches.len() as f64 / self.patches as f64, largest, patches }
    }
}
