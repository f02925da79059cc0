import pytest

from hf_arheadline.writing.amounts import read_amounts
from hf_arheadline.writing.passages import Passage


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("2 371 675 حاجا", [2_371_675]),
        ("٢٬٣٧١٬٦٧٥", [2_371_675]),
        ("1,094.50 دولار", [1094.5]),
        ("3،7 بالمائة", [3.7]),
        ("عام 2018 500 شخص", [2018, 500]),
        ("أحد عشر جنديا", [11]),
        ("اثنا عشر", [12]),
        ("مئة وعشرون شخصا", [120]),
        ("بسبعة وأربعين", [47]),
        ("ثلاث مئة وخمسة عشر", [315]),
        ("بين خمسة وعشرة", [5, 10]),
        ("2.4 مليون", [2_400_000]),
        ("«670» مليارا", [670e9]),
        ("3 ملايين و500 ألف", [3_500_000]),
        ("مليون ونصف المليون", [1_500_000]),
        ("نصف مليار", [500e6]),
        ("مليوني حبة", [2e6]),
        ("واحد من كل خمسة", [20]),
        ("قتيلان وشاحنتان", [2, 2]),
        ("قال أحد الشهود يوم الاثنين", []),
    ],
)
def test_a_number_is_read_whole(text, values):
    assert [amount.values[0] for amount in read_amounts(Passage(text))] == pytest.approx(values)
