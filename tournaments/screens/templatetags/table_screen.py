from django import template

from tournaments.screens.board.lettering import Face, size_to_fit, wrap

register = template.Library()

# In rem, as table.css sets them: the room for the title, and each class with its size and its most lines.
TITLE_WIDTH = 64
TITLE_SIZES = (("is-short", 2.2, 1), ("is-long", 1.7, 1), ("is-longer", 1.4, 2))
# The classes of table-show.css, in the units of the board, of which a rem has twenty.
FITTED_SIZES = (140, 112, 88, 72, 64, 56, 48, 42, 36, 30, 24)
REM = 20


@register.filter
def title_size(title: str) -> str:
    """The class at which a title fits the head of the table screen."""
    fitting = (name for name, size, lines in TITLE_SIZES if len(wrap(title, TITLE_WIDTH / size, Face.DISPLAY)) <= lines)
    return next(fitting, "is-longest")


@register.simple_tag
def fitted(text: str, width: float, height: float, largest: float, face: str = Face.TEXT) -> str:
    """The class of the largest size at which a text fits a box. All three measures are in rem."""
    most = size_to_fit(text, width * REM, height * REM, largest * REM, Face(face)) or 0
    return f"fitted-{next((size for size in FITTED_SIZES if size <= most), FITTED_SIZES[-1])}"
