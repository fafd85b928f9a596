//! The way in: a configuration, inputs from memory, and the options of one bake.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::compile::{self, Inputs, Report};
use crate::{Baked, Diagnostic, Error, Image, Placement, Scene, config};

/// Bakes the configuration in a file, with the default options.
///
/// # Errors
///
/// As [`Builder::bake`].
pub fn bake(configuration: impl AsRef<Path>) -> Result<Baked, Error> {
    Builder::from_file(configuration).bake()
}

/// How far a bake has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing, in a few words for people. A stage may come round more than once.
    pub stage: &'static str,
    /// How much of the stage is done, up to `total`.
    pub done: u64,
    /// How much there is to do in the stage, in a unit of its own.
    pub total: u64,
}

enum Source {
    File(PathBuf),
    Text(String),
}

/// Sets up one bake. Nothing is read or checked until [`bake`](Self::bake).
///
/// A scene, image or list of trees that is given from memory stands in for the file that the configuration writes with
/// that name, which then need not exist. A second input of one kind and name replaces the first.
#[must_use]
pub struct Builder {
    source: Source,
    folder: PathBuf,
    inputs: Inputs,
    geometry: bool,
    deny_warnings: bool,
    progress: Box<dyn Fn(Progress) + Send + Sync>,
}

impl Builder {
    /// Starts from a configuration file.
    pub fn from_file(path: impl AsRef<Path>) -> Self {
        Self::new(Source::File(path.as_ref().into()))
    }

    /// Starts from the text of a configuration.
    pub fn from_toml(text: impl Into<String>) -> Self {
        Self::new(Source::Text(text.into()))
    }

    fn new(source: Source) -> Self {
        Self {
            source,
            folder: PathBuf::new(),
            inputs: Inputs::default(),
            geometry: true,
            deny_warnings: false,
            progress: Box::new(drop),
        }
    }

    /// Sets the folder that the paths of a configuration given as text start from: by default, the working folder.
    /// The paths in a file always start from its own.
    pub fn folder(self, folder: impl AsRef<Path>) -> Self {
        Self { folder: folder.as_ref().into(), ..self }
    }

    /// Gives the scene that `[[scene]] file = NAME` means. If no `[[scene]]` names it, it is added after those that
    /// are listed, with the default settings.
    pub fn scene(mut self, name: impl AsRef<str>, scene: Scene) -> Self {
        self.inputs.scenes.give(name.as_ref(), scene);
        self
    }

    /// Gives the image that `weights = NAME` or `heightmap = NAME` means. A tile's has its column and row filled in.
    pub fn image(mut self, name: impl AsRef<str>, image: Image) -> Self {
        self.inputs.images.give(name.as_ref(), image);
        self
    }

    /// Gives the trees that `placements = NAME` means: each `[x, y, z]`, `[x, y, z, scale]` or a [`Placement`].
    pub fn placements(mut self, name: impl AsRef<str>, rows: impl IntoIterator<Item = impl Into<Placement>>) -> Self {
        self.inputs.placements.give(name.as_ref(), rows.into_iter().map(Into::into).collect());
        self
    }

    /// With `false`, leaves out the triangles, heights and BVHs that searches need, for the smallest pack.
    ///
    /// A hit that would need a search then answers `invalid`. A configuration that always needs one (proxies,
    /// overlays, or triangles that are not trusted) is an error.
    pub fn geometry(self, geometry: bool) -> Self {
        Self { geometry, ..self }
    }

    /// With `true`, makes every warning an error.
    pub fn deny_warnings(self, deny_warnings: bool) -> Self {
        Self { deny_warnings, ..self }
    }

    /// Calls `report` as the bake goes on. It may be called thousands of times a second.
    pub fn progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// Reads the inputs and compiles them, on rayon's current pool. The same inputs always give the same pack.
    ///
    /// # Errors
    ///
    /// Every error in the configuration or, if it has none, every error in its scenes, images and lists of trees.
    pub fn bake(mut self) -> Result<Baked, Error> {
        let config::Loaded { config, mut diagnostics, files: mut dependencies } = match &self.source {
            Source::File(path) => config::read(path),
            Source::Text(text) => config::parse(text, &self.folder),
        };
        let pack = config.map(|config| {
            let report = Report::new(&config.sources, &*self.progress);
            let pack = compile::compile(&config, &mut self.inputs, self.geometry, &report);
            let (found, read) = report.into_findings();
            diagnostics.extend(found);
            dependencies.extend(read);
            pack
        });
        let mut seen = rustc_hash::FxHashSet::default();
        dependencies.retain(|path| seen.insert(path.clone()));
        if self.deny_warnings {
            diagnostics = diagnostics.into_iter().map(Diagnostic::denied).collect();
        }
        let has_errors = diagnostics.iter().any(Diagnostic::is_error);
        match pack {
            Some(pack) if !has_errors => Ok(Baked { pack, warnings: diagnostics, dependencies }),
            _ => Err(Error::new(diagnostics).depending_on(dependencies)),
        }
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Builder");
        match &self.source {
            Source::File(path) => fields.field("file", path),
            Source::Text(_) => fields.field("folder", &self.folder),
        };
        fields.field("geometry", &self.geometry).field("deny_warnings", &self.deny_warnings).finish_non_exhaustive()
    }
}
