"""The most that a file may hold."""

MAX_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 400_000_000
MAX_FORECASTS = 3_000_000
MAX_QUESTIONS = 10_000
# Room for a header, and for titles and empty rows around the data.
MAX_ROWS = MAX_FORECASTS + 1_000
MAX_COLUMNS = 16_384
MAX_CELLS = 30_000_000
# A forecast on a range is hundreds of numbers, even when its cell only says "withdrawn".
MAX_NUMBERS = 50_000_000
TOO_MANY_CELLS = f"The file spans more than {MAX_CELLS:,} cells, which is the limit."

MAX_LENGTHS = {"id": 100, "title": 500, "unit": 40, "category": 60, "name": 150, "group": 100}


def size_fault(rows: int, columns: int) -> str:
    """Why a table of this size is refused, or ""."""
    if rows > MAX_ROWS:
        return f"The file has more than {MAX_FORECASTS:,} rows, which is the limit."
    if columns > MAX_COLUMNS:
        return f"The file has more than {MAX_COLUMNS:,} columns, which is the limit."
    if rows * columns > MAX_CELLS:
        return TOO_MANY_CELLS
    return ""


def length_fault(kind: str, text: str) -> str:
    if len(text) > MAX_LENGTHS[kind]:
        return f"This {kind} has {len(text):,} characters, and the limit is {MAX_LENGTHS[kind]}."
    return ""
