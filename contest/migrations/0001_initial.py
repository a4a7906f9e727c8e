import contest.models.contest
import django.core.serializers.json
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from decimal import Decimal
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Contest',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slug', models.SlugField(max_length=60, unique=True)),
                ('title', models.CharField(max_length=200)),
                ('description', models.TextField(blank=True, max_length=20000)),
                ('visibility', models.CharField(choices=[('private', 'Private'), ('unlisted', 'Unlisted'), ('public', 'Public')], default='private', max_length=10)),
                ('invite_code', models.CharField(blank=True, default=contest.models.contest.new_code, max_length=32)),
                ('time_zone', models.CharField(default='UTC', max_length=64)),
                ('blind', models.BooleanField(default=False)),
                ('reveal_time', models.DateTimeField(blank=True, null=True)),
                ('score', models.CharField(default='peer', max_length=10)),
                ('timing', models.CharField(default='average', max_length=10)),
                ('total', models.CharField(default='sum', max_length=10)),
                ('min_answers', models.PositiveIntegerField(default=1)),
                ('bots_are_peers', models.BooleanField(default=False)),
                ('prize_pool', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=14)),
                ('min_payout', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=14)),
                ('currency', models.CharField(blank=True, default='$', max_length=8)),
                ('is_demo', models.BooleanField(default=False)),
                ('is_ready', models.BooleanField(default=True)),
                ('revision', models.PositiveBigIntegerField(default=0)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Question',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=100)),
                ('title', models.CharField(max_length=500)),
                ('type_name', models.CharField(default='binary', max_length=20)),
                ('type_settings', models.JSONField(blank=True, default=dict)),
                ('unit', models.CharField(blank=True, max_length=40)),
                ('categories', models.JSONField(blank=True, default=list)),
                ('weight', models.FloatField(default=1)),
                ('is_draft', models.BooleanField(default=False)),
                ('published', models.DateTimeField(default=django.utils.timezone.now)),
                ('open_time', models.DateTimeField()),
                ('close_time', models.DateTimeField()),
                ('spot_time', models.DateTimeField(blank=True, null=True)),
                ('reveal_time', models.DateTimeField(blank=True, null=True)),
                ('due_time', models.DateTimeField(blank=True, null=True)),
                ('held_since', models.DateTimeField(blank=True, null=True)),
                ('last_forecast', models.BigIntegerField(blank=True, null=True)),
                ('resolution', models.CharField(blank=True, max_length=200)),
                ('resolved_time', models.DateTimeField(blank=True, null=True)),
                ('resolution_source', models.CharField(blank=True, max_length=500)),
                ('announce_time', models.DateTimeField(blank=True, db_index=True, null=True)),
                ('description', models.TextField(blank=True, max_length=50000)),
                ('resolution_criteria', models.TextField(blank=True, max_length=50000)),
                ('contest', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='contest.contest')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('username', models.CharField(max_length=60, unique=True, validators=[django.core.validators.RegexValidator("^\\w([\\w.' -]*[\\w.])?\\Z", "Use letters, digits, spaces and . ' _ - only. Your name is public, so no email address.")])),
                ('email', models.EmailField(blank=True, max_length=254)),
                ('is_active', models.BooleanField(default=True)),
                ('is_admin', models.BooleanField(default=False)),
                ('is_host', models.BooleanField(default=False, verbose_name='may create contests')),
                ('wants_mail', models.BooleanField(default=True)),
                ('date_joined', models.DateTimeField(default=django.utils.timezone.now)),
                ('owner', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='bots', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Analysis',
            fields=[
                ('contest', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='contest.contest')),
                ('digest', models.CharField(max_length=32)),
                ('leaderboard_digest', models.CharField(max_length=32)),
                ('skill_model', models.BinaryField()),
                ('skill_scores', models.BinaryField()),
                ('aggregate_cards', models.BinaryField()),
                ('standings', models.BinaryField()),
                ('ranges', models.BinaryField()),
                ('other_ranks', models.BinaryField()),
                ('facts', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Leaderboard',
            fields=[
                ('contest', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='contest.contest')),
                ('digest', models.CharField(max_length=32)),
                ('rule', models.JSONField(encoder=django.core.serializers.json.DjangoJSONEncoder)),
                ('counted', models.JSONField()),
                ('standings', models.BinaryField()),
                ('peer_totals', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Alias',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.SlugField(max_length=60, unique=True)),
                ('contest', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='aliases', to='contest.contest')),
            ],
        ),
        migrations.CreateModel(
            name='Bundle',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_named', models.BooleanField()),
                ('fingerprint', models.CharField(blank=True, max_length=32)),
                ('archive', models.BinaryField(default=b'')),
                ('contest', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='bundles', to='contest.contest')),
            ],
        ),
        migrations.CreateModel(
            name='Crowd',
            fields=[
                ('question', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='contest.question')),
                ('digest', models.CharField(max_length=32)),
                ('forecasters', models.PositiveIntegerField()),
                ('forecasts', models.PositiveIntegerField()),
                ('headline', models.CharField(blank=True, max_length=250)),
                ('summary', models.BinaryField()),
                ('skill', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='QuestionScores',
            fields=[
                ('question', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='contest.question')),
                ('digest', models.CharField(max_length=32)),
                ('resolution', models.CharField(max_length=200)),
                ('weight', models.FloatField()),
                ('is_ranged', models.BooleanField()),
                ('scores', models.BinaryField()),
                ('peers', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='SkillLine',
            fields=[
                ('question', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='contest.question')),
                ('digest', models.CharField(max_length=32)),
                ('skill', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Entrant',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('is_bot', models.BooleanField(default=False)),
                ('group', models.CharField(blank=True, max_length=200)),
                ('unranked', models.BooleanField(default=False)),
                ('disqualified', models.BooleanField(default=False)),
                ('is_active', models.BooleanField(default=True)),
                ('email', models.CharField(blank=True, max_length=320)),
                ('wants_mail', models.BooleanField(default=True)),
                ('claim_code', models.CharField(blank=True, max_length=32)),
                ('contest', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entrants', to='contest.contest')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='entries', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('amendment', 'Amendment'), ('clarification', 'Clarification'), ('question', 'Question'), ('resolution', 'Resolution'), ('entrant', 'Entrant'), ('import', 'Import'), ('release', 'Release'), ('settings', 'Settings')], max_length=20)),
                ('time', models.DateTimeField(default=django.utils.timezone.now)),
                ('text', models.TextField()),
                ('actor', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('contest', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='contest.contest')),
                ('entrant', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='contest.entrant')),
                ('question', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='events', to='contest.question')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Forecast',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('time', models.BigIntegerField()),
                ('data', models.BinaryField()),
                ('percentiles', models.JSONField(null=True)),
                ('entrant', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='forecasts', to='contest.entrant')),
                ('question', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='forecasts', to='contest.question')),
            ],
        ),
        migrations.CreateModel(
            name='Comment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_private', models.BooleanField(default=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('text', models.TextField(max_length=150000)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comments', to=settings.AUTH_USER_MODEL)),
                ('question', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comments', to='contest.question')),
                ('forecast', models.ForeignKey(null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='contest.forecast')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('upload', 'Upload'), ('proposal', 'Proposal'), ('bundle', 'Bundle'), ('release', 'Release'), ('mail', 'Mail'), ('scores', 'Scores'), ('leaderboard', 'Leaderboard'), ('analysis', 'Analysis'), ('crowd', 'Crowd')], max_length=20)),
                ('target', models.BigIntegerField()),
                ('wanted_version', models.BigIntegerField(default=1)),
                ('stored_version', models.BigIntegerField(default=0)),
                ('stale_since', models.FloatField(null=True)),
                ('due_at', models.FloatField(default=0)),
                ('state', models.CharField(choices=[('idle', 'Idle'), ('queued', 'Queued'), ('running', 'Running')], default='idle', max_length=10)),
                ('attempts', models.PositiveIntegerField(default=0)),
                ('error', models.TextField(blank=True)),
                ('contest', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='contest.contest')),
            ],
        ),
        migrations.CreateModel(
            name='Mail',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('account', 'Account'), ('receipt', 'Receipt'), ('reminder', 'Reminder'), ('resolved', 'Resolved'), ('results', 'Results')], max_length=10)),
                ('key', models.CharField(max_length=100, unique=True)),
                ('details', models.JSONField(default=dict)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('due_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, null=True)),
                ('attempts', models.PositiveIntegerField(default=0)),
                ('error', models.TextField(blank=True)),
                ('contest', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='contest.contest')),
                ('entrant', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='contest.entrant')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Member',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_organiser', models.BooleanField(default=False)),
                ('contest', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='members', to='contest.contest')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Proposal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('verdicts', models.JSONField()),
                ('moves', models.JSONField(null=True)),
                ('is_confirmed', models.BooleanField(default=False)),
                ('contest', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='proposals', to='contest.contest')),
            ],
        ),
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('note', models.TextField(blank=True, max_length=2000)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('is_ready', models.BooleanField(default=False)),
                ('leaderboard_digest', models.CharField(blank=True, max_length=32)),
                ('rule', models.CharField(blank=True, max_length=200)),
                ('score', models.CharField(blank=True, max_length=10)),
                ('currency', models.CharField(blank=True, max_length=8)),
                ('questions', models.JSONField(default=list)),
                ('rows', models.JSONField(default=list)),
                ('archive', models.BinaryField(default=b'')),
                ('contest', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='releases', to='contest.contest')),
            ],
            options={
                'ordering': ['-number'],
            },
        ),
        migrations.CreateModel(
            name='Scorecard',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('batch', models.BigIntegerField()),
                ('digest', models.CharField(max_length=32)),
                ('cards', models.BinaryField()),
                ('contest', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='contest.contest')),
            ],
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.CharField(blank=True, max_length=60)),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('state', models.CharField(choices=[('receiving', 'Receiving'), ('reading', 'Reading'), ('preview', 'Preview'), ('importing', 'Importing'), ('imported', 'Imported'), ('removed', 'Removed')], default='receiving', max_length=10)),
                ('percent_done', models.PositiveSmallIntegerField(default=0)),
                ('options', models.JSONField(default=dict)),
                ('preview', models.JSONField(default=dict)),
                ('contest', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='contest.contest')),
                ('uploader', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.AddField(
            model_name='entrant',
            name='upload',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='entrants', to='contest.upload'),
        ),
        migrations.CreateModel(
            name='UploadChunk',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('data', models.BinaryField()),
                ('upload', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='chunks', to='contest.upload')),
            ],
        ),
        migrations.AddConstraint(
            model_name='user',
            constraint=models.UniqueConstraint(django.db.models.functions.text.Lower('username'), name='one_user_per_name', violation_error_message='That name is taken.'),
        ),
        migrations.AddConstraint(
            model_name='bundle',
            constraint=models.UniqueConstraint(fields=('contest', 'is_named'), name='one_bundle'),
        ),
        migrations.AddConstraint(
            model_name='question',
            constraint=models.UniqueConstraint(fields=('contest', 'key'), name='one_question_per_key'),
        ),
        migrations.AddConstraint(
            model_name='question',
            constraint=models.CheckConstraint(condition=models.Q(('close_time__gt', models.F('open_time'))), name='opens_first'),
        ),
        migrations.AddIndex(
            model_name='forecast',
            index=models.Index(fields=['entrant', 'question'], name='own_forecasts'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(condition=models.Q(('stale_since__isnull', False)), fields=['stale_since'], name='stale_jobs'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(condition=models.Q(('stale_since__isnull', False)), fields=['contest'], name='stale_jobs_by_contest'),
        ),
        migrations.AddConstraint(
            model_name='job',
            constraint=models.UniqueConstraint(fields=('kind', 'target'), name='one_job_each'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(fields=('contest', 'user'), name='one_membership'),
        ),
        migrations.AddConstraint(
            model_name='release',
            constraint=models.UniqueConstraint(fields=('contest', 'number'), name='one_release_per_number'),
        ),
        migrations.AddConstraint(
            model_name='scorecard',
            constraint=models.UniqueConstraint(fields=('contest', 'batch'), name='one_scorecard'),
        ),
        migrations.AddIndex(
            model_name='entrant',
            index=models.Index(condition=models.Q(('is_bot', True), ('unranked', True), ('disqualified', True), ('is_active', False), _connector='OR'), fields=['contest'], name='exceptional_entrants'),
        ),
        migrations.AddIndex(
            model_name='entrant',
            index=models.Index(fields=['email'], name='entrants_by_email'),
        ),
        migrations.AddConstraint(
            model_name='entrant',
            constraint=models.UniqueConstraint(fields=('user', 'contest'), name='one_entry_per_account'),
        ),
        migrations.AddConstraint(
            model_name='entrant',
            constraint=models.UniqueConstraint(condition=models.Q(('is_active', True)), fields=('contest', 'name'), name='one_entry_per_name'),
        ),
    ]
