// The heap as address against time. Each payload is a box, and amber is what they leave.
import { clamp } from "./format.js";
import { Plot, byteTicks, emphasis, labelWidth, makeImage, mix, toneOf } from "./plot.js";
import { idOfPayload } from "./words.js";

const SPARE = [0, 0, 0];

// How much of each pixel some boxes cover. A box costs the same however large it is: only its
// corners are noted, and running sums then fill it in.
class Coverage {
    constructor(width, height) {
        Object.assign(this, { width, height, stride: width + 2 });
        this.corners = new Float64Array(this.stride * (height + 2));
    }

    corner(x, y, weight) {
        const column = x | 0,
            row = y | 0,
            right = x - column,
            above = weight * (y - row),
            at = row * this.stride + column;
        this.corners[at] += (weight - above) * (1 - right);
        this.corners[at + 1] += (weight - above) * right;
        this.corners[at + this.stride] += above * (1 - right);
        this.corners[at + this.stride + 1] += above * right;
    }

    add(left, right, bottom, top, weight) {
        this.corner(left, bottom, weight);
        this.corner(right, bottom, -weight);
        this.corner(left, top, -weight);
        this.corner(right, top, weight);
    }

    pixels() {
        const { width, height, stride, corners } = this,
            pixels = new Float32Array(width * height),
            below = new Float64Array(width);
        for (let y = 0; y < height; y++) {
            for (let x = 0, sum = 0; x < width; x++)
                pixels[y * width + x] = below[x] += sum += corners[y * stride + x];
        }
        return pixels;
    }
}

// Calls visit(index, left, right, bottom, top) for each span in view, in pixels from bottom left.
function eachBox(spans, view, width, height, visit) {
    const xScale = width / (view.to - view.from),
        yScale = height / (view.high - view.low);
    const { offset, size, born, died } = spans,
        end = Math.min(view.to, view.end);
    for (let i = 0; i < spans.count; i++) {
        if (
            died[i] <= view.from ||
            born[i] >= end ||
            offset[i] >= view.high ||
            offset[i] + size[i] <= view.low
        )
            continue;
        visit(
            i,
            Math.max(0, born[i] - view.from) * xScale,
            (Math.min(died[i], end) - view.from) * xScale,
            Math.max(0, offset[i] - view.low) * yScale,
            Math.min(height, (offset[i] + size[i] - view.low) * yScale),
        );
    }
}

// The payloads that are large enough to be told apart, in pixels from the bottom left.
function largeBoxes(heap, view, width, height) {
    const boxes = [];
    eachBox(heap.payloads, view, width, height, (index, left, right, bottom, top) => {
        if (top - bottom > 5 && right - left > 5)
            boxes.push({ index, left, top, width: right - left, height: top - bottom });
    });
    return boxes;
}

// For each column, the row from which no payload lies any higher, in view or not.
function skylineOf(heap, view, live, width, height) {
    const above = new Coverage(width, 1),
        beyond = { ...view, low: view.high, high: Math.max(view.high, heap.picture.heap) + 1 };
    eachBox(heap.payloads, beyond, width, 1, (_, left, right) => above.add(left, right, 0, 1, 1));
    return above.pixels().map((covered, x) => {
        let row = height;
        while (
            row > 0 &&
            covered < 1e-6 &&
            !heap.picture.of_pages &&
            live[(row - 1) * width + x] < 1e-6
        )
            row--;
        return row;
    });
}

function historyImage(heap, view, width, height, palette) {
    const layers = [0, 0, 0].map(() => new Coverage(width, height)),
        { size, share } = heap.payloads;
    eachBox(heap.growths, view, width, height, (_, left, right, bottom, top) =>
        layers[0].add(left, right, bottom, top, 1),
    );
    eachBox(heap.payloads, view, width, height, (i, left, right, bottom, top) => {
        layers[1].add(left, right, bottom, top, share ? share[i] : 1);
        layers[2].add(left, right, bottom, top, share ? share[i] / 2 : toneOf(size[i]));
    });
    const [grown, live, tones] = layers.map((layer) => layer.pixels()),
        skyline = skylineOf(heap, view, live, width, height);
    const { surface, holes, top, small, large } = palette.rgb;
    return makeImage(width, height, (i, colour) => {
        mix(colour, surface, i / width < skyline[i % width] ? holes : top, clamp(grown[i], 0, 1));
        if (live[i] > 1e-6)
            mix(
                colour,
                colour,
                mix(SPARE, small, large, tones[i] / live[i]),
                Math.min(1, emphasis(live[i])),
            );
    });
}

export class HistoryPlot extends Plot {
    // `view` has from, to, low, high and time, and the `subject` and `marks` to point out.
    draw(heap, view, palette) {
        this.begin(palette, [view.from, view.to], [view.low, view.high]);
        this.context.drawImage(
            this.imageFor(heap, view),
            this.left,
            this.top,
            this.width,
            this.height,
        );
        this.drawBoxes(heap);
        this.yAxis(
            heap.picture.of_pages ? "Address (unused pages left out)" : "Address (heap offset)",
            byteTicks(view.low, view.high, 8),
        );
        this.timeAxis(view.time);
        this.clipped(() => {
            for (const mark of view.marks) this.pointOut(mark, view.time, palette.bad, [4, 2]);
            if (view.subject && view.marks.length === 0)
                this.pointOut(view.subject, view.time, palette.ink);
        });
    }

    imageFor(heap, view) {
        const width = Math.round(this.width * this.ratio),
            height = Math.round(this.height * this.ratio);
        const key = [
            view.from,
            view.to,
            view.low,
            view.high,
            width,
            height,
            this.palette.surface,
        ].join();
        if (this.image?.key === key) return this.image;
        const bounded = { ...view, end: heap.picture.op_count + 1 };
        this.image = Object.assign(historyImage(heap, bounded, width, height, this.palette), {
            key,
        });
        this.boxes = heap.exact ? largeBoxes(heap, bounded, this.width, this.height) : [];
        return this.image;
    }

    drawBoxes(heap) {
        Object.assign(this.context, { strokeStyle: `${this.palette.surface}99`, lineWidth: 0.5 });
        for (const { index, left, top, width, height } of this.boxes) {
            const x = this.left + left,
                y = this.bottom - top,
                label = String(idOfPayload(heap, index));
            this.context.strokeRect(x, y, width, height);
            if (height > 12 && width > labelWidth(label))
                this.blockLabel(label, x, y + height / 2, heap.payloads.size[index]);
        }
    }

    pointOut({ offset, size }, time, colour, dashes) {
        const width = Math.max(7, this.x(time + 1) - this.x(time)),
            height = Math.max(7, this.y(offset) - this.y(offset + size));
        this.outlineBox(
            this.x(time + 0.5) - width / 2,
            this.y(offset + size / 2) - height / 2,
            width,
            height,
            colour,
            dashes,
        );
    }
}
