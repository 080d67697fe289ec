//! Runs a solution as a process, and sees to it that nothing of it outlives the run.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use crate::cli::signals::is_ignored;
use crate::judge::{Error, FailureKind, ProgramRun};

/// How much of the end of stderr is kept.
const STDERR_BYTES: usize = 4096;
/// The longest that an exit or an interruption goes unnoticed.
const LONGEST_WAIT: Duration = Duration::from_millis(20);

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Whether Ctrl-C, a hang-up or a request to terminate came while a [`Runner`] was at work.
pub fn was_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Runs one command. Each run has a process group of its own, which is killed when the run ends.
/// On Linux, processes that left their group are killed when the runner is dropped.
pub struct Runner<'a> {
    command: &'a [OsString],
    time_limit: Duration,
    /// The children that this process had before. They are not the solution's.
    earlier_children: Vec<Pid>,
}

impl<'a> Runner<'a> {
    pub fn new(command: &'a [OsString], time_limit: Duration) -> anyhow::Result<Runner<'a>> {
        for signal in [SIGINT, SIGQUIT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal)) {
            signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED))?;
        }
        // Orphans now come to this process, where they can be found.
        #[cfg(target_os = "linux")]
        process::set_child_subreaper(Some(process::getpid()))?;
        Ok(Runner { command, time_limit, earlier_children: children() })
    }

    /// Runs the command on `input`. More than `max_output` bytes count as endless output.
    pub fn run(&self, input: &[u8], max_output: usize) -> Result<ProgramRun, Error> {
        self.watch(self.start(input)?, max_output).map_err(Error::at(&self.command[0]))
    }

    fn start(&self, input: &[u8]) -> Result<ProcessGroup, Error> {
        // A file, as on a judge: the solution may seek in it, or never read it.
        let stdin =
            tempfile::tempfile().and_then(|mut file| file.write_all(input).and(file.rewind()).and(Ok(file)));
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).stdin(stdin.map_err(Error::at(std::env::temp_dir()))?);
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0).spawn();
        child.map(ProcessGroup).map_err(Error::at(format!("can't start {}", self.command[0].display())))
    }

    fn watch(&self, mut group: ProcessGroup, max_output: usize) -> io::Result<ProgramRun> {
        let deadline = Instant::now() + self.time_limit;
        let mut pipes = [Pipe::new(group.0.stdout.take()), Pipe::new(group.0.stderr.take())];
        let mut wait = LONGEST_WAIT / 512;
        let kind = loop {
            // Asked before the pipes are read, so that all it wrote is in them by now.
            let has_exited = group.has_exited()?;
            if has_exited {
                group.kill();
            }
            let has_read = read_ready(&mut pipes, if has_exited { Duration::ZERO } else { wait })?;
            let [stdout, stderr] = &mut pipes;
            stderr.bytes.drain(..stderr.bytes.len().saturating_sub(STDERR_BYTES));
            wait = if has_read { LONGEST_WAIT / 512 } else { LONGEST_WAIT.min(2 * wait) };
            if was_interrupted() {
                return Err(io::ErrorKind::Interrupted.into());
            } else if stdout.bytes.len() > max_output {
                break Some(FailureKind::EndlessOutput);
            } else if has_exited && !has_read {
                break crash(group.0.wait()?);
            } else if Instant::now() > deadline + if has_exited { self.time_limit } else { Duration::ZERO } {
                break Some(FailureKind::TimeOut);
            }
        };
        let [stdout, stderr] = pipes.map(|pipe| pipe.bytes);
        Ok(ProgramRun { output: kind.map_or(Ok(stdout), Err), stderr })
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        // The children of a killed process become ours, so this repeats until none is left.
        let end = |&stray: &Pid| {
            process::kill_process(stray, Signal::KILL)
                .and_then(|()| process::waitpid(Some(stray), WaitOptions::empty()))
                .is_ok()
        };
        while children()
            .into_iter()
            .filter(|child| !self.earlier_children.contains(child))
            .filter(end)
            .count()
            > 0
        {}
    }
}

fn crash(status: ExitStatus) -> Option<FailureKind> {
    (!status.success()).then(|| FailureKind::Crash(format!("it ended with {status}")))
}

/// This process's children, where the system lists them.
fn children() -> Vec<Pid> {
    let threads = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let lists: String =
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}

/// A process and the group that it leads, which ends when this is dropped.
struct ProcessGroup(Child);

impl ProcessGroup {
    fn id(&self) -> Pid {
        Pid::from_child(&self.0)
    }

    /// Leaves the leader unreaped, so that its id can't pass to another process before the kill.
    fn has_exited(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(process::waitid(WaitId::Pid(self.id()), options)?.is_some())
    }

    fn kill(&mut self) {
        _ = process::kill_process_group(self.id(), Signal::KILL);
        _ = self.0.kill();
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // `has_exited` fails once the leader is reaped. The group was killed before that, so nothing is left to do.
        if self.has_exited().is_ok() {
            self.kill();
            _ = self.0.wait();
        }
        while let Ok(Some(_)) = process::waitpgid(self.id(), WaitOptions::NOHANG) {}
    }
}

/// The reading end of a pipe, until it closes, and what came through.
struct Pipe {
    end: Option<File>,
    bytes: Vec<u8>,
}

impl Pipe {
    fn new(end: Option<impl Into<OwnedFd>>) -> Pipe {
        Pipe { end: end.map(|end| end.into().into()), bytes: Vec::new() }
    }
}

/// Waits up to `timeout` for the pipes, reads once from those that are ready, and tells whether any was.
fn read_ready(pipes: &mut [Pipe; 2], timeout: Duration) -> io::Result<bool> {
    let mut polled: Vec<_> =
        pipes.iter().flat_map(|pipe| &pipe.end).map(|end| PollFd::new(end, PollFlags::IN)).collect();
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    while let Err(error) = poll(&mut polled, Some(&timeout)) {
        if error != Errno::INTR {
            return Err(error.into());
        }
    }
    let ready: Vec<bool> = polled.iter().map(|end| !end.revents().is_empty()).collect();
    let mut chunk = [0; 16 << 10];
    for (pipe, _) in
        pipes.iter_mut().filter(|pipe| pipe.end.is_some()).zip(&ready).filter(|(_, ready)| **ready)
    {
        match pipe.end.as_ref().map_or(Ok(0), |mut end| end.read(&mut chunk))? {
            0 => pipe.end = None,
            read => pipe.bytes.extend(&chunk[..read]),
        }
    }
    Ok(ready.contains(&true))
}
