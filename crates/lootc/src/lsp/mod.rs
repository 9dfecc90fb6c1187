//! `lootc lsp`, the language server.
//!
//! The main thread only keeps the open texts and resolves names. Proofs, assertions and odds each
//! have a thread, so that none of them holds up typing, or another.

mod colours;
mod completion;
mod diagnostics;
mod figures;
mod fixes;
mod hints;
mod hover;
mod navigation;
mod places;
mod positions;
mod project;
mod rename;
mod requests;
mod revision;
mod server;
mod shares;
mod symbols;
mod uri;
mod wire;
mod worker;
mod workspace;

use crate::cli::console::Console;
use crate::failure::{Failure, Fallible};

/// Serve editors: mistakes, odds and completion as you type
#[derive(clap::Args)]
#[command(after_help = "Example, as an editor's command for `.loot` files:\n  lootc lsp\n\n\
    The editor starts it, and speaks the Language Server Protocol on stdin and stdout.")]
pub(crate) struct Args {
    /// Some editors pass this. There is no other transport.
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(crate) fn run(_args: &Args, _console: &mut Console) -> Fallible {
    match server::Server::start().serve() {
        server::Ending::Orderly => Ok(()),
        server::Ending::Abrupt => Err(Failure::failed("the editor left without asking the server to shut down")),
    }
}
