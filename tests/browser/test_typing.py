"""Nothing that someone typed is lost, and forecasting needs neither a mouse nor script."""

import pytest
from playwright.sync_api import expect

from tests.browser.people import PHONE

CHANCE = "Chance of Yes, in percent"


@pytest.fixture
def contest(admin):
    url = admin.create_contest("This year", who="Unlisted")
    admin.follow("Paste or upload many")
    admin.fill({"Paste": "First?\nSecond?\nThird?"})
    admin.press("Add questions")
    return url


def answers(person):
    return [field.input_value() for field in person.main.get_by_label(CHANCE).all()]


def test_a_sheet_survives_signing_up_a_reload_an_expired_sign_in_and_a_close(
    admin, arrive, contest
):
    person = arrive(**PHONE)
    person.go(f"{contest}answer/")
    person.fill({CHANCE: 10}, person.card("First?"))
    person.follow("Sign in to save")
    person.main.get_by_role("link", name="Sign up").click()
    person.inspect()
    person.sign_up("Dee")
    person.sees("We kept what you typed")
    person.fill({CHANCE: 20}, person.card("Second?"))
    person.page.reload()
    person.sees("2 of 3 answered")
    person.inspect()

    person.context.clear_cookies(name="sessionid")
    person.fill({CHANCE: 30}, person.card("Third?"))
    person.press("Save")
    person.sign_in("Dee")
    person.sees("We kept what you typed")
    assert answers(person) == ["10", "20", "30"]

    admin.resolve(contest, {"Third?": "Yes"})
    person.press("Save")
    person.sees("has been resolved, so it takes no more forecasts")
    assert answers(person) == ["10", "20", "30"]
    person.inspect()
    person.go(f"{contest}answer/")
    person.sees("2 of 2 answered")
    expect(person.main).not_to_contain_text("We kept")


def test_signing_out_leaves_no_draft_for_the_next_person(arrive, contest):
    person = arrive().sign_up("Dee")
    person.go(f"{contest}answer/")
    person.fill({CHANCE: 10})
    person.follow("Dee")
    person.press("Sign out")
    assert person.page.evaluate("localStorage.length") == 0


@pytest.mark.parametrize("script", [True, False])
def test_forecasting_by_keyboard_alone(arrive, contest, script):
    person = arrive(java_script_enabled=script).sign_up("Dee")
    person.go(f"{contest}answer/")
    keyboard, fields = person.page.keyboard, person.main.get_by_label(CHANCE)
    for field, percent in zip(fields.all(), ("5", "50.5", "100"), strict=True):
        for _ in range(25):
            keyboard.press("Tab")
            if field.and_(person.page.locator(":focus")).count():
                break
        keyboard.type(percent)
    keyboard.press("Enter")
    person.sees("Saved 3 changes.")
    assert answers(person) == ["5", "50.5", "99.9"]
