//! A world that any Python thread may query or edit.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use underfoot::{CastColumns, Collider, Error, ErrorKind, HitColumns, Properties, Samples, Save, Transform, Value};

use crate::answers::{Answers, Asked, Spare};
use crate::column::Borrowed;
use crate::error::{raise, raise_for_save};
use crate::pack::Pack;

/// The id of the process that imported the module. A fork of it has none of rayon's threads, and would wait for ever.
pub(crate) fn note_process() -> u32 {
    static IMPORTER: OnceLock<u32> = OnceLock::new();
    *IMPORTER.get_or_init(std::process::id)
}

struct Snapshots {
    current: Arc<underfoot::World>,
    /// The same with its origin at zero, once a batch has needed that.
    at_zero: Option<Arc<underfoot::World>>,
}

#[pyclass(frozen, module = "underfoot._native")]
pub(crate) struct World {
    /// Locked only while attached to Python, and never across a call into it. A batch reads a snapshot.
    snapshots: Mutex<Snapshots>,
    spare: Spare,
}

impl World {
    fn of(world: Arc<underfoot::World>) -> Self {
        Self { snapshots: Mutex::new(Snapshots { current: world, at_zero: None }), spare: Spare::default() }
    }

    fn lock(&self) -> MutexGuard<'_, Snapshots> {
        self.snapshots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn snapshot(&self) -> Arc<underfoot::World> {
        self.lock().current.clone()
    }

    fn snapshot_at_zero(&self) -> Arc<underfoot::World> {
        let Snapshots { current, at_zero } = &mut *self.lock();
        let shifted = || {
            let mut world = underfoot::World::clone(current);
            world.set_origin([0.0; 3]).expect("zero is finite");
            Arc::new(world)
        };
        at_zero.get_or_insert_with(shifted).clone()
    }

    fn snapshot_for_batch(&self, from_zero: bool) -> Arc<underfoot::World> {
        let mut world = if from_zero { self.snapshot_at_zero() } else { self.snapshot() };
        if std::process::id() != note_process() {
            Arc::make_mut(&mut world).allow_threads(false);
        }
        world
    }

    fn edit<T>(&self, edit: impl FnOnce(&mut underfoot::World) -> Result<T, Error>) -> PyResult<T> {
        self.try_edit(edit).map_err(raise)
    }

    fn try_edit<T>(&self, edit: impl FnOnce(&mut underfoot::World) -> Result<T, Error>) -> Result<T, Error> {
        let mut snapshots = self.lock();
        snapshots.at_zero = None;
        edit(Arc::make_mut(&mut snapshots.current))
    }

    fn restore_save(&self, save: &Save) -> PyResult<Vec<String>> {
        let restored = self.try_edit(|world| world.restore(save)).map_err(raise_for_save)?;
        Ok(restored.notices().iter().map(ToString::to_string).collect())
    }
}

#[pymethods]
impl World {
    #[new]
    fn new(pack: &Pack, origin: [f64; 3], threads: bool) -> PyResult<Self> {
        let mut world = underfoot::World::new(pack.0.clone());
        world.set_origin(origin).map_err(raise)?;
        world.allow_threads(threads);
        Ok(Self::of(Arc::new(world)))
    }

    fn copy(&self) -> Self {
        Self::of(self.snapshot())
    }

    fn save(&self) -> Vec<u8> {
        self.snapshot().save().as_bytes().to_vec()
    }

    fn write_save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let world = self.snapshot();
        py.detach(|| world.save().write(path)).map_err(raise)
    }

    fn restore(&self, bytes: &[u8]) -> PyResult<Vec<String>> {
        self.restore_save(&Save::from_bytes(bytes).map_err(raise_for_save)?)
    }

    fn restore_file(&self, py: Python<'_>, path: PathBuf) -> PyResult<Vec<String>> {
        self.restore_save(&py.detach(|| Save::open(path)).map_err(raise_for_save)?)
    }

    fn delta_since(&self, earlier: &Self) -> Vec<u8> {
        self.snapshot().delta_since(&earlier.snapshot())
    }

    /// Gives whether it was applied, and not passed over as an old one.
    fn apply_delta(&self, delta: &[u8]) -> PyResult<bool> {
        match self.try_edit(|world| world.apply_delta(delta)) {
            Ok(_) => Ok(true),
            Err(error) if error.kind() == ErrorKind::Stale => Ok(false),
            Err(error) => Err(raise_for_save(error)),
        }
    }

    fn load(&self, pack: &Pack) -> PyResult<Vec<String>> {
        let (_, notices) = self.edit(|world| world.load(pack.0.clone()))?;
        Ok(notices.iter().map(ToString::to_string).collect())
    }

    /// The names of the surfaces, impacts, effects and conditions, each in the order of their ids.
    fn names(&self) -> [Vec<String>; 4] {
        let world = self.snapshot();
        [
            world.surfaces().map(|id| world.surface_info(id).name().into()).collect(),
            world.impacts().map(|id| world.impact_name(id).into()).collect(),
            world.effects().map(|id| world.effect_info(id).name().into()).collect(),
            world.conditions().map(|id| world.condition_name(id).into()).collect(),
        ]
    }

    fn colliders(&self) -> Vec<(u64, String)> {
        let world = self.snapshot();
        world.colliders().filter_map(|id| Some((id.to_bits(), world.collider_info(id)?.name().into()))).collect()
    }

    fn units_per_metre(&self) -> f32 {
        self.snapshot().units_per_metre()
    }

    fn is_hidden(&self, collider: u64) -> PyResult<bool> {
        let world = self.snapshot();
        let info = world.collider_info(handle(collider)?);
        Ok(info.ok_or_else(|| PyValueError::new_err(format!("no collider has the handle {collider}")))?.is_hidden())
    }

    fn surface(&self, name: &str) -> PyResult<u16> {
        self.snapshot().surface(name).map(|id| id.to_bits()).map_err(raise)
    }

    fn impact(&self, name: &str) -> PyResult<u16> {
        self.snapshot().impact(name).map(|id| id.to_bits()).map_err(raise)
    }

    fn effect(&self, name: &str) -> PyResult<u32> {
        self.snapshot().effect(name).map(|id| id.to_bits()).map_err(raise)
    }

    fn collider(&self, name: &str) -> PyResult<u64> {
        self.snapshot().collider(name).map(Collider::to_bits).map_err(raise)
    }

    /// `pack` counts from the oldest.
    fn collider_in(&self, pack: usize, name: &str) -> PyResult<u64> {
        let world = self.snapshot();
        let (id, _) =
            world.packs().nth(pack).ok_or_else(|| PyIndexError::new_err(format!("there is no pack {pack}")))?;
        world.collider_in(id, name).map(Collider::to_bits).map_err(raise)
    }

    fn collider_near(&self, node: &str, position: [f32; 3]) -> PyResult<u64> {
        self.snapshot().collider_near(node, position).map(Collider::to_bits).map_err(raise)
    }

    fn surface_properties<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyDict>> {
        let world = self.snapshot();
        dict(py, world.surface_info(world.surface(name).map_err(raise)?).properties())
    }

    fn effect_properties<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyDict>> {
        let world = self.snapshot();
        dict(py, world.effect_info(world.effect(name).map_err(raise)?).properties())
    }

    fn impact_properties<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyDict>> {
        let world = self.snapshot();
        dict(py, world.impact_properties(world.impact(name).map_err(raise)?))
    }

    fn condition_amount(&self, condition: &str) -> PyResult<f32> {
        let world = self.snapshot();
        Ok(world.condition_amount(world.condition(condition).map_err(raise)?))
    }

    fn set_condition(&self, condition: &str, amount: f32) -> PyResult<()> {
        self.edit(|world| world.set_condition_amount(world.condition(condition)?, amount))
    }

    fn set_friction(&self, surface: &str, friction: Option<f32>) -> PyResult<()> {
        self.edit(|world| world.set_friction(world.surface(surface)?, friction))
    }

    fn set_grip(&self, surface: &str, impact: &str, grip: Option<f32>) -> PyResult<()> {
        self.edit(|world| world.set_grip(world.surface(surface)?, world.impact(impact)?, grip))
    }

    fn set_surface(&self, collider: u64, surface: Option<&str>) -> PyResult<()> {
        let collider = handle(collider)?;
        self.edit(|world| world.set_surface(collider, surface.map(|name| world.surface(name)).transpose()?))
    }

    fn set_hidden(&self, collider: u64, hidden: Option<bool>) -> PyResult<()> {
        let collider = handle(collider)?;
        self.edit(|world| world.set_hidden(collider, hidden))
    }

    fn set_transform(&self, collider: u64, columns: [f32; 16]) -> PyResult<()> {
        let collider = handle(collider)?;
        self.edit(|world| world.set_transform(collider, Transform::from_matrix(columns)?))
    }

    /// With `from_zero`, the positions are relative to zero, whatever the origin is.
    #[allow(clippy::too_many_arguments, reason = "one for each column")]
    fn resolve(
        &self,
        positions: &Bound<'_, PyAny>,
        colliders: Option<&Bound<'_, PyAny>>,
        triangles: Option<&Bound<'_, PyAny>>,
        impacts: Option<&Bound<'_, PyAny>>,
        strengths: Option<&Bound<'_, PyAny>>,
        other_surfaces: Option<&Bound<'_, PyAny>>,
        columns: Vec<String>,
        from_zero: bool,
    ) -> PyResult<Answers> {
        let py = positions.py();
        let positions = Borrowed::new(positions)?;
        let colliders = borrow(colliders)?;
        let triangles = borrow(triangles)?;
        let impacts = borrow(impacts)?;
        let strengths = borrow(strengths)?;
        let other_surfaces = borrow(other_surfaces)?;
        let mut hits = HitColumns::new(positions.column::<[f32; 3]>()?);
        if let Some(array) = &colliders {
            hits = hits.colliders(array.column::<Option<Collider>>()?).map_err(raise)?;
        }
        if let Some(array) = &triangles {
            hits = hits.triangles(array.column::<u32>()?).map_err(raise)?;
        }
        if let Some(array) = &impacts {
            hits = hits.impacts(array.column::<Option<underfoot::ImpactId>>()?).map_err(raise)?;
        }
        if let Some(array) = &strengths {
            hits = hits.strengths(array.column::<f32>()?).map_err(raise)?;
        }
        if let Some(array) = &other_surfaces {
            hits = hits.other_surfaces(array.column::<underfoot::SurfaceId>()?).map_err(raise)?;
        }

        let world = self.snapshot_for_batch(from_zero);
        let mut answers = Answers::new(&columns, Asked::Hits, &self.spare)?;
        py.detach(|| world.resolve(hits, &mut answers.columns));
        Ok(answers)
    }

    /// As `resolve`. The points that it gives are relative to what the positions are.
    #[allow(clippy::too_many_arguments, reason = "one for each column")]
    fn cast(
        &self,
        positions: &Bound<'_, PyAny>,
        vectors: Option<&Bound<'_, PyAny>>,
        colliders: Option<&Bound<'_, PyAny>>,
        skips: Option<&Bound<'_, PyAny>>,
        impacts: Option<&Bound<'_, PyAny>>,
        strengths: Option<&Bound<'_, PyAny>>,
        other_surfaces: Option<&Bound<'_, PyAny>>,
        widths: Option<&Bound<'_, PyAny>>,
        samples: i64,
        through: Option<i64>,
        columns: Vec<String>,
        from_zero: bool,
    ) -> PyResult<Answers> {
        let py = positions.py();
        let positions = Borrowed::new(positions)?;
        let (vectors, colliders, skips, impacts) =
            (borrow(vectors)?, borrow(colliders)?, borrow(skips)?, borrow(impacts)?);
        let strengths = borrow(strengths)?;
        let other_surfaces = borrow(other_surfaces)?;
        let mut casts = CastColumns::new(positions.column::<[f32; 3]>()?);
        if let Some(array) = &vectors {
            casts = casts.vectors(array.column::<[f32; 3]>()?).map_err(raise)?;
        }
        if let Some(array) = &colliders {
            casts = casts.colliders(array.column::<Option<Collider>>()?).map_err(raise)?;
        }
        if let Some(array) = &skips {
            casts = casts.skips(array.column::<Option<Collider>>()?).map_err(raise)?;
        }
        if let Some(array) = &impacts {
            casts = casts.impacts(array.column::<Option<underfoot::ImpactId>>()?).map_err(raise)?;
        }
        if let Some(array) = &strengths {
            casts = casts.strengths(array.column::<f32>()?).map_err(raise)?;
        }
        if let Some(array) = &other_surfaces {
            casts = casts.other_surfaces(array.column::<underfoot::SurfaceId>()?).map_err(raise)?;
        }
        let widths = borrow(widths)?;
        if let Some(array) = &widths {
            casts = casts.widths(array.column::<[f32; 3]>()?).map_err(raise)?;
        }
        let casts = casts.samples(Samples::new(count(samples, "samples")?).map_err(raise)?);

        let world = self.snapshot_for_batch(from_zero);
        let mut answers = Answers::new(&columns, Asked::Casts, &self.spare)?;
        match through.map(|most| count(most, "through")).transpose()? {
            Some(most) => py.detach(|| world.cast_through(casts, most, &mut answers.columns)).map_err(raise)?,
            None => py.detach(|| world.cast(casts, &mut answers.columns)),
        }
        Ok(answers)
    }
}

fn borrow(array: Option<&Bound<'_, PyAny>>) -> PyResult<Option<Borrowed>> {
    array.map(Borrowed::new).transpose()
}

fn count(given: i64, name: &str) -> PyResult<usize> {
    usize::try_from(given).map_err(|_| PyValueError::new_err(format!("{name} cannot be {given}")))
}

fn handle(bits: u64) -> PyResult<Collider> {
    Collider::from_bits(bits).ok_or_else(|| PyValueError::new_err("0 is no collider"))
}

fn dict<'py>(py: Python<'py>, properties: &Properties) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    for (name, value) in properties.iter() {
        match value {
            Value::Number(number) => dict.set_item(name, number)?,
            Value::Numbers(numbers) => dict.set_item(name, numbers)?,
            Value::Bool(flag) => dict.set_item(name, flag)?,
            Value::Text(text) => dict.set_item(name, text)?,
            _ => {}
        }
    }
    Ok(dict)
}
