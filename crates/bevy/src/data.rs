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
    Asset, AssetLoader, AssetPath, LoadContext, ReadAssetBytesError, UntypedAssetId,
    VisitAssetDependencies,
};
use bevy_reflect::TypePath;
use skirmish::load::{Files, LoadError, Loader};
use skirmish::{Definitions, Game};

pub(crate) type Loaded<G> = Result<Definitions<G>, LoadError>;

/// The result of loading a data file and its includes. Mistakes are stored here and do not fail the
/// load, since Bevy would not watch the includes of a failed asset.
pub(crate) struct Data<G: Game> {
    pub loaded: Arc<Loaded<G>>,
    /// The files that were named and not found.
    pub missing: Vec<AssetPath<'static>>,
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

    /// Skirmish's loader is synchronous, so it is rerun with the files that it asked for, until it
    /// has them all.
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

/// An empty asset, used to notice when a missing file appears. Bevy watches only the files that a
/// load has read, but it retries a failed asset once its file exists.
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
