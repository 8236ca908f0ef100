"""A mail's links."""

from mailwright.notify.telegram.feature import Feature

FEATURE = Feature()
