//! Programs that only start another program: `env`, `timeout`, `uv run`, `docker exec`.

use crate::command::program;
use crate::{Args, Command, Dir, Word};

/// How to find the wrapped command among a wrapper's arguments.
#[derive(Clone, Copy)]
struct Wrapper {
    /// The subcommands under which it wraps. Empty where it always does.
    verbs: &'static [&'static str],
    /// The options whose value is the next word.
    valued: &'static [&'static str],
    /// The options that name the directory to run in.
    chdir: &'static [&'static str],
    /// The operands before the command: a duration, a container, a lock file.
    operands: usize,
    /// Whether the command comes after `--`, where that is there.
    dashes: bool,
    remote: bool,
}

const PLAIN: Wrapper =
    Wrapper { verbs: &[], valued: &[], chdir: &[], operands: 0, dashes: false, remote: false };

#[rustfmt::skip]
const UV: Wrapper = Wrapper {
    valued: &[
        "--with", "--with-requirements", "--with-editable", "--python", "-p", "--project",
        "--directory", "--package", "--extra", "--group", "--only-group", "--env-file", "--from",
        "--index", "--cache-dir",
    ],
    chdir: &["--directory"],
    ..PLAIN
};

#[rustfmt::skip]
const NODE: Wrapper = Wrapper {
    valued: &[
        "-p", "--package", "-w", "--workspace", "--prefix", "--filter", "-F", "-C", "--dir", "--cwd",
    ],
    chdir: &["-C", "--dir", "--cwd"],
    ..PLAIN
};

#[rustfmt::skip]
const CONTAINER: Wrapper = Wrapper {
    verbs: &["exec", "run"],
    valued: &[
        "-e", "--env", "--env-file", "-u", "--user", "-w", "--workdir", "-v", "--volume", "--mount",
        "-p", "--publish", "--project-name", "--project-directory", "-f", "--file", "--profile",
        "--name", "--network", "--platform", "--entrypoint", "--add-host", "-m", "--memory",
        "--cpus", "--gpus", "--context", "-n", "--namespace", "-c", "--container",
    ],
    operands: 1,
    remote: true,
    ..PLAIN
};

#[rustfmt::skip]
fn wrapper(name: &str) -> Option<Wrapper> {
    let valued = |valued| Wrapper { valued, ..PLAIN };
    let under = |verbs, base| Wrapper { verbs, ..base };
    Some(match name {
        "nohup" | "exec" | "command" | "builtin" | "setsid" | "stdbuf" | "unbuffer" | "chronic"
        | "caffeinate" | "cross-env" | "winpty" | "c8" | "nyc" | "valgrind" | "xcrun" | "fvm"
        | "rtk" => PLAIN,
        "env" => Wrapper { chdir: &["-C", "--chdir"], ..valued(&["-u", "--unset", "-C", "--chdir"]) },
        "time" => valued(&["-f", "-o"]),
        "nice" | "ionice" => valued(&["-n", "-c"]),
        "sudo" | "doas" => valued(&["-u", "-g", "--user"]),
        "xvfb-run" => valued(&["-s", "-n", "--server-args"]),
        "timeout" | "gtimeout" => Wrapper { operands: 1, ..valued(&["-k", "-s", "--signal", "--kill-after"]) },
        "flock" => Wrapper { operands: 1, ..valued(&["-w"]) },
        "taskset" => Wrapper { operands: 1, ..PLAIN },
        "dotenv" => Wrapper { dashes: true, ..valued(&["-e", "-f"]) },
        "uv" => under(&["run"], UV),
        "uvx" => UV,
        "poetry" | "pipenv" | "pdm" | "rye" | "pipx" | "pixi" | "devbox" => {
            under(&["run"], valued(&["-C", "--directory", "-P", "--project", "-e", "--spec"]))
        }
        "conda" | "mamba" | "micromamba" => under(&["run"], valued(&["-n", "--name", "-p", "--prefix"])),
        "coverage" => under(&["run"], valued(&["--source", "--rcfile", "--include", "--omit"])),
        "npx" | "pnpx" | "bunx" => NODE,
        "npm" | "pnpm" | "yarn" | "bun" => under(&["exec", "dlx", "x"], NODE),
        "bundle" | "asdf" | "rbenv" | "pyenv" | "opam" | "composer" => under(&["exec"], PLAIN),
        "mise" | "rtx" | "fnm" => under(&["exec", "x"], Wrapper { dashes: true, ..PLAIN }),
        "doppler" | "op" | "dotenvx" => under(&["run"], Wrapper { dashes: true, ..PLAIN }),
        "direnv" => under(&["exec"], Wrapper { operands: 1, ..PLAIN }),
        "rustup" => under(&["run"], Wrapper { operands: 1, ..PLAIN }),
        "docker" | "podman" | "docker-compose" | "podman-compose" | "nerdctl" => CONTAINER,
        "kubectl" => Wrapper { verbs: &["exec"], dashes: true, ..CONTAINER },
        _ => return None,
    })
}

/// Moves the assignments and wrappers at the front of `command.words` to `command.prefix`.
pub(crate) fn move_to_prefix(command: &mut Command) {
    /// Real commands stack three or four. The limit keeps a hostile line linear.
    const MAX_WRAPPERS: usize = 12;
    let mut words = std::mem::take(&mut command.words);
    let mut rest = skip_assignments(&words);
    for _ in 0..MAX_WRAPPERS {
        match unwrap(rest, command).map(skip_assignments) {
            Some(inner) if !inner.is_empty() => rest = inner,
            _ => break,
        }
    }
    command.words = words.split_off(words.len() - rest.len());
    command.prefix = words;
}

fn skip_assignments(words: &[Word]) -> &[Word] {
    let count = words.iter().take_while(|word| word.assignment().is_some());
    &words[count.count()..]
}

/// The command that `words` wrap, if they do. Where it runs is noted in `command`.
fn unwrap<'a>(words: &'a [Word], command: &mut Command) -> Option<&'a [Word]> {
    let (first, args) = words.split_first()?;
    let (name, args) = (program(&first.text), Args::new(args));
    match name {
        "python" => return after(args.split_options(&["-W", "-X"]).0, &["-m"], args),
        "nix" => return after(args, &["-c", "--command"], args),
        "rtk" if matches!(args.texts().next(), Some("proxy" | "test" | "err")) => {
            return words.get(2..);
        }
        "command" if args.split_options(&[]).0.has_short("vV") => return None,
        _ => {}
    }
    let wrapper = wrapper(name)?;
    let mut rest = args;
    if !wrapper.verbs.is_empty() {
        let mut verb;
        (verb, rest) = rest.subcommand(wrapper.valued)?;
        if matches!(verb, "compose" | "container" | "tool") {
            (verb, rest) = rest.subcommand(wrapper.valued)?;
        }
        if !wrapper.verbs.contains(&verb) {
            return None;
        }
    }
    let inner = match rest.after_dashes().filter(|_| wrapper.dashes) {
        Some(inner) => inner.words(),
        None => (rest.split_options(wrapper.valued).1.words()).get(wrapper.operands..)?,
    };
    // An option here is for a container's entry point, which is not known.
    inner.first().filter(|word| !word.text.starts_with('-'))?;
    let own = Args::new(&words[..words.len() - inner.len()]);
    if let Some(dir) = own.values(wrapper.chdir).last() {
        command.dir = command.dir.enter(&dir);
    }
    if wrapper.remote {
        (command.remote, command.dir) = (true, Dir::Unknown);
    }
    Some(inner)
}

/// The words of `args` after the first of `options` in `head`, which is where `args` starts.
fn after<'a>(head: Args<'_>, options: &[&str], args: Args<'a>) -> Option<&'a [Word]> {
    let index = head.texts().position(|text| options.contains(&text))?;
    args.words().get(index + 1..)
}
