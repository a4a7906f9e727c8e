"""The real settings, with the two baseline routes added."""

from contest.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.urls"
