// Numbers as the page shows them. What is not known is a dash.

const UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];
const GROUPED = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
export const countText = (count) => (count == null ? "–" : GROUPED.format(count));
export const plural = (count, noun) => `${countText(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percentText = (share) => (share == null ? "–" : `${(100 * share).toFixed(1)}%`);
export const ratioText = (ratio) =>
    ratio == null ? "–" : `${ratio < 10 ? ratio.toPrecision(2) : countText(ratio)}×`;

const unitFor = (bytes) => clamp(Math.floor(Math.log2(bytes) / 10), 0, UNITS.length - 1);

export function bytesText(bytes) {
    if (bytes == null) return "–";
    const unit = unitFor(bytes);
    return `${(bytes / 1024 ** unit).toFixed(unit ? 1 : 0)} ${UNITS[unit]}`;
}

// An address on an axis whose ticks are `step` apart: exact, in the largest unit that allows.
export function addressText(address, step) {
    const unit = unitFor(2 * step);
    const value = (address / 1024 ** unit).toLocaleString("en-US", { maximumFractionDigits: 1 });
    return unit && address ? `${value} ${UNITS[unit]}` : value;
}
