//! An adapter's process, whose pipes can never block the runner.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::adapter::{Line, read_line};

/// How much of the end of standard error is kept.
const STDERR_KEPT: usize = 8 * 1024;
/// How long an adapter has to exit by itself, and its pipes to drain.
const GRACE: Duration = Duration::from_millis(500);
/// How often a silent adapter is checked for having exited.
const POLL: Duration = Duration::from_millis(50);

/// The ids of the adapters that are running.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

/// What an adapter did next.
pub(super) enum Event {
    /// It wrote a line, and `extra` in the same breath.
    Line {
        line: Vec<u8>,
        extra: Vec<u8>,
    },
    Overlong,
    /// It exited, or closed its output.
    Gone,
    Silent,
}

/// Dropping it ends the adapter and whatever that started.
pub(super) struct Process {
    child: Child,
    requests: Option<Sender<String>>,
    events: Receiver<Event>,
    stderr: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects when standard error ends.
    stderr_open: Receiver<()>,
}

impl Process {
    pub(super) fn spawn(program: &OsString, arguments: &[OsString]) -> io::Result<Self> {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        // Adapters often run under a shell or a build tool, which must not leave them behind.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        lock(&RUNNING).push(child.id());
        let (Some(mut stdin), Some(stdout), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };

        let (requests, to_write) = mpsc::channel::<String>();
        thread::spawn(move || {
            to_write
                .iter()
                .try_for_each(|request| stdin.write_all(request.as_bytes()))
        });
        let (sender, events) = mpsc::sync_channel(1);
        thread::spawn(move || forward_lines(stdout, &sender));
        let stderr = Arc::default();
        let (still_open, stderr_open) = mpsc::channel();
        let tail = Arc::clone(&stderr);
        thread::spawn(move || {
            keep_tail(errors, &tail);
            drop(still_open);
        });
        Ok(Self {
            child,
            requests: Some(requests),
            events,
            stderr,
            stderr_open,
        })
    }

    /// A failed write needs no report: the adapter's exit or silence shows next.
    pub(super) fn send(&self, request: &str) {
        if let Some(requests) = &self.requests {
            let _ = requests.send(request.into());
        }
    }

    pub(super) fn close_input(&mut self) {
        self.requests = None;
    }

    pub(super) fn next(&mut self, limit: Duration) -> Event {
        let start = Instant::now();
        loop {
            // A process that it started may hold the pipe open after the adapter has exited.
            let exited = start.elapsed() >= POLL && matches!(self.child.try_wait(), Ok(Some(_)));
            match self
                .events
                .recv_timeout(limit.saturating_sub(start.elapsed()).min(POLL))
            {
                Ok(event) => return event,
                Err(RecvTimeoutError::Disconnected) => return Event::Gone,
                Err(RecvTimeoutError::Timeout) if exited => return Event::Gone,
                Err(RecvTimeoutError::Timeout) if start.elapsed() >= limit => return Event::Silent,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    /// The exit status, if the adapter exits soon.
    pub(super) fn wait(&mut self) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if start.elapsed() < GRACE => thread::sleep(Duration::from_millis(1)),
                status => return status.ok().flatten(),
            }
        }
    }

    /// What has come on standard error since the last call.
    pub(super) fn take_stderr(&self) -> String {
        let bytes = Vec::from(std::mem::take(&mut *lock(&self.stderr)));
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Ends the adapter, and gives the rest of its standard error.
    pub(super) fn end(mut self) -> String {
        self.kill();
        let _ = self.stderr_open.recv_timeout(GRACE);
        self.take_stderr()
    }

    /// Errors are ignored, as they only say that it has ended already.
    fn kill(&mut self) {
        let id = self.child.id();
        lock(&RUNNING)
            .extract_if(.., |running| *running == id)
            .for_each(end_group);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Ends the process group of each running adapter, which a terminal's Ctrl-C does not reach.
pub fn end_adapters() {
    lock(&RUNNING).drain(..).for_each(end_group);
}

fn end_group(_leader: u32) {
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(_leader.cast_signed()) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
}

fn forward_lines(stdout: impl Read, events: &SyncSender<Event>) {
    let mut stdout = BufReader::with_capacity(64 * 1024, stdout);
    loop {
        let mut line = Vec::new();
        let event = match read_line(&mut stdout, &mut line) {
            Ok(Line::Whole) => Event::Line {
                line,
                extra: stdout.buffer().to_vec(),
            },
            Ok(Line::TooLong) => Event::Overlong,
            Ok(Line::End) | Err(_) => return,
        };
        if events.send(event).is_err() {
            return;
        }
    }
}

fn keep_tail(mut stderr: impl Read, tail: &Mutex<VecDeque<u8>>) {
    let mut chunk = [0; STDERR_KEPT];
    while let Ok(length @ 1..) = stderr.read(&mut chunk) {
        let mut tail = lock(tail);
        tail.extend(&chunk[..length]);
        let excess = tail.len().saturating_sub(STDERR_KEPT);
        tail.drain(..excess);
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
