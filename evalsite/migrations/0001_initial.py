import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import evalsite.acting


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField()),
                ("unit", models.TextField(help_text="What its progress counts")),
                ("arguments", models.JSONField()),
                (
                    "fingerprint",
                    models.TextField(db_index=True, help_text="The same for the same request"),
                ),
                (
                    "queue",
                    models.TextField(
                        help_text="Empty when a command runs the job in its own process"
                    ),
                ),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                    ),
                ),
                ("error", models.TextField(default="")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("active_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "started_at",
                    models.DateTimeField(help_text="Since it was last resumed", null=True),
                ),
                (
                    "done_before",
                    models.PositiveBigIntegerField(default=0, help_text="At `started_at`"),
                ),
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
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("digest", models.TextField(unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "permissions": [("spend", "Can spend money on marketplaces")],
            },
        ),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("function", models.TextField(help_text="module:name")),
                ("arguments", models.JSONField()),
                ("last", models.BooleanField(help_text="It waits for the others")),
                (
                    "state",
                    models.TextField(
                        choices=[("waiting", "Waiting"), ("taken", "Taken"), ("done", "Done")],
                        default="waiting",
                    ),
                ),
                (
                    "attempt",
                    models.PositiveIntegerField(
                        default=0, help_text="Only the latest attempt may write"
                    ),
                ),
                (
                    "lapses",
                    models.PositiveIntegerField(
                        default=0, help_text="Lost leases since the last progress"
                    ),
                ),
                ("lease_until", models.DateTimeField(null=True)),
                ("done", models.PositiveBigIntegerField(default=0)),
                ("size", models.PositiveBigIntegerField()),
                ("result", models.JSONField(null=True)),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chunks",
                        to="evalsite.job",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["job", "state", "last", "done", "size"], name="chunk_sums")
                ],
            },
        ),
    ]
