"""Forms, and the profile that fills them."""

from mailwright.notify.telegram.feature import Feature

FEATURE = Feature()
