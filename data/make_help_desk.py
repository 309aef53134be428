"""Writes help_desk.csv: synthetic tickets to a made-up internet provider, each with the fix that closed it."""

from pathlib import Path

import numpy as np
import pandas as pd

TICKETS = 480
TOWN = (52.0, 5.0)  # Its centre, in degrees.
DAMAGED_STREET = (52.025, 5.05)

# For each fix: the equipment that it tends to involve, the complaints that lead to it, and some telling details.
FIXES = {
    "restart the router": (
        ["router"],
        ["the internet keeps dropping", "no connection on any device", "pages load very slowly", "we are offline"],
        ["the router light is orange", "the router feels hot", "it comes back for a few minutes at a time"],
    ),
    "repair the street cable": (
        ["router", "landline", "TV box"],
        ["no connection on any device", "we are offline", "internet and phone are both dead", "the line is down"],
        ["the neighbours have the same problem", "they are digging up the road", "the router light is red"],
    ),
    "send a wifi extender": (
        ["laptop", "mobile", "tablet"],
        ["the wifi is weak upstairs", "video calls freeze in the back room", "no signal in the garden"],
        ["it is fine next to the router", "the house has thick walls", "a cable works without trouble"],
    ),
    "reset the password": (
        ["laptop", "mobile"],
        ["I cannot log in to my account", "I am locked out of my email", "the app says my password is wrong"],
        ["the reset link never arrives", "I tried too many times", "I have a new phone"],
    ),
    "refund the charge": (
        [],
        ["I was charged twice", "my bill is higher than agreed", "there is a fee that I do not recognise"],
        ["the money has left my bank", "I cancelled that extra last month", "the discount is missing"],
    ),
    "update the bank details": (
        [],
        ["my payment was declined", "I got a reminder about an unpaid bill", "the direct debit did not go through"],
        ["my card has expired", "I moved to another bank", "there is enough money in the account"],
    ),
    "replace the TV box": (
        ["TV box", "remote"],
        ["the TV picture freezes", "the TV box will not start", "recordings have disappeared", "the screen is black"],
        ["it makes a clicking noise", "it shows error E42", "unplugging it did not help"],
    ),
    "pair the remote": (
        ["remote", "TV box"],
        ["the remote does nothing", "I cannot change channel", "the volume buttons do not work", "the screen is black"],
        ["the batteries are new", "the buttons on the box still work", "we have a new television"],
    ),
}
EQUIPMENT = ["router", "TV box", "remote", "landline", "laptop", "mobile", "tablet"]
OPENINGS = ["", "", "Hello, ", "Hi, ", "Good morning, ", "Since yesterday ", "Since the weekend ", "Once again "]
CLOSINGS = ["", "", "Can you help?", "Please call me back.", "I work from home.", "Thanks.", "What should I do?"]
VAGUE = ["nothing works as it should", "I have a problem with my service", "something is wrong again"]


def sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def ticket(random: np.random.Generator) -> dict[str, object]:
    fix = str(random.choice(list(FIXES)))
    usual, complaints, details = FIXES[fix]
    complaint = random.choice(VAGUE if random.random() < 0.12 else complaints)
    parts = [sentence(random.choice(OPENINGS) + complaint)]
    if random.random() < 0.7:
        parts.append(sentence(random.choice(details)))
    parts.append(random.choice(CLOSINGS))
    equipment = [each for each in EQUIPMENT if random.random() < (0.7 if each in usual else 0.12)]
    is_in_street = fix == "repair the street cable" and random.random() < 0.8
    centre, spread = (DAMAGED_STREET, 0.004) if is_in_street else (TOWN, 0.022)
    return {
        "message": " ".join(parts).strip(),
        "equipment": ", ".join(equipment or ["mobile"]),
        "latitude": round(random.normal(centre[0], spread), 4),
        "longitude": round(random.normal(centre[1], 1.6 * spread), 4),
        "fix": fix,
    }


if __name__ == "__main__":
    random = np.random.default_rng(0)
    tickets = pd.DataFrame([ticket(random) for _ in range(TICKETS)])
    tickets.insert(0, "ticket", [f"T-{1001 + at}" for at in range(TICKETS)])
    tickets.to_csv(Path(__file__).with_name("help_desk.csv"), index=False, lineterminator="\n")
