//! What an agent is shown of a round. Training and play both come here, so they can't differ.

use anyhow::{Result, ensure};
use cabinet_sdk::description::{Arrays, Description};
use cabinet_sdk::{Image, Look, Observation, Seat, Stage};
use serde::Serialize;
use serde_json::{Value, json};

use crate::picture::size_within;
use crate::plugin::{Plugin, Round};
use crate::state::Additions;

/// The most thinks at which an agent may make one choice.
pub const MOST_REPEATS: u32 = 1000;
const PICTURE_SIDE: usize = 96;
const MOST_VALUES: usize = 1 << 22;

/// A round, with what mods have added to it.
#[derive(Clone, Copy)]
#[expect(missing_docs)]
pub struct Scene<'a> {
    pub round: &'a dyn Round,
    pub stage: Stage,
    pub additions: &'a Additions,
}

/// One of the arrays of an observation.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Array {
    /// `planes`, `rays`, `vector` or `picture`.
    pub name: &'static str,
    /// The length of each axis; none if there is no such array.
    pub shape: Vec<usize>,
    /// What each index along the first axis stands for, but in a picture.
    pub labels: Vec<String>,
    /// For planes, each one's greatest value.
    pub greatest: Vec<u8>,
}

/// Makes a game's observations.
#[derive(Clone, Debug, Default)]
pub struct Observer {
    /// The game's own, or 0 for its picture.
    pub version: u32,
    /// One of bytes and two of floats, as in an [`Observation`]. A picture takes the place of the planes.
    pub arrays: [Array; 3],
    /// How many values each has.
    pub lengths: [usize; 3],
    is_picture: bool,
}

impl Observer {
    /// Of the game's arrays if it has some, and else of its picture.
    pub fn of(game: &Description) -> Result<Self> {
        let Some(Arrays { version, planes, width, height, rays, ray_count, vector }) =
            game.observation.clone()
        else {
            return Ok(Self::of_picture());
        };
        let array = |name, labels: Vec<String>, rest: &[u16]| {
            let shape = [labels.len()].into_iter().chain(rest.iter().map(|&side| side.into())).collect();
            Array { name, shape, labels, greatest: Vec::new() }
        };
        let (names, greatest) = planes.into_iter().unzip();
        let planes = Array { greatest, ..array("planes", names, &[height, width]) };
        let arrays = [planes, array("rays", rays, &[ray_count]), array("vector", vector, &[])];
        let lengths = arrays.each_ref().map(|array| array.shape.iter().product());
        let values: usize = lengths.iter().sum();
        ensure!(
            (1..=MOST_VALUES).contains(&values),
            "an observation has 1 to {MOST_VALUES} values, not {values}"
        );
        Ok(Self { version, arrays, lengths, is_picture: false })
    }

    /// Of a square of red, green and blue, with the stage in its top left corner.
    pub fn of_picture() -> Self {
        let picture =
            Array { name: "picture", shape: vec![PICTURE_SIDE, PICTURE_SIDE, 3], ..Array::default() };
        let (lengths, arrays) =
            ([3 * PICTURE_SIDE.pow(2), 0, 0], [picture, Array::default(), Array::default()]);
        Self { version: 0, arrays, lengths, is_picture: true }
    }

    /// Overwrites arrays that have its [`lengths`](Self::lengths) for each of these seats' numbers. 0 stands
    /// for a dead seat, whose values are zeros.
    pub fn observe(&self, scene: &Scene<'_>, living: &[u16], mut into: Observation<'_>) -> Result<()> {
        let given = [into.planes.len(), into.rays.len(), into.vector.len()];
        ensure!(given == self.lengths.map(|length| length * living.len()), "the arrays don't fit");
        into.planes.fill(0);
        into.rays.fill(0.0);
        into.vector.fill(0.0);
        let Scene { round, stage, additions } = scene;
        if given == [0; 3]
            || (!self.is_picture && !additions.has_marks() && round.observe_all(living, &mut into)?)
        {
            return Ok(());
        }
        for &number in living {
            match (Seat::new(number), into.split_off(self.lengths)) {
                (None, _) => {}
                (Some(seat), own) if self.is_picture => draw(scene, seat, own.planes)?,
                (Some(seat), own) => round.observe(seat, &additions.observed(*round, stage, seat)?, own)?,
            }
        }
        Ok(())
    }

    /// One seat's, in new arrays.
    pub fn values(&self, scene: &Scene<'_>, seat: Seat) -> Result<(Vec<u8>, Vec<f32>, Vec<f32>)> {
        let [planes, rays, vector] = self.lengths;
        let (mut planes, mut rays, mut vector) = (vec![0; planes], vec![0.0; rays], vec![0.0; vector]);
        let living = seat.number() * u16::from(scene.round.is_alive(seat)?);
        self.observe(scene, &[living], Observation::new(&mut planes, &mut rays, &mut vector))?;
        Ok((planes, rays, vector))
    }

    /// The same as a program is told it.
    pub fn to_json(&self, scene: &Scene<'_>, seat: Seat) -> Result<Value> {
        let (planes, rays, vector) = self.values(scene, seat)?;
        let all = self.arrays.iter().zip(self.lengths).zip([json!(planes), json!(rays), json!(vector)]);
        let entry = |((array, length), values): ((&Array, usize), Value)| {
            (length > 0).then(|| (array.name.to_owned(), json!({"shape": array.shape, "values": values})))
        };
        Ok(json!({"version": self.version, "arrays": Value::Object(all.filter_map(entry).collect())}))
    }
}

/// For each action, whether none is safer to choose at so many thinks in a row. The dead may choose any.
pub fn action_mask(game: &Plugin, round: &dyn Round, seat: Seat, thinks: u32) -> Result<Vec<bool>> {
    let (is_alive, own) = (round.is_alive(seat)?, game.own_buttons());
    let rank = |&held| if is_alive { round.safety(seat, held & own, thinks) } else { Ok(0) };
    let ranks: Vec<u8> = game.info.actions.iter().map(rank).collect::<Result<_>>()?;
    Ok(ranks.iter().map(|rank| Some(rank) == ranks.iter().max()).collect())
}

fn draw(Scene { round, stage, additions }: &Scene<'_>, seat: Seat, into: &mut [u8]) -> Result<()> {
    let (width, height) = size_within(stage, PICTURE_SIDE as u32);
    let mut image = Image::new(width, height);
    additions.draw(*round, stage, Look::new(&[seat], 1.0), (0, &Default::default()), &mut image)?;
    let rows = into.as_chunks_mut::<3>().0.chunks_mut(PICTURE_SIDE);
    for (row, drawn) in rows.zip(image.pixels().chunks(width as usize)) {
        row.iter_mut().zip(drawn).for_each(|(pixel, &[red, green, blue, _])| *pixel = [red, green, blue]);
    }
    Ok(())
}
