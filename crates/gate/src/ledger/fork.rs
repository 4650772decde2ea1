//! A forked session has a new id, and starts with a copy of its parent's ledger.

use std::io::{self, ErrorKind, Write};
use std::{fs, process};

use super::{Forked, Ledger, Line, OPENING, naming, private};

impl Ledger {
    /// Like [`Ledger::scan`], without the records that were copied from a parent.
    pub fn scan_own(&self, mut each: impl FnMut(Line<'_>)) -> io::Result<()> {
        let mut last_copied = 0;
        self.scan(|line| match line.read::<Forked>() {
            _ if line.order <= last_copied => {}
            Some(fork) => last_copied = line.order + fork.records,
            None => each(line),
        })
    }

    /// Starts this ledger with a copy of the session `parent`'s, unless it has been started.
    pub fn inherit(&self, parent: &str) -> io::Result<()> {
        let parent = Self::new(&self.state_dir, parent);
        let Ok(mut copied) = gate_base::files::read(&parent.path(), u64::MAX) else {
            return Ok(());
        };
        copied.truncate(memchr::memrchr(b'\n', &copied).map_or(0, |end| end + 1));
        let records = memchr::memmem::find_iter(&copied, OPENING).count();
        let mut lines =
            self.lines_of(&[(None, Forked { parent: parent.session, records }.into())])?;
        lines.extend(copied);

        // Hooks run in parallel. A link gives the name to one whole copy, and fails for the others.
        let partial = self.file(&format!("{}.partial", process::id()));
        let linked = (private::file().write(true).create(true).truncate(true).open(&partial))
            .and_then(|mut file| file.write_all(&lines))
            .and_then(|()| fs::hard_link(&partial, self.path()));
        let _ = fs::remove_file(&partial);
        match linked {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                Err(naming(&self.path(), &error))
            }
            _ => Ok(()),
        }
    }
}
