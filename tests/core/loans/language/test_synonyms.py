from core.assistant import Assistant
from core.context import Context
from core.storage.home import Home, HomeSettings
from tests.support.loans import figures


def test_a_confirmed_meaning_is_remembered_until_it_is_forgotten(tmp_path, orders, orders_file):
    assistant = Assistant(Home(HomeSettings(home=tmp_path)))
    assistant.backends.loans.load([orders_file])
    question = "number of orders by cityname"
    refusal = assistant.ask(question, Context(user="U1"))
    assert refusal.status != "answered"
    assert refusal.steps[0].label == "“cityname” means city"

    by_city = figures(assistant.run(refusal.steps[0].query, Context(user="U1")))
    assert by_city == {(city,): n for city, n in orders["City"].value_counts().items()}
    assert figures(assistant.ask(question, Context(user="U2"))) == by_city

    assistant.ask("forget the synonym cityname", Context(user="U2"))
    assert assistant.ask(question, Context(user="U1")).status != "answered"
