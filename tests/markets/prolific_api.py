"""Prolific's API as its documents describe it, with its traps."""

import math
import re
import secrets
from datetime import UTC, datetime
from decimal import Decimal

TOKEN, WORKSPACE, PROJECT = "made-up-token", "a" * 24, "b" * 24
PAID_FOR = ("RESERVED", "ACTIVE", "AWAITING REVIEW", "APPROVED")
TRANSITIONS = {
    "PUBLISH": (["UNPUBLISHED"], "PUBLISHING"),
    "PAUSE": (["ACTIVE"], "PAUSED"),
    "START": (["PAUSED", "AWAITING REVIEW"], "ACTIVE"),
    "STOP": (["ACTIVE", "PAUSED"], "COMPLETED"),
}


class ApiError(Exception):
    pass


def check(holds, detail, status=400):
    if not holds:
        raise ApiError(status, detail)


def new_id():
    return secrets.token_hex(12)


def operation_of(method, path, body):
    name = f"{method} {re.sub('[0-9a-f]{24}', 'ID', path)}"
    return f"{name} {body['action']}" if "action" in body else name


class Api:
    def __init__(self, clock):
        self.clock, self.currency, self.funds, self.fee = clock, "USD", 1_000_000, 0.333
        self.studies, self.submissions, self.groups, self.batches = {}, {}, {}, {}
        self.payments, self.messages, self.knows_group_filter = [], [], True

    def with_fees(self, amount):
        """Rounded on the sum, with VAT on the fee."""
        return amount + round(amount * self.fee) + round(amount * self.fee * 0.2)

    def of(self, study, *states):
        found = self.submissions.values()
        return [s for s in found if s["study_id"] == study["id"] and s["status"] in states]

    def has_place(self, study):
        return len(self.of(study, *PAID_FOR)) < study["total_available_places"]

    def spent(self):
        rewards = [s["reward"] * len(self.of(s, "APPROVED")) for s in self.studies.values()]
        return sum(map(self.with_fees, rewards)) + sum(self.with_fees(p[1]) for p in self.payments)

    def tick(self):
        for study in self.studies.values():
            if study["status"] == "PUBLISHING":
                study["status"] = "ACTIVE"
            all_in = not self.has_place(study) and not self.of(study, "ACTIVE", "RESERVED")
            if study["status"] in ("ACTIVE", "AWAITING REVIEW") and all_in:
                waiting = self.of(study, "AWAITING REVIEW")
                study["status"] = "AWAITING REVIEW" if waiting else "COMPLETED"

    def now(self):
        return datetime.fromtimestamp(self.clock(), UTC).isoformat().replace("+00:00", "Z")

    def paged(self, rows, query):
        size = min(20, int(query.get("page_size", query.get("limit", 20))))
        start = int(query.get("offset", (int(query.get("page", 1)) - 1) * size))
        check(not start or start < len(rows), "Invalid page.", 404)
        more = {"href": "next" if start + size < len(rows) else None}
        links = {} if "study" in query else {"_links": {"next": more}}
        return {"results": rows[start : start + size], **links}

    def answer(self, method, path, query, body):
        self.tick()
        match method, path.strip("/").split("/"):
            case "GET", ["workspaces"]:
                return self.paged(
                    [{"id": f"{n:024}"} for n in range(1)] + [{"id": WORKSPACE}], query
                )
            case "GET", ["workspaces", workspace, "projects"]:
                return self.paged([{"id": PROJECT}] * (workspace == WORKSPACE), query)
            case "GET", ["workspaces", _, "balance"]:
                return {
                    "currency_code": self.currency,
                    "available_balance": self.funds - self.spent(),
                }
            case "GET", ["reward-recommendations"]:
                return [{"min_reward_per_hour": 800, "recommended_reward_per_hour": 1200}]
            case "POST", ["study-cost-calculator"]:
                return {
                    "total_cost": self.with_fees(body["reward"] * body["total_available_places"])
                }
            case "GET", ["projects", _, "studies"]:
                shown = ("id", "internal_name", "status")
                return self.paged([{k: s[k] for k in shown} for s in self.studies.values()], query)
            case "POST", ["participant-groups"]:
                self.groups[group := new_id()] = set()
                return {"id": group}
            case _, ["participant-groups", group, "participants"]:
                change = (
                    self.groups[group].update
                    if method == "POST"
                    else self.groups[group].difference_update
                )
                change(body["participant_ids"])
                return {}
            case "POST", ["studies"]:
                return self.create(body)
            case _, ["studies", study, *rest]:
                check(study in self.studies, "Not found.", 404)
                return self.on_study(method, self.studies[study], rest, body)
            case "GET", ["submissions"]:
                rows = [s for s in self.submissions.values() if s["study_id"] == query["study"]]
                shown = ("id", "status", "started_at", "completed_at", "return_requested")
                listed = [
                    {k: s[k] for k in shown} | {"participant_id": s["participant"]} for s in rows
                ]
                return self.paged(listed, query)
            case "POST", ["submissions", "bonus-payments"]:
                whom, units = body["csv_bonuses"].split(",")
                check(whom in self.submissions, ["They did not take part."])
                self.batches[batch := new_id()] = whom, int(Decimal(units) * 100)
                amount = self.batches[batch][1]
                return {"id": batch, "amount": amount, "total_amount": self.with_fees(amount)}
            case "POST", ["bulk-bonus-payments", batch, "pay"]:
                self.payments.append((*self.batches[batch], self.clock() + 300))
                return "The bonuses are being paid."
            case _, ["submissions", submission, *rest]:
                check(submission in self.submissions, "Not found.", 404)
                return self.on_submission(self.submissions[submission], rest, body)
        raise ApiError(404, "Not found.")

    def create(self, body):
        minutes = body["estimated_completion_time"]
        check(body["project"] == PROJECT and body["completion_codes"], {"project": ["Required."]})
        check(body["reward"] * 60 >= 800 * minutes, {"reward": ["Under the minimum."]})
        check(
            body["maximum_allowed_time"] >= 2 + 2 * minutes + 2 * math.sqrt(minutes), "Too short."
        )
        names = [found["filter_id"] for found in body["filters"]]
        check(
            self.knows_group_filter or "participant_group_blocklist" not in names, "No such filter."
        )
        study = body | {"id": new_id(), "status": "UNPUBLISHED"}
        self.studies[study["id"]] = study
        return study

    def on_study(self, method, study, rest, body):
        if rest == ["cost"]:
            rewards = study["reward"] * len(self.of(study, "APPROVED"))
            parts = {"rewards": rewards, "fees": round(rewards * self.fee)}
            parts["tax"] = self.with_fees(rewards) - sum(parts.values())
            return {
                "rewards": {k: {"amount": v, "currency": self.currency} for k, v in parts.items()}
            }
        if rest == ["transition"]:
            allowed, target = TRANSITIONS[body["action"]]
            check(study["status"] in allowed, f"The study is {study['status']}.")
            study["status"] = target
        elif method == "PATCH":
            check(body["total_available_places"] >= study["total_available_places"], "Only up.")
            if body["total_available_places"] > study["total_available_places"]:
                study["status"] = study["status"].replace("COMPLETED", "ACTIVE")
            study |= body
        elif method == "DELETE":
            check(study["status"] == "UNPUBLISHED", "Only drafts can be deleted.")
            del self.studies[study["id"]]
        return study

    def on_submission(self, submission, rest, body):
        if rest == ["request-return"]:
            self.messages.append(body["request_return_reasons"])
            submission["return_requested"] = self.now()
        elif rest == ["transition"]:
            target = {"APPROVE": "APPROVED", "REJECT": "REJECTED"}[body["action"]]
            check(submission["status"] in ("AWAITING REVIEW", target), "It is not awaiting review.")
            if target == "REJECTED":
                check(len(body["message"]) >= 100 and body["rejection_category"], "Say why.")
            submission["status"] = target
        shown = [p[1] for p in self.payments if p[0] == submission["id"] and p[2] <= self.clock()]
        return submission | {"bonus_payments": shown}

    def start(self, participant):
        """The link and submission of a participant who takes a place, if one is open to them."""
        self.tick()
        for study in self.studies.values():
            lists = {found["filter_id"]: found.get("selected_values") for found in study["filters"]}
            barred = set(lists.get("custom_blocklist", ()))
            barred = barred.union(
                *map(self.groups.get, lists.get("participant_group_blocklist", ()))
            )
            own = [s for s in self.submissions.values() if s["participant"] == participant]
            turns = sum(s["study_id"] == study["id"] for s in own)
            may = turns < study["submissions_config"]["max_submissions_per_participant"]
            if (
                study["status"] == "ACTIVE"
                and self.has_place(study)
                and may
                and participant not in barred
            ):
                made = {"id": new_id(), "participant": participant, "study_id": study["id"]}
                made |= {"status": "ACTIVE", "started_at": self.now(), "completed_at": None}
                self.submissions[made["id"]] = made = made | {"return_requested": None}
                values = {
                    "PROLIFIC_PID": participant,
                    "STUDY_ID": study["id"],
                    "SESSION_ID": made["id"],
                }
                link = re.sub(
                    r"\{\{%(\w+)%\}\}", lambda at, v=values: v[at[1]], study["external_study_url"]
                )
                return link, made
        return None, None

    def complete(self, submission, code="NOCODE"):
        submission |= {
            "status": "AWAITING REVIEW",
            "completed_at": self.now(),
            "entered_code": code,
        }
