// Run, Stop and Help, and following a run to its report.
import { byId, element, startTheme } from "../dom.js";
import { offerChoices, readForm, watchForm } from "./form.js";
import { Screen } from "./screen.js";
import { addressOf, get, post } from "./server.js";

const POLL_MS = 120;
const ENDINGS = {
    0: "Done.",
    1: "An allocator failed, or time ran out.",
    2: "It could not run as asked.",
};

const output = new Screen(byId("output"));
let runShown = null,
    commandsAsked = 0;

function showText(id, text, bad) {
    byId(id).textContent = text;
    byId(id).classList.toggle("bad", bad);
}

function showBusy(busy) {
    byId("run").disabled = busy;
    byId("stop").disabled = !busy;
}

// Makes an action say why it failed.
const reporting = (action) => () =>
    action().catch((error) => {
        showText("state", error.message, true);
        showBusy(false);
    });

// Answers may come out of order, so only the latest question's is shown.
async function showCommand() {
    const asked = ++commandsAsked;
    const [text, bad] = await post("/command", readForm()).then(
        async (answer) => [await answer.text(), false],
        (error) => [error.message, true],
    );
    if (asked !== commandsAsked) return;
    showText("command", text, bad);
    byId("copy").disabled = bad;
}

function showReport(exists) {
    const address = addressOf("/report");
    byId("result").hidden = byId("to-report").hidden = !exists;
    byId("open-report").href = byId("save-report").href = address;
    document.querySelector("iframe")?.remove();
    if (exists)
        byId("result").append(
            element("iframe", { src: address, title: "Report", sandbox: "allow-scripts" }),
        );
}

function showRunState(state, status) {
    const texts = {
        idle: "",
        running: "Running…",
        stopped: "Stopped.",
        ended: ENDINGS[status] ?? `It ended with status ${status}.`,
    };
    showText("state", texts[state], state === "ended" && status !== 0);
    showBusy(state === "running");
}

// The run may have been started before this page was loaded, or from another tab.
async function followRun() {
    for (;;) {
        const from = output.bytes,
            answer = await get("/output", { from }),
            bytes = await answer.arrayBuffer();
        const [run, state, status, report] = ["Number", "State", "Status", "Report"].map((name) =>
            answer.headers.get(`Run-${name}`),
        );
        if (run !== runShown) output.clear();
        runShown = run;
        if (from !== output.bytes) continue;
        output.add(bytes);
        showRunState(state, Number(status));
        if (state !== "running") return showReport(report === "yes");
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
}

async function startRun() {
    if (byId("run").disabled) return;
    showRunState("running");
    await post("/run", readForm());
    output.clear();
    showReport(false);
    await followRun();
}

async function showHelp() {
    byId("help-text").textContent = await (await get("/help")).text();
    byId("help-dialog").showModal();
}

async function startWindow() {
    offerChoices(await (await get("/choices")).json());
    watchForm(showCommand);
    await Promise.all([showCommand(), followRun()]);
}

byId("form").addEventListener("submit", (event) => {
    event.preventDefault();
    reporting(startRun)();
});
document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("form").requestSubmit();
});
byId("stop").addEventListener(
    "click",
    reporting(() => post("/stop")),
);
byId("help").addEventListener("click", reporting(showHelp));
byId("copy").addEventListener("click", () =>
    navigator.clipboard.writeText(byId("command").textContent),
);
startTheme(byId("theme"));
reporting(startWindow)();
