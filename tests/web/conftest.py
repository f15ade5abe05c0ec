import pytest

from tests.web.client import House


@pytest.fixture
def build(tmp_path, caplog):
    houses = []

    def build(folder=tmp_path, **options):
        houses.append(House(folder, **options))
        return houses[-1]

    yield build
    for house in houses:
        house.stack.close()
    assert [record.getMessage() for record in caplog.get_records("call") if record.exc_info] == []


@pytest.fixture
def house(build):
    return build()


@pytest.fixture
def phone(house):
    return house.admitted()
