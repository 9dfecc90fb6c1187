//! Random rules over items that are nearly alike, so that counting them is put to the test.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Dxsm;

const DECLARATIONS: &str = "
tag #card, #gem, #shiny
property mass: 1..2 = 1
property family: 0..9 = 0
property value: 0..3 = 0
item c0 #card; item c1 #card; item c2 #card
item c3 #card { mass = 2 }
item c4 #card #shiny { mass = 2 }
item g0 #gem { family = 1 }
item g1 #gem { family = 1, mass = 2 }
item g2 #gem { family = 2 }
item g3 #gem { family = 3 }
item a, b
item off { active = false }
item chest opens contents
input level: 0..2
state n: 0..3 = 0
state flag: bool = false
state owned: set of #card
state seen: set of #shiny
";

pub struct Writer {
    rng: Pcg64Dxsm,
    lets: usize,
    /// The lines that roll the tables so far.
    rolls: Vec<&'static str>,
    /// The items that a line may name.
    items: Vec<String>,
}

impl Writer {
    pub fn rules(rng: Pcg64Dxsm) -> String {
        let items = ["a", "b", "off", "a", "b", "c0", "g2"].map(str::to_owned).into();
        let mut writer = Self { rng, lets: 0, rolls: Vec::new(), items };
        let contents = writer.line(1);
        writer.items.push("chest".to_owned());
        let inner = writer.line(1);
        writer.rolls.extend(["roll inner", "roll some(1)", "roll some(0..2)", "roll some(level)"]);
        let some = "first { pick k from #card if k > 0; b }";
        let body = writer.lines(3);
        format!(
            "{DECLARATIONS}table contents {{ {contents} }}\ntable inner {{ {inner} }}\ntable some(k) {{ {some} }}\ntable t {{ {body} }}\n"
        )
    }

    fn one_of(&mut self, options: &[&'static str]) -> &'static str {
        options.choose(&mut self.rng).unwrap()
    }

    fn lines(&mut self, depth: u32) -> String {
        let count = self.rng.random_range(1..=2);
        (0..count).map(|_| self.line(depth)).collect::<Vec<_>>().join("; ")
    }

    fn condition(&mut self) -> &'static str {
        self.one_of(&[
            "level > 0",
            "n >= 2",
            "n == 1",
            "flag",
            "not flag",
            "size(owned) < 3",
            "c4 in seen",
            "c3 in owned",
        ])
    }

    fn line(&mut self, depth: u32) -> String {
        let action = self.action(depth);
        match self.rng.random_range(0..8) {
            0 | 1 => format!("{}: {action}", self.one_of(&["50%", "1/3", "(level + 1) / 4"])),
            2 => format!("if {} {{ {action} }}", self.condition()),
            _ => action,
        }
    }

    fn action(&mut self, depth: u32) -> String {
        if depth == 0 || self.rng.random_range(0..6) == 0 {
            return self.plain();
        }
        let body = self.lines(depth - 1);
        match self.rng.random_range(0..14) {
            0..=2 => format!("distinct in {} {{ {body} }}", self.one_of(&["owned", "owned", "seen"])),
            3..=5 => format!("distinct {} {{ {body} }}", self.one_of(&["", "", "#card", "#gem by item.family"])),
            6 => format!("try {} {{ {body} }} else {{ {} }}", self.one_of(&["", "2", "0..2"]), self.line(depth - 1)),
            7 => format!("try 2 {{ {body} }}"),
            // No state may be set under `limit`.
            8 if ["distinct in", "set ", "roll inner"].iter().any(|sets| body.contains(sets)) => {
                format!("{{ {body} }}")
            }
            8 => format!("limit {} {{ {body} }}", self.one_of(&["1", "2", "0..1"])),
            9 => format!("repeat {} {{ {body} }}", self.one_of(&["2", "0..2"])),
            10 => format!("first {{ 50%: {}; {} }}", self.plain(), self.action(depth - 1)),
            11 => format!("pick {{ 25%: {}; 50%: {{ {body} }}; rest: {} }}", self.drop(), self.drop()),
            12 => format!(
                "pick {} {{ 1: {}; 2: {{ {body} }}; 1: {} }}",
                self.one_of(&["", "2", "2 distinct"]),
                self.drop(),
                self.drop()
            ),
            _ => {
                self.lets += 1;
                let name = format!("x{}", self.lets);
                self.items.extend(std::iter::repeat_n(name.clone(), 6));
                let body = self.lines(depth - 1);
                self.items.retain(|item| *item != name);
                let weight = self.one_of(&["", "weight item.mass"]);
                let last = self.one_of(&["NAME", "a if NAME in owned", "b if NAME.mass == 2"]).replace("NAME", &name);
                format!("{{ let {name} = pick from #card {weight}; {body}; {last} }}")
            }
        }
    }

    fn plain(&mut self) -> String {
        match self.rng.random_range(0..12) {
            0..=4 => format!("{}{}", self.pick(), self.with()),
            5 if !self.rolls.is_empty() => self.rolls.choose(&mut self.rng).unwrap().to_string() + self.with(),
            6 => self
                .one_of(&["set n = min(3, n + 1)", "set n = 0..3", "set flag = true", "set owned = nothing"])
                .to_owned(),
            _ => format!("{}{}", self.drop(), self.with()),
        }
    }

    fn drop(&mut self) -> String {
        let item = self.items.choose(&mut self.rng).unwrap().clone();
        format!("{item}{}", self.one_of(&["", "", "", " x 0..1", " x 2"]))
    }

    fn pick(&mut self) -> String {
        let times = self.one_of(&["", "", "2", "2", "1..2", "2 distinct"]);
        let items = self.one_of(&["#card", "#card", "#card where item.mass <= level + 1", "#gem"]);
        let times = if items.contains("where") && times.contains("distinct") { "" } else { times };
        format!("pick {times} from {items}{}", self.one_of(&["", " weight item.mass"]))
    }

    fn with(&mut self) -> &'static str {
        if self.rng.random_range(0..4) > 0 {
            return "";
        }
        self.one_of(&[
            " with { value = 0..3 }",
            " with { 50%: value = 2; value = 3 if item.value > 1 and level > 0 }",
            " with { 50%: g2 x 0..1 }",
            " with { distinct by item.family { pick 2 from #gem weight item.mass } }",
            " with { distinct { repeat 2 { pick from #gem } }; value = 1 if item holds g3 }",
            " with { pick from #gem with { value = 1..2 }; a if item holds (#gem where item.value > level) }",
            " with { 50%: g0 with { value = 1..2 }; let k = 1..2; value = 3 if item holds (#gem where item.value == k) }",
        ])
    }
}
