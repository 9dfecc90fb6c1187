//! `lootc import`. The packs and sheets here are written for these tests.

mod forms;
mod generated;
mod oracle;
mod packs;
mod questions;
mod semantics;
mod sheets;
mod vanilla;
mod versions;
mod workbooks;
mod wow;

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::support::{Run, Scratch};

/// A pack in the folder `pack`. Each path is under `data/`, without `.json`.
fn pack(files: &[(&str, Value)]) -> Scratch {
    let scratch = Scratch::with(&[("pack/pack.mcmeta", r#"{"pack": {"pack_format": 61}}"#)]);
    for (path, value) in files {
        scratch.write(&format!("pack/data/{path}.json"), value.to_string());
    }
    scratch
}

/// A table of one pool that is rolled once.
fn table(entries: Value) -> Value {
    json!({ "pools": [{ "rolls": 1, "entries": entries }] })
}

fn item(name: &str) -> Value {
    json!({ "type": "minecraft:item", "name": name })
}

/// An object with more fields.
fn with(mut object: Value, fields: Value) -> Value {
    object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    object
}

fn sheet(text: &str) -> Scratch {
    Scratch::with(&[("drops.csv", text)])
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in files {
        zip.start_file(*name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Imports into `out`, and checks that the rules are formatted and draw no warning.
#[track_caller]
fn import(scratch: &Scratch, arguments: &str) -> Run {
    let run = scratch.lootc(&format!("import {arguments} -o out --force")).succeeds();
    scratch.lootc("check out --deny-warnings").succeeds();
    scratch.lootc("fmt --check out").succeeds();
    run
}

/// Checks that the import fails and leaves nothing behind.
#[track_caller]
fn refused(scratch: &Scratch, arguments: &str) -> Run {
    let run = scratch.lootc(&format!("import {arguments} -o refused")).exits(1);
    assert!(!scratch.path("refused").exists());
    run
}

/// What a table in `out` drops, in order of name: `coal 1/2 3/2, gem 1 1`, each a chance and a mean.
#[track_caller]
fn odds(scratch: &Scratch, table_and_inputs: &str) -> String {
    let json = scratch.lootc(&format!("odds out {table_and_inputs} --json")).succeeds().json();
    let text = |item: &Value, key: &str| item[key].as_str().unwrap().to_owned();
    let items = json["tables"][0]["items"].as_array().unwrap().iter();
    let mut rows: Vec<_> = items.map(|item| ["item", "chance", "mean"].map(|key| text(item, key)).join(" ")).collect();
    rows.sort();
    rows.join(", ")
}

/// Each table's items, by name, from `odds --json`.
fn by_table(odds: &Value) -> BTreeMap<&str, BTreeMap<&str, &Value>> {
    let mut tables = BTreeMap::new();
    for table in odds["tables"].as_array().unwrap() {
        let items = table["items"].as_array().unwrap().iter().map(|item| (item["item"].as_str().unwrap(), item));
        tables.insert(table["table"].as_str().unwrap(), items.collect());
    }
    tables
}

/// `3/4` or `2`, of any length.
fn float(fraction: &str) -> f64 {
    fraction.parse::<lootc::internals::Number>().unwrap().to_f64().value()
}
