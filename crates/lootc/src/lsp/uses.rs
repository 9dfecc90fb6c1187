//! What the locals of a table stand for, as expressions of the inputs and state.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::model::{Action, Env, Expr, ExprKind, LocalId, Model, Part, Reads, TableId, Variable};

/// A shared table that has more different uses than this is taken to have any arguments.
const MOST_USES: usize = 128;

/// An argument may double in size at each table that passes it on. Past this it is taken to be anything.
const LARGEST: u32 = 1_000;

/// Locals with their values, in the order that they are bound. Those that draw are left out.
pub(super) type Lets = Vec<(LocalId, Expr)>;

/// An action, and the `let`s that come before it in its table.
#[derive(Clone)]
pub(super) struct Site<'m> {
    pub table: TableId,
    pub action: &'m Action,
    lets: usize,
}

pub(super) struct Uses<'m> {
    model: &'m Model,
    /// By table.
    lets: Vec<Lets>,
    rolls: FxHashMap<TableId, Vec<Site<'m>>>,
    known: FxHashMap<TableId, Rc<[Lets]>>,
}

impl<'m> Uses<'m> {
    /// With the actions that are `wanted`.
    pub(super) fn find(model: &'m Model, wanted: impl Fn(TableId, &Action) -> bool) -> (Self, Vec<Site<'m>>) {
        let mut uses = Self { model, lets: Vec::new(), rolls: FxHashMap::default(), known: FxHashMap::default() };
        let mut sites = Vec::new();
        for (table, _) in model.tables() {
            let mut lets = Lets::new();
            let mut waiting: Vec<_> = model[table].body.iter().rev().map(|line| &line.action).collect();
            while let Some(action) = waiting.pop() {
                let site = Site { table, action, lets: lets.len() };
                sites.extend(wanted(table, action).then(|| site.clone()));
                if let Action::Let { local, value } = action {
                    lets.extend((!value.draws()).then(|| (*local, value.clone())));
                } else if let Action::Roll { table, arguments, .. } = action
                    && !arguments.is_empty()
                {
                    uses.rolls.entry(*table).or_default().push(site);
                }
                let start = waiting.len();
                action.each_part(&mut |part| {
                    waiting.extend(if let Part::Action(inner) = part { Some(inner) } else { None })
                });
                waiting[start..].reverse();
            }
            uses.lets.push(lets);
        }
        (uses, sites)
    }

    /// The locals at a site, for each different use of its table. Past a `roll`, they are the parameters.
    pub(super) fn at(&mut self, site: &Site) -> Vec<Lets> {
        let arguments = self.arguments_of(site.table);
        let own = &self.lets[site.table.index()][..site.lets];
        let each = arguments.iter().map(|arguments| [arguments, own].concat());
        let Action::Roll { table, arguments, .. } = site.action else { return each.collect() };
        let passed = |lets: Lets| {
            let values = arguments.iter().map(|argument| under(&lets, argument.clone()));
            let values = values.map(|value| if value.size() > LARGEST { value } else { self.folded(value) });
            self.model[*table]
                .parameters
                .iter()
                .copied()
                .zip(values)
                .filter(|(_, value)| !value.draws() && value.size() <= LARGEST)
                .collect()
        };
        each.map(passed).collect()
    }

    fn folded(&self, expr: Expr) -> Expr {
        self.model
            .eval(&expr, &Env::default())
            .map_or(expr.clone(), |value| Expr::constant(value, expr.ty(), expr.span()))
    }

    fn arguments_of(&mut self, table: TableId) -> Rc<[Lets]> {
        if let Some(known) = self.known.get(&table) {
            return known.clone();
        }
        let mut all: Vec<Lets> = Vec::new();
        for site in self.rolls.remove(&table).unwrap_or_default() {
            for lets in self.at(&site) {
                all.extend((!all.iter().any(|other| is_same(other, &lets))).then_some(lets));
            }
            if all.len() > MOST_USES {
                all.clear();
                break;
            }
        }
        all.resize(all.len().max(1), Lets::new());
        self.known.entry(table).or_insert(all.into()).clone()
    }
}

fn is_same(one: &Lets, other: &Lets) -> bool {
    let key = |(local, value): &(LocalId, Expr)| (*local, value.as_constant().cloned().ok_or(value.address()));
    one.iter().map(key).eq(other.iter().map(key))
}

/// The expression inside those of the `let`s that it needs.
pub(super) fn under(lets: &[(LocalId, Expr)], mut body: Expr) -> Expr {
    let mut reads = Reads::of_expr(&body);
    for (local, value) in lets.iter().rev() {
        if reads.variables.contains(&Variable::Local(*local)) {
            reads.add_expr(value);
            let (ty, span) = (body.ty(), body.span());
            body = Expr::new(ExprKind::Let { local: *local, value: value.clone(), body }, ty, span);
        }
    }
    body
}
