//! The event loop: winit's events in, a screen's frames out.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use cabinet_sdk::{Image, Point, Stage};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::PhysicalKey;
use winit::window::{Fullscreen, Window, WindowId};

use super::awake::Awake;
use super::display::{self, Display};
use super::theme::{self, ACCENT};
use super::{Flow, Input, Key, Screen, overlays};
use crate::gamepad::{self, PadNews};
use cabinet_room::pad::PadId;

const FIRST_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);
const PIXELS_IN_A_LINE: f64 = 20.0;
/// How often a screen at rest is asked again, so that it can notice a saved file.
const REST: Duration = Duration::from_millis(200);

/// Shows a screen until it closes. `observe` sees it after each update.
///
/// `finish` is given its last frame, and does all that must not be skipped: on macOS, quitting ends the
/// process before this function can return.
pub fn show<S: Screen>(
    title: &str,
    screen: S,
    observe: impl FnMut(&S),
    finish: impl FnOnce(S, Image) -> Result<()>,
) -> Result<()> {
    let event_loop = display::event_loop()?;
    let pads = event_loop.create_proxy();
    // Once the window has closed, nobody needs to know.
    gamepad::listen(move |input| _ = pads.send_event(input));
    let now = Instant::now();
    let frame = Image::new(FIRST_SIZE.width, FIRST_SIZE.height);
    let shell = Shell {
        title,
        screen,
        observe,
        open: None,
        frame,
        updated: now,
        due: now,
        focused: false,
        is_hidden: false,
        mouse: Default::default(),
        wheel: Wheel::default(),
        awake: Awake::default(),
        pad_questions: Vec::new(),
    };
    let mut lifetime = Lifetime { running: Some((shell, finish)), outcome: Ok(()) };
    event_loop.run_app(&mut lifetime)?;
    lifetime.outcome
}

/// A touchpad scrolls by fractions of a line, which add up.
#[derive(Default)]
struct Wheel(f64);

impl Wheel {
    /// The whole lines that it has turned downwards.
    fn turn(&mut self, delta: MouseScrollDelta) -> isize {
        self.0 -= match delta {
            MouseScrollDelta::LineDelta(_, lines) => lines.into(),
            MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_IN_A_LINE,
        };
        let whole = self.0.trunc();
        self.0 -= whole;
        whole as isize
    }
}

struct Shell<'a, S, O> {
    title: &'a str,
    screen: S,
    observe: O,
    open: Option<(Arc<Window>, Display)>,
    frame: Image,
    updated: Instant,
    /// When to update next. Vsync can't be relied on to keep time.
    due: Instant,
    focused: bool,
    is_hidden: bool,
    /// Where it is, and whether its button is down.
    mouse: (Point, bool),
    wheel: Wheel,
    awake: Awake,
    /// Those of the pads that are being learnt. The latest is shown.
    pad_questions: Vec<(PadId, String)>,
}

impl<S: Screen, O: FnMut(&S)> Shell<'_, S, O> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let attributes = display::window_attributes().with_title(self.title).with_inner_size(FIRST_SIZE);
        let window = Arc::new(event_loop.create_window(attributes)?);
        self.open = Some((window.clone(), Display::open(event_loop, &window)?));
        self.updated = Instant::now();
        Ok(())
    }

    fn handle(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => self.present()?,
            // The display may have a window of its own inside ours.
            _ if self.open.as_ref().is_none_or(|(window, _)| window.id() != id) => {}
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Resized(_) => self.request_redraw(),
            WindowEvent::Occluded(is_hidden) => {
                self.is_hidden = is_hidden;
                self.request_redraw();
            }
            // A window may be told that it has no focus before it has ever had it.
            WindowEvent::Focused(focused) if std::mem::replace(&mut self.focused, focused) && !focused => {
                self.pass(Input::FocusLost)?;
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                is_synthetic: false,
                ..
                // winit names its keys as the web does.
            } => match (format!("{key:?}").parse().unwrap_or(Key::Unidentified), state) {
                (Key::F11, ElementState::Pressed) => self.toggle_fullscreen(),
                (key, ElementState::Pressed) => self.pass(Input::Pressed(key))?,
                (key, ElementState::Released) => self.pass(Input::Released(key))?,
            },
            WindowEvent::CursorMoved { position, .. } => {
                self.mouse.0 = Point::new(position.x as f32, position.y as f32);
                self.drag()?;
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                self.mouse.1 = state.is_pressed();
                if state.is_pressed() {
                    self.pass(Input::Clicked(self.mouse.0))?;
                }
                self.drag()?;
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let lines = self.wheel.turn(delta);
                self.pass(Input::Scrolled(lines))?
            }
            _ => {}
        }
        Ok(())
    }

    fn hear(&mut self, news: PadNews) -> Result<()> {
        self.keep_awake(true);
        match news {
            PadNews::Input(input) => return self.pass(Input::Pad(input)),
            PadNews::Question(pad, question) => {
                self.pad_questions.retain(|(other, _)| *other != pad);
                self.pad_questions.extend(question.map(|question| (pad, question)));
            }
        }
        self.request_redraw();
        Ok(())
    }

    fn keep_awake(&mut self, is_in_use: bool) {
        match &self.open {
            Some((window, _)) if is_in_use => self.awake.stir(window),
            _ => self.awake.rest(),
        }
    }

    fn drag(&mut self) -> Result<()> {
        let (at, is_down) = self.mouse;
        if is_down { self.pass(Input::Dragged(at)) } else { Ok(()) }
    }

    fn pass(&mut self, input: Input) -> Result<()> {
        let now = Instant::now();
        if self.due > now + self.frame_time() {
            // Time spent at rest must not count as time played.
            (self.updated, self.due) = (now, now);
        }
        self.request_redraw();
        self.screen.input(input)
    }

    fn request_redraw(&self) {
        self.open.iter().filter(|_| !self.is_hidden).for_each(|(window, _)| window.request_redraw());
    }

    fn toggle_fullscreen(&self) {
        if let Some((window, _)) = &self.open {
            window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
        }
    }

    fn frame_time(&self) -> Duration {
        let monitor = self.open.as_ref().and_then(|(window, _)| window.current_monitor());
        let millihertz = monitor.and_then(|monitor| monitor.refresh_rate_millihertz()).unwrap_or(0);
        Duration::from_secs(1000) / millihertz.clamp(60_000, 240_000)
    }

    fn update(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let now = Instant::now();
        if now >= self.due {
            let flow = self.screen.update(now - std::mem::replace(&mut self.updated, now))?;
            (self.observe)(&self.screen);
            self.keep_awake(flow == Flow::Animate && !self.screen.is_a_menu());
            self.due =
                if flow == Flow::Animate { (self.due + self.frame_time()).max(now) } else { now + REST };
            match flow {
                Flow::Animate | Flow::Redraw => self.request_redraw(),
                Flow::Rest => {}
                Flow::Close => event_loop.exit(),
            }
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.due));
        Ok(())
    }

    fn present(&mut self) -> Result<()> {
        let Some((window, display)) = &mut self.open else { return Ok(()) };
        let size = window.inner_size();
        let size = (size.width.min(2 * Stage::MAX_SIDE), size.height.min(2 * Stage::MAX_SIDE));
        if size.0 == 0 || size.1 == 0 {
            return Ok(());
        }
        if self.frame.size() != size {
            self.frame = Image::new(size.0, size.1);
        }
        self.screen.draw(&mut self.frame)?;
        if let Some((_, question)) = self.pad_questions.last() {
            let mut canvas = theme::canvas(&mut self.frame);
            let (whole, hint) = (canvas.area(), "If it has none, press one that you have pressed before.");
            overlays::card(&mut canvas, whole, (question.clone(), ACCENT), hint);
        }
        // Wayland then asks for the next frame only once this one has been seen.
        window.pre_present_notify();
        display.present(&self.frame)
    }
}

/// Runs a shell up to its first error, and finishes it before the event loop is over.
struct Lifetime<'a, S, O, F> {
    running: Option<(Shell<'a, S, O>, F)>,
    outcome: Result<()>,
}

impl<'a, S, O, F> Lifetime<'a, S, O, F> {
    fn step(&mut self, event_loop: &ActiveEventLoop, step: impl FnOnce(&mut Shell<'a, S, O>) -> Result<()>) {
        if !event_loop.exiting()
            && let Some((shell, _)) = &mut self.running
            && let Err(error) = step(shell)
        {
            self.outcome = Err(error);
            event_loop.exit();
        }
    }
}

impl<S: Screen, O: FnMut(&S), F: FnOnce(S, Image) -> Result<()>> ApplicationHandler<PadNews>
    for Lifetime<'_, S, O, F>
{
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.step(event_loop, |shell| shell.open(event_loop));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        self.step(event_loop, |shell| shell.handle(event_loop, id, event));
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, news: PadNews) {
        self.step(event_loop, |shell| shell.hear(news));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.step(event_loop, |shell| shell.update(event_loop));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        let Some((Shell { open, awake, mut screen, mut frame, .. }, finish)) = self.running.take() else {
            return;
        };
        // A surface must go before the connection to the display does.
        drop((awake, open));
        if self.outcome.is_ok() {
            self.outcome = screen.draw(&mut frame).and_then(|()| finish(screen, frame));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_scrolling_adds_up() {
        let mut wheel = Wheel::default();
        assert_eq!((0..12).map(|_| wheel.turn(MouseScrollDelta::LineDelta(0.0, -0.25))).sum::<isize>(), 3);
        assert_eq!(
            (0..8).map(|_| wheel.turn(MouseScrollDelta::PixelDelta((0.0, 5.0).into()))).sum::<isize>(),
            -2
        );
    }
}
