//! Guesses at what a misspelt name was meant to be.

/// Longer words are not compared, as the cost grows with the square of the length.
const LONGEST: usize = 256;

/// The candidate that `word` is most likely a slip for, if any is close. Case is ignored, and the
/// answer does not depend on the order of the candidates.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST {
        return None;
    }
    let word = word.to_lowercase();
    let length = word.chars().count();
    let allowed = (length / 3).max(1);
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        // `diamond_ore` for `blocks/diamond_ore`, or `ruby` for `mymod:ruby`.
        if candidate.rsplit_once(['/', ':']).is_some_and(|(_, last)| last == word) {
            return Some(1);
        }
        let comparable = candidate.chars().count().abs_diff(length) <= allowed;
        comparable.then(|| strsim::osa_distance(&word, &candidate)).filter(|edits| *edits <= allowed && *edits < length)
    };
    candidates.into_iter().filter_map(|candidate| Some((distance(candidate)?, candidate))).min().map(|(_, name)| name)
}

/// A line of help for an unknown `word`: the nearest candidate, or else the first few of them.
pub(crate) fn hint<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LISTED: usize = 12;
    let candidates: Vec<_> = candidates.into_iter().collect();
    if let Some(name) = nearest(word, candidates.iter().copied()) {
        return Some(format!("did you mean `{name}`?"));
    }
    let listed: Vec<_> = candidates.iter().take(LISTED).map(|name| format!("`{name}`")).collect();
    match candidates.len() {
        0 => None,
        1 => Some(format!("the only one is {}", listed[0])),
        2..=LISTED => Some(format!("choose from {}", listed.join(", "))),
        count => Some(format!("choose from {} and {} more", listed.join(", "), count - LISTED)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 4] = ["fortune", "level", "blocks/diamond_ore", "x"];

    #[test]
    fn slips_find_their_name() {
        assert_eq!(nearest("fortuen", NAMES), Some("fortune"));
        assert_eq!(nearest("LEVEL", NAMES), Some("level"));
        assert_eq!(nearest("diamond_ore", NAMES), Some("blocks/diamond_ore"));
    }

    #[test]
    fn unrelated_words_find_nothing() {
        assert_eq!(nearest("luck", NAMES), None);
        assert_eq!(nearest("y", NAMES), None);
        assert_eq!(hint("luck", ["level", "fortune"]).unwrap(), "choose from `level`, `fortune`");
    }
}
