import pytest

from hf_arheadline.corpus.dates import parse_dates


@pytest.mark.parametrize(
    "spelling",
    ["2024-03-05", "2024/3/5", "20240305", "05/03/2024", "5.3.2024", "٥/٣/٢٠٢٤", "March 5, 2024", "45356"]
    + ["الثلاثاء، 5 آذار 2024 م", "5 مارس 2024", "1709596800", "1709596800000", "2024-03-05T03:00:00+03:00"]
    + ["Tue, 05 Mar 2024 00:00:00 GMT", "2024-03-05 00:00:00"],
)
def test_spellings_of_one_day(spelling):
    assert parse_dates([spelling]) == ["2024-03-05"]


def test_times_are_kept():
    assert parse_dates(["2024-03-05T21:30:00Z", "5 مارس 2024 9:30 م"]) == ["2024-03-05 21:30:00"] * 2


def test_a_hijri_date_lands_within_two_days():
    assert "2024-03-09" <= parse_dates(["1445/09/01 هـ"])[0] <= "2024-03-13"  # Ramadan began on 11 March


def test_the_column_settles_day_and_month():
    assert parse_dates(["01/02/2024", "03/25/2024"]) == ["2024-01-02", "2024-03-25"]
    assert parse_dates(["01/02/2024", "25/03/2024"]) == ["2024-02-01", "2024-03-25"]


def test_what_cannot_be_read_is_missing():
    assert parse_dates(["", "أمس", "12", "10:30", "2024-13-45", "9" * 30]) == [""] * 6
