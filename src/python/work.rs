//! Long work, with the GIL released and Ctrl-C heard.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

/// How often Python gets to handle signals.
const PATIENCE: Duration = Duration::from_millis(50);

/// Runs `job` on so many threads while this one waits. If a signal handler raises, the job's flag
/// is set, and the exception comes once it has ended.
///
/// Each call has a pool of its own: a lasting one would be dead in a forked child, and a call
/// could find its threads taken by another's long job.
pub fn interruptible<T: Send>(
    py: Python,
    threads: Option<u16>,
    job: impl FnOnce(Arc<AtomicBool>) -> T + Send,
) -> PyResult<T> {
    const MAX_THREADS: u16 = 1024;
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).min(MAX_THREADS).into()).build();
    let pool = pool.map_err(|error| PyOSError::new_err(error.to_string()))?;
    let cancel = Arc::new(AtomicBool::new(false));
    let outcome = py.detach(|| {
        let (sender, receiver) = mpsc::channel();
        pool.in_place_scope(|scope| {
            let flag = Arc::clone(&cancel);
            scope.spawn(move |_| _ = sender.send(job(flag)));
            loop {
                match receiver.recv_timeout(PATIENCE) {
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals())
                            .inspect_err(|_| cancel.store(true, Relaxed))?;
                    }
                    received => return PyResult::Ok(received.ok()),
                }
            }
        })
    });
    Ok(outcome?.expect("the scope passes on the panic of a job that sent nothing"))
}
