import pytest


@pytest.mark.parametrize(
    ("query", "cookie", "accepted", "said"),
    [
        ("", "", "it, fr-CH;q=0.9, en;q=0.8", "Manche 1"),
        ("", "; companion_language=de", "fr", "Runde 1"),
        ("?language=es", "; companion_language=de", "fr", "Ronda 1"),
        ("?language=../de", "", "xx", "Round 1"),
    ],
)
def test_each_phone_reads_the_game_and_its_history_in_its_own_language(
    house, phone, query, cookie, accepted, said
):
    house.ask("start", game="dotto", players=["Ada", "Ben"])
    house.ask("tap")
    headers = {"Accept-Language": accepted, "Cookie": phone.cookie + cookie}
    now, past = (phone.get(path + query, headers).json for path in ("/api/snapshot", "/api/games/1"))
    assert said in now["game"]["events"][0]["text"]
    assert said in past["events"][0]["text"]
