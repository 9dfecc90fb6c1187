//! The rules with every name resolved and every type checked.
//!
//! Formulas, bands and what is rolled inside `with` are already put in place, and `pick from` has a
//! row for each item, so what is left is a small core that the later stages walk. Apart from its
//! spans, and the numbers of its locals, a model does not depend on the order of files or declarations.

mod assertion;
mod declarations;
mod eval;
mod expr;
mod goal;
mod line;
mod reads;
mod table;

pub use assertion::*;
pub use declarations::*;
pub use eval::*;
pub use expr::*;
pub use goal::*;
pub use line::*;
pub use reads::*;
pub use table::*;

pub use crate::syntax::ast::{Comparison, Measure};

macro_rules! model {
    ($($(#[$doc:meta])* $field:ident: [$thing:ty; $id:ident],)*) => {
        #[derive(Clone, Debug, Default)]
        pub struct Model {
            $($(#[$doc])* pub $field: Vec<$thing>,)*
            pub requires: Vec<Require>,
            pub assertions: Vec<Assertion>,
            /// The properties of type `text`, in order of name. No rule can read them.
            pub text_properties: Vec<About>,
            /// The names of all private tables, also of those that are only put in place.
            pub private_names: Vec<std::sync::Arc<str>>,
            /// The `rarity` property, if the rules declare it.
            pub rarity: Option<PropertyId>,
            /// Some declaration had an error and is missing, so an absence proves nothing.
            pub damaged: bool,
        }
        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
            pub struct $id(pub u32);

            impl $id {
                pub fn index(self) -> usize {
                    self.0 as usize
                }
            }

            impl std::ops::Index<$id> for Model {
                type Output = $thing;

                fn index(&self, id: $id) -> &$thing {
                    &self.$field[id.index()]
                }
            }

            impl Model {
                pub fn $field(&self) -> impl Iterator<Item = ($id, &$thing)> {
                    (0..).map($id).zip(&self.$field)
                }
            }
        )*
    };
}

model! {
    /// In order of name.
    enums: [Enum; EnumId],
    /// In order of name.
    tags: [Tag; TagId],
    /// The built-in `id` and `active`, then the rest in order of name.
    properties: [Property; PropertyId],
    /// In order of the id that the engine sees.
    items: [Item; ItemId],
    /// In order of name.
    inputs: [Slot; InputId],
    /// In order of name.
    states: [Slot; StateId],
    /// The state variables that are sets, in order of name.
    sets: [Set; SetId],
    /// Those of [`TableOrigin::Declared`] in order of name, and then the shared ones.
    tables: [Table; TableId],
    /// Every `let`, every parameter of a shared table, and every other argument that is not a constant.
    locals: [Local; LocalId],
}

impl PropertyId {
    pub const ID: Self = Self(0);
    pub const ACTIVE: Self = Self(1);
}

impl ItemId {
    /// The item that a value of type [`Type::Item`] stands for.
    pub fn from_value(value: &crate::number::Number) -> Self {
        Self(crate::number::whole(value).unwrap_or_default() as u32)
    }
}

impl Model {
    pub fn public_tables(&self) -> impl Iterator<Item = (TableId, &Table)> {
        self.tables().filter(|(_, table)| table.public)
    }

    /// Finds no shared table, since several of those may have one name.
    pub fn table_named(&self, name: &str) -> Option<TableId> {
        let declared = &self.tables[..self.tables.partition_point(|table| !table.is_shared())];
        let found = declared.binary_search_by(|table| (*table.about.name).cmp(name));
        found.ok().map(|index| TableId(index as u32))
    }

    pub fn item_named(&self, name: &str) -> Option<ItemId> {
        self.items().find(|(_, item)| &*item.about.name == name).map(|(id, _)| id)
    }

    pub fn set_named(&self, name: &str) -> Option<SetId> {
        self.sets().find(|(_, set)| &*set.about.name == name).map(|(id, _)| id)
    }

    /// The input or state variable of that name.
    pub fn variable_named(&self, name: &str) -> Option<Variable> {
        let find = |slots: &[Slot]| slots.iter().position(|slot| &*slot.about.name == name).map(|index| index as u32);
        let input = find(&self.inputs).map(InputId).map(Variable::Input);
        input.or_else(|| find(&self.states).map(StateId).map(Variable::State))
    }

    /// The declaration of an input or a state variable.
    pub fn slot(&self, variable: Variable) -> Option<&Slot> {
        match variable {
            Variable::Input(id) => Some(&self[id]),
            Variable::State(id) => Some(&self[id]),
            Variable::Local(_) => None,
        }
    }

    pub fn variable_name(&self, variable: Variable) -> &str {
        match variable {
            Variable::Input(id) => &self[id].about.name,
            Variable::State(id) => &self[id].about.name,
            Variable::Local(id) => &self[id].name,
        }
    }

    pub fn variable_type(&self, variable: Variable) -> Type {
        match variable {
            Variable::Input(id) => self[id].domain.ty,
            Variable::State(id) => self[id].domain.ty,
            Variable::Local(id) => self[id].ty,
        }
    }

    /// A value as a designer would type it.
    pub fn show(&self, value: &crate::number::Number, ty: Type) -> String {
        use crate::number::whole;
        use crate::text::number::show;
        use crate::text::number::show_chance;
        let index = whole(value).and_then(|index| usize::try_from(index).ok());
        let name = match ty {
            Type::Bool => return (!value.is_zero()).to_string(),
            Type::Number(NumberKind::Percentage) => return show_chance(value),
            Type::Number(NumberKind::Fraction) => return value.to_string(),
            Type::Number(NumberKind::Plain) => None,
            Type::Enum(id) => index.and_then(|index| self[id].variants.get(index)).map(|variant| &variant.about),
            Type::Item => index.and_then(|index| self.items.get(index)).map(|item| &item.about),
        };
        name.map_or_else(|| show(value), |about| about.name.to_string())
    }
}
