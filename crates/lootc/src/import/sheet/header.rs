//! Finds a sheet's header, and what each column is for.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::grid::{Row, Sheet};

/// A header further down than this is not looked for.
pub(super) const SEARCHED_ROWS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Table,
    TableId,
    TableLabel,
    Item,
    ItemId,
    ItemLabel,
    Chance,
    TableChance,
    NestedTable,
    Condition,
    Mode,
    Weight,
    Count,
    Min,
    Max,
    Group,
    Rolls,
    Tags,
    Rarity,
    Active,
    Note,
    Property,
    Ignore,
    // These say too little alone: the other columns decide.
    Name,
    Label,
    Id,
}

/// The roles that a flag can give.
const NAMES: &[(Role, &str)] = &[
    (Role::Table, "table"),
    (Role::TableId, "table-id"),
    (Role::TableLabel, "table-label"),
    (Role::Item, "item"),
    (Role::ItemId, "item-id"),
    (Role::ItemLabel, "item-label"),
    (Role::Chance, "chance"),
    (Role::TableChance, "table-chance"),
    (Role::NestedTable, "nested-table"),
    (Role::Condition, "condition"),
    (Role::Mode, "mode"),
    (Role::Weight, "weight"),
    (Role::Count, "count"),
    (Role::Min, "min"),
    (Role::Max, "max"),
    (Role::Group, "group"),
    (Role::Rolls, "rolls"),
    (Role::Tags, "tags"),
    (Role::Rarity, "rarity"),
    (Role::Active, "active"),
    (Role::Note, "note"),
    (Role::Property, "property"),
    (Role::Ignore, "ignore"),
];

/// Header words in English, Portuguese, Spanish, French and German, without accents.
const WORDS: &[(Role, &str)] = &[
    (Role::Min, "min minimum least minimo minima"),
    (Role::Max, "max maximum most maximo maxima"),
    (
        Role::Chance,
        "chance probability prob rate odds percent percentage pct permille probabilidade taxa porcentagem probabilidad probabilite wahrscheinlichkeit",
    ),
    (Role::Weight, "weight weighting peso poids gewicht gewichtung"),
    (Role::Rolls, "rolls picks rolagens sorteios tiradas"),
    (Role::Count, "count qty quantity amount quantidade qtd qtde quant cantidad quantite anzahl menge"),
    (Role::Group, "group pool grupo groupe gruppe"),
    (Role::Tags, "tags tag"),
    (Role::Rarity, "rarity raridade rareza rarete seltenheit"),
    (Role::Active, "active enabled ativo activo actif aktiv"),
    (
        Role::Note,
        "note notes comment comments description nota notas obs observacao observacoes comentario descricao descripcion",
    ),
    (
        Role::Table,
        "table mob monster enemy creature npc boss source chest container tabela monstro inimigo criatura fonte origem tabla monstruo enemigo monstre ennemi tabelle gegner",
    ),
    (Role::Item, "item items itens reward recompensa objeto objet gegenstand"),
    (Role::Label, "label display rotulo etiqueta"),
    (Role::Id, "id key"),
    (Role::Name, "name nome nombre nom"),
    (Role::Ignore, "drop dropped loot of de do da del per por in em to kill"),
];

/// Words that give a header no role, and make it worth a question.
const HINTS: &[(Role, &str)] = &[
    (Role::Chance, "likelihood luck frequency freq"),
    (Role::Mode, "mode difficulty modo dificuldade dificultad difficulte modus schwierigkeit"),
    (
        Role::Condition,
        "condition conditions conditional cond require requires required requirement requirements prerequisite quest if when unless only needs condicao condicion bedingung requisito",
    ),
    (Role::NestedTable, "reference references ref subtable nested referencia referenz"),
    (Role::Rolls, "roll tries attempts"),
];
/// What a sheet often says of an item or a monster, with no bearing on what drops.
const HARMLESS: &str =
    "price value cost worth sell buy alch level lvl xp exp hp preco precio valor prix preis wert nivel niveau";

/// `--column ROLE=HEADER`. A `#` in the header stands for any number.
#[derive(Clone, Debug)]
pub(super) struct Mapping {
    pub role: Role,
    pub header: String,
}

impl Mapping {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let role = |name: &str| {
            let name = name.trim().replace('_', "-").to_lowercase();
            NAMES.iter().find(|(_, known)| *known == name).map(|(role, _)| *role)
        };
        let mapping = |role, header: &str| Self { role, header: header.to_owned() };
        let usual = text.split_once('=').and_then(|(name, header)| Some(mapping(role(name)?, header)));
        usual
            .or_else(|| text.rsplit_once('=').and_then(|(header, name)| Some(mapping(role(name)?, header))))
            .ok_or_else(|| {
                let roles: Vec<_> = NAMES.iter().map(|(_, name)| *name).collect();
                format!("write ROLE=HEADER, where ROLE is one of {}", roles.join(", "))
            })
    }

    pub(super) fn matches(&self, header: &str) -> bool {
        let squeezed = |text: &str| folded(text).split_whitespace().collect::<String>();
        [header, &pattern(header)].map(squeezed).contains(&squeezed(&self.header))
    }
}

impl Role {
    pub(super) fn name(self) -> &'static str {
        NAMES.iter().find(|(role, _)| *role == self).map_or("", |(_, name)| name)
    }
}

/// In lower case, without accents.
pub(super) fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfkd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase).collect()
}

/// The role, and whether a flag gave it.
pub(super) fn role_of(header: &str, mappings: &[Mapping]) -> Option<(Role, bool)> {
    let mapped = mappings.iter().rfind(|mapping| mapping.matches(header));
    mapped.map(|mapping| (mapping.role, true)).or_else(|| Some((recognise(header)?, false)))
}

/// A header counts only if every word of it outside brackets is known, so `min level` is no `min`.
fn recognise(header: &str) -> Option<Role> {
    const LONGEST: usize = 64;
    if header.len() > LONGEST {
        return None;
    }
    let header = folded(header);
    let (main, aside) = header.split_once(['(', '[']).unwrap_or((&header, ""));
    let words = |text| str::split(text, |c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let mut found = words(main).map(known_words).collect::<Option<Vec<_>>>()?.concat();
    // `Count (min)`.
    found.extend(words(aside).filter_map(known_words).flatten().filter(|role| matches!(role, Role::Min | Role::Max)));
    let has = |role| found.contains(&role);
    let numbered = main.contains(|c: char| c.is_ascii_digit());
    Some(match WORDS.iter().map(|(role, _)| *role).find(|role| has(*role)) {
        Some(Role::Min | Role::Max) if has(Role::Chance) || has(Role::Weight) || has(Role::Rolls) => return None,
        Some(Role::Chance) => Role::Chance,
        None | Some(Role::Ignore) if header.contains(['%', '‰']) || header.starts_with("1 in") => Role::Chance,
        _ if numbered => return None,
        Some(Role::Min) if has(Role::Max) => Role::Count,
        Some(Role::Table) if has(Role::Id) => Role::TableId,
        Some(Role::Table) if has(Role::Label) => Role::TableLabel,
        Some(Role::Item) if has(Role::Id) => Role::ItemId,
        Some(Role::Item) if has(Role::Label) => Role::ItemLabel,
        Some(Role::Ignore) if matches!(main.trim(), "drop" | "loot") => Role::Item,
        Some(Role::Ignore) | None => return None,
        Some(role) => role,
    })
}

/// The first number outside brackets, and the text on each side of it.
fn split_at_number(header: &str) -> Option<(&str, u32, &str)> {
    let start = header.split(['(', '[']).next()?.find(|c: char| c.is_ascii_digit())?;
    let (before, rest) = header.split_at(start);
    let (digits, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    Some((before, digits.parse().ok()?, after))
}

pub(super) fn number(header: &str) -> Option<u32> {
    split_at_number(header).map(|(_, number, _)| number)
}

/// `Drop#id` for `Drop1id`.
pub(super) fn pattern(header: &str) -> String {
    split_at_number(header).map_or_else(|| header.to_owned(), |(before, _, after)| format!("{before}#{after}"))
}

/// The role of `Item 2`, but for its number.
pub(super) fn numbered_role(header: &str) -> Option<Role> {
    split_at_number(header).and_then(|(before, _, after)| recognise(&format!("{before} {after}")))
}

/// The words of `enemyModDropChance`.
fn words_of(header: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, c) in std::iter::once(' ').chain(header.chars()).zip(header.chars()) {
        spaced.extend((before.is_lowercase() && c.is_uppercase()).then_some(' '));
        spaced.push(c);
    }
    folded(&spaced).split(|c: char| !c.is_alphabetic()).map(str::to_owned).collect()
}

/// The role that any word of a header speaks of, among those that bear on the odds.
pub(super) fn spoken_of(header: &str) -> Option<Role> {
    let words = words_of(header);
    let own = WORDS.iter().filter(|(role, _)| matches!(role, Role::Chance | Role::Weight | Role::Group | Role::Rolls));
    // `questrequired` and `hardmode` are run together, but a `pirate` is no rate.
    let is_in = |known: &str, word: &str| {
        word == known
            || ((known.len() > 5 || known == "mode") && word.ends_with(known))
            || (known.len() > 5 && word.starts_with(known))
    };
    let is_said = |known: &str| words.iter().any(|word| is_in(known, word));
    let found = own.chain(HINTS).find(|(_, known)| known.split(' ').any(is_said)).map(|(role, _)| *role);
    found.or(header.contains(['%', '‰']).then_some(Role::Chance))
}

pub(super) fn is_harmless(header: &str) -> bool {
    words_of(header).iter().any(|word| HARMLESS.split(' ').any(|known| known == word))
}

/// The known words that make up a word such as `mincount`.
fn known_words(word: &str) -> Option<Vec<Role>> {
    let all = || WORDS.iter().flat_map(|(role, words)| words.split(' ').map(move |known| (*role, known)));
    let exactly = |word: &str| all().find(|(_, known)| *known == word).map(|(role, _)| role);
    let pair = || all().find_map(|(first, known)| Some(vec![first, exactly(word.strip_prefix(known)?)?]));
    exactly(word).map(|role| vec![role]).or_else(pair)
}

/// How much a row looks like a header: the number of roles that it names.
pub(super) fn merit(row: &Row, mappings: &[Mapping]) -> usize {
    let mut roles: Vec<_> = row
        .cells
        .iter()
        .filter_map(|(_, cell)| {
            let text = cell.to_string();
            role_of(&text, mappings)
                .map(|(role, _)| role)
                .or_else(|| numbered_role(&text).filter(|role| *role == Role::Item))
        })
        .collect();
    roles.sort();
    roles.dedup();
    roles.len()
}

/// The header's position among the rows. Of two as good, the wider wins, as the other is a title.
pub(super) fn find(sheet: &Sheet, mappings: &[Mapping]) -> Option<usize> {
    let rank = |(index, row): (usize, &Row)| (merit(row, mappings), row.cells.len() > 1, usize::MAX - index);
    let best = sheet.rows.iter().take(SEARCHED_ROWS).enumerate().max_by_key(|&candidate| rank(candidate));
    best.filter(|&best| rank(best).0 > 0).map(|(index, _)| index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_are_known_by_all_their_words() {
        let cases = [
            ("MinCount", Some(Role::Min)),
            ("Qtd. Máx.", Some(Role::Max)),
            ("Count (min)", Some(Role::Min)),
            ("Min-Max", Some(Role::Count)),
            ("Drop %", Some(Role::Chance)),
            ("Chance per 10,000", Some(Role::Chance)),
            ("loot_table_id", Some(Role::TableId)),
            ("Nome do item", Some(Role::Item)),
            ("min level", None),
            ("max chance", None),
            ("Item 2", None),
            ("crit %", None),
        ];
        for (header, role) in cases {
            assert_eq!(recognise(header), role, "{header}");
        }
    }

    #[test]
    fn one_word_is_enough_to_bear_on_the_odds() {
        let cases = [
            ("bossKeyDropChance", Some(Role::Chance)),
            ("questrequired", Some(Role::Condition)),
            ("Hardmode", Some(Role::Mode)),
            ("Sub ref", Some(Role::NestedTable)),
            ("Pirate", None),
            ("Model", None),
            ("Price", None),
        ];
        for (header, role) in cases {
            assert_eq!(spoken_of(header), role, "{header}");
        }
    }
}
