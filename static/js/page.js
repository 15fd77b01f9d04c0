// What every page needs: notices, dialogs, the menu and clocks. Other scripts use notice, whenPageChanges and isPlaying.

const dialog = document.getElementById("modal");
const notices = document.getElementById("notices");

function notice(text, lasting = false, link = null) {
  const line = Object.assign(document.createElement("p"), { className: "notice", textContent: text });
  if (link) line.append(" ", Object.assign(document.createElement("a"), { textContent: link[0], href: link[1] }));
  line.onclick = () => line.remove();
  // Nothing outside an open dialog can be seen above it, or tapped.
  if (dialog.open) dialog.append(notices);
  notices.replaceChildren(line);
  if (!lasting) setTimeout(() => line.remove(), 7000);
}
dialog.addEventListener("close", () => document.getElementById("offline").after(notices));

function whenPageChanges(react) {
  // An observer runs before the next paint, so a result is never seen ahead of its scene.
  const observer = new MutationObserver(react);
  const attributeFilter = ["data-over", "data-title", "data-go", "data-ride"];
  for (const region of document.querySelectorAll(".region")) {
    observer.observe(region, { childList: true, subtree: true, attributeFilter });
  }
  document.addEventListener("ride:told", react);
  document.addEventListener("ride:left", react);
  react();
}

// A fold with an id stays open when its region is redrawn.
htmx.registerExtension("folds", {
  htmx_before_morph_attr: (element, { attrName }) => !(attrName === "open" && element.matches(".fold[open][id]")),
});

const isPlaying = () => document.body.classList.contains("playing");

document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  const { status, headers } = ctx.response;
  if (status >= 400) {
    const ours = headers.get("content-type")?.startsWith("text/plain");
    const link = JSON.parse(headers.get("Refusal-Link"));
    notice(ours ? ctx.text : "The site did not answer. Try again in a moment.", Boolean(link), link);
    ctx.swap = "none";
    ctx.text = "";
  } else if (ctx.request.method === "POST") {
    notices.replaceChildren();
    if (status === 204) dialog.close();
    if (ctx.sourceElement.matches("[data-reset]")) {
      ctx.sourceElement.reset();
      ctx.sourceElement.closest("details[data-closes]")?.removeAttribute("open");
    }
    // A dialog may have been opened from far below the pick or the guess that still waits.
    if (ctx.sourceElement.matches("[data-back-to-top]")) scrollTo(0, 0);
    if (ctx.sourceElement.dataset.done) notice(ctx.sourceElement.dataset.done);
  }
});
document.addEventListener("htmx:error", () => notice("That did not reach the site. Check the Wi-Fi, and try again."));

// Whatever is swapped into #dialog is shown.
new MutationObserver(() => {
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}).observe(document.getElementById("dialog"), { childList: true });

document.addEventListener("htmx:confirm", (event) => {
  const { ctx, issueRequest, dropRequest } = event.detail;
  const question = document.getElementById("confirm");
  event.preventDefault();
  question.querySelector("p").textContent = ctx.confirm;
  question.returnValue = "";
  question.onclose = () => (question.returnValue === "yes" ? issueRequest() : dropRequest());
  question.showModal();
});

document.addEventListener("ride:playing", () => document.querySelectorAll("dialog").forEach((each) => each.close()));

document.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
  const box = target.matches("dialog") && target.getBoundingClientRect();
  const onBackdrop = box && (x < box.left || x > box.right || y < box.top || y > box.bottom);
  if (onBackdrop || target.closest("[data-close]")) target.closest("dialog")?.close();
  if (target.closest("[data-print]")) print();
  const field = target.closest(".copy")?.querySelector("input");
  if (field && target.closest("button")) {
    field.select();
    // The clipboard API exists only over HTTPS, and a laptop on the Wi-Fi has none.
    notice(document.execCommand("copy") ? "Copied." : "Selected: copy it by hand.");
  }
});

for (const menu of document.querySelectorAll(".banner .menu")) {
  const closeIfOutside = ({ target }) => { menu.open &&= menu.contains(target); };
  document.addEventListener("click", closeIfOutside);
  document.addEventListener("focusin", closeIfOutside);
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !menu.open) return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
}

function showWaits() {
  for (const clock of document.querySelectorAll("time[data-waited]")) {
    const minutes = Math.floor((Date.now() - Date.parse(clock.dateTime)) / 60000);
    const words = minutes < 1 ? "under a minute" : minutes < 120 ? `${minutes} min`
      : minutes < 2880 ? `${Math.floor(minutes / 60)} hours` : `${Math.floor(minutes / 1440)} days`;
    if (clock.textContent !== words) clock.textContent = words;
  }
}
setInterval(showWaits, 15000);

addEventListener("DOMContentLoaded", () => {
  whenPageChanges(showWaits);
  const round = document.querySelector(".scroller .is-in-play");
  round?.closest(".scroller").scrollTo({ left: round.offsetLeft - 48 });
});
