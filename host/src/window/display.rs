//! Gets a frame onto the glass: through the GPU if there is one, else by plain copying.

mod connect;

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use cabinet_engine::wording::unknown;
use cabinet_sdk::Image;
use pixels::wgpu::DeviceType;
use pixels::{Pixels, PixelsBuilder, SurfaceTexture};
use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

pub use connect::event_loop;

use cabinet_system::stderr::note;

/// Names the one way of drawing to use.
const CHOICE: &str = "CABINET_RENDERER";

pub enum Display {
    /// With the inner window that it draws in, where it has one.
    Gpu(Box<Pixels<'static>>, Option<Arc<Window>>),
    Software(softbuffer::Surface<Arc<Window>, Arc<Window>>),
}

impl Display {
    pub fn open(event_loop: &ActiveEventLoop, window: &Arc<Window>) -> Result<Self> {
        match std::env::var(CHOICE).unwrap_or_default().as_str() {
            "pixels" => Self::gpu(event_loop, window, true),
            "softbuffer" => Self::software(window),
            "" => Self::gpu(event_loop, window, false).or_else(|reason| {
                note(format_args!("note: drawing with softbuffer ({reason})"));
                Self::software(window)
            }),
            other => Err(unknown(CHOICE, other, ["pixels", "softbuffer"])),
        }
    }

    fn gpu(event_loop: &ActiveEventLoop, window: &Arc<Window>, even_emulated: bool) -> Result<Self> {
        let inner = inner_window(event_loop, window)?;
        // The shell keeps time, and waiting for vsync as well would only delay keys.
        let pixels =
            PixelsBuilder::new(1, 1, SurfaceTexture::new(1, 1, inner.as_ref().unwrap_or(window).clone()))
                .enable_vsync(false)
                .build()?;
        let is_emulated = pixels.adapter().get_info().device_type == DeviceType::Cpu;
        ensure!(even_emulated || !is_emulated, "it is faster than an emulated GPU");
        Ok(Self::Gpu(Box::new(pixels), inner))
    }

    fn software(window: &Arc<Window>) -> Result<Self> {
        let context = softbuffer::Context::new(window.clone()).map_err(cannot_draw)?;
        Ok(Self::Software(softbuffer::Surface::new(&context, window.clone()).map_err(cannot_draw)?))
    }

    pub fn present(&mut self, frame: &Image) -> Result<()> {
        let (width, height) = frame.size();
        match self {
            Self::Gpu(pixels, inner) => {
                if (pixels.texture().width(), pixels.texture().height()) != (width, height) {
                    inner
                        .iter()
                        .for_each(|inner| _ = inner.request_inner_size(PhysicalSize::new(width, height)));
                    pixels.resize_surface(width, height)?;
                    pixels.resize_buffer(width, height)?;
                }
                pixels.frame_mut().copy_from_slice(frame.pixels().as_flattened());
                Ok(pixels.render()?)
            }
            Self::Software(surface) => {
                let side = |pixels| NonZeroU32::new(pixels).context("the frame is empty");
                surface.resize(side(width)?, side(height)?).map_err(cannot_draw)?;
                let mut buffer = surface.buffer_mut().map_err(cannot_draw)?;
                buffer
                    .iter_mut()
                    .zip(frame.pixels())
                    .for_each(|(to, &rgba)| *to = u32::from_be_bytes(rgba) >> 8);
                buffer.present().map_err(cannot_draw)
            }
        }
    }
}

/// What the desktop knows Cabinet's window by.
pub fn window_attributes() -> WindowAttributes {
    let attributes = Window::default_attributes();
    // It is Wayland's app id, and X11's class too.
    #[cfg(target_os = "linux")]
    let attributes =
        winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "cabinet", "cabinet");
    // `cabinet.rc` gives the icon this number.
    #[cfg(windows)]
    let attributes =
        attributes.with_window_icon(winit::platform::windows::IconExtWindows::from_resource(1, None).ok());
    attributes
}

/// `pixels` retries for ever while its surface and its window differ in size, and under X11 another
/// process can resize a window at any moment. So it draws in a child window, which only we resize.
#[cfg(target_os = "linux")]
fn inner_window(event_loop: &ActiveEventLoop, outer: &Window) -> Result<Option<Arc<Window>>> {
    use winit::platform::x11::WindowAttributesExtX11;
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};

    let RawWindowHandle::Xlib(parent) = outer.window_handle()?.as_raw() else { return Ok(None) };
    let attributes = Window::default_attributes().with_title("").with_inner_size(PhysicalSize::new(1, 1));
    let inner = event_loop.create_window(attributes.with_embed_parent_window(parent.window as u32))?;
    // The mouse and the keys stay the outer window's.
    inner.set_cursor_hittest(false)?;
    Ok(Some(Arc::new(inner)))
}

/// Here a window's size changes only between our frames.
#[cfg(not(target_os = "linux"))]
fn inner_window(_: &ActiveEventLoop, _: &Window) -> Result<Option<Arc<Window>>> {
    Ok(None)
}

fn cannot_draw(error: softbuffer::SoftBufferError) -> anyhow::Error {
    anyhow!("cannot draw in the window: {error}")
}
