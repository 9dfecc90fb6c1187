//! Mends clap's advice where it would mislead.

use clap::error::{ContextKind, ContextValue, Error, ErrorKind};

/// To `--level 12`, clap suggests `-- --level`, where `level=12` is what works.
pub(super) fn with_better_tip(mut error: Error) -> Error {
    let text = |kind| error.get(kind).map(ContextValue::to_string);
    if error.kind() == ErrorKind::UnknownArgument
        && error.get(ContextKind::SuggestedArg).is_none()
        && text(ContextKind::Usage).is_some_and(|usage| usage.contains("NAME=VALUE"))
        && let Some(name) = text(ContextKind::InvalidArg).as_deref().and_then(|flag| flag.strip_prefix("--"))
    {
        let tip = format!("to set an input, write '{name}=VALUE', with no dashes");
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}
