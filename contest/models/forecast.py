from datetime import datetime

import numpy as np
from django.db import models

from contest.models.entrant import Entrant
from contest.models.question import Question
from scoring.arrays import Floats
from scoring.times import to_datetime

# Fixed, so that a database reads the same on any machine.
NUMBER = np.dtype("<f8")


class Forecast(models.Model):
    """A forecast or a withdrawal. Rows are only ever added."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="forecasts")
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="forecasts", db_index=False)
    # In microseconds, which scoring reads with no conversion.
    time = models.BigIntegerField()
    # Packed `NUMBER`s. Empty for a withdrawal.
    data = models.BinaryField()
    # The [probability, value] pairs that a CDF was made from, so that the form can show them.
    percentiles = models.JSONField(null=True)

    class Meta:
        indexes = [models.Index(fields=["entrant", "question"], name="own_forecasts")]

    @property
    def values(self) -> Floats | None:
        return unpack_values(self.data)

    @property
    def made(self) -> datetime:
        return to_datetime(self.time)

    def describe(self, question: Question) -> str:
        values = self.values
        return "Withdrawn" if values is None else question.type.describe(values)


def pack_values(values: Floats | None) -> bytes:
    return b"" if values is None else values.astype(NUMBER).tobytes()


def unpack_values(data: bytes | memoryview) -> Floats | None:
    return np.frombuffer(data, NUMBER) if data else None
