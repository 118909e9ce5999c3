// The viewer's buttons, slider and keys.
import { byId, checkChip, element } from "../dom.js";
import { countText } from "./format.js";

function showState(viewer) {
    const { scene, time, scenes } = viewer;
    byId("scene").value = scenes.all.indexOf(scene);
    for (const input of [byId("slider"), byId("op")]) {
        input.max = scene.opCount;
        if (
            input.valueAsNumber !== time &&
            (input.value !== "" || input !== document.activeElement)
        )
            input.value = time;
    }
    byId("op-count").textContent = `of ${countText(scene.opCount)}`;
    byId("play").textContent = viewer.playing ? "Pause" : "Play";
    byId("shown").hidden = scenes.runs.length < 2 || scene.onlyRun != null;
    byId("shown")
        .querySelectorAll("input")
        .forEach((box, run) => (box.checked = viewer.runs.includes(run)));
}

function addChoices(viewer) {
    const { all, runs } = viewer.scenes;
    all.forEach((scene, i) => byId("scene").append(element("option", { value: i }, scene.name)));
    byId("scene").addEventListener("change", (event) => viewer.open(all[event.target.value]));
    const toggle = (run) =>
        viewer.showRuns(
            viewer.runs.includes(run)
                ? viewer.runs.filter((other) => other !== run)
                : [...viewer.runs, run],
        );
    byId("shown").append(
        ...runs.map((run, i) => checkChip(run.allocator, { onchange: () => toggle(i) })),
    );
}

// `pane` is the one that has the focus, or else the first.
function keyActions(viewer, event, pane) {
    const stride = event.shiftKey ? Math.ceil((viewer.to - viewer.from) / 50) : 1;
    const anywhere = {
        " ": () => viewer.togglePlaying(),
        ArrowLeft: () => viewer.goTo(viewer.time - stride),
        ArrowRight: () => viewer.goTo(viewer.time + stride),
        "+": () => viewer.zoomOnSubjects(1 / 2),
        "=": () => viewer.zoomOnSubjects(1 / 2),
        "-": () => viewer.zoomOnSubjects(2),
        "]": () => viewer.zoomTime(1 / 2),
        "[": () => viewer.zoomTime(2),
        0: () => viewer.resetZoom(),
        g: () => viewer.goToGrowth(1),
        G: () => viewer.goToGrowth(-1),
        n: () => pane?.chooseNeighbour(1),
        p: () => pane?.chooseNeighbour(-1),
    };
    const inPicture = {
        ArrowUp: () => pane.scrollTo(pane.low + viewer.span / 4),
        ArrowDown: () => pane.scrollTo(pane.low - viewer.span / 4),
        Home: () => viewer.goTo(0),
        End: () => viewer.goTo(Infinity),
    };
    return event.target.matches("canvas") ? { ...anywhere, ...inPicture } : anywhere;
}

// A key that means something to the control with the focus is left to it.
function isForViewer({ target, key, ctrlKey, metaKey, altKey }) {
    if (metaKey || ctrlKey !== altKey || target.matches("select, #op")) return false; // AltGr is both
    return key !== " " || !target.matches("button, summary, [type=checkbox]");
}

function onKey(viewer, event) {
    const pane = viewer.panes.find(({ node }) => node.contains(event.target)) ?? viewer.panes[0];
    const act = isForViewer(event) && keyActions(viewer, event, pane)[event.key];
    if (!act) return;
    event.preventDefault();
    act();
    viewer.redraw();
}

export function startControls(viewer) {
    const buttons = {
        play: () => viewer.togglePlaying(),
        back: () => viewer.goTo(viewer.time - 1),
        forward: () => viewer.goTo(viewer.time + 1),
        "zoom-in": () => viewer.zoomOnSubjects(1 / 2),
        "zoom-out": () => viewer.zoomOnSubjects(2),
        "zoom-reset": () => viewer.resetZoom(),
    };
    for (const [id, act] of Object.entries(buttons)) byId(id).addEventListener("click", act);
    for (const input of [byId("slider"), byId("op")]) {
        input.addEventListener(
            "input",
            () => input.value !== "" && viewer.goTo(input.valueAsNumber),
        );
    }
    addChoices(viewer);
    document.addEventListener("keydown", (event) => onKey(viewer, event));
    viewer.onChange = () => showState(viewer);
}
