// A new tourney's preset fills in the folded terms, and keeps the field full as knights are ticked.

const knights = document.getElementById("knights");
const { elements } = knights.closest("form");
const chosen = () => document.querySelector("[name=preset]:checked")?.dataset;
const ticked = () => knights.querySelectorAll("[name=knights]:checked").length;
let hasTypedMore = false;
let hasTypedName = false;

function fillTheField() {
  const size = Number(chosen()?.fieldSize);
  elements.more.value = size ? Math.max(size, 2 ** Math.ceil(Math.log2(ticked()))) - ticked() : "";
}

function showTheField() {
  const count = ticked() + (Number(elements.more.value) || 0);
  document.getElementById("field-size").textContent = `${count} knight${count === 1 ? "" : "s"}`;
}

document.addEventListener("input", ({ target }) => {
  hasTypedMore ||= target.name === "more";
  hasTypedName ||= target.name === "name";
  if (target.name === "preset") {
    for (const [name, value] of Object.entries(JSON.parse(chosen().terms))) {
      if (name === "name" && hasTypedName) continue;
      if (elements[name].type === "checkbox") elements[name].checked = Boolean(value);
      else elements[name].value = value ?? "";
    }
  }
  if (["preset", "knights"].includes(target.name) && !hasTypedMore) fillTheField();
  showTheField();
  if (target.name !== "preset") return;
  // A format with no draw asks for its knights by name.
  const names = [...document.querySelectorAll(`[data-entry-for="${elements.format.value}"] [list]`)];
  if (names.length) (names.find((box) => !box.value) ?? names[names.length - 1]).focus();
  else if (ticked() + Number(elements.more.value) < 2) knights.open = true;
});
showTheField();
