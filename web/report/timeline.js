// Live bytes and heap size over time, with what lies between them.
import { element } from "../dom.js";
import { bytesText, percentText } from "./format.js";
import { Plot, byteTicks } from "./plot.js";
import { PARTS } from "./words.js";

export class TimelinePlot extends Plot {
    draw(heap, view, palette) {
        this.begin(palette, [view.from, view.to], [0, view.limit]);
        const key = [view.from, view.to, this.width].join();
        if (this.key !== key)
            Object.assign(this, {
                key,
                accounts: heap.accountsOver(view.from, view.to - 1, this.width),
            });
        if (this.accounts.length > 0) this.clipped(() => this.drawAreas());
        this.yAxis("Bytes", byteTicks(0, view.limit, 5));
        this.timeAxis(view.time);
    }

    // Each area runs down to the axis, and the next is drawn over it.
    drawAreas() {
        const { context, accounts } = this;
        for (let count = PARTS.length; count > 0; count--) {
            this.trace((account) =>
                PARTS.slice(0, count).reduce((sum, { key }) => sum + account[key], 0),
            );
            context.lineTo(this.x(accounts.at(-1).time + 1), this.bottom);
            context.lineTo(this.x(accounts[0].time), this.bottom);
            context.fillStyle = this.palette[PARTS[count - 1].key];
            context.fill();
        }
        this.trace((account) => account.heap);
        Object.assign(context, { strokeStyle: this.palette.ink, lineWidth: 1.5 });
        context.stroke();
    }

    trace(heightOf) {
        this.context.beginPath();
        for (const account of this.accounts) {
            this.context.lineTo(this.x(account.time), this.y(heightOf(account)));
            this.context.lineTo(this.x(account.time + 1), this.y(heightOf(account)));
        }
    }
}

export const swatch = (kind) => element("span", { class: `swatch ${kind}` });

// `parts` maps the names of colours to their sizes.
export function stackedBar(parts, kind = "") {
    const total = Object.values(parts).reduce((sum, size) => sum + size, 0) || 1;
    const pieces = Object.entries(parts).map(([key, size]) =>
        element("span", { class: key, style: `width: ${(100 * size) / total}%` }),
    );
    return element("div", { class: `stack ${kind}`, "aria-hidden": "true" }, pieces);
}

export function accountTable(account) {
    const row = (name, bytes) =>
        element(
            "tr",
            {},
            element("th", { scope: "row" }, name),
            element("td", {}, bytesText(bytes)),
            element("td", {}, percentText(account.heap ? bytes / account.heap : null)),
        );
    return [
        stackedBar(Object.fromEntries(PARTS.map(({ key }) => [key, account[key]]))),
        element(
            "table",
            {},
            element(
                "tbody",
                {},
                PARTS.map(({ key, name }) => row([swatch(key), name], account[key])),
                row([swatch("line"), "Heap size"], account.heap),
            ),
        ),
    ];
}
