//! Standard output is for Cabinet alone, so print with `eprintln!`.

mod json;

use json::Json;

/// Called before each decision, with what this seat can see. Gives the buttons to hold until the next one.
fn think(view: &Json, actions: &[Json], random: &mut Random) -> Json {
    if view.get("tick").number() == 0.0 {
        eprintln!("round {} in seat {}", view.get("round"), view.get("seat"));
    }
    let is_safe = ask(r#"{"name": "@action_mask"}"#).items();
    let safe: Vec<_> = actions.iter().zip(is_safe).filter(|(_, is_safe)| is_safe.is_true()).collect();
    safe[random.below(safe.len())].0.clone()
}

/// Puts a query to the game, such as `{"name": "path", "x": 3, "y": 4}`. `cabinet list GAME` shows its queries.
fn ask(query: &str) -> Json {
    println!(r#"{{"type": "ask", "queries": [{query}]}}"#);
    receive().get("answers").items().remove(0)
}

fn receive() -> Json {
    match std::io::stdin().lines().next() {
        Some(Ok(line)) => Json(line),
        _ => std::process::exit(0),
    }
}

struct Random(u64);

impl Random {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.0 >> 33) as usize % count
    }
}

fn main() {
    let hello = receive();
    let (actions, mut random) = (hello.get("actions").items(), Random(hello.get("seed").number() as u64));
    println!(r#"{{"type": "ready"}}"#);
    loop {
        let message = receive();
        if message.get("type").is("think") {
            let buttons = think(&message.get("view"), &actions, &mut random);
            println!(r#"{{"type": "act", "id": {}, "buttons": {buttons}}}"#, message.get("id"));
        }
    }
}
