// The pick form: an aim rules some positions out, and says why.

function review(form) {
  const aim = form.querySelector("[name=aim]:checked");
  for (const posture of form.querySelectorAll(".posture:not(.is-forced-out)")) {
    const radio = posture.querySelector("input");
    radio.disabled = Boolean(aim) && !posture.dataset.aims.split(" ").includes(aim.value);
    if (radio.disabled) radio.checked = false;
    say(posture.querySelector(".why"), radio.disabled ? `Can't reach the ${aim.dataset.label} from here` : "");
  }
  say(form.querySelector(".aim-name"), aim ? `At the ${aim.dataset.label}` : "Tap a target");
}

// Writing the same words again would count as a change to the page, and so call for another review.
function say(element, words) {
  if (element.textContent !== words) element.textContent = words;
}

document.addEventListener("change", ({ target }) => target.form?.matches(".pick") && review(target.form));
document.addEventListener("reset", ({ target }) => target.matches(".pick") && setTimeout(review, 0, target));
document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-feat-done]")) {
    const fold = target.closest(".feat");
    fold.open = false;
    fold.querySelector("summary").focus();
  }
  const cover = target.closest("[data-uncover]")?.closest(".hand-over");
  if (cover) {
    cover.hidden = true;
    cover.nextElementSibling.querySelector("input").focus();
  }
});

// Enter in a feat's name means that the name is done, and not the whole pick.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.name !== "feat_name") return;
  event.preventDefault();
  event.target.closest(".feat").querySelector("[data-feat-done]").click();
});

// The form arrives by itself after a scene, and a keyboard should not have to hunt for it.
let keyboard = false;
addEventListener("keydown", () => { keyboard = true; });
addEventListener("pointerdown", () => { keyboard = false; });
whenPageChanges(() => {
  document.querySelectorAll("form.pick").forEach(review);
  if (keyboard && !isPlaying() && document.activeElement === document.body) {
    document.querySelector("#rider_controls [data-first]")?.focus();
  }
});
