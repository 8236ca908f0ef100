"""Measures the transcription of synthetic voice notes: `python -m benchmarks.voice`. It needs espeak-ng."""

import asyncio
import re
import resource
import time

from mailwright.assistant.voice.transcriber import Transcriber
from mailwright_core import settings
from mailwright_core.chat.translator import NotPossible
from tests.support.speech import recorded, spoken

# Model-written.
SENTENCES = {
    "en": ("Remind me tomorrow morning to call the bank.", "Tell her that Thursday works, but not before noon."),
    "de": ("Erinnere mich morgen früh an die Rechnung.", "Sag ihr, dass Donnerstag passt, aber erst am Nachmittag."),
    "ru": ("Напомни мне завтра утром позвонить в банк.", "Скажи ей, что четверг подходит, но только после обеда."),
    "uk": ("Нагадай мені завтра вранці подзвонити в банк.", "Скажи їй, що четвер підходить, але тільки після обіду."),
    "he": ("תזכיר לי מחר בבוקר להתקשר לבנק.", "תגיד לה שיום חמישי מתאים, אבל רק אחרי הצהריים."),
}


def word_errors(said, heard):
    """Count the words that have to be replaced, added or dropped."""
    row = list(range(len(heard) + 1))
    for word in said:
        above, row = row, [row[0] + 1]
        for at, other in enumerate(heard):
            row.append(min(above[at] + (word != other), above[at + 1] + 1, row[at] + 1))
    return row[-1]


async def main():
    transcriber = Transcriber(settings.model_folder(), settings.load(settings.home_folder()).voice_model)
    if transcriber.must_fetch():
        raise SystemExit("Fetch the model first, with `mailwright chat --voice FILE --dry-run`.")
    for language, sentences in SENTENCES.items():
        for sentence in sentences:
            note = recorded(spoken(sentence, "en-us" if language == "en" else language))
            began, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
            try:
                found = await transcriber.transcribe(note, language)
            except NotPossible as refusal:
                print(language, refusal.key)
                continue
            used = resource.getrusage(resource.RUSAGE_CHILDREN)
            said, heard = (re.findall(r"\w+", one.lower()) for one in (sentence, found.text))
            cpu = used.ru_utime + used.ru_stime - before.ru_utime - before.ru_stime
            print(f"{language}: {word_errors(said, heard)} of {len(said)} words wrong; {found}")
            print(f"    {time.monotonic() - began:.0f} s, {cpu:.0f} CPU s, at most {used.ru_maxrss >> 10} MB")


if __name__ == "__main__":
    asyncio.run(main())
