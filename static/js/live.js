// Keeps a page's live regions current, and says so when it cannot.
// A plain EventSource, because the page must notice a connection that died silently, and skip what it already shows.
// Where something on the way holds the stream back, the page reads the same events by long polling.

const SILENCE_MS = 25000; // The server pings every ten seconds.
const ANSWER_MS = 3000; // A tap that succeeded is followed by news well within this.
const FIRST_PING_MS = 500; // It also pings as a stream opens, and again a second later.
const FRAME_MS = 300; // A hidden tab paints nothing.
const HELD_MS = 2500;
const REMEMBER_HELD_MS = 3600000;
const { stream: url, keepAwake } = document.body.dataset;
const banner = document.getElementById("offline");
let source, polling, painted = Promise.resolve();
let watchdog, retry, doubt, failures = 0, heardAt = 0;

function expectNewsWithin(ms) {
  clearTimeout(watchdog);
  watchdog = setTimeout(connect, ms);
}

function heard() {
  failures = 0;
  heardAt = Date.now();
  banner.hidden = true;
  expectNewsWithin(SILENCE_MS);
}

function disconnect() {
  source?.close();
  stopPolling();
  clearTimeout(watchdog);
  clearTimeout(retry);
}

async function lost() {
  disconnect();
  // One failure is usually a restart or a waking phone, and mends before anyone could read a banner.
  if (++failures > 1) banner.hidden = false;
  retry = setTimeout(connect, Math.min(300 * failures, 2000));
  // An EventSource hides why it failed. A page that is no longer ours shows that by loading again.
  const answer = await fetch(url, { method: "HEAD" }).catch(() => null);
  if (answer?.status === 404) leave();
}

function leave() {
  disconnect();
  location.replace(location.pathname);
}

// A browser allows one site six connections, so of all its hidden tabs only one listens, to announce a player's turn.
// That is the last bout that they looked at or, with none open, the last page.
const tab = `${keepAwake === "rider" ? "rider" : "page"}:${Math.random()}`;
const mayListen = () => !document.hidden || localStorage.listener === tab;

function volunteer() {
  if (keepAwake === "rider" || (keepAwake && !localStorage.listener?.startsWith("rider"))) localStorage.listener = tab;
}

function show(data) {
  const { slot, revision, html } = JSON.parse(data);
  const target = document.getElementById(slot);
  if (!target) return leave();
  if (target.dataset.revision === revision) return;
  target.dataset.revision = revision;
  htmx.swap({ target, text: html, swap: "innerMorph", sourceElement: target });
}

// A ride changes several regions, and on a slow phone the others would hold up its scene's first frame.
document.addEventListener("ride:playing", () => {
  painted = new Promise((resume) => {
    requestAnimationFrame(() => setTimeout(resume));
    setTimeout(resume, FRAME_MS);
  });
});

function crowded() {
  disconnect();
  notice("This device has too many of the site's pages open, so this one is not live. Close some, and reload.", true);
}

function receive(event, data) {
  heard();
  ({ message: () => painted.then(() => show(data)), gone: leave, crowded })[event]?.();
}

function stopPolling() {
  clearTimeout(doubt);
  polling?.abort();
}

// A stream that stays silent while the polls beside it are answered is being held back, and is not merely slow.
function giveUpTheStream() {
  localStorage.heldBackAt = Date.now();
  connect();
}

async function poll(onFirstAnswer) {
  const { signal } = (polling = new AbortController());
  const address = `${url}${url.includes("?") ? "&" : "?"}poll=${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
  while (!signal.aborted) {
    const text = await fetch(address, { signal, headers: { Accept: "text/event-stream" } })
      .then((answer) => (answer.headers.get("Content-Type")?.startsWith("text/event-stream") ? answer.text() : ""))
      .catch(() => "");
    if (signal.aborted) return;
    if (!text) return lost();
    onFirstAnswer?.();
    onFirstAnswer = undefined;
    for (const [, event = "message", data] of text.matchAll(/^(?:event: (.*)\n)?data: (.*)$/gm)) {
      if (!signal.aborted) receive(event, data);
      if (event === "pause") await new Promise((resume) => { setTimeout(resume, 1000); });
    }
  }
}

function pollUnlessPingedWithin(ms) {
  doubt = setTimeout(poll, ms, () => { doubt = setTimeout(giveUpTheStream, HELD_MS); });
}

function connect() {
  disconnect();
  if (!mayListen()) return;
  watchdog = setTimeout(lost, 5000);
  if (Date.now() - localStorage.heldBackAt < REMEMBER_HELD_MS) return poll();
  source = new EventSource(url);
  source.onerror = lost;
  let pings = 0;
  pollUnlessPingedWithin(FIRST_PING_MS);
  source.addEventListener("ping", () => {
    stopPolling();
    if (++pings === 1) pollUnlessPingedWithin(HELD_MS);
  });
  for (const event of ["message", "ping", "gone", "crowded"]) source.addEventListener(event, ({ data }) => receive(event, data));
}

if (url) {
  const wake = () => { volunteer(); connect(); };
  const letGo = () => mayListen() || disconnect();
  wake();
  document.addEventListener("visibilitychange", () => (document.hidden ? letGo() : wake()));
  addEventListener("storage", letGo);
  document.addEventListener("freeze", disconnect);
  document.addEventListener("resume", connect);
  addEventListener("online", connect);
  addEventListener("offline", () => { failures = 1; lost(); });
  addEventListener("pagehide", () => {
    disconnect();
    if (localStorage.listener === tab) localStorage.removeItem("listener");
  });
  addEventListener("pageshow", (event) => event.persisted && wake());
  document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => { ctx.sentAt = Date.now(); });
  document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
    if (ctx.request.method === "POST" && heardAt < ctx.sentAt) expectNewsWithin(ANSWER_MS);
  });
}
