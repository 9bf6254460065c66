//! Keeps the screen saver away, which counts neither gamepads nor phones as activity.

#[cfg(target_os = "linux")]
mod wayland;

use std::time::{Duration, Instant};

use winit::window::Window;

/// No screen saver comes sooner than after a minute.
const BETWEEN_NUDGES: Duration = Duration::from_secs(20);

#[derive(Default)]
pub struct Awake {
    nudged: Option<Instant>,
    /// Wayland has no nudge, but a promise that lasts until it is taken back.
    #[cfg(target_os = "linux")]
    inhibitor: Option<wayland::Inhibitor>,
}

impl Awake {
    /// Something is going on. Where the system doesn't let it say so, the screen is left to itself.
    pub fn stir(&mut self, window: &Window) {
        if self.is_due() {
            self.nudged = Some(Instant::now());
            self.nudge(window);
        }
    }

    /// Nothing is.
    pub fn rest(&mut self) {
        if self.is_due() {
            *self = Self::default();
        }
    }

    fn is_due(&self) -> bool {
        self.nudged.is_none_or(|then| then.elapsed() > BETWEEN_NUDGES)
    }

    #[cfg(target_os = "linux")]
    fn nudge(&mut self, window: &Window) {
        use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
        use x11rb::protocol::xproto::{ConnectionExt, ScreenSaver};

        if let Ok(RawWindowHandle::Wayland(_)) = window.window_handle().map(|it| it.as_raw()) {
            self.inhibitor = self.inhibitor.take().or_else(|| wayland::Inhibitor::new(window).ok());
        } else if let Ok((display, _)) = x11rb::connect(None) {
            let _ = display.force_screen_saver(ScreenSaver::RESET).map(|sent| sent.check());
        }
    }

    #[cfg(windows)]
    #[expect(unsafe_code)]
    fn nudge(&mut self, _: &Window) {
        use windows_sys::Win32::System::Power::{
            ES_DISPLAY_REQUIRED, ES_SYSTEM_REQUIRED, SetThreadExecutionState,
        };
        // SAFETY: it takes only flags.
        unsafe { SetThreadExecutionState(ES_DISPLAY_REQUIRED | ES_SYSTEM_REQUIRED) };
    }

    #[cfg(not(any(target_os = "linux", windows)))]
    fn nudge(&mut self, _: &Window) {
        // macOS's own tool declares that the user is active.
        std::thread::spawn(|| std::process::Command::new("caffeinate").args(["-u", "-t", "25"]).status());
    }
}
