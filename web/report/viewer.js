// What is being looked at: a scene, some allocators, an op, and a stretch of time and of addresses.
// Panes share all of that, but each follows its own blocks through the addresses.
import { byId, element } from "../dom.js";
import { clamp } from "./format.js";
import { firstIndex } from "./heap.js";
import { Pane, paneHeading } from "./pane.js";
import { readPalette } from "./plot.js";

const LEAST_BYTES = 128,
    LEAST_OPS = 8;

// A failure opens this close, or as close as its blocks allow. A small heap is shown whole.
const BYTES_AT_A_FAILURE = 2048,
    OPS_AT_A_FAILURE = 40,
    SMALL_HEAP = 16384;

// Playing takes so long to cross the time in view, unless that would be fewer ops a second.
const PLAY_SECONDS = 20,
    LEAST_OPS_A_SECOND = 3;

export class Viewer {
    constructor(scenes) {
        Object.assign(this, { scenes, panes: [], runs: [], playing: false, onChange: () => {} });
        new ResizeObserver(() => this.redraw()).observe(byId("panes"));
    }

    // ---- What is shown ----

    open(scene, runs = this.runs) {
        Object.assign(this, { scene, runs, playing: false });
        this.makePanes();
        this.resetZoom();
        const [first] = this.panes,
            lastGrowth = first?.heap.growths.born[first.heap.growths.count - 1];
        if (first?.heap.picture.failure != null) this.openAtFailure(first);
        else this.goTo(lastGrowth > 0 ? lastGrowth : scene.opCount);
    }

    openAtFailure(pane) {
        this.goTo(pane.heap.picture.op_count);
        if (pane.heap.exact)
            this.showTimes(Math.max(0, this.time - OPS_AT_A_FAILURE), this.time + 1);
        const places = [...pane.marks, pane.subject].filter(Boolean);
        if (places.length === 0 || !pane.heap.exact || this.limit <= SMALL_HEAP) return;
        const low = Math.min(...places.map(({ offset }) => offset)),
            high = Math.max(...places.map(({ offset, size }) => offset + size));
        const margin = Math.max(BYTES_AT_A_FAILURE, high - low) / 2;
        this.showAddresses(low - margin, high + margin);
    }

    showRuns(runs) {
        const whole = this.span === this.limit,
            low = this.panes[0]?.low ?? 0;
        this.runs = runs;
        this.makePanes();
        this.showAddresses(low, whole ? Infinity : low + this.span);
    }

    makePanes() {
        this.panes = [];
        const runs = this.scene.onlyRun == null ? this.runs : [this.scene.onlyRun];
        byId("panes").replaceChildren(...runs.map((run) => this.makePane(run)));
        const reach = ({ heap, marks = [] }) =>
            Math.max(heap, ...marks.map(({ offset, size }) => Math.min(offset + size, 2 * heap)));
        this.limit = Math.max(LEAST_BYTES, ...this.panes.map(({ heap }) => reach(heap.picture)));
    }

    makePane(index) {
        const { scenes, scene } = this,
            run = scenes.runs[index],
            picture = scene.pictures.get(index);
        const result = run.traces[scenes.all.indexOf(scene)],
            heap = picture && scenes.heapOf(picture);
        const heading = paneHeading(
            run,
            result,
            picture ? scenes.failureIn(picture) : result.failure,
        );
        if (heap) return this.panes[this.panes.push(new Pane(this, heap, heading)) - 1].node;
        const hadHeap = result?.valid && result.util != null;
        heading.append(
            element(
                "p",
                { class: "muted" },
                `No picture: ${picture?.why_not ?? (hadHeap ? "the page had no room for it" : "no op was checked")}.`,
            ),
        );
        return element("div", { class: "pane" }, heading);
    }

    // ---- Time ----

    goTo(time, { follow = true } = {}) {
        this.time = clamp(Math.round(time), 0, this.scene.opCount);
        const length = this.to - this.from;
        if (this.time < this.from || this.time >= this.to)
            this.showTimes(this.time - length / 2, this.time + length / 2);
        for (const pane of this.panes) {
            pane.chosen = -1;
            if (follow && this.span < this.limit) pane.follow();
        }
        this.redraw();
    }

    goToGrowth(direction) {
        const { born, count } = this.panes[0]?.heap.growths ?? { count: 0 };
        const next =
            firstIndex(count, (i) => born[i] >= this.time + Number(direction > 0)) -
            Number(direction < 0);
        if (next >= 0 && next < count) this.goTo(born[next]);
    }

    togglePlaying() {
        const playing = (this.playing = !this.playing && { since: performance.now(), owed: 0 });
        if (playing && this.time === this.scene.opCount) this.goTo(0);
        const advance = () => {
            if (this.playing !== playing) return;
            const now = performance.now(),
                rate = Math.max(LEAST_OPS_A_SECOND, (this.to - this.from) / PLAY_SECONDS);
            playing.owed += (rate * Math.min(now - playing.since, 250)) / 1000;
            if (playing.owed >= 1)
                this.goTo(this.time + Math.floor(playing.owed), { follow: false });
            Object.assign(playing, { since: now, owed: playing.owed % 1 });
            this.playing = this.time < this.scene.opCount && playing;
            requestAnimationFrame(advance);
        };
        if (playing) requestAnimationFrame(advance);
        this.redraw();
    }

    // ---- Zoom ----

    showTimes(from, to) {
        const all = this.scene.opCount + 1,
            length = Math.min(all, Math.max(LEAST_OPS, Math.round(to - from)));
        this.from = clamp(Math.round(from), 0, all - length);
        this.to = this.from + length;
        this.redraw();
    }

    showAddresses(low, high) {
        this.span = clamp(Math.round(high - low), LEAST_BYTES, this.limit);
        for (const pane of this.panes) pane.scrollTo(low);
        this.redraw();
    }

    zoomTime(factor, centre = this.time) {
        this.showTimes(
            centre - (centre - this.from) * factor,
            centre + (this.to - centre) * factor,
        );
    }

    zoomAddresses(factor, centre, pane) {
        const low = centre - (centre - pane.low) * factor;
        this.showAddresses(low, low + this.span * factor);
    }

    zoomOnSubjects(factor) {
        const [first] = this.panes;
        if (first) this.zoomAddresses(factor, first.low + this.span / 2, first);
        for (const pane of this.panes) pane.follow(true);
    }

    resetZoom() {
        this.showTimes(0, Infinity);
        this.showAddresses(0, Infinity);
    }

    // ---- Drawing, once a frame at most ----

    redraw() {
        this.frame ??= requestAnimationFrame(() => {
            this.frame = null;
            if (!this.scene) return;
            const palette = readPalette();
            for (const pane of this.panes) pane.draw(palette);
            this.onChange();
        });
    }
}
