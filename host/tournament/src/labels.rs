//! Names that are short enough for the edge of a heat map, and can still be told apart.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use cabinet_engine::wording::abridged;

const LONGEST: usize = 16;
const FEW: usize = 3;

/// A long name loses first the words that most others have too, such as the course's, and then its middle.
pub fn short(names: BTreeSet<&str>) -> BTreeMap<&str, String> {
    let mut bearers = HashMap::<_, usize>::new();
    for name in &names {
        words(name)
            .map(str::to_lowercase)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .for_each(|word| *bearers.entry(word).or_default() += 1);
    }
    let shortened = |name: &str| {
        let (mut kept, mut label) = (Vec::from_iter(words(name)), name.to_owned());
        // A long number says less to a reader than a first name that a few share.
        let is_code = |word: &str| word.len() > 3 && word.chars().all(char::is_numeric);
        let dullness = |word: &str| bearers[&word.to_lowercase()].max(if is_code(word) { FEW } else { 0 });
        while label.chars().count() > LONGEST && kept.len() > 1 {
            let dullest = (0..kept.len()).max_by_key(|&index| dullness(kept[index])).unwrap_or(0);
            if dullness(kept[dullest]) == 1 {
                break;
            }
            kept.remove(dullest);
            label = kept.join(" ");
        }
        abridged(&label, LONGEST)
    };
    let mut taken = BTreeSet::new();
    let distinct = |name| {
        let label = match (shortened(name), words(name).last()) {
            (label, Some(last)) if bearers.get(&label.to_lowercase()) > Some(&1) && label != last => {
                format!(
                    "{} {}",
                    abridged(&label, LONGEST - 1 - last.chars().count().min(LONGEST / 2)),
                    abridged(last, LONGEST / 2)
                )
            }
            (label, _) => label,
        };
        let numbered = (2..).map(|number| format!("{} #{number}", abridged(&label, LONGEST - 3)));
        let free = [label.clone()].into_iter().chain(numbered).find(|it| taken.insert(it.clone()));
        (name, free.expect("the numbers never end"))
    };
    names.iter().copied().map(distinct).collect()
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|letter: char| letter.is_whitespace() || "_-.,()/".contains(letter))
        .filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_tells_names_apart_is_kept() {
        let names = [
            "CS101_Homework3_Ana_Silva_20231001_final",
            "CS101_Homework3_Ana_Souza_20231002_final",
            "CS101_Homework3_Maximiliana_Wolfeschlegelstein",
            "rookie",
        ];
        let labels: Vec<_> = super::short(names.into()).into_values().collect();
        assert_eq!(labels, ["Ana Silva final", "Ana Souza final", "Maximil…gelstein", "rookie"]);
    }

    #[test]
    fn a_first_name_that_several_share_keeps_its_last_name() {
        let names = ["Christopher", "Ana", "Bo"]
            .map(|first| ["de la Cruz", "de la Cueva"].map(|last| format!("{first} {last}")));
        let labels = super::short(names.iter().flatten().map(String::as_str).collect());
        assert_eq!(Vec::from_iter(labels.values().skip(4)), ["Christopher Cruz", "Chri…opher Cueva"]);
    }
}
