//! `lootc import sheet`: what could change the odds is asked about, and each answer imports it rightly.

use lootc::import::{self, SheetOptions, Source};

use super::{import, odds, refused, sheet};
use crate::support::Scratch;

/// The flags that the help gives for the answers with these labels, all from one run.
#[track_caller]
fn flags_for(scratch: &Scratch, given: &str, labels: &[&str]) -> String {
    let stderr = refused(scratch, &format!("sheet drops.csv {given}")).stderr;
    let flags = |label: &&str| {
        let (before, _) =
            stderr.split_once(&format!(" ({label})")).unwrap_or_else(|| panic!("no `{label}` in {stderr}"));
        let start = ["say so: ", "), ", ") or "].iter().filter_map(|mark| Some(before.rfind(mark)? + mark.len())).max();
        before[start.unwrap()..].to_owned()
    };
    format!("sheet drops.csv {given} {}", labels.iter().map(flags).collect::<Vec<_>>().join(" "))
}

#[track_caller]
fn answer(scratch: &Scratch, labels: &[&str]) {
    import(scratch, &flags_for(scratch, "", labels));
}

#[test]
fn names_that_differ_in_underscores_are_asked_about() {
    let scratch = sheet("mob,item,chance\nrat,Dirk,10%\nrat,Dirk_,20%\nrat,Fur__Hat,1%\nrat,Fur Hat,2%\n");
    answer(&scratch, &["several"]);
    assert_eq!(odds(&scratch, "rat"), "dirk 1/10 1/10, dirk_ 1/5 1/5, fur__hat 1/100 1/100, fur_hat 1/50 1/50");
    answer(&scratch, &["one thing"]);
    assert_eq!(odds(&scratch, "rat"), "dirk 7/25 3/10, fur_hat 149/5000 3/100");
}

#[test]
fn case_merges_names_with_a_note_unless_they_are_exact() {
    let scratch = sheet("mob,item,chance\nrat,Orb,10%\nbat,ORB,20%\n");
    import(&scratch, "sheet drops.csv").says("`ORB` as `Orb`").says("1 item");
    import(&scratch, "sheet drops.csv --spellings exact");
    assert_eq!(odds(&scratch, "bat"), "orb_2 1/5 1/5");
}

#[test]
fn a_chance_for_the_whole_table_gates_its_rows() {
    let scratch = sheet("boss,bossRelicRate,item,chance\nhydra,20,fang,40\nhydra,,scale,10\nimp,50,horn,100\n");
    answer(&scratch, &["the chance of the whole table", "in percent"]);
    assert_eq!(odds(&scratch, "hydra"), "fang 2/25 2/25, scale 1/50 1/50");
    assert_eq!(odds(&scratch, "imp"), "horn 1/2 1/2");
    // One draw decides for both rows: a fifth of 1 - 0.6 × 0.9.
    scratch.write("out/check.loot", "assert chance of items from hydra == 9.2%\n");
    scratch.lootc("check out").succeeds();
}

#[test]
fn two_columns_of_chances_offer_the_table_chance() {
    let scratch = sheet("mob,Mob chance,item,Item chance\nelk,10%,hide,50%\n");
    answer(&scratch, &["`Mob chance` is the chance of the whole table"]);
    assert_eq!(odds(&scratch, "elk"), "hide 1/20 1/20");
}

#[test]
fn a_column_is_asked_about_for_its_cells_or_its_header_and_a_price_is_not() {
    for (header, cell) in
        [("Bonus", "5%"), ("Bonus", "1/3"), ("Bonus", "0.25"), ("Hardmode", "yes"), ("RefId", "9"), ("", "5%")]
    {
        refused(&sheet(&format!("mob,item,chance,count,{header}\nelk,hide,50%,1,{cell}\n")), "sheet drops.csv")
            .says("does it bear on the odds?");
    }
    for price in ["12", "0.5"] {
        let scratch = sheet(&format!("mob,item,chance,Price,Model\nelk,hide,50%,{price},elk.glb\n"));
        import(&scratch, "sheet drops.csv").says("left out, as no part of a drop: `Price` and `Model`");
    }
}

#[test]
fn an_item_named_like_a_table_is_asked_about() {
    let scratch = sheet("table,item,weight\nfox,No Loot,1\nfox,Herbs,1\nherbs,Sage,3\nherbs,Mint,1\n");
    import(&scratch, &flags_for(&scratch, "", &["the row rolls that table"])).says("`No Loot` is taken to mean");
    assert_eq!(odds(&scratch, "fox"), "mint 1/8 1/8, sage 3/8 3/8");
    answer(&scratch, &["it is an item"]);
    assert_eq!(odds(&scratch, "fox"), "herbs 1/2 1/2");

    let block = sheet("table,item,chance\nsand,sand,100%\n");
    import(&block, "sheet drops.csv");
    assert_eq!(odds(&block, "sand"), "sand 1 1");
}

#[test]
fn a_column_names_the_nested_table_by_id_or_marks_the_item_as_one() {
    let scratch = sheet("table id,item id,subtable,chance,count\n1,0,2,50%,2\n2,7,0,10%,1\n");
    answer(&scratch, &["a table that the row rolls"]);
    assert_eq!(odds(&scratch, "table_1"), "item_7 19/200 1/10");
    scratch.write("drops.csv", "table,item,nested,chance\nfox,herbs,yes,50%\nherbs,sage,no,10%\n");
    answer(&scratch, &["a table that the row rolls"]);
    assert_eq!(odds(&scratch, "fox"), "sage 1/20 1/20");
}

#[test]
fn a_zero_in_a_group_is_never_or_a_share_of_the_rest() {
    let scratch = sheet("table,item,chance,pool\nurn,ash,40%,a\nurn,bead,0%,a\nurn,coin,0,a\nurn,dust,0,a\n");
    answer(&scratch, &["they do", "an equal share of the rest"]);
    assert_eq!(odds(&scratch, "urn"), "ash 2/5 2/5, bead 1/5 1/5, coin 1/5 1/5, dust 1/5 1/5");
    scratch.lootc(&format!("import {} -o out --force", flags_for(&scratch, "", &["they do", "never"]))).succeeds();
    assert_eq!(odds(&scratch, "urn"), "ash 2/5 2/5");
}

#[test]
fn a_group_past_certainty_is_clipped_or_rescaled() {
    let scratch = sheet("table,item,chance,group\nurn,ash,75%,1\nurn,bead,50%,1\n");
    answer(&scratch, &["they do", "cut the last rows short"]);
    assert_eq!(odds(&scratch, "urn"), "ash 3/4 3/4, bead 1/4 1/4");
    answer(&scratch, &["they do", "shrink every row in proportion"]);
    assert_eq!(odds(&scratch, "urn"), "ash 3/5 3/5, bead 2/5 2/5");
}

#[test]
fn chances_that_nearly_make_a_whole_draw_a_warning() {
    let scratch = sheet("table,item,chance\ndie,pip,100%\ndie,a,16.6%\ndie,b,16.7%\ndie,c,66.6%\n");
    let plain = |flags: &str| scratch.lootc(&format!("import sheet drops.csv -o plain --force {flags}")).succeeds();
    plain("").says("warning: the chances of `die` add up to about 100%").says("--one-pick");
    import(&scratch, "sheet drops.csv --one-pick").says("fall just short");
    scratch.write("out/check.loot", "assert mean of items from die == 1.9990\nassert max of items from die == 2\n");
    scratch.lootc("check out").succeeds();
    std::fs::remove_file(scratch.path("out/check.loot")).unwrap();
    import(&scratch, "sheet drops.csv --one-pick --group-total rescale");
    assert_eq!(odds(&scratch, "die"), "a 166/999 166/999, b 167/999 167/999, c 2/3 2/3, pip 1 1");

    scratch.write("drops.csv", "table,item,chance\ndie,a,50.5%\ndie,b,48.5%\n");
    assert!(!plain("").stderr.contains("warning"));
}

#[test]
fn a_name_that_comes_again_with_the_same_drops_is_asked_about() {
    let scratch = sheet("mob,item,rate\nOoze,goo,2000\nCrow,quill,100\nOoze,goo,5000\n");
    answer(&scratch, &["several of one name", "per 10,000"]);
    assert_eq!([odds(&scratch, "ooze"), odds(&scratch, "ooze_2")], ["goo 1/5 1/5", "goo 1/2 1/2"]);
    answer(&scratch, &["one, with all those rows", "per 10,000"]);
    assert_eq!(odds(&scratch, "ooze"), "goo 3/5 7/10");

    scratch.write("drops.csv", "mob,item,chance\nOoze,goo,20%\nCrow,goo,1%\nOoze,quill,5%\n");
    import(&scratch, "sheet drops.csv").says("rows that stand apart under one name make one table");
}

#[test]
fn a_bare_id_may_tell_namesakes_apart() {
    let scratch = sheet("id,mob,item,chance\n4,Ooze,goo,20%\n4,Ooze,eye,1%\n5,Ooze,core,50%\n");
    answer(&scratch, &["it is the table's id"]);
    assert_eq!(odds(&scratch, "ooze_5"), "core 1/2 1/2");
}

#[test]
fn a_condition_becomes_an_input() {
    let scratch = sheet("mob,item,chance,group,Quest only\nboar,tusk,30%,1,yes\nboar,ham,20%,1,no\nboar,map,10%,,x\n");
    answer(&scratch, &["they do", "a condition that the engine sets"]);
    assert_eq!(odds(&scratch, "boar"), "ham 1/5 1/5");
    assert_eq!(odds(&scratch, "boar quest_only=true"), "ham 1/5 1/5, map 1/10 1/10, tusk 3/10 3/10");
}

#[test]
fn shares_add_up_mode_by_mode() {
    let scratch = sheet(
        "boss,item,chance,group,Difficulty\nlich,dust,40%,1,\nlich,rod,60%,1,Normal\nlich,staff,50%,1,\"Heroic, Mythic\"\nlich,mount,1%,,Mythic\n",
    );
    import(&scratch, "sheet drops.csv --column group=group --column mode=Difficulty");
    assert_eq!(odds(&scratch, "lich"), "dust 2/5 2/5, rod 3/5 3/5");
    assert_eq!(odds(&scratch, "lich difficulty=mythic"), "dust 2/5 2/5, mount 1/100 1/100, staff 1/2 1/2");
}

#[test]
fn a_row_that_is_switched_off_does_not_drop() {
    let scratch = sheet("mob,item,chance,enabled\nelk,hide,50%,yes\nelk,hide,25%,no\n");
    import(&scratch, "sheet drops.csv").says("row 3 is switched off");
    assert_eq!(odds(&scratch, "elk"), "hide 1/2 1/2");
}

#[test]
fn repeated_columns_are_all_read() {
    for (text, flags) in [
        ("Mob,Item 1,Chance 1,Qty 1,Item 2,Chance 2,Qty 2,Item 3,Chance 3\nelk,hide,50%,2,horn,10%,,0,0\n", ""),
        ("Mob,Item,Rate,Count,Item,Rate,Count\nelk,hide,50%,2,horn,10%,1\n", ""),
        ("Mob,Item2,Item1,Odds1,Odds2,Count1\nelk,horn,hide,50%,10%,2\n", ""),
        (
            "Mob,D1,D1p,D1n,D2,D2p,D2n\nelk,hide,50%,2,horn,10%,1\n",
            "--column item=D# --column chance=D#p --column count=D#n",
        ),
    ] {
        let scratch = sheet(text);
        import(&scratch, &format!("sheet drops.csv {flags}")).says("a row holds up to");
        assert_eq!(odds(&scratch, "elk"), "hide 1/2 1, horn 1/10 1/10", "{text}");
    }
}

#[test]
fn a_wiki_table_is_drops() {
    let scratch = sheet("Item,Quantity,Rarity,Price\nAsh,1,Always,3\nRune,4-6 (noted),3 × 1/2,20\nCape,1,~1/40,900\n");
    import(&scratch, "sheet drops.csv").says("`~1/40` in row 4").says("`(noted)`");
    assert_eq!(odds(&scratch, "drops"), "ash 1 1, cape 1/40 1/40, rune 7/8 15/2");
}

#[test]
fn errors_and_unknown_counts_name_their_cells() {
    let errors = ["#ÜBERLAUF!", "#N/B", "#¡VALOR!", "Err:522", "Loading…", "#CALC!"];
    let rows: String = errors.iter().map(|error| format!("elk,{error},1,5%,\n")).collect();
    let scratch = sheet(&format!(
        "mob,item,count,weight,group\n{rows}elk,hide,N/A,1,\nelk,hide,1,1,#REF!\nelk,=B2,1,1,\nelk,nothing,n/a,1,\n"
    ));
    let run = refused(&scratch, "sheet drops.csv")
        .says("row 8, column C: `N/A` is not a count")
        .says("row 9, column E: `#REF!` is a formula's error")
        .says("row 10, column B: the formula `=B2` has never been calculated")
        .says("because of 9 errors");
    errors.iter().zip(2..).fold(run, |run, (error, row)| run.says(&format!("row {row}, column B: `{error}`")));
}

#[test]
fn a_legacy_encoding_is_named_and_can_be_given() {
    let scratch = sheet("");
    scratch.write("drops.csv", encoding_rs::WINDOWS_1251.encode("mob;item;chance\nМедведь;Шкура;25%\n").0);
    import(&scratch, "sheet drops.csv").says("read as windows-1251");
    assert_eq!(odds(&scratch, "медведь"), "шкура 1/4 1/4");
    scratch.write(
        "drops.csv",
        "mob;item;chance\n熊;皮;25%\n".encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>(),
    );
    refused(&scratch, "sheet drops.csv").says("--encoding");
    import(&scratch, "sheet drops.csv --encoding utf-16be");
    assert_eq!(odds(&scratch, "熊"), "皮 1/4 1/4");
}

#[test]
fn a_front_end_answers_every_question_from_one_refusal() {
    let text = "mob\titem\trate\tgroup\tneeds key\nOoze\tOrb_\t0\t1\t\nVault\tOrb\t5\t\tyes\nOoze\tOrb_\t5\t1\t\nOoze\tVault\t5\t\t\n";
    let pasted = [Source { name: "pasted", bytes: text.as_bytes() }];
    let mut options = SheetOptions::default();
    let refusal = import::sheets(&pasted, &options).unwrap_err();
    assert_eq!(refusal.problems().len(), 7, "{refusal}");
    for problem in refusal.problems() {
        let answer = problem.answers.iter().find(|answer| answer.label == "in percent").unwrap_or(&problem.answers[0]);
        answer.settings.iter().for_each(|(option, value)| options.set(option, value).unwrap());
    }
    let imported = import::sheets(&pasted, &options).unwrap();
    assert_eq!((imported.tables, imported.items), (2, 1));
}
