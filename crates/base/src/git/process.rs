//! Runs a command to its end or to a deadline, whichever comes first.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::git::Error;

/// All that `command` prints, given no input.
pub fn output(mut command: Command, deadline: Option<Instant>) -> Result<Vec<u8>, Error> {
    // With nothing to interrupt, no thread is needed.
    if deadline.is_none() {
        let Output { status, stdout, stderr } = command.output().map_err(Error::CannotRun)?;
        return if status.success() { Ok(stdout) } else { Err(failure(&stderr)) };
    }
    run(command, Vec::new(), deadline, |stdout| {
        let mut bytes = Vec::new();
        stdout.read_to_end(&mut bytes).map(|_| bytes)
    })
}

/// Feeds `input` to `command` and gives its output to `read`.
///
/// Each pipe has a thread, so that a full one stalls nothing. They are not joined after a timeout:
/// a wrapper script's child can hold a pipe open long after the script is killed.
pub fn run<T: Send + 'static>(
    mut command: Command,
    input: Vec<u8>,
    deadline: Option<Instant>,
    read: impl FnOnce(&mut dyn BufRead) -> io::Result<T> + Send + 'static,
) -> Result<T, Error> {
    command.stdin(if input.is_empty() { Stdio::null() } else { Stdio::piped() });
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(Error::CannotRun)?;
    if let Some(mut stdin) = child.stdin.take() {
        thread::spawn(move || stdin.write_all(&input));
    }
    let stdout = child.stdout.take().expect("stdout is piped");
    let mut stderr = child.stderr.take().expect("stderr is piped");
    let answer = in_background(move || read(&mut BufReader::with_capacity(1 << 16, stdout)));
    let complaint = in_background(move || {
        let mut bytes = Vec::new();
        stderr.read_to_end(&mut bytes).map(|_| bytes).unwrap_or_default()
    });

    let left = || deadline.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
    let (Ok(answer), Ok(complaint)) = (answer.recv_timeout(left()), complaint.recv_timeout(left()))
    else {
        // It may have ended by itself just now, which serves as well.
        let _ = child.kill();
        let _ = child.wait();
        return Err(Error::TimedOut);
    };
    if child.wait().map_err(Error::CannotRun)?.success() {
        return answer.map_err(|error| Error::Failed(error.to_string()));
    }
    Err(failure(&complaint))
}

fn failure(stderr: &[u8]) -> Error {
    let complaint = String::from_utf8_lossy(stderr);
    let cause = complaint.lines().find_map(|line| line.strip_prefix("fatal: "));
    Error::Failed(cause.unwrap_or(&complaint).trim().to_owned())
}

fn in_background<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> mpsc::Receiver<T> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(job()).is_ok());
    receiver
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_command_that_hangs_is_stopped_at_the_deadline() {
        let mut command = Command::new("sleep");
        command.arg("60");
        let start = Instant::now();
        let result = output(command, Some(start + Duration::from_millis(50)));
        assert!(matches!(result, Err(Error::TimedOut)));
        assert!(start.elapsed() < Duration::from_secs(30));
    }
}
