//! `match`, and bands, which are a `match` for each column.

use super::Resolver;
use super::index::SymbolKind;
use super::value::Value;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::{Arm, Expr, ExprKind, Match, MatchOrigin, PatternRange, Type};
use crate::source::Span;
use crate::syntax::ast::{self, Choice, Name, Pattern};
use crate::syntax::walk::pattern_ends;

/// A value and the patterns that it is matched against: arms that have no bodies yet.
pub(super) struct Heads {
    value: Expr,
    arms: Vec<Arm<()>>,
}

impl Heads {
    pub(super) fn with_bodies<T>(&self, bodies: Vec<T>, origin: MatchOrigin) -> Box<Match<T>> {
        let arm =
            |(head, body): (&Arm<()>, T)| Arm { ranges: head.ranges.clone(), pattern_span: head.pattern_span, body };
        Box::new(Match { value: self.value.clone(), arms: self.arms.iter().zip(bodies).map(arm).collect(), origin })
    }
}

/// The ends of some patterns, in order.
struct Ends<'p> {
    patterns: Vec<&'p Pattern>,
    values: Vec<Value>,
}

impl Resolver<'_> {
    pub(super) fn match_heads<T>(&mut self, value: &ast::Expr, arms: &[ast::Arm<T>]) -> Option<Heads> {
        let value = self.value(value);
        let ends = self.ends(arms.iter().map(|arm| &arm.pattern), value.as_ref().map(|value| value.first().ty()));
        let (value, ends) = (value?, ends?);
        let ty = self.pattern_type(&ends, std::iter::once(&value).chain(&ends.values))?;
        self.heads(&value, &ends, ty)
    }

    pub(super) fn match_value(
        &mut self,
        value: &ast::Expr,
        arms: &[ast::Arm<ast::Expr>],
        expected: Option<Type>,
        span: Span,
    ) -> Option<Value> {
        let heads = self.match_heads(value, arms);
        let bodies = self.branches(arms.iter().map(|arm| &arm.body), expected);
        if arms.is_empty() {
            let diagnostic = Diagnostic::new(codes::WRONG_TYPE, span, "a `match` with no arms has no value");
            return self.report(diagnostic.help("add an arm, such as `else: 0`"));
        }
        self.choice(&heads?, &bodies?, &MatchOrigin::Match, span)
    }

    fn choice(&mut self, heads: &Heads, bodies: &[Value], origin: &MatchOrigin, span: Span) -> Option<Value> {
        let bodies: Vec<_> = bodies.iter().collect();
        self.one_of(&bodies, span, |bodies| ExprKind::Match(heads.with_bodies(bodies, origin.clone())))
    }

    /// Values that are to have one type. Without an `expected` one, the first stands in for it.
    fn branches<'e>(
        &mut self,
        exprs: impl Iterator<Item = &'e ast::Expr>,
        mut expected: Option<Type>,
    ) -> Option<Vec<Value>> {
        let values = exprs.map(|expr| {
            let value = self.value_for(expr, expected)?;
            expected.get_or_insert(value.first().ty());
            Some(value)
        });
        values.collect::<Vec<_>>().into_iter().collect()
    }

    fn ends<'p>(&mut self, patterns: impl Iterator<Item = &'p Pattern>, expected: Option<Type>) -> Option<Ends<'p>> {
        let patterns: Vec<_> = patterns.collect();
        let values = self.branches(patterns.iter().flat_map(|pattern| pattern_ends(pattern)), expected);
        let mut others = patterns.iter().filter(|pattern| pattern.choices.is_empty());
        if let (Some(first), Some(second)) = (others.next(), others.next()) {
            let diagnostic = Diagnostic::new(codes::DUPLICATE, second.span, "there are two `else` patterns");
            return self.report(diagnostic.related(first.span, "this one takes all that is left").help("remove one"));
        }
        Some(Ends { values: values?, patterns })
    }

    fn pattern_type<'v>(&mut self, ends: &Ends, values: impl Iterator<Item = &'v Value>) -> Option<Type> {
        let mut choices = ends.patterns.iter().flat_map(|pattern| &pattern.choices);
        let ordered = choices.any(|choice| matches!(choice, Choice::Range { .. }));
        self.comparison_type(&values.collect::<Vec<_>>(), ordered)
    }

    fn heads(&mut self, value: &Value, ends: &Ends, ty: Type) -> Option<Heads> {
        let (value, arms) = (self.take(value, ty), self.patterns(ends, ty));
        Some(Heads { value: value?, arms: arms? })
    }

    fn patterns(&mut self, ends: &Ends, ty: Type) -> Option<Vec<Arm<()>>> {
        let constants = ends.values.iter().map(|value| {
            let end = self.take(value, ty)?;
            self.constant(&end, value.span, "a pattern")
        });
        let mut constants = constants.collect::<Vec<_>>().into_iter().collect::<Option<Vec<_>>>()?.into_iter();
        let mut range = |choice: &Choice, this: &mut Self| {
            let least = constants.next()?;
            let most = match choice {
                Choice::Value(_) => Some(least.clone()),
                Choice::Range { most: None, .. } => None,
                Choice::Range { least: from, most: Some(to) } => {
                    let most = constants.next()?;
                    this.check_ascending(&least, &most, ty, from.span.to(to.span))?;
                    Some(most)
                }
            };
            Some(PatternRange { least, most })
        };
        let arms = ends.patterns.iter().map(|pattern| {
            let ranges: Vec<_> = pattern.choices.iter().map(|choice| range(choice, self)).collect();
            Some(Arm { ranges: ranges.into_iter().collect::<Option<_>>()?, pattern_span: pattern.span, body: () })
        });
        arms.collect::<Vec<_>>().into_iter().collect()
    }

    /// `band[key].column`.
    pub(super) fn band_cell(&mut self, name: &Name, key: &ast::Expr, column: &Name, span: Span) -> Option<Value> {
        let (found, key) = (self.look_up(&self.names.bands, SymbolKind::Band, name), self.value(key));
        let entry = found?.1;
        let (band, columns) = (entry.syntax.band, &entry.syntax.columns);
        let Some((_, cell)) = columns.find(&column.text) else {
            return if band.damaged { None } else { self.unknown_member(entry.symbol, columns, column) };
        };
        self.mention(column, cell.symbol)?;
        let key = key.filter(|_| !band.damaged && !band.rows.is_empty() && !self.order.cuts.contains(&name.span))?;
        let (ends, cells) = self.inside(entry.symbol, span, |this| {
            (this.ends(band.rows.iter().map(|row| &row.pattern), None), this.column(band, cell.syntax))
        });
        let ends = ends?;
        // The key comes last, so that it is the key that is blamed for not fitting the band.
        let ty = self.pattern_type(&ends, ends.values.iter().chain([&key]))?;
        let heads = self.heads(&key, &ends, ty)?;
        self.choice(&heads, &cells?, &MatchOrigin::Band(entry.name.clone(), band.name.span), span)
    }

    fn column(&mut self, band: &ast::Band, position: usize) -> Option<Vec<Value>> {
        let cells = self.branches(band.rows.iter().filter_map(|row| row.cells.get(position)), None)?;
        self.common_types(&cells.iter().collect::<Vec<_>>())?;
        (cells.len() == band.rows.len()).then_some(cells)
    }

    /// `band[key]`, with no column after it.
    pub(super) fn band_row(&mut self, name: &Name, key: &ast::Expr, span: Span) -> Option<Value> {
        self.value(key);
        let (position, _) = self.look_up(&self.names.bands, SymbolKind::Band, name)?;
        self.incomplete_lookup(position, span)
    }

    pub(super) fn incomplete_lookup(&mut self, position: usize, span: Span) -> Option<Value> {
        let band = self.names.bands.entries[position].syntax.band;
        let (name, column) = (&band.name.text, band.columns.first().map_or("column", |column| &column.text));
        let title = format!("`{name}` is a band, so it needs a key and a column");
        let help = format!("write `{name}[{}].{column}`", band.key.text);
        self.report(Diagnostic::new(codes::WRONG_TYPE, span, title).help(help))
    }

    /// Checks a band on its own, with the columns that nothing reads.
    pub(super) fn try_band(&mut self, band: &ast::Band) {
        self.saw_invalid |= band.damaged;
        if band.rows.is_empty() && !band.damaged {
            let diagnostic = Diagnostic::new(codes::WRONG_TYPE, band.name.span, "a band with no rows has no values");
            self.report::<()>(diagnostic.help("add a row under the headings"));
        }
        for position in 0..band.columns.len() {
            self.column(band, position);
        }
        let Some(ends) = self.ends(band.rows.iter().map(|row| &row.pattern), None) else { return };
        // With several types to choose from, only a key can tell.
        if let Some(&[ty]) = self.common_types(&ends.values.iter().collect::<Vec<_>>()).as_deref() {
            self.patterns(&ends, ty);
        }
    }
}
