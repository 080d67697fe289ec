//! Leaves no temporary file behind when the process is told to stop.

use std::io;
use std::path::PathBuf;
use std::sync::Mutex;

/// The paths of all drafts, for a signal to remove those that are still there.
pub static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

#[cfg(unix)]
pub fn discard_drafts_on_interrupt() -> io::Result<()> {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use signal_hook::consts::{
        SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ,
    };

    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    if IS_WATCHING.swap(true, Relaxed) {
        return Ok(());
    }
    let fatal = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ];
    // `nohup` and a shell's `&` shield a job by ignoring some of them, and a handler would undo that.
    let mut signals =
        signal_hook::iterator::Signals::new(fatal.into_iter().filter(|&signal| !is_ignored(signal)))?;
    std::thread::Builder::new().spawn(move || {
        // With a file size limit caught, the write fails and is reported like a full disk.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            // The lock is held to the end, so that no draft is made or put in place meanwhile.
            let drafts = crate::sync::lock(&DRAFTS);
            drafts.iter().for_each(|path| _ = std::fs::remove_file(path));
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

#[cfg(unix)]
pub fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
pub fn discard_drafts_on_interrupt() -> io::Result<()> {
    Ok(())
}
