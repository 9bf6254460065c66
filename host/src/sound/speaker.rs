//! The handle that the window and the back end's thread share.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::back_end;
use super::mixer::Mixer;
use crate::stderr::note;

/// Where sound goes. The default one is connected to nothing, and so is silent.
#[derive(Clone, Default)]
pub struct Speaker(Arc<Shared>);

#[derive(Default)]
struct Shared {
    mixer: Mutex<Mixer>,
    stirred: Condvar,
}

impl Speaker {
    /// Connects in the background, for the rest of the process. If that fails, it says so once.
    pub fn open() -> Self {
        let speaker = Self::default();
        let played = speaker.clone();
        std::thread::spawn(move || {
            let Err(error) = back_end::play(&played);
            note(format_args!("note: playing without sound: {error:#}"));
        });
        speaker
    }

    /// From 0, which is mute, to 1.
    pub fn set_volume(&self, volume: f32) {
        self.mix(|mixer| mixer.set_volume(volume));
    }

    /// Stops the tune until a soundtrack next follows its match. Effects ring out.
    pub fn hush(&self) {
        self.mix(Mixer::hush);
    }

    /// Takes the next stretch of sound, in mono at `rate` samples a second.
    pub fn render(&self, samples: &mut [f32], rate: u32) {
        self.mixer().render(samples, rate as f32);
    }

    /// Sleeps until there is something to hear.
    pub fn wait_for_sound(&self) {
        drop(self.0.stirred.wait_while(self.mixer(), |mixer| mixer.is_silent()));
    }

    pub(super) fn mix(&self, change: impl FnOnce(&mut Mixer)) {
        let mut mixer = self.mixer();
        let was_silent = mixer.is_silent();
        change(&mut mixer);
        if was_silent && !mixer.is_silent() {
            self.0.stirred.notify_one();
        }
    }

    fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.0.mixer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
