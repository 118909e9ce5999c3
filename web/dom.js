// Building pages. Text only ever becomes text nodes, so a file's name cannot become markup.

export const byId = (id) => document.getElementById(id);

// Attributes named on... are listeners. Whatever is null or false is left out.
function fill(node, attributes, children) {
    const present = (value) => value != null && value !== false;
    for (const [name, value] of Object.entries(attributes)) {
        if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
        else if (present(value)) node.setAttribute(name, value);
    }
    for (const child of children.flat(Infinity).filter(present)) node.append(child);
    return node;
}

export function element(tag, attributes = {}, ...children) {
    return fill(document.createElement(tag), attributes, children);
}

export function svgElement(tag, attributes = {}, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function checkChip(label, attributes) {
    return element(
        "label",
        { class: "chip" },
        element("input", { type: "checkbox", ...attributes }),
        label,
    );
}

// Follows the system's theme, and lets the button override it.
export function startTheme(button, onChange = () => {}) {
    const system = matchMedia("(prefers-color-scheme: dark)");
    const set = (dark) => {
        document.documentElement.dataset.theme = dark ? "dark" : "light";
        button.textContent = dark ? "Light theme" : "Dark theme";
        onChange();
    };
    system.addEventListener("change", () => set(system.matches));
    button.addEventListener("click", () => set(document.documentElement.dataset.theme !== "dark"));
    set(system.matches);
}
