from django import template

from tournaments.screens.board.lettering import Face, wrap

register = template.Library()

# In rem, as table.css sets them: the room for the title, and each class with its size and its most lines.
TITLE_WIDTH = 64
TITLE_SIZES = (("is-short", 2.2, 1), ("is-long", 1.7, 1), ("is-longer", 1.4, 2))


@register.filter
def title_size(title: str) -> str:
    """The class at which a title fits the head of the table screen."""
    fitting = (name for name, size, lines in TITLE_SIZES if len(wrap(title, TITLE_WIDTH / size, Face.DISPLAY)) <= lines)
    return next(fitting, "is-longest")
