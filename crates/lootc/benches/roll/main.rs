//! `lootrt`, through its public API, beside the same drops written other ways.

mod chest;
mod conditions;
mod contest;
mod interpreter;
mod lapis;
mod mobs;
mod nested;
mod real;
#[path = "../support/mod.rs"]
mod support;
mod wide;

fn main() {
    let contests: [(&str, fn()); _] = [
        ("mobs", mobs::run::<false>),
        ("mobs with keys", mobs::run::<true>),
        ("chest", chest::run),
        ("nested", nested::run),
        ("lapis", lapis::run),
        ("wide", wide::run),
        ("leaves", conditions::leaves),
        ("looting", conditions::mob),
        ("gold", conditions::gold),
        ("pity", conditions::pity),
        ("catalogue", conditions::catalogue),
        ("real games", real::run),
    ];
    for (name, run) in contests.into_iter().filter(|(name, _)| support::is_wanted(name)) {
        println!("\n{name}");
        run();
    }
}
