//! Tests of the whole product, most of them through the real binary. They are one program because
//! linking is the slow part.

mod abi;
mod annotations;
mod architecture;
mod arena_checks;
mod bomberman;
mod bots;
mod budget;
mod cervi;
mod command_line;
#[cfg(target_os = "linux")]
mod confinement;
mod conformance;
mod engine;
mod gamepads;
mod grades;
mod keys;
mod launcher;
mod leagues;
mod line_protocol;
mod lives;
mod look_ahead;
mod lua_as_written;
mod manual;
mod marks;
mod match_files;
mod mod_hooks;
mod mods;
mod new_game;
mod packs;
mod patterns;
mod playthroughs;
mod plugins;
mod predator;
mod program_faults;
mod programs;
mod rebuilds;
mod refusals;
mod replays;
mod reruns;
mod room;
mod sandbox;
mod seats;
mod served;
mod sound;
mod stored;
mod submissions;
mod support;
mod teams;
mod tournaments;
#[cfg(target_os = "linux")]
mod wayland;
mod ways_to_play;
mod websockets;
mod why;
mod xvfb;
