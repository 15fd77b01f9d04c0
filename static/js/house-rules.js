// The editor marks each cell that differs from the book, and asks again for an effect that the site was too busy to give.

const AGAIN_MS = 400;
const effect = document.querySelector(".house-effect");

function mark(cell) {
  const { book } = cell.dataset;
  if (cell.value.trim() === book) delete cell.parentElement.dataset.was;
  else cell.parentElement.dataset.was = book;
}

for (const cell of document.querySelectorAll("[data-book]")) {
  mark(cell);
  cell.addEventListener("input", () => mark(cell));
  cell.addEventListener("focus", () => cell.select());
}

new MutationObserver(() => {
  if (effect.querySelector("[data-busy]")) setTimeout(() => effect.dispatchEvent(new Event("again")), AGAIN_MS);
}).observe(document.getElementById("effect"), { childList: true });
