import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import evalsite.acting


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("evalsite", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="System",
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
                ("provenance", models.JSONField()),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("failed", models.PositiveBigIntegerField(default=0)),
                (
                    "predicates",
                    models.JSONField(default=list, help_text="Of assertions; one spelling each"),
                ),
                (
                    "columns",
                    models.JSONField(
                        default=list, help_text="`dataset`, if used, and the metadata keys"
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
        migrations.CreateModel(
            name="Score",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("metric", models.TextField()),
                ("dataset", models.TextField(default="")),
                ("name", models.TextField()),
                ("value", models.FloatField()),
                ("count", models.PositiveIntegerField(default=0, help_text="Inputs, or subjects")),
                ("settings", models.TextField()),
                (
                    "basis",
                    models.TextField(default="", help_text="The same for the same references"),
                ),
                (
                    "details",
                    models.JSONField(help_text="A curve, examples, or each candidate's own value"),
                ),
                (
                    "system",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="scores",
                        to="generation.system",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Candidate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "topic",
                    models.BigIntegerField(
                        help_text="Indexed in place of text, which may be too long"
                    ),
                ),
                ("dataset", models.TextField()),
                ("subject", models.TextField()),
                ("predicate", models.TextField()),
                ("object", models.TextField(help_text="Empty for a failed candidate")),
                ("score", models.FloatField(null=True)),
                (
                    "position",
                    models.PositiveIntegerField(
                        help_text="From 0, among the outputs for its input"
                    ),
                ),
                ("metadata", models.JSONField(null=True)),
                (
                    "system",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="candidates",
                        to="generation.system",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="system",
            constraint=models.UniqueConstraint(
                condition=models.Q(("stage", "ready")), fields=("name",), name="system_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="score",
            constraint=models.UniqueConstraint(
                fields=("system", "dataset", "name"), name="score_once"
            ),
        ),
        migrations.AddIndex(
            model_name="candidate",
            index=models.Index(fields=["system", "topic"], name="candidate_topic"),
        ),
    ]
