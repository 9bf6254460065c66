//! What a page that predicts is sent, and what it makes of that.

use std::sync::Arc;

use cabinet::installation::CATALOGUE;
use cabinet_engine::matches::{Audience, Match, Request};
use cabinet_engine::prediction::{Prediction, Update, UpdateDecoder, UpdateEncoder};
use cabinet_engine::state::{MatchInput, MatchState};
use cabinet_sdk::{Buttons, Figure, Image, Look, Seat};

use crate::support::{IDLE, TestDir, game};

fn own() -> Seat {
    Seat::from_index(0)
}

/// A server's round, and the wire to its first seat.
struct Wire {
    match_: Match,
    encoder: UpdateEncoder,
    decoder: UpdateDecoder,
}

impl Wire {
    fn new(name: &str, request: Request) -> Self {
        let plan = request.plan(game(name), Audience::Headless, &*CATALOGUE).unwrap();
        let mut match_ = Match::quiet(plan).unwrap();
        match_.start_round().unwrap();
        Self { match_, encoder: UpdateEncoder::default(), decoder: UpdateDecoder::default() }
    }

    /// The message after one more tick.
    fn next(&mut self) -> Vec<u8> {
        self.match_.tick().unwrap();
        let update =
            Update::of(&self.match_.state().known_to(&[own()]).unwrap(), (0.0, 0.0)).unwrap().unwrap();
        self.encoder.encode(&Arc::new(update), Some(own())).unwrap()
    }

    fn next_state(&mut self) -> MatchState {
        let message = self.next();
        self.decoder.decode(&message).unwrap();
        self.decoder.state(|_, _| Ok(self.match_.plan().plugin.clone())).unwrap()
    }
}

fn own_figure(state: &MatchState) -> Vec<Figure> {
    state
        .round()
        .unwrap()
        .figures_of([own()].into_iter(), Look::SPECTATOR)
        .unwrap()
        .into_iter()
        .filter(|it| it.seat == own())
        .collect()
}

const SECRET_GAME: &str = "info { seats = 2, buttons = { 'right' } }
    function new() return { x = 0, secret = math.random(1e9) } end
    function tick(state) state.x = state.x + 1 end
    function view(state) return { x = state.x } end
    function imagine(state) state.secret = math.random(1e9) end";

const SECRET_MOD: &str = "function on.round_start()
      for _ = 1, math.random(50) do mark { kind = 'star', x = math.random(9), y = 0, seats = { 2 } } end
      mark { kind = 'star', x = math.random(8, 12), y = 0 }
      mark { kind = 'star', x = 1, y = 0 }
      layer('scent', { s = 0xffffff }):set(math.random(8, 12), 0, 's')
    end";

#[test]
fn rounds_that_differ_only_in_hidden_things_send_a_seat_the_same_bytes() {
    let dir = TestDir::new();
    dir.write("idle.lua", IDLE).write("secret.lua", SECRET_GAME).write("hides.lua", SECRET_MOD);
    dir.write("pacer.lua", "function think(view) return view.tick % 2 == 0 and 'right' or 'left' end");
    dir.write("1/row.txt", "C.......M......").write("2/row.txt", "C..........M...");
    let path = |name: &str| dir.path(name).display().to_string();
    let (pacer, idle) = (path("pacer.lua"), path("idle.lua"));
    let starts = "[{x: 100, y: 100, degrees: 0, speed: 60}, {x: 100, y: 300, degrees: 0, speed: 60}]";
    for (name, sides, rule) in [
        ("bomberman", ["", ""], Some(("brick_bonus_chance", "0.5"))),
        ("cervi", ["", ""], Some(("starts", starts))),
        ("predator", ["predator=", "prey="], None),
        (&path("secret.lua"), ["", ""], None),
    ] {
        let [one, other] = [1, 2].map(|seed| {
            let is_hunt = name == "predator";
            let request = Request {
                players: [[sides[0], &pacer], [sides[1], &idle]]
                    .map(|it| it.concat().parse().unwrap())
                    .into(),
                arena: is_hunt.then(|| dir.path(&format!("{seed}/row.txt"))),
                mods: Vec::from_iter(is_hunt.then(|| dir.path("hides.lua"))),
                settings: Vec::from_iter(
                    rule.map(|(name, value)| (name.into(), serde_yaml::from_str(value).unwrap())),
                ),
                seed: Some(seed),
                ..Request::default()
            };
            let mut wire = Wire::new(name, request);
            let messages = Vec::from_iter((0..20).map(|_| wire.next()));
            (messages, wire.match_.state().save().unwrap())
        });
        assert!(one.1 != other.1 && one.0[1] != one.0[2], "{name} hides nothing, or stands still");
        assert!(one.0 == other.0, "{name} tells a secret");
    }
}

#[test]
fn a_copy_that_has_gone_wrong_is_right_again_at_the_next_update() {
    for name in ["bomberman", "cervi", "predator", "snake"] {
        let mut wire = Wire::new(name, Request { seed: Some(1), ..Request::default() });
        let first = wire.next_state();
        let (start, mut prediction) = (own_figure(&first), Prediction::new(Some(own()), first).unwrap());
        let mut has_differed = false;
        for turn in 0..40 {
            let (state, now) = (wire.next_state(), wire.match_.state().ticks());
            // The server never hears of these.
            prediction.hold(now - 1, Buttons::nth(turn / 8 % 2));
            prediction.advance(now as f64).unwrap();
            has_differed |= own_figure(prediction.predicted()) != own_figure(&state);
            prediction.correct(state, now as f64).unwrap();
            assert_eq!(own_figure(prediction.predicted()), own_figure(wire.match_.state()), "{name}");
            if wire.match_.state().places().is_some() {
                break;
            }
        }
        assert!(has_differed && own_figure(prediction.predicted()) != start, "{name} stood still");
    }
}

#[test]
fn own_buttons_count_at_once_and_a_death_waits_for_the_server() {
    let mut wire = Wire::new("cervi", Request { seed: Some(1), ..Request::default() });
    let first = wire.next_state();
    let (mut truth, left) = (first.try_clone().unwrap(), first.plugin().info.button("left").unwrap());
    let mut prediction = Prediction::new(Some(own()), first).unwrap();
    prediction.hold(1, left);
    prediction.advance(21.0).unwrap();
    truth.apply(&MatchInput::Hold(own(), left)).unwrap();
    (0..20).for_each(|_| truth.tick().unwrap());
    assert_eq!(own_figure(prediction.predicted()), own_figure(&truth));

    // It runs into its own trail.
    prediction.advance(3000.0).unwrap();
    let shown = prediction.predicted();
    assert!(
        shown.ticks() < 3000
            && (0..4).all(|it| shown.round().unwrap().is_alive(Seat::from_index(it)).unwrap())
    );
}

#[test]
fn what_was_taken_back_leaves_no_trace_in_the_picture() {
    let picture = |turns: &[usize]| {
        let state = Wire::new("cervi", Request { seed: Some(1), ..Request::default() }).next_state();
        let mut image = Image::new(600, 410);
        for &turn in turns {
            let mut prediction = Prediction::new(Some(own()), state.try_clone().unwrap()).unwrap();
            prediction.hold(20, Buttons::nth(turn));
            prediction.advance(90.0).and_then(|()| prediction.draw(90.0, 1.0, &mut image)).unwrap();
        }
        image.pixels().to_vec()
    };
    // A game may keep what it has painted, for each thread.
    let [left, right, corrected] = [&[0][..], &[1], &[0, 1]]
        .map(|turns| std::thread::scope(|it| it.spawn(|| picture(turns)).join().unwrap()));
    assert!(left != right && corrected == right);
}
