//! Where there is no file system, every address stands for itself.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;

pub(super) fn to_path(uri: &Uri) -> PathBuf {
    uri.0.clone().into()
}

pub(super) fn from_path(path: &Path) -> Uri {
    path.to_string_lossy().into_owned().into()
}
