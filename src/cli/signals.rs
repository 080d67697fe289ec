//! Leaves no temporary file behind when the process is told to stop.

use std::io;

#[cfg(unix)]
pub fn discard_drafts_on_interrupt() -> io::Result<()> {
    use std::io::IsTerminal;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    if IS_WATCHING.swap(true, Relaxed) {
        return Ok(());
    }
    // Under nohup there is no terminal, and a hang-up must stay ignored.
    let hang_up = io::stderr().is_terminal().then_some(SIGHUP);
    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ].into_iter().chain(hang_up))?;
    std::thread::Builder::new().spawn(move || {
        // With a file size limit caught, the write fails and is reported like a full disk.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            crate::output::discard_unfinished_and(|| {
                _ = signal_hook::low_level::emulate_default_handler(signal)
            });
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub fn discard_drafts_on_interrupt() -> io::Result<()> {
    Ok(())
}
