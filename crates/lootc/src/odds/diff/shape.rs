//! Numbers for the pieces of a table, which are equal in two rule sets only if the pieces roll
//! alike. Layout, the names of locals, and any order that cannot matter are left out.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::model::{
    Action, Arm, Expr, ExprKind, ItemId, Line, LocalId, Model, PropertyId, Reads, Set, SetId, TableId, TagId, Type,
    Variable,
};
use crate::odds::survey::Survey;
use crate::odds::{Counted, Selection};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Shape(u32);

/// The numbering that both rule sets share.
#[derive(Default)]
pub(super) struct Shapes(RefCell<FxHashMap<(String, Vec<Shape>), Shape>>);

impl Shapes {
    fn of(&self, word: impl Into<String>, parts: impl Into<Vec<Shape>>) -> Shape {
        let mut known = self.0.borrow_mut();
        let next = Shape(known.len() as u32);
        *known.entry((word.into(), parts.into())).or_insert(next)
    }
}

/// What the lines around a piece make of it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Setting {
    /// One line can affect the next.
    ordered: bool,
    /// Every line matters, whatever it drops.
    whole: bool,
}

/// For lines that each see what the ones before did.
const ENTANGLED: Setting = Setting { ordered: true, whole: true };

/// A piece whose shape is worked out once.
#[derive(PartialEq, Eq, Hash)]
enum Known {
    Table(TableId, Setting),
    Property(PropertyId),
    Tag(TagId),
    Set(SetId),
    Classes(*const Option<u32>),
}

pub(super) struct Shaper<'a> {
    model: &'a Model,
    shapes: &'a Shapes,
    /// None shapes every line.
    survey: Option<Survey<'a>>,
    known: FxHashMap<Known, Shape>,
    /// Each local in scope, with its value and itself.
    locals: Vec<(LocalId, Shape, Shape)>,
}

impl<'a> Shaper<'a> {
    pub(super) fn new(model: &'a Model, shapes: &'a Shapes) -> Self {
        Self { model, shapes, survey: None, known: FxHashMap::default(), locals: Vec::new() }
    }

    /// Passes over the lines that have nothing to do with some items.
    pub(super) fn only(self, table: TableId, items: &'a [ItemId]) -> Self {
        let selection = Selection { items: Some(items.to_vec()), counted: Counted::Both, ..Selection::default() };
        Self { survey: Some(Survey::of(self.model, table, &selection, true)), ..self }
    }

    pub(super) fn table(&mut self, table: TableId) -> Shape {
        let ordered = self.model[table].reads.changes_state();
        self.rolled(table, Setting { ordered, whole: false })
    }

    fn once(&mut self, piece: Known, shape: impl FnOnce(&mut Self) -> Shape) -> Shape {
        self.known.get(&piece).copied().unwrap_or_else(|| {
            let shape = shape(self);
            self.known.insert(piece, shape);
            shape
        })
    }

    fn rolled(&mut self, table: TableId, setting: Setting) -> Shape {
        self.once(Known::Table(table, setting), |this| {
            let parameters = this.model[table].parameters.iter().enumerate().map(|(position, local)| {
                let shape = this.named("parameter", &position.to_string(), this.model[*local].ty);
                (*local, shape, shape)
            });
            let parameters = parameters.collect();
            let outer = std::mem::replace(&mut this.locals, parameters);
            let shape = this.block("block", &this.model[table].body, setting);
            this.locals = outer;
            shape
        })
    }

    fn matters(&self, action: &Action, setting: Setting) -> bool {
        setting.whole || self.survey.as_ref().is_none_or(|survey| survey.matters(action))
    }

    fn block(&mut self, word: &str, lines: &[Line], setting: Setting) -> Shape {
        let (bound, first) = (self.locals.len(), word == "first");
        let mut parts = Vec::new();
        for line in lines {
            match &line.action {
                Action::Let { local, value } => parts.extend(self.bind(*local, value, setting.ordered)),
                action if first || self.matters(action, setting) => parts.push(self.line(line, setting)),
                _ => {}
            }
        }
        self.locals.truncate(bound);
        if !first && !setting.ordered {
            parts.sort_unstable();
        }
        self.shapes.of(word, parts)
    }

    /// A local that is always the same as its value stands for it, and has no shape of its own.
    fn bind(&mut self, local: LocalId, value: &Expr, ordered: bool) -> Option<Shape> {
        let shape = self.expr(value);
        let moves = |reads: Reads| !reads.states().is_empty() || !reads.sets.is_empty() || reads.drop;
        let own = (value.draws() || (ordered && moves(Reads::of_expr(value)))).then(|| {
            let twins = self.locals.iter().filter(|(_, other, _)| *other == shape).count();
            self.shapes.of(format!("let {twins}"), [shape])
        });
        self.locals.push((local, shape, own.unwrap_or(shape)));
        own
    }

    fn line(&mut self, line: &Line, setting: Setting) -> Shape {
        self.gated([&line.condition, &line.chance], &line.action, setting)
    }

    fn gated(&mut self, gates: [&Option<Expr>; 2], action: &Action, setting: Setting) -> Shape {
        let [condition, odds] =
            gates.map(|gate| gate.as_ref().map_or(self.shapes.of("none", []), |gate| self.expr(gate)));
        self.shapes.of("line", [condition, odds, self.action(action, setting)])
    }

    fn with(&mut self, drops: Shape, with: Option<&[Line]>) -> Shape {
        with.map_or(drops, |with| self.shapes.of("with", [drops, self.block("block", with, ENTANGLED)]))
    }

    fn action(&mut self, action: &Action, setting: Setting) -> Shape {
        let shapes = self.shapes;
        match action {
            _ if !self.matters(action, setting) => shapes.of("nothing", []),
            Action::Let { .. } | Action::Nothing | Action::Invalid => shapes.of("nothing", []),
            Action::Drop { item, count, with } => {
                let drop = shapes.of("drop", [self.expr(item), self.expr(count)]);
                self.with(drop, with.as_deref())
            }
            Action::Block(lines) => self.block("block", lines, setting),
            Action::First(lines) => self.block("first", lines, setting),
            Action::Roll { table, arguments, with, .. } => {
                let mut parts: Vec<_> = arguments.iter().map(|argument| self.expr(argument)).collect();
                parts.push(self.rolled(*table, setting));
                let drops = if let [only] = parts[..] { only } else { shapes.of("call", parts) };
                self.with(drops, with.as_deref())
            }
            Action::Expanded { body, with, .. } => {
                let drops = self.block("block", body, setting);
                self.with(drops, with.as_deref())
            }
            Action::Repeat { times, body } => {
                shapes.of("repeat", [self.expr(times), self.block("block", body, setting)])
            }
            Action::Pick(pick) => {
                let mut rows: Vec<_> =
                    pick.rows.iter().map(|row| self.gated([&row.condition, &row.odds], &row.action, setting)).collect();
                rows.sort_unstable();
                rows.push(self.expr(&pick.times));
                shapes.of(format!("pick {} {}", pick.distinct, pick.kind == crate::model::PickKind::Shares), rows)
            }
            Action::If { condition, then, otherwise } => {
                let otherwise = self.block("block", otherwise.as_deref().unwrap_or_default(), setting);
                shapes.of("if", [self.expr(condition), self.block("block", then, setting), otherwise])
            }
            Action::Match(choice) => self.choice(&choice.value, &choice.arms, |this, line| this.line(line, setting)),
            Action::AddPart { item, count, with } => {
                let part = shapes.of("part", [self.expr(item), self.expr(count)]);
                self.with(part, with.as_deref())
            }
            Action::Try { times, body, otherwise } => {
                let body = self.block("block", body, Setting { whole: true, ..setting });
                let otherwise = self.block("block", otherwise.as_deref().unwrap_or_default(), setting);
                shapes.of("try", [self.expr(times), body, otherwise])
            }
            Action::Distinct(distinct) => {
                let set = distinct.set.map_or(shapes.of("none", []), |set| self.set(set));
                shapes.of(
                    "distinct",
                    [self.classes(&distinct.classes), set, self.block("block", &distinct.body, ENTANGLED)],
                )
            }
            Action::EmptySet(set) => shapes.of("empty", [self.set(*set)]),
            Action::Limit { most, body } => shapes.of("limit", [self.expr(most), self.block("block", body, ENTANGLED)]),
            Action::Set { state, value } => {
                shapes.of("set", [self.variable(Variable::State(*state)), self.expr(value)])
            }
            Action::SetProperty { property, value } => shapes.of("set", [self.property(*property), self.expr(value)]),
        }
    }

    fn choice<T>(&mut self, value: &Expr, arms: &[Arm<T>], body: impl Fn(&mut Self, &T) -> Shape) -> Shape {
        let mut parts: Vec<_> =
            arms.iter().map(|arm| self.shapes.of(format!("arm {:?}", ends(arm)), [body(self, &arm.body)])).collect();
        parts.sort_unstable();
        parts.push(self.expr(value));
        self.shapes.of("match", parts)
    }

    fn expr(&mut self, expr: &Expr) -> Shape {
        let word = match expr.kind() {
            ExprKind::Constant(value) if expr.ty() == Type::Item => return self.item(ItemId::from_value(value)),
            ExprKind::Constant(value) => value.to_string(),
            ExprKind::Variable(variable) => return self.variable(*variable),
            ExprKind::Match(choice) => return self.choice(&choice.value, &choice.arms, Self::expr),
            ExprKind::Let { local, value, body } => {
                let own = self.bind(*local, value, false);
                let body = self.expr(body);
                self.locals.pop();
                return own.map_or(body, |own| self.shapes.of("in", [own, body]));
            }
            ExprKind::DropProperty(property) => return self.property(*property),
            ExprKind::ItemProperty { item, property } => {
                return self.shapes.of("of", [self.expr(item), self.property(*property)]);
            }
            ExprKind::ItemHasTag { tag, .. } => {
                let tagged = self.model.items().filter(|(_, item)| item.tags.contains(tag)).map(|(id, _)| id);
                format!("has {}", self.once(Known::Tag(*tag), |this| this.items(tagged)).0)
            }
            ExprKind::Unary(operator, _) => format!("{operator:?}"),
            ExprKind::Binary(operator, ..) => format!("{operator:?}"),
            ExprKind::Holds { items, .. } => format!("holds {}", self.items(items.iter().copied()).0),
            ExprKind::InSet { set, .. } => format!("in {}", self.set(*set).0),
            ExprKind::SetSize(set) => format!("size {}", self.set(*set).0),
            ExprKind::PickItem(candidates) => {
                let rows = candidates.iter().map(|it| {
                    let condition = it.condition.as_ref().map_or(self.shapes.of("none", []), |it| self.expr(it));
                    self.shapes.of("candidate", [self.item(it.item), condition, self.expr(&it.weight)])
                });
                let mut rows: Vec<_> = rows.collect();
                rows.sort_unstable();
                return self.shapes.of("pick item", rows);
            }
            other => format!("{:?}", std::mem::discriminant(other)),
        };
        let mut parts = Vec::new();
        expr.kind().each_child(|child| parts.push(self.expr(child)));
        self.shapes.of(word, parts)
    }

    fn variable(&self, variable: Variable) -> Shape {
        match self.locals.iter().rfind(|(local, ..)| Variable::Local(*local) == variable) {
            Some((_, _, own)) => *own,
            None => self.named("variable", self.model.variable_name(variable), self.model.variable_type(variable)),
        }
    }

    /// A variant is its position, so whatever holds one carries its enum's order.
    fn named(&self, sort: &str, name: &str, ty: Type) -> Shape {
        let variants = if let Type::Enum(id) = ty { &self.model[id].variants[..] } else { &[] };
        let variants: Vec<_> =
            variants.iter().map(|variant| self.shapes.of(format!("variant {}", variant.about.name), [])).collect();
        self.shapes.of(format!("{sort} {name}"), variants)
    }

    fn item(&self, item: ItemId) -> Shape {
        self.shapes.of(format!("item {} {}", self.model[item].active, self.model[item].about.name), [])
    }

    fn items(&self, items: impl Iterator<Item = ItemId>) -> Shape {
        let mut items: Vec<_> = items.map(|item| self.item(item)).collect();
        items.sort_unstable();
        self.shapes.of("items", items)
    }

    /// With what it can hold.
    fn set(&mut self, set: SetId) -> Shape {
        let Set { about, members } = &self.model[set];
        self.once(Known::Set(set), |this| {
            this.shapes.of(format!("set {}", about.name), [this.items(members.iter().copied())])
        })
    }

    /// Which items a `distinct` block takes for the same.
    fn classes(&mut self, classes: &[Option<u32>]) -> Shape {
        self.once(Known::Classes(classes.as_ptr()), |this| {
            let mut members = BTreeMap::<u32, Vec<ItemId>>::new();
            for (item, class) in (0..).map(ItemId).zip(classes) {
                class.iter().for_each(|class| members.entry(*class).or_default().push(item));
            }
            let mut classes: Vec<_> = members.into_values().map(|items| this.items(items.into_iter())).collect();
            classes.sort_unstable();
            this.shapes.of("classes", classes)
        })
    }

    /// With the value that each item declares for it.
    fn property(&mut self, property: PropertyId) -> Shape {
        self.once(Known::Property(property), |this| {
            let (model, about) = (this.model, &this.model[property]);
            let declared = model.items().map(|(id, item)| (&item.about.name, model.declared(id, property)));
            let mut declared: Vec<_> = declared.filter(|(_, value)| *value != about.default).collect();
            declared.sort_unstable();
            let name = this.named("property", &about.about.name, about.domain.ty);
            this.shapes.of(format!("values {:?} {declared:?}", about.default), [name])
        })
    }
}

fn ends<T>(arm: &Arm<T>) -> Vec<(String, Option<String>)> {
    let mut ends: Vec<_> = arm
        .ranges
        .iter()
        .map(|range| (range.least.to_string(), range.most.as_ref().map(ToString::to_string)))
        .collect();
    ends.sort_unstable();
    ends
}
