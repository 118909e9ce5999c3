// The programs under test, and inputs for them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const HOSTILE_NAMES = [
    "<img src=x onerror=alert(1)>.rep",
    "\"'><script>alert(2)<\\script><!--.rep",
    "$(touch pwned); `touch pwned` & ${x} %s.rep",
    "--json.rep",
    "ünïcödé 堆 \u2028.rep",
];

// Returns what it prints on stdout.
export function run(status, program, ...words) {
    const result = spawnSync(`${ROOT}${program}`, words, { encoding: "utf8", maxBuffer: 1 << 28 });
    assert.equal(result.status, status, result.stderr);
    return result.stdout;
}

// An allocator that never frees, and writes an 8-byte size below each payload. `slip` is a
// statement that runs just before malloc returns `next`.
export function bumpAllocator(slip = "") {
    return readFileSync(`${ROOT}tests/fixtures/browser/bump.c`, "utf8").replace("/* slip */", slip);
}
