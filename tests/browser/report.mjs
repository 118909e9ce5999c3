// The page that mdriver --html writes.
import assert from "node:assert/strict";
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { HOSTILE_NAMES, ROOT, bumpAllocator, run } from "./lab.mjs";

// Under the bump allocator its payloads lie at 16, 144, 256 and 480, in a heap of 1024 bytes.
const SMALL = "# ids and lines that are not in step\na 7 100\n\na 3 96\na 40 200\nf 3\nr 7 544\n";

async function openReport(browser, status, words, options) {
    const results = JSON.parse(run(status, "mdriver", "--json", "--html", "page.html", ...words));
    return Object.assign(await browser.open(pathToFileURL("page.html").href, options), { results });
}

function openSmall(browser, { slip, ...options } = {}) {
    writeFileSync("bump.c", bumpAllocator(slip));
    writeFileSync("small.rep", SMALL);
    return openReport(browser, slip ? 1 : 0, ["--mm", "bump.c", "-c", "small.rep"], options);
}

// A place in a canvas, from shares of its plotting area that count from the bottom left.
async function within(page, selector, across, up) {
    const { width, height } = await page.run(
        (s) => document.querySelector(s).getBoundingClientRect().toJSON(),
        selector,
    );
    return [(84 + across * (width - 94)) / width, (height - 38 - up * (height - 48)) / height];
}

// The small heap is cut into 16 rows of 64 bytes.
const atAddress = (page, address) =>
    within(page, ".snapshot", ((address % 64) + 0.5) / 64, (Math.floor(address / 64) + 0.5) / 16);

async function tipAt(page, selector, place) {
    await page.mouse("mouseMoved", selector, await place);
    return page.text("#tip");
}

async function assertColour(page, selector, place, name) {
    const [found, wanted] = await page.run(
        (s, [x, y], colour) => {
            const canvas = document.querySelector(s),
                pixel = canvas
                    .getContext("2d")
                    .getImageData(x * canvas.width, y * canvas.height, 1, 1);
            const hex = [...pixel.data.slice(0, 3)]
                .map((part) => part.toString(16).padStart(2, "0"))
                .join("");
            return [`#${hex}`, getComputedStyle(canvas).getPropertyValue(`--${colour}`)];
        },
        selector,
        await place,
        name,
    );
    assert.equal(found, wanted, name);
}

const drawing = (page, selector) =>
    page.run((s) => document.querySelector(s).toDataURL(), selector);
const accountShares = async (page, pane = 1) =>
    (await page.text(`.pane:nth-child(${pane}) .account`)).match(/[\d.]+%/g).slice(0, 4);
const percent = (share) => `${(100 * share).toFixed(1)}%`;

export async function it_needs_no_other_file_and_no_network(browser) {
    const page = await openSmall(browser);
    assert.deepEqual(
        page.requests.filter((url) => !url.startsWith("data:")),
        [pathToFileURL("page.html").href],
    );
}

export async function each_part_of_the_heap_has_its_colour_in_both_themes(browser) {
    const page = await openSmall(browser, { dark: true });
    for (const theme of ["dark", "light"]) {
        assert.equal(await page.run(() => document.documentElement.dataset.theme), theme);
        await assertColour(page, ".snapshot", atAddress(page, 160), "holes");
        await assertColour(page, ".snapshot", atAddress(page, 460), "overhead");
        await assertColour(page, ".snapshot", atAddress(page, 475), "ink");
        await assertColour(
            page,
            ".history",
            within(page, ".history", 4.5 / 6, 190 / 1024),
            "holes",
        );
        await assertColour(page, ".history", within(page, ".history", 1.5 / 6, 0.9), "surface");
        await assertColour(page, ".timeline", within(page, ".timeline", 3.5 / 6, 0.2), "live");
        await page.click("#theme");
    }
}

export async function hover_gives_id_size_line_and_writes(browser) {
    const page = await openSmall(browser);
    assert.equal(
        await tipAt(page, ".snapshot", atAddress(page, 300)),
        "Block 40: 200 bytes at offset 256\nAllocated on line 5, live to the end",
    );
    assert.equal(
        await tipAt(page, ".snapshot", atAddress(page, 250)),
        "A hole: 256 bytes at offset 0\nThe allocator wrote here for line 5",
    );
    assert.equal(
        await tipAt(page, ".history", within(page, ".history", 2.5 / 6, 190 / 1024)),
        "Block 3: 96 bytes at offset 144\nAllocated on line 4, freed on line 6",
    );
    assert.match(
        await tipAt(page, ".timeline", within(page, ".timeline", 1.5 / 6, 0.5)),
        /^After op 1, a heap of 128 B\nLive payloads: 78.1%/,
    );
}

export async function keys_step_play_and_describe_blocks(browser) {
    const page = await openSmall(browser);
    assert.equal(
        await page.text(".call"),
        "Line 7: realloc(block 7, 544) → offset 480; heap +560 B",
    );
    await page.press("ArrowLeft");
    assert.equal(await page.text(".call"), "Line 6: free(block 3)");
    await page.press("n");
    assert.match(await page.text(".call"), /^Block 40: 200 bytes/);
    await page.press("p");
    assert.match(
        await page.text(".call"),
        /^Block 7: 100 bytes at offset 16. Allocated on line 2, resized on line 7/,
    );
    await page.press("G", "G", "ArrowRight");
    assert.equal(await page.value("#slider"), "3");
    await page.press(" ");
    await page.waitFor(
        () =>
            document.querySelector("#op").value === "5" &&
            document.querySelector("#play").textContent === "Play",
    );
}

export async function tab_reaches_every_control_and_picture(browser) {
    const page = await openSmall(browser),
        reached = [];
    while (reached.at(-1) !== "timeline" && reached.length < 30) {
        await page.press("Tab");
        reached.push(
            await page.run(() => document.activeElement.id || document.activeElement.className),
        );
    }
    assert.equal(
        reached.filter(Boolean).join(" "),
        "theme scene play back forward slider op zoom-in zoom-out zoom-reset history snapshot timeline",
    );
    await page.press("Home");
    assert.equal(await page.text(".call"), "Before the first op");
}

export async function the_mouse_chooses_an_op_and_zooms(browser) {
    const page = await openSmall(browser),
        middle = () => tipAt(page, ".snapshot", within(page, ".snapshot", 0.5, 0.52));
    await page.click(".history", await within(page, ".history", 3.5 / 6, 0.5));
    assert.equal(await page.value("#op"), "3");
    assert.equal(await middle(), "Not yet part of the heap");
    const whole = await drawing(page, ".snapshot");
    await page.click(
        ".history",
        await within(page, ".history", 0, 0.125),
        await within(page, ".history", 0.9, 0.25),
    );
    assert.match(await middle(), /^Block 3:/);
    await page.press("0");
    assert.equal(await drawing(page, ".snapshot"), whole);
    await page.press("+", "+");
    assert.match(await middle(), /^Block 40:/);
}

export async function its_account_of_space_is_the_drivers(browser) {
    const traces = ["real-bash", "gen-realloc", "corner-realloc", "gen-small"].map(
        (name) => `${ROOT}traces/${name}.rep`,
    );
    for (const allocator of ["tlsf", "slab"]) {
        const page = await openReport(browser, 0, [
            "--alloc",
            allocator,
            "-V",
            "--time-for",
            "0",
            ...traces,
        ]);
        for (const [i, { space }] of page.results.runs[0].traces.entries()) {
            await page.fill("#scene", i);
            assert.deepEqual(
                await accountShares(page),
                ["live", "overhead", "holes", "top"].map((part) =>
                    percent(space[part] / space.heap),
                ),
            );
        }
    }
}

export async function allocators_stand_side_by_side_and_are_plotted(browser) {
    const page = await openReport(browser, 0, [
        "--alloc",
        "tlsf,buddy,slab,libc",
        "--time-for",
        "0.01",
        "--floor",
        `${ROOT}traces/gen-ramp.rep`,
    ]);
    assert.equal(await page.count(".pane"), 2);
    assert.equal(await page.count(".scatter .point"), 4);
    assert.match(
        await page.run(() => document.querySelector(".scatter").textContent),
        /Speed.*Utilization.*buddy/,
    );
    await page.click("#traces td:nth-child(5) button");
    await page.fill("#op", 10000);
    const heap = page.results.runs[3].traces[0].heap_bytes;
    assert.match(
        await page.text(".pane"),
        new RegExp(`^libc.*Heap size\\s+${(heap / 1024).toFixed(1)} KiB`, "s"),
    );
    await page.click("#shown .chip:nth-child(5)");
    assert.match(await page.text(".pane:nth-child(2)"), /^floor.*No picture/s);
}

export async function a_failure_opens_at_its_op_with_the_shrunk_trace(browser) {
    const page = await openSmall(browser, { slip: "if (size == 200) next -= 32;" }),
        [{ failure }] = page.results.runs[0].traces;
    assert.equal(await page.value("#op"), "3");
    assert.match(
        await page.text(".call"),
        /^Line 5: block 40 = malloc\(200\) → offset 224.*it fails here/,
    );
    assert.match(
        await page.text(".failure summary"),
        /bump.c failed: overlap on small.rep, line 5/,
    );
    assert.ok((await page.text(".failure")).includes(failure.message));
    assert.equal(await page.text(".repro"), failure.repro.join("\n"));
    assert.ok((await page.text(".failure pre")).includes(failure.code ?? failure.function));
    await page.click(".failure button:last-child");
    assert.equal(await page.text("#op-count"), `of ${failure.repro.length}`);
    assert.match(await page.text(".call"), /malloc\(200\).*it fails here/);
}

export async function of_many_failures_the_one_explained_is_the_one_drawn(browser) {
    writeFileSync("bump.c", bumpAllocator("if (size == 200) next += 1;"));
    const traces = {
        "late.rep": "a 0 1\na 1 1\na 2 1\na 3 200\n",
        "fine.rep": "a 0 1\n",
        "soon.rep": "a 0 1\na 1 200\n",
    };
    for (const [name, text] of Object.entries(traces)) writeFileSync(name, text);
    const page = await openReport(browser, 1, [
        "--mm",
        "bump.c",
        ...Object.keys(traces).flatMap((name) => ["-c", name]),
    ]);
    const [, name, line] = (await page.text(".failure summary")).match(/on (\S+), line (\d+)/);
    assert.equal(Object.keys(traces)[await page.value("#scene")], name);
    assert.match(await page.text(".call"), new RegExp(`^Line ${line}: .*it fails here`));
    assert.equal(await page.count(".failure button"), 2);
}

export async function a_crash_or_a_wild_pointer_is_drawn_too(browser) {
    for (const slip of [
        "*(volatile char *)8 = 0;",
        "next = (char *)16;",
        "next = NULL;",
        "mem_sbrk(-16);",
    ]) {
        const page = await openSmall(browser, { slip: `if (size == 200) ${slip}` });
        assert.match(await page.text(".call"), /^Line 5: .*it fails here/, slip);
    }
}

export async function a_failed_contract_test_is_a_scene_of_its_own(browser) {
    writeFileSync("bump.c", bumpAllocator("next += 8;"));
    const page = await openReport(browser, 1, ["--mm", "bump.c", "--contract", "malloc-free"]);
    assert.match(await page.text("#scene"), /contract test malloc-free/);
    assert.match(await page.text(".call"), /it fails here/);
}

export async function a_file_that_does_not_compile_has_no_heap(browser) {
    writeFileSync("bump.c", bumpAllocator("<b>oops</b>"));
    const page = await openReport(browser, 2, ["--mm", "bump.c", "--ops", "a 0 1"]);
    assert.match(await page.text("#failures"), /failed: compile/);
    assert.equal(await page.count("#heap[hidden], #failures b"), 1);
}

export async function hostile_names_stay_text(browser) {
    mkdirSync("x<");
    const names = [...HOSTILE_NAMES, "x</script><img src=x onerror=alert(3)>.rep"],
        source = "<img src=x onerror=alert(4)>.c";
    for (const name of names) writeFileSync(name, SMALL);
    writeFileSync(source, bumpAllocator("if (size == 200) next += 1;"));
    for (const [status, ...subjects] of [
        [1, "--mm", source, "--alloc", "tlsf"],
        [0, "--alloc", "tlsf"],
    ]) {
        const page = await openReport(browser, status, [
            ...subjects,
            "--time-for",
            "0.01",
            "--",
            ...names,
        ]);
        const shown = await page.run(() =>
            [...document.querySelectorAll("#traces tbody th")].map((cell) => cell.textContent),
        );
        assert.deepEqual(shown, names);
        assert.equal((await page.text("main")).includes(source), status === 1);
        assert.equal(await page.count("img, script"), 3);
    }
}

export async function a_million_ops_fit_in_ten_megabytes_and_the_rest_is_sketched(browser) {
    run(0, "mlab", "gen", "random", "--ops", "1000000", "--live", "20000", "-o", "big.rep");
    const page = await openReport(browser, 0, ["--alloc", "tlsf,segregated,slab", "-c", "big.rep"]);
    assert.ok(statSync("page.html").size < 10e6);
    await page.fill("#op", 1000000);
    assert.match(await page.text(".pane:first-child .call"), /^Line 1000004: free/);
    assert.match(await page.text(".pane:last-child .call"), /^In outline/);
    await page.fill("#op", 500000);
    const [exact, sketched] = [await accountShares(page, 1), await accountShares(page, 3)].map(
        ([live]) => parseFloat(live),
    );
    assert.ok(exact > 50 && Math.abs(exact - sketched) < 10, `${exact} against ${sketched}`);
    assert.match(
        await tipAt(page, ".pane:last-child .history", within(page, ".history", 0.5, 0.3)),
        /About \d+% live/,
    );
}

export async function a_narrow_screen_needs_no_sideways_scrolling(browser) {
    const page = await openSmall(browser, { width: 380, slip: "next += 1;" });
    assert.equal(await page.run(() => document.documentElement.scrollWidth), 380);
}
