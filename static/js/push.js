// Turns on notices for this device. The browser asks the player's leave, and only in answer to a tap.

const card = document.getElementById("push");
const { key, worker, subscribe: url } = card.dataset;
const BLOCKED = "This browser has not allowed notifications from the site. Allow them in its settings, and try again.";
const FAILED = "This browser could not reach its push service. Check that it is online and not in a private window.";

const encoded = (bytes) => btoa(String.fromCharCode(...new Uint8Array(bytes)))
  .replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");

async function subscription(afresh) {
  await navigator.serviceWorker.register(worker);
  const { pushManager } = await navigator.serviceWorker.ready;
  const held = await pushManager.getSubscription();
  // Another campaign may be using the one that is held, so it is kept unless it is of no use. The site then moves them all.
  if (held && (afresh || encoded(held.options.applicationServerKey) !== key)) await held.unsubscribe();
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
}

async function turnOn(button) {
  if (await Notification.requestPermission() !== "granted") return notice(BLOCKED, true);
  const made = await subscription(button.dataset.turnOn === "afresh").catch(() => null);
  if (!made) return notice(FAILED, true);
  const { endpoint, keys } = made.toJSON();
  await htmx.ajax("POST", url, { source: card, values: { endpoint, ...keys } });
}

if ("serviceWorker" in navigator && "PushManager" in window && "Notification" in window) {
  card.addEventListener("click", async ({ target }) => {
    const button = target.closest("[data-turn-on]");
    if (!button) return;
    button.disabled = true;
    await turnOn(button).finally(() => { button.disabled = false; });
  });
} else {
  document.getElementById("push-needs-app").hidden = false;
  document.getElementById("deliveries").hidden = true;
}
