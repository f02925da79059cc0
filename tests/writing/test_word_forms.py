import pytest

from hf_arheadline.writing.word_forms import is_form_of


@pytest.mark.parametrize(
    "words",
    [
        "تعاقد يتعاقد التعاقد وتعاقدت",
        "نفت تنفي نفى ونفت نفاه",
        "زار يزور زيارة لزيارته",
        "عادت تعود العودة",
        "أعلنت تعلن الإعلان وسيعلن",
        "استقال يستقيل استقالته",
        "قتل مقتل قتلى قتيلا يقتلون",
        "وزارة الوزارة للوزارات بوزارته",
        "مشروع المشاريع مشروعات",
        "جندي الجنود جنديين",
        "مصر المصرية بمصر للمصريين",
        "أمريكا الأميركي",
        "ماكرون لماكرون وماكرون",
        "2024 ٢٠٢٤",
    ],
)
def test_the_forms_of_a_word_are_one(words):
    first, *others = words.split()
    assert [other for other in others if not (is_form_of(first, other) and is_form_of(other, first))] == []


@pytest.mark.parametrize(
    "pair",
    [
        "فوز فوزية",
        "الرياضة الرياض",
        "الإعلام العلم",
        "التعليم الإعلام",
        "وزارة زار",
        "بحث حث",
        "شرطة شرط",
        "24 2024",
    ],
)
def test_words_that_only_look_alike_are_two(pair):
    assert not is_form_of(*pair.split())
