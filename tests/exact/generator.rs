//! Small random rule sets that use every construct, and are sound by the way that they are made.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Dxsm;

const DECLARATIONS: &str = "
enum Zone { low, mid = 9, high }
tag #gem
property worth: 0..9 = 1
property grade: 0..3 = 0
property sharp: 1..4 = 2
property cursed: bool = false
property origin: Zone = mid
item a #gem { worth = 2, grade = 1 }
item b #gem { worth = 5 }
item c #gem { worth = 0, origin = high }
item d
item off #gem { active = false }
input n: 0..3
input flag: bool
input zone: Zone
input wide: -50..1000
state dry: 0..2 = 0
state last: Zone = low
state owned: set of #gem
require not (flag and n == 3)
band tiers {
  | key     | odds | size | prize |
  | -50..0  | 10%  | 1    | a     |
  | 1..2    | 50%  | 0..1 | b     |
  | 3..     | 75%  | 2    | d     |
}
formula twice(v) = v + v
";

/// What a line may be and read where it stands.
#[derive(Clone, Copy)]
struct Place {
    depth: u32,
    in_with: bool,
    /// Whether a drop here would be a part.
    has_parts: bool,
    may_set: bool,
    /// How many of the private tables it may roll.
    tables: usize,
    /// A `let` or parameter that holds 0 to 2.
    local: Option<u32>,
}

pub struct Generator {
    rng: Pcg64Dxsm,
    locals: u32,
    /// Which of the inputs the rules read: with none, more of them are flattened.
    reach: u32,
}

impl Generator {
    pub fn rules(rng: Pcg64Dxsm) -> String {
        let mut this = Self { rng, locals: 1, reach: 0 };
        this.reach = this.rng.random_range(0..4);
        let place = Place { depth: 1, in_with: false, has_parts: false, may_set: false, tables: 0, local: None };
        let plain = this.lines(place);
        let template = this.lines(Place { local: Some(0), tables: 1, ..place });
        let affixes = this.lines(Place { in_with: true, ..place });
        let body = this.lines(Place { depth: 2, may_set: this.reach == 3, tables: 2, ..place });
        format!(
            "{DECLARATIONS}private table plain {plain}\ntable template(v0, prize) {{ {template}; 1/3: prize }}\n\
             private table affixes {{ {affixes}; 1/6: worth = 9 }}\ntable u {{ a with {{ roll affixes }} }}\ntable t {body}\n"
        )
    }

    fn one_of(&mut self, choices: &[&str]) -> String {
        choices.choose(&mut self.rng).unwrap().to_string()
    }

    /// A whole number from 0 to 2 that draws nothing.
    fn steady(&mut self, place: Place) -> String {
        let mut choices = vec!["0", "1", "1", "2", "2"];
        let local = place.local.map(|local| format!("v{local}"));
        choices.extend(local.iter().flat_map(|local| [&**local; 4]));
        choices.extend(
            ["min(item.grade, 2)", "floor(item.worth / 4)", "ceil(item.sharp / 2)"].iter().filter(|_| place.in_with),
        );
        if self.reach >= 1 {
            choices.extend([
                "min(n, 2)",
                "mod(n + 1, 3)",
                "floor(2 * n / 3)",
                "(if flag then 2 else 1)",
                "round(n / (n + 1))",
            ]);
        }
        if self.reach >= 2 {
            choices.extend([
                "mod(wide, 3)",
                "clamp(wide - n, 0, 2)",
                "match zone { low: 0, else: 2 }",
                "floor(1.4 ^ n)",
                "mod(ceil(wide / -7), 2)",
            ]);
            choices.extend([
                "match wide / 2 { -25..0: 0, 3..: 2, else: 1 }",
                "match 1 / (n + 1) { 1/2 or 1: 2, else: 0 }",
                "min(2, n ^ n)",
            ]);
        }
        choices.extend(["dry", "(2 - dry)"].iter().filter(|_| self.reach == 3));
        // A `with` may be inside `distinct in`, and then may not read the set.
        choices.extend((self.reach == 3 && !place.in_with).then_some("floor(size(owned) / 2)"));
        self.one_of(&choices)
    }

    /// A whole number from 0 to 2.
    fn small(&mut self, place: Place) -> String {
        let (one, other) = (self.steady(place), self.steady(place));
        match self.rng.random_range(0..14) {
            0 => "(1..2)".into(),
            1 => format!("(0..({one}))"),
            2 => format!("binomial({one}, {})", self.share(place)),
            3 => format!("round_random(({one} + {other}) / 2)"),
            4 => format!("max({one}, (0..1))"),
            5 => format!("(if {} then {one} else {other})", self.condition(place)),
            6 => "twice(0..1)".into(),
            7 if self.reach >= 2 => "tiers[wide].size".into(),
            _ => one,
        }
    }

    fn test(&mut self, place: Place) -> String {
        let (one, other, operator) =
            (self.steady(place), self.steady(place), self.one_of(&["==", "!=", "<", "<=", ">", ">="]));
        match self.rng.random_range(0..10) {
            0 if self.reach >= 1 => self.one_of(&["flag", "not flag", "n > 0", "n in 1..2"]),
            1 if self.reach >= 2 => self.one_of(&["zone == mid", "zone > low", "wide >= 3", "wide / 3 < n"]),
            2 if self.reach == 3 && place.in_with => "last != high".into(),
            2 if self.reach == 3 => self.one_of(&["last != high", "a in owned", "not (tiers[wide].prize in owned)"]),
            5 if place.has_parts => self.one_of(&["item holds b", "item holds (#gem where item.sharp > 1)"]),
            3 | 4 if place.in_with => {
                self.one_of(&["item.cursed", "not item.cursed", "item.origin == mid", "item has #gem"])
            }
            _ => format!("{one} {operator} {other}"),
        }
    }

    fn condition(&mut self, place: Place) -> String {
        match self.rng.random_range(0..8) {
            0 => format!("chance({})", self.share(place)),
            1 => format!("({} and {})", self.test(place), self.test(place)),
            2 => format!("(not ({}) or chance(1/2))", self.test(place)),
            _ => self.test(place),
        }
    }

    /// A chance of at most a half that draws nothing.
    fn share(&mut self, place: Place) -> String {
        match self.rng.random_range(0..6) {
            0 => format!("25% * {}", self.steady(place)),
            1 => format!("1 / (2 + {})", self.steady(place)),
            _ => self.one_of(&["50%", "1/3", "25%", "1/6"]),
        }
    }

    fn chance(&mut self, place: Place) -> String {
        match self.rng.random_range(0..10) {
            0 => self.one_of(&["0%", "100%", "1/1000000000000", "0.3%", "(1/3) ^ 50"]),
            1 => format!("min(100%, 60% * {})", self.small(place)),
            2 => format!("min(100%, 60% * {})", self.steady(place)),
            3 if self.reach >= 2 => self.one_of(&["tiers[wide].odds", "(wide + 50) / 1050", "1% * 1.05 ^ (20 * n)"]),
            _ => self.share(place),
        }
    }

    fn lines(&mut self, place: Place) -> String {
        self.some_lines(place, place.depth + 1)
    }

    fn some_lines(&mut self, mut place: Place, most: u32) -> String {
        let mut lines = Vec::new();
        if self.rng.random_ratio(1, 5) {
            let value = self.small(place);
            lines.push(format!("let v{} = {value}", self.locals));
            place.local = Some(self.locals);
            self.locals += 1;
        }
        let count = self.rng.random_range(1..=most);
        for _ in 0..count {
            let chance = if self.rng.random_ratio(1, 2) { format!("{}: ", self.chance(place)) } else { String::new() };
            lines.push(format!("{chance}{}{}", self.action(place), self.trailing_if(place)));
        }
        format!("{{ {} }}", lines.join("; "))
    }

    fn trailing_if(&mut self, place: Place) -> String {
        if self.rng.random_ratio(1, 4) { format!(" if {}", self.condition(place)) } else { String::new() }
    }

    fn with(&mut self, place: Place) -> String {
        let inner =
            Place { in_with: true, has_parts: !place.in_with, may_set: false, depth: place.depth.min(1), ..place };
        if self.rng.random_ratio(1, 5) { format!(" with {}", self.lines(inner)) } else { String::new() }
    }

    fn leaf(&mut self, place: Place) -> String {
        match self.rng.random_range(0..10) {
            0 => "nothing".into(),
            1 | 2 if place.has_parts => {
                format!("{} x {}{}", self.one_of(&["a", "b", "off"]), self.small(place), self.with(place))
            }
            1..=4 if place.in_with => format!("grade = {}", self.small(place)),
            5 if place.in_with => format!("cursed = {}", self.condition(place)),
            6 if place.in_with && place.tables > 0 => "roll affixes".into(),
            7 if place.in_with => "origin = if chance(1/2) then low else item.origin".into(),
            _ if place.in_with => self.one_of(&["sharp = 1..2", "sharp = 4", "origin = high", "worth = item.sharp"]),
            1 | 2 if place.may_set => format!("set dry = {}", self.small(place)),
            3 if place.may_set => {
                self.one_of(&["set last = if chance(1/2) then high else zone", "set owned = nothing"])
            }
            4 if place.tables > 0 => format!("roll plain{}", self.with(place)),
            5 if place.tables > 1 => {
                let prize = format!(
                    "if {} then a else {}",
                    self.condition(place),
                    self.one_of(&["a", "c", "tiers[wide].prize"])
                );
                format!("roll template({}, {prize}){}", self.small(place), self.with(place))
            }
            _ => {
                let count =
                    if self.rng.random_ratio(1, 2) { format!(" x {}", self.small(place)) } else { String::new() };
                format!("{}{count}{}", self.one_of(&["a", "a", "b", "b", "c", "d", "off"]), self.with(place))
            }
        }
    }

    fn action(&mut self, place: Place) -> String {
        let Some(depth) = place.depth.checked_sub(1) else { return self.leaf(place) };
        let inner = Place { depth, ..place };
        let makes = !place.in_with || place.has_parts;
        match self.rng.random_range(0..19) {
            0 => self.lines(inner),
            14 if !place.in_with => {
                format!("try {} {} else {}", self.small(place), self.lines(inner), self.lines(inner))
            }
            15 if place.may_set => format!("distinct in owned {}", self.some_lines(inner, 3)),
            15 | 16 if makes => {
                let same = self.one_of(&["", "#gem", "by item.origin", "#gem by mod(item.worth, 2)"]);
                format!("distinct {same} {}", self.some_lines(inner, 3))
            }
            17 if makes => {
                let (filter, weight) = (self.steady(place), self.steady(place));
                let choice = format!("pick from #gem where item.worth >= {filter} weight 1 + item.worth * {weight}");
                self.locals += 1;
                format!("{{ let v{0} = {choice}; v{0} x v{0}.sharp; {1} }}", self.locals - 1, self.action(inner))
            }
            1 => format!("repeat {} {}", self.small(place), self.lines(inner)),
            2 => format!("first {}", self.some_lines(inner, 3)),
            3 => format!("if {} {} else {}", self.condition(place), self.lines(inner), self.lines(inner)),
            4 => format!("match {} {{ 0: {}; 1..: {} }}", self.small(place), self.action(inner), self.action(inner)),
            5 | 6 if !place.in_with => {
                format!("limit {} {}", self.small(place), self.lines(Place { may_set: false, ..inner }))
            }
            7..=9 => self.pick(inner),
            10 if makes => {
                let filter = format!("item.worth >= {}", self.steady(place));
                let weight = self.one_of(&["", " weight 1 + item.worth", " weight item.sharp x 1 + item.grade"]);
                format!(
                    "pick {} from #gem where {filter}{weight}{}",
                    self.one_of(&["", "2", "2 distinct"]),
                    self.with(place)
                )
            }
            _ => self.leaf(place),
        }
    }

    fn pick(&mut self, place: Place) -> String {
        let times = if self.rng.random_ratio(1, 2) { self.small(place) } else { String::new() };
        let shares = self.rng.random_ratio(1, 3);
        let mut rows = Vec::new();
        for _ in 0..self.rng.random_range(2..=if shares { 2 } else { 3 }) {
            let odds = match self.rng.random_range(0..4) {
                _ if shares => self.share(place),
                0 => format!("weight {}", self.steady(place)),
                1 => format!("weight 1 / (1 + {})", self.steady(place)),
                _ => self.one_of(&["1", "2", "3", "0.5"]),
            };
            rows.push(format!("{odds}: {}{}", self.action(place), self.trailing_if(place)));
        }
        if shares {
            rows.push(format!("rest: {}", self.leaf(place)));
            rows.push(format!("rest: {}{}", self.leaf(place), self.trailing_if(place)));
        }
        let distinct = if !shares && self.rng.random_ratio(1, 3) { "distinct" } else { "" };
        format!("pick {times} {distinct} {{ {} }}", rows.join("; "))
    }
}
