"""The table screen's sound and speech, heard by stand-ins that record them."""

from datetime import timedelta

import pytest
from django.db import transaction

from tests.browser.stills import SEEK, Stills, whole_page
from tests.cast import Actor

SMALL_TV = {"viewport": {"width": 960, "height": 540}}
IMPACT = 4.3
RECORD = """
window.spoken = []; window.heard = []; window.voices = [];
Object.defineProperty(window, "speechSynthesis", { value: {
  getVoices: () => voices, cancel: () => { window.cutOff = true; },
  speak: ({ text, voice }) => spoken.push([voice.name, text]),
} });
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
window.AudioContext = class extends AudioContext { get currentTime() { return 0; } };
for (const [kind, method] of [
  [AudioBufferSourceNode, "start"], [OscillatorNode, "start"], [AudioParam, "linearRampToValueAtTime"],
]) {
  const real = kind.prototype[method];
  kind.prototype[method] = function (...given) {
    // A filter's wavering is random, and only a gain starts at 1.
    if (method === "start") heard.push([given[0], kind.name]);
    else if (this.defaultValue === 1) heard.push([given[1], given[0]]);
    return real.apply(this, given);
  };
}"""
REMOTE, LOCAL = ({"name": name, "lang": "en-GB", "localService": name == "local"} for name in ("remote", "local"))
# Shows the ride anew, as a live update would.
PLAY = """() => { heard.length = spoken.length = 0; document.querySelector(".ride").dataset.ride += "-again"; }"""
BOTH_FALL = f"""() => {{
  document.querySelectorAll(".blow-cry").forEach((each) => each.classList.add("is-unhorsing"));
  ({PLAY})();
}}"""
REPLACE_THE_PICTURE = """name => {
  cutOff = false;
  const next = Object.assign(document.createElement("div"), { className: name, id: name });
  document.querySelector(".ride, .moment").replaceWith(next);
}"""


@pytest.mark.long
def test_nothing_is_heard_early_or_unasked_and_only_a_local_voice_speaks(chromium, cast, clock):
    herald = cast.tourney([cast.aldric, cast.brenna], ruleset="revisited", show=True)
    bout, table, pages = herald.call(1, 2), f"/table/{cast.campaign.table_key}/", []
    entrance = whole_page(Actor(), table)
    clock.shift(timedelta(seconds=10))
    for faces in (1, 1), (20, 1, 99):
        with transaction.atomic():
            cast.ride(bout, *faces)
            pages.append(whole_page(Actor(), table))
            transaction.set_rollback(True)

    with Stills(chromium, SMALL_TV) as stills:
        stills.context.add_init_script(RECORD)
        page, sounds = stills.show(entrance), []

        def spoken(at=None):
            if at:
                page.evaluate(SEEK, at)
            page.clock.run_for(300)
            return page.evaluate("spoken.splice(0)")

        def tap():
            page.evaluate("document.getElementById('sound').click()")
            return page.locator("#sound").inner_text()

        assert (spoken(), page.evaluate("heard")) == ([], [])
        page.evaluate("voice => voices.push(voice)", REMOTE)
        assert [tap(), spoken(), tap(), tap()] == ["Sound is on", [], "Sound is off", "Sound is on"]
        page.evaluate("voice => voices.push(voice)", LOCAL)
        assert ["local", "The final! Aldric; against Brenna."] in spoken()
        assert [tap(), spoken(4000), tap()] == ["Sound, no voice", [], "Sound is off"]

        for html, worth_telling in zip(pages, (".blow-cry", ".blow-cry.is-unhorsing"), strict=True):
            stills.show(html).evaluate("voice => voices.push(voice)", LOCAL)
            tap()
            page.evaluate(PLAY)
            assert spoken(IMPACT * 1000) == []
            assert [words for _, words in spoken(5500)] == page.locator(worth_telling).all_inner_texts()
            sounds.append(page.evaluate("heard"))
        assert spoken(6950) == [["local", "Aldric won the bout."]]

        page.evaluate(BOTH_FALL)
        assert [words for _, words in spoken(5500)] == page.locator(".blow-cry").all_inner_texts()[:1]
        for picture, cuts_him_off in ("moment", False), ("introduction", True):
            page.evaluate(REPLACE_THE_PICTURE, picture)
            spoken()
            assert page.evaluate("cutOff") is cuts_him_off
    miss, fall = ([sound for sound in each if sound[0] < IMPACT] for each in sounds)
    assert miss == fall != []
    assert sounds[0] != sounds[1]
