from companion.demo.latest import Latest


def test_a_waiter_wakes_at_the_next_value_and_skips_to_the_newest():
    latest = Latest("a")
    waiting = latest.other_than(0)
    assert not waiting.done()
    latest.publish("b")
    latest.publish("c")
    assert waiting.done()
    assert latest.numbered == (2, "c")


def test_a_number_from_an_earlier_run_does_not_wait():
    assert Latest("a").other_than(7).done()


def test_one_waiter_cannot_cancel_the_wait_for_the_others():
    assert not Latest("a").other_than(0).cancel()
