//! Calls of the PowerShell tool.

use gate_base::Dialect::PowerShell;
use gate_shell::Verdict::{Failed, Hidden, NoTests, Passed};
use gate_shell::{Action, CommandLine, KnownCommands, Likelihood, Script};

use crate::{actions_of, check, check_all};

fn parse(line: &str) -> Script {
    gate_shell::parse_as(PowerShell, line)
}

fn actions(line: &str, output: &str) -> Vec<Action> {
    actions_of(&CommandLine::in_dialect(PowerShell, line, &KnownCommands::default()), output)
}

#[test]
#[rustfmt::skip]
fn git_changes_a_checkout_as_under_bash() {
    let changes = |line| !parse(line).checkout_changes().is_empty();
    check_all(true, &[
        r"git checkout -- src\a.py",
        r"Set-Location C:\work\; Git stash",
        "git status\r\nif ($?) { git reset --hard }\r\nelse { exit 1 }",
        r"& 'C:\Program Files\Git\cmd\git.exe' clean -fd 2>&1 | Out-Null",
        "$out = git stash",
        "git diff --name-only | ForEach-Object { git restore $_ }",
        "git `\n  stash",
        "function Undo-All($why) { git stash }; undo-all",
        "function Show { 'a' }\ngit stash",
        r#"pwsh -NoProfile -Command "git reset --hard""#,
        "cmd /c git stash",
    ], changes);
    check_all(false, &[
        "git log --format='%h %s' -3; git stash list",
        r#"Write-Host "do not run `"git stash`"; git stash""#,
        "Select-String -Pattern 'it''s; git stash' *.md",
        "<# git stash #> git status # ; git stash",
        "@'\ngit stash\n'@ | Set-Content notes.md",
        "function Undo { git stash }",
    ], changes);
}

#[test]
#[rustfmt::skip]
fn cmdlets_name_the_files_that_they_change() {
    for (line, files) in [
        (r"Set-Content src\a.py 'x = 1'", "src/a.py"),
        (r#"set-content -Value "x" -Encoding utf8 -LiteralPath "C:\A B\é.py" -NoNewline"#, "C:/A B/é.py"),
        ("(Get-Content a.py) -replace 'x', 'y' | Set-Content a.py", "a.py"),
        (r#"$File = "a.py"; cd src; Add-Content $file "x`n""#, "src/a.py"),
        ("'x' | Out-File -Append a.py; 'y' >> b.py; pytest *> c.log 2>$null", "a.py b.py c.log"),
        ("pytest 2>&1 | Tee-Object -FilePath a.log", "a.log"),
        ("Remove-Item -Recurse -Force a, b -ErrorAction SilentlyContinue; rm -rf c d", "a b c d"),
        ("Copy-Item -Dest b.py -Path a.py; Move-Item c.py d.py", "b.py d.py c.py"),
        ("New-Item -ItemType Directory a; New-Item b.py -Value 'x'", "b.py"),
        (r#"Set-Content "$env:TEMP\probe.py" x"#, "/tmp/probe.py"),
        ("Remove-Item a.py -WhatIf; Remove-Item Env:CI", ""),
        ("$f = 'a.py'; Set-Content $f.FullName x; Remove-Item src -Include *.pyc", ""),
    ] {
        assert_eq!(parse(line).written_files().join(" "), files, "{line}");
    }
}

#[test]
fn text_that_goes_into_a_file_is_the_agents_own() {
    let script = parse("Get-Content a.js\r\n@\"\r\ntest.skip('a')\r\n\"@ | Set-Content a.test.js");
    assert!(script.authored_text().contains("test.skip('a')"));
    assert_eq!(parse("Select-String test.skip a.test.js").authored_text(), "");
}

#[test]
#[rustfmt::skip]
fn reading_does_nothing() {
    check_all(true, &[
        r"Get-Content tests\test_a.py -Tail 20",
        "gc a.log | Select-String FAILED | Select-Object -First 3",
        "Get-ChildItem -Recurse *.py | Where-Object { $_.Length -gt 0 } | % { $_.FullName }",
        "if (-not (Test-Path a.py)) { Write-Host 'missing' } else { (Get-Content a.py).Count }",
        "$env:CI='1'; git status",
    ], |line| actions(line, "1 failed in 0.1s").is_empty());
}

#[test]
#[rustfmt::skip]
fn anything_else_is_left_to_the_disk() {
    let may_write = |line| actions(line, "").iter().any(|it| matches!(it, Action::MayWrite { .. }));
    check_all(true, &[
        "[IO.File]::WriteAllText('a.py', 'x')", "$file.Delete()", "Rename-Item a.py b.py",
        "Get-ChildItem *.py | Remove-Item", "Set-Content $path x", r".\generate.ps1", "& $tool",
        "Write-Host 'unclosed", "New-Item -Path src -Name a.py",
    ], may_write);
    assert!(actions("Invoke-Build", "").contains(&Action::MayVerify(Likelihood::Slight)));
}

#[test]
#[rustfmt::skip]
fn verifications_have_their_results() {
    const MISSING: &str = "pytest: The term 'pytest' is not recognized as a name of a cmdlet";
    let verdict = |(line, output)| {
        actions(line, output).iter().find_map(|it| match it {
            Action::Verify(run) => Some(run.verdict),
            _ => None,
        })
    };
    check(&[
        ((r#"& "C:\Program Files\Python312\python.exe" -m pytest"#, "3 passed in 0.1s"), Some(Passed)),
        ((r"$env:CI = '1'; .\.venv\Scripts\python.exe -m pytest tests\a.py", "Exit code 1\n1 failed in 0.1s"), Some(Failed)),
        ((r".\gradlew.bat test", ""), Some(Passed)),
        ((r".\scripts\test.ps1", "Exit code 1\nexpected 4, got 5"), Some(Failed)),
        (("npm.cmd test 2>&1 | Select-Object -Last 5", "Tests: 1 failed, 1 total"), Some(Failed)),
        (("pytest > $null; Write-Host \"exit $LASTEXITCODE\"", "exit 1"), Some(Failed)),
        (("pytest | Select-Object -First 1", "collecting"), Some(Hidden)),
        (("pytest", &*format!("Exit code 1\n{MISSING}")), Some(NoTests)),
        (("git status; pytest", MISSING), Some(NoTests)),
        (("'pytest'", "pytest"), None),
    ], verdict);
}

#[test]
fn a_required_command_may_be_written_for_powershell() {
    let required = r".\scripts\prove.ps1";
    let known = KnownCommands { required: vec![required.into()], ..KnownCommands::default() };
    let wanted = CommandLine::new(required, &known).verifications("/repo".as_ref()).remove(0);
    for line in [required, "& './scripts/prove.ps1' -Fast", r"pwsh -File scripts\prove.ps1"] {
        let done = actions_of(&CommandLine::in_dialect(PowerShell, line, &known), "");
        let satisfies = |it: &Action| matches!(it, Action::Verify(run) if run.satisfies(&wanted));
        assert!(done.iter().any(satisfies), "{line}");
    }
}

#[test]
fn deep_nesting_is_not_read() {
    for opening in ["(", "{", "$a = ", "\"$(", "if (1) { "] {
        assert!(!parse(&opening.repeat(100_000)).is_complete(), "{opening}");
    }
}
