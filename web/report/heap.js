// One allocator's heap through one trace. Time is the number of ops done.
//
// Both kinds have `payloads` and `growths` to draw, and accounts of where the space went.
import {
    NONE,
    NEVER,
    Spans,
    unpackGrowths,
    unpackNumbers,
    unpackPlaces,
    unpackWrites,
} from "./unpack.js";

// The first index below `count` that passes a test which all later ones pass too, or else `count`.
export function firstIndex(count, passes) {
    let low = 0;
    for (let high = count; low < high;) {
        const middle = (low + high) >>> 1;
        if (passes(middle)) high = middle;
        else low = middle + 1;
    }
    return low;
}

// A radix sort, since a comparing one takes seconds over a million blocks.
function orderByOffset({ offset, count }, limit) {
    const RADIX = 4096;
    let order = new Uint32Array(count).map((_, i) => i),
        sorted = new Uint32Array(count);
    for (let scale = 1; scale <= limit; scale *= RADIX) {
        const digits = new Uint16Array(count),
            starts = new Uint32Array(RADIX + 1);
        for (let i = 0; i < count; i++)
            starts[(digits[i] = (offset[i] / scale) & (RADIX - 1)) + 1]++;
        for (let digit = 0; digit < RADIX; digit++) starts[digit + 1] += starts[digit];
        for (let i = 0; i < count; i++) sorted[starts[digits[order[i]]]++] = order[i];
        [order, sorted] = [sorted, order];
    }
    return order;
}

function sortedByOffset(spans, limit) {
    const order = orderByOffset(spans, limit),
        sorted = new Spans(spans.count);
    for (let k = 0; k < order.length; k++) {
        const i = order[k];
        sorted.add(spans.offset[i], spans.size[i], spans.born[i], spans.died[i]);
    }
    return sorted;
}

// A realloc that returns NULL leaves its block where it was.
function payloadsOf(ops, offsets) {
    const spans = new Spans(offsets.length),
        latest = new Int32Array(ops.ids.length).fill(NONE);
    for (let i = 0; i < offsets.length; i++) {
        const block = ops.block[i],
            size = ops.size[i];
        if (block === NONE || (offsets[i] === NONE && size > 0)) continue;
        if (latest[block] !== NONE) spans.died[latest[block]] = i + 1;
        latest[block] = size > 0 ? spans.add(offsets[i], size, i + 1) : NONE;
    }
    return spans;
}

class Heap {
    // The indexes of the payloads that are live, by address.
    liveAt(time) {
        if (this.live?.time === time) return this.live.indexes;
        const { born, died, count } = this.payloads,
            indexes = [];
        for (let i = 0; i < count; i++) if (born[i] <= time && time < died[i]) indexes.push(i);
        this.live = { time, indexes };
        return indexes;
    }
}

export class ExactHeap extends Heap {
    constructor(picture, ops, smallestHole) {
        super();
        Object.assign(this, { picture, ops, smallestHole, exact: true });
        this.offsets = unpackPlaces(picture.places, ops, picture.done);
        this.payloads = sortedByOffset(payloadsOf(ops, this.offsets), picture.heap);
        this.growths = unpackGrowths(picture.growths);
        this.writes = unpackWrites(picture.writes ?? "", picture.writes_from ?? 0);
        let total = 0;
        this.sizes = this.growths.size.map((size) => (total += size));
    }

    sizeAt(time) {
        return (
            this.sizes[firstIndex(this.growths.count, (i) => this.growths.born[i] > time) - 1] ?? 0
        );
    }

    // The payload that this time's op placed, or else the one that it freed, or -1.
    subjectAt(time) {
        const { born, died } = this.payloads,
            placed = time > 0 ? born.indexOf(time) : -1;
        if (placed >= 0 || time === 0) return placed;
        if (time <= this.picture.done) return died.indexOf(time);
        const block = this.ops.block[time - 1];
        return this.liveAt(time).find((i) => this.ops.block[born[i] - 1] === block) ?? -1;
    }

    // For `count` times, `step` apart, by the rule of driver/space.h. One pass serves them all.
    accounts(first, step, count) {
        const { offset, size, born, died } = this.payloads,
            smallest = this.smallestHole;
        const [live, overhead, ends] = [0, 0, 0].map(() => new Float64Array(count));
        for (let i = 0; i < this.payloads.count; i++) {
            const last = Math.min(count, Math.ceil((died[i] - first) / step));
            for (let c = Math.max(0, Math.ceil((born[i] - first) / step)); c < last; c++) {
                const gap = offset[i] - ends[c];
                if (gap > 0 && gap < smallest) overhead[c] += gap;
                live[c] += size[i];
                ends[c] = offset[i] + size[i];
            }
        }
        return Array.from(live, (_, c) =>
            this.closeAccount(first + c * step, live[c], overhead[c], ends[c]),
        );
    }

    closeAccount(time, live, overhead, end) {
        const heap = this.sizeAt(time),
            above = this.picture.of_pages ? 0 : Math.max(0, heap - end);
        const top = above < this.smallestHole ? 0 : above;
        overhead += above - top;
        return {
            time,
            heap,
            live,
            overhead,
            top,
            holes: Math.max(0, heap - live - overhead - top),
        };
    }

    accountAt(time) {
        return this.accounts(time, 1, 1)[0];
    }

    accountsOver(from, to, most) {
        const samples = Math.min(most, Math.max(100, 4e7 / this.payloads.count));
        const last = Math.min(to, this.picture.op_count),
            step = Math.max(1, Math.ceil((last - from) / samples));
        const count = Math.max(0, Math.floor((last - from) / step) + 1);
        return this.accounts(last - (count - 1) * step, step, count);
    }

    // For each byte of a stretch, 1 + the time of the allocator's latest store there, or else 0.
    // A payload wipes out what it covers, since the program may have written over it.
    writtenAt(time, low, length) {
        const { stores, first } = this.writes,
            written = new Uint32Array(length);
        const set = (offset, size, value) => {
            if (offset < low + length && offset + size > low)
                written.fill(value, Math.max(0, offset - low), offset + size - low);
        };
        for (let t = first, i = 0; t <= time; t++) {
            for (; i < stores.count && stores.born[i] === t; i++)
                set(stores.offset[i], stores.size[i], t + 1);
            if (t < time && this.offsets[t - 1] >= 0)
                set(this.offsets[t - 1], this.ops.size[t - 1], 0);
        }
        return written;
    }

    knowsWritesAt(time) {
        return this.writes.first <= time && time < this.writes.end;
    }
}

// Each cell of the grid stands as one payload, which fills only its `share`.
export class SketchedHeap extends Heap {
    constructor(picture) {
        super();
        Object.assign(this, { picture, exact: false });
        const { columns, done } = picture,
            parts = unpackNumbers(picture.accounts);
        this.samples = Array.from({ length: columns }, (_, c) => {
            const [live, overhead, holes, top] = parts.slice(4 * c, 4 * c + 4);
            const time = Math.floor(((c + 1) * done) / columns);
            return { time, heap: live + overhead + holes + top, live, overhead, holes, top };
        });
        this.addCells(unpackNumbers(picture.cells));
    }

    addCells(cells) {
        const { columns, row_bytes: bytes, steps } = this.picture;
        this.payloads = Object.assign(new Spans(cells.length), {
            share: new Float32Array(cells.length),
        });
        this.growths = new Spans(cells.length / columns);
        cells.forEach((cell, i) => {
            const column = i % columns,
                offset = Math.floor(i / columns) * bytes;
            const born = column ? this.samples[column - 1].time + 1 : 0;
            const died = column < columns - 1 ? this.samples[column].time + 1 : NEVER;
            if (cell > 0 && (column === 0 || cells[i - 1] === 0))
                this.growths.add(offset, bytes, born);
            if (cell > 1)
                this.payloads.share[this.payloads.add(offset, bytes, born, died)] =
                    (cell - 1) / steps;
        });
    }

    accountAt(time) {
        return this.samples.find((sample) => sample.time >= time) ?? this.samples.at(-1);
    }

    sizeAt(time) {
        return this.accountAt(time).heap;
    }

    accountsOver() {
        return this.samples;
    }

    subjectAt() {
        return -1;
    }

    knowsWritesAt() {
        return false;
    }
}
