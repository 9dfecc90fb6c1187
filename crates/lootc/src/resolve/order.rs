//! Orders formulas, bands and tables so that each comes after those it uses, and reports cycles.

use rustc_hash::FxHashSet;

use super::index::{Index, SymbolId};
use super::names::Names;
use super::report::Reporter;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::source::Span;
use crate::syntax::ast::{self, Action, ExprKind};
use crate::syntax::walk;

/// The most steps of a cycle that are shown in their source.
const SHOWN_STEPS: usize = 8;

/// A formula or a band, by its position in its namespace.
#[derive(Clone, Copy)]
pub(super) enum Template {
    Formula(usize),
    Band(usize),
}

pub(super) struct Order {
    pub templates: Vec<Template>,
    pub tables: Vec<usize>,
    /// The names that close a cycle. They are not followed.
    pub cuts: FxHashSet<Span>,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub to: usize,
    pub span: Span,
    /// The name is also a variant's, which it is taken for if it would close a cycle.
    pub optional: bool,
}

pub(super) struct Node {
    pub symbol: SymbolId,
    pub edges: Vec<Edge>,
}

pub(super) fn order(names: &Names, index: &Index, reporter: &mut Reporter) -> Order {
    let mut cuts = FxHashSet::default();
    let mut sorted = |nodes: &[Node], verb| {
        sort(nodes, &mut cuts, |path| {
            reporter.report::<()>(cycle(index, nodes, path, verb));
        })
    };
    let formulas = names.formulas.entries.len();
    let template = |node: usize| node.checked_sub(formulas).map_or(Template::Formula(node), Template::Band);
    let templates = sorted(&template_graph(names), "uses").into_iter().map(template).collect();
    let tables = sorted(&table_graph(names), "rolls");
    Order { templates, tables, cuts }
}

fn template_graph(names: &Names) -> Vec<Node> {
    let formulas = names.formulas.entries.iter().map(|entry| {
        let mut edges = Vec::new();
        add_uses(names, &entry.syntax.body, &entry.syntax.parameters, &mut edges);
        Node { symbol: entry.symbol, edges }
    });
    let bands = names.bands.entries.iter().map(|entry| {
        let mut edges = Vec::new();
        for row in &entry.syntax.band.rows {
            walk::pattern_ends(&row.pattern).chain(&row.cells).for_each(|expr| add_uses(names, expr, &[], &mut edges));
        }
        Node { symbol: entry.symbol, edges }
    });
    formulas.chain(bands).collect()
}

fn add_uses(names: &Names, expr: &ast::Expr, parameters: &[ast::Parameter], edges: &mut Vec<Edge>) {
    walk::each_expr(expr, &mut |expr| {
        let (name, to, optional) = match &*expr.kind {
            _ if let Some(name) = name_in(expr) => {
                let to = names.formulas.find(&name.text).map(|(position, _)| position);
                let to = to.filter(|_| parameters.iter().all(|parameter| parameter.name.text != name.text));
                (name, to, names.variants.contains_key(&name.text))
            }
            ExprKind::Call { name, arguments } => (name, names.formula_called(&name.text, arguments.len()), false),
            ExprKind::Index { band, .. } => {
                (band, names.bands.find(&band.text).map(|(position, _)| names.formulas.entries.len() + position), false)
            }
            _ => return,
        };
        edges.extend(to.map(|to| Edge { to, span: name.span, optional }));
    });
}

/// A name that may be a formula's.
fn name_in(expr: &ast::Expr) -> Option<&ast::Name> {
    match &*expr.kind {
        ExprKind::Name(name) => Some(name),
        ExprKind::Holds { parts, .. } if let ast::ItemScope::Named(name) = &parts.scope => Some(name),
        _ => None,
    }
}

fn table_graph(names: &Names) -> Vec<Node> {
    let nodes = names.tables.entries.iter().map(|entry| {
        let mut edges = Vec::new();
        walk::each_line(&entry.syntax.body.lines, &mut |line, _| {
            if let Action::Roll { table, .. } = &line.action {
                edges.extend(names.tables.find(&table.text).map(|(to, _)| Edge {
                    to,
                    span: table.span,
                    optional: false,
                }));
            }
        });
        Node { symbol: entry.symbol, edges }
    });
    nodes.collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Waiting,
    /// At this place on the path.
    Open(usize),
    Done,
}

/// A node on the path, and how many of its edges have been followed.
type Step = (usize, usize);

/// A depth-first search without recursion, since a chain can be as long as the rules are.
pub(super) fn sort(nodes: &[Node], cuts: &mut FxHashSet<Span>, mut on_cycle: impl FnMut(&[Step])) -> Vec<usize> {
    let mut visits = vec![Visit::Waiting; nodes.len()];
    let mut sorted = Vec::with_capacity(nodes.len());
    let mut path: Vec<Step> = Vec::new();
    // Cycles that share a node are one tangle, reported once: this much of the path is in one.
    let mut tangled = 0;
    for start in 0..nodes.len() {
        if visits[start] == Visit::Waiting {
            visits[start] = Visit::Open(0);
            path.push((start, 0));
        }
        while let Some((node, followed)) = path.last_mut() {
            let Some(edge) = nodes[*node].edges.get(*followed) else {
                visits[*node] = Visit::Done;
                sorted.push(*node);
                path.pop();
                tangled = tangled.min(path.len());
                continue;
            };
            *followed += 1;
            match visits[edge.to] {
                Visit::Waiting => {
                    visits[edge.to] = Visit::Open(path.len());
                    path.push((edge.to, 0));
                }
                Visit::Open(place) => {
                    cuts.insert(edge.span);
                    if !edge.optional && place >= tangled {
                        on_cycle(&path[place..]);
                        tangled = path.len();
                    }
                }
                Visit::Done => {}
            }
        }
    }
    sorted
}

pub(super) fn cycle(index: &Index, nodes: &[Node], path: &[Step], verb: &str) -> Diagnostic {
    let name = |node: usize| &index[nodes[node].symbol].about.name;
    let taken = |&(node, followed): &Step| nodes[node].edges[followed - 1];
    let tell = |step: &Step| format!("`{}` {verb} `{}`", name(step.0), name(taken(step).to));
    let first = &index[nodes[path[0].0].symbol];
    let route: Vec<&str> = path.iter().chain(&path[..1]).map(|step| &**name(step.0)).collect();
    let title = format!("the {} `{}` {verb} itself, without end", first.kind.noun(), first.about.name);
    let help = match verb {
        "rolls" => "remove one of these rolls; to roll again a few times, use `repeat`",
        "can hold" => "take one of them out of the table that the other opens",
        _ => "write one of them without the other",
    };
    let diagnostic = Diagnostic::new(codes::CYCLE, taken(&path[0]).span, title).label(tell(&path[0]));
    let steps = path[1..].iter().take(SHOWN_STEPS);
    let diagnostic = steps.fold(diagnostic, |diagnostic, step| diagnostic.related(taken(step).span, tell(step)));
    diagnostic.note(format!("the cycle is {}", route.join(" -> "))).help(help)
}
