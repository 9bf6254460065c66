//! The templates in `web/pages`. Each page is one file that needs no network.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::Result;
use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;
use serde_json::Value;

static TEMPLATES: LazyLock<Environment<'_>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    for (name, text) in [
        ("page.html", include_str!("../../web/pages/page.html")),
        ("report.html", include_str!("../../web/pages/report.html")),
        ("feedback.html", include_str!("../../web/pages/feedback.html")),
        ("figures.html", include_str!("../../web/pages/figures.html")),
        ("clip.html", include_str!("../../web/pages/clip.html")),
    ] {
        templates.add_template(name, text).expect("the bundled templates are valid");
    }
    templates.add_global("style", include_str!("../../web/pages/style.css"));
    templates.add_global("film_script", film_script());
    templates.add_global("find_script", include_str!("../../web/pages/find.js"));
    templates
});

/// A page is one file, so the module that it imports is written in its place.
fn film_script() -> String {
    let import = r#"import { apply, black, inflate } from "../public/delta.js";"#;
    include_str!("../../web/pages/film.js").replace(import, include_str!("../../web/public/delta.js"))
}

pub fn render(template: &str, context: &Value) -> Result<String> {
    Ok(TEMPLATES.get_template(template)?.render(Serde(context))?)
}

/// Messages that are the same, as one.
#[derive(Serialize)]
pub struct Trouble<'a, T> {
    pub message: &'a str,
    pub count: usize,
    /// Where it first came up.
    pub first: T,
}

/// The commonest first.
pub fn grouped<'a, T>(messages: impl IntoIterator<Item = (&'a str, T)>) -> Vec<Trouble<'a, T>> {
    let mut seen = BTreeMap::new();
    for (order, (message, first)) in messages.into_iter().enumerate() {
        seen.entry(message).or_insert((order, Trouble { message, count: 0, first })).1.count += 1;
    }
    let mut troubles = Vec::from_iter(seen.into_values());
    troubles.sort_by_key(|(order, trouble)| (std::cmp::Reverse(trouble.count), *order));
    troubles.into_iter().map(|(_, trouble)| trouble).collect()
}
