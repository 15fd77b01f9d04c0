"""Accessibility, as axe judges it."""

from axe_playwright_python.base import AXE_SCRIPT

# Describing all that passed, and sending it to Python, would take longer than the check.
SERIOUS = """async (options) => (await axe.run({ resultTypes: ["violations"], ...options })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .map(({ id, nodes }) => `${id} at ${nodes[0].target}`)"""


def serious_faults(page, scheme, **options):
    """A line for each rule that the page breaks in this colour scheme. Options are passed on to `axe.run`."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    page.emulate_media(color_scheme=scheme)
    return page.evaluate(SERIOUS, options)
