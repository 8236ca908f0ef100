import re
from datetime import UTC, date, datetime, timedelta

import pytest

from mailwright.cli.demo_mailbox import build
from mailwright.compose.brief import Brief, ContextMail, Related
from mailwright.compose.outline import outline
from mailwright.triage.judge.judge import Judge
from mailwright.triage.judge.sample import Sample
from mailwright.triage.relation import SenderRelation
from mailwright.triage.sorting import sort
from mailwright_core.mail.parse import parse
from mailwright_core.text import gaps

MONDAY = datetime(2031, 3, 3, 10, 30, tzinfo=UTC)


def by_key(raws):
    return {mail.message_id.partition("@")[0]: mail for mail in map(parse, raws)}


def history(folder):
    return by_key(path.read_bytes() for path in folder.glob("*/*.eml"))


def verdicts(folder, now):
    demo = build(folder, now)
    written_to = {one.address for path in folder.glob("Sent/*.eml") for one in parse(path.read_bytes()).to}

    def verdict(mail):
        is_known = mail.sender.address in written_to
        standing = SenderRelation(now, frozenset([demo.address]), demo.name, known_sender=is_known)
        return sort(mail, standing, Judge().read(Sample.of(mail, standing)))

    return {key: (mail, verdict(mail)) for key, mail in by_key(demo.arriving).items()}


def test_history_is_filed_by_author_with_each_file_as_old_as_its_mail(tmp_path):
    demo = build(tmp_path, MONDAY)
    assert len(history(tmp_path)) == 15
    for path in tmp_path.glob("*/*.eml"):
        mail = parse(path.read_bytes())
        assert path.parent.name == ("Sent" if mail.sender.address == demo.address else "Inbox")
        assert path.stat().st_mtime == mail.date.timestamp()
        assert MONDAY - timedelta(days=90) < mail.date < MONDAY


def test_people_in_five_languages_need_a_reply_and_machines_do_not(tmp_path):
    judged = verdicts(tmp_path, MONDAY).values()
    assert [mail.language for mail, verdict in judged if verdict.needs_reply] == ["en", "en", "de", "ru", "uk", "he"]
    assert [verdict.reason for _, verdict in judged if not verdict.needs_reply] == ["newsletter", "auto-reply"]


def test_deadlines_are_counted_in_working_days_from_now(tmp_path):
    assert {key: verdict.deadline for key, (_, verdict) in verdicts(tmp_path, MONDAY).items() if verdict.deadline} == {
        "cafe-order": date(2031, 3, 4),
        "tax-office": date(2031, 3, 17),
        "workshop-date": date(2031, 3, 7),
        "gallery-catalogue": date(2031, 3, 6),
    }


@pytest.mark.parametrize("day", range(25, 32))
def test_deadlines_lie_ahead_on_any_weekday_and_across_new_year(tmp_path, day):
    now = datetime(2031, 12, day, 23, 59, tzinfo=UTC)
    ahead = [(each.deadline - now.date()).days for _, each in verdicts(tmp_path, now).values() if each.deadline]
    assert len(ahead) == 4
    assert all(0 < days <= 14 for days in ahead)


def test_the_question_answered_before_is_offered_that_answer(tmp_path):
    demo = build(tmp_path, MONDAY)
    old, mail = history(tmp_path), by_key(demo.arriving)["dishwasher-again"]
    answer = ContextMail("2", old["dishwasher-answer"], own=True)
    related = Related(ContextMail("1", old["dishwasher"], own=False), "", None, 0.4, answer)
    made = outline(Brief(mail, "en", demo.name, "", [], [related], [answer.mail], [], MONDAY.date()), "casual")
    assert made.offers[0].text.startswith("Yes to both.")
    assert gaps.find(made.wording.body) == list(made.offers[0].gaps)


def test_a_reply_names_its_whole_thread(tmp_path):
    mail = by_key(build(tmp_path, MONDAY).arriving)["cafe-order"]
    assert mail.references == (history(tmp_path)["cafe"].message_id, history(tmp_path)["cafe-quote"].message_id)


def test_every_address_is_at_a_domain_reserved_for_examples(tmp_path):
    raws = [*build(tmp_path, MONDAY).arriving, *(path.read_bytes() for path in tmp_path.glob("*/*.eml"))]
    domains = {".".join(domain.split(".")[-2:]) for raw in raws for domain in re.findall(r"@([\w.]*\w)", raw.decode())}
    assert domains == {"example.com", "example.net", "example.org"}
