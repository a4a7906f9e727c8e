"""Using the site as a browser with no script does: forms send what the page put in them."""

import csv
import io
from urllib.parse import urljoin
from zipfile import ZipFile

from bs4 import BeautifulSoup
from django.test import Client
from django.urls import reverse

from tests import build


def address(thing, name=None, *args):
    """The page of that name for a contest or a question, by default its own."""
    if name is None:
        return thing if isinstance(thing, str) else thing.get_absolute_url()
    keys = [thing.slug] if hasattr(thing, "slug") else [thing.contest.slug, thing.pk]
    return reverse(name, args=[*keys, *args])


def visit(user, thing, name=None, *args, **query):
    client = Client(enforce_csrf_checks=True)
    if user:
        client.force_login(user)
    return Page(client.get(address(thing, name, *args), query or None, follow=True))


def words(element):
    return " ".join(element.get_text(" ").split())


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def unzip(data):
    with ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def bundle_of(user, contest, **query):
    visit(user, contest, "bundle", **query)
    build.work()
    return unzip(visit(user, contest, "bundle", **query).content)


class Page:
    def __init__(self, response):
        self.response, self.status, self.content = response, response.status_code, response.content
        self.url = response.wsgi_request.get_full_path()
        is_html = response.get("Content-Type", "").startswith("text/html")
        self.soup = BeautifulSoup(self.content.decode() if is_html else "", "html.parser")

    def __contains__(self, text):
        return text in words(self.soup)

    def __repr__(self):
        return f"<{self.status} {self.url}: {words(self.soup.main or self.soup)}>"

    def texts(self, selector):
        return [words(each) for each in self.soup.select(selector)]

    @property
    def errors(self):
        return " ".join(self.texts(".error"))

    def table(self, selector="table"):
        """The rows of the first such table, as dictionaries by heading."""
        table = self.soup.select_one(selector)
        if table is None:
            return []
        headings = [words(each) for each in table.select("thead th")]
        cells = ([words(each) for each in row.select("th, td")] for row in table.select("tbody tr"))
        return [dict(zip(headings, row, strict=True)) for row in cells]

    def ranks(self):
        """(rank, name) for each ranked row of a leaderboard."""
        rows = self.table(".standings")
        return [(row["Rank"], row["Forecaster"]) for row in rows if row["Rank"] != "–"]

    def values(self, name):
        return _fields(self.soup)[name]

    def go(self, url):
        return Page(self.response.client.get(urljoin(self.url, url), follow=True))

    def reload(self):
        return self.go(self.url)

    def poll(self):
        """What the open page's next live update gets."""
        return self.go(self.soup.select_one("#live")["hx-get"])

    def press(self, label, typed=None, **more):
        """Fill in fields and press the first button whose label starts so. False unticks a box."""
        buttons = [each for each in self.soup("button") if words(each).startswith(label)]
        assert buttons, f"No button “{label}” on {self}"
        form, typed = buttons[0].find_parent("form"), {**(typed or {}), **more}
        assert typed.keys() <= {each["name"] for each in form.select("[name]")}
        data = {
            name: value for name, value in (_fields(form) | typed).items() if value is not False
        }
        if buttons[0].has_attr("name"):
            data[buttons[0]["name"]] = buttons[0].get("value", "")
        send = getattr(self.response.client, form.get("method", "get"))
        return Page(send(urljoin(self.url, form.get("action", "")), data, follow=True))


def _fields(form):
    fields = {}
    for each in form.select("input[name], textarea[name], select[name]"):
        is_box = each.get("type") in ("checkbox", "radio")
        if each.has_attr("disabled") or (is_box and not each.has_attr("checked")):
            continue
        if each.name == "select":
            value = (each.select_one("[selected]") or each.option)["value"]
        elif each.name == "textarea":
            value = each.get_text().removeprefix("\n").replace("\n", "\r\n")
        else:
            value = each.get("value", "on" if is_box else "")
        fields.setdefault(each["name"], []).append(value)
    return fields
