"""The score in everyday words."""

from collections.abc import Sequence

from cogkiosk.i18n.words import Words, msg
from cogkiosk.kit.everyday import SPEED, Everyday, Meaning
from cogkiosk.kit.scores import Estimate


def sentence(matched: Estimate, warnings: Sequence[str], t: Words) -> str:
    return t.plural(
        "You matched about {n} symbol in 90 seconds",
        "You matched about {n} symbols in 90 seconds",
        round(matched.value or 0),
    )


def meaning(t: Words) -> Meaning:
    return Meaning(
        t(
            "This is how quickly you look something up and act on it, as when you find your "
            "platform on a departure board. Only right answers count."
        ),
        t("Age, sleep, practice and eyesight can all play a part. So can knowing the number keys."),
        t("It cannot tell whether anything is wrong, or how clever you are."),
    )


EVERYDAY = Everyday(
    sentence=sentence,
    meaning=meaning,
    unit=msg("symbols"),
    decimals=0,
    scale=(0, 100),
    direction=SPEED,
)
