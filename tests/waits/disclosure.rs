//! The long run as a page to publish.

use super::numbered;
use crate::support::Scratch;

fn banner() -> Scratch {
    let table = "tag #top, #rest, #plain\nitem hero \"The *Hero*\" #top\nstate dry: 0..2 = 0\n\
                 table t \"Spring\" { first { (if dry == 2 then 100% else 50%): { hero; set dry = 0 }\n\
                 { pick from #plain; set dry = min(2, dry + 1) } } }\n";
    Scratch::rules(&(table.to_owned() + &numbered("filler", 13, "#rest #plain")))
}

#[test]
fn the_page_has_base_and_true_rates_and_guarantees_by_label() {
    let page = banner().lootc("odds rules.loot --long-run --format markdown").succeeds().prints("## Spring\n");
    let row = page.stdout.lines().find(|line| line.starts_with("| The \\*Hero\\*")).unwrap();
    assert_eq!(row.split('|').map(str::trim).collect::<Vec<_>>()[2..7], ["top", "50.000%", "57.143%", "1.75", "3"]);
    assert!(
        page.stdout.contains("at least one comes in every 3 rolls") && !page.stdout.contains("dry"),
        "{}",
        page.stdout
    );
}

#[test]
fn rounded_rows_that_exclude_one_another_add_up() {
    let sheet = banner().lootc("odds rules.loot --long-run --format csv").succeeds().stdout;
    let rows: Vec<Vec<_>> = sheet.lines().map(|line| line.split(',').collect()).collect();
    for column in ["base_percent", "true_percent"] {
        let column = rows[0].iter().position(|heading| *heading == column).unwrap();
        let sum = |names: &[&str]| -> u32 {
            let named = rows.iter().filter(|row| names.iter().any(|name| row[2].starts_with(name)));
            named.map(|row| row[column].replace('.', "").parse::<u32>().unwrap()).sum()
        };
        assert_eq!(
            [sum(&["hero", "filler"]), sum(&["#top", "#rest"]), sum(&["filler"])],
            [100_000, 100_000, sum(&["#rest"])]
        );
    }
}
