//! Prints the constants of `awkward.loot`, to be compared with `expected.txt`.

// The compiler takes this only for a whole crate.
#![allow(mixed_script_confusables)]

include!(env!("BINDINGS"));

fn line<T: ToString>(values: &[T], gap: &str) {
    println!("{}", values.iter().map(T::to_string).collect::<Vec<_>>().join(gap));
}

fn main() {
    use item::{
        _10_GOLD, CLASS, ITEM, MYMOD_RUBY, POCAO, SELF, SWORD, SWORD_PLUS_1, TO_STRING, U1F48E, ЗЕЛЬЕ, 宝石
    };
    line(&[POCAO, MYMOD_RUBY, _10_GOLD, SWORD_PLUS_1, SWORD, ITEM, CLASS, TO_STRING, 宝石, ЗЕЛЬЕ, U1F48E, SELF], " ");
    line(&[variant::self_::SUPER, variant::self_::SELF, variant::variant::VARIANT, variant::i64::INT], " ");
    line(&[property::GROSSE, property::ICONE], " ");
    line(&[table::BLOCKS_ACAI, input::A_B_C, input::TYPE, state::STATIC, state::HAS_GOT], "|");
    line(&[capacity::INPUTS, capacity::STATE, capacity::DROPS, capacity::PROPERTIES, capacity::TOTALS], " ");
}
