//! The people who play together, on whatever device, from one match to the next.
//!
//! A [`Room`] knows who is there. A [`Lobby`] seats them for a match, and a [`Session`] plays it, following them
//! as they come and go. [`Room::step`] is the one loop for all of that. It is told the time, and has no window or socket.
#![expect(missing_docs, reason = "it serves Cabinet's own front ends; it is not an API")]

mod activity;
mod browsers;
mod choices;
pub mod controls;
mod demo;
mod game_page;
mod keyboard;
mod lobby;
mod member;
pub mod messages;
pub mod pad;
mod pads;
mod room;
mod seating;
mod served;
mod session;
mod snapshots;
mod step;
mod tally;
mod updates;

pub use activity::Activity;
pub use choices::{Choices, GameSetup, stepped};
pub use demo::Demo;
pub use game_page::{GamePage, PageControls};
pub use keyboard::Keyboard;
pub use lobby::Lobby;
pub use member::{Link, Member};
pub use messages::MemberId;
pub use room::{Door, Room, RoomSettings};
pub use seating::{SeatOwner, Seating, SeatingKind};
pub use served::ServedRoom;
pub use session::{LineClients, LocalPlayers, Session};
pub use step::Next;
pub use tally::{MatchSummary, Person};
