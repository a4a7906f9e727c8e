"""Charts, tables and wording, from `scoring`'s results. It needs no database or settings, so the
site and the report that `score` writes are drawn by the same code."""
