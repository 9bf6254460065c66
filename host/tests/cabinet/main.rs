//! Tests of the whole product, most of them through the real binary. They are one program because
//! linking is the slow part.

mod abi;
mod annotations;
mod architecture;
mod bomberman;
mod bots;
mod cervi;
mod command_line;
mod conformance;
mod engine;
mod gamepads;
mod keys;
mod launcher;
mod line_protocol;
mod look_ahead;
mod manual;
mod match_files;
mod mods;
mod new_game;
mod patterns;
mod playthroughs;
mod plugins;
mod predator;
mod rebuilds;
mod refusals;
mod replays;
mod room;
mod sandbox;
mod seats;
mod served;
mod sound;
mod stored;
mod support;
mod tournaments;
mod websockets;
mod xvfb;
