"""The names of languages, as people type them in a sheet's header, a .po file or assets.yaml."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from cartsmith.assets.ids import id_in_c
from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.sheet import column_name
from cartsmith.base.text.yamlfile import shown, suggest

# A language, then perhaps a script and a region, as in zh-Hans-CN.
_CODE = re.compile(r"([a-z]{2,3})(_[a-z]{4})?(_[a-z]{2}|_[0-9]{3})?")
_CODE_IN_BRACKETS = re.compile(r".+\(([a-z]{2}(?:[-_][A-Za-z]{2,4})?)\)")
# Only to tell a column of a language from one of notes. Any other name can be a language too.
# Most names of three letters are words, such as map or key.
_THREE_LETTERS = re.compile(
    r"eng|fr[ae]|deu|ger|spa|esp|ita|por|nld|dut|pol|swe|rus|ukr|jpn|jap|kor|zho|ch[inst]|fil|yue"
)
_NAMES = re.compile(
    r"english|french|francais|german|deutsch|spanish|espanol|italiano?|portuguese?|dutch|nederlands"
    r"|polish|polski|swedish|svenska|norwegian|danish|finnish|czech|hungarian|turkish|greek|catalan"
    r"|russian|ukrainian|japanese|chinese|korean|indonesian|vietnamese|esperanto"
)
_OWN_NAMES = ("日本語", "中文", "简体中文", "繁體中文", "한국어", "русский", "українська")


def language_name(typed: str) -> str:
    """As it is spelled in C: `PT-br` gives pt_BR, `French` french, and `French (fr)` fr."""
    bracketed = _CODE_IN_BRACKETS.fullmatch(typed.strip())
    name = column_name(bracketed[1] if bracketed else typed)
    if code := _CODE.fullmatch(name):
        language, script, region = code.groups("")
        return language + script.title() + region.upper()
    return id_in_c(name)


def is_code(name: str) -> bool:
    return bool(_CODE.fullmatch(name.lower()))


def is_known(name: str) -> bool:
    """`name` is from `language_name`."""
    is_named = any(map(_NAMES.fullmatch, name.split("_")))
    is_usual_code = bool(_THREE_LETTERS.fullmatch(name)) if len(name) == 3 else is_code(name)
    return is_usual_code or is_named or name in map(id_in_c, _OWN_NAMES)


def chosen(typed: Sequence[str] | None, found: Collection[str], file: Path, hint: str) -> list[str]:
    """The entry's `languages`, or by default all that were `found`. `hint` says how to add one."""
    for each in typed or ():
        if language_name(each) not in found:
            nearest = suggest(each, found)
            raise CartsmithError(
                f"'languages' has {shown(each)}, but the text is only in {', '.join(found)}",
                file=file,
                hint=f"did you mean '{nearest}'?" if nearest else hint,
            )
    return list(dict.fromkeys(map(language_name, typed) if typed else found))
