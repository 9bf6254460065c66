//! The people who play together, on whatever device, from one match to the next.
//!
//! A [`Room`] knows who is there. A [`Lobby`] seats them for a match, and a [`Session`] plays it,
//! following them as they come and go. The window and the server both stand on these three.

mod browsers;
mod choices;
mod game_page;
mod lobby;
mod member;
pub mod messages;
mod pads;
mod roster;
mod session;
mod snapshots;
mod standings;
mod state;

pub use choices::{Choices, GameSetup, readable, stepped};
pub use game_page::GamePage;
pub use lobby::Lobby;
pub use member::{Link, Member, MemberId};
pub use roster::{Holder, Roster};
pub use session::Session;
pub use snapshots::Scene;
pub use standings::Standings;
pub use state::Room;
