//! The first screen: a card for each game and each mode, with its bots playing.

use std::time::Duration;

use anyhow::Result;
use cabinet_engine::matches::Playable;
use cabinet_engine::wording::players;
use cabinet_room::Demo;
use cabinet_sdk::{Canvas, Image, Point, Rect};

use crate::installation::CATALOGUE;
use crate::window::board::Board;
use crate::window::text::Write;
use crate::window::theme::{self, ACCENT, BACKGROUND, BODY, GAP, MUTED, PANEL, SMALL, TEXT, TROUBLE};
use crate::window::{AppContext, Flow, Input, Key, Screen, overlays};

const COLUMNS: usize = 4;
const ON_A_PAGE: usize = 2 * COLUMNS;
/// Under a card's picture, and under all cards for the selected one's summary.
const CAPTION: f32 = 44.0;

struct Card {
    game: Playable,
    demo: Option<Result<Demo>>,
    board: Board,
    /// Where it was last drawn, in pixels.
    place: Rect,
}

pub struct Cards {
    cards: Vec<Card>,
    selected: usize,
    app: AppContext,
    troubles: Vec<String>,
    /// Where *Invite friends* was last drawn, in pixels, and whether Enter would press it.
    invite_button: (Rect, bool),
    /// Whether the selected card was chosen, and if so, by the key that may start it.
    chosen: Option<bool>,
    is_closed: bool,
}

impl Cards {
    pub fn new(games: Vec<Playable>, errors: &[anyhow::Error], app: AppContext) -> Self {
        let selected = games.iter().position(|game| game.name() == app.settings().last_game).unwrap_or(0);
        let troubles = errors.iter().map(|error| format!("{error:#}")).chain(app.trouble.clone()).collect();
        Self {
            cards: games.into_iter().map(Card::new).collect(),
            selected,
            app,
            troubles,
            invite_button: Default::default(),
            chosen: None,
            is_closed: false,
        }
    }

    pub fn selected(&self) -> &Playable {
        &self.cards[self.selected].game
    }

    pub fn complain(&mut self, outcome: Result<()>) {
        self.troubles.splice(..0, outcome.err().map(|error| format!("{error:#}")));
    }

    fn is_on_invite(&self) -> bool {
        self.invite_button.1 && self.app.invitation().is_none()
    }

    /// With whether its match is to start at once, as a mode's does.
    pub fn take_chosen(&mut self) -> Option<(Playable, bool)> {
        self.chosen.take().map(|may_start| (self.selected().clone(), may_start && self.selected().is_mode()))
    }

    /// The cards in view, with their indices.
    fn page(&mut self) -> impl Iterator<Item = (usize, &mut Card)> {
        let first = self.selected - self.selected % ON_A_PAGE;
        self.cards.iter_mut().enumerate().skip(first).take(ON_A_PAGE)
    }
}

impl Screen for Cards {
    fn input(&mut self, input: Input) -> Result<()> {
        let count = self.cards.len();
        match input.for_menu() {
            // One press too many of a pad's Back must not end the evening.
            Input::Pressed(Key::Escape) => self.is_closed = !matches!(input, Input::Pad(_)),
            Input::Pressed(Key::ArrowUp | Key::ArrowDown) if self.is_on_invite() => {
                self.invite_button.1 = false
            }
            Input::Pressed(Key::ArrowUp) if self.selected < COLUMNS => self.invite_button.1 = true,
            Input::Pressed(Key::ArrowUp) => self.selected -= COLUMNS,
            Input::Pressed(Key::ArrowDown) => self.selected = (self.selected + COLUMNS).min(count - 1),
            Input::Pressed(Key::Enter | Key::NumpadEnter | Key::Space) if self.is_on_invite() => {
                self.app.request_invite()
            }
            Input::Clicked(at) if self.invite_button.0.contains(at) => self.app.request_invite(),
            Input::Pressed(Key::Enter | Key::NumpadEnter) => {
                self.chosen = Some(!matches!(input, Input::Pad(_)))
            }
            Input::Pressed(Key::Space) => self.chosen = Some(false),
            Input::Pressed(Key::ArrowLeft) | Input::Scrolled(..=-1) => {
                self.selected = (self.selected + count - 1) % count
            }
            Input::Pressed(Key::ArrowRight | Key::Tab) | Input::Scrolled(1..) => {
                self.selected = (self.selected + 1) % count
            }
            Input::Clicked(at) => {
                let clicked = self.page().find(|(_, card)| card.place.contains(at)).map(|(index, _)| index);
                (self.selected, self.chosen) = (clicked.unwrap_or(self.selected), clicked.map(|_| false));
            }
            _ => {}
        }
        Ok(())
    }

    fn update(&mut self, elapsed: Duration) -> Result<Flow> {
        for (_, card) in self.page() {
            if let Ok(Err(failure)) = card.demo().as_mut().map(|demo| demo.play(elapsed)) {
                card.demo = Some(Err(failure));
            }
        }
        Ok(if self.is_closed { Flow::Close } else { Flow::Animate })
    }

    fn draw(&mut self, frame: &mut Image) -> Result<()> {
        let (canvas, sound) = (&mut theme::canvas(frame), format!("sound: {}", self.app.volume_label()));
        let hints = [
            ("← → ↑ ↓", "choose"),
            ("Enter", "play"),
            ("Space", "set up"),
            ("F3 F4 F9", &*sound),
            ("F11", "full screen"),
            ("Esc", "quit"),
        ];
        let (selected, count) = (self.selected, self.cards.len());
        let title = if count > ON_A_PAGE {
            format!("Cabinet: page {} of {}", selected / ON_A_PAGE + 1, count.div_ceil(ON_A_PAGE))
        } else {
            "Cabinet".to_owned()
        };
        let body = theme::page(canvas, &title, &hints);
        let (body, is_on_invite) = (self.app.draw_room(canvas, body), self.is_on_invite());
        if self.app.invitation().is_none() {
            self.invite_button.0 = theme::corner_button(canvas, "Invite friends  (F2)", is_on_invite);
        }
        let (width, height) = ((body.width + GAP) / COLUMNS as f32, (body.height - CAPTION) / 2.0);
        for (index, card) in self.page() {
            let (column, row) = ((index % COLUMNS) as f32, (index % ON_A_PAGE / COLUMNS) as f32);
            let place = Rect::new(body.x + column * width, body.y + row * height, width - GAP, height - GAP);
            card.draw(canvas, place, index == selected && !is_on_invite);
        }
        let lines = theme::wrapped(&self.selected().summary(), BODY, body.width);
        theme::paragraph(
            canvas,
            &lines[..lines.len().min(2)],
            Point::new(body.x, body.bottom() - CAPTION),
            BODY,
            TEXT,
        );
        overlays::troubles(
            canvas,
            Rect { y: body.y - 46.0, ..body },
            self.troubles.iter().map(String::as_str),
        );
        Ok(())
    }
}

impl Card {
    fn new(game: Playable) -> Self {
        Self { game, demo: None, board: Board::default(), place: Rect::default() }
    }

    /// It starts when its card is first in view.
    fn demo(&mut self) -> &mut Result<Demo> {
        self.demo.get_or_insert_with(|| Demo::new(&self.game, &*CATALOGUE))
    }

    fn draw(&mut self, canvas: &mut Canvas<'_>, place: Rect, is_selected: bool) {
        self.place = theme::in_pixels(canvas, place);
        if is_selected {
            canvas.rounded_rect(place.inset(-3.0), 17.0, ACCENT);
        }
        canvas.rounded_rect(place, 14.0, PANEL);
        let inside = place.inset(GAP / 2.0);
        let screen = Rect { height: inside.height - CAPTION, ..inside };
        canvas.rounded_rect(screen, 6.0, BACKGROUND);
        self.demo();
        if let Some(Ok((state, look))) = self.demo.as_ref().map(|demo| demo.as_ref().map(Demo::scene))
            && let Err(failure) = self.board.draw(canvas, screen, state, look, |_| {})
        {
            self.demo = Some(Err(failure));
        }
        if let Some(Err(failure)) = &self.demo {
            let lines = theme::wrapped(&format!("{failure:#}"), SMALL, screen.width - 2.0 * GAP);
            theme::paragraph(
                canvas,
                &lines[..lines.len().min(8)],
                Point::new(screen.x + GAP, screen.y + GAP),
                SMALL,
                TROUBLE,
            );
        }
        let game = &self.game.game;
        let seats = match self.game.is_mode() {
            true => format!("A mode of {}", game.info.title),
            false => players(game.fewest_players(), game.info.max_seats),
        };
        let title = (self.game.title(), BODY, if is_selected { ACCENT } else { TEXT }, 15.0);
        for (text, font, color, down) in [title, (seats, SMALL, MUTED, 34.0)] {
            canvas.write(
                &theme::fitted(&text, font, inside.width - 8.0),
                (inside.x + 4.0, screen.bottom() + down),
                font,
                color,
            );
        }
    }
}
