//! Whether a seat can stay alive while its rivals answer each of its moves. It knows no game.

use std::collections::HashMap;

use anyhow::Result;
use cabinet_sdk::{Buttons, Point, Seat};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::escape::{Branch, Moves, held_at};
use crate::plugin::work_of;
use crate::state::MatchState;

/// The nearest so many rivals react.
const HUNTERS: usize = 4;
/// Those of a game in Lua that take about as long as a native game's move.
const INSTRUCTIONS_A_MOVE: u64 = 100;

/// A minimax search, a move at a time. The hunters know the seat's move before they make theirs.
pub struct Chase<'a> {
    /// The tick at which the seat has to be alive.
    pub goal: u64,
    /// The ticks of a move.
    pub stride: u64,
    /// What anybody may hold for a move, starting with no button.
    pub choices: &'a [Buttons],
    /// The moves that it may still try. A long one counts as several.
    pub work_left: u64,
}

/// One pass, in which each hunter tries the `breadth` moves that bring it nearest.
struct Pass<'a, 'b> {
    chase: &'a mut Chase<'b>,
    /// One that the seat may follow instead, for as long as that works.
    escape: Option<&'a Moves>,
    /// The tick that it looks as far as.
    horizon: u64,
    breadth: usize,
    /// By a digest of the moment: the move that holds there, if one does.
    known: HashMap<u64, Option<Moves>>,
}

type Reply = Vec<(Seat, Buttons)>;

impl Chase<'_> {
    /// Looks for a refutation ever deeper, and then ever wider. Gives the escape of the widest pass that it
    /// could finish, if that has at least this breadth.
    pub fn run(
        &mut self,
        start: &Branch,
        escape: Option<&Moves>,
        least_breadth: usize,
    ) -> Result<Option<Moves>> {
        let (goal, mut found) = (self.goal, None);
        let deeper = (start.state.ticks()..goal).step_by(self.stride as usize).skip(2).map(|tick| (tick, 2));
        let wider = (2..=self.choices.len()).map(|breadth| (goal, breadth));
        for (horizon, breadth) in [(goal, 1)].into_iter().chain(deeper).chain(wider) {
            let mut pass = Pass { chase: self, escape, horizon, breadth, known: HashMap::new() };
            let holds = pass.holds(start)?;
            if pass.chase.work_left == 0 {
                break;
            } else if !holds {
                return Ok(None);
            } else if horizon == goal && breadth >= least_breadth {
                // The way that it runs from hunters says most, but it has to work in the round as it was, too.
                let hunted = pass.line(start, true)?;
                let is_sound = start.try_clone()?.follow(&hunted, goal, |_| Ok(()))?;
                found = Some(if is_sound { hunted } else { pass.line(start, false)? });
            }
        }
        Ok(found)
    }

    /// The moment after a move, and whether the seat lives.
    fn after(&mut self, from: &Branch, own: &Moves, reply: &[(Seat, Buttons)]) -> Result<(Branch, bool)> {
        let (mut branch, until) = (from.try_clone()?, self.goal.min(from.state.ticks() + self.stride));
        let (lives, work) = work_of(|| {
            while !branch.has_reached(until) {
                reply.iter().try_for_each(|&(hunter, buttons)| branch.steer(hunter, buttons))?;
                if !branch.hold(held_at(own, branch.state.ticks()), branch.next_think(until))? {
                    return Ok(false);
                }
            }
            anyhow::Ok(true)
        });
        self.work_left = self.work_left.saturating_sub(1 + self.stride / 4 + work / INSTRUCTIONS_A_MOVE);
        Ok((branch, lives?))
    }
}

impl Pass<'_, '_> {
    fn holds(&mut self, at: &Branch) -> Result<bool> {
        if at.has_reached(self.horizon) || self.chase.work_left == 0 {
            return Ok(true);
        }
        let key = digest(at)?;
        if let Some(known) = self.known.get(&key) {
            return Ok(known.is_some());
        }
        let (hunters, mut found) = (hunters(at)?, None);
        for own in self.own_moves(at, &hunters)? {
            if self.is_safe(at, &own, &hunters)? {
                found = Some(own);
                break;
            }
        }
        Ok(self.known.entry(key).or_insert(found).is_some())
    }

    fn is_safe(&mut self, at: &Branch, own: &Moves, hunters: &[Seat]) -> Result<bool> {
        let Some(mut replies) = self.replies(at, own, hunters)? else { return Ok(false) };
        replies.extend((!at.has_reaction() && !hunters.is_empty()).then(Reply::new));
        for reply in replies {
            let (next, lives) = self.chase.after(at, own, &reply)?;
            if !lives || !self.holds(&next)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The escape first, and then those that lead farthest from the hunters.
    fn own_moves(&mut self, at: &Branch, hunters: &[Seat]) -> Result<Vec<Moves>> {
        let mut moves = Vec::new();
        for own in self.chase.choices.iter().map(|&buttons| vec![(0, buttons)]) {
            let there = self.chase.after(at, &own, &[])?.0.position()?;
            let gaps = hunters.iter().map(|&hunter| gap(&at.state, hunter, there));
            moves.push((gaps.collect::<Result<Vec<_>>>()?.into_iter().fold(f32::MAX, f32::min), own));
        }
        moves.sort_by(|one, other| other.0.total_cmp(&one.0));
        Ok(self.escape.cloned().into_iter().chain(moves.into_iter().map(|(_, own)| own)).collect())
    }

    /// What the hunters may do together, the closest chase first; or `None` if one of them can kill at once.
    fn replies(&mut self, at: &Branch, own: &Moves, hunters: &[Seat]) -> Result<Option<Vec<Reply>>> {
        let mut replies = vec![Reply::new()];
        for &hunter in hunters {
            let (mut tries, mut pace, from) =
                (Vec::new(), 0.0f32, at.state.round()?.status(hunter)?.position);
            let mut idle = None;
            for &buttons in self.chase.choices {
                let (next, lives) = self.chase.after(at, own, &[(hunter, buttons)])?;
                // No rival gives its own life for the catch.
                if next.state.round()?.is_alive(hunter)? {
                    if !lives {
                        return Ok(None);
                    }
                    pace = pace.max(gap(&next.state, hunter, from)?);
                    let rank = match from.is_some() && at.can_die() {
                        true => gap(&next.state, hunter, next.position()?)?,
                        // With no chase to go by, doing nothing comes last, and so does all that is no different.
                        false => {
                            let moment = digest(&next)?;
                            if moment == *idle.get_or_insert(moment) { 0.0 } else { -1.0 }
                        }
                    };
                    tries.push((rank, buttons));
                }
            }
            tries.sort_by(|one, other| one.0.total_cmp(&other.0));
            // One that can't get there in time needs no second try.
            let moves_left = (self.horizon - at.state.ticks()).div_ceil(self.chase.stride);
            let is_far = tries.first().is_some_and(|nearest| nearest.0 > 2.0 * pace * moves_left as f32);
            tries.truncate(if is_far { 1 } else { self.breadth });
            let extended = |reply: &Reply| {
                Vec::from_iter(tries.iter().map(|it| [&reply[..], &[(hunter, it.1)]].concat()))
            };
            if !tries.is_empty() {
                replies = replies.iter().flat_map(extended).collect();
            }
        }
        Ok(Some(replies))
    }

    /// The seat's moves against the closest chase, or against the rivals as they were recorded.
    fn line(&mut self, start: &Branch, is_hunted: bool) -> Result<Moves> {
        let (mut at, mut line, work_left) = (start.try_clone()?, Moves::new(), self.chase.work_left);
        let think_every = start.state.plugin().info.think_every as usize;
        while let Some(Some(own)) =
            self.known.get(&digest(&at)?).filter(|_| !at.has_reached(self.chase.goal)).cloned()
        {
            let replies = if is_hunted { self.replies(&at, &own, &hunters(&at)?)? } else { None };
            let (now, reply) = (at.state.ticks(), replies.into_iter().flatten().next().unwrap_or_default());
            at = self.chase.after(&at, &own, &reply)?.0;
            line.extend((now..at.state.ticks()).step_by(think_every).map(|tick| (tick, held_at(&own, tick))));
        }
        self.chase.work_left = work_left;
        line.dedup_by_key(|(_, buttons)| *buttons);
        Ok(line)
    }
}

/// Moments that look alike to a spectator count as one.
fn digest(at: &Branch) -> Result<u64> {
    Ok(xxh3_64_with_seed(
        &at.state.round()?.view(None)?.0,
        at.state.ticks() << 1 | u64::from(at.has_reaction()),
    ))
}

/// The nearest living rivals. Until one of them has seen the seat, they have nothing to react to.
fn hunters(at: &Branch) -> Result<Vec<Seat>> {
    let (round, there, mut is_alert) = (at.state.round()?, at.position()?, at.has_reaction());
    let mut rivals = Vec::new();
    for rival in at.state.seats().rivals_of(at.seat) {
        if round.is_alive(rival)? {
            is_alert = is_alert || there.map_or(Ok(true), |there| round.sees(rival, there))?;
            rivals.push((gap(&at.state, rival, there)?, rival));
        }
    }
    rivals.sort_by(|one, other| one.0.total_cmp(&other.0));
    Ok(rivals.into_iter().take(if is_alert { HUNTERS } else { 0 }).map(|(_, rival)| rival).collect())
}

/// From a seat's piece to a point, over an edge if that is shorter. It only orders what is tried.
pub fn gap(state: &MatchState, seat: Seat, point: Option<Point>) -> Result<f32> {
    let (Some(own), Some(point)) = (state.round()?.status(seat)?.position, point) else { return Ok(0.0) };
    let (stage, away) = (state.stage()?, own - point);
    let board = stage.board.unwrap_or(stage.area);
    let shorter = |gap: f32, side: f32| gap.abs().min(side - gap.abs());
    Ok(Point::new(shorter(away.x, board.width), shorter(away.y, board.height)).length())
}
