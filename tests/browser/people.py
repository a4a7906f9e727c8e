"""Someone using the site, by what they can see: labels, buttons and links."""

import os
import re
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {
    "viewport": {"width": 375, "height": 740},
    "has_touch": True,
    "color_scheme": "dark",
    "timezone_id": "America/Los_Angeles",
}


class Person:
    password = "correct horse 9"

    def __init__(self, browser, site, **device):
        self.site, self.errors = site, []
        self.context = browser.new_context(base_url=site.url, locale="en-US", **device)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note)

    def _note(self, message):
        # Refused forms and missing pages come with an error status on purpose.
        if message.type == "error" and "status of 4" not in message.text:
            self.errors.append(f"{self.page.url}: {message.text}")

    @property
    def main(self):
        return self.page.get_by_role("main")

    def go(self, path):
        self.page.goto(path)

    def follow(self, text):
        self.page.get_by_role("link", name=text).first.click()
        self.page.wait_for_load_state()

    def press(self, text):
        self.page.get_by_role("button", name=text).first.click()
        self.page.wait_for_load_state()

    def fill(self, values, within=None):
        for label, value in values.items():
            field = (within or self.main).get_by_label(re.compile(f"^\\s*{re.escape(label)}")).first
            field.set_checked(value) if isinstance(value, bool) else field.fill(str(value))

    def sees(self, text):
        expect(self.main).to_contain_text(text)

    def download(self, link_text):
        with self.page.expect_download() as started:
            self.main.get_by_text(link_text).first.click()
        return started.value.path()

    def sign_up(self, name):
        if "/signup/" not in self.page.url:
            self.go("/accounts/signup/")
        self.fill({"Name": name, "Password": self.password})
        self.press("Sign up")
        return self

    def sign_in(self, name):
        self.fill({"Name": name, "Password": self.password})
        self.press("Sign in")

    def card(self, text):
        return self.main.locator(".card").filter(has_text=text).first

    def standings(self):
        """(rank, name, total) for each ranked row of the leaderboard on show."""
        rows = self.page.locator(".standings tbody tr:not(.aggregate)")
        return [
            (
                row.locator("td").first.inner_text(),
                row.get_by_role("link").inner_text(),
                row.locator("b").inner_text(),
            )
            for row in rows.all()
        ]

    def create_contest(self, title, **choices):
        self.go("/")
        self.follow("New contest")
        self.fill({"Title": title, **dict.fromkeys(choices.values(), True)})
        self.press("Create contest")
        self.sees("Run your contest")
        return self.page.url.removesuffix("manage/")

    def resolve(self, contest_url, outcomes):
        """`outcomes` has a label to choose, or a (value,) to type, by question title."""
        self.go(f"{contest_url}manage/resolve/?show=unresolved")
        self.enter_outcomes(outcomes)
        self.press("Resolve ")

    def enter_outcomes(self, outcomes):
        for title, outcome in outcomes.items():
            if isinstance(outcome, tuple):
                self.fill({"Value": outcome[0]}, self.card(title))
            else:
                self.card(title).get_by_role("combobox").select_option(label=outcome)
        self.inspect()
        self.press("Preview")

    def inspect(self):
        """The page fits its screen, and axe-core finds nothing serious in it."""
        if folder := os.environ.get("FORETALLY_SCREENSHOTS"):
            name = re.sub(r"\W+", "-", self.page.title())[:50]
            number = len(list(Path(folder).iterdir()))
            self.page.screenshot(path=Path(folder, f"{number:03}-{name}.png"), full_page=True)
        overflow = self.page.evaluate("document.documentElement.scrollWidth - innerWidth")
        assert overflow <= 0, f"{self.page.url} is too wide by {overflow} px"
        findings = [
            (violation["id"], [node["html"][:150] for node in violation["nodes"][:3]])
            for violation in Axe().run(self.page).response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        assert findings == [], self.page.url
