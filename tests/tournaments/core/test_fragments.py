import pytest
from django.template import Context, Template, TemplateSyntaxError

from tournaments.campaigns.models import Knight


def template(source):
    return Template("{% load fragments %}" + source)


def test_a_block_is_rendered_once_for_each_value_and_escapes_it():
    class Row(str):
        renders = 0

        def shown(self):
            Row.renders += 1
            return str(self)

    rows = template("{% for each in rows %}{% memoized row=each %}[{{ row.shown }}]{% endmemoized %}{% endfor %}")
    assert rows.render(Context({"rows": [Row("a"), Row("<b>")]})) == "[a][&lt;b&gt;]"
    assert rows.render(Context({"rows": [Row("<b>"), Row("c")]})) == "[&lt;b&gt;][c]"
    assert Row.renders == 3


def test_a_block_sees_only_what_it_names():
    block = template("{% memoized shown=name %}{{ shown }}{{ secret }}{% endmemoized %}")
    assert block.render(Context({"name": "The Black Knight", "secret": "Mordred"})) == "The Black Knight"


def test_what_could_go_stale_is_refused():
    with pytest.raises(TypeError, match="model's instance"):
        template("{% memoized row=knight %}{{ row }}{% endmemoized %}").render(Context({"knight": Knight(pk=1)}))
    with pytest.raises(TemplateSyntaxError, match="name=value"):
        template("{% memoized row %}{{ row }}{% endmemoized %}")
