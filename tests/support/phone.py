"""A user's side of the chat, with the waiting that a test needs."""

from tests.support.waiting import eventually


class Phone:
    def __init__(self, user):
        self.user = user

    def showing(self, text):
        return [message for message in self.user.messages if text in message.text]

    def sees(self, text, button=None, seconds=30):
        """Wait for the latest message with this text and, if given, this button."""
        __tracebackhide__ = True
        try:
            found = eventually(lambda: [m for m in self.showing(text) if not button or button in m.buttons], seconds)
        except AssertionError:
            raise AssertionError(f"no {text!r} with {button!r} in {self.user.messages}") from None
        return found[-1]

    def file(self, telegram, seconds=90):
        """The bytes of the first file that the bot sends."""
        sent = eventually(lambda: [message for message in self.user.messages if message.document], seconds)
        return telegram.files.contents[sent[0].document["file_id"]]

    def tap(self, message, label):
        """Returns the bot's answer to the press."""
        return self.tap_data(message, eventually(lambda: message.buttons.get(label)))

    def tap_data(self, message, data):
        press = self.user.press_data(message, data)
        eventually(lambda: press.answer is not None)
        return press.answer

    def details(self, card):
        """Tap Details, and return all the text that this brings."""
        before = len(self.user.messages)
        self.tap(card, "Details")
        return eventually(lambda: [one.text for one in self.user.messages[before:] if "Why: " in one.text])[0]

    def prompted(self, message, label):
        """Tap a button that asks for text, and return the prompt."""
        before = len(self.user.messages)
        self.user.press_data(message, eventually(lambda: message.buttons.get(label)))
        return eventually(lambda: [one for one in self.user.messages[before:] if one.force_reply])[0]

    def type(self, text, to):
        """Answer a prompt, or a card's Edit, with text. Returns the card that shows it.

        On a card with no Edit the assistant reads the text, which must then plainly be words for the sender.
        """
        to = self.prompted(to, "Edit") if to and "Edit" in to.buttons else to
        before = len(self.user.messages)
        self.user.say(text, reply_to=to)
        shown = text if to and not to.force_reply else ""  # The assistant may open an outline first.
        return eventually(
            lambda: [one for one in self.user.messages[before:] if "Reject" in one.buttons and shown in one.text]
        )[-1]

    def settled(self, message, text):
        """Wait until the message says this, and has lost its buttons."""
        __tracebackhide__ = True
        try:
            eventually(lambda: text in message.text and not message.buttons)
        except AssertionError:
            raise AssertionError(f"{message} never settled as {text!r}") from None
