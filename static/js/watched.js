// Keeps "Since you left" and a bout's own page from playing a ride that the other has already played.

const { bout } = document.querySelector(".ride").dataset;
const { watched: url } = document.querySelector("[data-stage]").dataset;
let reported;

function report() {
  const ride = document.querySelector(".ride")?.dataset.ride;
  if (!ride || ride === reported || isPlaying() || document.hidden) return;
  reported = ride;
  const headers = JSON.parse(document.body.getAttribute("hx-headers:inherited"));
  fetch(url, { method: "POST", headers, body: new URLSearchParams({ ride }), keepalive: true }).catch(() => {
    reported = undefined;
  });
}

if (url) whenPageChanges(report);
document.getElementById("go-on")?.addEventListener("submit", ({ target }) => {
  localStorage[`seen:${bout}`] = localStorage[`left:${bout}`] = target.elements.ride.value;
});
