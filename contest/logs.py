"""Keeping secrets out of the log."""

import logging
import re

# Each keeps its first group and hides what follows.
_SECRETS = re.compile(
    # The codes in links that let someone in.
    r"(/(?:join|setup|unsubscribe|confirm-email|password/reset/key|claim/\d+)/)[^/\s]+"
    # A password in an address.
    r"|(://[^/\s:@]*:)[^/\s]+(?=@)"
    # PostgreSQL's errors quote the row that they refuse.
    r"|(DETAIL: +(?:Failing row contains |Key \(.*?\)=)).*"
)


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _SECRETS.sub(
            lambda match: f"{match[match.lastindex or 0]}***", super().format(record)
        )


def advise_on_host(record: logging.LogRecord) -> bool:
    """Django's own advice names a setting that an operator cannot set."""
    record.msg = re.sub(
        r"You may need to add .*", "If people use that address, set FORETALLY_URL.", str(record.msg)
    )
    record.exc_info = None
    return True
