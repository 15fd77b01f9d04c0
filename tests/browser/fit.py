"""Measures whether what a browser shows fits a screen that nobody can scroll."""

TV_SIZES = [{"width": 1280, "height": 720}, {"width": 1920, "height": 1080}]
# The least height of lettering, as a share of the screen's: 24 px at 1080 lines.
LEAST_FONT = 1 / 45
UNSEEN = ".unseen, noscript"

MISFITS = """async ({ root, leastFont, ignore }) => {
  document.body.offsetHeight;
  await document.fonts.ready;
  const SLACK = 1;
  const faults = [], marks = [];
  const within = (a, b) => a.left >= b.left - SLACK && a.right <= b.right + SLACK
    && a.top >= b.top - SLACK && a.bottom <= b.bottom + SLACK;
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;
  const isShown = (element) => !element.closest(ignore)
    && element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });
  const top = document.querySelector(root);

  const walker = document.createTreeWalker(top, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode, element = node.parentElement, name = node.data.trim();
    if (!name || !isShown(element)) continue;
    const scale = element.getScreenCTM?.();
    const size = parseFloat(getComputedStyle(element).fontSize) * (scale ? Math.hypot(scale.c, scale.d) : 1);
    if (size < leastFont * innerHeight - 0.1) faults.push(`too small, at ${size.toFixed(1)} px: ${name}`);
    const range = document.createRange();
    range.selectNodeContents(node);
    // In SVG a range knows nothing of textLength.
    for (const { left, right, top, bottom } of scale ? [element.getBoundingClientRect()] : range.getClientRects()) {
      // A line's box is taller than its letters.
      const middle = (top + bottom) / 2;
      marks.push({ name, node, element, left, right, top: middle - size / 2, bottom: middle + size / 2 });
    }
  }
  for (const element of top.querySelectorAll("img, image")) {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    if (isShown(element)) marks.push({ name: "a picture", node: element, element, left, right, top, bottom });
  }

  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const frames = [...top.querySelectorAll(".board rect")].map((frame) => frame.getBoundingClientRect());
  marks.forEach((mark, at) => {
    if (!within(mark, screen)) faults.push(`off the screen: ${mark.name}`);
    for (let outer = mark.element; outer !== document.body; outer = outer.parentElement) {
      const { overflow, display } = getComputedStyle(outer);
      const clips = overflow !== "visible" && display !== "contents";
      if (clips && !within(mark, outer.getBoundingClientRect())) faults.push(`cut off: ${mark.name}`);
    }
    if (frames.some((frame) => meet(mark, frame) && !within(mark, frame))) faults.push(`over an edge: ${mark.name}`);
    for (const other of marks.slice(at + 1)) {
      if (other.node !== mark.node && meet(mark, other)) faults.push(`overlap: ${mark.name} / ${other.name}`);
    }
  });
  return [...new Set(faults)];
}"""
# In one call, so that the browser need not paint each of them.
MISFITS_OF_EACH = f"""async ({{ slot, fragments, ...options }}) => {{
  const found = [];
  for (const html of fragments) {{
    document.getElementById(slot).innerHTML = html;
    found.push(await ({MISFITS})(options));
  }}
  return found;
}}"""


def misfits(page, root="body", least_font=LEAST_FONT, ignore=UNSEEN):
    """A line for each text or picture under `root` that is off the screen, cut off, too small or over another."""
    return page.evaluate(MISFITS, {"root": root, "leastFont": least_font, "ignore": ignore})


def misfits_of_each(page, slot, fragments):
    """The page's misfits with each of these fragments of HTML in one slot."""
    options = {"root": "body", "leastFont": LEAST_FONT, "ignore": UNSEEN}
    return page.evaluate(MISFITS_OF_EACH, options | {"slot": slot, "fragments": fragments})
