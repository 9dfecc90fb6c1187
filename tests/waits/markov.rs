//! Small rules made at random, and their waits by a plain Markov calculation that shares no code with the compiler.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

const ITEMS: [&str; 4] = ["a", "b", "c", "d"];
/// The first three have the tag.
const TAGGED: usize = 3;

/// Chances are in twelfths.
enum Line {
    Plain { chance: u32, item: usize, most: u8 },
    When { step: u8, chance: u32, item: usize },
    Weighted([u32; 4]),
    From { chance: u32, times: u8 },
    Pity { chance: u32, item: usize },
    Spent { chance: u32, item: usize },
    Protected { chance: u32 },
}

enum Term {
    Item(usize, u8),
    Tag(u8),
    Each(u8),
}

pub struct Game {
    lines: Vec<Line>,
    repeats: u8,
    terms: Vec<Term>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Player {
    step: u8,
    owned: [bool; TAGGED],
    has: [u8; 4],
}

pub struct Waits {
    /// The chance of being done by each roll from the first, until it no longer grows.
    pub curve: Vec<f64>,
    /// None if some never finish.
    pub mean: Option<f64>,
    pub worst: Option<u64>,
}

impl Game {
    pub fn new(seed: u64) -> Self {
        let mut rng = Pcg64::seed_from_u64(seed);
        let lines = (0..rng.random_range(1..=4)).map(|_| {
            let (chance, item) = (rng.random_range(2..=12), rng.random_range(0..4));
            match rng.random_range(0..9) {
                0..=2 => Line::Plain { chance, item, most: rng.random_range(1..=2) },
                3 => Line::When { step: rng.random_range(0..=2), chance, item },
                4 => Line::Weighted([(); 4].map(|()| rng.random_range(1..=3))),
                5 => Line::From { chance, times: rng.random_range(1..=2) },
                6 => Line::Pity { chance, item },
                7 => Line::Spent { chance, item },
                _ => Line::Protected { chance },
            }
        });
        let mut lines: Vec<_> = lines.collect();
        // Most games can give everything, so that most goals can be met.
        if rng.random_bool(0.7) {
            lines.extend([Line::From { chance: 4, times: 1 }, Line::Plain { chance: 3, item: 3, most: 1 }]);
        }
        let terms = (0..rng.random_range(1..=2)).map(|_| match rng.random_range(0..4) {
            0 | 1 => Term::Item(rng.random_range(0..4), rng.random_range(1..=3)),
            2 => Term::Tag(rng.random_range(1..=3)),
            _ => Term::Each(rng.random_range(1..=2)),
        });
        Self { terms: terms.collect(), lines, repeats: if rng.random_bool(0.2) { 2 } else { 1 } }
    }

    pub fn rules(&self, table: &str) -> String {
        let lines = self.lines.iter().map(|line| match *line {
            Line::Plain { chance, item, most } => format!("{chance}/12: {} x 1..{most}", ITEMS[item]),
            Line::When { step, chance, item } => format!("{chance}/12: {} if step == {step}", ITEMS[item]),
            Line::Weighted([a, b, c, d]) => format!("pick {{ {a}: a; {b}: b; {c}: c; {d}: d }}"),
            Line::From { chance, times } => format!("{chance}/12: pick {times} from #t"),
            Line::Pity { chance, item } => format!(
                "first {{ (if step == 2 then 100% else {chance}/12): {{ {}; set step = 0 }}; set step = min(2, step + 1) }}",
                ITEMS[item]
            ),
            Line::Spent { chance, item } => format!("{chance}/12: {{ {}; set step = step + 1 }} if step < 2", ITEMS[item]),
            Line::Protected { chance } => format!("{chance}/12: distinct in owned {{ pick from #t }}"),
        });
        let (lines, repeats) = (lines.collect::<Vec<_>>().join("\n"), self.repeats);
        format!(
            "tag #t\nitem a #t\nitem b #t\nitem c #t\nitem d\nstate step: 0..2 = 0\nstate owned: set of #t\n\
             table once {{\n{lines}\n}}\ntable {table} {{ repeat {repeats} {{ roll once }} }}\n"
        )
    }

    pub fn goal(&self) -> String {
        let terms = self.terms.iter().map(|term| match *term {
            Term::Item(item, count) => format!("{} x {count}", ITEMS[item]),
            Term::Tag(count) => format!("#t x {count}"),
            Term::Each(count) => format!("each #t x {count}"),
        });
        terms.collect::<Vec<_>>().join(", ")
    }

    fn is_done(&self, player: &Player) -> bool {
        self.terms.iter().all(|term| match *term {
            Term::Item(item, count) => player.has[item] >= count,
            Term::Tag(count) => player.has[..TAGGED].iter().sum::<u8>() >= count,
            Term::Each(count) => player.has[..TAGGED].iter().all(|has| *has >= count),
        })
    }

    /// No term needs more than this of an item.
    fn enough(&self, item: usize) -> u8 {
        let needs = self.terms.iter().map(|term| match *term {
            Term::Item(own, count) if own == item => count,
            Term::Tag(count) | Term::Each(count) if item < TAGGED => count,
            _ => 0,
        });
        needs.max().unwrap()
    }

    fn after(&self, line: &Line, player: Player) -> Vec<(Player, f64)> {
        let gets = |mut player: Player, item: usize, count: u8| {
            player.has[item] = (player.has[item] + count).min(self.enough(item));
            player
        };
        let at_step = |player, step| Player { step, ..player };
        let (chance, wins, loses) = match *line {
            Line::Plain { chance, item, most } => {
                (chance, (1..=most).map(|count| gets(player, item, count)).collect(), player)
            }
            Line::When { step, chance, item } if player.step == step => (chance, vec![gets(player, item, 1)], player),
            Line::Weighted(weights) => {
                (12, (0..4).flat_map(|item| vec![gets(player, item, 1); weights[item] as usize]).collect(), player)
            }
            Line::From { chance, times } => {
                let pick = |players: Vec<Player>, _| {
                    players.iter().flat_map(|it| (0..TAGGED).map(|item| gets(*it, item, 1))).collect()
                };
                (chance, (0..times).fold(vec![player], pick), player)
            }
            Line::Pity { chance, item } => {
                let chance = if player.step == 2 { 12 } else { chance };
                (chance, vec![at_step(gets(player, item, 1), 0)], at_step(player, 2.min(player.step + 1)))
            }
            Line::Spent { chance, item } if player.step < 2 => {
                (chance, vec![at_step(gets(player, item, 1), player.step + 1)], player)
            }
            Line::Protected { chance } if player.owned.contains(&false) => {
                let new = (0..TAGGED).filter(|item| !player.owned[*item]).map(|item| {
                    let mut player = gets(player, item, 1);
                    player.owned[item] = true;
                    player
                });
                (chance, new.collect(), player)
            }
            Line::When { .. } | Line::Spent { .. } | Line::Protected { .. } => (0, Vec::new(), player),
        };
        let each = f64::from(chance) / 12.0 / wins.len() as f64;
        wins.into_iter()
            .map(|won| (won, each))
            .chain((chance < 12).then(|| (loses, f64::from(12 - chance) / 12.0)))
            .collect()
    }

    fn roll(&self, player: Player) -> BTreeMap<Player, f64> {
        (0..self.repeats).flat_map(|_| &self.lines).fold(BTreeMap::from([(player, 1.0)]), |before, line| {
            let mut after = BTreeMap::new();
            for (player, chance) in before {
                self.after(line, player)
                    .into_iter()
                    .for_each(|(next, own)| *after.entry(next).or_default() += chance * own);
            }
            after
        })
    }

    pub fn waits(&self) -> Waits {
        let (mut players, mut moves, mut finishes) = (vec![Player::default()], Vec::new(), Vec::<f64>::new());
        while let Some(player) = players.get(moves.len()) {
            let (done, waiting): (Vec<_>, Vec<_>) =
                self.roll(*player).into_iter().partition(|(next, _)| self.is_done(next));
            finishes.push(done.iter().map(|(_, chance)| chance).sum());
            let numbered = waiting.into_iter().map(|(next, chance)| {
                players.extend((!players.contains(&next)).then_some(next));
                (players.iter().position(|known| *known == next).unwrap(), chance)
            });
            moves.push(numbered.collect::<Vec<_>>());
        }
        let mut mass = Vec::from_iter((0..players.len()).map(|player| f64::from(player == 0)));
        let (mut curve, mut mean, mut worst) = (Vec::new(), 0.0, None);
        loop {
            let left: f64 = mass.iter().sum();
            let newly: f64 = mass.iter().zip(&finishes).map(|(mass, done)| mass * done).sum();
            worst = worst.or((left == 0.0).then_some(curve.len() as u64));
            // No chain here takes longer than this to reach a state, or to end if it must.
            if curve.len() > 40 && newly < 1e-17 {
                return Waits { mean: (left < 1e-12).then_some(mean), worst: worst.filter(|worst| *worst < 40), curve };
            }
            mean += left;
            curve.push(curve.last().unwrap_or(&0.0) + newly);
            let mut next = vec![0.0; mass.len()];
            moves
                .iter()
                .zip(&mass)
                .for_each(|(moves, mass)| moves.iter().for_each(|(to, chance)| next[*to] += mass * chance));
            mass = next;
        }
    }
}
