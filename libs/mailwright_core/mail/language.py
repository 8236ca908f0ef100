"""Which language a text is in."""

from functools import cache

from lingua import Language, LanguageDetector, LanguageDetectorBuilder


def detect(text: str) -> tuple[str | None, float]:
    best = _detector().compute_language_confidence_values(text[:500])[0]
    return (best.language.iso_code_639_1.name.lower(), best.value) if best.value else (None, 0.0)


@cache
def _detector() -> LanguageDetector:
    return LanguageDetectorBuilder.from_languages(
        Language.ENGLISH, Language.GERMAN, Language.RUSSIAN, Language.UKRAINIAN, Language.HEBREW
    ).build()
