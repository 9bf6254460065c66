//! Enough JSON to read Cabinet's lines.

use std::fmt;

/// A value is its own text, and one that is absent is `null`.
#[derive(Clone)]
pub struct Json(pub String);

impl Json {
    pub fn get(&self, key: &str) -> Json {
        let items = self.items();
        let entry = items.chunks_exact(2).find(|entry| entry[0].is(key));
        entry.map_or(Json("null".into()), |entry| entry[1].clone())
    }

    /// A list's items, or an object's keys and values in turns.
    pub fn items(&self) -> Vec<Json> {
        let (mut items, mut start, mut depth, mut is_quoted) = (Vec::new(), 1, 0, false);
        let mut bytes = self.0.bytes().enumerate();
        while let Some((at, byte)) = bytes.next() {
            if !is_quoted && depth == 1 && b",:]}".contains(&byte) && at > start {
                items.push(Json(self.0[start..at].into()));
                start = at + 1;
            }
            match byte {
                b'\\' => _ = bytes.next(),
                b'"' => is_quoted = !is_quoted,
                b'[' | b'{' if !is_quoted => depth += 1,
                b']' | b'}' if !is_quoted => depth -= 1,
                _ => {}
            }
        }
        items
    }

    pub fn number(&self) -> f64 {
        self.0.parse().unwrap_or_else(|_| panic!("{self} is no number"))
    }

    pub fn is_true(&self) -> bool {
        self.0 == "true"
    }

    /// Whether it is this string.
    pub fn is(&self, word: &str) -> bool {
        self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) == Some(word)
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
