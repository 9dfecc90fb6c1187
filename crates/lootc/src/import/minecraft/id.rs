//! The game's names for things.

use std::fmt;
use std::rc::Rc;

/// A resource location without its `minecraft:` prefix, which is how the rules spell it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Id(Rc<str>);

const LONGEST: usize = 200;

impl Id {
    /// None if the game would refuse the name.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (namespace, path) = text.split_once(':').unwrap_or(("", text));
        let plain = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-' | '.');
        let valid = namespace.chars().all(plain) && path.chars().all(|c| plain(c) || c == '/');
        let short = if matches!(namespace, "" | "minecraft") { path } else { text };
        (valid && !path.is_empty() && text.len() <= LONGEST).then(|| Self(short.into()))
    }

    pub(super) fn vanilla(path: &str) -> Self {
        Self(path.into())
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn namespace(&self) -> &str {
        self.0.split_once(':').map_or("minecraft", |(namespace, _)| namespace)
    }

    pub(super) fn path(&self) -> &str {
        self.0.split_once(':').map_or(&self.0, |(_, path)| path)
    }

    pub(super) fn last_segment(&self) -> &str {
        self.path().rsplit('/').next().unwrap_or_default()
    }

    /// The same namespace with another path.
    pub(super) fn with_path(&self, path: &str) -> Self {
        match self.0.split_once(':') {
            Some((namespace, _)) => Self(format!("{namespace}:{path}").into()),
            None => Self(path.into()),
        }
    }

    /// The block that rolls this table when it breaks, by the game's naming rule.
    pub(super) fn own_block(&self) -> Option<Self> {
        self.path().strip_prefix("blocks/").map(|block| self.with_path(block))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_vanilla_namespace_is_dropped() {
        let spelt = |text| Id::parse(text).map(|id| id.to_string());
        assert_eq!(spelt("minecraft:blocks/stone").as_deref(), Some("blocks/stone"));
        assert_eq!(spelt(":stone").as_deref(), Some("stone"));
        assert_eq!(spelt("mymod:ruby").as_deref(), Some("mymod:ruby"));
        for refused in ["Stone", "a:b:c", "my/mod:ruby", "mymod:", "a`b"] {
            assert_eq!(spelt(refused), None);
        }
    }
}
