// The figures: allocators ranked, and each trace.
import { element } from "../dom.js";
import { remarksOn } from "./failures.js";
import { bytesText, countText, percentText, ratioText } from "./format.js";
import { scatterPlot } from "./scatter.js";
import { stackedBar } from "./timeline.js";

export const scoreText = (score) => (score == null ? "–" : score.toFixed(1));

// A row is a heading and its cells, each of which may be a whole <td>.
function figureTable(headings, rows) {
    const cell = (content) => (content?.tagName === "TD" ? content : element("td", {}, content));
    return element(
        "div",
        { class: "scroll" },
        element(
            "table",
            {},
            element(
                "thead",
                {},
                element(
                    "tr",
                    {},
                    headings.map((text) => element("th", { scope: "col" }, text)),
                ),
            ),
            element(
                "tbody",
                {},
                rows.map(([name, ...cells]) =>
                    element("tr", {}, element("th", { scope: "row" }, name), cells.map(cell)),
                ),
            ),
        ),
    );
}

function rankingTable(runs) {
    const rank = (run) => (run.valid ? (run.score ?? run.util ?? 0) : -1),
        hasLatency = runs.some((run) => run.latency_ns);
    const latency = ({ latency_ns: ns }) =>
        hasLatency ? [ns?.p50, ns?.p99_9, ns?.worst].map(countText) : [];
    const row = (run) => [
        run.allocator,
        run.valid
            ? "yes"
            : element(
                  "span",
                  { class: "bad" },
                  run.traces.some(({ valid }) => valid === null) ? "unfinished" : "no",
              ),
        percentText(run.util),
        countText(run.kops),
        ratioText(run.over_libc),
        ...latency(run),
        scoreText(run.score),
    ];
    const headings = [
        "Allocator",
        "Valid",
        "Utilization",
        "Kops",
        "Over libc",
        ...(hasLatency ? ["p50 ns", "p99.9", "Worst"] : []),
        "Score",
    ];
    return figureTable(headings, [...runs].sort((a, b) => rank(b) - rank(a)).map(row));
}

function oneRunFigures(run) {
    const { latency_ns: ns } = run;
    const rows = [
        [
            "Mean utilization",
            run.util != null &&
                `${percentText(run.util)}, of a possible ${percentText(run.util_limit)}`,
        ],
        [
            "Speed",
            run.kops != null && `${countText(run.kops)} Kops, ${ratioText(run.over_libc)} libc's`,
        ],
        [
            "Latency: median, p99.9, worst",
            ns && `${[ns.p50, ns.p99_9, ns.worst].map(countText).join(" / ")} ns`,
        ],
        [
            "Traces passed",
            `${run.traces.filter(({ valid }) => valid).length} of ${run.traces.length}`,
        ],
        [
            "Contract tests passed",
            run.contract_passed.length > 0 && countText(run.contract_passed.length),
        ],
        [
            "Score",
            run.score != null &&
                `${scoreText(run.score_util)} for space + ${scoreText(run.score_thru)} for speed = ${scoreText(run.score)}`,
        ],
    ];
    return figureTable(
        [run.allocator, ""],
        rows.filter(([, value]) => value),
    );
}

// With one allocator, the points are its traces.
export function showComparison(section, runs) {
    const sources = runs.length > 1 ? runs : runs[0].traces;
    const entries = sources
        .filter(({ util, over_libc: speed }) => util != null && speed > 0)
        .map((source) => ({
            name: source.allocator ?? source.trace.replace(/^.*\/|\.rep$/g, ""),
            util: source.util,
            speed: source.over_libc,
        }));
    const plot =
        entries.length > 0
            ? scatterPlot(entries)
            : element(
                  "p",
                  { class: "muted" },
                  "Nothing valid was timed, so there is no speed to plot.",
              );
    section.append(
        element(
            "h2",
            {},
            runs.length > 1 ? "Space and speed of each allocator" : "Space and speed on each trace",
        ),
        element(
            "div",
            { class: "split" },
            plot,
            element(
                "div",
                {},
                runs.length > 1 ? rankingTable(runs) : oneRunFigures(runs[0]),
                runs.map(remarksOn),
            ),
        ),
    );
}

function outcomeLink(result, onclick) {
    const text = result.failure?.kind ?? (result.valid ? percentText(result.util) : "not run");
    return element("button", { class: result.failure ? "link bad" : "link", onclick }, text);
}

function oneRunTable(scenes, show) {
    const row = (result, i) => {
        const open = () => show(scenes.all[i], 0),
            { util, util_limit: limit } = result;
        const bar =
            util != null &&
            stackedBar(
                {
                    live: util,
                    holes: Math.max(0, limit - util),
                    overhead: 1 - Math.max(limit, util),
                },
                "meter",
            );
        return [
            element("button", { class: "link", onclick: open }, result.trace),
            outcomeLink(result, open),
            bar,
            percentText(limit),
            bytesText(result.heap_bytes),
            countText(result.ops),
            countText(result.kops),
            ratioText(result.over_libc),
        ];
    };
    return figureTable(
        ["Trace", "Utilization", "", "Best possible", "Heap", "Ops", "Kops", "Over libc"],
        scenes.runs[0].traces.map(row),
    );
}

function manyRunsTable(scenes, show) {
    const cell = (result, open) =>
        element(
            "td",
            { class: "shaded", style: `--lost: ${1 - (result.util ?? 1)}` },
            outcomeLink(result, open),
            result.over_libc != null && element("small", {}, ` ${ratioText(result.over_libc)}`),
        );
    const row = ({ trace }, i) => [
        trace,
        ...scenes.runs.map((run, r) => cell(run.traces[i], () => show(scenes.all[i], r))),
    ];
    return figureTable(
        ["Trace", ...scenes.runs.map((run) => run.allocator)],
        scenes.runs[0].traces.map(row),
    );
}

export function showTraces(section, scenes, show) {
    const many = scenes.runs.length > 1;
    const hint = many
        ? "Utilization, and speed over libc's. More amber is more space lost. Choose a figure to see that heap."
        : "Amber is space that a better allocator could save, and grey is lost to alignment. Choose a trace to see its heap.";
    section.hidden = scenes.runs[0].traces.length === 0;
    section.append(
        element("h2", {}, "Traces"),
        element("p", { class: "muted" }, hint),
        (many ? manyRunsTable : oneRunTable)(scenes, show),
    );
}
