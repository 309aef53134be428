"""A remark under a table is not a row, and a last case with gaps is not a remark."""

import pytest

from tests.engine.files.layouts import seen

NUMBERS = "town,births,growth\nAlby,6.1,-0.4\nBorn,7.3,1.2\nLe Mans,5.2,-2.1\n"
WORDS = "town,land,size\nAlby,Sweden,small\nBorn,Holland,small\nLe Mans,France,large\n"


@pytest.mark.parametrize("table", [NUMBERS, WORDS], ids=["numbers", "words"])
@pytest.mark.parametrize(
    "remark",
    [
        "数据来源：某统计局",
        "数据来源：某统计局,,",
        "Источник: Росстат,,",
        "Fuente: INE, 2024",
        "Kaynak:TÜİK,,",
        "Lähde:,Tilastokeskus,",
        "المصدر: الجهاز المركزي,,",
        "Zdroj: ČSÚ,Stav: 2024,",
        "Statistics Sweden 2024",
        "Dane szacunkowe Głównego Urzędu Statystycznego,,",
        "\nEurostat,,",
        "\n,,Fonte: Istat",
        "* voorlopig,,\nCBS,,",
        "Source: ONS, Crown copyright, 2024, all rights reserved",
        "出典　総務省統計局「国勢調査」,,",
        "（注）速報値,,",
    ],
)
def test_a_remark_is_skipped(table, remark):
    assert seen(f"{table}{remark}\n") == seen(table)


def test_a_remark_under_one_column():
    assert seen("price\n5\n7\nFuente: INE\n") == [["price"], ["5"], ["7"]]


@pytest.mark.parametrize(
    "text",
    [
        NUMBERS + "Cray,,\n",
        NUMBERS + "Saint Ives,,\n",
        NUMBERS + "Cray\n",
        NUMBERS + ",4.4,\n",
        WORDS + ",France,\n",
        "title,year,by\nHeat,1995,Mann\nUp,2009,Docter\nAlien: Covenant,2017,Scott\n",
        "title,year,by\nHeat,1995,Mann\nUp,2009,Docter\nAlien: Covenant,,Scott\n",
        "title,by\nHeat,Mann\nUp,Docter\nAlien: Covenant,Scott\n",
        "title,year\nTron: Legacy,2010\nUp,2009\nAlien: Covenant,\n",
        "review,stars\nIt broke on the very first day,1\nFine,3\nI would buy it again any day,\n",
        "at,queue\n08:15,3\n09:00,7\n13:40,\n",
        "name,age\n\nAda,56\n\nBo,27\n\nCy,\n",
        "code,n\n1,5\n2,7\n3,\n",
        "title\nHeat\nUp\nAlien: Covenant\n",
    ],
)
def test_a_last_case_stays(text):
    assert len(seen(text)) == len([line for line in text.splitlines() if line])
