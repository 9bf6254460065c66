//! Gradescope's export, whose folders have only numbers.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use cabinet_engine::content::Limit;
use cabinet_system::files::read_text;
use serde::Deserialize;

use super::part::{Owner, Part};

pub const METADATA: &str = "submission_metadata.yml";
/// It also holds what an autograder has printed.
const LIMIT: Limit = Limit { bytes: 64 << 20, wording: "64 MiB for Gradescope's metadata" };

#[derive(Deserialize)]
struct Metadata {
    #[serde(rename = ":submitters")]
    submitters: Vec<Submitter>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name")]
    name: String,
    #[serde(rename = ":sid")]
    id: Option<String>,
}

/// Gives each part of a folder to its submitters, if the folder is such an export. Each of a group gets it whole.
pub fn assign(folder: &Path, parts: Vec<Part>) -> Result<Vec<Part>> {
    if !folder.join(METADATA).is_file() {
        return Ok(parts);
    }
    let all: BTreeMap<String, Metadata> =
        serde_yaml::from_str(&read_text(&folder.join(METADATA), LIMIT)?.text)
            .with_context(|| format!("cannot read Gradescope's {METADATA}"))?;
    let assigned = |part: Part| {
        let name = part.path.file_name().unwrap_or_default().to_string_lossy();
        let attempt = name.trim_start_matches("submission_").parse().unwrap_or(0);
        let own = |it: &Submitter| {
            let id = it.id.as_deref().filter(|id| !id.is_empty());
            // Two of one name who have no id are still two.
            Part {
                owner: Owner { is_known: id.is_some(), ..Owner::known(&it.name, id) },
                attempt,
                ..part.clone()
            }
        };
        match all.get(&*name).filter(|metadata| !metadata.submitters.is_empty()) {
            Some(metadata) => metadata.submitters.iter().map(own).collect(),
            None => vec![part.clone()],
        }
    };
    Ok(parts.into_iter().filter(|part| !part.path.ends_with(METADATA)).flat_map(assigned).collect())
}
