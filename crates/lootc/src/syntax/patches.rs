//! `patch …`.

use super::ast::{Edit, EditKind, Patch, Target};
use super::layout::Level;
use super::node::{Node, Rule};
use super::reader::Reader;

impl Reader<'_> {
    pub(super) fn patch(&mut self, node: &Node) -> Patch {
        let mut parts = node.parts();
        parts.next_if(Rule::kw_patch);
        parts.next_if(Rule::kw_item);
        let patched = parts.take_one();
        match patched.rule() {
            Rule::table_patch => {
                let edits = self.edits(patched.need(Rule::braces).brace());
                match patched.part(Rule::tag) {
                    Some(tag) => Patch::Tables { tag: self.name(&tag), edits },
                    None => Patch::Table { name: self.name(&patched.need(Rule::table_name)), edits },
                }
            }
            Rule::item => Patch::Item(self.item(&patched)),
            Rule::formula => Patch::Formula(self.formula(&patched)),
            Rule::band => Patch::Band(self.band(&patched)),
            _ => Patch::Assert(self.assertion(&patched)),
        }
    }

    pub(super) fn edits(&mut self, brace: usize) -> Vec<Edit> {
        let mut edits = Vec::new();
        self.each_inside(brace, Level::Edits, |reader, entry| {
            let kind = reader.read(entry, Rule::edit_entry, |reader, mut parts| reader.edit(&parts.take_one()));
            if kind.is_none() {
                reader.refused_line(entry);
            }
            edits.push(Edit { kind: kind.unwrap_or(EditKind::Invalid), span: reader.entry_span(entry) });
        });
        edits
    }

    fn edit(&mut self, node: &Node) -> EditKind {
        match node.rule() {
            Rule::scale => EditKind::Scale { target: self.target(node), by: self.expression_of(node) },
            Rule::replace => EditKind::Replace { target: self.target(node), lines: self.body(node) },
            Rule::replace_all => EditKind::ReplaceAll(self.body(node)),
            Rule::remove => EditKind::Remove(self.target(node)),
            Rule::add_beside => EditKind::AddBeside { target: self.target(node), lines: self.body(node) },
            _ => EditKind::Add(self.body(node)),
        }
    }

    fn target(&mut self, edit: &Node) -> Target {
        let target = edit.need(Rule::target);
        let first = target.parts().take_one();
        match first.rule() {
            Rule::kw_roll => Target::Roll(self.name(&target.need(Rule::table_name))),
            Rule::tag => Target::Tagged(self.name(&first)),
            Rule::kw_items => Target::All(first.span()),
            _ => Target::Item(self.name(&first)),
        }
    }
}
