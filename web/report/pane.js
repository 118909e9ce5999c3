// One allocator's pictures, and what the pointer does in them.
import { element } from "../dom.js";
import { clamp, countText, percentText, ratioText } from "./format.js";
import { firstIndex } from "./heap.js";
import { HistoryPlot } from "./history.js";
import { showTip } from "./plot.js";
import { SnapshotPlot } from "./snapshot.js";
import { TimelinePlot, accountTable, swatch } from "./timeline.js";
import { describeAccount, describeOp, describePayload, describePlace } from "./words.js";

const DRAG_PIXELS = 6;

const legendKey = (kind, text) => element("span", {}, swatch(kind), text);
const makeCanvas = (kind, label) =>
    element("canvas", { class: kind, tabindex: 0, role: "img", "aria-label": label });
const makeFigure = (caption, ...children) =>
    element("figure", {}, element("figcaption", {}, caption), children);

export function paneHeading(run, result, failure, ...rest) {
    const figures =
        result?.valid &&
        `${percentText(result.util)} utilization${result.over_libc ? `, ${ratioText(result.over_libc)} libc's speed` : ""}`;
    const note = element(
        "span",
        { class: failure ? "bad" : "muted" },
        failure ? `fails: ${failure.kind}` : figures,
    );
    return element("div", { class: "heading" }, element("h3", {}, run.allocator, note), rest);
}

export class Pane {
    constructor(viewer, heap, heading) {
        Object.assign(this, { viewer, heap, low: 0, chosen: -1 });
        this.history = new HistoryPlot(makeCanvas("history", "The heap as address against time"));
        this.snapshot = new SnapshotPlot(
            makeCanvas("snapshot", "The heap at this op; n and p describe its blocks"),
        );
        this.timeline = new TimelinePlot(
            makeCanvas("timeline", "Live bytes and heap size over time"),
        );
        this.call = element("p", { class: "call", "aria-live": "polite" });
        this.title = element("span");
        this.legend = element("div", { class: "legend" });
        this.account = element("figure", { class: "account" });
        heading.append(this.call);
        this.node = element("div", { class: "pane" }, heading, this.figures());
        this.listen();
    }

    figures() {
        const legend = (...keys) => element("div", { class: "legend" }, keys);
        const payloads = this.heap.exact
            ? legendKey("sizes", "payloads, small to large")
            : legendKey("live", "payloads");
        return [
            makeFigure(
                "Address against time",
                legend(
                    payloads,
                    legendKey("holes", "gaps"),
                    legendKey("mixed", "both"),
                    legendKey("top", "top"),
                ),
                this.history.canvas,
            ),
            makeFigure(this.title, this.legend, this.snapshot.canvas),
            makeFigure(
                "Live bytes and heap size",
                legend(
                    legendKey("line", "heap size"),
                    legendKey("live", "live"),
                    legendKey("overhead", "overhead"),
                    legendKey("holes", "holes"),
                    legendKey("top", "top"),
                ),
                this.timeline.canvas,
            ),
            this.account,
        ];
    }

    // A failed allocator's heap stands still at its failure.
    get time() {
        return Math.min(this.viewer.time, this.heap.picture.op_count);
    }

    get atFailure() {
        const { failure, op_count: count } = this.heap.picture;
        return failure != null && this.time === count;
    }

    get marks() {
        return this.atFailure ? this.heap.picture.marks : [];
    }

    // The bytes that the op, or else the keys n and p, point at.
    get subject() {
        const index = this.chosen >= 0 ? this.chosen : this.heap.subjectAt(this.time),
            { offset, size } = this.heap.payloads;
        return index >= 0 ? { offset: offset[index], size: size[index] } : null;
    }

    scrollTo(low) {
        this.low = clamp(Math.round(low), 0, this.viewer.limit - this.viewer.span);
    }

    // Keeps the subject in view, or with `always` in the middle.
    follow(always = false) {
        const { span } = this.viewer,
            subject = (this.chosen < 0 && this.marks[0]) || this.subject;
        const inView = subject && subject.offset >= this.low && subject.offset < this.low + span;
        if (subject && (always || !inView))
            this.scrollTo(subject.offset - Math.max(span / 4, (span - subject.size) / 2));
    }

    chooseNeighbour(direction) {
        const live = this.heap.liveAt(this.time),
            from = this.chosen >= 0 ? this.chosen : this.heap.subjectAt(this.time);
        const at = firstIndex(live.length, (i) => live[i] >= from + Number(direction > 0));
        this.chosen = live[clamp(direction > 0 ? at : at - 1, 0, live.length - 1)] ?? -1;
        this.follow();
    }

    draw(palette) {
        const { heap, time, low, subject, marks } = this,
            { from, to, span, limit } = this.viewer;
        const view = { from, to, time, low, high: low + span, limit, subject, marks },
            account = heap.accountAt(time);
        this.call.setAttribute("aria-live", this.viewer.playing ? "off" : "polite");
        this.call.replaceChildren(...this.callText());
        for (const plot of [this.history, this.snapshot, this.timeline]) {
            plot.draw(heap, view, palette);
            plot.drawBand();
        }
        this.title.textContent = `The heap after op ${countText(account.time)}`;
        this.legend.replaceChildren(...this.snapshotKeys());
        this.account.replaceChildren(
            element("figcaption", {}, "Where the space went, at this op"),
            ...accountTable(account),
        );
    }

    callText() {
        if (this.chosen >= 0) return [describePayload(this.heap, this.chosen).replace("\n", ". ")];
        const verdict = this.heap.picture.later_pass
            ? " ← it failed here in a later replay; this is the first"
            : " ← it fails here";
        return [
            describeOp(this.heap, this.time),
            this.atFailure ? element("span", { class: "bad" }, verdict) : "",
        ];
    }

    snapshotKeys() {
        const { heap } = this,
            keys = [legendKey("live", "payloads")];
        if (!heap.exact) return [...keys, legendKey("holes", "gaps"), legendKey("top", "top")];
        keys.push(legendKey("overhead", "overhead"), legendKey("holes", "hole"));
        keys.push(
            this.marks.length > 0
                ? legendKey("fault", "at fault")
                : legendKey("subject", this.chosen < 0 ? "op's block" : "chosen"),
        );
        const { first, end } = heap.writes;
        if (heap.knowsWritesAt(this.time))
            keys.push(
                legendKey("writes", this.snapshot.showsTags ? "allocator's writes" : "op's writes"),
            );
        else if (end > first)
            keys.push(
                element(
                    "span",
                    {},
                    `writes known: ops ${countText(first)} to ${countText(end - 1)}`,
                ),
            );
        return keys;
    }

    // ---- The pointer ----

    listen() {
        const { heap, history, snapshot, timeline } = this;
        const timeOf = ({ x }) => Math.min(Math.floor(x), heap.picture.op_count);
        this.listenTo(
            history,
            (at) => describePlace(heap, timeOf(at), Math.floor(at.y)),
            ({ y }) => y,
        );
        this.listenTo(
            snapshot,
            (at) => describePlace(heap, this.time, snapshot.addressAt(at)),
            (at) => snapshot.addressAt(at),
        );
        this.listenTo(timeline, (at) => describeAccount(heap.accountAt(timeOf(at))), null);
    }

    // `addressOf` is null for a plot that has no addresses.
    listenTo(plot, describe, addressOf) {
        const on = (type, act) =>
            plot.canvas.addEventListener(type, (event) => act(event, plot.valuesAt(event)), {
                passive: false,
            });
        let pressed = null;
        const hasDragged = (event) =>
            pressed &&
            Math.hypot(event.x - pressed.event.x, event.y - pressed.event.y) > DRAG_PIXELS;
        on("pointerdown", (event, at) => {
            pressed = at.inside && event.button === 0 ? { event, at } : null;
            if (pressed) plot.canvas.setPointerCapture(event.pointerId);
        });
        on("pointermove", (event, at) => {
            showTip(event, at.inside && !pressed && describe(at));
            if (hasDragged(event)) this.showBand(plot, [pressed.at, at]);
        });
        on("pointerup", (event, at) => {
            if (hasDragged(event)) this.zoomTo(plot, [pressed.at, at], addressOf);
            else if (pressed && plot !== this.snapshot)
                this.viewer.goTo(Math.floor(at.x), { follow: false });
        });
        on("lostpointercapture", () => this.showBand(plot, (pressed = null)));
        on("pointerleave", (event) => showTip(event, null));
        on("dblclick", () => this.viewer.resetZoom());
        on("wheel", (event, at) => {
            if (!event.ctrlKey && !event.metaKey) return;
            event.preventDefault();
            const factor = 2 ** clamp(event.deltaY / 100, -1, 1);
            if (addressOf) this.viewer.zoomAddresses(factor, addressOf(at), this);
            if (plot !== this.snapshot) this.viewer.zoomTime(factor, at.x);
        });
    }

    showBand(plot, band) {
        plot.band = band;
        this.viewer.redraw();
    }

    zoomTo(plot, corners, addressOf) {
        const range = (valueOf) => corners.map(valueOf).sort((a, b) => a - b);
        if (addressOf) this.viewer.showAddresses(...range(addressOf));
        if (plot !== this.snapshot) this.viewer.showTimes(...range(({ x }) => x));
    }
}
