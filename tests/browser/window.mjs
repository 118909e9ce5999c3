// The page that mlab ui serves. tests/cli/ui.sh has the server's guards.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { until } from "./chromium.mjs";
import { HOSTILE_NAMES, ROOT, bumpAllocator } from "./lab.mjs";

// The programs take their own folder for the lab, so copies of them can have another mm.c.
function copyLab() {
    for (const name of readdirSync(ROOT))
        (["mlab", "mdriver", "mm.c"].includes(name) ? copyFileSync : symlinkSync)(
            ROOT + name,
            name,
        );
}

async function openWindow(browser, atEnd) {
    copyLab();
    const server = spawn("./mlab", ["ui"], { stdio: ["ignore", "pipe", "ignore"] }),
        ended = once(server, "exit");
    const stopServer = () => (server.kill(), ended);
    atEnd(stopServer);
    const [address] = await Promise.race([once(server.stdout, "data"), ended]);
    const page = Object.assign(await browser.open(String(address).trim()), { stopServer });
    await commandIs(page, "./mdriver --html report.html");
    return page;
}

const shows = (page, selector, text) =>
    page.waitFor((s, t) => document.querySelector(s).textContent.includes(t), selector, text);
const commandIs = (page, line) =>
    page.waitFor((text) => document.querySelector("#command").textContent === text, line);

async function runToEnd(page) {
    await page.click("#run");
    await page.waitFor(() => !document.querySelector("#run").disabled);
    return page.text("#state");
}

export async function each_control_shows_in_the_command_line(browser, atEnd) {
    const page = await openWindow(browser, atEnd);
    for (const name of ["debug", "verbose", "timeout", "libc", "directory"])
        await page.click(`#use-${name}`);
    await page.click("[value=tlsf]");
    await page.fill("#trace", "my file.rep");
    await page.fill("#check", "traces/one.rep");
    const rest = "-c traces/one.rep --traces traces -d 2 -v 2 --timeout 30 -l --html report.html";
    await commandIs(page, `./mdriver --alloc mm,tlsf -f 'my file.rep' ${rest}`);
    await page.click("#use-trace");
    await commandIs(page, `./mdriver --alloc mm,tlsf ${rest}`);
    await page.fill("#timeout", "soon");
    await shows(page, "#command", "give a number of seconds");
    assert.match(await runToEnd(page), /^Timeout:/);
}

export async function a_run_ends_in_a_report_and_the_command_line_does_the_same(browser, atEnd) {
    const page = await openWindow(browser, atEnd);
    await page.fill("#check", "traces/merge.rep");
    assert.equal(await runToEnd(page), "Done.");
    assert.equal(
        await page.text("#output"),
        execFileSync("sh", ["-c", await page.text("#command")], { encoding: "utf8" }),
    );
    await browser.send("Browser.setDownloadBehavior", {
        behavior: "allow",
        downloadPath: resolve("saved"),
    });
    await page.click("#save-report");
    await until("the saved report", () => existsSync("saved/report.html"));
    const report = await browser.open(
        await page.run(() => document.querySelector("#result:not([hidden]) iframe").src),
    );
    assert.equal(await report.text("#scene"), "traces/merge.rep");
    assert.match(await report.text(".call"), /^Line \d+/);
}

export async function a_changed_mm_c_is_built_on_run(browser, atEnd) {
    const page = await openWindow(browser, atEnd);
    await page.fill("#check", "traces/one.rep");
    writeFileSync("mm.c", bumpAllocator("next += 1;"));
    assert.match(await runToEnd(page), /^An allocator failed/);
    assert.match(await page.text("#output"), /FAILED traces\/one.rep/);
    writeFileSync("mm.c", bumpAllocator("no_such_name;"));
    assert.match(await runToEnd(page), /^It could not run/);
    assert.match(await page.text("#output"), /no_such_name/);
    writeFileSync("mm.c", bumpAllocator());
    assert.equal(await runToEnd(page), "Done.");
    assert.doesNotMatch(await page.text("#output"), /FAILED|no_such_name/);
}

export async function output_comes_while_it_runs_outlasts_a_reload_and_stop_ends_it(
    browser,
    atEnd,
) {
    const page = await openWindow(browser, atEnd);
    writeFileSync("odd.rep", "0\n1\n1\n1\na 0 8\nf 0\n"); // more ops than its header says, which draws a remark
    execFileSync("mkfifo", ["never.rep"]);
    await page.fill("#trace", "odd.rep");
    await page.fill("#check", "never.rep");
    await page.click("#run");
    await shows(page, "#output", "odd.rep");
    const again = await browser.open(await page.run(() => location.href));
    await shows(again, "#output", "odd.rep");
    assert.equal(await again.text("#state"), "Running…");
    await again.click("#stop");
    await shows(again, "#state", "Stopped.");
    assert.equal(await again.count("iframe, #run:disabled, #stop:enabled"), 0);
}

export async function hostile_names_stay_text(browser, atEnd) {
    const page = await openWindow(browser, atEnd);
    for (const name of HOSTILE_NAMES) {
        writeFileSync(name, "a 0 24\n");
        await page.fill("#check", name);
        assert.equal(await runToEnd(page), "Done.");
        assert.ok((await page.text("#output")).includes(name.slice(0, 9)), name);
        assert.equal(
            await page.text("#output"),
            execFileSync("sh", ["-c", await page.text("#command")], { encoding: "utf8" }),
        );
        assert.equal(await page.count("img, script"), 1);
    }
    assert.ok(!existsSync("pwned"));
}

export async function help_opens_and_a_lost_server_is_explained(browser, atEnd) {
    const page = await openWindow(browser, atEnd);
    await page.click("#help");
    await shows(page, "#help-text", "Usage: mdriver");
    await page.click("dialog[open] button");
    await page.stopServer();
    assert.match(await runToEnd(page), /^mlab ui does not answer/);
}
