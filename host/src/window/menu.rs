//! A scrolling list of rows, worked by keys or the mouse.

use cabinet_sdk::{Align, Canvas, Color, Point, Rect};

use super::text::Write;
use super::theme::{self, ACCENT, BACKGROUND, BODY, MUTED, RAISED, SMALL, TEXT};
use super::{Input, Key};

pub const ROW_HEIGHT: f32 = 32.0;
/// The share of a row that its value takes, arrows included.
const VALUE_SHARE: f32 = 0.55;

/// A row that stands for `item`. One with a value can be stepped through its values.
pub struct Row<T> {
    pub item: T,
    pub label: String,
    pub value: Option<String>,
    /// A seat's number and colour.
    pub chip: Option<(u16, Color)>,
    /// Whether the value is shown as being pressed.
    pub is_lit: bool,
}

impl<T> Row<T> {
    pub fn new(item: T, label: impl Into<String>) -> Self {
        Self { item, label: label.into(), value: None, chip: None, is_lit: false }
    }

    pub fn with_value(self, value: impl ToString) -> Self {
        Self { value: Some(value.to_string()), ..self }
    }
}

#[derive(Default)]
pub struct Menu {
    selected: usize,
    first_shown: usize,
    /// Each shown row's index, and where it was last drawn, in pixels.
    places: Vec<(usize, Rect)>,
}

impl Menu {
    pub fn selected<'a, T>(&self, rows: &'a [Row<T>]) -> &'a T {
        &rows[self.selected.min(rows.len() - 1)].item
    }

    /// The item that was chosen or stepped, with -1 for a step back and 1 otherwise.
    pub fn input<T: Clone>(&mut self, input: Input, rows: &[Row<T>]) -> Option<(T, i32)> {
        self.selected = self.selected.min(rows.len() - 1);
        let has_value = rows[self.selected].value.is_some();
        let step = match input {
            Input::Pressed(Key::ArrowUp) => return self.select(self.selected + rows.len() - 1, rows.len()),
            Input::Pressed(Key::ArrowDown) => return self.select(self.selected + 1, rows.len()),
            Input::Scrolled(by) => {
                return self.select(self.selected.saturating_add_signed(by).min(rows.len() - 1), rows.len());
            }
            Input::Pressed(Key::ArrowLeft) if has_value => -1,
            Input::Pressed(Key::ArrowRight) if has_value => 1,
            Input::Pressed(Key::Enter | Key::NumpadEnter) => 1,
            Input::Clicked(at) => {
                let &(index, place) =
                    self.places.iter().find(|(index, place)| *index < rows.len() && place.contains(at))?;
                self.selected = index;
                match (place.right() - at.x) / (place.width * VALUE_SHARE) {
                    _ if rows[index].value.is_none() => 1,
                    ..0.7 => 1,
                    ..1.05 => -1,
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some((rows[self.selected].item.clone(), step))
    }

    pub fn draw<T>(&mut self, canvas: &mut Canvas<'_>, area: Rect, rows: &[Row<T>]) {
        let room = (((area.height + 1.0) / ROW_HEIGHT) as usize).max(1);
        let selected = self.selected.min(rows.len() - 1);
        // A row beyond the selected one stays in view, to show that there are more.
        let first = self.first_shown.min(selected.saturating_sub(1)).max((selected + 2).saturating_sub(room));
        self.first_shown = first.min(rows.len().saturating_sub(room));
        self.places.clear();
        for (shown, (index, row)) in rows.iter().enumerate().skip(self.first_shown).take(room).enumerate() {
            let place = Rect { y: area.y + shown as f32 * ROW_HEIGHT, height: ROW_HEIGHT - 4.0, ..area };
            draw_row(canvas, place, row, index == selected);
            self.places.push((index, theme::in_pixels(canvas, place)));
        }
        if rows.len() > room {
            let share = |count: usize| area.height * count as f32 / rows.len() as f32;
            canvas.rounded_rect(
                Rect::new(area.right() + 4.0, area.y + share(self.first_shown), 4.0, share(room)),
                2.0,
                MUTED,
            );
        }
    }

    fn select<T>(&mut self, index: usize, count: usize) -> Option<T> {
        self.selected = index % count;
        None
    }
}

fn draw_row<T>(canvas: &mut Canvas<'_>, place: Rect, row: &Row<T>, is_selected: bool) {
    let (ground, ink, faint) =
        if is_selected { (ACCENT, BACKGROUND, BACKGROUND) } else { (RAISED, TEXT, MUTED) };
    let middle = place.center().y;
    canvas.rounded_rect(place, 7.0, ground);
    let Some(value) = &row.value else {
        return canvas.write(&row.label, place.center(), BODY.centered(), ink);
    };
    let values =
        Rect { x: place.right() - place.width * VALUE_SHARE, width: place.width * VALUE_SHARE, ..place };
    let mut left = place.x + 10.0;
    if let Some((number, color)) = row.chip {
        theme::seat_chip(canvas, Point::new(left + 8.0, middle), 10.0, number, color);
        left += 26.0;
    }
    canvas.write(
        &theme::fitted(&row.label, BODY, values.x - left),
        (left, middle),
        BODY,
        if is_selected { ink } else { MUTED },
    );
    if row.is_lit {
        canvas.rounded_rect(values.inset(3.0), 5.0, TEXT);
    }
    let ink = if row.is_lit { BACKGROUND } else { ink };
    canvas.write(&theme::fitted(value, BODY, values.width - 48.0), values.center(), BODY.centered(), ink);
    canvas.write("◀", (values.x + 8.0, middle), SMALL, faint.faded(0.6));
    canvas.write("▶", (values.right() - 8.0, middle), SMALL.aligned(Align::Right), faint.faded(0.6));
}
