//! Gets a frame onto the glass: through the GPU if there is one, else by plain copying.

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use cabinet_engine::wording::unknown;
use cabinet_sdk::Image;
use pixels::wgpu::DeviceType;
use pixels::{Pixels, PixelsBuilder, SurfaceTexture};
use winit::window::Window;

use crate::stderr::note;

/// Names the one way of drawing to use.
const CHOICE: &str = "CABINET_RENDERER";

pub enum Display {
    Gpu(Box<Pixels<'static>>),
    Software(softbuffer::Surface<Arc<Window>, Arc<Window>>),
}

impl Display {
    pub fn open(window: &Arc<Window>) -> Result<Self> {
        match std::env::var(CHOICE).unwrap_or_default().as_str() {
            "pixels" => Self::gpu(window, true),
            "softbuffer" => Self::software(window),
            "" => Self::gpu(window, false).or_else(|reason| {
                note(format_args!("note: drawing with softbuffer ({reason})"));
                Self::software(window)
            }),
            other => Err(unknown(CHOICE, other, ["pixels", "softbuffer"])),
        }
    }

    fn gpu(window: &Arc<Window>, even_emulated: bool) -> Result<Self> {
        // The shell keeps time, and waiting for vsync as well would only delay keys.
        let pixels = PixelsBuilder::new(1, 1, SurfaceTexture::new(1, 1, window.clone()))
            .enable_vsync(false)
            .build()?;
        let is_emulated = pixels.adapter().get_info().device_type == DeviceType::Cpu;
        ensure!(even_emulated || !is_emulated, "it is faster than an emulated GPU");
        Ok(Self::Gpu(Box::new(pixels)))
    }

    fn software(window: &Arc<Window>) -> Result<Self> {
        let context = softbuffer::Context::new(window.clone()).map_err(cannot_draw)?;
        Ok(Self::Software(softbuffer::Surface::new(&context, window.clone()).map_err(cannot_draw)?))
    }

    pub fn present(&mut self, frame: &Image) -> Result<()> {
        let (width, height) = frame.size();
        match self {
            Self::Gpu(pixels) => {
                if (pixels.texture().width(), pixels.texture().height()) != (width, height) {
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

fn cannot_draw(error: softbuffer::SoftBufferError) -> anyhow::Error {
    anyhow!("cannot draw in the window: {error}")
}
