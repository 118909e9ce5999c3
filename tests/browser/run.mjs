// node tests/browser/run.mjs [WORD]: runs the tests of both pages, or those with the word in their
// name. Each runs in an empty folder, and also fails if a page throws or breaks its own policy.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Browser } from "./chromium.mjs";
import * as report from "./report.mjs";
import * as window from "./window.mjs";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "malloclab-browser-")));

async function runTest(browser, body) {
    const cleanups = [];
    process.chdir(mkdtempSync(join(scratch, "test-")));
    const failure = await body(browser, (cleanup) => cleanups.push(cleanup)).then(
        () => null,
        (error) => error.stack,
    );
    const problems = [failure, ...(await browser.closePages())].filter(Boolean);
    for (const cleanup of cleanups) await cleanup();
    return problems;
}

async function runTests(browser, word) {
    const tally = { passed: 0, failed: 0 };
    for (const [file, tests] of Object.entries({ report, window })) {
        for (const [name, body] of Object.entries(tests).filter(([name]) =>
            `${file}/${name}`.includes(word),
        )) {
            const problems = await runTest(browser, body);
            console.log(`${problems.length ? "FAIL" : "ok  "} ${file}/${name}`);
            for (const problem of problems) console.log(problem.replace(/^/gm, "       "));
            tally[problems.length ? "failed" : "passed"]++;
        }
    }
    return tally;
}

let browser;
try {
    browser = new Browser(join(scratch, "profile"));
    const { passed, failed } = await runTests(browser, process.argv[2] ?? "");
    console.log(`${passed} passed, ${failed} failed`);
    process.exitCode = failed > 0 || passed === 0 ? 1 : 0;
} finally {
    await browser?.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
