from django.apps.registry import Apps
from django.core.management import call_command
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# Arrays of scores barely compress, and trying would take longer than computing them.
UNCOMPRESSED = {
    "contest_forecast": ["data"],
    "contest_crowd": ["summary", "skill"],
    "contest_questionscores": ["scores", "peers"],
    "contest_leaderboard": ["standings", "peer_totals"],
    "contest_scorecard": ["cards"],
}


def prepare(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    call_command("createcachetable", database=schema_editor.connection.alias, verbosity=0)
    if schema_editor.connection.vendor == "postgresql":
        for table, columns in UNCOMPRESSED.items():
            for column in columns:
                schema_editor.execute(f"ALTER TABLE {table} ALTER {column} SET STORAGE EXTERNAL")


class Migration(migrations.Migration):
    dependencies = [("contest", "0001_initial")]
    operations = [migrations.RunPython(prepare, migrations.RunPython.noop)]
