// Puts the report together from the data at the end of the page.
import { byId, element, startTheme } from "../dom.js";
import { startControls } from "./controls.js";
import { showFailures } from "./failures.js";
import { percentText, plural, ratioText } from "./format.js";
import { Scenes } from "./scenes.js";
import { scoreText, showComparison, showTraces } from "./tables.js";
import { Viewer } from "./viewer.js";

function summaryOf({ runs, failures }, stopped) {
    const [run] = runs,
        failed = failures.filter((list) => list.length > 0).length;
    const who = runs.length > 1 ? plural(runs.length, "allocator") : run.allocator;
    const figures =
        runs.length > 1
            ? []
            : [
                  run.util != null && `${percentText(run.util)} utilization`,
                  run.over_libc != null && `${ratioText(run.over_libc)} libc's speed`,
                  run.score != null && `score ${scoreText(run.score)}`,
              ];
    const trouble = [
        failed > 0 && (runs.length > 1 ? `${failed} failed` : "failed"),
        stopped && `time ran out, with ${stopped}`,
    ];
    return element(
        "span",
        {},
        element("strong", {}, who),
        ` on ${plural(run.traces.length, "trace")}`,
        figures.filter(Boolean).map((text) => ` · ${text}`),
        trouble.filter(Boolean).map((text) => [" · ", element("span", { class: "bad" }, text)]),
    );
}

// After a failure, that allocator alone. Of many, the first beside the one that did best here.
function runsToOpen(runs, picture) {
    const others = [...picture.scene.pictures.keys()]
        .filter((run) => run !== picture.run)
        .sort((a, b) => a - b);
    const util = (run) => runs[run].traces[picture.trace].util;
    if (picture.failure != null) return [picture.run];
    return [
        picture.run,
        ...(others.length < 3 ? others : others.sort((a, b) => util(b) - util(a)).slice(0, 1)),
    ];
}

function startReport() {
    const [results, heaps] = ["results-data", "heaps-data"].map((id) =>
        JSON.parse(byId(id).textContent),
    );
    const scenes = new Scenes(results, heaps),
        viewer = new Viewer(scenes),
        opening = scenes.opening();
    const show = (scene, run) => {
        viewer.open(scene, [run]);
        byId("heap").scrollIntoView();
        byId("slider").focus({ preventScroll: true });
    };
    startTheme(byId("theme"), () => viewer.redraw());
    byId("summary").append(summaryOf(scenes, heaps.stopped));
    showFailures(byId("failures"), scenes, show);
    showComparison(byId("comparison"), results.runs);
    showTraces(byId("traces"), scenes, show);
    byId("heap").hidden = !opening;
    if (!opening) return;
    startControls(viewer);
    viewer.open(opening.scene, runsToOpen(results.runs, opening));
}

startReport();
