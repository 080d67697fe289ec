//! Long work, with the GIL released and Ctrl-C heard.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::sync::lock;

/// How often Python gets to handle signals.
const PATIENCE: Duration = Duration::from_millis(50);

const MAX_THREADS: u16 = 1024;

/// The pools that no call is using. Starting threads takes longer than most moves take to solve, so they are
/// kept. Each call takes a pool for itself, so that it never waits for another call's long job.
///
/// It is locked only with the GIL held, so a fork never copies it locked.
static IDLE_POOLS: Mutex<Vec<Pool>> = Mutex::new(Vec::new());

struct Pool {
    workers: ThreadPool,
    /// The number of threads that was asked for.
    threads: Option<u16>,
    /// The process that started them.
    process: u32,
}

impl Pool {
    /// An idle pool of so many threads, or else a new one.
    fn take(threads: Option<u16>) -> PyResult<Pool> {
        let process = std::process::id();
        let idle = lock(&IDLE_POOLS).pop();
        match idle {
            // A forked child has none of its parent's threads, and ending them could wait forever.
            Some(pool) if pool.process != process => std::mem::forget(pool),
            Some(pool) if pool.threads == threads => return Ok(pool),
            _ => {}
        }
        let builder = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).min(MAX_THREADS).into());
        let workers = builder.build().map_err(|error| PyOSError::new_err(error.to_string()))?;
        Ok(Pool { workers, threads, process })
    }
}

/// Runs `job` on so many threads while this one waits. At Ctrl-C, or if a signal handler raises, the job's flag
/// is set, and the exception comes once it has ended.
pub fn interruptible<T: Send>(
    py: Python,
    threads: Option<u16>,
    job: impl FnOnce(Arc<AtomicBool>) -> T + Send,
) -> PyResult<T> {
    let pool = Pool::take(threads)?;
    let cancel = Arc::new(AtomicBool::new(false));
    // It starts only once a job has turned out to be long.
    #[cfg(unix)]
    let mut listener = None;
    let mut check = |py: Python| {
        #[cfg(unix)]
        match &listener {
            None => listener = super::ctrl_c::Listener::start(py)?,
            Some(listener) => listener.check(py)?,
        }
        py.check_signals()
    };
    let outcome = py.detach(|| {
        let (sender, receiver) = mpsc::channel();
        pool.workers.in_place_scope(|scope| {
            let flag = Arc::clone(&cancel);
            scope.spawn(move |_| _ = sender.send(job(flag)));
            loop {
                match receiver.recv_timeout(PATIENCE) {
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(&mut check).inspect_err(|_| cancel.store(true, Relaxed))?;
                    }
                    received => return PyResult::Ok(received.ok()),
                }
            }
        })
    });
    lock(&IDLE_POOLS).push(pool);
    Ok(outcome?.expect("the scope passes on the panic of a job that sent nothing"))
}
