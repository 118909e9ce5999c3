// Ops and places of the heap, in words.
import { bytesText, countText, percentText, plural } from "./format.js";
import { firstIndex } from "./heap.js";
import { CALLOC, FREE, MALLOC, NEVER, NONE, REALLOC } from "./unpack.js";

export const PARTS = [
    { key: "live", name: "Live payloads" },
    { key: "overhead", name: "Overhead and padding" },
    { key: "holes", name: "Holes" },
    { key: "top", name: "Unused at the top" },
];

const idOfOp = (ops, index) => ops.ids[ops.block[index]];
export const idOfPayload = (heap, index) => idOfOp(heap.ops, heap.payloads.born[index] - 1);

function callText(ops, index) {
    const block = ops.block[index] === NONE ? "NULL" : `block ${idOfOp(ops, index)}`,
        size = ops.size[index];
    if (ops.kind[index] === FREE) return `free(${block})`;
    if (ops.kind[index] === MALLOC) return `${block} = malloc(${size})`;
    return ops.kind[index] === CALLOC
        ? `${block} = calloc of ${size} bytes`
        : `realloc(${block}, ${size})`;
}

function outcomeText(heap, time) {
    const offset = heap.offsets[time - 1],
        grown = heap.sizeAt(time) - heap.sizeAt(time - 1);
    if (time > heap.picture.done) return "";
    const result =
        heap.ops.kind[time - 1] === FREE
            ? ""
            : offset === NONE
              ? " → no place in the heap"
              : ` → offset ${countText(offset)}`;
    return result + (grown ? `; heap +${bytesText(grown)}` : "");
}

export function describeOp(heap, time) {
    if (!heap.exact)
        return "In outline, to keep the page small. A run with fewer ops shows each block.";
    if (time === 0) return "Before the first op";
    return `Line ${heap.ops.line[time - 1]}: ${callText(heap.ops, time - 1)}${outcomeText(heap, time)}`;
}

export function describePayload(heap, index) {
    const { offset, size, born, died, share } = heap.payloads;
    if (!heap.exact)
        return `${bytesText(size[index])} at offset ${countText(offset[index])}\nAbout ${Math.round(100 * share[index])}% live`;
    const { kind, line } = heap.ops,
        first = born[index] - 1,
        last = died[index] - 1;
    const start = `${kind[first] === REALLOC ? "Resized" : "Allocated"} on line ${line[first]}`;
    const end =
        died[index] === NEVER
            ? "live to the end"
            : `${kind[last] === FREE ? "freed" : "resized"} on line ${line[last]}`;
    return `Block ${idOfPayload(heap, index)}: ${plural(size[index], "byte")} at offset ${countText(offset[index])}\n${start}, ${end}`;
}

function describeGap(heap, time, address, before, after) {
    const { offset, size } = heap.payloads,
        { growths } = heap;
    const inHeap = growths.offset.some(
        (start, i) =>
            start <= address && address < start + growths.size[i] && growths.born[i] <= time,
    );
    if (!inHeap) return "Not yet part of the heap";
    if (!heap.exact || (heap.picture.of_pages && after == null)) return "No payload here";
    const start = before == null ? 0 : offset[before] + size[before],
        length = (offset[after] ?? heap.sizeAt(time)) - start;
    const what =
        length < heap.smallestHole ? PARTS[1].name : after == null ? PARTS[3].name : "A hole";
    return `${what}: ${plural(length, "byte")} at offset ${countText(start)}`;
}

function describeWrite(heap, time, address) {
    const mark = heap.knowsWritesAt(time) ? heap.writtenAt(time, address, 1)[0] : 0;
    return mark
        ? `\nThe allocator wrote here ${mark === 1 ? "in mm_init" : `for line ${heap.ops.line[mark - 2]}`}`
        : "";
}

export function describePlace(heap, time, address) {
    const { offset, size } = heap.payloads,
        live = heap.liveAt(time);
    const next = firstIndex(live.length, (i) => offset[live[i]] > address),
        before = live[next - 1];
    const inPayload = before != null && address < offset[before] + size[before];
    const place = inPayload
        ? describePayload(heap, before)
        : describeGap(heap, time, address, before, live[next]);
    return place + describeWrite(heap, time, address);
}

export function describeAccount(account) {
    const parts = PARTS.map(
        ({ key, name }) => `${name}: ${percentText(account[key] / (account.heap || 1))}`,
    );
    return [
        `After op ${countText(account.time)}, a heap of ${bytesText(account.heap)}`,
        ...parts,
    ].join("\n");
}
