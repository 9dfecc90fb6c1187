//! The answers that an import is given.

use encoding_rs::Encoding;

use super::amounts::Scale;
use super::figure::DecimalMark;
use super::header::Mapping;
use crate::text::words::joined;

/// What the flags of `lootc import sheet` say.
#[derive(Clone, Debug, Default)]
pub struct SheetOptions {
    pub(super) columns: Vec<Mapping>,
    pub(super) chance_scale: Option<Scale>,
    pub(super) decimal: Option<DecimalMark>,
    pub(super) tabs: Vec<String>,
    pub(super) encoding: Option<&'static Encoding>,
    pub(super) skips_hidden: bool,
    pub(super) is_one_pick: bool,
    pub(super) zero_in_group: Option<Zero>,
    pub(super) group_total: Option<Fit>,
    pub(super) table_as_item: Option<TableAsItem>,
    pub(super) repeated_tables: Option<Repeats>,
    pub(super) spellings: Option<Spellings>,
}

/// What a chance of 0 means in a group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Zero {
    Never,
    Share,
}

/// What becomes of a group whose chances miss 100%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fit {
    Clip,
    Rescale,
}

/// What a table's name means in the column of items.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TableAsItem {
    Roll,
    Item,
}

/// What it means that a table's name heads several runs of rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Repeats {
    Merge,
    Apart,
}

/// Which spellings are one name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Spellings {
    /// Stray underscores make no difference.
    Merge,
    /// They do, though case does not, nor a space for an underscore.
    Apart,
    Exact,
}

impl SheetOptions {
    /// Does what the flag `--option value` does; a flag that takes no value is given an empty one.
    /// The error says what the value should be.
    pub fn set(&mut self, option: &str, value: &str) -> Result<(), String> {
        match option {
            "column" => self.columns.push(Mapping::parse(value)?),
            "chance-scale" => self.chance_scale = Some(Scale::parse(value)?),
            "decimal" => self.decimal = one_of(value, &[("comma", DecimalMark::Comma), ("point", DecimalMark::Point)])?,
            "sheet" => self.tabs.push(value.to_owned()),
            "encoding" => {
                let unknown = "write a name such as utf-8, utf-16le, windows-1252, windows-1251, shift_jis or gbk";
                self.encoding = Some(Encoding::for_label_no_replacement(value.as_bytes()).ok_or(unknown)?);
            }
            "skip-hidden" if value.is_empty() => self.skips_hidden = true,
            "one-pick" if value.is_empty() => self.is_one_pick = true,
            "zero-in-group" => self.zero_in_group = one_of(value, &[("never", Zero::Never), ("share", Zero::Share)])?,
            "group-total" => self.group_total = one_of(value, &[("clip", Fit::Clip), ("rescale", Fit::Rescale)])?,
            "table-as-item" => {
                self.table_as_item = one_of(value, &[("roll", TableAsItem::Roll), ("item", TableAsItem::Item)])?;
            }
            "repeated-tables" => {
                self.repeated_tables = one_of(value, &[("merge", Repeats::Merge), ("apart", Repeats::Apart)])?;
            }
            "spellings" => {
                let choices = [("merge", Spellings::Merge), ("apart", Spellings::Apart), ("exact", Spellings::Exact)];
                self.spellings = one_of(value, &choices)?;
            }
            _ => return Err(format!("there is no option `{option}` that takes `{value}`")),
        }
        Ok(())
    }
}

fn one_of<T: Copy>(value: &str, choices: &[(&str, T)]) -> Result<Option<T>, String> {
    let chosen = choices.iter().find(|(name, _)| *name == value).map(|(_, choice)| Some(*choice));
    chosen.ok_or_else(|| format!("write {}", joined(&choices.iter().map(|(name, _)| *name).collect::<Vec<_>>(), "or")))
}
