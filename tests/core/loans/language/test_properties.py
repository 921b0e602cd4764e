"""No text makes the reader raise, and no unknown word is ever dropped."""

import random

import pytest

from core.loans.language.lexicon import lexicon_of
from core.loans.language.reader import read
from core.loans.language.vocabularies import vocabulary
from core.query import parse_query

QUESTIONS = {
    "loans": [
        "default rate by grade",
        "top 3 purposes in each grade by amount",
        "what share of defaults are grade G",
        "how many loans over 20k in 2011, excluding renters",
        "states with more than 50 loans",
        "growth in disbursement from 2010 to 2011",
    ],
    "live": [
        "PAR 30 by branch as on 30 June",
        "roll rate from 1-30 to 31-60",
        "which branch got worse on GNPA since March",
        "list the 5 largest NPA accounts",
        "collection efficiency for Gold vs LAP last quarter",
    ],
    "shop": ["total order value by city in 2026", "which item sold the most units"],
}
ODD = ["0", "-5", "30", "90+", "2011", "1e9", "٣", "10k", "5%", "2nd", "LN0001", "9" * 40, "FY26"]
ODD += [*'=:,"-+%$?(/\n', "31-03-2026", "99/99/99", "0th", "0 months", "9999"]


@pytest.mark.parametrize("name", QUESTIONS)
def test_any_text_gives_a_query_that_can_be_stored_and_answered(request, name):
    book, chance = request.getfixturevalue(name), random.Random(13)
    lexicon = lexicon_of(book.readable())
    by_kind = {}
    for phrase, (sense, *_) in sorted(lexicon.senses.items()):
        by_kind.setdefault(sense.kind, []).append(phrase)
    pools = [
        *by_kind.values(),
        *[ODD] * 6,
        *[by_kind["filler"], by_kind["number_column"], by_kind["by"]] * 3,
    ]
    threads = [None, *(read(text, lexicon).query for text in QUESTIONS[name])]
    answered = 0
    for _ in range(1500):
        words = chance.choice(["", *QUESTIONS[name]]).split()
        for _ in range(chance.randint(1, 4)):
            words.insert(chance.randint(0, len(words)), chance.choice(chance.choice(pools)))
        query = read(" ".join(words), lexicon, chance.choice([None, chance.choice(threads)])).query
        assert parse_query(query.model_dump_json()) == query, words
        if not query.unsupported and query.analysis != "review" and answered < 40:
            answered += 1
            assert book.answer(query).summary, words
    assert answered == 40


@pytest.mark.parametrize("name", QUESTIONS)
def test_an_unknown_word_anywhere_never_leaves_the_same_answer(request, name):
    lexicon, chance = lexicon_of(request.getfixturevalue(name).readable()), random.Random(13)
    for text in QUESTIONS[name]:
        whole, words = read(text, lexicon), text.split()
        assert whole.is_whole, text
        for place in range(len(words) + 1):
            invented = "".join(chance.choices("bkqvxz", k=4)) + chance.choice(["ar", "ing", "s"])
            for word in (invented, chance.choice(["rural", "beekeepers", "Lutheran", "forged"])):
                changed = " ".join([*words[:place], word, *words[place:]])
                assert word in " ".join(read(changed, lexicon).query.unsupported), changed
                assert not read(f"only {word}", lexicon, whole.query).is_whole


@pytest.mark.parametrize("file", ["grammar", "lending", "filler", "values"])
def test_no_phrase_is_lost_to_a_choice_inside_a_choice(file):
    phrases = [it for table in vocabulary(file).values() for each in table.values() for it in each]
    assert [it for it in phrases if set(it) & set("[]()|")] == []
