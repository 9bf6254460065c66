//! The handle that the window and the back end's thread share.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::back_end;
use cabinet_engine::audio::Mixer;
use cabinet_system::stderr::note;

const RETRY: Duration = Duration::from_secs(1);

/// Where sound goes. The default one is connected to nothing, and so is silent.
#[derive(Clone, Default)]
pub struct Speaker(Arc<Shared>);

#[derive(Default)]
struct Shared {
    mixer: Mutex<Mixer>,
    stirred: Condvar,
}

impl Speaker {
    /// Connects in the background, and again whenever that ends, for the rest of the process.
    pub fn open() -> Self {
        let speaker = Self::default();
        let played = speaker.clone();
        std::thread::spawn(move || played.keep_playing());
        speaker
    }

    /// It says why there is no sound once for each time that there is none.
    fn keep_playing(&self) -> ! {
        let mut has_told = false;
        loop {
            let started = Instant::now();
            let Err(error) = back_end::play(self);
            if started.elapsed() > RETRY {
                has_told = false;
                continue;
            }
            if !std::mem::replace(&mut has_told, true) {
                note(format_args!("note: playing without sound: {error:#}"));
            }
            std::thread::sleep(RETRY);
            self.mix(Mixer::drop_effects);
            self.wait_for_sound();
        }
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

    /// Changes what is played.
    pub fn mix(&self, change: impl FnOnce(&mut Mixer)) {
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
