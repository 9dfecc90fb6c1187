//! The instruction set: one opcode byte, then the operands in order.

use super::cases::Pair;
use super::data::{Linear, Operator, Slot, Times, Words};
use super::wire::{Field, take};

/// The length of the longest instruction. At least this many bytes follow the code.
pub const WINDOW: usize = 33;
/// The last opcode of format 1.
pub const LAST_OF_FORMAT_1: u8 = 0x3b;
/// The most instructions that a roll may run without the interpreter.
pub const MOST_STRAIGHT: usize = 32;

/// The bytes that hold the instruction at `at`. This one bounds check serves any operands.
#[inline(always)]
pub fn window(bytes: &[u8], at: usize) -> Option<&[u8; WINDOW]> {
    bytes.get(at..)?.first_chunk()
}

/// Decodes the instruction at `$next`, moves past it and runs its arm, or returns `None`.
macro_rules! dispatch {
    ($bytes:ident, $next:ident; $($name:ident $operands:tt => $arm:expr,)*) => {{
        use $crate::format::instruction::{each, window};
        let window = window($bytes, $next)?;
        match window[0] {
            $(each::$name::OPCODE => {
                let each::$name $operands = each::$name::take(window, &mut $next)?;
                $arm
            })*
            _ => return None,
        }
    }};
}
pub(crate) use dispatch;

/// The `length` four-byte entries at `at`, which it moves past.
#[inline(always)]
pub fn take_list<'a>(bytes: &'a [u8], at: &mut usize, length: usize) -> Option<&'a [[u8; 4]]> {
    let list = bytes.get(*at..)?.as_chunks().0.get(..length)?;
    *at += size_of_val(list);
    Some(list)
}

/// All that lies from the list of items at `at` on. It moves past the list.
#[inline(always)]
pub fn take_items<'a>(bytes: &'a [u8], at: &mut usize, items: u8) -> Option<&'a [u8]> {
    let rest = bytes.get(*at..)?;
    *at += usize::from(items) * u32::SIZE;
    Some(rest)
}

/// What the operands of an instruction stand for. In a file they are numbers; the compiler has
/// its own, until it has placed them.
pub trait Operands {
    /// A register that is read.
    type In: Copy;
    /// A register that is written.
    type Out: Copy;
    /// A register that is read, then written.
    type InOut: Copy;
    /// Where to jump: in a file, the distance from the start of this instruction.
    type Label: Copy;
    /// In a file, a file offset in the data section.
    type Data: Copy;
    /// In a file, a file offset in the code section.
    type Routine: Copy;
}

/// Operands as they are in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoded;

impl Operands for Encoded {
    type In = u8;
    type Out = u8;
    type InOut = u8;
    type Label = i32;
    type Data = u32;
    type Routine = u32;
}

/// Turns one kind of operands into another.
pub trait MapOperands<A: Operands, B: Operands> {
    fn read(&mut self, register: A::In) -> B::In;
    fn write(&mut self, register: A::Out) -> B::Out;
    fn update(&mut self, register: A::InOut) -> B::InOut;
    fn label(&mut self, label: A::Label) -> B::Label;
    fn data(&mut self, data: A::Data) -> B::Data;
    fn routine(&mut self, routine: A::Routine) -> B::Routine;
}

#[rustfmt::skip]
macro_rules! operand {
    (type $operands:ty, read) => { <$operands as Operands>::In };
    (type $operands:ty, write) => { <$operands as Operands>::Out };
    (type $operands:ty, update) => { <$operands as Operands>::InOut };
    (type $operands:ty, label) => { <$operands as Operands>::Label };
    (type $operands:ty, data) => { <$operands as Operands>::Data };
    (type $operands:ty, routine) => { <$operands as Operands>::Routine };
    (type $operands:ty, [$plain:ty]) => { $plain };
    (map $map:ident, $value:ident, [$plain:ty]) => { $value };
    (map $map:ident, $value:ident, $kind:ident) => { $map.$kind($value) };
}

macro_rules! instructions {
    ($($(#[$doc:meta])* $opcode:literal $name:ident { $($field:ident: $kind:tt),* },)*) => {
        pub enum Instruction<O: Operands = Encoded> {
            $($(#[$doc])* $name { $($field: operand!(type O, $kind)),* },)*
        }

        /// Each instruction as a type of its own, so that `dispatch!` branches only once.
        pub mod each {
            use super::*;
            $(
                pub struct $name { $(pub $field: operand!(type Encoded, $kind)),* }

                impl $name {
                    pub const OPCODE: u8 = $opcode;

                    #[inline(always)]
                    pub fn take(window: &[u8; WINDOW], at: &mut usize) -> Option<Self> {
                        *at += 1 $(+ <operand!(type Encoded, $kind)>::SIZE)*;
                        let _operands = &mut &window[1..];
                        Some(Self { $($field: take(_operands)?),* })
                    }
                }
            )*
        }

        impl<A: Operands> Instruction<A> {
            pub fn map<B: Operands>(self, map: &mut impl MapOperands<A, B>) -> Instruction<B> {
                match self {
                    $(Self::$name { $($field),* } => Instruction::$name { $($field: operand!(map map, $field, $kind)),* },)*
                }
            }
        }

        impl core::fmt::Display for Instruction {
            fn fmt(&self, out: &mut core::fmt::Formatter) -> core::fmt::Result {
                match self {
                    $(Self::$name { $($field),* } => {
                        out.write_str(stringify!($name))?;
                        $(write!(out, " {}={:?}", stringify!($field), $field)?;)*
                    })*
                }
                Ok(())
            }
        }

        impl Instruction {
            /// Each opcode, with its name and its operands' names and sizes.
            pub const SET: &[(u8, &str, &[(&str, usize)])] =
                &[$(($opcode, stringify!($name), &[$((stringify!($field), <operand!(type Encoded, $kind)>::SIZE)),*])),*];

            /// The instruction at `at`, which it moves past.
            #[inline(always)]
            pub fn take(bytes: &[u8], at: &mut usize) -> Option<Self> {
                let window = window(bytes, *at)?;
                Some(match window[0] {
                    $($opcode => {
                        let each::$name { $($field),* } = each::$name::take(window, at)?;
                        Self::$name { $($field),* }
                    })*
                    _ => return None,
                })
            }

            pub fn write(&self, out: &mut impl Extend<u8>) {
                match self {
                    $(Self::$name { $($field),* } => {
                        out.extend([$opcode]);
                        $($field.write(out);)*
                    })*
                }
            }
        }
    };
}

instructions! {
    /// Stands where the compiler proved that no roll comes.
    0x00 Fault {},
    0x01 End {},
    /// Refuses the roll: the inputs break that `require`.
    0x02 Refuse { require: [u16] },
    /// Refuses the roll unless that input is set.
    0x03 Need { input: [u16] },

    0x04 Constant { to: write, value: [i32] },
    0x05 LongConstant { to: write, value: [i64] },
    0x06 Input { to: write, input: [u16] },
    0x07 ScaledInput { to: write, input: [u16], scale: [i32], offset: [i32] },
    /// The position of an enum input's variant.
    0x08 VariantInput { to: write, input: [u16] },
    0x09 State { to: write, state: [u16] },
    0x0a SetState { state: [u16], value: read },

    /// `a * scale + offset`.
    0x0b Scale { to: write, a: read, scale: [i32], offset: [i32] },
    0x0c Add { to: write, a: read, b: read },
    0x0d Subtract { to: write, a: read, b: read },
    0x0e Multiply { to: write, a: read, b: read },
    /// Rounds down.
    0x0f Divide { to: write, a: read, b: read },
    /// `a - b * floor(a / b)`.
    0x10 Modulo { to: write, a: read, b: read },
    0x11 Min { to: write, a: read, b: read },
    0x12 Max { to: write, a: read, b: read },
    0x13 Less { to: write, a: read, b: read },
    0x14 Equal { to: write, a: read, b: read },
    /// `floor(a * b / c)`, with a 128-bit product.
    0x15 MultiplyDivide { to: write, a: read, b: read, c: read },
    /// -1, 0 or 1 as `a * b` is below, at or above `c * d`, with 128-bit products.
    0x16 CompareProducts { to: write, a: read, b: read, c: read, d: read },
    0x17 Lookup { to: write, index: read, values: data },
    0x18 SetBit { bits: update, bit: [u8] },

    0x19 Jump { target: label },
    0x1a JumpIfZero { a: read, target: label },
    0x1b JumpIfNotZero { a: read, target: label },
    0x1c JumpIfLess { a: read, than: [i32], target: label },
    0x1d JumpIfAtLeast { a: read, than: [i32], target: label },
    0x1e JumpIfBit { bits: read, bit: [u8], target: label },
    /// Jumps by the `index`th of the `cases` labels that follow.
    0x1f Switch { index: read, cases: [u32] },
    /// Takes `amount` from `left`, and jumps if that leaves less than 0.
    0x20 Spend { left: update, amount: read, target: label },
    /// Takes 1 from `left`, and jumps if that leaves less than 0.
    0x21 CountDown { left: update, target: label },
    /// Keeps the offset of the next instruction in `link`.
    0x22 Call { link: write, routine: routine },
    0x23 Return { link: read },

    /// From 0 to `sides - 1`.
    0x24 Draw { to: write, sides: read },
    /// From `least` to `least + span - 1`.
    0x25 Range { to: write, least: [i32], span: [u32] },
    0x26 Binomial { to: write, tries: read, wins: read, sides: read },
    /// The column that a bare alias table gives.
    0x27 Choose { to: write, alias: data },
    /// Goes on `wins` times in `sides`, and otherwise jumps.
    0x28 Chance { wins: read, sides: read, target: label },
    0x29 FixedChance { wins: [u32], sides: [u32], target: label },
    0x2a LongChance { chance: data, target: label },

    0x2b DropOne { item: [u32] },
    0x2c DropRange { item: [u32], least: [u16], span: [u16] },
    0x2d DropCount { item: [u32], count: read },
    /// For code that tables share, each with its own items. The item is the register's low 32 bits.
    0x2e DropOneHeld { item: read },
    0x2f DropCountHeld { item: read, count: read },
    /// `DropRange`, `wins` times in `sides`.
    0x30 DropChance { item: [u32], least: [u16], span: [u16], wins: [u16], sides: [u16] },
    0x31 DropIf { item: [u32], least: [u16], span: [u16], wins: read, sides: [u32] },
    /// `DropIf`, with `first * second` wins.
    0x32 DropByInputs { slot: [Slot], first: [Linear], second: [Linear], sides: [u32] },
    /// One pick from an alias table of slots.
    0x33 Pick { alias: data },
    /// The same, from one of bundles.
    0x34 PickWide { alias: data },
    0x35 Picks { alias: data, times: [Times] },
    0x36 PicksWide { alias: data, times: [Times] },
    /// Rolls the inputs' die and ends the roll. If they have none, or one is not set, the code goes on.
    0x37 Faces { by: [Pair], cases: [u8], faces: data },
    /// Jumps by that one of the `classes` labels that follow which the map gives for the inputs.
    /// If it gives none, or an input is not set or is no variant, the code goes on.
    0x38 Cases { map: data, classes: [u8] },
    /// Gives the last drop a property.
    0x39 Attach { property: [u32], value: read },
    /// The number of drops so far.
    0x3a CountDrops { to: write },
    /// Discards all drops after the first `most`.
    0x3b Keep { most: read },

    /// Rounds down. `by` is above 0.
    0x3c DivideBy { to: write, a: read, by: [u32] },
    0x3d AtLeast { to: write, a: read, least: [i32] },
    0x3e AtMost { to: write, a: read, most: [i32] },
    /// How many values of an ascending lookup are at most `key`.
    0x3f Rank { to: write, key: read, values: data },
    /// A key's value in a dictionary, or else `-1 - key`.
    0x40 Find { to: write, key: read, dictionary: data },
    /// Jumps by that one of the `cases` labels that follow which a bare alias table gives.
    0x41 Branch { alias: data, cases: [u32] },
    /// A row from `first` up to `end`, by weights whose running totals are in a lookup.
    0x42 Among { to: write, first: read, end: read, totals: data },
    /// Drops the item with that index in a lookup.
    0x43 DropListed { index: read, items: data },

    /// The class of the inputs and state. This and the next three refuse the roll as their map says.
    0x44 Class { to: write, map: data },
    /// A pick from the class's alias table of slots, whose items are among the `items` that follow.
    0x45 PickBy { map: data, items: [u8] },
    0x46 PickWideBy { map: data, items: [u8] },
    0x47 PickSettingBy { map: data, first: [u16], second: [u16], items: [u8] },
    /// Drops `least` plus a number below `span`.
    0x48 DropBetween { item: [u32], least: [Linear], span: [Linear] },
    /// `DropIf`, with sides that vary too.
    0x49 DropByRatio { slot: [Slot], wins: [Linear], sides: [Linear] },

    /// Whether a set holds the member at that position. None is at a position below 0.
    0x4a InSet { to: write, set: [Words], member: read },
    0x4b AddToSet { set: [Words], member: read },
    0x4c SetSize { to: write, set: [Words] },
    0x4d EmptySet { set: [Words] },
    /// Whether `Find` gives `class` for a drop at one of the positions `from..until`.
    0x4e Made { to: write, class: read, from: read, until: read, classes: data },
    /// The same, for a part from entry `from` on.
    0x4f PartMade { to: write, class: read, from: read, classes: data },
    /// The number of entries so far: properties and parts.
    0x50 CountEntries { to: write },
    0x51 AddPart { item: read, count: read },
    0x52 AttachToPart { property: [u32], value: read },
    /// Moves `cursor` back to the entry of one of the last drop's parts, or jumps if there is none.
    0x53 PreviousPart { cursor: update, item: write, target: label },
    /// A property of the part at that entry, or `otherwise` if it was not rolled.
    0x54 PartProperty { to: write, part: read, property: [u32], otherwise: read },

    /// These work on the stack of long fractions.
    0x55 Push { top: read, bottom: read },
    0x56 PushLong { fraction: data },
    0x57 Combine { operator: [Operator] },
    0x58 Raise { exponent: read },
    0x59 PopSign { to: write },
    0x5a PopFloor { to: write },
    /// Rounds up as often as the fraction says.
    0x5b PopRounded { to: write },
    /// Jumps unless the chance passes.
    0x5c PopChance { target: label },
    /// Adds a weight to the total below it, and jumps unless it wins its share of the new total.
    0x5d PopWeight { target: label },

    /// Drops the item of one row, of the stretch that the class has.
    0x5e DropAmongBy { map: data, rows: data },
}

impl<O: Operands> Clone for Instruction<O> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<O: Operands> Copy for Instruction<O> {}

impl<O: Operands> Instruction<O> {
    /// How many four-byte entries follow it.
    #[inline(always)]
    pub fn list_length(&self) -> usize {
        match self {
            Self::Switch { cases, .. } | Self::Branch { cases, .. } => *cases as usize,
            Self::PickBy { items, .. } | Self::PickWideBy { items, .. } | Self::PickSettingBy { items, .. } => {
                usize::from(*items)
            }
            Self::Cases { classes, .. } => usize::from(*classes),
            _ => 0,
        }
    }

    /// Whether those entries are items, and not labels.
    pub fn lists_items(&self) -> bool {
        matches!(self, Self::PickBy { .. } | Self::PickWideBy { .. } | Self::PickSettingBy { .. })
    }

    /// Whether it reads no register, and leads to the next instruction.
    pub fn is_straight(&self) -> bool {
        matches!(
            self,
            Self::Need { .. }
                | Self::DropOne { .. }
                | Self::DropRange { .. }
                | Self::DropChance { .. }
                | Self::DropByInputs { .. }
                | Self::Pick { .. }
                | Self::PickWide { .. }
                | Self::Picks { .. }
                | Self::PicksWide { .. }
                | Self::Class { .. }
                | Self::DropBetween { .. }
                | Self::DropByRatio { .. }
                | Self::DropAmongBy { .. }
        ) || self.lists_items()
    }
}
