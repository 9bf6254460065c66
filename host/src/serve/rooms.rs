//! The rooms of one server.

use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use cabinet_room::{Door, Room};

/// Enough for a class behind one address, and too few to take a server's all.
const MOST_FROM_ONE_ADDRESS: usize = 10;

/// Starts a room on a thread of its own.
pub type Opener = Box<dyn Fn() -> Result<Door> + Send + Sync>;

/// Each with the address of whoever opened it.
type Doors = Vec<(Door, Option<IpAddr>)>;

#[derive(Clone)]
pub struct Rooms {
    pub are_secret: bool,
    doors: Arc<Mutex<Doors>>,
    /// With how many there may be. Only one is opened at a time, so that the limits hold.
    opener: Option<(Arc<Mutex<Opener>>, usize)>,
}

impl Rooms {
    pub fn one(room: &Room) -> Self {
        Self {
            are_secret: room.settings.is_secret,
            doors: Arc::new(Mutex::new(vec![(room.door(), None)])),
            opener: None,
        }
    }

    /// Visitors open them.
    pub fn up_to(most: usize, opener: Opener) -> Self {
        Self { are_secret: true, doors: Arc::default(), opener: Some((Arc::new(Mutex::new(opener)), most)) }
    }

    /// How many visitors may open.
    pub fn most(&self) -> usize {
        self.opener.as_ref().map_or(0, |(_, most)| *most)
    }

    pub fn doors(&self) -> Vec<Door> {
        self.open_doors().iter().map(|(door, _)| door.clone()).collect()
    }

    pub fn find(&self, key: Option<&str>) -> Option<Door> {
        let mut doors = self.open_doors();
        let mut doors = doors.iter_mut().map(|(door, _)| door);
        doors.find_map(|door| {
            let is_right = key == Some(&door.key.borrow_and_update());
            (is_right || !self.are_secret).then(|| door.clone())
        })
    }

    /// The new room's key, or why this visitor can't have one. It blocks.
    pub fn open(&self, visitor: Option<IpAddr>) -> Result<Result<String, &'static str>> {
        let Some((opener, most)) = &self.opener else { return Ok(Err("This server has only its own room.")) };
        let open = opener.lock().unwrap_or_else(PoisonError::into_inner);
        let openers = Vec::from_iter(self.open_doors().iter().map(|(_, whose)| *whose));
        if visitor.is_some() && openers.iter().filter(|it| **it == visitor).count() >= MOST_FROM_ONE_ADDRESS {
            return Ok(Err(
                "Too many rooms are open from your address. An empty one closes after two minutes.",
            ));
        } else if openers.len() >= *most {
            return Ok(Err("All rooms are taken. Try again in a few minutes."));
        }
        let door = open()?;
        let key = door.key.borrow().clone();
        self.open_doors().push((door, visitor));
        Ok(Ok(key))
    }

    fn open_doors(&self) -> MutexGuard<'_, Doors> {
        let mut doors = self.doors.lock().unwrap_or_else(PoisonError::into_inner);
        doors.retain(|(door, _)| door.is_open());
        doors
    }
}
