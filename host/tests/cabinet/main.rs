//! Tests of the whole product, most of them through the real binary. They are one program because
//! linking is the slow part.

mod annotations;
mod bomberman;
mod bots;
mod cervi;
mod keys;
mod launcher;
mod line_protocol;
mod look_ahead;
mod manual;
mod match_files;
mod mods;
mod patterns;
mod plugins;
mod predator;
mod refusals;
mod replays;
mod sandbox;
mod served;
mod sound;
mod support;
mod tournaments;
mod websockets;
mod xvfb;
