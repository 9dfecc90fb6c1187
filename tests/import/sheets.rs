//! `lootc import sheet`, on text files.

use super::{import, odds, refused, sheet};
use crate::support::Scratch;

/// Table, item, least, most and chance in percent.
pub const MOBS: &str = "\
wolf copper 4 14 100, wolf health_potion 1 1 8, wolf mana_potion 1 1 4,
bear copper 15 40 100, bear steel 1 3 25, bear health_potion 1 1 12,
gunslinger copper 10 28 100, gunslinger steel 1 3 25, gunslinger moonshadow_stone 1 2 12, gunslinger stamina_potion 1 1 8,
tiger copper 8 22 100, tiger quintessence 1 2 20, tiger mana_potion 1 1 8,
mage copper 15 35 100, mage blackheart_stone 1 2 20, mage anima_stone 1 2 20, mage mana_potion 1 1 12,
owlbear copper 25 60 100, owlbear platinum 1 3 25, owlbear exorcism_bauble 1 2 15, owlbear greater_health_potion 1 1 10,
archer copper 10 28 100, archer illuminating_fragment 1 2 20, archer steel 1 2 20, archer stamina_potion 1 1 8,
boss copper 200 500 100, boss darksteel 5 12 50, boss glittering_powder 1 1 5, boss greater_health_potion 1 2 35,
boss greater_mana_potion 1 1 25, crab copper 3 10 100, crab health_potion 1 1 8,
king_crab copper 12 30 100, king_crab steel 1 2 15, king_crab health_potion 1 1 12";

const MOBS_AS_RULES: &str = "
item copper, steel, moonshadow_stone, quintessence, blackheart_stone, anima_stone, platinum, exorcism_bauble
item illuminating_fragment, darksteel, glittering_powder
item health_potion, mana_potion, stamina_potion, greater_health_potion, greater_mana_potion
table wolf { copper x 4..14; 8%: health_potion; 4%: mana_potion }
table bear { copper x 15..40; 25%: steel x 1..3; 12%: health_potion }
table gunslinger { copper x 10..28; 25%: steel x 1..3; 12%: moonshadow_stone x 1..2; 8%: stamina_potion }
table tiger { copper x 8..22; 20%: quintessence x 1..2; 8%: mana_potion }
table mage { copper x 15..35; 20%: blackheart_stone x 1..2; 20%: anima_stone x 1..2; 12%: mana_potion }
table owlbear { copper x 25..60; 25%: platinum x 1..3; 15%: exorcism_bauble x 1..2; 10%: greater_health_potion }
table archer { copper x 10..28; 20%: illuminating_fragment x 1..2; 20%: steel x 1..2; 8%: stamina_potion }
table boss {
  copper x 200..500; 50%: darksteel x 5..12; 5%: glittering_powder
  35%: greater_health_potion x 1..2; 25%: greater_mana_potion
}
table crab { copper x 3..10; 8%: health_potion }
table king_crab { copper x 12..30; 15%: steel x 1..2; 12%: health_potion }
";

pub fn mob_rows() -> impl Iterator<Item = [&'static str; 5]> {
    MOBS.split(',').map(|row| row.split_whitespace().collect::<Vec<_>>().try_into().unwrap())
}

#[track_caller]
pub fn assert_out_is_the_mobs(scratch: &Scratch) {
    scratch.write("mobs.loot", MOBS_AS_RULES);
    scratch.lootc("diff mobs.loot out --exit-code").succeeds();
    scratch.write("mobs.loot", MOBS_AS_RULES.replace("35%", "36%"));
    scratch.lootc("diff mobs.loot out --exit-code").exits(1);
}

#[test]
fn the_ten_mobs_come_in_from_a_brazilian_csv() {
    let mut text = "Tabela de espólios;;;\r\n;;;\r\nMonstro;Item;Quantidade;Chance\r\n".to_owned();
    for [table, item, least, most, percent] in mob_rows() {
        let count = if least == most { least.to_owned() } else { format!("{least}–{most}") };
        text += &format!("{};{};{count};{percent},00%\r\n", table.to_uppercase(), item.replace('_', " "));
    }
    let scratch = Scratch::with(&[]);
    scratch.write("mobs.csv", encoding_rs::WINDOWS_1252.encode(&text).0);
    import(&scratch, "sheet mobs.csv");
    assert_out_is_the_mobs(&scratch);
}

#[test]
fn any_separator_and_encoding_give_the_same_rules() {
    let text =
        "\u{feff}Table,Item,Chance,Min,Max\nLobo Grande,Poção de Vida,1 in 512,1,3\n\nlobo grande,\"Aço\",0.5%,2,\n";
    let utf_16 = text.replace(',', "\t").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let stated = format!("sep=;\n{}", text[3..].replace(',', ";").replace('.', ","));
    for bytes in [Vec::from(text), utf_16, stated.into(), text.replace('\n', "\r").replace(',', ", ").into()] {
        let scratch = Scratch::with(&[]);
        scratch.write("drops.txt", bytes);
        import(&scratch, "sheet drops.txt");
        assert_eq!(odds(&scratch, "lobo_grande"), "aço 1/200 1/100, poção_de_vida 1/512 1/256");
        assert!(scratch.text("out/items.loot").contains("item poção_de_vida \"Poção de Vida\""));
    }
}

#[test]
fn a_bare_chance_gets_one_question() {
    let scratch = sheet("mob,item,rate\nwolf,fang,0.5\nwolf,pelt,1\n");
    refused(&scratch, "sheet drops.csv")
        .says("row 2, column C: is the chance `0.5`")
        .says("--chance-scale")
        .says("because of 1 error");
    for (scale, expected) in [
        ("fraction", "fang 1/2 1/2, pelt 1 1"),
        ("percent", "fang 1/200 1/200, pelt 1/100 1/100"),
        ("10000", "fang 1/20000 1/20000, pelt 1/10000 1/10000"),
    ] {
        import(&scratch, &format!("sheet drops.csv --chance-scale {scale}"));
        assert_eq!(odds(&scratch, "wolf"), expected);
    }
}

#[test]
fn a_thousand_or_one_is_asked_unless_the_sheet_shows_its_mark() {
    let scratch = sheet("table;item;chance;count\nt;gold;50%;1.000\n");
    refused(&scratch, "sheet drops.csv").says("--decimal");
    import(&scratch, "sheet drops.csv --decimal comma");
    assert_eq!(odds(&scratch, "t"), "gold 1/2 500");
    scratch.write("drops.csv", "table;item;chance;count\nt;gold;12,5%;1.000\n");
    import(&scratch, "sheet drops.csv");
    assert_eq!(odds(&scratch, "t"), "gold 1/8 125");
}

#[test]
fn weights_make_picks_and_tables_roll_tables() {
    let scratch = sheet(
        "table,item,weight,chance,rolls,group\nchest,gem,1.1250,,2,\n,nothing,3.3750,,,\n,,,,,\n,key,1,,,keys\n,never,0,,,keys\nboss,roll chest,,50%,,\nTotal,,5.5,,,\n",
    );
    scratch.lootc("import sheet drops.csv -o out").succeeds().says("take the one above").says("row 8 is not a drop");
    assert_eq!(odds(&scratch, "chest"), "gem 7/16 1/2, key 1 1");
    assert_eq!(odds(&scratch, "boss"), "gem 7/32 1/4, key 1/2 1/2");
}

#[test]
fn grouped_chances_exclude_one_another_only_if_the_flag_says_so() {
    let scratch = sheet("table,item,chance,group\nt,a,30%,1\nt,b,20%,1\nt,a,50%,0\n");
    refused(&scratch, "sheet drops.csv").says("exclude one another?");
    import(&scratch, "sheet drops.csv --column group=group");
    assert_eq!(odds(&scratch, "t"), "a 13/20 4/5, b 1/5 1/5");
    assert!(scratch.text("out/tables.loot").contains("rest: nothing"));
}

#[test]
fn unusual_headers_are_asked_about_and_mapped() {
    let scratch = sheet("Beast,Item,Luck,Pile\nwolf,fang,25%,3\n");
    refused(&scratch, "sheet drops.csv").says("--column 'table=Beast'").says("--column 'chance=Luck'");
    refused(&scratch, "sheet drops.csv --column chance=luck").says("no column is known to hold the tables");
    refused(&scratch, "sheet drops.csv --column chance=luck --column table=Beast").says("does `Pile` hold the counts?");
    scratch.lootc("import sheet drops.csv -o out --column table=Beest").exits(2).says("did you mean `Beast`?");
    import(&scratch, "sheet drops.csv --column chance=luck --column table=Beast --column count=Pile");
    assert_eq!(odds(&scratch, "wolf"), "fang 1/4 3/4");
}

#[test]
fn database_rows_join_a_catalogue_by_id() {
    let scratch = Scratch::with(&[
        (
            "drops.tsv",
            "id\tmonster_id\titem_id\tchance_per_10000\tmin_count\tmax_count\n1\t7\t20\t2500\t1\tNULL\n2\t7\t21\t1\t2\t4\n3\t7\t22\t5000\t1\t1\n",
        ),
        (
            "items.csv",
            "id,name,rarity,tags,value,slot,description\n20,Sword +1,Rare,\"blade, loot\",30,hand,Sharp\n21,Sword -1,Common,blade,-2,hand,\n22,Sword -1,Common,,0,back,\n",
        ),
    ]);
    scratch.lootc("import sheet drops.tsv items.csv -o out").succeeds();
    assert_eq!(odds(&scratch, "table_7"), "sword_+1 1/4 1/4, sword_-1_21 1/10000 3/10000, sword_-1_22 1/2 1/2");
    let items = scratch.text("out/items.loot");
    assert!(items.contains("rarity { common, rare }"), "{items}");
    assert!(
        items.contains(
            "/// Sharp\nitem `sword_+1` \"Sword +1\" #blade #loot { id = 20, rarity = rare, value = 30, slot = hand }"
        ),
        "{items}"
    );
}

#[test]
fn drops_find_items_by_label_and_slips_are_pointed_out() {
    let scratch = Scratch::with(&[
        ("items.csv", "name,label\nsteel,Aço\ncopper,Cobre\n"),
        ("drops.csv", "table,item,chance\nt,AÇO,10%\nt,coper,20%\n"),
    ]);
    scratch.lootc("import sheet drops.csv items.csv -o out").succeeds().says("`coper` (is it `copper`?)");
    assert_eq!(odds(&scratch, "t"), "coper 1/5 1/5, steel 1/10 1/10");
}

#[test]
fn any_text_stays_text() {
    let scratch = sheet(
        "table,item,chance,note\nif,\"a \"\"b\"\" `c` \\\",10%,\"two\nlines }\"\nif,item,1%,\nif,+++,2%,\nif,9 Lives,3%,\nif,mymod:ruby,4%,\n",
    );
    import(&scratch, "sheet drops.csv");
    assert_eq!(
        odds(&scratch, "if"),
        "+++ 1/50 1/50, 9_lives 3/100 3/100, a_b_c 1/10 1/10, item 1/100 1/100, mymod:ruby 1/25 1/25"
    );
}

#[test]
fn every_bad_cell_is_named_in_one_run() {
    let scratch = sheet(
        "table,item,chance,count\nt,a,5%,14-Apr\n\nt,b,120%,1\nt,c,,1\nt,d,often,3-1\nt,e,0,5%,1\nt,,5%,1\nt,#REF!,5%,1\nt,roll t,5%,1\n",
    );
    refused(&scratch, "sheet drops.csv")
        .says("row 2, column D: `14-Apr` is a date")
        .says("row 4, column C: `120%` is a chance of more than 100%")
        .says("row 5: this row has neither a chance nor a weight")
        .says("`often` is not a chance")
        .says("`3-1` makes a range that runs backwards")
        .says("row 7, column E: `1` lies beyond the header's 4 columns")
        .says("row 8: this row has no item")
        .says("`#REF!` is a formula's error")
        .says("in a cycle: t → t")
        .says("because of 9 errors");
}

#[test]
fn files_that_are_no_sheets_are_refused() {
    for (text, reason) in [
        ("", "this is empty"),
        ("a,b\n1,2\n", "no row is a header"),
        ("table,item,chance\nt,\"a,5%\nt,b,5%\n", "row 2: a quotation mark"),
        ("\u{1}\u{2}\0\0", "neither text nor"),
    ] {
        refused(&sheet(text), "sheet drops.csv").says(reason);
    }
}

#[test]
fn one_name_typed_several_ways_is_one_name() {
    let scratch = sheet("table,item,chance\nBig Bear,a,10%\nbig_bear.,b,10%\nＢＩＧ  bear ,c,10%\nbig-bear,a,10%\n");
    import(&scratch, "sheet drops.csv").says("`Big Bear` and `big-bear` differ only in punctuation");
    assert_eq!(odds(&scratch, "big_bear"), "a 1/10 1/10, b 1/10 1/10, c 1/10 1/10");
}
