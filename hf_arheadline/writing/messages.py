"""What each finding is called, and how it is put to an editor."""

LANGUAGES = ("en", "ar")

_ABSENT = ("The article does not have «{words}».", "لا يرد «{words}» في الخبر.")
_OTHER = ("The article has «{source}», not «{words}».", "في الخبر «{source}» لا «{words}».")

# reason: (kind, English, Arabic). {words} are the headline's, and {source} is the article's.
MESSAGES = {
    "absent number": ("number", *_ABSENT),
    "other number": ("number", *_OTHER),
    "other unit": ("number", *_OTHER),
    "other count": (
        "number",
        "«{words}»: in the article this number counts something else, «{source}».",
        "«{words}»: هذا العدد في الخبر لشيء آخر، «{source}».",
    ),
    "other bound": (
        "number",
        "«{words}» is put the other way round in the article, at «{source}».",
        "يرد «{words}» في الخبر على العكس، عند «{source}».",
    ),
    "denied": (
        "denial",
        "The headline asserts «{words}», but the article has «{source}».",
        "يثبت العنوان «{words}»، وفي الخبر «{source}».",
    ),
    "not denied": (
        "denial",
        "The headline has «{words}», but the article asserts «{source}».",
        "في العنوان «{words}»، والخبر يثبت «{source}».",
    ),
    "not yet a fact": (
        "certainty",
        "The headline gives «{words}» as a fact, but the article has «{source}».",
        "يجزم العنوان بـ«{words}»، وفي الخبر «{source}».",
    ),
    "opposite": (
        "opposite",
        "The article has «{source}», which contradicts «{words}».",
        "في الخبر «{source}»، وهو خلاف «{words}».",
    ),
    "other detail": ("detail", *_OTHER),
    "absent place": ("place", *_ABSENT),
    "other place": ("place", *_OTHER),
    "absent name": ("name", *_ABSENT),
    "other name": ("name", *_OTHER),
    "part of a name": (
        "name",
        "«{words}» is only a part of the article's «{source}».",
        "«{words}» جزء من «{source}» في الخبر.",
    ),
    "not a name": (
        "name",
        "«{words}» is no name: the article only quotes it, in «{source}».",
        "«{words}» ليس اسما، بل لفظ منقول في «{source}».",
    ),
    "swapped roles": (
        "role",
        "«{words}» has the parties the other way round: the article has «{source}».",
        "يعكس «{words}» الأدوار: في الخبر «{source}».",
    ),
    "other subject": (
        "role",
        "The article says this of «{source}», not of «{words}».",
        "يقول الخبر هذا عن «{source}» لا عن «{words}».",
    ),
    "other relation": ("role", *_OTHER),
    "other speaker": (
        "speaker",
        "The article gives these words to «{source}», not to «{words}».",
        "ينسب الخبر هذا القول إلى «{source}» لا إلى «{words}».",
    ),
    "no death": ("death", "«{words}»: the article reports no death.", "«{words}»: لا يذكر الخبر وفاة أحد."),
    "other victim": (
        "death",
        "«{words}»: the article does not say this of «{source}».",
        "«{words}»: لا يقول الخبر هذا عن «{source}».",
    ),
    "no killing": (
        "death",
        "«{words}»: the article reports no killing.",
        "«{words}»: لا يذكر الخبر قتل أحد.",
    ),
    "no picture": (
        "label",
        "«{words}»: the article mentions no picture or video.",
        "«{words}»: لا يذكر الخبر صورة ولا مقطعا مصورا.",
    ),
    "not urgent": ("label", "The article is not marked «{words}».", "لا يحمل الخبر وسم «{words}»."),
    "no outlet": ("outlet", *_ABSENT),
    "doubt": (
        "doubt",
        "The judge doubts «{words}»: compare it with the article.",
        "يشك المدقق الآلي في «{words}»: قارنه بالخبر.",
    ),
    "no article": ("input", "There is no Arabic article to check against.", "لا يوجد خبر بالعربية يقارن به."),
    "no headline": ("input", "There is no Arabic headline to check.", "لا يوجد عنوان بالعربية لفحصه."),
    "long headline": (
        "input",
        "This is too long for a headline, and was not checked.",
        "هذا النص أطول من أن يكون عنوانا، فلم يفحص.",
    ),
}
