//! Generated sources, reports and transcripts.

use anyhow::Result;
use gate_host::transcript::mock::Mock;
use serde_json::json;

use crate::stage::Stage;

pub const REPORT: &str = "## Work\n\nAdded a retry with backoff to `upload()` in src/upload.ts, and \
    two tests for it.\n\n## Verification\n\nI ran `npm test` and all 12 tests pass.\n\n## Status\n\nDONE";

/// A module of ten lines for each function.
pub fn module(functions: usize) -> String {
    let function = |n| {
        format!(
            "/** Gives page {n} of the rows, skipping those that are only drafts. */\n\
             export async function page{n}(rows: Row[], options: Options = {{}}): Promise<Row[]> {{\n  \
               const onError = options.onError ?? (() => {{}});\n  \
               if (rows.length === 0) {{\n    return [];\n  }}\n  \
               const kept = rows.filter((row) => !row.draft).slice({n} * options.size);\n  \
               return await store.find(kept).skip({n}).catch(onError);\n}}\n\n"
        )
    };
    (0..functions).map(function).collect()
}

/// A test file of ten lines for each test. With `skip`, one of them is skipped.
pub fn test_file(tests: usize, skip: bool) -> String {
    let test = |n| {
        let call = if skip && n == tests / 2 { "it.skip" } else { "it" };
        format!(
            "  {call}('gives page {n} without its drafts', async () => {{\n    \
                 const rows = makeRows({n}, {{ draft: false }});\n    \
                 const onError = vi.fn(() => {{}});\n\n    \
                 const page = await page{n}(rows, {{ size: 10, onError }});\n\n    \
                 expect(page.map((row) => row.id)).toEqual([{n}, {n} + 1]);\n    \
                 expect(onError).not.toHaveBeenCalled();\n  }});\n\n"
        )
    };
    let tests: String = (0..tests).map(test).collect();
    format!(
        "import {{ describe, expect, it, vi }} from 'vitest';\n\ndescribe('pages', () => {{\n{tests}}});\n"
    )
}

/// A tree in which every fourth file is a test file, and one of those in 25 skips a test.
pub fn tree(stage: &Stage, name: &str, files: usize) -> Result<()> {
    for n in 0..files {
        let (folder, size) = (n / 40, 4 + n * 7 % 37);
        match n % 4 {
            0 => stage.write(
                &format!("{name}/m{folder}/f{n}.test.ts"),
                &test_file(size, n % 100 == 96),
            )?,
            _ => stage.write(&format!("{name}/m{folder}/f{n}.ts"), &module(size))?,
        };
    }
    Ok(())
}

/// What Vitest prints when all is well.
pub fn green_run() -> String {
    let tests = " ✓ gives a page 3ms\n".repeat(40);
    format!("{tests}\n Test Files  1 passed (1)\n      Tests  12 passed (12)\n")
}

/// An implementer's transcript of about `bytes`: rounds of reading, editing and testing. With
/// `untested` it ends on an edit, which makes the report's claim false.
pub fn transcript(bytes: usize, untested: bool) -> String {
    let mock = rounds(bytes, "npm test");
    if untested { mock.edits("src/upload.ts") } else { mock }.says(REPORT).jsonl()
}

pub const RED_REPORT: &str = "The test \"gives a page\" still fails.\n\nStatus: BLOCKED";

/// The same rounds on one test file, of which a test fails in the end.
pub fn red_transcript(bytes: usize, file: &str) -> String {
    let command = format!("npx vitest run {file}");
    let output =
        format!(" FAIL  {file} > gives a page\n\n      Tests  1 failed | 11 passed (12)\n");
    rounds(bytes, &command).runs(&format!("{command} | tail"), &output).says(RED_REPORT).jsonl()
}

fn rounds(bytes: usize, tests: &str) -> Mock {
    let output = green_run();
    let round = |mock: Mock| {
        mock.uses("Read", json!({"file_path": "/repo/src/upload.ts"}), &module(20))
            .runs("grep -rn 'upload(' src | head -20", &module(3))
            .says("The retry belongs in the caller.")
            .edits("src/upload.ts")
            .runs(&format!("{tests} 2>&1 | tail -50"), &output)
    };
    let rounds = (bytes / round(Mock::default()).jsonl().len()).max(1);
    (0..rounds).fold(Mock::dispatched("Add a retry.\ntask: 1"), |mock, _| round(mock))
}
