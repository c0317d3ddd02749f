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

/// What a data file and those that it names came to. Mistakes are a value and not a failed load,
/// since Bevy would not watch the included files of an asset that failed.
pub(crate) struct Data<G: Game>(pub Arc<Loaded<G>>);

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
                return Ok(Data(Arc::new(loaded)));
            }
            for path in wanted {
                let content = fetch(context, &path).await;
                files.contents.insert(path, content);
            }
        }
    }
}

async fn fetch(context: &mut LoadContext<'_>, path: &Path) -> io::Result<Vec<u8>> {
    let path = AssetPath::from_path(path).with_source(context.path().source().clone_owned());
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
