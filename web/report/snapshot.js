// The heap at one op, cut into rows. Addresses rise to the right and upwards.
import { addressText, clamp } from "./format.js";
import { Plot, byteTicks, emphasis, labelWidth, makeImage, mix, toneOf } from "./plot.js";
import { idOfPayload } from "./words.js";

const MOST_ROWS = 20,
    ROW_GAP = 2;

// Beyond this many bytes to a pixel, a tag is too thin to see, and only the op's own stores show.
const MOST_BYTES_FOR_TAGS = 12;

// The rows end to end as one line of pixels, with how much of each is of each kind.
class Strip {
    constructor(low, bytesPerPixel, length) {
        Object.assign(this, { low, bytesPerPixel, length });
        for (const layer of ["heap", "live", "tones", "overhead", "top"])
            this[layer] = new Float32Array(length);
    }

    add(layer, offset, size, weight = 1) {
        const start = Math.max(0, (offset - this.low) / this.bytesPerPixel);
        const end = Math.min(this.length, (offset + size - this.low) / this.bytesPerPixel);
        for (let x = Math.floor(start); x < end; x++)
            layer[x] += weight * (Math.min(end, x + 1) - Math.max(start, x));
    }

    addHeap(heap, time) {
        const {
            growths,
            payloads: { offset, size, share },
        } = heap;
        for (let i = 0; i < growths.count; i++)
            if (growths.born[i] <= time) this.add(this.heap, growths.offset[i], growths.size[i]);
        let end = 0;
        for (const i of heap.liveAt(time)) {
            if (offset[i] > end && offset[i] - end < heap.smallestHole)
                this.add(this.overhead, end, offset[i] - end);
            this.add(this.live, offset[i], size[i], share ? share[i] : 1);
            this.add(this.tones, offset[i], size[i], share ? share[i] / 2 : toneOf(size[i]));
            end = Math.max(end, offset[i] + size[i]);
        }
        const above = heap.picture.of_pages ? 0 : heap.sizeAt(time) - end;
        if (above > 0) this.add(above < heap.smallestHole ? this.overhead : this.top, end, above);
    }

    image(width, rgb) {
        const spare = [0, 0, 0];
        return makeImage(width, this.length / width, (i, colour) => {
            const live = this.live[i],
                shareOfRest = (part) => clamp(part / Math.max(1e-6, 1 - live), 0, 1);
            mix(colour, rgb.surface, rgb.holes, shareOfRest(this.heap[i] - live));
            mix(colour, colour, rgb.top, shareOfRest(this.top[i]));
            mix(colour, colour, rgb.overhead, shareOfRest(this.overhead[i]));
            if (live > 0)
                mix(
                    colour,
                    colour,
                    mix(spare, rgb.small, rgb.large, this.tones[i] / live),
                    Math.min(1, emphasis(live)),
                );
        });
    }
}

export class SnapshotPlot extends Plot {
    draw(heap, view, palette) {
        this.rowBytes = 2 ** Math.max(4, Math.ceil(Math.log2((view.high - view.low) / MOST_ROWS)));
        this.low = Math.floor(view.low / this.rowBytes) * this.rowBytes;
        this.rows = Math.ceil((view.high - this.low) / this.rowBytes);
        this.begin(palette, [0, this.rowBytes], [0, this.rows]);
        this.drawRows(heap, view.time);
        if (heap.exact) this.drawLabels(heap, view.time);
        this.drawAxes();
        if (view.subject) this.pointOut(view.subject, palette.ink);
        for (const mark of view.marks) this.pointOut(mark, palette.bad, [4, 2]);
        if (heap.knowsWritesAt(view.time)) this.drawWrites(heap, view.time);
    }

    get showsTags() {
        return this.rowBytes / this.width <= MOST_BYTES_FOR_TAGS;
    }

    addressAt({ x, y }) {
        return this.low + Math.floor(y) * this.rowBytes + Math.floor(x);
    }

    // Calls visit(x, y, width, height) for each row's piece of some bytes.
    eachPiece(offset, size, visit) {
        const start = offset - this.low,
            end = start + size,
            height = this.height / this.rows - ROW_GAP;
        for (
            let row = Math.max(0, Math.floor(start / this.rowBytes));
            row < this.rows && row * this.rowBytes < end;
            row++
        ) {
            const [left, right] = [start, end].map((at) =>
                this.x(clamp(at - row * this.rowBytes, 0, this.rowBytes)),
            );
            visit(left, this.y(row + 1) + ROW_GAP / 2, right - left, height);
        }
    }

    drawRows(heap, time) {
        const width = Math.round(this.width * this.ratio),
            { rgb, surface } = this.palette;
        const strip = new Strip(this.low, this.rowBytes / width, width * this.rows);
        strip.addHeap(heap, time);
        this.context.drawImage(
            strip.image(width, rgb),
            this.left,
            this.top,
            this.width,
            this.height,
        );
        for (let row = 0; row <= this.rows; row++)
            this.box(
                surface,
                this.left,
                Math.round(this.y(row) - ROW_GAP / 2),
                this.width,
                ROW_GAP,
            );
    }

    drawLabels(heap, time) {
        const { offset, size } = heap.payloads,
            bytesPerPixel = this.rowBytes / this.width;
        for (const i of heap.liveAt(time)) {
            if (size[i] < 10 * bytesPerPixel) continue;
            let label = String(idOfPayload(heap, i));
            this.eachPiece(offset[i], 1, (x, y, _, height) =>
                this.box(`${this.palette.surface}99`, x, y, 0.75, height),
            );
            this.eachPiece(offset[i], size[i], (x, y, width, height) => {
                if (!label || width < labelWidth(label)) return;
                this.blockLabel(label, x, y + height / 2, size[i]);
                label = "";
            });
        }
    }

    // The op's own stores are as tall as the row, and earlier ones are short.
    drawWrites(heap, time) {
        const { stores } = heap.writes,
            { ink } = this.palette;
        const written = this.showsTags
            ? heap.writtenAt(time, this.low, this.rows * this.rowBytes)
            : [];
        for (let start = 0, end = 1; start < written.length; start = end++) {
            while (end < written.length && !written[end] === !written[start]) end++;
            if (written[start])
                this.eachPiece(this.low + start, end - start, (x, y, width, height) =>
                    this.box(ink, x, y + 0.7 * height, width, 0.3 * height),
                );
        }
        for (
            let i = stores.born.indexOf(time);
            i >= 0 && i < stores.count && stores.born[i] === time;
            i++
        ) {
            const share = stores.size[i] < heap.smallestHole ? 1 : 0.3; // a copy must not hide its block
            this.eachPiece(stores.offset[i], stores.size[i], (x, y, width, height) =>
                this.box(ink, x, y + (1 - share) * height, Math.max(width, 1.5), share * height),
            );
        }
    }

    drawAxes() {
        const every = this.rows > 12 ? 2 : 1,
            ticks = [];
        for (let row = 0; row < this.rows; row += every) {
            ticks.push({
                value: row + 0.5,
                text: addressText(this.low + row * this.rowBytes, this.rowBytes),
            });
        }
        this.yAxis("Address of the row", ticks);
        this.xAxis(
            "Bytes along the row",
            byteTicks(0, this.rowBytes, Math.max(2, this.width / 70)),
        );
    }

    // One line around all of its rows, as around a selection of text.
    pointOut({ offset, size }, colour, dashes) {
        const rows = [],
            path = new Path2D();
        this.eachPiece(offset, size, (x, y, width, height) => {
            rows.push({
                left: x - 1,
                right: x + width + 1,
                top: y - ROW_GAP / 2,
                bottom: y + height + ROW_GAP / 2,
            });
        });
        for (const { left, top, bottom } of rows)
            [bottom, top].forEach((y) => path.lineTo(left, y));
        for (const { right, top, bottom } of rows.reverse())
            [top, bottom].forEach((y) => path.lineTo(right, y));
        path.closePath();
        this.outline(path, colour, dashes);
    }
}
