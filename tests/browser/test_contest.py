"""A contest from its first forecast to its leaderboard, with the real workers."""

import math

from playwright.sync_api import expect

from tests.browser.people import PHONE


def test_three_people_forecast_and_open_pages_follow_to_the_leaderboard(admin, arrive):
    contest = admin.create_contest("Rain league", who="Public", kind="Custom")
    admin.go(f"{contest}manage/settings/")
    admin.fill({"Custom": True})
    admin.main.get_by_label("Timing", exact=True).select_option("spot")
    admin.press("Save settings")
    admin.follow("Write one")
    admin.fill({"Question": "Will it rain?", "Resolution criteria": "By the **gauge**."})
    admin.press("Save question")
    question = admin.page.url
    watcher = arrive()
    watcher.go(question)
    watcher.sees("No Community Prediction yet")

    chances = {"Ann": 0.9, "Bob": 0.6, "Cy": 0.2}
    people = {name: arrive().sign_up(name) for name in chances}
    for name, person in people.items():
        person.go(question)
        if name == "Bob":
            person.main.get_by_role("slider").fill("60")
        else:
            person.fill({"Chance of Yes, in percent": round(chances[name] * 100)})
        person.press("Save forecast")
        person.sees("Forecast saved.")
    expect(watcher.page.locator(".stats .main dd")).to_have_text("60%")

    watcher.follow("Leaderboard")
    watcher.sees("No scores yet")
    admin.go(f"{contest}manage/resolve/")
    admin.enter_outcomes({"Will it rain?": "Yes"})
    admin.sees("still private, from you too")
    admin.press("Close it to forecasts now")
    admin.sees("Ranks change for 3 entrants")
    admin.inspect()
    admin.press("Resolve as Yes")

    watcher.sees("Skill Prediction")
    mean_log = sum(map(math.log, chances.values())) / 3
    assert watcher.standings() == [
        (str(rank), name, f"{150 * (math.log(chance) - mean_log):.1f}".replace("-", "−"))
        for rank, (name, chance) in enumerate(chances.items(), 1)
    ]
    people["Ann"].sees("Your scores")
    people["Ann"].follow("Leaderboard")
    people["Ann"].follow("Find my row")
    expect(people["Ann"].page.locator("#you")).to_contain_text("Ann")


def test_a_class_forecasts_every_type_and_a_wrong_outcome_is_corrected(admin, arrive):
    contest = admin.create_contest("Year 9 weather", kind="Ongoing")
    admin.inspect()
    invite = admin.main.locator("code").inner_text()
    admin.follow("Write one")
    for fields in (
        {"Question": "Snow?"},
        {"Question": "Wettest month?", "Multiple choice": True, "Options": "May\nJune\nJuly"},
        {"Question": "Rainfall?", "Number": True, "Minimum": 0, "Maximum": "1,000", "Unit": "mm"}
        | {"The outcome could fall above": True},
        {"Question": "Frosty days?", "Whole number": True, "Minimum": 0, "Maximum": 35},
        {"Question": "First swallow?", "Date": True, "Earliest date": "2040-01-01"}
        | {"Latest date": "2040-12-31"},
    ):
        admin.fill(fields)
        admin.inspect()
        admin.press("Save and add another")
        admin.sees("Question added.")

    pupils = [arrive(**PHONE), arrive()]
    for pupil, name in zip(pupils, ("Kim", "Lee"), strict=True):
        pupil.go(invite)
        pupil.follow("Sign up to continue")
        pupil.sign_up(name)
        pupil.press("Join the contest")
    kim, lee = pupils

    kim.fill({"Chance of Yes, in percent": 70}, kim.card("Snow?"))
    kim.fill({"May, in percent": 50, "June, in percent": 30}, kim.card("Wettest"))
    expect(kim.main.get_by_label("July, in percent")).to_have_value("20")
    dates = ("2040-07-01", "2040-08-10", "2040-09-15")
    for title, values in {
        "Rainfall": (300, 600, 1100),
        "Frosty": (3, 3, 3),
        "swallow": dates,
    }.items():
        labels = (f"The value that you are {level}%" for level in (10, 50, 90))
        kim.fill(dict(zip(labels, values, strict=True)), kim.card(title))
    expect(kim.card("Rainfall")).to_contain_text("Above 1,000: 1")
    kim.card("Rainfall").get_by_role("button", name="Add a point").click()
    kim.fill({"The value that you are 30%": 400}, kim.card("Rainfall"))
    expect(kim.card("swallow")).to_contain_text("Your middle: 10 Aug 2040")
    kim.inspect()
    kim.press("Save")
    kim.sees("Saved 5 changes.")
    typed = kim.card("Rainfall").locator(".point input").all()
    assert [each.input_value() for each in typed] == [
        "10",
        "300",
        "30",
        "400",
        "50",
        "600",
        "90",
        "1100",
    ]

    for title in ("Rainfall", "Frosty", "swallow"):
        handle = lee.card(title).get_by_role("slider").nth(1)
        handle.scroll_into_view_if_needed()
        track = handle.bounding_box()
        lee.page.mouse.move(track["x"] + track["width"] / 2, track["y"] + track["height"] / 2)
        lee.page.mouse.down()
        lee.page.mouse.move(track["x"] + track["width"] * 0.1, track["y"], steps=5)
        lee.page.mouse.up()
        expect(lee.card(title)).to_contain_text("Your middle")
    assert (
        50
        < float(lee.card("Rainfall").get_by_label("The value that you are 50%").input_value())
        < 120
    )
    lee.card("Wettest").get_by_role("slider").first.fill("10")
    lee.fill({"Chance of Yes, in percent": 20}, lee.card("Snow?"))
    lee.press("Save")
    lee.sees("Saved 5 changes.")

    outcomes = {"Snow?": "No", "Wettest": "May", "Rainfall": ("1,200",), "Frosty": ("3",)}
    admin.resolve(contest, outcomes | {"swallow": ("2040-08-10",)})
    admin.sees("Questions that count: 5 of 5")
    admin.go(contest)
    admin.follow("Snow?")
    admin.follow("Correct the outcome")
    expect(admin.main.get_by_role("combobox")).to_have_value("")
    admin.enter_outcomes({"Snow?": "Yes"})
    admin.sees("Ranks change for")
    admin.press("Resolve as Yes")

    for title, outcome in {
        "Snow?": "Yes",
        "Wettest": "May",
        "Rainfall": "1,200 mm",
        "Frosty": "3",
        "swallow": "10 Aug 2040",
    }.items():
        kim.go(contest)
        kim.follow(title)
        kim.sees(f"Outcome: {outcome}")
        kim.sees("Your scores")
        kim.inspect()
    kim.go(f"{contest}log/")
    kim.sees("Corrected from “No” to “Yes”")
    admin.go(f"{contest}results/")
    rows = admin.download("Leaderboard as CSV").read_text().splitlines()
    assert [row.split(",")[:2] for row in rows if row[0].isdigit()] == [["1", "Kim"], ["2", "Lee"]]
