//! `lootrt`, through its public API, beside the same drops written other ways.

mod chest;
mod contest;
mod interpreter;
mod lapis;
mod mobs;
mod nested;
#[path = "../support/mod.rs"]
mod support;
mod wide;

fn main() {
    let contests: [(&str, fn()); 6] = [
        ("mobs", mobs::run::<false>),
        ("mobs with keys", mobs::run::<true>),
        ("chest", chest::run),
        ("nested", nested::run),
        ("lapis", lapis::run),
        ("wide", wide::run),
    ];
    for (name, run) in contests.into_iter().filter(|(name, _)| support::is_wanted(name)) {
        println!("\n{name}");
        run();
    }
}
