"""Numbers written in words."""

from ..words import fold, word_set


def _values(rows: dict[float, str]) -> dict[str, float]:
    return {word: value for value, words in rows.items() for word in fold(words).split()}


_UNITS = dict(enumerate(["ثلاث", "أربع", "خمس", "ست", "سبع", "ثمان", "تسع"], start=3))

CARDINALS = _values(
    {1: "واحد واحدة", 2: "اثنان اثنين اثنتان اثنتين", 10: "عشر عشرة", 20: "عشرون عشرين"}
    | {
        value: f"{stem} {stem}ة {stem}ي {stem}ية" if value == 8 else f"{stem} {stem}ة"
        for value, stem in _UNITS.items()
    }
    | {10 * value: f"{stem}ون {stem}ين" for value, stem in _UNITS.items()}
    | {100: "مئة مائة", 200: "مئتان مئتين مئتا مئتي مائتان مائتين مائتا مائتي"}
    | {100 * value: f"{stem}مئة {stem}مائة" for value, stem in _UNITS.items()}
)
# Alone, these mean "one of" or nothing. Before «عشر» or «وعشرون» they are digits.
BEFORE_TENS = _values({1: "أحد إحدى حادي حادية", 2: "اثنا اثني اثنتا اثنتي"})
ORDINALS = _values(
    {
        1: "أول أولى",
        2: "ثاني ثانية ثان ثنائية",
        3: "ثالث ثالثة ثالثا ثلاثية هاتريك",
        4: "رابع رابعة رابعا رباعية",
        5: "خامس خامسة خامسا خماسية",
        6: "سادس سادسة سداسية",
        7: "سابع سابعة",
        8: "ثامن ثامنة",
        9: "تاسع تاسعة",
        10: "عاشر عاشرة",
    }
)
SCALES = _values(
    {
        1e3: "ألف ألفا آلاف ألوف",
        1e6: "مليون مليونا ملايين",
        1e9: "مليار مليارا مليارات بليون بليونا بلايين",
        1e12: "تريليون تريليونات ترليون",
    }
)
DUAL_SCALES = _values(
    {1e3: "ألفان ألفين ألفي", 1e6: "مليونان مليونين مليوني", 1e9: "ملياران مليارين ملياري بليوني"}
)
# With no number before it, each stands for several times its value.
MULTITUDES = _values({10: "عشرات", 100: "مئات", 1e3: "آلاف ألوف", 1e6: "ملايين", 1e9: "مليارات بلايين"})
FRACTIONS = _values({1 / 2: "نصف", 1 / 3: "ثلث", 2 / 3: "ثلثا ثلثي ثلثين", 1 / 4: "ربع"})
NUMERALS = frozenset([*CARDINALS, *BEFORE_TENS, *ORDINALS, *SCALES, *DUAL_SCALES, *MULTITUDES, *FRACTIONS])
# Most words in «ين» may be plurals. These nouns have broken plurals, so with «ين» or «ان» they are two.
DUAL_STEMS = word_set("""
قتيل جريح شهيد شخص جندي طفل رجل ضابط عنصر شاب عامل طالب صاروخ هدف يوم أسبوع شهر عام موسم قرن عقد مشروع مصنع
""")
ONE_PERSON = word_set("""
شخص جندي مدني طفل طفلة رجل امرأة مسلح عنصر عامل راكب مواطن شرطي ضابط عسكري مهاجر طالب تلميذ شاب متظاهر إرهابي
مقاتل حاج سائح مريض
""")

MORE_THAN = word_set("أكثر أزيد يزيد تزيد يتجاوز تتجاوز تجاوز تجاوزت يفوق تفوق يتخطى تتخطى تخطى فوق")
LESS_THAN = word_set("أقل دون تحت")
ABOUT = word_set("نحو حوالي قرابة زهاء يقارب تقارب يقرب يقترب تقترب يناهز تناهز يلامس تلامس قرب حدود")
