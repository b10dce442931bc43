"""Lines such as devices show. Words and numbers are drawn at random, so the reader cannot learn to guess them."""
import functools
import pathlib
import random
import string
from typing import Callable

from glyphs import ALPHABET

DICTIONARIES = {"american-english-small": 70, "swedish": 17, "ngerman": 4, "french": 4, "spanish": 3}
COMMON_WORDS = """the to of and in on off is for no not yes ok up set menu back next exit start stop run mode time date
temp humidity pressure speed level volume battery power voltage current status error ready test hello world display
settings config info select enter press key value min max auto manual reset save load file card total amount cancel
wait please connect network signal channel input output sensor alarm clock light fan motor version update item line
text font size left right open close print home main system data code user help low high count freq gain all new
USB LCD OLED LED WiFi IP ID PIN SD CPU RAM GPS RX TX PWM ADC DC AC FM I2C SPI RGB CO2 SSID MHz Jan Feb Mar Apr May Jun
Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun I a it if by at or this with you""".split()
UNITS = """V mV A mA W kW Wh mAh % % % °C °C °F ° C F Hz kHz MHz s ms h m cm mm km/h kg g dB dBm hPa rpm ppm
µF Ω k""".split()
JOINTS = [" "] * 30 + [": ", ": ", ":", ":", ". ", ", ", "! ", "? ", "=", " = ", "-", "/", ".", "_", "... ", "  ", "  ",
                       "'s ", " - "]
CASES: list[Callable[[str], str]] = [str.upper, str.upper, str.capitalize, str.capitalize, str, str, str]
CURRENCIES = "€ € € € € $ $ £ £ ¥ EUR SEK USD GBP kr".split()


@functools.cache
def dictionary(name: str) -> list[str]:
    text = pathlib.Path("/usr/share/dict", name).read_text("latin-1" if name == "swedish" else "utf-8")
    words = [word for word in text.split() if len(word) <= 11 and "'" not in word and set(word) <= set(ALPHABET)]
    return [word for word in words if name.startswith("american") or not word.isascii() or "j" in word]


def word(rng: random.Random) -> str:
    if rng.random() < 0.35:
        return rng.choice(COMMON_WORDS)
    words = dictionary(rng.choices(list(DICTIONARIES), list(DICTIONARIES.values()))[0])
    return min(rng.choices(words, k=rng.randint(1, 3)), key=len)


def digits(rng: random.Random, least: int, most: int) -> str:
    return "".join(rng.choices("0001123456789", k=rng.randint(least, most)))


def number(rng: random.Random) -> str:
    whole = rng.choice(["-", "+"] + [""] * 18) + digits(rng, 1, rng.choice([1, 2, 3, 5]))
    pair = functools.partial(digits, rng, 2, 2)
    space = rng.choice(["", " "])
    kind = rng.random()
    if kind < 0.25:
        amount = whole + rng.choice([""] * 8 + [rng.choice(" ,.") + digits(rng, 3, 3)]) + rng.choice(",,.") + pair()
        return space.join([amount, rng.choice(CURRENCIES)][::rng.choice([1, 1, -1])])
    if kind < 0.6:
        return whole + rng.choice(["", "." + digits(rng, 1, 3)]) + space + rng.choice(UNITS)
    if kind < 0.75:
        return rng.choice(":::/-.").join(pair() for _ in range(rng.randint(2, 3)))
    if kind < 0.78:
        return ".".join(digits(rng, 1, 3) for _ in range(4))
    return whole + rng.choice(["", "", rng.choice("..,/x") + digits(rng, 1, 3)])


def jumble(rng: random.Random) -> str:
    if rng.random() < 0.15:
        return rng.choice("*****#-=.>") * rng.randint(1, 6)
    if rng.random() < 0.15:
        start = rng.randrange(33, 120)
        return "".join(map(chr, range(start, min(127, start + rng.randint(5, 16)))))
    characters = rng.choice([ALPHABET[1:], ALPHABET[1:95], ALPHABET[1:95], string.ascii_letters, string.ascii_uppercase,
                             string.ascii_uppercase + string.digits, "0123456789ABCDEF"])
    return "".join(rng.choices(characters, k=rng.randint(1, 6)))


def line(rng: random.Random, length: int) -> str:
    """At most `length` characters."""
    case = rng.choice(CASES)
    numeric = rng.choice([0, 0.1, 0.4, 0.4, 0.9])
    text = rng.choice([">", "> ", "*", "- ", "1.", "<"] + [""] * 70)
    while len(text) < length:
        if rng.random() < 0.06:
            token = jumble(rng)
        elif rng.random() < numeric:
            token = number(rng)
        else:
            token = case(word(rng)) if text or case is not str else word(rng).capitalize()
            token = token[:rng.randint(1, 4)] if rng.random() < 0.08 else token
        if rng.random() < 0.03:
            token = word(rng).capitalize() + word(rng).capitalize()
        if rng.random() < 0.04:
            token = token.join(rng.choice(["()", "()", "[]", "[]", "<>", '""']))
        if len(text) > 2 and len(text + token) > length:
            break
        text += token + rng.choice(JOINTS)
    return "".join(character for character in text[:length] if character in ALPHABET).strip()
