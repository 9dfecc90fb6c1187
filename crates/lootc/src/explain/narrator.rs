//! Reads the rules aloud, given what luck decided. It draws nothing itself.

use super::drops::Memory;
use super::witness::Answers;
use super::{Event, Story};
use crate::model::{Action, Env, Expr, Line, Lines, Model, Table, TableId, TableOrigin, Variable};
use crate::number::{Number, whole};
use crate::pipeline::Analysis;
use crate::plan::notes::Question;
use crate::source::{Files, Span};
use crate::text::number::show_chance;
use crate::text::words::with_noun;

const MOST_EVENTS: usize = 1_000;
const MOST_QUOTED: usize = 60;

pub(super) struct Narrator<'a> {
    pub model: &'a Model,
    files: &'a Files,
    pub env: &'a mut Env,
    answers: Answers,
    pub story: Story,
    depth: usize,
    /// The `with` blocks that each drop goes through, outermost first.
    pub withs: Vec<&'a Lines>,
    pub memories: Vec<Memory<'a>>,
    /// The shared `pick from`s that are being told, each with the place that said it.
    lifted: Vec<(&'a Table, Span)>,
}

/// `None` means that the answers do not fit the rules, which would be a fault in the compiler.
pub(super) type Told<T = ()> = Option<T>;

impl<'a> Narrator<'a> {
    pub(super) fn tell(analysis: &'a Analysis, table: TableId, env: &'a mut Env, answers: Answers) -> Told<Story> {
        let (model, files) = (&analysis.model, &analysis.files);
        let (story, withs, memories, lifted) = Default::default();
        let mut narrator = Self { model, files, env, answers, story, depth: 0, withs, memories, lifted };
        narrator.block(&model[table].body)?;
        narrator.answers.values().all(|unused| unused.is_empty()).then_some(narrator.story)
    }

    pub(super) fn say(&mut self, span: Span, text: impl FnOnce(&Self) -> String) {
        if self.story.events.len() < MOST_EVENTS {
            let span = self.lifted.iter().rev().fold(span, |span, (table, call)| table.locate(span, *call));
            self.story.events.push(Event { span, depth: self.depth, text: text(self) });
        } else {
            self.story.untold += 1;
        }
    }

    /// Source text, on one short line.
    pub(super) fn quote(&self, span: Span) -> String {
        let words = self.files.text(span).split_whitespace().flat_map(|word| word.chars().chain([' ']));
        let mut quoted: Vec<char> = words.take(MOST_QUOTED + 2).collect();
        if quoted.len() > MOST_QUOTED + 1 {
            quoted[MOST_QUOTED] = '…';
        }
        quoted.pop();
        quoted.into_iter().collect()
    }

    pub(super) fn answer(&mut self, question: Question) -> Told<Number> {
        self.answers.get_mut(&question)?.pop_front()
    }

    /// A pick of shares notes that no row won even where none could.
    pub(super) fn pass_over_no_row(&mut self, pick: &crate::model::Pick) {
        if let Some(answers) = self.answers.get_mut(&Question::row_of(pick)) {
            answers.pop_front_if(|row| *row < Number::ZERO);
        }
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Told<Number> {
        if expr.draws() { self.answer(Question::value_of(expr)) } else { self.model.eval(expr, self.env).ok() }
    }

    /// A value, and how it was written if that says more.
    pub(super) fn with_origin(&self, shown: String, expr: &Expr) -> String {
        if expr.as_constant().is_some() { shown } else { format!("{shown} (from `{}`)", self.quote(expr.span())) }
    }

    /// A few words for what an action would do.
    pub(super) fn subject(&self, action: &Action) -> String {
        match action {
            Action::EmptySet(set) => format!("set {}", self.model[*set].about.name),
            Action::Drop { item, .. } | Action::AddPart { item, .. } => match self.model.eval(item, self.env) {
                Ok(value) => self.model.show(&value, item.ty()),
                Err(_) => self.quote(item.span()),
            },
            Action::Roll { table, .. } if matches!(self.model[*table].origin, TableOrigin::PickFrom(_)) => {
                "a pick".to_owned()
            }
            Action::Roll { table, .. } => format!("roll {}", self.model[*table].about.name),
            Action::Expanded { table, .. } => format!("roll {table}"),
            Action::Set { state, .. } => format!("set {}", self.model[*state].about.name),
            Action::SetProperty { property, .. } => self.model[*property].about.name.to_string(),
            Action::Block(lines) if !lines.is_empty() => {
                format!("{{ {}{} }}", self.subject(&lines[0].action), if lines.len() > 1 { ", …" } else { "" })
            }
            Action::Nothing | Action::Block(_) => "nothing".to_owned(),
            Action::Pick(_) => "a pick".to_owned(),
            Action::Let { .. }
            | Action::Repeat { .. }
            | Action::First(_)
            | Action::If { .. }
            | Action::Match(_)
            | Action::Limit { .. }
            | Action::Try { .. }
            | Action::Distinct(_)
            | Action::Invalid => "a block".to_owned(),
        }
    }

    pub(super) fn inside<T>(&mut self, tell: impl FnOnce(&mut Self) -> Told<T>) -> Told<T> {
        self.depth += 1;
        let told = tell(self);
        self.depth -= 1;
        told
    }

    pub(super) fn block(&mut self, lines: &'a [Line]) -> Told {
        self.lines(lines, false)
    }

    fn lines(&mut self, lines: &'a [Line], only_first: bool) -> Told {
        let bound = self.env.values.len();
        for line in lines {
            if self.line(line)? && only_first && !matches!(line.action, Action::Let { .. }) {
                break;
            }
        }
        self.env.values.truncate(bound);
        Some(())
    }

    /// Whether it passed.
    fn line(&mut self, line: &'a Line) -> Told<bool> {
        if let Some(condition) = &line.condition
            && self.value(condition)?.is_zero()
        {
            self.say(line.span, |this| {
                format!("skips {}: `{}` is false", this.subject(&line.action), this.quote(condition.span()))
            });
            return Some(false);
        }
        if let Some(reason) = self.forbidden(&line.action) {
            self.say(line.span, |this| format!("skips {}: {reason}", this.subject(&line.action)));
            return Some(false);
        }
        let Some(chance) = &line.chance else { return self.action(&line.action, line.span).map(|()| true) };
        // A long fraction that was drawn is in no register to be read from.
        let shown =
            self.value(chance).map_or_else(|| format!("`{}`", self.quote(chance.span())), |value| show_chance(&value));
        let passed = !self.answer(Question::passed(line))?.is_zero();
        self.say(line.span, |this| {
            format!("{shown} chance of {}: {}", this.subject(&line.action), if passed { "passed" } else { "failed" })
        });
        if passed {
            self.inside(|this| this.action(&line.action, line.span))?;
        }
        Some(passed)
    }

    pub(super) fn action(&mut self, action: &'a Action, span: Span) -> Told {
        let model = self.model;
        match action {
            Action::Nothing | Action::Invalid => Some(()),
            Action::Let { local, value } => self.assign(Variable::Local(*local), value, span),
            Action::Set { state, value } => self.assign(Variable::State(*state), value, span),
            Action::SetProperty { property, value } => {
                let rolled = self.value(value)?;
                self.say(span, |this| this.assignment(&model[*property].about.name, &rolled, value));
                self.env.drop.as_mut()?.set(*property, whole(&rolled)?);
                Some(())
            }
            Action::Drop { item, count, with } | Action::AddPart { item, count, with } => {
                self.under(with, |this| this.drop(item, count, span))
            }
            Action::Block(lines) => self.block(lines),
            Action::Roll { table, arguments, with, span: call } => {
                self.under(with, |this| this.roll(&model[*table], arguments, *call, span))
            }
            Action::Expanded { table, body, with } => {
                self.say(span, |_| format!("rolls {table}"));
                self.inside(|this| this.under(with, |this| this.block(body)))
            }
            Action::First(lines) => {
                self.say(span, |_| "takes the first line that passes".to_owned());
                self.inside(|this| this.lines(lines, true))
            }
            Action::Repeat { times, body } => {
                let rounds = whole(&self.value(times)?)?;
                self.say(span, |this| {
                    this.with_origin(format!("repeats {}", with_noun(&rounds.to_string(), "time")), times)
                });
                self.inside(|this| (0..rounds).try_for_each(|_| this.block(body)))
            }
            Action::Pick(pick) => self.pick(pick),
            Action::If { condition, then, otherwise } => {
                let holds = !self.value(condition)?.is_zero();
                self.say(span, |this| format!("`{}` is {holds}", this.quote(condition.span())));
                self.inside(|this| this.block(if holds { then } else { otherwise.as_deref().unwrap_or_default() }))
            }
            Action::Match(choice) => {
                let key = self.value(&choice.value)?;
                let arm = choice.arm_for(&key)?;
                self.say(span, |this| {
                    let [written, pattern] = [choice.value.span(), arm.pattern_span].map(|span| this.quote(span));
                    format!("`{written}` is {}, which matches `{pattern}`", model.show(&key, choice.value.ty()))
                });
                self.inside(|this| this.block(std::slice::from_ref(&arm.body)))
            }
            Action::Try { times, body, otherwise } => self.attempt(times, body, otherwise.as_deref(), span),
            Action::Distinct(block) => self.distinct(block),
            Action::EmptySet(set) => {
                self.say(span, |_| format!("empties {}", model[*set].about.name));
                self.members(*set).map(Vec::clear)
            }
            Action::Limit { most, body } => self.limit(most, body, span),
        }
    }

    fn assignment(&self, name: &str, value: &Number, expr: &Expr) -> String {
        self.with_origin(format!("{name} = {}", self.model.show(value, expr.ty())), expr)
    }

    fn assign(&mut self, variable: Variable, expr: &Expr, span: Span) -> Told {
        let value = self.value(expr)?;
        let verb = if matches!(variable, Variable::State(_)) { "sets " } else { "" };
        self.say(span, |this| format!("{verb}{}", this.assignment(this.model.variable_name(variable), &value, expr)));
        self.env.set(variable, value);
        Some(())
    }

    fn under(&mut self, with: &'a Option<Lines>, tell: impl FnOnce(&mut Self) -> Told) -> Told {
        let outer = self.withs.len();
        self.withs.extend(with);
        tell(self)?;
        self.withs.truncate(outer);
        Some(())
    }

    fn roll(&mut self, table: &'a Table, arguments: &[Expr], call: Span, span: Span) -> Told {
        let (bound, is_lifted) = (self.env.values.len(), matches!(table.origin, TableOrigin::PickFrom(_)));
        if !is_lifted {
            self.say(span, |_| format!("rolls {}", table.about.name));
        }
        self.depth += usize::from(!is_lifted);
        for (&parameter, argument) in table.parameters.iter().zip(arguments) {
            let value = self.value(argument)?;
            if !is_lifted && argument.as_constant().is_none() {
                self.say(span, |this| this.assignment(&this.model[parameter].name, &value, argument));
            }
            self.env.values.push((Variable::Local(parameter), value));
        }
        self.lifted.extend(is_lifted.then_some((table, call)));
        self.block(&table.body)?;
        self.lifted.pop_if(|_| is_lifted);
        self.depth -= usize::from(!is_lifted);
        self.env.values.truncate(bound);
        Some(())
    }
}
