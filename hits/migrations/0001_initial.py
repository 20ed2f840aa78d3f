import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import evalsite.acting
import hits.models.ratings
import hits.models.studies


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("evalsite", "0001_initial"),
        ("generation", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                (
                    "index",
                    models.PositiveIntegerField(help_text="Its place in the study file, from 0"),
                ),
                (
                    "key",
                    models.TextField(
                        default=hits.models.studies.new_token,
                        help_text="The secret in its link",
                        unique=True,
                    ),
                ),
                ("asked", models.JSONField(help_text="The question, frozen at creation")),
                ("sampling", models.JSONField(help_text="A hits.summaries.Summary")),
                ("size", models.PositiveIntegerField(help_text="Items")),
                (
                    "checks",
                    models.PositiveIntegerField(
                        default=0, help_text="Check items, which `size` leaves out"
                    ),
                ),
                ("quiz", models.JSONField(default=list, help_text="Of hits.known.Known")),
                (
                    "pilots",
                    models.JSONField(
                        default=list, help_text="Its sample and size before each extension"
                    ),
                ),
                (
                    "next_turn",
                    models.PositiveBigIntegerField(help_text="Past the last turn of its items"),
                ),
                ("revision", models.PositiveIntegerField(default=0, help_text="See `revise`")),
            ],
            options={
                "ordering": ["index"],
            },
        ),
        migrations.CreateModel(
            name="Bonus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("bonus", "Extra"),
                            ("top-up", "Top Up"),
                            ("pay for a session that was left", "Work"),
                        ]
                    ),
                ),
                ("key", models.TextField(default=hits.models.studies.new_token, unique=True)),
                ("amount", models.PositiveBigIntegerField()),
                ("reason", models.TextField()),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("planned", "Planned"),
                            ("attempted", "Attempted"),
                            ("paid", "Paid"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="planned",
                    ),
                ),
                ("remote_id", models.TextField(default="", help_text="Prolific's batch")),
                (
                    "alike_before",
                    models.PositiveIntegerField(default=0, help_text="Bonuses of the same amount"),
                ),
                ("error", models.TextField(default="")),
            ],
        ),
        migrations.CreateModel(
            name="Rater",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "origin",
                    models.TextField(
                        choices=[
                            ("self-declared", "Self Declared"),
                            ("invited", "Invited"),
                            ("marketplace", "Marketplace"),
                            ("simulated", "Simulated"),
                        ]
                    ),
                ),
                (
                    "outside_id",
                    models.TextField(
                        default="", help_text="From `?rater=`, an invitation or a market"
                    ),
                ),
                ("token", models.TextField(default=hits.models.studies.new_token, unique=True)),
                (
                    "pseudonym",
                    models.TextField(default=hits.models.ratings.new_pseudonym, unique=True),
                ),
                ("consented_at", models.DateTimeField(null=True)),
                (
                    "source",
                    models.TextField(
                        default="", help_text="At an open link, a stub of their address"
                    ),
                ),
                ("excluded", models.TextField(default="", help_text="The reason")),
            ],
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "number",
                    models.PositiveIntegerField(
                        help_text="Its name in exports, unique in the study"
                    ),
                ),
                ("text", models.TextField()),
                (
                    "parts",
                    models.JSONField(help_text="For kinds that show labelled parts", null=True),
                ),
                (
                    "turn",
                    models.PositiveBigIntegerField(help_text="Its place in the queue for dealing"),
                ),
                (
                    "wanted",
                    models.PositiveSmallIntegerField(
                        help_text="N; fewer if it stops early; 0 for a check"
                    ),
                ),
                (
                    "expected",
                    models.TextField(db_default="", help_text="For a check item, the right side"),
                ),
                (
                    "rated",
                    models.PositiveSmallIntegerField(db_default=0, help_text="Counted ratings"),
                ),
                (
                    "held",
                    models.PositiveSmallIntegerField(
                        db_default=0, help_text="Open pages that show it"
                    ),
                ),
                ("withdrawn", models.BooleanField(db_default=False)),
                (
                    "batch",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="items",
                        to="hits.batch",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Pick",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("group", models.TextField(help_text="Its value in the batch's `by` column")),
                (
                    "input",
                    models.BigIntegerField(
                        help_text="The same for candidates that answer the same input"
                    ),
                ),
                (
                    "rank",
                    models.PositiveIntegerField(help_text="From 1, within its subject or input"),
                ),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="picks",
                        to="hits.batch",
                    ),
                ),
                (
                    "candidate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="generation.candidate",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="picks",
                        to="hits.item",
                    ),
                ),
                (
                    "system",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="generation.system",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.TextField(
                        default=hits.models.studies.new_token,
                        help_text="Our mark on it there",
                        unique=True,
                    ),
                ),
                ("remote_id", models.TextField(default="")),
                (
                    "items",
                    models.JSONField(help_text="A HIT's item ids. Empty where we deal the pages"),
                ),
                ("places", models.PositiveIntegerField(help_text="Reserved in the ledger")),
                (
                    "offered",
                    models.PositiveIntegerField(
                        default=0, help_text="Places that the service confirmed"
                    ),
                ),
                ("reward", models.PositiveBigIntegerField(help_text="For one place")),
                (
                    "price",
                    models.PositiveBigIntegerField(help_text="For all places, fees included"),
                ),
                (
                    "attempted_at",
                    models.DateTimeField(help_text="The latest try at publishing", null=True),
                ),
                (
                    "withheld_at",
                    models.DateTimeField(help_text="Since when we keep newcomers out", null=True),
                ),
                (
                    "retired",
                    models.BooleanField(default=False, help_text="It shows a withdrawn item"),
                ),
                ("ended", models.BooleanField(default=False, help_text="No more work can come")),
                ("deleted", models.BooleanField(default=False)),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="postings",
                        to="hits.batch",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="QuizTry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("answers", models.JSONField()),
                ("passed", models.BooleanField()),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="hits.batch",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="quiz_tries",
                        to="hits.rater",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "number",
                    models.PositiveIntegerField(
                        help_text="From 1, among this rater's pages of the batch"
                    ),
                ),
                ("items", models.JSONField(help_text="Item ids, in the order shown")),
                (
                    "last_turn",
                    models.PositiveBigIntegerField(
                        help_text="How far down the queue the rater has got"
                    ),
                ),
                ("answered_before", models.PositiveIntegerField()),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("open", "Open"),
                            ("lapsed", "Lapsed"),
                            ("submitted", "Submitted"),
                        ],
                        default="open",
                    ),
                ),
                ("dealt_at", models.FloatField(help_text="Seconds since 1970")),
                ("seconds", models.FloatField(help_text="From dealing to submission", null=True)),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="assignments",
                        to="hits.batch",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="assignments",
                        to="hits.rater",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("answer", models.TextField()),
                (
                    "place",
                    models.PositiveSmallIntegerField(
                        help_text="1 to N, if it is counted", null=True
                    ),
                ),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="ratings",
                        to="hits.assignment",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="ratings",
                        to="hits.item",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="ratings",
                        to="hits.rater",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                (
                    "stage",
                    models.TextField(
                        choices=[
                            ("building", "Building"),
                            ("ready", "Ready"),
                            ("discarded", "Discarded"),
                        ],
                        default="building",
                    ),
                ),
                ("written_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("assertion", "assertion"),
                            ("premise", "premise"),
                            ("text", "text"),
                        ]
                    ),
                ),
                (
                    "settings",
                    models.JSONField(help_text="The study file, with its defaults filled in"),
                ),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("draft", "Draft"),
                            ("live", "Live"),
                            ("paused", "Paused"),
                            ("closed", "Closed"),
                        ],
                        default="draft",
                    ),
                ),
                ("simulated", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("budget", models.PositiveBigIntegerField(help_text="In cents", null=True)),
                (
                    "endpoint",
                    models.TextField(default="", help_text="The marketplace where it was launched"),
                ),
                (
                    "remote",
                    models.JSONField(default=dict, help_text="What its channel has set up there"),
                ),
                (
                    "frozen",
                    models.BooleanField(
                        default=False, help_text="Restored, and not yet reconciled"
                    ),
                ),
                ("problems", models.JSONField(default=list, help_text="Of the latest sync")),
                (
                    "lacking",
                    models.PositiveBigIntegerField(
                        default=0, help_text="Cents wanted past the budget"
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="evalsite.job",
                    ),
                ),
                ("managers", models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL)),
                (
                    "owner",
                    models.ForeignKey(
                        default=evalsite.acting.user_id,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("viewers", models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="rater",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="raters",
                to="hits.study",
            ),
        ),
        migrations.CreateModel(
            name="LedgerLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("committed", models.PositiveBigIntegerField()),
                ("spent", models.PositiveBigIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "bonus",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="line",
                        to="hits.bonus",
                    ),
                ),
                (
                    "posting",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="line",
                        to="hits.posting",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="ledger",
                        to="hits.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("who", models.TextField()),
                ("what", models.TextField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="events",
                        to="hits.study",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="batch",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="batches",
                to="hits.study",
            ),
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("remote_id", models.TextField()),
                (
                    "token",
                    models.TextField(
                        default=hits.models.studies.new_token,
                        help_text="In a session's link",
                        unique=True,
                    ),
                ),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("working", "Working"),
                            ("submitted", "Submitted"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("returned", "Returned"),
                            ("timed out", "Timed Out"),
                        ],
                        help_text="As the service has it",
                    ),
                ),
                (
                    "finished",
                    models.BooleanField(
                        default=False, help_text="We hold all that was asked of it"
                    ),
                ),
                (
                    "ran_out",
                    models.BooleanField(
                        default=False, help_text="A session that found too little work"
                    ),
                ),
                ("held", models.TextField(default="", help_text="Why it waits for a person")),
                (
                    "decision",
                    models.TextField(
                        choices=[
                            ("approve", "Approve"),
                            ("reject", "Reject"),
                            ("return", "Return"),
                        ],
                        default="",
                    ),
                ),
                ("reason", models.TextField(default="", help_text="For the rater")),
                (
                    "ground",
                    models.TextField(default="", help_text="Prolific's category of a rejection"),
                ),
                ("seconds", models.FloatField(null=True)),
                (
                    "unread",
                    models.TextField(default="", help_text="A malformed answer, as it came"),
                ),
                (
                    "posting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="submissions",
                        to="hits.posting",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="submissions",
                        to="hits.rater",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="bonus",
            name="submission",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="bonuses",
                to="hits.submission",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="submission",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="assignments",
                to="hits.submission",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(
                    (
                        "wanted__gt",
                        django.db.models.expressions.CombinedExpression(
                            models.F("rated"), "+", models.F("held")
                        ),
                    ),
                    ("withdrawn", False),
                ),
                fields=["batch", "turn"],
                name="item_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("wanted", 0)), fields=["batch"], name="item_checks"
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("batch", "number"), name="item_number"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.CheckConstraint(
                condition=models.Q(("rated__lte", models.F("wanted"))), name="item_counts_n"
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.CheckConstraint(
                condition=models.Q(("held__lte", models.F("wanted"))), name="item_dealt_to_n"
            ),
        ),
        migrations.AddConstraint(
            model_name="quiztry",
            constraint=models.UniqueConstraint(
                fields=("rater", "batch", "number"), name="quiz_try"
            ),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(
                condition=models.Q(("answer", "")), fields=["item"], name="rating_reported"
            ),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(fields=("item", "rater"), name="rating_once"),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(fields=("item", "place"), name="rating_place"),
        ),
        migrations.AddConstraint(
            model_name="study",
            constraint=models.UniqueConstraint(
                condition=models.Q(("stage", "ready")), fields=("name",), name="study_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="rater",
            constraint=models.UniqueConstraint(
                condition=models.Q(("outside_id", ""), _negated=True),
                fields=("study", "outside_id"),
                name="rater_outside_id",
            ),
        ),
        migrations.AddConstraint(
            model_name="ledgerline",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("bonus__isnull", False), ("posting", None)),
                    models.Q(("bonus", None), ("posting__isnull", False)),
                    _connector="OR",
                ),
                name="line_has_one_cause",
            ),
        ),
        migrations.AddConstraint(
            model_name="batch",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="batch_name"),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(
                fields=("posting", "remote_id", "rater"), name="submitted_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                fields=("rater", "batch", "number"), name="assignment_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "open")),
                fields=("batch", "rater"),
                name="assignment_one_open",
            ),
        ),
    ]
