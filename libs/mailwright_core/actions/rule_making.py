"""Actions that propose a rule, put it in force and take it back. No rule holds before the owner's tap."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

from pydantic import Field, model_validator

from mailwright_core.actions.base import Action, ChatContext, Id
from mailwright_core.bus import emit
from mailwright_core.chat import labels
from mailwright_core.chat.labels import shorten
from mailwright_core.chat.translator import NotPossible
from mailwright_core.contracts import FeedbackGiven, RuleRequested
from mailwright_core.inbox.judgement import Priority
from mailwright_core.learning import rule_words, rules
from mailwright_core.learning.rules import Rule, TopicCondition
from mailwright_core.mail import topics
from mailwright_core.mail.message import Address, is_address
from mailwright_core.messages import contacts, recipients
from mailwright_core.questions import people_named
from mailwright_core.workflows import memory, rule_senders

_MAX_CHOICES = 5
_LONGEST = 100


class ProposeRule(Action, name="propose_rule", effect="local", means="rule"):
    """Propose a rule for mail from a sender, about a topic, or both. The owner sees it tried out, and confirms it."""

    kind: Literal["file", "forward", "priority", "show", "no_learning"] = Field(
        description="File it; prepare a forward; give it a priority; always tell the owner; learn nothing from it."
    )
    value: str = Field("", description="The folder; the person to forward to; or P1 (urgent) to P4 (ignore).")
    who: str = Field("", description="The sender as the owner gave it: a name, a role, an address or a domain.")
    about: str = Field("", description='The kind of mail or its topic, in a few words: "invoices", "money".')
    message: str | None = None
    """The card in view. It is kept only if its sender is meant."""

    @model_validator(mode="before")
    @classmethod
    def _without_needless_card(cls, given: Any) -> Any:
        is_needless = isinstance(given, dict) and not _means_card(*(str(given.get(k, "")) for k in ("who", "about")))
        return given | {"message": None} if is_needless else given

    def label(self, context: ChatContext) -> str:
        who, about = self._conditions(context)
        effect, value = self._effect(self.value.strip())
        if effect == "priority" and value not in (rules.SHOW, *get_args(Priority)):
            value = ""
        rule = Rule("", context.owner.id, who or ("" if about else "…"), effect, value, "proposed", about)
        return context.words("offer.propose_rule", rule=memory.of_rule(rule, context.words))

    def run(self, context: ChatContext) -> str:
        if max(map(len, (self.who, self.about, self.value))) > _LONGEST:
            raise NotPossible("proposal.too_long", count=_LONGEST)
        who, about = self._conditions(context)
        if not (who or about):
            raise NotPossible("proposal.which_mail")
        effect, value = self._effect(self._value(context))
        rule = rules.add(context.tx, context.owner.id, self._sender(context, who), effect, value, "proposed", about)
        emit(context.tx, RuleRequested(owner=rule.owner, rule=rule.id))
        context.undone_by(WithdrawRule(rule=rule.id))
        return context.words("proposal.trying")

    def _conditions(self, context: ChatContext) -> tuple[str, TopicCondition | None]:
        """Return the sender, who may still be a name or a role, and the topic."""
        who, about = rule_words.bare(self.who), rule_words.bare(self.about)
        if _means_card(self.who, self.about):
            message = context.message(self.message) if self.message else None
            if not (who := topics.sender_of(message.mail) if message and not message.own else ""):
                return "", None
        elif not who and topics.is_address_or_domain(about):
            who, about = about, ""
        terms = rule_words.alternatives(about)
        return who, TopicCondition(text=about, terms=terms) if terms else None

    def _effect(self, value: str) -> tuple[rules.Effect, str]:
        if self.kind == "show":
            return "priority", rules.SHOW
        return self.kind, "" if self.kind == "no_learning" else value

    def _value(self, context: ChatContext) -> str:
        value = " ".join(self.value.split())
        match self.kind:
            case "file" if not (value.strip("/") and value.isprintable()):
                raise NotPossible("proposal.which_folder")
            case "priority" if (value := f"P{value.upper().removeprefix('P')}") not in get_args(Priority):
                for one in get_args(Priority):
                    context.offer(self.model_copy(update={"value": one}), context.words(f"priority.{one}"))
                raise NotPossible("proposal.which_priority")
            case "forward":
                return self._recipient(context, rule_words.bare(value))
        return value

    def _recipient(self, context: ChatContext, name: str) -> str:
        known = contacts.of_owner(context.tx, context.owner)
        found = recipients.read(name, known, lambda one: people_named.bearers(one, known))
        if isinstance(found, recipients.UnclearRecipient) and found.text:
            self._offer_each(context, "value", found.candidates)
            key = "assistant.which_person" if found.candidates else "understood.which_person"
            raise NotPossible(key, name=shorten(found.text, 80))
        if isinstance(found, recipients.UnclearRecipient) or len(found) > 1:
            raise NotPossible("proposal.which_recipient")
        return found[0].address

    def _sender(self, context: ChatContext, who: str) -> str:
        """Return an address or a domain, or the words themselves if they fit nobody. In doubt, the owner is asked."""
        if "@" in who and not is_address(who):
            raise NotPossible("understood.which_person", name=shorten(who, 80))
        if not who or topics.is_address_or_domain(who):
            return who
        named = rule_senders.by_name(context.tx, context.owner, who)
        if len(named) == 1:
            return named[0].address
        if found := named or rule_senders.by_role(context.tx, context.owner, who):
            self._offer_each(context, "who", found)
            raise NotPossible("proposal.which_sender", name=shorten(who, 80))
        return who

    def _offer_each(self, context: ChatContext, field: str, people: Sequence[Address]) -> None:
        for one in people[:_MAX_CHOICES]:
            context.offer(self.model_copy(update={field: one.address}), labels.people([one]))


class AcceptRule(Action, name="accept", effect="local"):
    """Put a rule in force that Mailwright has proposed."""

    needs_tap = True

    rule: Id

    def run(self, context: ChatContext) -> str:
        if (rule := rules.get(context.tx, context.owner.id, self.rule)).state == "proposed":
            rules.decide(context.tx, rule, "active")
            emit(context.tx, FeedbackGiven(owner=rule.owner, kind="rules"))
            context.undone_by(WithdrawRule(rule=rule.id))
        return context.show("proposal", rule.id, in_place=True)


class DeclineRule(Action, name="decline", effect="local"):
    """Turn down a rule that Mailwright has proposed."""

    rule: Id

    def run(self, context: ChatContext) -> str:
        if (rule := rules.get(context.tx, context.owner.id, self.rule)).state == "proposed":
            rules.decide(context.tx, rule, "declined")
        return context.show("proposal", rule.id, in_place=True)


class WithdrawRule(Action, name="withdraw_rule", effect="local"):
    """Take back a rule, or its proposal. Mail that it has filed stays where it is."""

    rule: str

    def run(self, context: ChatContext) -> str:
        rule = next((one for one in rules.every(context.tx, context.owner.id) if one.id == self.rule), None)
        if rule is None:
            return ""
        rules.decide(context.tx, rule, "declined")
        if rule.state == "active":
            emit(context.tx, FeedbackGiven(owner=rule.owner, kind="rules"))
        return context.words("undone.rule", rule=memory.of_rule(rule, context.words))


def _means_card(who: str, about: str) -> bool:
    return rule_words.points(who) or not (rule_words.bare(who) or rule_words.bare(about))
