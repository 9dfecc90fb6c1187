//! The command on whole games, on one core: its time, its memory, and how both grow.
//!
//! The games, the systems and the hard cases are read from `../shared`, if that is there.

#[path = "support/mod.rs"]
#[allow(dead_code)]
mod support;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use support::{is_wanted, repository};

/// What is in single quotes is one word.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let parts = line.split('\'').zip([false, true].into_iter().cycle());
    parts.flat_map(|(part, is_quoted)| part.split(move |it| it == ' ' && !is_quoted)).filter(|word| !word.is_empty())
}

/// Seconds and megabytes, the least of a few runs. Memory is 0 where the system does not say.
fn measure(folder: &Path, line: &str) -> [f64; 2] {
    let once = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lootc"));
        command.args(words(line)).current_dir(folder).env("RAYON_NUM_THREADS", "1");
        let (start, mut kilobytes) = (Instant::now(), 0.0);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            kilobytes = peak_kilobytes(child.id()).unwrap_or(kilobytes);
            std::thread::sleep(Duration::from_millis(1));
        }
        assert!(child.wait().unwrap().success(), "lootc {line}");
        [start.elapsed().as_secs_f64(), kilobytes * 1024.0 / 1e6]
    };
    let first = once();
    let others = (0..if first[0] < 2.0 { 2 } else { 0 }).map(|_| once());
    others.fold(first, |best, run| if run[0] < best[0] { run } else { best })
}

fn peak_kilobytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?.parse().ok()
}

fn report(folder: &Path, line: &str) {
    let [seconds, megabytes] = measure(folder, line);
    println!("  {seconds:6.2} s {megabytes:5.0} MB  {line}");
}

fn diablo2(scratch: &Path) {
    let Ok(rules) = std::fs::read_to_string(repository("../shared/diablo2/rules.loot")) else { return };
    std::fs::write(scratch.join("d2.loot"), &rules).unwrap();
    std::fs::write(scratch.join("edited.loot"), rules.replacen("3: i_r01", "4: i_r01", 1)).unwrap();
    for line in [
        "build d2.loot -o d2.lootb",
        "odds d2.loot mon/baalcrab_h players=8 mf=300 --item u_the_patriarch",
        "odds d2.loot mon/baalcrab_h players=8 mf=300",
        "odds d2.loot mon/baalcrab_h players=8 --item u_the_patriarch --sweep mf",
        "sources d2.loot u_the_patriarch players=8 mf=300",
        "diff d2.loot edited.loot",
    ] {
        report(scratch, line);
    }
    println!("  the table has {} bytes", scratch.join("d2.lootb").metadata().unwrap().len());
}

fn hard_cases(_: &Path) {
    let folder = repository("../shared/faults/scale");
    let Ok(entries) = std::fs::read_dir(&folder) else { return };
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names.iter().for_each(|name| report(&folder, &format!("build {name} -o -")));
    report(&folder, "odds flags-200.loot t --item k7");
    report(&folder, "odds affix-groups.loot rare --where item.g0>0");
}

fn azerothcore(scratch: &Path) {
    let data = repository("../shared/wow");
    if data.exists() {
        report(scratch, &format!("import wow '{}' -o wow --force", data.display()));
        report(scratch, "build wow -o wow.lootb");
    }
}

fn systems(_: &Path) {
    let folder = repository("../shared/systems");
    let holds = |tag, group| format!("item holds (#{tag} where item.group == {group})");
    let life = holds("prefix", "increased_life");
    let all = format!("{life} and {} and {}", holds("suffix", "fire_resistance"), holds("suffix", "cold_resistance"));
    let lines = [
        "until crafting.loot wolf 'steel x 30, key'",
        "until crafting.loot wolf 'steel x 30, hide x 30, herb x 25'",
        "until crafting.loot boss 'each #set'",
        "until crafting.loot bear gem --open",
        "solve crafting.loot set_rate --in 0%..100% 'Most have it in 50'",
        "until cards.loot plain_pack 'each #legendary'",
        "until cards.loot converting_pack 'each #legendary'",
        "until cards.loot protected_pack 'each #legendary'",
        "until banners.loot spring spring_hero",
        "until banners.loot spring 'spring_hero x 7'",
        "odds banners.loot spring --long-run --item #four",
        "odds banners.loot spring --long-run",
        "odds banners.loot spring --rolls 180 --item spring_hero --counts",
        "until box.loot box jackpot",
        "odds raid.loot raid_boss",
        "odds raid.loot vein",
        &format!("odds affixes.loot rare_ring --where '{life}'"),
        &format!("odds affixes.loot rare_ring --where '{all}'"),
        &format!("until affixes.loot rare_ring 'ring where {all}'"),
    ];
    lines.iter().filter(|_| folder.exists()).for_each(|line| report(&folder, line));
}

/// A log of items that each have a chance of their own, and an album that never repeats a card.
fn collections(scratch: &Path) {
    for count in [200, 2_000] {
        let items = String::from_iter((0..count).map(|item| format!("item i{item} #log\n")));
        let lines = String::from_iter((0..count).map(|item| format!("1/{}: i{item}\n", 50 + 7 * item)));
        let album = "state owned: set of #log\ntable album { 5%: distinct in owned { pick from #log } }";
        let file = format!("of_{count}.loot");
        std::fs::write(scratch.join(&file), format!("tag #log\n{items}table log {{\n{lines}}}\n{album}")).unwrap();
        ["log", "album"].iter().for_each(|table| report(scratch, &format!("until {file} {table} 'each #log'")));
    }
}

/// Mobs with lines of their own, which all call one table of gear.
fn mobs(count: usize, weight: usize) -> String {
    let mut text = "tag #gear, #mob\nproperty level: 1..100\ninput luck: 0..100 = 0\nitem gold, gem, key\n".to_owned();
    text.extend((0..200).map(|item| format!("item gear{item} #gear {{ level = {} }}\n", 1 + item / 2)));
    text += "table gear(level) { pick from #gear where item.level <= level }\n";
    text += &format!("private table rare {{ pick {{ {weight}: gem; 1: key }} }}\n");
    for mob in 0..count {
        let (gold, chance, level) = (1 + mob, 1 + mob % 23, 1 + mob % 100);
        text += &format!(
            "table mob{mob} #mob {{ gold x 1..{gold}; {chance}%: roll gear({level}); 1%: roll rare if luck > 9 }}\n"
        );
    }
    text + "assert chance of key from #mob <= 1%\n"
}

fn growth(scratch: &Path) {
    for line in [
        "check old.loot",
        "build old.loot -o -",
        "odds old.loot --item gem",
        "odds old.loot mob7",
        "diff old.loot new.loot",
    ] {
        let [few, many] = [1_000, 10_000].map(|count| {
            std::fs::write(scratch.join("old.loot"), mobs(count, 3)).unwrap();
            std::fs::write(scratch.join("new.loot"), mobs(count, 4)).unwrap();
            measure(scratch, line)
        });
        let [time, memory] = [0, 1].map(|at| many[at] / few[at]);
        println!(
            "  {:6.2} s {:5.0} MB  {line}: {time:.1} and {memory:.1} times those of 1,000 tables",
            many[0], many[1]
        );
    }
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    for (name, run) in [
        ("diablo2", diablo2 as fn(&Path)),
        ("azerothcore", azerothcore),
        ("systems", systems),
        ("collections", collections),
        ("hard cases", hard_cases),
        ("growth to 10,000 tables", growth),
    ] {
        if is_wanted(name) {
            println!("\n{name}");
            run(scratch.path());
        }
    }
}
