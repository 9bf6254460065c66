//! `draw`: what a bot sketches over the game while somebody watches it.

use std::cell::RefCell;
use std::rc::Rc;

use cabinet_sdk::{Color, Point};
use mlua::{Lua, LuaString, Table};

use crate::bot::{MOST_SHAPES, Shape};
use crate::wording::shortened;

/// The shapes of the latest think, or `None` while nobody is looking.
pub(super) type Overlay = Rc<RefCell<Option<Vec<Shape>>>>;

pub(super) fn table(lua: &Lua, overlay: &Overlay) -> mlua::Result<Table> {
    let [lines, circles, texts] = [overlay; 3].map(Rc::clone);
    let line =
        lua.create_function(move |_, (x1, y1, x2, y2, color): (f32, f32, f32, f32, Option<u32>)| {
            add(&lines, || Shape::Line {
                from: Point::new(x1, y1),
                to: Point::new(x2, y2),
                color: color.map(Color::hex),
            })
        })?;
    let circle = lua.create_function(move |_, (x, y, radius, color): (f32, f32, f32, Option<u32>)| {
        add(&circles, || Shape::Circle { center: Point::new(x, y), radius, color: color.map(Color::hex) })
    })?;
    let text = lua.create_function(move |_, (x, y, text, color): (f32, f32, LuaString, Option<u32>)| {
        add(&texts, || {
            let bytes = text.as_bytes();
            let text = shortened(&String::from_utf8_lossy(&bytes[..bytes.len().min(400)]), 80);
            Shape::Text { at: Point::new(x, y), text, color: color.map(Color::hex) }
        })
    })?;
    lua.create_table_from([("line", line), ("circle", circle), ("text", text)])
}

/// The call costs a script the same whether or not it is watched, so watching changes no match.
fn add(overlay: &Overlay, shape: impl FnOnce() -> Shape) -> mlua::Result<()> {
    if let Some(shapes) = overlay.borrow_mut().as_mut().filter(|shapes| shapes.len() < MOST_SHAPES) {
        shapes.push(shape());
    }
    Ok(())
}
