//! The search for buttons that keep a seat alive while the others do as recorded. It knows no game.

use std::collections::HashSet;

use anyhow::Result;
use cabinet_sdk::{Buttons, Point, Seat};
use xxhash_rust::xxh3::xxh3_64;

use super::playback::Playback;
use super::take_over::OtherSeats;
use crate::matches::InputSource;
use crate::state::{MatchInput, MatchState};

/// Buttons, each with the tick from which they are held.
pub type Moves = Vec<(u64, Buttons)>;

pub fn held_at(moves: &[(u64, Buttons)], now: u64) -> Buttons {
    moves.iter().rfind(|(tick, _)| *tick <= now).map_or(Buttons::NONE, |(_, buttons)| *buttons)
}

/// A recorded round with one seat taken over, played just as [`take_over`](super::take_over) would.
pub struct Branch {
    pub state: MatchState,
    others: OtherSeats,
    pub seat: Seat,
    /// Where a seat can't die but only lose, putting that off is no way out.
    must_win_by: Option<u64>,
}

impl Branch {
    pub fn new(moment: Playback, seat: Seat, must_win_by: Option<u64>) -> Self {
        let (state, cursor) = moment.into_parts();
        Self { state, others: OtherSeats { cursor, taken_over: vec![seat] }, seat, must_win_by }
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { state: self.state.try_clone()?, others: self.others.clone(), ..*self })
    }

    pub fn imagine(&self, seed: u64) -> Result<Self> {
        Ok(Self { state: self.state.imagine(self.seat, seed)?, others: self.others.clone(), ..*self })
    }

    pub fn position(&self) -> Result<Option<Point>> {
        Ok(self.state.round()?.status(self.seat)?.position)
    }

    /// Has a rival hold these, and no longer do as recorded.
    pub fn steer(&mut self, rival: Seat, buttons: Buttons) -> Result<()> {
        let taken_over = &mut self.others.taken_over;
        taken_over.extend((!taken_over.contains(&rival)).then_some(rival));
        self.state.apply(&MatchInput::Hold(rival, buttons))
    }

    /// As against only losing.
    pub fn can_die(&self) -> bool {
        self.must_win_by.is_none()
    }

    /// Whether any rival has been steered.
    pub fn has_reaction(&self) -> bool {
        self.others.taken_over.len() > 1
    }

    /// Presses the buttons and plays on to a tick, or to the round's end. Says whether the seat lives.
    pub fn hold(&mut self, buttons: Buttons, until: u64) -> Result<bool> {
        self.state.apply(&MatchInput::Hold(self.seat, buttons))?;
        while !self.has_reached(until) {
            self.state.tick()?;
            self.others.feed(&mut self.state)?;
            self.state.take_events();
            self.state.conclude()?;
            if !self.state.round()?.is_alive(self.seat)? {
                return Ok(false);
            }
        }
        Ok(self.state.places().is_some() || self.must_win_by.is_none_or(|tick| self.state.ticks() < tick))
    }

    /// Holds the moves as a bot would, giving each again at every think, and shows `watch` each think.
    pub fn follow(
        mut self,
        moves: &Moves,
        goal: u64,
        mut watch: impl FnMut(&Self) -> Result<()>,
    ) -> Result<bool> {
        while !self.has_reached(goal) {
            watch(&self)?;
            if !self.hold(held_at(moves, self.state.ticks()), self.next_think(goal))? {
                return Ok(false);
            }
        }
        watch(&self).map(|()| true)
    }

    pub fn has_reached(&self, tick: u64) -> bool {
        self.state.ticks() >= tick || self.state.places().is_some()
    }

    pub fn next_think(&self, goal: u64) -> u64 {
        goal.min(self.state.ticks() + u64::from(self.state.plugin().info.think_every))
    }
}

struct Node {
    branch: Branch,
    moves: Moves,
}

/// A beam search, a think at a time, for a way to be alive at the tick `goal`.
pub struct Search<'a> {
    pub goal: u64,
    /// What the seat may hold at a think.
    pub choices: &'a [Buttons],
    /// The branches that are followed at once.
    pub width: usize,
    /// The thinks that it may still try, over all its runs.
    pub work_left: &'a mut usize,
}

impl Search<'_> {
    /// Moves that have been played through, if it finds any.
    pub fn run(&mut self, start: &Branch) -> Result<Option<Moves>> {
        let mut beam = vec![Node { branch: start.try_clone()?, moves: Moves::new() }];
        while !beam.is_empty() && *self.work_left > 0 {
            *self.work_left = self.work_left.saturating_sub(beam.len() * self.choices.len());
            let mut next = self.expand(&beam)?;
            if let Some(index) = next.iter().position(|node| node.branch.has_reached(self.goal)) {
                return simplified(start, next.swap_remove(index).moves, self.goal).map(Some);
            }
            beam = spread(next, self.width)?;
        }
        Ok(None)
    }

    /// The survivors of one more think, the simplest first. Of two that look alike to the seat, one is kept.
    fn expand(&self, beam: &[Node]) -> Result<Vec<Node>> {
        let is_change = |node: &Node, buttons| node.moves.last().is_none_or(|(_, held)| *held != buttons);
        let mut tries: Vec<_> =
            beam.iter().flat_map(|node| self.choices.iter().map(move |&it| (node, it))).collect();
        tries.sort_by_key(|&(node, buttons)| node.moves.len() + usize::from(is_change(node, buttons)));
        let (mut next, mut seen) = (Vec::new(), HashSet::new());
        for (node, buttons) in tries {
            let mut branch = node.branch.try_clone()?;
            if branch.hold(buttons, branch.next_think(self.goal))?
                && (seen.insert(xxh3_64(&branch.state.round()?.view(Some(branch.seat))?.0))
                    || branch.has_reached(self.goal))
            {
                let change = is_change(node, buttons).then_some((node.branch.state.ticks(), buttons));
                let moves = node.moves.iter().copied().chain(change).collect();
                next.push(Node { branch, moves });
            }
        }
        Ok(next)
    }
}

/// Keeps the simplest few, and then each time the node that is farthest from all that are kept.
fn spread(nodes: Vec<Node>, width: usize) -> Result<Vec<Node>> {
    if nodes.len() <= width {
        return Ok(nodes);
    }
    let mut rest = Vec::new();
    for (index, node) in nodes.into_iter().enumerate() {
        // In a game with no positions, this picks evenly along the list.
        rest.push((
            f32::MAX,
            node.branch.position()?.unwrap_or(Point::new(index as f32, 0.0)),
            Box::new(node),
        ));
    }
    let mut kept = Vec::new();
    while kept.len() < width {
        let farthest = (0..rest.len()).rev().max_by(|&a, &b| rest[a].0.total_cmp(&rest[b].0));
        let (_, taken, node) = rest.remove(farthest.filter(|_| kept.len() >= width / 4).unwrap_or(0));
        for (gap, position, _) in &mut rest {
            let away = *position - taken;
            *gap = gap.min(away.x * away.x + away.y * away.y);
        }
        kept.push(*node);
    }
    Ok(kept)
}

/// Drops each change of buttons that the seat lives without.
fn simplified(start: &Branch, mut moves: Moves, goal: u64) -> Result<Moves> {
    const MOST_TRIES: usize = 60;
    for index in (1..moves.len()).rev().take(MOST_TRIES) {
        let mut fewer = moves.clone();
        fewer.remove(index);
        if start.try_clone()?.follow(&fewer, goal, |_| Ok(()))? {
            moves = fewer;
        }
    }
    moves.dedup_by_key(|(_, buttons)| *buttons);
    Ok(moves)
}
