//! Build tools, package managers and task runners, whose job is in their subcommand.

use crate::Args;

use super::{Job, names, programs};

pub(super) fn job(program: &str, args: Args<'_>) -> Option<Job> {
    Some(match program {
        "cargo" | "cross" => cargo(args),
        "npm" | "pnpm" | "yarn" | "bun" => package_script(program, args),
        "mvn" | "mvnw" | "mvnd" => maven(args),
        "gradle" | "gradlew" => gradle(args),
        "make" | "gmake" | "ninja" if args.has(&["-n", "--dry-run"]) => Job::Inert,
        "just" | "task" if args.has(&["--list", "-l", "--summary", "--show"]) => Job::Inert,
        "make" | "gmake" | "ninja" | "just" | "task" | "mage" | "rake" | "invoke" | "poe"
        | "sbt" => names::tasks(args.operands(&["-C", "-f", "-d", "--directory", "--justfile"])),
        "mise" | "turbo" | "nx" | "lerna" | "moon" | "hatch" | "composer" => workspace_task(args),
        "tox" | "nox" => environments(args),
        "cmake" => match args.values(&["--target", "-t"]).next() {
            Some(target) if target.text == "test" => Job::TestTask,
            Some(target) if target.text == "check" => Job::Unknown,
            _ => Job::Check,
        },
        "xcodebuild" if args.has(&["test", "test-without-building"]) => Job::Runner,
        "xcodebuild" => Job::Check,
        "go" | "deno" | "dotnet" | "swift" | "dart" | "flutter" | "mix" | "zig" | "bazel"
        | "bazelisk" | "meson" | "stack" | "cabal" | "rails" | "artisan" | "manage.py"
        | "django" | "django-admin" | "ng" | "react-scripts" | "vite" | "next" | "astro" | "uv"
        | "poetry" | "bundle" => by_verb(program, args),
        _ => return None,
    })
}

/// Most toolchains use the same few verbs.
fn by_verb(program: &str, args: Args<'_>) -> Job {
    let Some((verb, rest)) = args.subcommand(&["-C", "--package-path"]) else {
        return Job::Unknown;
    };
    match verb {
        "test" if program == "go" && rest.has(&["-c"]) => Job::Check,
        "test" if program == "swift" && rest.has(&["list"]) => Job::Check,
        "test" | "vstest" => Job::Runner,
        "task" => workspace_task(rest),
        "fmt" | "format" if rest.has(&["--check", "--check-formatted", "--verify-no-changes"]) => {
            Job::Check
        }
        "fmt" | "format" => Job::Format,
        "build" if rest.has(&["test"]) => Job::TestTask,
        "build" | "compile" | "check" | "vet" | "lint" | "analyze" | "clippy" | "credo" | "doc"
        | "clean" | "install" | "restore" | "sync" | "lock" | "add" | "get" | "mod" | "pip"
        | "venv" | "deps.get" | "tree" | "metadata" | "list" => Job::Check,
        "version" | "help" | "env" => Job::Inert,
        _ if names::task(verb) == Job::TestTask => Job::TestTask,
        _ => Job::Unknown,
    }
}

fn cargo(args: Args<'_>) -> Job {
    let toolchain = args.texts().take(1).filter(|text| text.starts_with('+')).count();
    let args = Args::new(&args.words()[toolchain..]);
    let Some((verb, rest)) = args.subcommand(&["--config", "--color", "-Z", "-C"]) else {
        return Job::Unknown;
    };
    match (verb, rest.subcommand(&[]).map_or("", |(next, _)| next)) {
        ("t" | "tarpaulin", _) | ("nextest", "run" | "r") | ("insta" | "miri" | "hack", "test") => {
            Job::Runner
        }
        ("b" | "c" | "nextest" | "audit" | "deny", _) | ("llvm-cov", "report" | "clean") => {
            Job::Check
        }
        ("llvm-cov", _) => Job::Runner,
        ("mutants", _) => Job::Elsewhere,
        ("xtask" | "make", task) => names::task(task),
        _ => by_verb("cargo", args),
    }
}

fn package_script(program: &str, args: Args<'_>) -> Job {
    const VALUED: &[&str] = &["--prefix", "--workspace", "--filter", "-F", "-C", "--dir", "--cwd"];
    // `-w` takes a value only under npm.
    let valued = [VALUED, if program == "npm" { &["-w"] } else { &[] }].concat();
    let mut next = args.subcommand(&valued);
    if let Some(("workspace", rest)) = next {
        next = rest.subcommand(&[]).and_then(|(_, rest)| rest.subcommand(&valued));
    }
    let script = match next {
        Some(("test", _)) if program == "bun" => return Job::Runner,
        Some(("t", _)) => return Job::TestTask,
        Some(("ci" | "i" | "install" | "add" | "remove" | "uninstall" | "audit", _)) => {
            return Job::Check;
        }
        Some(("ls" | "list" | "view" | "why" | "outdated", _)) => return Job::Inert,
        Some(("run" | "run-script", rest)) => rest.subcommand(&valued),
        other => other,
    };
    let Some((name, rest)) = script else {
        return Job::Unknown;
    };
    // All but npm also start a package's program by its bare name.
    let tool = (program != "npm" && !matches!(name, "npm" | "pnpm" | "yarn" | "bun"))
        .then(|| programs::by_program(name, rest));
    tool.flatten().unwrap_or_else(|| names::task(name))
}

fn maven(args: Args<'_>) -> Job {
    let skips =
        |text: &str| matches!(text.trim_end_matches("=true"), "-DskipTests" | "-Dmaven.test.skip");
    let goal = |name: &str| match name {
        "test" | "verify" | "integration-test" | "surefire:test" => Job::Runner,
        "clean" | "validate" | "compile" | "test-compile" | "checkstyle:check"
        | "spotless:check" | "dependency:tree" => Job::Check,
        "spotless:apply" => Job::Format,
        _ => Job::Unknown,
    };
    if args.texts().any(skips) {
        return Job::Check;
    }
    let goals = args.operands(&["-pl", "-f", "-P", "-T", "-s", "-rf"]);
    goals.iter().map(|word| goal(&word.text)).max().unwrap_or(Job::Unknown)
}

fn gradle(args: Args<'_>) -> Job {
    let skips_tests = args.values(&["-x", "--exclude-task"]).any(|task| task.text == "test");
    let task = |path: &str| match path.rsplit(':').next().unwrap_or(path) {
        // These two depend on `test`.
        "build" | "check" if skips_tests => Job::Check,
        "build" | "check" => Job::Unknown,
        name if name.starts_with("compile") || name.starts_with("assemble") => Job::Check,
        name if name.starts_with("test") && name.ends_with("Test") => Job::Runner,
        name => match names::task(name) {
            Job::TestTask => Job::Runner,
            job => job,
        },
    };
    let tasks = args.operands(&["-x", "--exclude-task", "--tests", "-p", "--console"]);
    tasks.iter().map(|word| task(&word.text)).max().unwrap_or(Job::Unknown)
}

/// `turbo run test`, `nx run-many -t test`, `mise run test`, `composer test`.
fn workspace_task(args: Args<'_>) -> Job {
    if let Some(target) = args.values(&["-t", "--target", "--targets"]).next() {
        return names::task(&target.text);
    }
    let operands = args.operands(&["--filter", "-F", "--scope"]);
    names::tasks(operands.into_iter().filter(|word| word.text != "run"))
}

/// tox and nox run tests unless the chosen environments are named for something else.
fn environments(args: Args<'_>) -> Job {
    if args.has(&["-l", "-a", "list"]) {
        return Job::Inert;
    }
    let chosen: Vec<_> = args.values(&["-e", "-s", "--session"]).collect();
    let job = |name: &str| if name.starts_with("py") { Job::TestTask } else { names::task(name) };
    let names = chosen.iter().flat_map(|word| word.text.split(','));
    names.map(job).max().unwrap_or(Job::TestTask)
}
