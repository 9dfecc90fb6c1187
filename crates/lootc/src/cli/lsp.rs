//! `lootc lsp`.

use super::console::Console;
use crate::failure::{Failure, Fallible};
use crate::lsp::server;

/// Serve editors: mistakes, odds and completion as you type
#[derive(clap::Args)]
#[command(after_help = "Example, as an editor's command for `.loot` files:\n  lootc lsp\n\n\
    The editor starts it, and speaks the Language Server Protocol on stdin and stdout.")]
pub(super) struct Args {
    /// Some editors pass this. There is no other transport.
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(super) fn run(_args: &Args, _console: &mut Console) -> Fallible {
    match server::Server::start().serve() {
        server::Ending::Orderly => Ok(()),
        server::Ending::Abrupt => Err(Failure::failed("the editor left without asking the server to shut down")),
    }
}
