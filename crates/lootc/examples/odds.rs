use lootc::query::OddsQuestion;

fn main() -> Result<(), lootc::Error> {
    let rules = lootc::Build::new("rules/mining").rules()?;
    let odds = rules.odds(&OddsQuestion::new("diamond_ore").with("fortune", 3))?;
    for row in odds.rows() {
        println!("{} {}: {}, {} on average", row.case, row.name, row.chance.percent(), row.mean);
    }
    Ok(())
}
