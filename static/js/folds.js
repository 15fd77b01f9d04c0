// A fold of a form says its present setting in its summary, and opens when it holds a fault.
// A control says its `data-says`, in which {name} is that field's value, or else its label or its chosen option.
// It says nothing while it is out of use, or while it is as `data-usual` has it.

const tick = (box) => (box.checked ? "on" : "");
const isInUse = (part) => !part || (getComputedStyle(part).display !== "none" && isInUse(part.parentElement));

function said(control) {
  const { says, usual = "" } = control.dataset;
  const value = control.type === "checkbox" ? tick(control) : control.value.trim();
  if (value === usual || (!value && control.type !== "checkbox")) return "";
  if (says !== undefined) return says.replace(/{(\w+)}/g, (_, name) => control.form.elements[name].value);
  if (control.options) return control.selectedOptions[0]?.text;
  const label = control.labels[0].textContent.trim();
  return control.type === "checkbox" && control.checked ? label : `${label}: ${value || "off"}`;
}

function show() {
  for (const part of document.querySelectorAll("[data-for-rules]")) {
    part.hidden = !part.dataset.forRules.split(" ").includes(part.closest("form").elements.ruleset.value);
  }
  for (const line of document.querySelectorAll("[data-setting]")) {
    const fold = line.closest("details");
    const controls = [...fold.querySelectorAll("input, select")].filter(isInUse);
    line.textContent = controls.map(said).filter(Boolean).join(" · ") || line.dataset.setting;
    const peril = fold.querySelector(".peril");
    if (peril) peril.hidden = !controls.some((each) => each.matches("[name$=_deadly]:checked"));
  }
}

function unfold(fault) {
  const fold = fault.parentElement.closest("details");
  if (!fold) return;
  fold.open = true;
  unfold(fold);
}

// On the window, so that a script which fills in other fields has done so.
for (const event of ["input", "pageshow"]) addEventListener(event, show);
// A browser cannot point at a fault that is folded away.
addEventListener("invalid", ({ target }) => unfold(target), { capture: true });
document.querySelectorAll(".invalid-feedback").forEach(unfold);
show();
