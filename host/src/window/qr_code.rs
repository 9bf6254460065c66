//! The address to join at, for a phone's camera.

use anyhow::Result;
use cabinet_sdk::{Canvas, Color, Image, Rect};

use super::text::Write;
use super::theme::{ACCENT, SMALL};

/// The light margin that a scanner needs, in modules.
const QUIET_ZONE: u32 = 3;
const CAPTION: f32 = 24.0;

pub struct QrCode {
    pub link: String,
    image: Image,
}

impl QrCode {
    pub fn new(link: String) -> Result<Self> {
        let code = qrcode::QrCode::new(&link).map_err(anyhow::Error::msg)?;
        let (modules, colors) = (code.width() as u32, code.to_colors());
        let image = Image::from_fn(modules + 2 * QUIET_ZONE, modules + 2 * QUIET_ZONE, |x, y| {
            let (x, y) = (x.wrapping_sub(QUIET_ZONE), y.wrapping_sub(QUIET_ZONE));
            let is_dark =
                x < modules && y < modules && colors[(y * modules + x) as usize] == qrcode::Color::Dark;
            if is_dark { Color::BLACK } else { Color::WHITE }
        });
        Ok(Self { link, image })
    }

    /// Draws it with the address at the foot of `area`, and gives the room that is left above.
    pub fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, side: f32) -> Rect {
        let code = Rect::new(area.center().x - side / 2.0, area.bottom() - CAPTION - side, side, side);
        canvas.image(&self.image, code);
        canvas.write(&self.link, (area.center().x, area.bottom() - 8.0), SMALL.centered(), ACCENT);
        Rect { height: code.y - area.y - 8.0, ..area }
    }
}
