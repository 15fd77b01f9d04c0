// Orders ahead: a tap on a target and one on a seat add an order to the list, and a tap on an order removes it.

const form = document.getElementById("orders");
const list = form.querySelector(".order-list");
const add = form.querySelector("[data-add]");
const [first, most] = [Number(list.dataset.first), Number(list.dataset.most)];
const orders = () => [...list.querySelectorAll("li:not(.is-empty)")];
const chosen = () => ["aim", "position"].map((name) => form.querySelector(`[name=${name}]:checked`));

function showPlaces() {
  list.querySelectorAll(".is-empty").forEach((place) => place.remove());
  while (list.children.length < most) {
    list.append(Object.assign(document.createElement("li"), { className: "is-empty", ariaHidden: "true" }));
  }
  [...list.children].forEach((place, index) => { place.dataset.ride = `Ride ${first + index}`; });
  form.classList.toggle("has-orders", orders().length > 0);
}

function addOrder() {
  const [aim, position] = chosen();
  if (!aim || !position) return notice("Choose a target and a seat first.");
  if (orders().length < most) {
    const order = document.getElementById("order").content.firstElementChild.cloneNode(true);
    order.querySelector("input").value = `${aim.value}-${position.value}`;
    order.querySelector("b").textContent = aim.dataset.label;
    order.querySelector("small").textContent = position.closest(".posture").querySelector("b").textContent;
    list.append(order);
    showPlaces();
  } else {
    notice(`${most} is the most. Tap an order to remove it.`);
  }
  aim.checked = position.checked = false;
  position.dispatchEvent(new Event("change", { bubbles: true }));
}

// Arrow keys choose each radio button that they pass, so a keyboard adds with the button.
let byPointer = false;
addEventListener("pointerdown", () => { byPointer = true; });
addEventListener("keydown", () => { byPointer = false; });
// On the document, so that pick.js has first ruled out a seat that the aim does not allow.
document.addEventListener("change", ({ target }) => {
  if (byPointer && target.type === "radio" && chosen().every(Boolean)) addOrder();
});
add.addEventListener("click", addOrder);
list.addEventListener("click", ({ target }) => {
  if (!target.closest("button")) return;
  target.closest("li").remove();
  showPlaces();
  if (!byPointer) add.focus();
});
showPlaces();
