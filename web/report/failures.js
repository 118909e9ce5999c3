// Each cause of failure, with its diagnosis and shrunk trace; then advice and notes.
import { element } from "../dom.js";
import { bytesText, countText, plural } from "./format.js";
import { failurePlace } from "./scenes.js";
import { PARTS } from "./words.js";

const paragraph = (...children) => element("p", {}, children);

function failureTitle(run, failure) {
    const place = failurePlace(run, failure),
        kind = [failure.kind, failure.rule].filter(Boolean).join(" ");
    const where = [
        place && ` on ${place}`,
        failure.line && `, line ${failure.line} (${failure.op})`,
    ];
    return [element("span", { class: "bad" }, `${run.allocator} failed: ${kind}`), where];
}

function spaceNote(space) {
    const parts = PARTS.map(({ key, name }) => `${name.toLowerCase()} ${bytesText(space[key])}`),
        gap = space.missed_gap;
    return paragraph(
        `The heap then, of ${bytesText(space.heap)}: ${parts.join(", ")}.`,
        gap &&
            ` On line ${gap.line} it grew while a gap of ${countText(gap.size)} bytes stood free at offset ${countText(gap.offset)}.`,
    );
}

function diagnosis(failure) {
    const place = [failure.source, failure.function && `${failure.function}()`]
        .filter(Boolean)
        .join(", in ");
    return [
        failure.kind === "compile"
            ? element("pre", {}, failure.message)
            : paragraph(failure.message),
        failure.space && spaceNote(failure.space),
        failure.blame && [
            paragraph(failure.blame),
            element("pre", {}, element("strong", {}, place), failure.code && `\n${failure.code}`),
        ],
        failure.callers.length > 0 &&
            element("p", { class: "muted" }, `Called from ${failure.callers.join(", from ")}`),
        failure.notes.map((note) => paragraph(note)),
    ];
}

function reproduction(failure) {
    const { repro, rerun, gdb } = failure;
    return [
        repro && [
            paragraph(
                `The smallest trace found that fails in the same way, of ${plural(repro.length, "op")}:`,
            ),
            element("pre", { class: "repro" }, repro.join("\n")),
        ],
        rerun && [
            paragraph(gdb ? "Run it again, or open gdb there:" : "Run it again:"),
            element("pre", { tabindex: 0 }, [rerun, gdb].filter(Boolean).join("\n")),
        ],
    ];
}

function failureCards(scenes, runIndex, show) {
    const run = scenes.runs[runIndex],
        all = scenes.failures[runIndex],
        repeats = all.filter((failure) => failure.repeat);
    const button = (index, shrunk, label) => {
        const picture = scenes.pictureOfFailure(runIndex, index, shrunk);
        return (
            picture && element("button", { onclick: () => show(picture.scene, runIndex) }, label)
        );
    };
    const cards = scenes
        .causesIn(runIndex)
        .map((index) =>
            element(
                "details",
                { class: "failure" },
                element("summary", {}, failureTitle(run, all[index])),
                element(
                    "div",
                    { class: "split" },
                    element(
                        "div",
                        {},
                        diagnosis(all[index]),
                        element(
                            "p",
                            { class: "row" },
                            button(index, false, "Show the failing op"),
                            button(index, true, "Show the shrunk trace"),
                        ),
                    ),
                    element("div", {}, reproduction(all[index])),
                ),
            ),
        );
    const others = `${run.allocator} fails in the same way, or at the same line, ${plural(repeats.length, "more time")}.`;
    return [...cards, repeats.length > 0 && element("p", { class: "muted" }, others)].filter(
        Boolean,
    );
}

// `show(scene, run)` opens a picture.
export function showFailures(section, scenes, show) {
    section.append(...scenes.runs.flatMap((_, i) => failureCards(scenes, i, show)));
    section.hidden = section.childElementCount === 0;
    section.querySelector("details")?.setAttribute("open", "");
}

export function remarksOn(run) {
    const advice = run.advice.map(
        ({ test, message }) => `advice from the test ${test}, which costs no score: ${message}`,
    );
    return [...advice, ...run.notes].map((text) =>
        element("p", { class: "muted" }, `${run.allocator}: ${text}`),
    );
}
