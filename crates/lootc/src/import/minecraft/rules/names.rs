//! Inputs, and the one set of names that they share with formulas, `let`s and items.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub(crate) type Name = Rc<str>;

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Input {
    pub name: Name,
    pub doc: String,
    pub domain: Domain,
}

/// Every input starts at its neutral value: false, 0 or `other`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Domain {
    Flag,
    Between(i64, i64),
    /// From 0 to beyond the highest value that a table asks about.
    Counter,
    /// The values that tables ask about, and `other`.
    Choice,
}

/// In characters, before words are parted and a number is added.
const LONGEST: usize = 120;
/// The parameters of the shared formulas.
const RESERVED: [&str; 3] = ["count", "least", "most"];

#[derive(Default)]
pub(crate) struct Names {
    by_meaning: HashMap<(String, String), Name>,
    taken: HashSet<Name>,
    /// The last number added to each wanted name.
    repeats: HashMap<String, u32>,
}

impl Names {
    /// The same meaning always gets the same name, and no other meaning gets it.
    pub(crate) fn claim(&mut self, wanted: &str, meaning: &str) -> Name {
        let key = (snake_case(&wanted.chars().take(LONGEST).collect::<String>()), meaning.to_owned());
        if let Some(name) = self.by_meaning.get(&key) {
            return name.clone();
        }
        let mut name: Name = key.0.as_str().into();
        while self.is_taken(&name) {
            let repeat = self.repeats.entry(key.0.clone()).or_insert(1);
            *repeat += 1;
            name = format!("{}_{repeat}", key.0).into();
        }
        self.taken.insert(name.clone());
        self.by_meaning.insert(key, name.clone());
        name
    }

    pub(crate) fn input(&mut self, wanted: &str, domain: Domain, doc: impl Into<String>) -> Rc<Input> {
        let doc = doc.into();
        Rc::new(Input { name: self.claim(wanted, &format!("{domain:?} {doc}")), doc, domain })
    }

    pub(crate) fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(name) || RESERVED.contains(&name)
    }
}

/// `mymod:isNight` becomes `mymod_is_night`.
pub(crate) fn snake_case(text: &str) -> String {
    let mut spaced = String::new();
    for c in text.chars() {
        if c.is_ascii_uppercase() && spaced.ends_with(|last: char| last.is_ascii_lowercase()) {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_alphanumeric() { c } else { ' ' });
    }
    let name = spaced.split_whitespace().collect::<Vec<_>>().join("_").to_ascii_lowercase();
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("the_{name}") }
}
