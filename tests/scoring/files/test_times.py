import pytest

from scoring.files import ReadOptions, read_contest
from scoring.times import DAY, SECOND
from tests.scoring.files.support import (
    LOG,
    at,
    place,
    questions_in,
    read,
    refusal,
    source,
)


def times(*texts, **options):
    rows = "".join(f'"{text}",50\n' for text in texts)
    return read("Timestamp,Q1\n" + rows, **options).entries[0].time.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "2023-01-15T14:03:00Z",
        "2023-01-15 14:03",
        "2023-01-15T19:33:00.000000000+05:30",
        "2023-01-15 09:03:00-0500",
        "2023/01/15 9:03:00 AM EST",
        "2023/01/15 3:03:00 PM GMT+1",
        "2023/01/15 3:03:00 p. m. CET",
        "1/15/2023 14:03:00",
        "1/15/23 2:03\u202fPM",
        "15/01/2023 14:03",
        "15.01.2023 14.03",
        "15-Jan-23 14:03",
        "January 15th, 2023 at 2:03pm",
        "Sun, 15 Jan 2023 14:03:00 GMT",
        "Sun Jan 15 2023 15:03:00 GMT+0100 (Central European Standard Time)",
        "44941.5854166667",
        "1673791380",
        "1673791380000",
    ],
)
def test_spellings(text):
    assert times(text) == [at("2023-01-15T14:03")]


def test_noon_midnight_and_microseconds():
    texts = ["2023-01-15 12:00 AM", "2023-01-15 12:00 PM", "2023-01-15 24:00"]
    midnight = at("2023-01-15T00:00")
    assert times(*texts) == [midnight, midnight + DAY // 2, midnight + DAY]
    assert times("2023-01-15T00:00:00.25", "2023-01-15T00:00:00.000001") == [
        midnight + 250_000,
        midnight + 1,
    ]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "soon",
        "2023-02-29",
        "2023-13-01",
        "2023-01-15 25:00",
        "14:03",
        "15 Foo 2023",
        "0001-01-01",
    ],
)
def test_what_is_no_time_is_refused(text):
    assert place(refusal(times, "2023-01-15", text)) == (3, "Timestamp", "")


def test_day_or_month_first_is_decided_once():
    assert place(refusal(times, "1/5/2023")) == (2, "Timestamp", "date_order")
    assert times("1/5/2023", date_order="dmy") == [at("2023-05-01T00:00")]
    assert times("1/5/2023", "1/13/2023")[0] == at("2023-01-05T00:00")
    assert times("1/5/2023", "13/1/2023")[0] == at("2023-05-01T00:00")
    assert times("1.5.2023", "2/2/2023") == [at("2023-05-01T00:00"), at("2023-02-02T00:00")]
    assert place(refusal(times, "13/1/2023", "1/13/2023")) == (3, "Timestamp", "date_order")


def test_the_zone_applies_only_where_none_is_named():
    texts = ["2023-07-01 12:00", "2023-12-01 12:00", "2023-07-01 12:00Z", "3008-07-01 12:00"]
    expected = ["2023-07-01T16:00", "2023-12-01T17:00", "2023-07-01T12:00", "3008-07-01T16:00"]
    assert times(*texts, timezone="America/New_York") == [at(each) for each in expected]


def test_abbreviations_follow_the_chosen_zone():
    assert place(refusal(times, "2023-01-15 12:00 IST"))[2] == "timezone"
    assert times("2023-01-15 12:00 IST", timezone="Asia/Kolkata") == [at("2023-01-15T06:30")]
    assert times("2023-01-15 12:00 CST", timezone="Asia/Shanghai") == [at("2023-01-15T04:00")]


def test_when_the_clocks_change():
    zone = {"timezone": "America/New_York"}
    assert place(refusal(times, "2023-03-12 02:30", **zone)) == (2, "Timestamp", "timezone")
    assert times("2023-03-12 01:59", "2023-03-12 03:00", **zone) == [
        at("2023-03-12T06:59"),
        at("2023-03-12T07:00"),
    ]
    reading = read("Timestamp,Q1\n2023-11-05 01:30,50", **zone)
    assert reading.entries[0].time.tolist() == [at("2023-11-05T05:30")]
    assert any("came twice" in line for line in reading.summary.lines())
    assert "came twice" in str(refusal(questions_in, "id,close_time\n1,2023-11-05 01:30", **zone))


@pytest.mark.parametrize(
    "content",
    [
        "Date,Time,Q1\n2024-01-05,10:30,5",
        "Time,Date,Q1\n10:30,2024-01-05,5",
        "Отметка времени,Q1\n05.01.2024 10:30:00,5",
    ],
)
def test_other_time_columns(content):
    assert read(content).entries[0].time.tolist() == [at("2024-01-05T10:30")]


def test_missing_question_times_come_from_the_forecasts():
    log = LOG + "1,a,2024-01-05,0.5\n2,a,2024-01-09,0.5\n"
    reading = read(log, "id,resolved_time\n1,\n2,2024-03-01\n3,2023-06-02\n")
    assert [(each.open_time, each.close_time) for each in reading.questions] == [
        (at("2024-01-05T00:00"), at("2024-01-09T00:00") + SECOND),
        (at("2024-01-05T00:00"), at("2024-03-01T00:00")),
        (at("2023-06-01T00:00"), at("2023-06-02T00:00")),
    ]
    assert "Inferred the open_time of 3 questions" in "".join(reading.summary.lines())


def test_with_no_times_anywhere_questions_last_a_day():
    reading = read_contest(source("id\n1"), source("Q1\n5"), ReadOptions(), untimed_close=9 * DAY)
    assert (reading.questions[0].open_time, reading.questions[0].close_time) == (8 * DAY, 9 * DAY)
    assert reading.entries[0].time.tolist() == [8 * DAY]


def test_late_rows_are_kept_and_counted():
    reading = read(LOG + "1,a,2024-01-31,0.5\n1,b,2024-02-01,0.5\n")
    assert (len(reading.entries[0]), reading.summary.late.rows) == (2, [3])
