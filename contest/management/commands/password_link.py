from argparse import ArgumentParser
from typing import Any

from contest.management.base import SiteCommand, migrate
from contest.services import accounts


class Command(SiteCommand):
    help = "Print a link that sets an account's password. It works once, for three days."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        migrate()
        self.stdout.write(accounts.password_link(accounts.named(name)))
