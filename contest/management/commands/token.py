from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from contest.management.base import SiteCommand, migrate
from contest.models import User
from contest.services import accounts


class Command(SiteCommand):
    help = "Print a new API token for an account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--create", action="store_true", help="create the account if need be")
        parser.add_argument("--admin", action="store_true", help="make it an admin of the site")
        parser.add_argument("--bot-of", metavar="OWNER", help="create it as that person's bot")
        parser.add_argument("--revoke", action="store_true", help="revoke all its tokens instead")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        migrate()
        with transaction.atomic():
            if options["create"] and not User.objects.filter(username__iexact=name).exists():
                owner = options["bot_of"] and accounts.named(options["bot_of"])
                accounts.create_bot(owner, name) if owner else accounts.create_user(name)
            user = accounts.named(name)
            if options["revoke"]:
                self.stderr.write(f"Tokens revoked: {user.tokens.all().delete()[0]}.")
                return
            if options["admin"]:
                accounts.set_rights(user, is_admin=True, is_host=user.is_host)
            key = accounts.create_token(user, "Made on the command line")
        self.stdout.write(key)
