//! Number providers. The game reads one as a whole number in some places and as a real in others.

use crate::number::{self, Number};
use dashu_base::Gcd;

use super::Reader;
use crate::import::minecraft::json::Node;
use crate::import::minecraft::rules::{Condition, Domain, Quantity};
use crate::import::problem::Parsed;

enum Provider<'a> {
    Constant(Number),
    Uniform { least: Node<'a>, most: Node<'a> },
    Binomial { tries: Node<'a>, chance: Node<'a> },
    Sum(Vec<Node<'a>>),
}

/// A provider read as a real number.
pub(super) enum Real {
    /// A constant, or a binomial's count.
    Exact(Quantity),
    /// Anywhere from the first up to the second, which is greater.
    Between(Number, Number),
}

fn provider<'a>(node: &Node<'a>) -> Parsed<Provider<'a>> {
    if !node.value.is_object() {
        return Ok(Provider::Constant(node.float()?));
    }
    let kind = node.get("type").map(|kind| kind.id()).transpose()?;
    match kind.as_ref().map_or("uniform", |kind| kind.as_str()) {
        "constant" => Ok(Provider::Constant(node.require("value")?.float()?)),
        "uniform" => Ok(Provider::Uniform { least: node.require("min")?, most: node.require("max")? }),
        "binomial" => Ok(Provider::Binomial { tries: node.require("n")?, chance: node.require("p")? }),
        "sum" => Ok(Provider::Sum(node.require("summands")?.list()?)),
        other => Err(node.problem(format!("a number of type `{other}` has no known range, so it has no exact odds"))),
    }
}

impl Reader<'_> {
    pub(super) fn luck(&mut self) -> Quantity {
        let domain = Domain::Between(-self.widths.luck, self.widths.luck);
        Quantity::input(&self.names.input(
            "luck",
            domain,
            "The player's luck, with Luck of the Sea when fishing. 0 for a mob that no player killed.",
        ))
    }

    pub(super) fn whole(&mut self, node: &Node) -> Parsed<Quantity> {
        self.inside(node, |reader| match provider(node)? {
            Provider::Constant(value) if reader.version.rounds_counts_down() && !value.is_int() => {
                reader.note("counts with fractions are rounded down, as the pack is for 1.16 or earlier".to_owned());
                Ok(Quantity::plain(value.floor()))
            }
            Provider::Constant(value) => Ok(Quantity::plain(number::round(&value))),
            Provider::Uniform { least, most } => {
                let (least, most) = (reader.whole(&least)?, reader.whole(&most)?);
                Ok(reader.between(least, most))
            }
            Provider::Sum(summands) => {
                let mut terms = summands.iter().map(|summand| reader.summand(summand));
                terms.try_fold(Quantity::plain(0), |sum, term| Ok(sum + term?))
            }
            Provider::Binomial { tries, chance } => {
                let chance = Quantity::percent(reader.fixed(&chance)?).as_probability();
                Ok(Quantity::binomial(reader.whole(&tries)?.not_negative(), chance))
            }
        })
    }

    /// Summands are read as real numbers, so only those that are always whole can be added exactly.
    fn summand(&mut self, node: &Node) -> Parsed<Quantity> {
        match self.real(node)? {
            Real::Exact(term) if term.constant().is_none_or(Number::is_int) => Ok(term),
            _ => Err(node.problem("a sum can be written exactly only if its parts are whole numbers or binomials")),
        }
    }

    /// The game takes the lower end if it is not below the upper one.
    fn between(&mut self, least: Quantity, most: Quantity) -> Quantity {
        if least.least >= most.most {
            return least;
        }
        if least.most <= most.least {
            return Quantity::range(least, most);
        }
        // Two calls must share one formula, so its parameters' bounds cannot be these arguments'.
        let any = Quantity::range(Quantity::plain(i64::MIN), Quantity::plain(i64::MAX));
        let body = Quantity::range(any.held_in("least"), any.held_in("most").at_least(any.held_in("least")));
        let bounds = (least.least.clone(), (&least.most).max(&most.most).clone());
        let doc = "A whole number from `least` to `most`, or `least` if they are the wrong way round.";
        let arguments = vec![("least".into(), least), ("most".into(), most)];
        let call = body.into_formula(self.names.claim("between", doc), doc, arguments);
        Quantity { least: bounds.0, most: bounds.1, ..call }
    }

    pub(super) fn real(&mut self, node: &Node) -> Parsed<Real> {
        self.inside(node, |reader| match provider(node)? {
            Provider::Constant(value) => Ok(Real::Exact(Quantity::plain(value))),
            Provider::Binomial { .. } | Provider::Sum(_) => Ok(Real::Exact(reader.whole(node)?)),
            Provider::Uniform { least, most } => {
                let (least, most) = (reader.fixed(&least)?, reader.fixed(&most)?);
                Ok(if least < most { Real::Between(least, most) } else { Real::Exact(Quantity::plain(least)) })
            }
        })
    }

    fn fixed(&mut self, node: &Node) -> Parsed<Number> {
        match self.real(node)? {
            Real::Exact(value) if value.constant().is_some() => Ok(value.least),
            _ => {
                Err(node.problem("a draw inside this draw cannot be written exactly").help("give a plain number here"))
            }
        }
    }

    /// A chance that is itself drawn for every test comes to its mean.
    pub(super) fn chance(&mut self, node: &Node) -> Parsed<Condition> {
        Ok(match self.real(node)? {
            Real::Exact(value) if value.constant().is_some() => Condition::chance(Quantity::percent(value.least)),
            Real::Exact(count) => Condition::at_least(count, Quantity::plain(1)),
            Real::Between(least, most) => {
                let area_up_to = |end: &Number| {
                    let within = end.clone().clamp(Number::ZERO, Number::ONE);
                    &within * &within / Number::from(2) + (end - Number::ONE).max(Number::ZERO)
                };
                Condition::chance(Quantity::percent((area_up_to(&most) - area_up_to(&least)) / (most - least)))
            }
        })
    }

    /// floor(`bonus_rolls` × luck).
    pub(super) fn lucky_rolls(&mut self, bonus: &Node) -> Parsed<Quantity> {
        match self.real(bonus)? {
            Real::Exact(rate) if rate.is(0) => Ok(Quantity::plain(0)),
            Real::Exact(rate) if rate.constant().is_none_or(Number::is_int) => Ok(rate * self.luck()),
            Real::Exact(rate) => Ok((self.luck() * rate).floor()),
            Real::Between(least, most) => {
                let luck = self.luck();
                let signed = |positive| Condition::at_least(luck.clone(), Quantity::plain(i64::from(positive)));
                let good = sliced_product(&luck, &least, &most, 1).floor();
                let bad = sliced_product(&luck, &most, &least, 1).floor();
                let body =
                    Quantity::choose(signed(true), good, Quantity::choose(signed(false), Quantity::plain(0), bad));
                let (least, most) = (crate::text::number::show(&least), crate::text::number::show(&most));
                let doc = format!("Luck times anything from {least} to {most}, rounded down.");
                Ok(body.into_formula(self.names.claim("lucky_rolls", &doc), doc, Vec::new()))
            }
        }
    }
}

/// `factor` times a real number between `from` and `to`, where the first product is the lower.
///
/// The span is cut into equal slices, so fine that every multiple of 1/`grain` falls between two of
/// them. Drawing a slice's lower end then rounds exactly as drawing the real number would.
pub(super) fn sliced_product(factor: &Quantity, from: &Number, to: &Number, grain: u8) -> Quantity {
    let ends = [from.denominator(), to.denominator()];
    let slices = ends.into_iter().fold(dashu_int::UBig::from(grain), |all, next| &all / (&all).gcd(next) * next);
    let slices = Number::from(slices);
    let edge = |end: &Number| Quantity::plain(end * &slices) * factor.clone();
    Quantity::range(edge(from), edge(to) + Quantity::plain(-1)).divided_by(Quantity::plain(slices))
}
