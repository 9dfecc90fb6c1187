//! `file:` addresses, and the paths that they stand for.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use url::Url;

/// An address that is not a file's, such as an unsaved buffer's, stands for itself as a relative path.
pub(super) fn to_path(uri: &Uri) -> PathBuf {
    let file = Url::parse(&uri.0).ok().filter(|url| url.scheme() == "file");
    file.and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| uri.0.clone().into())
}

pub(super) fn from_path(path: &Path) -> Uri {
    Url::from_file_path(path).map_or_else(|()| path.to_string_lossy().into_owned(), String::from).into()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn spaces_and_accents_are_escaped() {
        let (path, uri) =
            (Path::new("/meu jogo/poção#1.loot"), Uri::from("file:///meu%20jogo/po%C3%A7%C3%A3o%231.loot"));
        assert_eq!((from_path(path), to_path(&uri).as_path()), (uri.clone(), path));
        assert_eq!(to_path(&"file://localhost/a.loot".into()), Path::new("/a.loot"));
        assert_eq!(to_path(&"file:/a.loot".into()), Path::new("/a.loot"));
    }
}
