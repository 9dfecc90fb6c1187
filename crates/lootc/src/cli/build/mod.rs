//! `lootc build`.

mod depfile;

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::bindings::{self, Language, Prefix};
use crate::diagnostic::tidy;
use crate::disk::{self, RuleSet, Written};
use crate::pipeline::{Analysis, Goal};
use crate::{Config, Optimise};

use crate::cli::console::Console;
use crate::cli::rules::{self, RulesArgs};
use crate::cli::watch::WatchArgs;
use crate::failure::{Failure, Fallible};
use crate::query::compiled;
use crate::text::words::count;

/// Check the rules, and compile them to the table that the game loads
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// Where to write the table, or `-` for stdout [default: `output` in loot.toml]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write constants for engine code, in rust, c or csharp, or the catalogue in json; may be repeated
    #[arg(long, value_name = "LANGUAGE=FILE", value_parser = emit)]
    emit: Vec<(Option<Language>, PathBuf)>,
    /// What starts each C macro, and names the C# class [default: loot]
    #[arg(long, value_name = "NAME", requires = "emit")]
    prefix: Option<Prefix>,
    /// Also write the list of files that were read, for Make, Ninja or CMake
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// What to optimise for, whatever loot.toml says
    #[arg(long, alias = "optimize", value_name = "AIM")]
    optimise: Option<Aim>,
    /// What to leave out of the table, besides what loot.toml says
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    strip: Vec<Strip>,
    #[command(flatten)]
    watch: WatchArgs,
}

const EXAMPLES: &str = "\
Examples:
  lootc build loot -o loot.lootb
  lootc build loot -o event.lootb --patch halloween.loot
  lootc build loot -o loot.lootb --emit c=loot.h --depfile loot.d
  lootc build loot -o small.lootb --optimise size --strip names,labels

A build that fails writes nothing, and a file whose contents would not change is not touched.";

const STDOUT: &str = "-";

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Aim {
    Speed,
    Size,
}

impl From<Aim> for Optimise {
    fn from(aim: Aim) -> Self {
        match aim {
            Aim::Speed => Self::Speed,
            Aim::Size => Self::Size,
        }
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Strip {
    Names,
    Labels,
    Catalogue,
}

/// No language is the catalogue.
fn emit(text: &str) -> Result<(Option<Language>, PathBuf), &'static str> {
    let (language, path) = text.split_once('=').filter(|(_, path)| !path.is_empty()).unwrap_or_default();
    match language {
        "rust" => Ok((Some(Language::Rust), path.into())),
        "c" => Ok((Some(Language::C), path.into())),
        "csharp" => Ok((Some(Language::CSharp), path.into())),
        "json" => Ok((None, path.into())),
        _ => Err("write rust=FILE, c=FILE (for C++ too), csharp=FILE or json=FILE"),
    }
}

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    args.watch.run(&args.rules, console, |console| args.build(console))
}

impl Args {
    fn build(&self, console: &mut Console) -> Fallible {
        let mut set = self.rules.find(console)?;
        self.adjust(&mut set.config);
        let table_path = self.output.as_ref().or(set.output.as_ref());
        let mut paths: Vec<_> = table_path.into_iter().chain(self.emit.iter().map(|(_, path)| path)).collect();
        let Some(&target) = paths.first() else {
            return Err(Failure::usage("there is nowhere to write the table")
                .help("add `-o loot.lootb`, or put `output = \"loot.lootb\"` in the folder's loot.toml"));
        };
        paths.extend(&self.depfile);
        check_destinations(&paths, &set)?;

        let analysis = rules::analyse(&set, Goal::Everything, console)?;
        let table = rules::table_bytes(&analysis)?;
        let mut contents = Vec::from_iter(table_path.map(|_| table.to_vec()));
        contents.extend(self.bindings(&analysis, table, console)?);
        if self.depfile.is_some() {
            contents.push(depfile::text(target, &set)?.into_bytes());
        }
        write(paths.into_iter().zip(contents).collect(), console)
    }

    fn adjust(&self, config: &mut Config) {
        config.optimise = self.optimise.map_or(config.optimise, Into::into);
        config.strip_names |= self.strip.contains(&Strip::Names);
        config.strip_labels |= self.strip.contains(&Strip::Labels);
        config.strip_catalogue |= self.strip.contains(&Strip::Catalogue);
    }

    fn bindings(&self, analysis: &Analysis, table: &[u8], console: &mut Console) -> Fallible<Vec<Vec<u8>>> {
        let prefix = self.prefix.clone().unwrap_or_default();
        let rules = compiled::open(table, &self.rules.path)?;
        let (mut sources, mut clashes) = (Vec::new(), Vec::new());
        for (language, _) in &self.emit {
            let source = match language {
                Some(language) => bindings::generate(&analysis.model, rules.capacities(), *language, &prefix),
                None => Ok(bindings::catalogue(&analysis.model, rules.fingerprint())),
            };
            match source {
                Ok(source) => sources.push(source.into_bytes()),
                Err(found) => clashes.extend(found),
            }
        }
        tidy(&mut clashes);
        // One new name mends a clash in every language.
        clashes.dedup_by_key(|clash| clash.primary.span);
        console.diagnostics(&clashes, &analysis.files);
        if clashes.is_empty() { Ok(sources) } else { Err(Failure::reported()) }
    }
}

/// Refuses an output that would replace the rules, be read as rules, or replace another output.
fn check_destinations(paths: &[&PathBuf], set: &RuleSet) -> Fallible {
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let sources: Vec<_> = set.files().map(real).collect();
    for (position, path) in paths.iter().enumerate() {
        if disk::is_source(path) || sources.contains(&real(path)) {
            let message = format!("{} is a name for rules, not for output", path.display());
            return Err(Failure::usage(message).help("a compiled table's name ends in `.lootb`"));
        }
        if paths[..position].iter().any(|earlier| real(earlier) == real(path)) {
            return Err(Failure::usage(format!("{} is named for two outputs", path.display())));
        }
    }
    Ok(())
}

fn write(outputs: Vec<(&PathBuf, Vec<u8>)>, console: &mut Console) -> Fallible {
    let (piped, files): (Vec<_>, Vec<_>) = outputs.into_iter().partition(|(path, _)| path.as_os_str() == STDOUT);
    for ((path, bytes), written) in files.iter().zip(disk::write_all(&files)?) {
        let (path, size) = (disk::shown(path), count(bytes.len(), "byte"));
        console.status(match written {
            Written::Changed => format!("wrote {path} ({size})"),
            Written::Unchanged => format!("{path} is up to date ({size})"),
        });
    }
    Ok(piped.iter().try_for_each(|(_, bytes)| console.write_all(bytes))?)
}
