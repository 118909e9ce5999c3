// Utilization against speed, with each point named beside it.
import { svgElement } from "../dom.js";
import { percentText, ratioText } from "./format.js";
import { roundTicks } from "./plot.js";

const AREA = { left: 52, right: 600, top: 12, bottom: 350 };
const LETTER_WIDTH = 6,
    LINE_HEIGHT = 12,
    LONGEST_LABEL = 24,
    MOST_LABELS = 60;

function speedTicks(low, high) {
    const ticks = [],
        factors = high / low > 300 ? [1] : high / low > 6 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
    for (let power = 10 ** Math.floor(Math.log10(low)); power < high; power *= 10)
        ticks.push(...factors.map((factor) => factor * power));
    return ticks.filter((value) => value >= low && value <= high);
}

const overlaps = (a, b) =>
    a.x < b.x + b.width && b.x < a.x + a.width && Math.abs(a.y - b.y) < LINE_HEIGHT - 1;

// The nearest place for a label that is clear of all that is `taken`, if there is one.
function placeLabel(point, width, taken) {
    for (const rise of [0, -1, 1, -2, 2, -3, 3, -4, 4]) {
        const gap = 8 + 3 * Math.abs(rise);
        for (const x of [point.x + gap, point.x - gap - width]) {
            const box = { x, y: point.y + rise * LINE_HEIGHT, width, rise };
            const fits =
                x > AREA.left &&
                x + width < AREA.right + 18 &&
                box.y > 6 &&
                box.y < AREA.bottom - 6;
            if (fits && !taken.some((other) => overlaps(box, other))) return box;
        }
    }
    return null;
}

function pointLabels(points) {
    const taken = points.map(({ x, y }) => ({ x: x - 5, y, width: 10 }));
    return points.slice(0, MOST_LABELS).map((point) => {
        const name =
            point.name.length > LONGEST_LABEL
                ? `…${point.name.slice(1 - LONGEST_LABEL)}`
                : point.name;
        const box = placeLabel(point, name.length * LETTER_WIDTH, taken);
        if (!box) return null;
        taken.push(box);
        const onRight = box.x > point.x,
            x = onRight ? box.x : box.x + box.width;
        return [
            box.rise !== 0 &&
                svgElement("line", { class: "leader", x1: point.x, y1: point.y, x2: x, y2: box.y }),
            svgElement(
                "text",
                { class: "name", x, y: box.y + 4, "text-anchor": onRight ? "start" : "end" },
                name,
            ),
        ];
    });
}

function scatterAxes(xTicks, yTicks) {
    const { left, right, top, bottom } = AREA,
        middle = { "text-anchor": "middle" };
    return [
        xTicks.map(({ x, text }) => [
            svgElement("line", { x1: x, x2: x, y1: top, y2: bottom }),
            svgElement("text", { x, y: bottom + 15, ...middle }, text),
        ]),
        yTicks.map(({ y, text }) => [
            svgElement("line", { x1: left, x2: right, y1: y, y2: y }),
            svgElement("text", { x: left - 6, y: y + 4, "text-anchor": "end" }, text),
        ]),
        svgElement(
            "text",
            { x: (left + right) / 2, y: bottom + 33, ...middle },
            "Speed, as a multiple of libc's (log scale)",
        ),
        svgElement(
            "text",
            { x: -(top + bottom) / 2, y: 11, transform: "rotate(-90)", ...middle },
            "Utilization",
        ),
    ];
}

// Each entry has a name, a util and a speed.
export function scatterPlot(entries) {
    const least = (key) => entries.reduce((low, entry) => Math.min(low, entry[key]), Infinity);
    const slowest = least("speed") / 1.3,
        fastest = entries.reduce((high, { speed }) => Math.max(high, speed), 0) * 1.5;
    const floor = Math.max(0, 10 * Math.floor(10 * least("util") - 0.2));
    const xOf = (speed) =>
        AREA.left +
        ((AREA.right - AREA.left) * Math.log(speed / slowest)) / Math.log(fastest / slowest);
    const yOf = (percent) =>
        AREA.bottom - ((AREA.bottom - AREA.top) * (percent - floor)) / (100 - floor);
    const points = entries.map((entry) => ({
        ...entry,
        x: xOf(entry.speed),
        y: yOf(100 * entry.util),
    }));
    return svgElement(
        "svg",
        {
            class: "scatter",
            viewBox: "0 0 620 392",
            role: "img",
            "aria-label": "Utilization against speed; the table has the figures",
        },
        scatterAxes(
            speedTicks(slowest, fastest).map((speed) => ({
                x: xOf(speed),
                text: `${Number(speed.toPrecision(2))}×`,
            })),
            roundTicks(floor, 100, 8, (percent) => `${percent}%`).map(({ value, text }) => ({
                y: yOf(value),
                text,
            })),
        ),
        pointLabels(points),
        points.map(({ x, y, name, util, speed }) =>
            svgElement(
                "circle",
                { class: "point", cx: x, cy: y, r: 4.5 },
                svgElement("title", {}, `${name}: ${percentText(util)}, ${ratioText(speed)}`),
            ),
        ),
    );
}
