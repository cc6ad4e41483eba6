"""What a column's name says that it holds."""

import re
from collections.abc import Sequence

from acquisition.files.roles.phases import MARK

TIME = re.compile(
    r"time|zeit|temps|tiempo|시간|时间|^x[_ -]?(value|axis)|^(sec(ond)?|milli|micro)s?$|^tout$",
    re.IGNORECASE,
)
"""Only a help, for a poor clock: a time is known by its even rise, whatever it is called."""
INDEX = re.compile(
    r"(index|idx|n|no|nr|num(ber)?|#|id|row|count(er)?|sequence|"
    r"samples?([ _]?(no|number|#|index))?|unnamed.*)\.?",
    re.IGNORECASE,
)
_CURRENT_WORD = r"strom|courant|corri?ente|전류|[电電]流|(?<![^\W_])ток"
CURRENT = re.compile(
    rf"^i([ _-]?(s?l?[ _-]?{MARK}s?))?($|[\W_])|curr|{_CURRENT_WORD}", re.IGNORECASE
)
PLAIN = re.compile(
    rf"(curr(ent)?|{_CURRENT_WORD}|amps?|motor|stator|phase|line|load|ch(annel)?|ai|相|"
    rf"(?<![a-z])(?=[a-z])i?s?l?({MARK}s?)?(?![a-z])|[\W_\d])*+",
    re.IGNORECASE,
)
"""A whole name that says no more than "the motor's current", and which phase or input it is. Any
further word may name another machine."""
PHASE_CURRENT = re.compile(r"(i|current)[ _-]?(s?[abcuvwrst]|[abc]s|l[123])", re.IGNORECASE)
"""A whole name that says nothing more, as Ia_raw does. I1 may be only an instrument's input."""
FOREIGN = re.compile(
    r"temp(?!o)|speed|rpm|torque|label|class|fault|status|vib|accel|power|freq|batch|run\b|trial|"
    r"flag|date|year|angle|theta|position|flux",
    re.IGNORECASE,
)
"""Neither a current nor a voltage, unless the name says that too."""
FOREIGN_UNIT = re.compile(
    r"rpm|rad(/s)?|deg|°.?|n[ .·*]?m|g|m{1,2}(/s.*)?|[km]?(w|wh|va|var|hz|pa)|bar|%|wb|db|k",
)
"""In the spelling of `units`. One that is not known, such as "counts", says nothing."""
SPEED = re.compile(r"speed|rpm|drehzahl|vitesse|velocidad|속도|转速", re.IGNORECASE)
NOT_THE_SHAFTS = re.compile(
    r"(?<![a-z])(ref|set|target|cmd|command|demand|soll|sync|rated|nom|elec|freq|err|slip|fan)",
    re.IGNORECASE,
)
"""In a speed's unit, but no measurement of the shaft's speed."""
VOLTAGE_WORD = re.compile(
    r"voltage|^volts?[\W_]*[a-z0-9]{1,2}$|spannung|(?<![a-z])tens(i[oó]n|[aã]o)|전압|[电電][压壓圧]|напряж",
    re.IGNORECASE,
)
"""A bare "Volt" is not among them: that is how an oscilloscope heads whatever it measured."""
VOLTAGES_PART = re.compile(r"(.*/)?([uv]_?abc|voltages?)", re.IGNORECASE)
"""The name of a whole array, group or sheet."""

_VOLTAGE_SYMBOL = re.compile(
    rf"^[uv]([ _-]?(s?l?{MARK}(-?(n|s|l?{MARK}))?|n|dc|bus|rms))?($|[\W_])|"
    r"[ _./](?-i:[UV])([abc]{1,2}n?|l[123])($|[\W_])",
    re.IGNORECASE,
)


def says_voltage(name: str, others: Sequence[str]) -> bool:
    """As Va, U_L1 or "Voltage 2" do. But U1 beside V1 or W1 is one of the motor's terminals."""
    if CURRENT.search(name):
        return False
    if VOLTAGE_WORD.search(name):
        return True
    return bool(_VOLTAGE_SYMBOL.search(name)) and not _is_terminal(name, others)


def _is_terminal(name: str, others: Sequence[str]) -> bool:
    name = name.lower()
    siblings = {letter + name[1:] for letter in "uvw"} - {name}
    return any(other.lower() in siblings for other in others)
