//! JSON values that know where they are, so that every complaint names its file and field.

use crate::number::{self, Number};
use serde_json::Value;

use super::id::Id;
use crate::import::problem::{Parsed, Problem};
use crate::import::text;

/// Larger numbers do not fit the game's integers.
const LARGEST: f32 = i32::MAX as f32;

pub(super) fn parse(bytes: &[u8], file: &str) -> Parsed<Value> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    serde_json::from_str(&text).map_err(|error| {
        let reason = error.to_string();
        let reason = reason.rsplit_once(" at line ").map_or(reason.as_str(), |(reason, _)| reason);
        let problem =
            Problem::new(format!("{file}:{}:{}", error.line(), error.column()), format!("broken JSON: {reason}"));
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        if line.contains("//") || line.contains("/*") {
            problem.help("JSON has no comments: remove this one")
        } else {
            problem
        }
    })
}

#[derive(Clone)]
pub(super) struct Node<'a> {
    pub value: &'a Value,
    file: &'a str,
    path: String,
}

impl<'a> Node<'a> {
    pub(super) fn root(value: &'a Value, file: &'a str) -> Self {
        Self { value, file, path: String::new() }
    }

    pub(super) fn problem(&self, message: impl Into<String>) -> Problem {
        match self.path.strip_prefix('.').unwrap_or(&self.path) {
            "" => Problem::new(self.file, message),
            path => Problem::new(format!("{}, at {path}", self.file), message),
        }
    }

    fn expected(&self, what: &str) -> Problem {
        let found = match self.value {
            Value::Array(_) => "a list".to_owned(),
            Value::Object(_) => "an object".to_owned(),
            scalar => text::excerpt(&scalar.to_string()),
        };
        self.problem(format!("expected {what}, found {found}"))
    }

    fn child(&self, key: &str, value: &'a Value) -> Self {
        Self { value, file: self.file, path: format!("{}.{key}", self.path) }
    }

    /// A `null` counts as absent: old packs are full of them.
    pub(super) fn get(&self, key: &str) -> Option<Self> {
        self.value.get(key).filter(|value| !value.is_null()).map(|value| self.child(key, value))
    }

    pub(super) fn require(&self, key: &str) -> Parsed<Self> {
        self.require_any(&[key])
    }

    /// The first of a field's spellings that is present.
    pub(super) fn require_any(&self, keys: &[&str]) -> Parsed<Self> {
        keys.iter().find_map(|key| self.get(key)).ok_or_else(|| match self.value {
            Value::Object(_) => self.problem(format!("`{}` is missing", keys[0])),
            _ => self.expected("an object"),
        })
    }

    pub(super) fn fields(&self) -> Parsed<Vec<(&'a str, Self)>> {
        let object = self.value.as_object().ok_or_else(|| self.expected("an object"))?;
        let present = object.iter().filter(|(_, value)| !value.is_null());
        Ok(present.map(|(key, value)| (key.as_str(), self.child(key, value))).collect())
    }

    pub(super) fn list(&self) -> Parsed<Vec<Self>> {
        let values = self.value.as_array().ok_or_else(|| self.expected("a list"))?;
        let element = |(index, value)| Self { value, file: self.file, path: format!("{}[{index}]", self.path) };
        Ok(values.iter().enumerate().map(element).collect())
    }

    /// A list's elements, or else the value alone.
    pub(super) fn one_or_many(&self) -> Vec<Self> {
        if self.value.is_array() { self.list().unwrap_or_default() } else { vec![self.clone()] }
    }

    /// The elements of a list that may be absent.
    pub(super) fn list_at(&self, key: &str) -> Parsed<Vec<Self>> {
        self.get(key).map_or(Ok(Vec::new()), |node| node.list())
    }

    pub(super) fn text(&self) -> Parsed<&'a str> {
        self.value.as_str().ok_or_else(|| self.expected("a name in quotes"))
    }

    pub(super) fn id(&self) -> Parsed<Id> {
        self.id_from(self.text()?)
    }

    /// The tag that `"#name"` refers to.
    pub(super) fn tag(&self) -> Parsed<Option<Id>> {
        self.text()?.strip_prefix('#').map(|name| self.id_from(name)).transpose()
    }

    pub(super) fn id_from(&self, name: &str) -> Parsed<Id> {
        Id::parse(name).ok_or_else(|| {
            self.problem(format!("`{}` is not a name that the game accepts", text::excerpt(name)))
                .help("names are `namespace:path`, in lower-case letters, digits and `_ - . /`")
        })
    }

    pub(super) fn bool(&self) -> Parsed<bool> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub(super) fn bool_or(&self, key: &str, default: bool) -> Parsed<bool> {
        self.get(key).map_or(Ok(default), |node| node.bool())
    }

    /// The simplest fraction that the game reads as the same 32-bit float.
    pub(super) fn float(&self) -> Parsed<Number> {
        let float = self.value.as_f64().ok_or_else(|| self.expected("a number"))? as f32;
        let exact = match float {
            _ if float.abs() > LARGEST => None,
            _ if float.fract() == 0.0 => Some(Number::from(float as i64)),
            _ => Number::simplest_from_f32(float),
        };
        let exact = exact.ok_or_else(|| self.problem(format!("{} is too large for the game", self.value)))?;
        if number::bits(&exact) > 62 {
            return Err(self.problem(format!("{} is too small to roll exactly", self.value)));
        }
        Ok(exact)
    }

    /// The game cuts the fraction off a number that it wants whole.
    pub(super) fn integer(&self) -> Parsed<i64> {
        let value = self.value.as_f64().ok_or_else(|| self.expected("a whole number"))?;
        if value.abs() > f64::from(i32::MAX) {
            return Err(self.problem(format!("{} is too large for the game", self.value)));
        }
        Ok(value as i64)
    }

    pub(super) fn integer_or(&self, key: &str, default: i64) -> Parsed<i64> {
        self.get(key).map_or(Ok(default), |node| node.integer())
    }

    /// A whole number, or `{min, max}` with either end left open.
    pub(super) fn bounds(&self) -> Parsed<(i64, i64)> {
        if self.value.is_object() {
            return Ok((self.integer_or("min", i32::MIN.into())?, self.integer_or("max", i32::MAX.into())?));
        }
        self.integer().map(|exact| (exact, exact))
    }
}

#[cfg(test)]
mod tests {
    use crate::number::ratio;

    use super::*;

    #[test]
    fn floats_become_the_simplest_fraction() {
        let cases = [
            ("0.14285715", ratio(1, 7)),
            ("0.5714286", ratio(4, 7)),
            ("0.083333336", ratio(1, 12)),
            ("0.035", ratio(7, 200)),
            ("-0.1", ratio(-1, 10)),
            ("0.0", ratio(0, 1)),
            ("1e-4", ratio(1, 10_000)),
            ("100000000", ratio(100_000_000, 1)),
        ];
        for (printed, exact) in cases {
            let value = parse(printed.as_bytes(), "test").unwrap();
            assert_eq!(Node::root(&value, "test").float().unwrap(), exact, "{printed}");
        }
    }
}
