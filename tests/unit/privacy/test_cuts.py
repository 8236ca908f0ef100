import pytest

from mailwright_core.privacy import cuts

UNITS = ["4111 1111 1111 1111", "GB29 NWBK 6016 1331 9268 19", "+49 (171) 234-5678", "passport number:\n\n533380006"]


@pytest.mark.parametrize("unit", UNITS)
def test_no_cut_goes_through_a_number_or_parts_it_from_its_label(unit):
    text = f"see {unit} now"
    for cut in range(5, 4 + len(unit)):
        assert cuts.widened(text, 0, cut) == f"see {unit}"
        assert cuts.widened(text, cut, len(text)) == f"{unit} now"
        assert cuts.shortened(text, cut) == "see "


def test_only_a_label_is_joined_to_the_number_below_it():
    sentences = ["Passport number:", "533380006", "It costs 12.", "14 people come."]
    assert cuts.rejoined(sentences) == ["Passport number: 533380006", "It costs 12.", "14 people come."]
