"""Text in the characters that T5 can read and write."""

import re

from anyascii import anyascii

# T5's vocabulary lacks these. Without "<", no text of a user's can be one of its special tokens.
_UNSPELLABLE = re.compile(r"[<{}~^`\\\s\x00-\x1f\x7f]+")


def spell(text: str) -> str:
    """Transliterate, so that T5 can copy any name; `splice` puts the original spelling back."""
    return _UNSPELLABLE.sub(" ", anyascii(text)).strip()
