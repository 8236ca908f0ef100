"""Forms, and the profile that fills them."""

from mailwright.notify.telegram.feature import Feature
from mailwright.notify.telegram.features.forms import asking, cards, presses, profile

FEATURE = Feature(
    commands={"profile": profile.on_command},
    presses={"form_offer": presses.on_offer, "form": presses.on_form, "profile": profile.on_press},
    replies={"form": asking.on_card, "form_value": asking.on_value, "profile": profile.on_reply},
    views={
        "form": cards.form,
        "form_fields": asking.fields,
        "form_value": asking.value,
        "profile": profile.overview,
        "profile_value": profile.question,
    },
    buttons=presses.offer,
)
