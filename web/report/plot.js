// What the canvases share: colours, axes and the tooltip.
import { byId } from "../dom.js";
import { addressText, clamp, countText } from "./format.js";

const COLOUR_NAMES = [
    "surface",
    "ink",
    "muted",
    "rule",
    "bad",
    "small",
    "large",
    "live",
    "overhead",
    "holes",
    "top",
];

// The theme's colours, as CSS and under `rgb` as numbers.
export function readPalette() {
    const style = getComputedStyle(document.documentElement),
        palette = { rgb: {} };
    for (const name of COLOUR_NAMES) {
        palette[name] = style.getPropertyValue(`--${name}`).trim();
        palette.rgb[name] = [1, 3, 5].map((at) => parseInt(palette[name].slice(at, at + 2), 16));
    }
    return palette;
}

// A block's place on the ramp from `small` to `large`: 16 bytes is 0, and 16 KiB is 1.
export const toneOf = (size) => clamp((Math.log2(size) - 4) / 10, 0, 1);

// A few small blocks that pin a large hole are the very thing to see, so a slight share of a pixel
// is drawn as more than it is.
export const emphasis = (share) =>
    Math.max(share, Math.min(0.25, Math.sqrt(Math.max(0, share - 1e-5))));

export const labelWidth = (label) => 6.5 * label.length + 8;

function ticksBy(step, low, high, text) {
    const ticks = [];
    for (let value = Math.ceil(low / step) * step; value <= high; value += step)
        ticks.push({ value, text: text(value + 0, step) });
    return ticks;
}

export function roundTicks(low, high, most, text) {
    const least = (high - low) / most,
        power = 10 ** Math.floor(Math.log10(least));
    return ticksBy(
        Math.max(1, [1, 2, 5, 10].find((factor) => factor * power >= least) * power),
        low,
        high,
        text,
    );
}

export function byteTicks(low, high, most) {
    return ticksBy(
        2 ** Math.max(0, Math.ceil(Math.log2((high - low) / most))),
        low,
        high,
        addressText,
    );
}

const MARGIN = { left: 84, right: 10, top: 10, bottom: 38 };

// A canvas with axes. Its drawing is in CSS pixels, whatever the screen's are.
export class Plot {
    constructor(canvas) {
        this.canvas = canvas;
        this.context = canvas.getContext("2d");
    }

    begin(palette, xRange, yRange) {
        const { canvas, context } = this,
            ratio = devicePixelRatio;
        Object.assign(this, { palette, xRange, yRange, ratio, left: MARGIN.left, top: MARGIN.top });
        this.width = Math.max(1, canvas.clientWidth - MARGIN.left - MARGIN.right);
        this.height = Math.max(1, canvas.clientHeight - MARGIN.top - MARGIN.bottom);
        this.bottom = this.top + this.height;
        canvas.width = Math.round(canvas.clientWidth * ratio);
        canvas.height = Math.round(canvas.clientHeight * ratio);
        context.scale(ratio, ratio);
        context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
        context.textBaseline = "middle";
        context.imageSmoothingEnabled = false;
    }

    x(value) {
        return (
            this.left + ((value - this.xRange[0]) / (this.xRange[1] - this.xRange[0])) * this.width
        );
    }

    y(value) {
        return (
            this.bottom -
            ((value - this.yRange[0]) / (this.yRange[1] - this.yRange[0])) * this.height
        );
    }

    // The values under the pointer, held to the plot's area.
    valuesAt(event) {
        const box = this.canvas.getBoundingClientRect(),
            along = ([low, high], share) => low + clamp(share, 0, 0.999999) * (high - low);
        const across = (event.clientX - box.left - this.left) / this.width,
            up = (this.bottom - event.clientY + box.top) / this.height;
        return {
            x: along(this.xRange, across),
            y: along(this.yRange, up),
            inside: Math.min(across, up) >= 0 && Math.max(across, up) <= 1,
        };
    }

    box(colour, x, y, width, height) {
        this.context.fillStyle = colour;
        this.context.fillRect(x, y, width, height);
    }

    // With a halo, so that it shows on any colour.
    outline(path, colour, dashes = []) {
        const { context } = this;
        for (const [style, thickness, pattern] of [
            [this.palette.surface, 4, []],
            [colour, 2, dashes],
        ]) {
            Object.assign(context, { strokeStyle: style, lineWidth: thickness });
            context.setLineDash(pattern);
            context.stroke(path);
        }
        context.setLineDash([]);
    }

    text(text, x, y, align, colour = this.palette.muted) {
        Object.assign(this.context, { fillStyle: colour, textAlign: align });
        this.context.fillText(text, x, y);
    }

    outlineBox(x, y, width, height, colour, dashes) {
        const path = new Path2D();
        path.rect(x, y, width, height);
        this.outline(path, colour, dashes);
    }

    // In black or white, whichever shows on a payload of this size.
    blockLabel(label, x, y, size) {
        this.text(label, x + 4, y + 0.5, "left", toneOf(size) < 0.45 ? "#000" : "#fff");
    }

    clipped(draw) {
        this.context.save();
        this.context.beginPath();
        this.context.rect(this.left - 2, this.top - 2, this.width + 4, this.height + 4);
        this.context.clip();
        draw();
        this.context.restore();
    }

    xAxis(title, ticks) {
        this.box(this.palette.muted, this.left, this.bottom, this.width, 1);
        for (const { value, text } of ticks) {
            const x = Math.round(this.x(value)),
                half = this.context.measureText(text).width / 2;
            this.box(this.palette.muted, x, this.bottom, 1, 5);
            this.text(
                text,
                Math.min(x, this.canvas.clientWidth - half),
                this.bottom + 13,
                "center",
            );
        }
        this.text(title, this.left + this.width / 2, this.bottom + 29, "center");
    }

    yAxis(title, ticks) {
        this.box(this.palette.muted, this.left - 1, this.top, 1, this.height + 1);
        for (const { value, text } of ticks) {
            this.box(this.palette.muted, this.left - 5, Math.round(this.y(value)), 4, 1);
            this.text(text, this.left - 8, this.y(value), "right");
        }
        this.context.save();
        this.context.rotate(-Math.PI / 2);
        this.text(title, -this.top - this.height / 2, 7, "center");
        this.context.restore();
    }

    // What a drag has marked so far, if anything.
    drawBand() {
        if (!this.band) return;
        const [start, end] = this.band,
            x = this.x(start.x),
            y = this.y(start.y);
        this.outlineBox(x, y, this.x(end.x) - x, this.y(end.y) - y, this.palette.ink, [4, 4]);
    }

    // The heap after op t fills the axis from t to t + 1.
    timeAxis(now) {
        const [from, to] = this.xRange,
            ticks = roundTicks(from, to - 1, Math.max(2, this.width / 75), countText);
        this.xAxis(
            "Time (ops done)",
            ticks.map((tick) => ({ ...tick, value: tick.value + 0.5 })),
        );
        if (now < from || now >= to) return;
        const x = Math.round(this.x(now + 0.5));
        this.box(this.palette.surface, x - 1, this.top, 3, this.height);
        this.box(this.palette.ink, x, this.top, 1, this.height);
        this.box(this.palette.ink, x - 3, this.top - 5, 7, 5);
    }
}

// Sets `colour` to one that is this share of the way from one to another, and returns it.
export function mix(colour, from, to, share) {
    for (let c = 0; c < 3; c++) colour[c] = from[c] + share * (to[c] - from[c]);
    return colour;
}

// `fill(i, colour)` sets the colour of each pixel, a row at a time from the bottom.
export function makeImage(width, height, fill) {
    const image = new ImageData(width, height),
        canvas = new OffscreenCanvas(width, height);
    const { data } = image,
        colour = [0, 0, 0, 255];
    for (let y = 0, i = 0; y < height; y++) {
        for (let at = 4 * width * (height - 1 - y), x = 0; x < width; x++) {
            fill(i++, colour);
            for (let c = 0; c < 4; c++) data[at++] = colour[c];
        }
    }
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas;
}

export function showTip(event, text) {
    const tip = byId("tip");
    tip.hidden = !text;
    if (!text) return;
    tip.textContent = text;
    const beside = (at, size, room) =>
        `${Math.max(0, at + 14 + size < room ? at + 14 : at - 14 - size)}px`;
    tip.style.left = "0";
    tip.style.top = beside(event.clientY, tip.offsetHeight, innerHeight);
    tip.style.left = beside(event.clientX, tip.offsetWidth, document.documentElement.clientWidth);
}
