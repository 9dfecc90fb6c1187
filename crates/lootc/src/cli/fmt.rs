//! `lootc fmt`.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::disk;
use crate::format::format;
use crate::limits::FILE_BYTES;
use crate::source::{File, Files};
use crate::syntax::{Encoding, decode};

use crate::cli::console::Console;
use crate::failure::{Failure, Fallible};
use crate::text::words::count;

/// Lay out rules in the standard way
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// `.loot` files, or folders of them; `-` formats stdin to stdout
    #[arg(required = true, value_name = "RULES")]
    paths: Vec<PathBuf>,
    /// Change nothing: list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

const EXAMPLES: &str = "\
Examples:
  lootc fmt loot
  lootc fmt loot --check

A file with syntax errors is left as it is. Each file keeps its encoding and its kind of line end.";

const STDIN: &str = "-";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Found {
    Tidy,
    Untidy,
    Broken,
}

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let mut paths = Vec::new();
    for path in &args.paths {
        paths.extend(if path == Path::new(STDIN) { vec![path.clone()] } else { disk::loot_files(path)? });
    }
    let found = paths.iter().map(|path| format_file(path, args.check, console)).collect::<Fallible<Vec<_>>>()?;
    let [tidy, untidy, broken] =
        [Found::Tidy, Found::Untidy, Found::Broken].map(|kind| found.iter().filter(|&&file| file == kind).count());
    if broken > 0 {
        return Err(Failure::failed(format!("left {} alone, because of the errors above", count(broken, "file"))));
    }
    if args.check && untidy > 0 {
        return Err(Failure::failed(format!("{} would change", count(untidy, "file")))
            .help("run `lootc fmt` without `--check`"));
    }
    if paths != [Path::new(STDIN)] {
        console.status(format_args!("{} changed, {tidy} already tidy", count(untidy, "file")));
    }
    Ok(())
}

fn format_file(path: &Path, check: bool, console: &mut Console) -> Fallible<Found> {
    let is_stdin = path == Path::new(STDIN);
    let bytes = if is_stdin { read_stdin()? } else { disk::read(path, FILE_BYTES)? };
    let mut files = Files::default();
    let (text, unreadable) = decode(files.next_id(), &bytes);
    let formatted = unreadable.map_or_else(|| format(files.next_id(), &text), |mistake| Err(vec![mistake]));
    let formatted = match formatted.map(|text| Encoding::of(&bytes).encode(&text)) {
        Ok(formatted) => formatted,
        Err(mistakes) => {
            files.push(File { path: disk::shown(path), text: text.into(), layer: 0 });
            console.diagnostics(&mistakes, &files);
            return Ok(Found::Broken);
        }
    };
    let changes = formatted != bytes;
    if is_stdin && !check {
        console.write_all(&formatted)?;
    } else if changes {
        if !check {
            disk::write(path, &formatted)?;
        }
        writeln!(console, "{}", disk::shown(path))?;
    }
    Ok(if changes { Found::Untidy } else { Found::Tidy })
}

/// One byte past the limit is enough for `decode` to refuse it.
fn read_stdin() -> Fallible<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = io::stdin().take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| Failure::usage(format!("cannot read stdin: {error}")))?;
    Ok(bytes)
}
