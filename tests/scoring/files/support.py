"""Small files, and short ways to read them."""

import io
from datetime import datetime

import openpyxl
import pytest

from scoring.files import FileError, ReadOptions, Source, read_contest, read_questions
from scoring.times import to_micros

QUESTIONS = """\
id,title,open_time,close_time,resolution
1,Will it rain?,2024-01-01,2024-02-01,yes
2,Will it snow?,2024-01-01,2024-02-01,no
"""
MIXED = """\
id,type,open_time,close_time,options,min,max
b,binary,2024-01-01,2024-02-01,,,
m,multiple_choice,2024-01-01,2024-02-01,A|B|C,,
d,discrete,2024-01-01,2024-02-01,,1,2
"""
LOG = "question,forecaster,time,value\n"


def at(text):
    return to_micros(datetime.fromisoformat(text + "Z"))


def source(content, name="file.csv"):
    return Source(name, content.encode() if isinstance(content, str) else content)


def read(forecasts, questions=QUESTIONS, **options):
    return read_contest(source(questions, "q.csv"), source(forecasts), ReadOptions(**options))


def questions_in(content, **options):
    return read_questions(source(content), ReadOptions(**options), (0, at("9000-01-01T00:00")))


def refusal(reader, *args, **options):
    with pytest.raises(FileError) as caught:
        reader(*args, **options)
    return caught.value


def place(error):
    """The row, column and option of the first problem."""
    return error.problems[0].row, error.problems[0].column, error.problems[0].option


def answers(reading):
    """(question, name, *numbers) for each forecast."""
    return [
        (question.id, reading.entrants[person].name, *values)
        for question, entries in zip(reading.questions, reading.entries, strict=True)
        for person, values in zip(entries.forecaster, entries.values.tolist(), strict=True)
    ]


def names(reading):
    return [entrant.name for entrant in reading.entrants.values()]


def roles(summary):
    return [column.role for column in summary.columns]


def written(write, subject):
    write(subject, stream := io.BytesIO())
    return stream.getvalue()


def workbook(rows, change=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if change:
        change(book)
    book.save(stream := io.BytesIO())
    return stream.getvalue()
