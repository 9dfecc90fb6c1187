//! The declarations of a file.

use super::ast::{
    Declaration, DeclarationKind, Expr, ExprKind, Formula, Item, Name, Parameter, Table, Type, Variable, Variant,
};
use super::expressions::{expr, invalid};
use super::keywords::starts_declaration;
use super::layout::{Entry, Level};
use super::node::{Node, Rule};
use super::reader::Reader;
use super::scan::{Kind, is_line_end};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;

impl Reader<'_> {
    pub(super) fn declarations(&mut self) -> Vec<Declaration> {
        let mut declarations = Vec::new();
        let mut refused: Option<Entry> = None;
        for entry in self.scanned.entries(0..self.scanned.tokens.len(), Level::File) {
            if self.report.is_full() {
                break;
            }
            if refused.as_ref().is_some_and(|above| self.is_leftover(&entry, above)) {
                continue;
            }
            if self.scanned.kind(entry.tokens.start) != Some(Kind::StrayBrace) {
                self.refusals = 0;
            }
            let kind =
                self.read(&entry, Rule::declaration_entry, |reader, mut parts| reader.declaration(&parts.take_one()));
            refused = kind.is_none().then(|| entry.clone());
            let kind = kind.unwrap_or_else(|| self.refused_declaration(&entry));
            declarations.push(Declaration { doc: self.doc(&entry), kind, span: self.entry_span(&entry) });
        }
        declarations
    }

    /// Whether this is most likely the rest of a refused declaration, such as a table with no `{`.
    fn is_leftover(&self, entry: &Entry, refused: &Entry) -> bool {
        let first = entry.tokens.start;
        let word = self.scanned.word(first);
        let takes_a_body =
            matches!(self.scanned.word(refused.tokens.start), "table" | "private" | "band" | "enum" | "rarity");
        let at_margin = self.scanned.tokens[first].starts_line && self.scanned.indent(first) == 0;
        let belongs = !at_margin || word == "}" || takes_a_body && self.scanned.word(refused.tokens.end - 1) != "}";
        belongs && word != "private" && !starts_declaration(word)
    }

    fn declaration(&mut self, node: &Node) -> DeclarationKind {
        match node.rule() {
            Rule::table => DeclarationKind::Table(self.table(node)),
            Rule::item_list => DeclarationKind::Items(self.item_list(node)),
            Rule::enumeration => DeclarationKind::Enum {
                name: self.name(&node.need(Rule::name)),
                variants: self.variants(node.need(Rule::braces).brace(), Rule::variant_entry),
            },
            Rule::rarity => DeclarationKind::Rarity {
                keyword: node.need(Rule::kw_rarity).span(),
                tiers: self.variants(node.need(Rule::braces).brace(), Rule::tier_entry),
            },
            Rule::tag_list => DeclarationKind::Tags(self.names(node, Rule::tag)),
            Rule::property => DeclarationKind::Property(self.variable(node)),
            Rule::input => DeclarationKind::Input(self.variable(node)),
            Rule::state => DeclarationKind::State(self.variable(node)),
            Rule::require => DeclarationKind::Require(self.expression_of(node)),
            Rule::formula => DeclarationKind::Formula(self.formula(node)),
            Rule::band => DeclarationKind::Band(self.band(node)),
            Rule::assertion => DeclarationKind::Assert(self.assertion(node)),
            _ => DeclarationKind::Patch(self.patch(node)),
        }
    }

    /// Its braces are still read, for the mistakes and the names in them.
    fn refused_declaration(&mut self, entry: &Entry) -> DeclarationKind {
        let scanned = self.scanned;
        let is_patch = scanned.word(entry.tokens.start) == "patch";
        let first = entry.tokens.start + usize::from(is_patch || scanned.word(entry.tokens.start) == "private");
        let word = scanned.word(first);
        let declares = |&index: &usize| match word {
            _ if is_patch || index <= first => false,
            "require" | "assert" => false,
            "item" | "tag" => true,
            _ => index == first + 1,
        };
        let mut names: Vec<Name> =
            scanned.own_tokens(entry).filter(declares).filter_map(|at| self.seeming_name(at)).collect();
        // With no keyword, or one that is misspelt, the first word may be the name.
        if !starts_declaration(word) || word == "rarity" {
            names.extend(self.seeming_name(first));
        }
        match (word, self.braces_of(entry).first()) {
            ("table", Some(&brace)) if is_patch => drop(self.edits(brace)),
            ("table", Some(&brace)) => drop(self.block(brace)),
            ("item", Some(&brace)) => drop(self.properties(brace)),
            ("band", Some(&brace)) => drop(self.rows(brace)),
            ("enum" | "rarity", Some(&brace)) => {
                names.extend(self.variants(brace, Rule::tier_entry).into_iter().map(|variant| variant.name));
            }
            _ => {}
        }
        DeclarationKind::Invalid { names }
    }

    /// The `///` lines straight above an entry.
    fn doc(&self, entry: &Entry) -> Option<String> {
        let (text, comments) = (self.scanned.text, &self.scanned.comments);
        let mut below = self.scanned.tokens[entry.tokens.start].start as usize;
        let previous = entry.tokens.start.checked_sub(1).map(|index| self.scanned.tokens[index].end as usize);
        let mut lines = Vec::new();
        for comment in comments[..comments.partition_point(|found| (found.start as usize) < below)].iter().rev() {
            let start = comment.start as usize;
            let on_its_own_line = previous.is_none_or(|end| end <= start && text[end..start].contains(is_line_end));
            if !on_its_own_line
                || text[comment.end as usize..below].replace("\r\n", "\n").matches(is_line_end).count() > 1
            {
                break;
            }
            below = start;
            let line = self.source(*comment).strip_prefix("///").filter(|line| !line.starts_with('/'));
            lines.extend(line.map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end()));
        }
        lines.reverse();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    fn variants(&mut self, brace: usize, rule: Rule) -> Vec<Variant> {
        let mut variants = Vec::new();
        self.each_inside(brace, Level::Block, |reader, entry| {
            let variant = reader.read(entry, rule, |reader, parts| Variant {
                doc: reader.doc(entry),
                name: reader.name(&parts.need(Rule::name)),
                id: reader.clause(&parts, Rule::value),
                weight: reader.clause(&parts, Rule::weight),
            });
            variants.extend(variant.or_else(|| {
                let id = Some(invalid(reader.entry_span(entry)));
                let weight = id.clone().filter(|_| rule == Rule::tier_entry);
                Some(Variant { doc: None, name: reader.seeming_name(entry.tokens.start)?, id, weight })
            }));
        });
        variants
    }

    fn variable(&mut self, node: &Node) -> Variable {
        let ty = match node.part(Rule::bounds) {
            Some(bounds) => {
                let (least, most) = self.bounds(&bounds);
                Type::Range { least, most }
            }
            None => match node.part(Rule::set_type) {
                Some(set) => Type::Set(self.items(&set)),
                None => Type::Named(self.name(&node.need(Rule::type_name))),
            },
        };
        let default = node.part(Rule::given).map(|given| self.given(&given));
        Variable { name: self.name(&node.need(Rule::name)), ty, default }
    }

    /// A value, or text in quotes.
    fn given(&mut self, node: &Node) -> Expr {
        match self.label(node) {
            Some(text) => expr(ExprKind::Text(text.text), text.span),
            None => self.expression_of(node),
        }
    }

    fn item_list(&mut self, node: &Node) -> Vec<Item> {
        let items: Vec<Item> = node.parts().only(Rule::item).map(|item| self.item(&item)).collect();
        let mut extras = node
            .parts()
            .flat_map(|item| item.parts())
            .filter(|part| matches!(part.rule(), Rule::tag | Rule::opens | Rule::braces));
        if items.len() > 1
            && let Some(extra) = extras.next()
        {
            let mistake = Diagnostic::new(codes::SYNTAX, extra.span(), "a list of items takes no tags or properties")
                .label("this could be meant for one item, or for all of them");
            self.report.add(mistake.help("give each such item a line of its own, starting with `item`"));
        }
        items
    }

    pub(super) fn item(&mut self, node: &Node) -> Item {
        Item {
            name: self.name(&node.need(Rule::name)),
            label: self.label(node),
            tags: self.names(node, Rule::tag),
            opens: node.part(Rule::opens).map(|opens| self.name(&opens.need(Rule::table_name))),
            properties: node.part(Rule::braces).map(|braces| self.properties(braces.brace())).unwrap_or_default(),
        }
    }

    fn properties(&mut self, brace: usize) -> Vec<(Name, Expr)> {
        let mut properties = Vec::new();
        self.each_inside(brace, Level::Block, |reader, entry| {
            let property = reader.read(entry, Rule::property_entry, |reader, parts| {
                (reader.name(&parts.need(Rule::name)), reader.given(&parts.need(Rule::given)))
            });
            let refused = || Some((reader.seeming_name(entry.tokens.start)?, invalid(reader.entry_span(entry))));
            properties.extend(property.or_else(refused));
        });
        properties
    }

    fn parameters(&mut self, owner: &Node) -> Vec<Parameter> {
        let written = owner.part(Rule::parameters).into_iter().flat_map(|list| list.parts().only(Rule::parameter));
        let parameter = |node: Node| Parameter {
            name: self.name(&node.need(Rule::name)),
            is_state: node.part(Rule::kw_state).is_some(),
        };
        written.map(parameter).collect()
    }

    pub(super) fn formula(&mut self, node: &Node) -> Formula {
        let name = self.name(&node.need(Rule::name));
        Formula { name, parameters: self.parameters(node), body: self.expression_of(&node.need(Rule::value)) }
    }

    fn table(&mut self, node: &Node) -> Table {
        Table {
            private: node.part(Rule::kw_private).is_some(),
            name: self.name(&node.need(Rule::table_name)),
            parameters: self.parameters(node),
            label: self.label(node),
            tags: self.names(node, Rule::tag),
            body: self.body(node),
        }
    }
}
