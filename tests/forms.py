"""A form as a browser holds it, for tests that leave one open while something else happens."""

from bs4 import BeautifulSoup


class OpenForm:
    """The form of a page that has a control named `having`. `save` sends it, and keeps the page if it comes back."""

    def __init__(self, actor, route, *arguments, having="as_shown"):
        self.actor, self.url, self.having = actor, actor.url(route, *arguments), having
        self._read(actor.client.get(self.url))

    def save(self, **typed):
        """Type over some fields and send the form. False unticks a box. Returns whether the site took it."""
        data = {name: value for name, value in (self.values | typed).items() if value is not False}
        response = self.actor.client.post(self.url, data)
        if response.status_code != 302:
            self._read(response)
        return response.status_code == 302

    def _read(self, response):
        assert response.status_code == 200, response.text
        form = BeautifulSoup(response.text, "html.parser").find(attrs={"name": self.having}).find_parent("form")
        self.text = " ".join(form.get_text(" ").split())
        self.values = {}
        for control in form.select("input[name], select[name]"):
            if control.name == "select":
                self.values[control["name"]] = (control.find(selected=True) or control.option)["value"]
            elif control.get("type") not in ("checkbox", "radio"):
                self.values[control["name"]] = control.get("value", "")
            elif control.has_attr("checked"):
                self.values[control["name"]] = control.get("value", "on")
