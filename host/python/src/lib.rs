//! Hands the engine's [`Batch`] to Python. The modules in `cabinet/` give it the shapes that libraries expect.
#![cfg(feature = "extension")]

mod describe;
mod here;

use std::array::from_fn;
use std::ffi::CString;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Result, ensure};
use cabinet_engine::plugin::Packed;
use cabinet_engine::training::{Batch, Environment, Log, Order, Rows, Settings, Task};
use cabinet_sdk::{Look, Observation, Stage};
use numpy::{PyArray1, PyReadonlyArrayDyn, PyReadwriteArrayDyn};
use pyo3::exceptions::{PyRuntimeError, PyRuntimeWarning, PyValueError};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::Value;

use here::Here;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Planes, rays and vectors, with a row for each agent.
type Arrays<'py> =
    (PyReadwriteArrayDyn<'py, u8>, PyReadwriteArrayDyn<'py, f32>, PyReadwriteArrayDyn<'py, f32>);
/// Each agent's reward, and then for all agents in turn, each of the flags of [`Rows`].
type Standing<'py> = (Bound<'py, PyArray1<f64>>, Bound<'py, PyArray1<bool>>);

/// `_native.pyi` says what each method does.
#[pyclass(frozen, module = "cabinet._native")]
struct Matches(Mutex<Batch>);

#[pymethods]
impl Matches {
    #[new]
    fn new(py: Python<'_>, settings: &str, size: usize, threads: usize, here: Here) -> PyResult<Self> {
        let make = || {
            let (settings, catalogue): (Settings, _) = (read(settings)?, here.catalogue());
            let playable = catalogue.playable(&settings.game)?;
            let task = Arc::new(Task::new(settings, playable, here.recorder(), &catalogue)?);
            let environments = (0..size as u64).map(|seed| Environment::trial(task.clone(), seed));
            Ok(Self(Mutex::new(Batch { environments: environments.collect::<Result<_>>()?, task, threads })))
        };
        py.detach(make).map_err(value_error)
    }

    #[staticmethod]
    fn unpack(py: Python<'_>, task: Vec<u8>, logs: Vec<u8>, threads: usize, here: Here) -> PyResult<Self> {
        let unpack = || {
            let catalogue = here.catalogue();
            let task = Task::unpack(
                &Packed(task),
                |name, files| catalogue.carried(name, files),
                here.recorder(),
                &catalogue,
            )?;
            Self::restore(Arc::new(task), Packed(logs).decode()?, threads)
        };
        py.detach(unpack).map_err(runtime_error)
    }

    fn pack(&self) -> PyResult<(Vec<u8>, Vec<u8>)> {
        let batch = self.batch()?;
        let logs: Vec<_> = batch.environments.iter().map(Environment::log).collect();
        batch.task.pack().and_then(|task| Ok((task.0, Packed::of(&logs)?.0))).map_err(runtime_error)
    }

    fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        self.detached(py, |Batch { task, environments, threads }| {
            Self::restore(task.clone(), environments.iter().map(|it| it.log().clone()).collect(), *threads)
        })
    }

    fn change(&self, py: Python<'_>, changes: &str, most_seats: Option<usize>, here: Here) -> PyResult<()> {
        let batch = &mut *self.batch()?;
        let change =
            || batch.change_task(batch.task.changed(read(changes)?, most_seats, &here.catalogue())?);
        py.detach(change).map_err(value_error)
    }

    fn describe(&self) -> PyResult<String> {
        describe::batch(&*self.batch()?).map(|it| it.to_string()).map_err(runtime_error)
    }

    fn set_max_cycles(&self, most: Option<u64>) -> PyResult<()> {
        self.batch()?.environments.iter_mut().for_each(|environment| environment.max_cycles = most);
        Ok(())
    }

    fn reset<'py>(
        &self,
        py: Python<'py>,
        seeds: Vec<Option<u64>>,
        into: Arrays<'py>,
    ) -> PyResult<Standing<'py>> {
        self.run(py, Order::Reset(&seeds), into)
    }

    fn reset_ended<'py>(&self, py: Python<'py>, into: Arrays<'py>) -> PyResult<Standing<'py>> {
        self.run(py, Order::ResetEnded, into)
    }

    fn step<'py>(
        &self,
        py: Python<'py>,
        actions: PyReadonlyArrayDyn<'py, i64>,
        into: Arrays<'py>,
    ) -> PyResult<Standing<'py>> {
        let actions = checked(&*self.batch()?, actions.as_slice()?).map_err(value_error)?;
        self.run(py, Order::Step(&actions), into)
    }

    fn observe_all_seats(&self, seats: usize, mut into: Arrays<'_>) -> PyResult<()> {
        self.batch()?.observe_all_seats(seats, observation(&mut into)?).map_err(runtime_error)
    }

    fn events(&self) -> PyResult<String> {
        let listed =
            |it: &Environment| it.events().iter().map(|event| event?.to_json()).collect::<Result<Value>>();
        let all: Result<Value> = self.batch()?.environments.iter().map(listed).collect();
        all.map(|all| all.to_string()).map_err(runtime_error)
    }

    fn episodes(&self) -> PyResult<(Vec<f64>, Vec<u64>)> {
        let batch = self.batch()?;
        let all = batch.environments.iter();
        Ok(all.flat_map(|it| it.agents().iter().map(|agent| (agent.episode_return(), it.steps()))).unzip())
    }

    fn action_masks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let masks =
            self.detached(py, |batch| batch.environments.iter().map(Environment::action_masks).collect());
        Ok(PyArray1::from_vec(py, masks.map(|masks: Vec<_>| masks.concat())?))
    }

    fn view(&self, index: usize, agent: Option<usize>) -> PyResult<Vec<u8>> {
        self.batch()?.environments[index].view(agent).and_then(json).map_err(runtime_error)
    }

    fn ask(&self, py: Python<'_>, index: usize, agent: usize, query: &str) -> PyResult<Vec<u8>> {
        self.detached(py, |batch| {
            batch.environments[index].ask(agent, &serde_json::from_str(query)?).and_then(json)
        })
    }

    fn render<'py>(&self, py: Python<'py>, index: usize) -> PyResult<(Bound<'py, PyArray1<u8>>, u32)> {
        let image = self.detached(py, |batch| {
            batch.environments[index].state().picture(Stage::MAX_SIDE, Look::SPECTATOR)
        })?;
        Ok((PyArray1::from_slice(py, image.pixels().as_flattened()), image.size().0))
    }

    fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.detached(py, |batch| batch.environments.iter_mut().try_for_each(Environment::close))
    }
}

impl Matches {
    fn restore(task: Arc<Task>, logs: Vec<Log>, threads: usize) -> Result<Self> {
        let environments =
            logs.iter().map(|log| Environment::restore(task.clone(), log)).collect::<Result<_>>()?;
        Ok(Self(Mutex::new(Batch { environments, task, threads })))
    }

    /// Waiting for it with the GIL in hand could hang both threads.
    fn batch(&self) -> PyResult<MutexGuard<'_, Batch>> {
        self.0.try_lock().map_err(|_| PyRuntimeError::new_err("another thread is using this environment"))
    }

    fn detached<T: Send>(
        &self,
        py: Python<'_>,
        work: impl Send + FnOnce(&mut Batch) -> Result<T>,
    ) -> PyResult<T> {
        let batch = &mut *self.batch()?;
        py.detach(|| work(batch)).map_err(runtime_error)
    }

    fn run<'py>(&self, py: Python<'py>, order: Order<'_>, mut into: Arrays<'py>) -> PyResult<Standing<'py>> {
        let observations = observation(&mut into)?;
        let count = self.batch().map(|batch| batch.environments.len() * batch.task.seats.len())?;
        let (mut rewards, mut flags) = (vec![0.0; count], vec![false; 5 * count]);
        let mut kinds = flags.chunks_mut(count);
        let rows = Rows {
            observations,
            rewards: &mut rewards,
            flags: from_fn(|_| kinds.next().unwrap_or_default()),
        };
        let warnings = self.detached(py, |batch| batch.run(order, rows))?;
        for warning in warnings {
            PyErr::warn(
                py,
                &py.get_type::<PyRuntimeWarning>(),
                &CString::new(warning.replace('\0', ""))?,
                3,
            )?;
        }
        Ok((PyArray1::from_vec(py, rewards), PyArray1::from_vec(py, flags)))
    }
}

fn checked(batch: &Batch, actions: &[i64]) -> Result<Vec<u8>> {
    let (wanted, game) = (batch.environments.len() * batch.task.seats.len(), &batch.task.plan.plugin.info);
    ensure!(
        actions.len() == wanted,
        "a step takes {wanted} actions, one for each agent, not {}",
        actions.len()
    );
    let valid = 0..game.actions.len() as i64;
    if let Some(stray) = actions.iter().find(|action| !valid.contains(action)) {
        anyhow::bail!("{stray} is not an action of {}; valid: 0 to {}", game.name, valid.end - 1);
    }
    Ok(actions.iter().map(|&action| action as u8).collect())
}

fn observation<'a>((planes, rays, vector): &'a mut Arrays<'_>) -> PyResult<Observation<'a>> {
    Ok(Observation::new(planes.as_slice_mut()?, rays.as_slice_mut()?, vector.as_slice_mut()?))
}

fn read<T: DeserializeOwned>(text: &str) -> Result<T> {
    Ok(serde_path_to_error::deserialize(text.parse::<Value>()?)?)
}

fn json(value: Packed) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    value.write_json(&mut text).map(|()| text)
}

fn value_error(error: anyhow::Error) -> PyErr {
    PyValueError::new_err(format!("{error:#}"))
}

fn runtime_error(error: anyhow::Error) -> PyErr {
    PyRuntimeError::new_err(format!("{error:#}"))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("GAMES", here::bundled_games())?;
    module.add_class::<Matches>()
}
