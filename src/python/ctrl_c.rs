//! Hears Ctrl-C on any thread. Python tells only its main one, and Polars and Dask call from others.

use std::ffi::c_int;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

use crate::sync::lock;

static PRESSES: AtomicUsize = AtomicUsize::new(0);

/// How many listeners there are, and the action that ours stands in for. It is locked only with the GIL held.
static LISTENING: Mutex<(usize, Option<libc::sigaction>)> = Mutex::new((0, None));

/// While one lives, SIGINT is counted. The handler is not installed once and for all, since Jupyter sets
/// its own anew for each cell.
pub struct Listener {
    earlier_presses: usize,
}

extern "C" fn on_press(_: c_int) {
    // SAFETY: it needs no GIL, and is async-signal-safe. It does what Python's own handler would.
    unsafe { pyo3::ffi::PyErr_SetInterrupt() };
    PRESSES.fetch_add(1, SeqCst);
}

/// Sets the action for SIGINT, which without `action` is [`on_press`]. Returns the one before, unless it was that.
fn swap(action: Option<libc::sigaction>) -> Option<libc::sigaction> {
    let ours = on_press as extern "C" fn(c_int) as libc::sighandler_t;
    // SAFETY: all zeros are a valid action, with no flags and an empty mask. Any other came from this call.
    unsafe {
        let (mut own, mut before): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
        own.sa_sigaction = ours;
        libc::sigaction(libc::SIGINT, &action.unwrap_or(own), &mut before);
        (before.sa_sigaction != ours).then_some(before)
    }
}

impl Listener {
    /// `None` if the program has given Ctrl-C another meaning than `KeyboardInterrupt`.
    pub fn start(py: Python) -> PyResult<Option<Listener>> {
        let signal = py.import("signal")?;
        let handler = signal.call_method1("getsignal", (libc::SIGINT,))?;
        Ok(handler.is(signal.getattr("default_int_handler")?).then(|| {
            let (earlier_presses, (listeners, replaced)) = (PRESSES.load(SeqCst), &mut *lock(&LISTENING));
            (*listeners, *replaced) = (*listeners + 1, swap(None).or(*replaced));
            Listener { earlier_presses }
        }))
    }

    /// Raises if Ctrl-C has been pressed since the start.
    pub fn check(&self, py: Python) -> PyResult<()> {
        if PRESSES.load(SeqCst) == self.earlier_presses {
            return Ok(());
        }
        // On the main thread Python raises it, and would do so later if we did now.
        py.check_signals().and(Err(PyKeyboardInterrupt::new_err(())))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let (listeners, replaced) = &mut *lock(&LISTENING);
        *listeners -= 1;
        // An action that has replaced ours meanwhile stays.
        if *listeners == 0
            && let Some(newer) = swap(*replaced)
        {
            swap(Some(newer));
        }
    }
}
