//! The asset and its loader.

use std::ops::Deref;
use std::sync::Arc;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use lootrt::Rules;

/// Compiled rules, with all the methods of [`Rules`]. A clone shares the table.
///
/// Load a `.lootb` file or, with the feature `source`, a lone `.loot` file or a folder's `loot.toml`.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct LootRules(Arc<Rules<Vec<u8>>>);

impl LootRules {
    /// Takes a table from elsewhere than the asset server, for `Assets::add` or `Assets::insert`.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, lootrt::Error> {
        Ok(Self(Rules::from_bytes(bytes.into())?.into()))
    }
}

impl Deref for LootRules {
    type Target = Rules<Vec<u8>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

#[derive(TypePath)]
#[cfg_attr(not(feature = "source"), derive(Default))]
pub(crate) struct LootLoader {
    #[cfg(feature = "source")]
    compiler: crate::source::Compiler,
}

#[cfg(feature = "source")]
impl FromWorld for LootLoader {
    fn from_world(world: &mut World) -> Self {
        Self { compiler: world.resource::<crate::source::Compiler>().clone() }
    }
}

impl AssetLoader for LootLoader {
    type Asset = LootRules;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), context: &mut LoadContext<'_>) -> Result<LootRules> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let path = context.path();
        let is_folder = path.path().ends_with("loot.toml");
        if is_folder || is_source(path.path()) {
            #[cfg(not(feature = "source"))]
            return Err(
                "load the table that `lootc build` makes of it, or enable bevy_lootrt's feature `source`".into()
            );
            #[cfg(feature = "source")]
            return if is_folder { self.compiler.folder(path).await } else { crate::source::file(path, bytes) };
        }
        Ok(LootRules::from_bytes(bytes)?)
    }

    /// A typed load comes here whatever its extension. With `loot` listed, `load_folder` would compile each file of
    /// a rule set alone, and fail.
    fn extensions(&self) -> &[&str] {
        &["lootb"]
    }
}

pub(crate) fn is_source(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("loot"))
}
