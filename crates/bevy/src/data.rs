//! Data files as an asset.

use std::any::type_name;
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy_asset::io::{AssetReaderError, Reader};
use bevy_asset::{
    Asset, AssetLoader, AssetPath, AssetServer, Assets, Handle, LoadContext, ReadAssetBytesError,
    UntypedAssetId, VisitAssetDependencies,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use skirmish::load::{Files, LoadError, Loader};
use skirmish::{Definitions, Game};

use crate::Skirmish;

pub(crate) type Loaded<G> = Result<Definitions<G>, LoadError>;

/// What a data file and those that it names came to. Mistakes are a value and not a failed load,
/// since Bevy would not watch the included files of an asset that failed.
pub(crate) struct Data<G: Game> {
    pub loaded: Arc<Loaded<G>>,
    /// The files that were named and not found.
    missing: Vec<AssetPath<'static>>,
}

pub(crate) struct DataLoader<G: Game>(pub Arc<Loader<G>>);

// Deriving these would demand `TypePath` of the game's type.
macro_rules! impl_type_path {
    ($($name:ident),*) => {$(
        impl<G: Game> TypePath for $name<G> {
            fn type_path() -> &'static str {
                type_name::<Self>()
            }

            fn short_type_path() -> &'static str {
                stringify!($name)
            }
        }
    )*};
}
impl_type_path!(Data, DataLoader);

impl<G: Game> Asset for Data<G> {}

impl<G: Game> VisitAssetDependencies for Data<G> {
    fn visit_dependencies(&self, _: &mut impl FnMut(UntypedAssetId)) {}
}

impl<G: Game> AssetLoader for DataLoader<G> {
    type Asset = Data<G>;
    type Settings = ();
    type Error = io::Error;

    /// Skirmish's loader cannot wait for a file, so it is run again with the files that it asked
    /// for, until it asks for no more.
    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> io::Result<Data<G>> {
        let (path, mut bytes) = (context.path().path().to_owned(), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        let mut files = Fetched::default();
        files.contents.insert(path.clone(), Ok(bytes));
        loop {
            let loaded = self.0.load(&files, &path);
            let wanted = files.wanted.take();
            if wanted.is_empty() {
                let missing = files.missing().map(|path| asset_path(context, path));
                return Ok(Data {
                    loaded: Arc::new(loaded),
                    missing: missing.collect(),
                });
            }
            for path in wanted {
                let content = fetch(context, &path).await;
                files.contents.insert(path, content);
            }
        }
    }
}

fn asset_path(context: &LoadContext<'_>, path: &Path) -> AssetPath<'static> {
    AssetPath::from_path_buf(path.to_owned()).with_source(context.path().source().clone_owned())
}

async fn fetch(context: &mut LoadContext<'_>, path: &Path) -> io::Result<Vec<u8>> {
    let path = asset_path(context, path);
    if path.is_unapproved() {
        return Err(io::Error::other("it is outside the assets folder"));
    }
    let read = context.read_asset_bytes(path).await;
    read.map_err(|error| match error {
        ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_)) => {
            io::ErrorKind::NotFound.into()
        }
        other => io::Error::other(other.to_string()),
    })
}

#[derive(Default)]
struct Fetched {
    contents: BTreeMap<PathBuf, io::Result<Vec<u8>>>,
    wanted: RefCell<BTreeSet<PathBuf>>,
}

impl Fetched {
    fn missing(&self) -> impl Iterator<Item = &PathBuf> {
        self.contents.iter().filter_map(|(path, content)| {
            (content.as_ref().err()?.kind() == io::ErrorKind::NotFound).then_some(path)
        })
    }
}

impl Files for Fetched {
    fn read(&self, path: &Path, _: u64) -> io::Result<Cow<'_, [u8]>> {
        match self.contents.get(path) {
            Some(Ok(bytes)) => Ok(Cow::Borrowed(bytes)),
            Some(Err(error)) => Err(io::Error::new(error.kind(), error.to_string())),
            None => {
                self.wanted.borrow_mut().insert(path.to_owned());
                Err(io::ErrorKind::WouldBlock.into())
            }
        }
    }
}

/// A file of which it only matters that it is there. Bevy watches just the files that a load has
/// read, but it does load an asset that failed once its file appears.
#[derive(Asset, TypePath)]
pub(crate) struct Presence;

#[derive(TypePath)]
pub(crate) struct PresenceLoader;

impl AssetLoader for PresenceLoader {
    type Asset = Presence;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        _: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> io::Result<Presence> {
        Ok(Presence)
    }
}

/// Reloads the data files when one that was missing appears.
pub(crate) fn watch_missing<G: Game>(
    skirmish: Res<Skirmish<G>>,
    assets: Res<Assets<Data<G>>>,
    server: Res<AssetServer>,
    mut latest: Local<Option<Arc<Loaded<G>>>>,
    mut awaited: Local<Vec<Handle<Presence>>>,
) {
    let (Some(data), Some(path)) = (assets.get(&skirmish.data), skirmish.data.path()) else {
        return;
    };
    let earlier = latest.replace(data.loaded.clone());
    if earlier.is_none_or(|earlier| !Arc::ptr_eq(&earlier, &data.loaded))
        && server.watching_for_changes()
    {
        let missing = data.missing.iter().cloned();
        *awaited = missing.map(|path| server.load(path)).collect();
    }
    if awaited.iter().any(|file| server.is_loaded(file)) {
        awaited.clear();
        server.reload(path.clone());
    }
}
