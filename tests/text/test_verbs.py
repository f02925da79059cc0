import pytest

from hf_arheadline.text.verbs import lacks_its_verb

LEAD = "افتتحت وزارة الثقافة متحفا جديدا للعلوم"


@pytest.mark.parametrize(
    ("headline", "lead", "lacks"),
    [
        ("وزارة الثقافة متحفا جديدا", LEAD, True),
        ("الثقافة متحفا جديدا", LEAD, True),
        ("وزارة الثقافة افتتاح متحف", LEAD, True),
        ("وزارة الثقافة توقيع اتفاقية", LEAD, True),
        ("وزارة الثقافة متحفا في تركيا", LEAD, True),
        ("ترامب تحذير من الحرب", "حذر ترامب من الحرب", True),
        ("ترامب يحذر من الحرب", "حذر ترامب من الحرب", False),
        ("ترامب: الحرب قريبة", "حذر ترامب من الحرب", False),
        ("وزارة الثقافة تعيد المتحف", LEAD, False),
        ("وزارة الثقافة تستضيف معرضا", LEAD, False),
        ("وزارة الثقافة تدشن متحفا", LEAD, False),
        ("وزارة الثقافة افتتحت متحفا", LEAD, False),
        ("الثقافة: متحف جديد", LEAD, False),
        ("متحف جديد للعلوم", LEAD, False),
        ("وزارة الثقافة في أسبوع", "في وزارة الثقافة", False),
        ("وزارة الثقافة", "", False),
    ],
)
def test_a_subject_without_its_verb_is_spotted(headline, lead, lacks):
    assert lacks_its_verb(headline, lead) == lacks
