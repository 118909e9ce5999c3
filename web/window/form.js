// The controls, read as web/form.h has them. The box "use-NAME" says whether the field NAME counts.
import { byId, checkChip, element } from "../dom.js";

export function readForm() {
    const form = {
        allocators: [...byId("allocators").querySelectorAll(":checked")].map((box) => box.value),
    };
    for (const box of document.querySelectorAll("[id^=use-]:checked")) {
        const name = box.id.slice("use-".length);
        form[name] = byId(name)?.value ?? true;
    }
    return form;
}

export function offerChoices({ allocators, here, directory, traces }) {
    const chip = ({ name, summary }) =>
        Object.assign(checkChip(name, { value: name, checked: name === "mm" }), { title: summary });
    byId("allocators").append(...allocators.map(chip));
    byId("trace-files").append(
        ...traces.map((name) => element("option", { value: `${directory}/${name}` })),
    );
    byId("here").textContent = here;
    byId("directory").value ||= directory;
    for (const id of ["trace", "check"]) byId(id).placeholder = `${directory}/…`;
}

// To change a field is to want it, so that checks its box.
export function watchForm(onChange) {
    byId("form").addEventListener("input", ({ target }) => {
        const box = byId(`use-${target.id}`);
        if (box) box.checked = target.value !== "";
        onChange();
    });
}
