//! Tags, which each pack adds to unless it says `replace`.

use std::collections::HashSet;
use std::rc::Rc;

use super::{Data, Kind};
use crate::import::minecraft::id::Id;
use crate::import::minecraft::json::Node;
use crate::import::problem::Parsed;

const DEPTH: usize = 64;

impl Data {
    /// A tag's members, each once, in the order listed. None if no pack has the tag.
    pub(crate) fn tag(&self, kind: Kind, id: &Id) -> Parsed<Option<Rc<[Id]>>> {
        self.tag_within(kind, id, &mut Vec::new())
    }

    fn tag_within(&self, kind: Kind, id: &Id, above: &mut Vec<Id>) -> Parsed<Option<Rc<[Id]>>> {
        let key = (kind, id.clone());
        if let Some(known) = self.tags.borrow().get(&key) {
            return Ok(Some(known.clone()));
        }
        let Some(versions) = self.files.get(&key) else { return Ok(None) };
        above.push(id.clone());
        let mut values = Vec::new();
        for file in versions {
            let root = file.root()?;
            if root.bool_or("replace", false)? {
                values.clear();
            }
            values.extend(root.require("values")?.list()?.into_iter().map(|value| (true, value)));
            values.extend(root.list_at("remove")?.into_iter().map(|value| (false, value)));
        }
        let (mut members, mut present) = (Vec::new(), HashSet::new());
        for (adds, value) in values {
            let named = self.tag_value(kind, &value, above)?;
            if adds {
                members.extend(named.iter().filter(|&member| present.insert(member.clone())).cloned());
            } else if named.iter().filter(|&member| present.remove(member)).count() > 0 {
                members.retain(|member| present.contains(member));
            }
        }
        above.pop();
        let members: Rc<[Id]> = members.into();
        self.tags.borrow_mut().insert(key, members.clone());
        Ok(Some(members))
    }

    fn tag_value(&self, kind: Kind, value: &Node, above: &mut Vec<Id>) -> Parsed<Rc<[Id]>> {
        let name = if value.value.is_object() { value.require("id")? } else { value.clone() };
        let Some(inner) = name.tag()? else { return Ok([name.id()?].into()) };
        if let Some(start) = above.iter().position(|tag| *tag == inner) {
            let path: Vec<_> = above[start..].iter().chain([&inner]).map(|tag| format!("#{tag}")).collect();
            return Err(name.problem(format!("these tags hold one another in a cycle: {}", path.join(" → "))));
        }
        if above.len() >= DEPTH {
            return Err(name.problem(format!("tags are nested more than {DEPTH} deep")));
        }
        match self.tag_within(kind, &inner, above)? {
            Some(members) => Ok(members),
            None if value.bool_or("required", true)? => Err(super::missing(&name, "tag", &inner)),
            None => Ok([].into()),
        }
    }
}
