"""From a form's spreadsheet to final results, without a shell."""

import shlex
from zipfile import ZipFile

from tests.browser.people import PHONE

QUESTIONS = "Will the bridge open?\nWill it snow, ever?\nWill the mayor resign?"
SHEET = """\
Timestamp,Email Address,Your name,Will the bridge open?,"Will it snow, ever?",Mayor out?,Comments
1/15/2023 14:03:22,ann@example.org,Ann,90,20,10,Fun
1/16/2023 09:00:00,bob@example.org,Bob,50,100,,
1/17/2023 18:30:00,cy@example.org,,20,60,70,
1/18/2023 08:00:00,ann@example.org,Ann,95,10,10,Changed my mind
"""


def test_upload_preview_claim_resolve_undo_finalise_and_recompute(admin, arrive, site, tmp_path):
    admin.go("/contests/new/")
    admin.fill({"Title": "Last year"})
    admin.main.get_by_text("Prizes, minimum answers").click()
    admin.fill({"Prize pool": 100})
    admin.inspect()
    admin.press("Create contest")
    contest = admin.page.url.removesuffix("manage/")
    admin.follow("Paste or upload many")
    admin.fill({"Paste": QUESTIONS, "Opens": "2023-01-01T00:00", "Closes": "2023-02-01T00:00"})
    admin.inspect()
    admin.press("Add questions")
    admin.sees("Added 3 questions.")

    admin.follow("Import")
    (sheet := tmp_path / "Form responses.csv").write_text(SHEET)
    admin.main.get_by_label("A CSV or XLSX file").set_input_files(sheet)
    admin.press("Upload and preview")
    admin.sees("Questions with no column")
    admin.inspect()
    admin.main.get_by_label("Mayor out?").select_option(label="3. Will the mayor resign?")
    admin.press("Preview again")
    admin.press("Import 11 forecasts")
    admin.sees("Imported.")
    admin.inspect()
    links = admin.download("Download claim links").read_text().splitlines()

    ann = arrive(**PHONE)
    ann.go(next(line for line in links if "ann@example.org" in line).split(",")[-1])
    ann.inspect()
    ann.follow("Sign up to continue")
    ann.sign_up("Annie")
    ann.press("Claim it")
    ann.sees("You: 95%")

    admin.resolve(contest, {"bridge": "Yes", "snow": "No", "mayor": "Yes"})
    admin.sees("Questions that count: 3 of 3")
    admin.go(contest)
    admin.follow("mayor")
    admin.main.get_by_text("Undo…").click()
    admin.press("Undo the resolution")
    admin.follow("Leaderboard")
    admin.sees("Questions that count: 2 of 3")
    admin.resolve(contest, {"mayor": "No"})
    admin.sees("Questions that count: 3 of 3")
    assert [name for _, name, _ in admin.standings()] == ["Ann", "Entrant 3", "Bob"]
    admin.follow("Manage")
    admin.follow("Finalise results")
    admin.inspect()
    admin.press("Publish release 1")
    admin.sees("Download its bundle")

    ann.follow("My report")
    ann.sees("1 of 3")
    ann.inspect()
    ann.follow("Results")
    ann.follow("Release 1")
    ann.inspect()
    with ZipFile(ann.download("Download the bundle")) as bundle:
        bundle.extractall(site.folder)
    site.run(*shlex.split((site.folder / "README.txt").read_text().splitlines()[-1])[1:])
    for name in ("leaderboard.csv", "scores.csv"):
        assert (site.folder / "recomputed" / name).read_bytes() == (site.folder / name).read_bytes()
    assert "Ann" not in (site.folder / "forecasts.csv").read_text()
    ann.go((site.folder / "report.html").as_uri())
    ann.sees("Leaderboard")
    ann.inspect()
