"""The stylesheet, in a real browser. No server is needed, since only the shapes and their places are compared."""

from django.conf import settings

IMPACT, END = 4300, 7000

# For each scene and each time, every shape that can be seen and where it is. A time of null is the scene at rest.
FRAMES = """([scenes, times]) => {
  const opacity = (node) => node ? getComputedStyle(node).opacity * opacity(node.parentElement) : 1;
  const place = ({a, b, c, d, e, f}) => [a, b, c, d, e, f].map((n) => Math.round(n * 100) + 0).join();
  return scenes.map((scene) => times.map((time) => {
    document.body.className = time === null ? "" : "playing";
    document.body.innerHTML = `<div style="height: 400px">${scene}</div>`;
    for (const animation of document.getAnimations()) animation.currentTime = time;
    return [...document.querySelectorAll("path, image, text, circle")]
      .filter((shape) => opacity(shape) > 0 && getComputedStyle(shape).visibility === "visible")
      .map((shape) => (shape.getAttribute("d") ?? shape.textContent) + place(shape.getScreenCTM()))
      .join();
  }));
}"""


def frames(chromium, scenes, times, **device):
    with chromium.new_page(**device) as page:
        page.add_style_tag(content=(settings.STATICFILES_DIRS[0] / "css/scene.css").read_text())
        return page.evaluate(FRAMES, [scenes, times])


def test_rides_look_alike_until_the_impact_and_end_on_their_own_result(chromium, draw, charge, endings):
    scenes = [draw(charge + end) for end in endings.values()]
    early, last_moment, end, at_rest = zip(*frames(chromium, scenes, [2400, IMPACT - 10, END, None]), strict=True)
    assert len(set(early)) == len(set(last_moment)) == 1
    assert early != last_moment
    assert end == at_rest
    assert len(set(at_rest)) == len(endings)


def test_reduced_motion_holds_one_picture_until_the_impact_and_then_the_result(chromium, draw, charge, endings):
    scenes = [draw(charge + end) for end in endings.values()]
    shown = frames(chromium, scenes, [0, 2400, IMPACT, 4900, 6000, None], reduced_motion="reduce")
    assert len({frame for each in shown for frame in each[:3]}) == 1
    assert [len(set(each[3:])) for each in shown] == [1] * len(endings)
    assert len({each[3] for each in shown}) == len(endings)
