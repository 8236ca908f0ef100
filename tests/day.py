"""An invented day that uses as much of the product as it can, to leave a full database and a varied log."""

from mailwright.ingest import removal
from mailwright_core.store import chores, preferences, tones
from tests.letters import letter, read
from tests.waiting import eventually

GERMAN = "Guten Tag Frau Lind,\n\nkönnen Sie uns bitte den Grundriss des neuen Büros schicken?\n\nJonas Weber"


def live_a_day(desk, model):
    """Leaves the services running, with nothing due."""
    desk.receive("The rent for the office is 950 euros a month.", subject="Rent", sender="Peter <peter@example.com>")
    desk.send_from_own_client("Hello Anna,\n\nthe keys are at the desk.\n\nOlga", subject="Keys")
    desk.write(tones.put, desk.owner, "example.com", "formal")
    desk.write(removal.exclude, desk.owner, "doctor@example.com")
    desk.write(preferences.change, desk.owner, time_zone="Europe/Berlin", attachments="always")
    desk.connect()
    desk.start()
    desk.pair()
    desk.phone.sees("is indexed")
    for part in (_reply, _rework, _doubt, _delete, _file, _ask):
        part(desk, model)
        desk.settle()


def _reply(desk, model):
    model.write("Hello Anna,\n\nIt hangs in the hall.\n\nBest regards,\nOlga")
    desk.receive(subject="Floor plan")
    card = desk.phone.type("Hi Anna,\n\nIt hangs in the hall.\n\nCheers,\nOlga", to=desk.card("Floor plan"))
    desk.phone.user.say("/save hall", reply_to=card)
    desk.phone.tap(card, "Send")
    desk.phone.settled(card, "Sent")
    desk.mailbox.deliver(
        b"From: MAILER-DAEMON@example.org\r\nSubject: Undelivered Mail Returned to Sender\r\n"
        b"Content-Type: multipart/report; report-type=delivery-status; boundary=b\r\n\r\n"
        b"--b\r\n\r\nThe mailbox is full.\r\n"
        b"--b\r\nContent-Type: message/rfc822\r\n\r\n" + desk.smtp.received[0].raw + b"\r\n--b--\r\n"
    )
    desk.phone.sees("came back as undeliverable")


def _rework(desk, model):
    model.write("Guten Tag Herr Weber,\n\nich schicke Ihnen den Grundriss gern.\n\nOlga Lind")
    mail = read(letter(GERMAN, sender="Jonas Weber <jonas@example.net>", to=desk.address, subject="Grundriss"))
    mail.add_attachment("Raum 1: 20 m²\nRaum 2: 14 m²\n", filename="Räume.txt")
    desk.mailbox.deliver(mail.as_bytes())
    card = desk.phone.sees("ich schicke Ihnen", "Translate")
    desk.phone.tap(card, "Attachments")
    desk.phone.tap(card, "More…")
    model.write("I will gladly send you the floor plan.")
    desk.phone.tap(card, "Translate")
    desk.phone.sees("I will gladly")
    desk.drain()
    model.write("Guten Tag Herr Weber,\n\nder Grundriss folgt morgen.\n\nOlga Lind")
    desk.phone.user.say("kürzer", reply_to=desk.phone.prompted(card, "Rewrite"))
    desk.phone.user.send_file("plan.txt", b"two rooms", "text/plain", reply_to=desk.phone.sees("folgt morgen", "Send"))
    card = desk.phone.sees("📎 plan.txt", "Send")
    desk.phone.user.say("/pending")
    eventually(lambda: not card.buttons)


def _doubt(desk, model):
    model.write("Hello Bo,\n\nYes, let us have lunch.\n\nOlga")
    desk.receive("Shall we have lunch together?", sender="Bo Ek <bo@example.net>", subject="Lunch")
    desk.smtp.hang_up_at("dot")
    desk.phone.tap(desk.card("Lunch"), "Send")
    desk.phone.sees("may or may not", "Send again")


def _delete(desk, model):
    model.write("Hello Cy,\n\nYes, the room is free.\n\nOlga")
    raw = desk.receive("Is the large room free?", sender="Cy <cy@example.net>", subject="Room")
    card = desk.card("Room")
    desk.mailbox.expunge(read(raw)["Message-ID"].strip("<>"))
    eventually(lambda: not card.buttons)


def _file(desk, model):
    desk.write(chores.order, desk.stored()[0], "file", "chat", "Office")


def _ask(desk, model):
    model.answer({"found": True, "answer": "It is 950 euros a month.", "sources": [1]})
    desk.phone.user.say("/ask How much is the rent for the office?")
    desk.phone.sees("950 euros")
    desk.phone.user.say("/ask how much is the rent for the office")
    desk.phone.sees("Remembered from an earlier question")
