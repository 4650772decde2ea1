//! Judges transcripts in a `disabled-test-scanner` process, since only that binary links the grammars.

use std::env;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use gate::replay::{self, Judged};
use gate_base::COULD_NOT_RUN;

/// One thread's process. Without one, all but the scanner's check is run here.
pub(super) struct Worker(Option<(Child, BufReader<ChildStdout>)>);

impl Worker {
    pub(super) fn start() -> Self {
        let spawn = || {
            let name = format!("disabled-test-scanner{}", env::consts::EXE_SUFFIX);
            let program = env::current_exe().ok()?.canonicalize().ok()?.with_file_name(name);
            let mut command = Command::new(program);
            let mut child = command
                .arg(replay::FLAG)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .ok()?;
            let answers = BufReader::new(child.stdout.take()?);
            Some((child, answers))
        };
        Self(spawn())
    }

    pub(super) fn judge(&mut self, paths: &[PathBuf]) -> Vec<Vec<Judged>> {
        match self.ask(paths) {
            Ok(judged) => judged,
            // The same bug could end this process too, and with it the whole replay.
            Err(_) if self.has_given_up() => {
                *self = Self::start();
                paths.iter().map(|_| Judged::failure("internal error (a panic)".into())).collect()
            }
            Err(_) => replay::judge(paths, replay::WITHOUT_SCANNER),
        }
    }

    fn has_given_up(&mut self) -> bool {
        let status = self.0.take().and_then(|(mut child, _)| child.wait().ok());
        status.and_then(|it| it.code()) == Some(COULD_NOT_RUN.into())
    }

    fn ask(&mut self, paths: &[PathBuf]) -> io::Result<Vec<Vec<Judged>>> {
        let (child, answers) = self.0.as_mut().ok_or(io::ErrorKind::NotFound)?;
        let requests = child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        requests.write_all((serde_json::to_string(paths)? + "\n").as_bytes())?;
        let mut line = String::new();
        answers.read_line(&mut line)?;
        Ok(serde_json::from_str(&line)?)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes its stdin, at which it ends.
        let _ = self.0.as_mut().map(|(child, _)| child.wait());
    }
}
