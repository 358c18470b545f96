"""Random keys and values at the edges of Delta Spark's parsers."""

from collections.abc import Callable, Sequence
from random import Random

from tests.interop.differential import vocabulary

SPACES = [
    "  ",
    "\t",
    "\n",
    "\r",
    "\x0b",
    "\x0c",
    "\x1c",
    "\x00",
    "\x7f",
    "\xa0",
    "\u2003",
    "\u3000",
]
UNITS = ["week", "day", "hour", "minute", "second", "millisecond", "microsecond"]
ODD_UNITS = ["month", "year", "nanosecond", "sec", "d", "wee\u212a", "dayss", "mi", ""]
NUMBERS = ["0", "1", "2", "3", "7", "8", "30", "31", "168", "720", "007"]
HUGE_NUMBERS = [
    *("2147483647", "2147483648", "306783378", "306783379", "106751991", "106751992", "178956971"),
    *("9223372036854775807", "9223372036854775808", "9223372036854", "9223372036855"),
    *("2562047788", "2562047789", "153722867281", "213503983", "99999999999999999999"),
]
ODD_NUMBERS = [
    *("1.5", ".5", "1.", ".", "0.000001", "0.0000009", "1.123456789", "1.1234567891", "1e3", ""),
    *("٣", "３", "१२", "𝟑", "²", "Ⅲ", "1_000", "1,000", "0x10", "1L", "'1'"),
]
IDENTIFIERS = ["a", "id", "Col_1", "_x", "`a b`", "`a``b`", "`a.b`", "`é`"]
ODD_IDENTIFIERS = [
    *("select", "from", "table", "null", "true", "join", "left", "on", "union", "minus", "anti"),
    *("1a", "1", "1e", "1e3", "1e3x", "1d", "1L", "1bd", "1f", "1s", "1y", "1_", "12ab3", "0x1"),
    *("é", "表", "a表", "𝐚", "a\u0301", "٣", "a٣", "a-b", "a - b", "a-1", "-a", "a$", "@a", "a#"),
    *("``", "`a", "a`", "`a`b", "'a'", '"a"', "*", "a[0]", "(a)", "a b", "a;", "a:b", "", "${a}"),
    *("identifier", "identifier('a')", "IDENTIFIER('a.b')", "r'a'", "x'1'", "a://b", "a\\b"),
]
FILLERS = [" ", " ", "/* c */", "/**/", "/* /* n */ */", "-- c\n", "--", "/*", "/*+ h */", *SPACES]
JSON_VALUES = [
    *('"v"', '"v"', '""', '"\\u00e9"', '"\\ud800"', '"\\x"', '"\t"', "1", "-0", "01", "1.5e999"),
    *("true", "null", "NaN", "[]", '["v"]', "{}", '{"a":"b"}', "'v'", "v", "", "1" * 30),
]
WHOLE_JSON = [
    "",
    " ",
    "null",
    "nullx",
    "null x",
    "[]",
    "1",
    '"s"',
    '""',
    "{",
    "true",
    '[["a","b"]]',
]
# Letters that Java's case mapping turns into ASCII, or only seems to.
LOOKALIKES = {"k": "\u212a", "i": "\u0130\u0131", "s": "\u017f", "a": "\u212b\u0430", "e": "É"}
WORDS = {
    "appendOnly": ["true", "false", "yes", "1", ""],
    "autoOptimize": ["true", "false", "auto"],
    "autoOptimize.autoCompact": ["true", "false", "auto", "legacy"],
    "checkpointPolicy": ["classic", "v2", "v1"],
    "columnMapping.mode": ["none", "id", "name"],
    "feature.rowTracking": ["supported", "enabled"],
    "ignoreProtocolDefaults": ["true", "false"],
    "isolationLevel": ["Serializable", "WriteSerializable", "SnapshotIsolation"],
    "universalFormat.enabledFormats": [
        *("iceberg", "hudi", "hudi,iceberg", "iceberg,", ",iceberg", ",", ",,", "hudi,hudi"),
        *("hudi, iceberg", "hudi,,iceberg", "iceberg,,"),
    ],
}


def _mostly(rng: Random, usual: Sequence[str], odd: Sequence[str], chance: float = 0.15) -> str:
    return rng.choice(odd if rng.random() < chance else usual)


def _padded(rng: Random, text: str) -> str:
    return (
        _mostly(rng, [""], [" ", *SPACES], 0.07) + text + _mostly(rng, [""], [" ", *SPACES], 0.07)
    )


def _number(rng: Random) -> str:
    sign = _mostly(rng, [""], ["+", "-", "-", "- ", "+ ", "--", "+-", "\u2212"])
    return sign + _mostly(rng, NUMBERS, HUGE_NUMBERS + ODD_NUMBERS, 0.35)


def _interval(rng: Random) -> str:
    words = _mostly(rng, ["", "interval"], ["interval interval", "intervals"], 0.04).split()
    for _ in range(rng.choice([0, 1, 1, 1, 1, 1, 2, 2, 3])):
        number = _number(rng)
        unit = "second" if "." in number and rng.random() < 0.7 else _mostly(rng, UNITS, ODD_UNITS)
        words += [number, unit + rng.choice(["", "s"])]
    text = "".join(word + _mostly(rng, " ", ["", *SPACES], 0.1) for word in words)
    return vocabulary.recase(rng, text.removesuffix(" "))


def _column_list(rng: Random) -> str:
    def part() -> str:
        before, after = (_mostly(rng, [""], FILLERS, 0.08) for _ in range(2))
        return before + _mostly(rng, IDENTIFIERS, ODD_IDENTIFIERS, 0.3) + after

    def path() -> str:
        return ".".join(part() for _ in range(rng.choice([1, 1, 2])))

    listed = ",".join(path() for _ in range(rng.choice([1, 1, 2, 3])))
    return listed + _mostly(rng, [""], [",", ";", " junk", ")", ".", " ; b", " 'x", " /* x"], 0.1)


def _parquet_version(rng: Random) -> str:
    if rng.random() < 0.4:
        suffixes = [
            "-",
            "-rc.1",
            "-99999999999",
            "-a.3000000000",
            "+",
            "+b",
            "+\n",
            "\n",
            ".0",
            "x",
        ]
        return rng.choice(["1.0.0", "1.0.1"]) + "".join(rng.sample(suffixes, rng.randint(1, 2)))
    parts = [_mostly(rng, "12", ["0", "3", "v2", "02", "+1", "٢", ""], 0.2)]
    parts += [
        _mostly(rng, ["0", "12", "1"], ["", "x", "-1", "00", "٣", "99999999999"])
        for _ in range(rng.choice([0, 1, 2, 2, 2, 3]))
    ]
    return ".".join(parts) + _mostly(rng, [""], ["-SNAPSHOT", "+b", ".", "x"], 0.1)


def _json_map(rng: Random) -> str:
    if rng.random() < 0.2:
        return rng.choice(WHOLE_JSON)
    keys = [_mostly(rng, ['"k"', '"l"', '"}"'], ["k", "1"], 0.05) for _ in range(rng.randint(0, 2))]
    members = ",".join(f"{key}:{rng.choice(JSON_VALUES)}" for key in keys)
    return "{" + members + _mostly(rng, ["}"], [",}", "} junk", "}}", "}{", '} "', "]"], 0.3)


def _odd_case(rng: Random, text: str) -> str:
    text = vocabulary.recase(rng, text, 0.3)
    places = [index for index, letter in enumerate(text) if letter.lower() in LOOKALIKES]
    if not places or rng.random() > 0.15:
        return text
    at = rng.choice(places)
    return text[:at] + rng.choice(LOOKALIKES[text[at].lower()]) + text[at + 1 :]


SYNTAXES: list[tuple[list[str], Callable[[Random], str]]] = [
    (["logRetentionDuration", "deletedFileRetentionDuration"], _interval),
    (["checkpointRetentionDuration", "setTransactionRetentionDuration"], _interval),
    (["checkpointInterval", "dataSkippingNumIndexedCols", "minWriterVersion"], _number),
    (["inCommitTimestampEnablementVersion", "requireCheckpointProtectionBeforeVersion"], _number),
    (["dataSkippingStatsColumns"], _column_list),
    (["dataSkippingStatsColumns"], _column_list),
    (["parquet.format.version"], _parquet_version),
    (["coordinatedCommits.tableConf-preview"], _json_map),
]


def setting(rng: Random) -> tuple[str, str]:
    """A key without its prefix, and a value."""
    if rng.random() < 0.2:
        name, words = rng.choice(list(WORDS.items()))
        return name, _padded(rng, _odd_case(rng, rng.choice(words)))
    names, syntax = rng.choice(SYNTAXES)
    return rng.choice(names), _padded(rng, syntax(rng))


def key(rng: Random) -> str:
    tail = rng.choice(["Ünï", "ΟΔΟΣ", "ΣΑΣ.Σ", "İstanbul", "ǅ", "ẞ", "𐐀", "Ⴀ", "Ꭰ", "Mixed"])
    name = rng.choice(
        [
            *(rng.choice(list(table)) for table in (vocabulary.POTENT, vocabulary.MILD)),
            f"feature.{vocabulary.feature(rng)}",
            rng.choice(["feature.", "constraints.", "universalFormat.config.", ""]) + tail,
        ]
    )
    return _padded(rng, _odd_case(rng, _mostly(rng, ["delta."], ["", vocabulary.DEFAULTS]) + name))
