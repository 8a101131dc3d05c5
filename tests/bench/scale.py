"""Each command on inputs that grow in one respect."""

from tests.bench.commands import timed
from tests.bench.inputs import public_data
from tests.bench.timing import header, row, shown
from tests.support import growing
from tests.support.project import Project

SIZES = {"wide": 300, "doubling": 26, "forking": 10, "circle": 100, "branches": 40, "versions": 20}


def seconds(project, commands):
    return [timed(project, *one, status=status, rounds=1) for one, status in commands.values()]


def real_types():
    data = public_data()
    adyen = (data / f"adyen/CheckoutService-v{number}.json" for number in (71, 72))
    stripe = (data / f"stripe/{release}.json" for release in ("2020-09", "2021-06"))
    return {
        "Adyen's `PaymentRequest`, which has deprecated fields": (adyen, "PaymentRequest"),
        "Stripe's `customer`": (stripe, "customer"),
    }


def run(project):
    header("Growth", "input", *(f"`{name}`" for name in growing.commands([])))
    for title, history in growing.FAMILIES.items():
        usual = SIZES[history.__name__]
        for size in (usual, usual * 10):
            own = Project(project.root / f"{history.__name__}{size}")
            commands = growing.commands(growing.written(own, history(size)))
            row(f"{size:,} {title}", *map(shown, seconds(own, commands)))
    for title, (files, name) in real_types().items():
        own = Project(project.root / name)
        own.root.mkdir()
        commands = growing.commands([f"{file}#/components/schemas/{name}" for file in files])
        row(title, *map(shown, seconds(own, commands)))
