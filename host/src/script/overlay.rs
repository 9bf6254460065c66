//! `draw`: what a bot sketches over the game while somebody watches it.

use std::cell::RefCell;
use std::rc::Rc;

use cabinet_sdk::{Color, Point};
use mlua::{Lua, LuaString, Table};

use crate::wording::shortened;

const MOST_MARKS: usize = 2000;

/// One shape, in the game's coordinates. With no colour it takes the seat's.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Line { from: Point, to: Point, color: Option<Color> },
    Circle { center: Point, radius: f32, color: Option<Color> },
    Text { at: Point, text: String, color: Option<Color> },
}

/// The marks of the latest think, or `None` while nobody is looking.
pub(super) type Overlay = Rc<RefCell<Option<Vec<Mark>>>>;

pub(super) fn table(lua: &Lua, overlay: &Overlay) -> mlua::Result<Table> {
    let [lines, circles, texts] = [overlay; 3].map(Rc::clone);
    let line =
        lua.create_function(move |_, (x1, y1, x2, y2, color): (f32, f32, f32, f32, Option<u32>)| {
            add(&lines, || Mark::Line {
                from: Point::new(x1, y1),
                to: Point::new(x2, y2),
                color: color.map(Color::hex),
            })
        })?;
    let circle = lua.create_function(move |_, (x, y, radius, color): (f32, f32, f32, Option<u32>)| {
        add(&circles, || Mark::Circle { center: Point::new(x, y), radius, color: color.map(Color::hex) })
    })?;
    let text = lua.create_function(move |_, (x, y, text, color): (f32, f32, LuaString, Option<u32>)| {
        add(&texts, || {
            let bytes = text.as_bytes();
            let text = shortened(&String::from_utf8_lossy(&bytes[..bytes.len().min(400)]), 80);
            Mark::Text { at: Point::new(x, y), text, color: color.map(Color::hex) }
        })
    })?;
    lua.create_table_from([("line", line), ("circle", circle), ("text", text)])
}

/// The call costs a script the same whether or not it is watched, so watching changes no match.
fn add(overlay: &Overlay, mark: impl FnOnce() -> Mark) -> mlua::Result<()> {
    if let Some(marks) = overlay.borrow_mut().as_mut().filter(|marks| marks.len() < MOST_MARKS) {
        marks.push(mark());
    }
    Ok(())
}
