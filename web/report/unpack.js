// Reads the texts that report/html/pack.h, sketch.h and writes.h describe.

export const MALLOC = 0,
    FREE = 1,
    REALLOC = 2,
    CALLOC = 3;
export const NONE = -1;
export const NEVER = 2 ** 32 - 1;

const DIGIT_VALUES = new Uint8Array(128);
[..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"].forEach((digit, value) => {
    DIGIT_VALUES[digit.charCodeAt(0)] = value;
});

const unfoldSign = (number) => (number % 2 ? -(number + 1) / 2 : number / 2);

class Numbers {
    constructor(text) {
        this.text = text;
        this.at = 0;
    }

    get more() {
        return this.at < this.text.length;
    }

    next() {
        for (let number = 0, scale = 1; ; scale *= 32) {
            const digit = DIGIT_VALUES[this.text.charCodeAt(this.at++) | 0];
            number += (digit & 31) * scale;
            if (digit < 32) return number;
        }
    }
}

// Stretches of the heap over stretches of time, a column for each field.
export class Spans {
    constructor(room) {
        this.count = 0;
        this.offset = new Float64Array(room);
        this.size = new Float64Array(room);
        this.born = new Uint32Array(room);
        this.died = new Uint32Array(room);
    }

    add(offset, size, born, died = NEVER) {
        const index = this.count++;
        this.offset[index] = offset;
        this.size[index] = size;
        this.born[index] = born;
        this.died[index] = died;
        return index;
    }
}

export function unpackNumbers(text) {
    const numbers = new Numbers(text),
        all = [];
    while (numbers.more) all.push(numbers.next());
    return all;
}

export function unpackOps(text, count) {
    const numbers = new Numbers(text);
    const ops = {
        kind: new Uint8Array(count),
        block: new Int32Array(count),
        size: new Float64Array(count),
        line: new Uint32Array(count),
        ids: new Float64Array(count),
    };
    for (let i = 0, unused = 0, latest = 0, line = 0, nextId = 0; i < count; i++) {
        const head = numbers.next(),
            kind = head % 4,
            irregular = head % 8 >= 4,
            code = Math.floor(head / 8);
        const from = kind === MALLOC || kind === CALLOC ? unused : latest;
        const block = code ? (latest = from + unfoldSign(code - 1)) : NONE;
        ops.kind[i] = kind;
        ops.block[i] = block;
        ops.size[i] = kind === FREE ? 0 : numbers.next();
        ops.line[i] = line += irregular ? unfoldSign(numbers.next()) : 1;
        const id = irregular ? numbers.next() : nextId;
        if (block >= unused) {
            ops.ids[block] = id;
            nextId = id + 1;
            unused = block + 1;
        }
    }
    return ops;
}

// For each op that returned, the offset of its payload or NONE.
export function unpackPlaces(text, ops, done) {
    const numbers = new Numbers(text),
        unit = numbers.next();
    const offsets = new Float64Array(done).fill(NONE),
        places = new Float64Array(ops.ids.length);
    for (let i = 0, end = 0, givenBack = 0; i < done; i++) {
        const kind = ops.kind[i],
            block = ops.block[i];
        if (block !== NONE && (kind === FREE || kind === REALLOC)) givenBack = places[block];
        const code = kind === FREE ? NONE : numbers.next() - 1;
        if (code === NONE) continue;
        places[block] = (code % 2 ? givenBack : end) + unfoldSign(Math.floor(code / 2));
        offsets[i] = places[block] * unit;
        end = Math.floor((offsets[i] + ops.size[i]) / unit);
    }
    return offsets;
}

export function unpackGrowths(text) {
    const numbers = new Numbers(text),
        growths = new Spans(text.length >> 1);
    for (let time = 0, end = 0; numbers.more;) {
        const head = numbers.next(),
            size = numbers.next(),
            offset = head % 2 ? numbers.next() : end;
        growths.add(offset, size, (time += Math.floor(head / 2)));
        end = offset + size;
    }
    return growths;
}

// The stores are known for the times from `first` to just before `end`.
export function unpackWrites(text, first) {
    const numbers = new Numbers(text),
        stores = new Spans(text.length >> 1);
    let end = first;
    for (let offset = 0; numbers.more;) {
        const size = numbers.next();
        if (size) stores.add((offset += unfoldSign(numbers.next())), size, end);
        else end++;
    }
    return { stores, first, end };
}
