//! A line that says what a long question is busy with.

use std::fmt::Write;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::cli::console::Console;
use crate::query::Rules;

/// Work that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(700);

/// Asks a question. The line shows only on a terminal, and is wiped before the answer.
pub(super) fn showing<T>(rules: Rules, console: &Console, ask: impl FnOnce(&Rules) -> T) -> T {
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    let style = ProgressStyle::with_template("{news}").ok().filter(|_| console.is_chatty() && !bar.is_hidden());
    let Some(style) = style else { return ask(&rules) };
    let news = Arc::new(Mutex::new(String::new()));
    let latest = news.clone();
    bar.set_style(style.with_key("news", move |state: &ProgressState, out: &mut dyn Write| {
        if let Some(news) = latest.lock().ok().filter(|_| state.elapsed() > PATIENCE) {
            let _ = write!(out, "{news} ({} s)", state.elapsed().as_secs());
        }
    }));
    bar.enable_steady_tick(PATIENCE / 4);
    ask(&rules.watched(move |progress| {
        let done = progress.done.map(|done| format!(": {:.0}%", 100.0 * done)).unwrap_or_default();
        news.lock().into_iter().for_each(|mut news| *news = format!("{}{done}", progress.task));
    }))
}
