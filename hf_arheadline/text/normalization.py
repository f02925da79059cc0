"""The rules that live inside `tokenizer.json`: what text becomes before it is split, and after."""

from tokenizers import Regex, decoders, normalizers

from ..writing.arabic import BEFORE_MAQSURA, LOOK_ALIKES, MARKS, PERSIAN_YEH

WORD_START = "▁"
FOLDS = {"[أإآٱ]": "ا", "ة": "ه", "ى": "ي"}

# A word's final Persian yeh comes last, since the rest of the word says whether it is ى or ي.
_ARABIC_LETTERS = {
    rf"{PERSIAN_YEH}\B": "ي",
    **{f"[{others}]": letter for letter, others in LOOK_ALIKES.items() if letter != "ي"},
    rf"{BEFORE_MAQSURA}\K.": "ى",
    f"[{LOOK_ALIKES['ي']}]": "ي",
}

# A word has the same tokens inside quotes as outside them, so that it can be copied in or out.
_ARABIC = "[ء-ي]"
_HIDDEN_WORD_START = (
    r'(?<=[«“"(\[])(?=[\p{L}\p{Nd}])'  # «الهلال
    rf"|(?<=[:،؛؟!»)]|\.\.)(?={_ARABIC})"  # عاجل:الهلال
    rf"|(?<={_ARABIC})(?=\p{{Nd}})"  # بـ20
)

# Straight quotes look alike: the one that opens has an odd number of them after it.
_EVEN_QUOTES = r'(?:[^"]*"[^"]*")*[^"]*\z'
_QUOTE_OR_NUMBER = rf'(?=[«“(\p{{Nd}}]|"[^"]*"{_EVEN_QUOTES})'
_SPACING = [
    (r"\A +| +\z|\x{fffd}", ""),
    (r"(?<=[«“(\[]) +| +(?=[»”)\]:،؛؟?!%٪]|[.,](?!\p{Nd}))", ""),
    (rf'(?<=") +(?=[^"]*"{_EVEN_QUOTES})', ""),
    (rf'"[^"]*?\K +(?="{_EVEN_QUOTES})', ""),
    (rf"(?<= و) {_QUOTE_OR_NUMBER}", ""),  # و20
    (rf"(?:\A| )و?(?:ب|ل|ك|ال|بال|لل)\K ?{_QUOTE_OR_NUMBER}", "ـ"),  # بـ20 and لـ«الهلال»
]


def build_normalizer(fold_spelling: bool = False) -> normalizers.Normalizer:
    """Do what `normalize` does, and fold spelling if asked. No rule crosses a space."""
    folds = _ARABIC_LETTERS | (FOLDS if fold_spelling else {})
    return normalizers.Sequence(
        [
            normalizers.NFKC(),
            normalizers.Replace(PERSIAN_YEH + "\u0654", "ئ"),
            normalizers.Replace(Regex(MARKS), ""),
            normalizers.NFC(),  # a mark may have stood between two characters that compose
            *(normalizers.Replace(Regex(letters), folded) for letters, folded in folds.items()),
            normalizers.Replace(Regex(_HIDDEN_WORD_START), " "),
        ]
    )


def build_decoder() -> decoders.Decoder:
    """Join pieces, then space the punctuation as an Arabic newspaper does."""
    return decoders.Sequence(
        [
            decoders.ByteFallback(),
            decoders.Fuse(),
            decoders.Replace(WORD_START, " "),
            *(decoders.Replace(Regex(pattern), text) for pattern, text in _SPACING),
        ]
    )
